"""Reads what stands between two entries: a separator, and context that was added at the end."""

import re
from typing import NamedTuple

from research_lint.lint.conventions.log import head
from research_lint.lint.conventions.log.model import Entry, LateContext, Separator
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document

_SOURCE = re.compile(r"(?P<row>\|[ \t]*[0-9]+[ \t]*\|.*)|CONTEXT:?[ \t]+(?P<source>\S.*)")
_TABLE = r"(?:\n[ \t]*\|.*)++"


class Gap(NamedTuple):
    """The structure between the end of an entry's text and what comes next."""

    text_end: int
    separator: Separator | None = None
    rows: tuple[Span, ...] = ()
    raw_sources: tuple[Span, ...] = ()
    """The sources on `CONTEXT …` lines."""


def gap_before(document: Document, offset: int) -> Gap:
    block, comments_start = document.block_before(offset)
    if not block or block.kind not in ("rule", "setext"):
        return Gap(offset)
    line = block.span if block.kind == "rule" else document.line_at(block.end)
    written = document[line]
    if block.kind == "setext" and "---" not in written:
        return Gap(offset)
    rows, raw_sources, position = [], [], document.skip_space(block.end)
    while position < comments_start:
        source = _SOURCE.match(document.text, position)
        if not source:
            return Gap(offset)
        if source["row"]:
            rows.append(source.span())
        else:
            raw_sources.append((source.start("source"), document.skip_space_back(source.end())))
        position = document.skip_space(source.end())
    separator = Separator(line, head.is_dashes(written), block.kind == "setext")
    return Gap(line[0], separator, tuple(rows), tuple(raw_sources))


def take_late_context(
    document: Document, entries: list[Entry], end: int, *, head_has_one: bool
) -> LateContext | None:
    """A Context section among the entries. One that stands by itself is cut from its entry."""
    for block in document.blocks:
        if block.text != "Context" or not entries[0].heading[0] < block.start < end:
            continue
        before_table = document.line_at(document.skip_space(block.end))[0] - 1
        table = re.compile(_TABLE).match(document.text, before_table)
        if not table or not head.HEADER_ROW.match(document.text, before_table):
            continue
        index = Entry.index_at(entries, block.start)
        entry, following = entries[index], entries[index + 1 : index + 2]
        stop = following[0].heading[0] if following else end
        gap = gap_before(document, block.start)
        # With a separator after it too, it is a sound end of an answer, unless the head lacks one.
        rest = re.compile(r"\s*+" if head_has_one else r"\s*+(?:---\s*+)?")
        ends_alone = rest.fullmatch(document.text, table.end(), stop)
        starts_alone = gap.separator and not (gap.rows or gap.raw_sources)
        if starts_alone and ends_alone and gap.text_end >= entry.prompt[0]:
            entry.end = gap.text_end
            for later in following:
                later.separator = gap.separator
            return LateContext(block.span, (table.start() + 1, table.end()), stop)
        if not head_has_one:
            return LateContext(block.span, None, stop)
    return None
