"""Reads a log. Real answers are full of rules, headings and labels, so few lines are structure."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from research_lint.lint.conventions.log import head, labels
from research_lint.lint.conventions.log.model import (
    VERBATIM_FENCE,
    Entry,
    Head,
    Hidden,
    Log,
    Separator,
)
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.outline import Block

_HEADING = re.compile(rf" *#*[^\S\n]*[*_]*{labels.MARKER}[*_:.)# \t\xa0]*(?P<words>.*)")
_HEADING_IN_CODE = re.compile(rf"\n {{0,3}}#{{1,6}}[ \t]+[*_]*{labels.MARKER}.*")
_FALSE_HEADING = re.compile(rf"\s*\n((?:#+\xa0?|\*\*){labels.MARKER}.*)")
_UNHEADED = r"^(?:---+|## Q&A)[ \t]*\n\s*+(?:#.*\s*+)?(\*\*Prompt:\*\*)"
_ROW = re.compile(r"\|[ \t]*[0-9]+[ \t]*\|.*")


class _Gap(NamedTuple):
    """The structure between the end of an entry's text and what comes next."""

    text_end: int
    separator: Separator | None = None
    rows: tuple[Span, ...] = ()


def read_if_log(text: str, file_name: str, is_known: bool) -> Log | None:
    """None for a look-alike, unless the path or a setting says that the file is a log."""
    document = Document(text)
    return read_log(document, file_name) if is_known or is_log(document) else None


def is_log(document: Document) -> bool:
    """Two of the four marks, one of them the header row or a labelled entry."""
    headings = [block for block in document.blocks if block.level]
    has_title = bool(headings) and headings[0].text.startswith("Research:")
    rows = head.HEADER_ROW.finditer("\n" + document.text)
    has_table = any(not document.in_code(row.start()) for row in rows)
    if has_title and has_table:
        return True
    has_qa = any(heading.text == "Q&A" for heading in headings)
    has_entry = any(
        _HEADING.match(document.text, heading.start) and labels.prompt_label(document, heading.end)
        for heading in headings
    )
    return (has_table or has_entry) and has_title + has_table + has_qa + has_entry >= 2


def read_log(document: Document, file_name: str) -> Log:
    candidates, end, previous_content = _find_headings(document)
    entries, gaps = _choose_entries(document, candidates)
    last_gap = _gap_before(document, end) if entries else _Gap(end)
    late_rows: list[Span] = []
    for entry, gap in zip(entries, [*gaps[1:], last_gap], strict=False):
        entry.end = max(gap.text_end, entry.prompt[0])
        entry.answer_label, entry.answer_label_certain = labels.answer_label(
            document, entry.prompt[0], entry.end
        )
        late_rows += gap.rows
    top = head.read_head(document, entries[0].heading[0] if entries else end)
    top.rows.extend(
        head.read_row(document, row)._replace(place="after separator") for row in late_rows
    )
    late_context = None if top.part("context") or top.rows else _context_in(document, top.end, end)
    hidden = _find_hidden(document, entries, end)
    return Log(
        document,
        file_name,
        top,
        entries,
        last_gap.separator,
        late_context,
        _find_unheaded(document, top, entries),
        previous_content,
        hidden,
    )


def _find_headings(document: Document) -> tuple[list[tuple[Entry, _Gap]], int, Span | None]:
    """Every heading like `Q<n>`, where the log ends, and the previous content after that."""
    found: list[tuple[Entry, _Gap]] = []
    any_labelled = False
    for block in _headings(document):
        if match := _HEADING.match(document.text, block.start):
            gap = _gap_before(document, block.start)
            words = trim(document.text, *match.span("words")) if match["words"].strip() else None
            label = labels.prompt_label(document, block.end)
            marker, digits, number = match.span("marker"), match.span("digits"), match["digits"]
            entry = Entry(
                block.span, block.level, marker, digits, int(number), words, gap.separator, label
            )
            found.append((entry, gap))
            any_labelled = any_labelled or label is not None
        elif (block.level, block.text.lower()) == (2, "previous content") and (
            not any_labelled or _gap_before(document, block.start).separator
        ):
            return found, block.start, (block.end, document.body[1])
    return found, document.body[1], None


def _headings(document: Document) -> Iterator[Block]:
    """With `###Q2` and `**Q2**` where an entry would start, which were meant as headings."""
    for block in document.blocks:
        if block.kind == "heading":
            yield block
        if block.kind in ("rule", "setext") or (
            block.text[:1] == "Q" and head.QA.fullmatch(block.text)
        ):
            line = _FALSE_HEADING.match(document.text, block.end)
            if line and labels.prompt_label(document, line.end()):
                yield Block("heading", *line.span(1))


def _choose_entries(
    document: Document, candidates: list[tuple[Entry, _Gap]]
) -> tuple[list[Entry], list[_Gap]]:
    labelled_numbers = {entry.number for entry, _ in candidates if entry.prompt_label}
    entries: list[Entry] = []
    gaps = []
    for entry, gap in candidates:
        previous = entries[-1] if entries else None
        is_next = entry.number == (previous.number + 1 if previous else 1)
        if entry.prompt_label:
            entry.maybe_pasted = previous is not None and not is_next and not entry.separator
        elif not (
            is_next
            and entry.number not in labelled_numbers
            and not gap.rows
            and _stands_like_an_entry(document, entry, previous)
        ):
            continue
        entries.append(entry)
        gaps.append(gap)
    return entries, gaps


def _stands_like_an_entry(document: Document, entry: Entry, previous: Entry | None) -> bool:
    if previous:
        # `### Q3 2024` after a rule is an answer's text, unless the entries are all written so.
        is_bare = not entry.words or (previous.words and not previous.prompt_label)
        return bool(entry.separator and is_bare)
    block, comments_start = document.block_before(entry.heading[0])
    if not block or not document.is_blank(block.end, comments_start):
        return False
    return bool(entry.separator or head.QA.fullmatch(block.text))


def _gap_before(document: Document, offset: int) -> _Gap:
    block, comments_start = document.block_before(offset)
    if not block or block.kind not in ("rule", "setext"):
        return _Gap(offset)
    line = block.span if block.kind == "rule" else document.line_at(block.end)
    if block.kind == "setext" and "---" not in document[line]:
        return _Gap(offset)
    rows, position = [], document.skip_space(block.end)
    while position < comments_start:
        row = _ROW.match(document.text, position)
        if not row:
            return _Gap(offset)
        rows.append(row.span())
        position = document.skip_space(row.end())
    separator = Separator(line, head.is_dashes(document[line]), block.kind == "setext")
    return _Gap(line[0], separator, tuple(rows))


def _context_in(document: Document, start: int, end: int) -> Span | None:
    for block in document.blocks:
        if start <= block.start < end and block.text == "Context":
            table = document.line_at(document.skip_space(block.end))[0]
            if head.HEADER_ROW.match(document.text, table - 1):
                return block.span
    return None


def _find_unheaded(document: Document, top: Head, entries: list[Entry]) -> dict[int, Span]:
    """Alone, such a label is an answer's text. With a number missing, it is a lost entry."""
    found = {}
    qa = top.part("qa")
    expected, start = 1, qa.span[0] if qa else top.end
    for index, entry in enumerate(entries):
        if entry.number > expected:
            for label in re.compile(_UNHEADED, re.M).finditer(
                document.text, start, entry.heading[0]
            ):
                if not document.in_code(label.start(1)):
                    found[index] = label.span(1)
                    break
        expected, start = entry.number + 1, entry.prompt[0]
    return found


def _find_hidden(document: Document, entries: list[Entry], end: int) -> Hidden | None:
    """The first block that was left open: to the file's end, or until a later answer closed it."""
    visible = {entry.number for entry in entries}
    for block in document.blocks:
        if block.start >= end:
            break
        if block.kind not in ("fence", "html", "comment"):
            continue
        swallowed = _first_entry_in(document, block)
        if not block.closed:
            return Hidden(block, swallowed)
        if swallowed is not None:
            owner = bisect_left(entries, block.start, key=lambda entry: entry.heading[0])
            is_next = owner > 0 and 1 < swallowed == entries[owner - 1].number + 1
            is_loggers = document.text.startswith(f"{block.text}{VERBATIM_FENCE}\n", block.start)
            if (is_next and swallowed not in visible and not is_loggers) or _holds_own_opener(
                document, block
            ):
                return Hidden(block, swallowed)
    return None


def _first_entry_in(document: Document, block: Block) -> int | None:
    for heading in _HEADING_IN_CODE.finditer(document.text, block.start, block.end):
        if labels.prompt_label(document, heading.end()):
            return int(heading["digits"])
    return None


def _holds_own_opener(document: Document, block: Block) -> bool:
    opener = rf"\n {{0,3}}{block.text}[ \t]*[^\s`~]"
    return block.kind == "fence" and re.search(opener, document[block.span]) is not None
