"""Recognises a log, and reads it."""

import re

from research_lint.lint.conventions.branch.marks import is_branch_frontmatter
from research_lint.lint.conventions.log import head, labels
from research_lint.lint.conventions.log.entries import HEADING, find_entries, read_answer_labels
from research_lint.lint.conventions.log.gaps import take_late_context
from research_lint.lint.conventions.log.model import (
    MOST_RECOVERIES,
    Entry,
    Head,
    Hidden,
    Log,
    is_title_of,
)
from research_lint.lint.conventions.log.open_blocks import find_hidden
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document

_UNHEADED = r"(?m)^(?:---+|## Q&A)[ \t]*\n\s*+(?:#.*\s*+)?(\*\*Prompt:\*\*)"


def read_if_log(text: str, file_name: str, is_known: bool) -> Log | None:
    """None for a look-alike, unless the path or a setting says that the file is a log."""
    document = Document(text, unwrap=True)
    # A log's answer may hold a whole finding, so only frontmatter marks it as a branch file.
    if not is_known and is_branch_frontmatter(document[document.frontmatter or (0, 0)]):
        return None
    # A page that shows the template in a fence has another name than the template's title.
    if document.wrapper and not is_known and not is_title_of(_title(document), file_name):
        document = Document(text)
    return read_log(document, file_name) if is_known or is_log(document, file_name) else None


def is_log(document: Document, file_name: str = "") -> bool:
    """Whether it has two of the four marks, one of them the header row or a labelled entry.

    Under a title that matches `file_name`, a Q&A heading and an entry's heading need no label.
    """
    title = _title(document)
    has_title = title.startswith("Research:")
    rows = head.HEADER_ROW.finditer("\n" + document.text, *document.body)
    has_table = any(not document.in_code(row.start()) for row in rows)
    if has_title and has_table:
        return True
    is_named = has_title and is_title_of(title, file_name)
    left_open = [block for block in document.blocks if not block.closed]
    if is_named and left_open and head.HEADER_ROW.search(document.text, *left_open[0].span):
        return True  # A fence was left open above the table.
    headings = [block for block in document.blocks if block.level]
    numbered = [
        h for h in headings if h.kind == "heading" and HEADING.match(document.text, h.start)
    ]
    if is_named and numbered and any(head.QA.fullmatch(heading.text) for heading in headings):
        return True
    has_qa = any(heading.text == "Q&A" for heading in headings)
    has_entry = any(labels.prompt_label(document, heading.end) for heading in numbered)
    return (has_table or has_entry) and has_title + has_table + has_qa + has_entry >= 2


def _title(document: Document) -> str:
    return next((block.text for block in document.blocks if block.level), "")


def read_log(document: Document, file_name: str) -> Log:
    """A block that was left open is cut short in `document`, so that the rest can be read."""
    open_blocks: list[Hidden] = []
    while True:
        entries, gaps, end, previous_content = find_entries(document)
        start = open_blocks[-1].block.start + 1 if open_blocks else 0
        hidden = find_hidden(document, entries, start, end)
        open_blocks += [hidden] if hidden else []
        if not hidden or len(open_blocks) > MOST_RECOVERIES:
            break
        document.cut_short(hidden.block)
    top = head.read_head(document, entries[0].heading[0] if entries else end)
    log = Log(document, file_name, top, entries)
    log.previous_content, log.open_blocks = previous_content, open_blocks
    if entries:
        has_context = bool(top.part("context") or top.rows)
        log.late_context = take_late_context(document, entries, end, head_has_one=has_context)
    for gap in gaps:
        log.last_separator = gap.separator
        log.raw_sources += gap.raw_sources
        for row in gap.rows:
            top.rows.append(head.read_row(document, row)._replace(place="after separator"))
    read_answer_labels(document, entries)
    log.unheaded = _find_unheaded(document, top, entries)
    return log


def _find_unheaded(document: Document, top: Head, entries: list[Entry]) -> dict[int, Span]:
    """Alone, a Prompt label is an answer's text. Where a number is missing, it is a lost entry."""
    found = {}
    qa = top.part("qa")
    expected, start = 1, qa.span[0] if qa else top.end
    for index, entry in enumerate(entries):
        if entry.number > expected:
            for label in re.compile(_UNHEADED).finditer(document.text, start, entry.heading[0]):
                if not document.in_code(label.start(1)):
                    found[index] = label.span(1)
                    break
        expected, start = entry.number + 1, entry.prompt[0]
    return found
