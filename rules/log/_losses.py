"""Compares a log with its earlier versions: which entries and sources are altered or gone."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from research_lint.lint.conventions.log.model import Log, Row
from research_lint.lint.conventions.log.records import Record, pair_records, records, source_of
from research_lint.lint.core.spans import holds


class Altered(NamedTuple):
    old: Record
    new: Record
    parts: list[int]
    """The indices of the texts that differ."""

    @property
    def is_reformatted(self) -> bool:
        return self.old.wording == self.new.wording

    @property
    def has_swallowed_an_entry(self) -> bool:
        return _answer_labels(self.new) > _answer_labels(self.old)


class Gone(NamedTuple):
    """Neighbours that are all gone."""

    records: list[Record]
    after: int
    """The index of the present record that they came after, or -1."""


class Losses(NamedTuple):
    present: list[Record]
    altered: list[Altered]
    gone: list[Gone]
    adds_entry: bool


def expected_records(parents: Sequence[Log], ancestor: Log | None) -> list[Record]:
    """What the next version must keep. In a merge, that is not what the other parent changed."""
    if len(parents) == 1:
        return records(parents[0])
    original, sides = records(ancestor) if ancestor else [], [records(log) for log in parents]
    expected: dict[tuple[str, ...], Record] = {}
    for side in sides:
        origins = {new: original[old] for old, new in pair_records(original, side).items()}
        others = [{record.texts for record in other} for other in sides if other is not side]
        for index, record in enumerate(side):
            if index not in origins or all(origins[index].texts in other for other in others):
                expected.setdefault(record.texts, record)
    return list(expected.values())


def lost_sources(parents: Sequence[Log], ancestor: Log | None, log: Log) -> dict[str, str]:
    """Each source that is no longer in the table, with its cell as it was written."""

    def sources(log: Log, rows: list[Row]) -> dict[str, str]:
        return {source_of(log, row): log.document[row.cells[1]] for row in rows}

    sides = [sources(parent, parent.sound_rows) for parent in parents]
    original = sources(ancestor, ancestor.sound_rows) if ancestor else {}
    present = {"", "url", "url-or-path", *(source_of(log, row) for row in log.rows)}
    return {
        source: cell
        for side in sides
        for source, cell in side.items()
        if source not in present and (source not in original or all(source in s for s in sides))
    }


def compare(expected: list[Record], log: Log) -> Losses:
    present = records(log)
    pairs, kept = pair_records(expected, present), {record.texts for record in present}
    paired = set(pairs.values())
    adds_entry = any(new.entry and index not in paired for index, new in enumerate(present))
    losses, repairs, after = Losses(present, [], [], adds_entry), _Repairs(log), -1
    for index, old in enumerate(expected):
        after = pairs.get(index, after)
        if old.texts in kept or not any(map(_is_written, old.texts)):
            continue
        if index in pairs:
            altered = Altered(old, present[after], _differing(old, present[after]))
            if altered.parts and not repairs.explain(altered):
                losses.altered.append(altered)
        elif repairs.have_moved(old):
            continue
        elif losses.gone and losses.gone[-1].after == after:
            losses.gone[-1].records.append(old)
        else:
            losses.gone.append(Gone([old], after))
    return losses


def _is_written(text: str) -> bool:
    """Filling in an empty text, or a placeholder such as `<answer text>`, loses nothing."""
    return not re.fullmatch(r"(?:<[\w' ]*(?:prompt|answer) text>)?", text.strip())


def _differing(old: Record, new: Record) -> list[int]:
    return [
        index
        for index, text in enumerate(old.texts)
        if _is_written(text) and new.texts[index : index + 1] != (text,)
    ]


def _answer_labels(record: Record) -> int:
    """How many lines of the entry's texts start with an Answer label, outside code."""
    document, count = record.log.document, 0
    for start, end in record.spans if record.entry else ():
        while (start := document.text.find("\n**Answer:**", start, end) + 1) > 0:
            count += not document.in_code(start)
    return count


class _Repairs:
    """Recognises the edits that other rules ask for, such as closing a fence or adding a heading.

    They change where a text starts or ends, but keep every line of it in the file.
    """

    def __init__(self, log: Log) -> None:
        self._doubts = cache(Log.maybe_verbatim)
        self._lost_lines = cache(lambda earlier: _lines(earlier) - _lines(log))

    def explain(self, altered: Altered) -> bool:
        if _answer_labels(altered.new) < _answer_labels(altered.old):
            return self._keep_lines(altered.old)  # An entry got its heading back.
        return not altered.has_swallowed_an_entry and self.have_moved(altered.old)

    def have_moved(self, old: Record) -> bool:
        """Whether the reader was unsure of the entry, and its lines are all still there."""
        entry = old.entry
        is_faulty = entry and (entry.words or not entry.answer_label or entry.end < old.end)
        is_unsure = is_faulty or holds(self._doubts(old.log), old.end - 1)
        return bool(is_unsure) and self._keep_lines(old)

    def _keep_lines(self, old: Record) -> bool:
        document, lost = old.log.document, self._lost_lines(old.log)
        whole = (document.line_at(old.text_spans[0][0])[0], document.line_at(old.end)[1])
        return not any(line in lost for line in document[whole].split("\n") if line.strip())


def _lines(log: Log) -> Counter[str]:
    return Counter(log.document.text.split("\n"))
