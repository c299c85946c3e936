"""What a log records, in a form that can be compared between two versions of the log."""

import re
from collections.abc import Callable, Hashable
from functools import cached_property
from html import unescape

from research_lint.lint.conventions.log.model import Entry, Log, Row
from research_lint.lint.core.pairing import pair, share_most_words
from research_lint.lint.core.spans import Span, between, trim
from research_lint.lint.markdown.document import Document

_LIST_NUMBER = r"(?m)^[ \t>*+-]*+(?:[0-9]+[.)](?!\S)[ \t]*)+"
_MARKUP = r""":?-+:?|[\s*_`~\\|#<>+=\[\]()"']+"""


class Record:
    """An entry with its prompt and answer, or the Previous Content."""

    def __init__(self, log: Log, heading: Span, spans: list[Span], entry: Entry | None) -> None:
        self.log, self.heading, self.spans, self.entry = log, heading, spans, entry

    @property
    def name(self) -> str:
        return f"Q{self.entry.number}" if self.entry else "Previous Content"

    @cached_property
    def text_spans(self) -> list[Span]:
        return [_without_blank_lines(self.log.document, span) for span in self.spans]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(self.log.document[span] for span in self.text_spans)

    @property
    def end(self) -> int:
        return self.text_spans[-1][1]

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """The texts without anything that a Markdown formatter may change."""
        return tuple(_wording(self.log.document, span) for span in self.text_spans)


def records(log: Log) -> list[Record]:
    """Together they hold exactly the log's verbatim text, which none of our fixes changes."""
    found: list[Record] = []
    for start, end in log.verbatim():
        if (start, end) == log.previous_content:
            found.append(Record(log, log.document.line_at(start), [(start, end)], None))
            continue
        entry = log.entries[Entry.index_at(log.entries, start - (start == end))]
        if not found or found[-1].entry is not entry:
            found.append(Record(log, entry.heading, [], entry))
        found[-1].spans.append((start, end))
    return found


KEYS: tuple[Callable[[Record], Hashable], ...] = (
    lambda record: record.texts,
    lambda record: record.wording,
    lambda record: record.wording[0] if record.entry else record.name,
    lambda record: "".join(record.wording[1:]),
)
"""How to know a record in another version, the surest way first."""


def pair_records(old: list[Record], new: list[Record]) -> dict[int, int]:
    return pair(
        old,
        new,
        [*KEYS, lambda record: record.name],
        lambda one, other: share_most_words(" ".join(one.texts), " ".join(other.texts)),
    )


def source_of(log: Log, row: Row) -> str:
    """The URL or path in a context row, however it is marked up."""
    cells = [text for cell in row.cells if (text := log.document[cell])]
    source = next((cell for cell in cells if re.search(r"[^\W\d]", cell)), "")
    if link := re.fullmatch(r"\[[^\[\]]*\]\((\S+)\)", source):
        source = link[1]
    return source.replace("\\", "").strip("`<> \t")


def _without_blank_lines(document: Document, span: Span) -> Span:
    """The first line's indent and the last line's trailing spaces are part of a text."""
    start, end = trim(document.text, *span)
    if start == end:
        return span[0], span[0]
    line_start, line_end = document.line_at(start)[0], document.line_at(end)[1]
    return line_start if line_start >= span[0] else start, line_end if line_end <= span[1] else end


def _wording(document: Document, span: Span) -> str:
    """Of code only letters and digits count, since Prettier also formats code in fences."""
    pieces, done = [], span[0]
    for start, end in [*between(document.code, *span), (span[1], span[1])]:
        prose = re.sub(_LIST_NUMBER, "", document.text[done:start])
        pieces.append(re.sub(_MARKUP, "", unescape(prose)))
        done = min(end, span[1])
        code = re.sub(_LIST_NUMBER, "", document.text[start:done])
        pieces.append(re.sub(r"[\W_]+", "", code).lower())
    return "".join(pieces)
