"""The lists of a log: its context rows and its entries."""

import re

from research_lint.lint.conventions.log.model import SEPARATOR, Entry, Log, Row
from research_lint.lint.conventions.log.records import KEYS, Record, records, source_of
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span
from research_lint.lint.writers.merge.layout import Item, Layout, Listing, ListKind

ENTRY = "Q"


def _rows(log: Log) -> list[Row]:
    return [row for row in log.rows if row.place == "table"]


def _entries(log: Log) -> list[tuple[Record, Entry]]:
    return [(record, record.entry) for record in records(log) if record.entry]


def _digits(log: Log, row: Row) -> Span | None:
    is_numbered = row.cells and re.fullmatch("[0-9]{1,9}", log.document[row.cells[0]])
    return row.cells[0] if is_numbered else None


def _row_item(log: Log, row: Row) -> Item:
    digits, source = _digits(log, row), source_of(log, row)
    key = source, *(log.document[cell] for cell in row.cells[2:])
    number = int(log.document[digits]) if digits else None
    return Item(row.span, number, (key,), re.sub(r"\W", " ", source))


def _listings(log: Log) -> list[Listing]:
    entries = [
        Item(
            (entry.heading[0], record.end),
            entry.number,
            tuple(key(record) for key in KEYS),
            " ".join(record.texts),
        )
        for record, entry in _entries(log)
    ]
    table_end = max((row.span[1] for row in log.head.rows if row.place == "table"), default=0)
    return [
        Listing([_row_item(log, row) for row in _rows(log)], (table_end, table_end)),
        Listing(entries, (log.head.end, log.head.end)),
    ]


def _renumber(log: Log, numbers: list[list[int]], merged: list[set[int]]) -> list[Edit]:
    rows = zip((_digits(log, row) for row in _rows(log)), numbers[0], strict=True)
    entries = zip((entry.digits for _, entry in _entries(log)), numbers[1], strict=True)
    return [
        Edit(digits, str(number))
        for digits, number in (*rows, *entries)
        if digits and int(log.document[digits]) != number
    ]


def _same_source(base: str | None, ours: str, theirs: str) -> str | None:
    """Both sides added one source, and marked it up in two ways."""
    return ours if base is None else None


LAYOUT = Layout(
    (
        ListKind("context row ", "\n", counts_up=True, combine=_same_source),
        ListKind(ENTRY, f"\n\n{SEPARATOR}\n\n", counts_up=True),
    ),
    _listings,
    _renumber,
)
