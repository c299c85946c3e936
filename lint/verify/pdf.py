"""The text of a PDF."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from statistics import median
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from research_lint.lint.verify.model import SourceError
from research_lint.lint.verify.paging import without_running_lines
from research_lint.lint.verify.text import (
    LINE_END_HYPHEN,
    PARAGRAPH,
    RAISED,
    Content,
    Reading,
    is_scant,
    mark_line_end_hyphens,
)

_PDFIUM_HYPHENS = re.compile(r"[\x02\ufffe]\s*")
_SMALL_PRINT = 0.95
_NOTE_MARK = re.compile(r"(?<=[^\d\s])\s?(\d{1,3}(?:,\d{1,3})*|[*∗†‡])")
# A footnote's number, with no space between it and the note's first word.
_AFTER_A_NOTE_NUMBER = re.compile(r"(?<=\d)(?=[A-Z][a-z]{2})")
_NUMBER = re.compile(r"\d[\d−–-]*\d")
_RAISED_SIZE = 0.85
# PDFium's own hyphen is the same character as RAISED, so this stands in until that one is replaced.
_EXPONENT = "\x05"
_CITATION = re.compile(
    r" ?\[\d{1,3}(?:[,;–-]\s*\d{1,3})*\]"
    r"| ?[(\[](?:e\.g\.,? |see )?[A-Z][^()\[\]]{0,300}?\s(?:19|20)\d\d[a-z]?[)\]]"
)
_SHORT_LINE = 0.85

_SizeAt = Callable[[int], float]


def read_pdf(body: bytes) -> Content:
    try:
        document = pypdfium2.PdfDocument(body)
        pages = [_page_text(page, _with_exponents) for page in document]
    except pypdfium2.PdfiumError as error:
        raise SourceError("the PDF is damaged, or needs a password") from error
    blank = sum(is_scant(page, 20) for page in pages)
    is_scan = blank > len(pages) / 2 or is_scant("".join(pages))
    doubt = "the PDF has next to no text: it may be a scan" if is_scan else ""
    return Content(_readings(document, pages), lambda: doubt)


def _readings(document: Any, pages: list[str]) -> Iterator[Reading]:
    yield _reading("\n".join(pages))
    yield _reading(without_running_lines(pages))
    bodies = without_running_lines([_page_text(page, _without_notes) for page in document])
    yield _reading(bodies)
    yield _reading(_CITATION.sub("", bodies))


def _reading(text: str) -> Reading:
    text = _PDFIUM_HYPHENS.sub(LINE_END_HYPHEN, _with_paragraphs(text))
    text = _AFTER_A_NOTE_NUMBER.sub(RAISED, text.replace(_EXPONENT, RAISED))
    return Reading(mark_line_end_hyphens(text))


def _with_paragraphs(text: str) -> str:
    """A PDF has only lines. A short one that ends a sentence is taken to end its paragraph."""
    lines = text.splitlines()
    full = median([len(line) for line in lines if len(line) > 30] or [0])
    return "\n".join(
        line + PARAGRAPH if len(line) < full * _SHORT_LINE and line.endswith((".", "。")) else line
        for line in lines
    )


def _page_text(page: Any, edit: Callable[[str, _SizeAt], str]) -> str:
    """`edit` gets the page's text, and a function that gives the type size at an offset."""

    def size_at(offset: int) -> float:
        index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(textpage, offset)
        return float(pypdfium2.raw.FPDFText_GetFontSize(textpage, index))

    # Left to the garbage collector, a long document's pages would all be in memory at once.
    with closing(page), closing(page.get_textpage()) as textpage:
        return edit(textpage.get_text_range(), size_at)


def _with_exponents(text: str, size_at: _SizeAt) -> str:
    """Mark where a number goes on in smaller type, so that 10⁶ isn't read as 106."""

    def marked(number: re.Match[str]) -> str:
        start, end = number.span()
        small = size_at(start) * _RAISED_SIZE
        if size_at(end - 1) >= small:
            return number[0]
        at = next(at for at in range(start, end) if size_at(at) < small)
        return text[start:at] + _EXPONENT + text[at:end]

    return _NUMBER.sub(marked, text)


def _without_notes(text: str, size_at: _SizeAt) -> str:
    """A page without its footnotes and their marks, which are recognised by their smaller type."""
    lines = [(line.start(), size_at(line.end() - 1)) for line in re.finditer(r"\S(?:.*\S)?", text)]
    if not lines:
        return text
    small = median(size for _, size in lines) * _SMALL_PRINT
    end = len(text)
    for start, size in reversed(lines):
        if size >= small and not text[start:end].strip().isdigit():
            break
        end = start
    # Each mark is blanked and not removed, so that the offsets still hold for the exponents.
    body = _NOTE_MARK.sub(
        lambda mark: "\0" * len(mark[0]) if size_at(mark.start(1)) < small else mark[0], text[:end]
    )
    return _with_exponents(body, size_at).replace("\0", "")
