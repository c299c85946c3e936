"""Reads what stands before a log's first entry: the title, the sections and the table."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log.labels import MARKER
from research_lint.lint.conventions.log.model import Head, Part, PartKind, Row
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown import tables
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import TEXT_LINE
from research_lint.lint.markdown.outline import Block

QA = re.compile(r"[*_]*(?:Q ?(?:&|&amp;|and|/)? ?As?|Questions? (?:and|&) Answers?)[*_:]*", re.I)
CONTEXT = re.compile(r"[*_]*(?:Context(?: (?:table|urls?|sources))?|Sources)[*_:]*", re.I)
HEADER_ROW = re.compile(r"\n[ \t]*\|[ \t]*#[ \t]*\|[ \t]*Source[ \t]*\|?[ \t]*$", re.M)
_USUAL_ROW = re.compile(r"\| ([0-9]+) \| (`[^`]+`) \|")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|[0-9]+[.)])[ \t]+(\S.*)")
_ENTRY_SIGN = (
    rf"(?m)^ {{0,3}}(?:#+[ \t]*)?[*_]*+"
    rf"(?:{MARKER}|(?i:Prompt|Question|Answer)[*_]*(?:[:：]|$))"
)
_SOURCE_SIGN = re.compile(r"[0-9`/]|\w\.\w")


def read_head(document: Document, end: int) -> Head:
    title = None
    head = Head(None, [], {}, [], [], [], end)
    after_stray = False
    for span, block in _pieces(document, end):
        strays = len(head.stray)
        if block is None:
            _read_line(document, head, span)
        elif block.kind == "rule":
            head.add(Part("separator", span, is_dashes(document[span])))
        elif kind := _section_kind(block):
            exact = block.level == 2 and block.text in ("Context", "Q&A")
            head.add(Part(kind, span, exact))
        elif title is None and _is_title(block, head):
            title = block
        elif block.kind != "comment":
            head.stray.append(span)
        is_stray = len(head.stray) > strays
        if is_stray and after_stray:
            head.stray[-2:] = [(head.stray[-2][0], span[1])]
        after_stray = is_stray
    if head.rows:
        head.stray.extend(head.listed)
        head.listed.clear()
    return head._replace(title=title, unread=_first_unread(document, head))


def _first_unread(document: Document, head: Head) -> int | None:
    qa = head.part("qa")
    for span in head.stray:
        if qa and qa.span < span:
            return span[0]
        if sign := re.compile(_ENTRY_SIGN).search(document.text, *span):
            return sign.start()
    return None


def is_dashes(line: str) -> bool:
    return not line.strip().strip("-")


def _is_title(block: Block, head: Head) -> bool:
    comes_first = not _has_section(head) and not head.rows
    return block.level > 0 and (comes_first or block.text.startswith("Research:"))


def _section_kind(block: Block) -> PartKind | None:
    if block.level and CONTEXT.fullmatch(block.text):
        return "context"
    return "qa" if block.level and QA.fullmatch(block.text) else None


def _pieces(document: Document, end: int) -> Iterator[tuple[Span, Block | None]]:
    """The head's blocks, and the lines between them."""
    done = document.body[0]
    for block in document.blocks:
        if block.start >= end:
            break
        if block.kind == "setext" and block.level == 2 and not _section_kind(block):
            # A separator typed right under the line before it.
            block = Block("rule", document.line_at(block.end)[0], block.end)
        for line in TEXT_LINE.finditer(document.text, done, block.start):
            yield line.span(), None
        yield block.span, block
        done = block.end
    for line in TEXT_LINE.finditer(document.text, done, end):
        yield line.span(), None


def _read_line(document: Document, head: Head, span: Span) -> None:
    line = document[span]
    last_part = head.parts[-1] if head.parts else None
    in_context = last_part is not None and last_part.kind == "context"
    previous = head.rows[-1] if head.rows else None
    adjoins = previous is not None and _adjoins(document, previous.span[1], span[0])
    if line.lstrip().startswith("|") or (adjoins and "|" in line):
        row = read_row(document, span, is_first=previous is None)
        table_start = head.rows[0].span[0] if head.rows else span[0]
        if last_part and not in_context and (last_part.span[0] > table_start or _has_section(head)):
            row = row._replace(place="after separator")
        elif previous and not (adjoins and previous.place == "table"):
            row = row._replace(place="cut off")
        if row.place == "after separator" and not _is_context_row(document, row):
            head.stray.append(span)
        else:
            head.rows.append(row)
    elif in_context and (item := _LIST_ITEM.match(document.text, *span)):
        head.listed.append(trim(document.text, *item.span(1)))
    else:
        head.stray.append(span)


def _has_section(head: Head) -> bool:
    return head.part("context") is not None or head.part("qa") is not None


def _is_context_row(document: Document, row: Row) -> bool:
    return row.kind == "data" and len(row.cells) == 2 and document[row.cells[0]].isdigit()


def _adjoins(document: Document, end: int, start: int) -> bool:
    """Whether nothing but comment lines stands between two lines."""
    return document.skip_comments(end) >= start and not _BLANK_LINE.search(
        document.text, end, start
    )


def read_row(document: Document, span: Span, *, is_first: bool = False) -> Row:
    if usual := _USUAL_ROW.fullmatch(document.text, *span):
        return Row("data", span, [usual.span(1), usual.span(2)], "table")
    line, cells = document[span], tables.cells(document.text, span)
    if tables.is_delimiter_row(line.strip()):
        return Row("delimiter", span, cells, "table")
    names_columns = not _SOURCE_SIGN.search(line) and (is_first or "Source" in line)
    return Row("header" if names_columns else "data", span, cells, "table")
