"""What a log holds, with the span of every part."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple
from unicodedata import normalize

from research_lint.lint.core.convention import Model
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import Label, as_code
from research_lint.lint.markdown.outline import Block

CONTEXT_HEADING = "## Context"
TABLE_HEADER = "| # | Source |"
TABLE_DELIMITER = "|---|--------|"
EMPTY_TABLE = f"{TABLE_HEADER}\n{TABLE_DELIMITER}"
SEPARATOR = "---"
QA_HEADING = "## Q&A"
PREVIOUS_HEADING = "## Previous Content"
VERBATIM_FENCE = "verbatim"
"""The info string of a fence that the logger put around a text."""
MOST_RECOVERIES = 16
"""How many open blocks the reader reads past. Each costs another reading of the rest."""

PartKind = Literal["context", "separator", "qa"]


def title_line(file_name: str) -> str:
    return f"# Research: {file_name.rpartition('.')[0] or file_name}"


def is_title_of(title: str, file_name: str) -> bool:
    """Whether a heading's words are the title, apart from case, word breaks and the extension."""

    def letters(text: str) -> str:
        return re.sub(r"[#\s_:.*`\\–—-]", "", normalize("NFC", text)).casefold()

    return letters(title) in (letters(title_line(file_name)), letters(f"Research {file_name}"))


def entry_heading(number: int) -> str:
    return f"### Q{number}"


def context_row(number: int, source_cell: str) -> str:
    return f"| {number} | {source_cell} |"


def source_cell(source: str) -> str:
    return as_code(source.replace("|", "\\|"))


class Part(NamedTuple):
    kind: PartKind
    span: Span
    exact: bool


class Row(NamedTuple):
    kind: Literal["header", "delimiter", "data"]
    span: Span
    cells: list[Span]
    """Split at the pipes outside code spans, without padding."""
    place: Literal["table", "cut off", "after separator"]


class Head(NamedTuple):
    """All that stands before the first entry."""

    title: Block | None
    parts: list[Part]
    first_parts: dict[PartKind, Part]
    rows: list[Row]
    listed: list[Span]
    """List items that stand where the table should."""
    stray: list[Span]
    end: int
    unread: int | None = None
    """Where stray text starts that may be prompts and answers which weren't read as entries."""

    def part(self, kind: PartKind) -> Part | None:
        return self.first_parts.get(kind)

    def add(self, part: Part) -> None:
        self.parts.append(part)
        self.first_parts.setdefault(part.kind, part)


class Separator(NamedTuple):
    span: Span
    dashes: bool
    underlines: bool
    """It is right under a paragraph, which makes that paragraph a heading."""


# Plain classes, since importing `dataclasses` would add a tenth to the time for one file.
class Entry:
    prompt_is_loose = False
    """See `labels` for what a loose label is."""
    answer_label: Label | None = None
    answer_is_loose = False
    answer_is_sure = True
    answer_rival: Span | None = None
    """Another line that could be the Answer label."""
    end = 0

    def __init__(
        self, heading: Block, match: re.Match[str], separator: Separator | None, label: Label | None
    ) -> None:
        self.heading, self.level = (heading.start, heading.end), heading.level
        self.marker: Span = match.span("marker")
        """`Q1`, or what stands for it."""
        self.digits: Span = match.span("digits")
        self.number = int(match["digits"])
        has_words = match["words"].strip()
        self.words = trim(match.string, *match.span("words")) if has_words else None
        self.separator = separator
        """The one before the entry."""
        self.prompt_label = label
        """Without one, the heading may just as well be part of an answer."""

    @staticmethod
    def index_at(entries: "list[Entry]", offset: int) -> int:
        """The index of the last entry that starts at or before `offset`, or -1."""
        return bisect_right(entries, offset, key=lambda entry: entry.heading[0]) - 1

    @property
    def prompt(self) -> Span:
        start = self.prompt_label.span[1] if self.prompt_label else self.heading[1]
        return start, self.answer_label.span[0] if self.answer_label else self.end

    @property
    def answer(self) -> Span:
        return self.answer_label.span[1] if self.answer_label else self.end, self.end


class Hidden(NamedTuple):
    """A fence or HTML block that was left open."""

    block: Block
    first_entry: int | None
    """The number of the first entry that it swallows."""


class LateContext(NamedTuple):
    """A Context section among the entries."""

    heading: Span
    table: Span | None
    """None if the section is in the middle of an entry's text."""
    end: int
    """Where the next entry starts, or the log ends."""


class Log(Model):
    kind: ClassVar[str] = "log"

    def __init__(
        self, document: Document, file_name: str, head: Head, entries: list[Entry]
    ) -> None:
        self.document, self.file_name, self.head, self.entries = document, file_name, head, entries
        self.last_separator: Separator | None = None
        self.late_context: LateContext | None = None
        self.raw_sources: list[Span] = []
        """The sources on `CONTEXT …` lines that stand alone after a separator."""
        self.unheaded: dict[int, Span] = {}
        """A Prompt label where a number was skipped, by the index of the entry after it."""
        self.previous_content: Span | None = None
        self.open_blocks: list[Hidden] = []

    @property
    def hidden(self) -> Hidden | None:
        return self.open_blocks[0] if self.open_blocks else None

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.head.rows if row.kind == "data"]

    @cached_property
    def sound_rows(self) -> list[Row]:
        """The rows whose first two cells are surely a number and a source."""
        header = next((row for row in self.head.rows if row.kind == "header"), None)
        names = [self.document[cell] for cell in header.cells] if header else ["#", "Source"]
        if names[:2] != ["#", "Source"] and (len(names) != 2 or names[1] == "#"):
            return []
        return [row for row in self.rows if len(row.cells) in (2, len(names))]

    @property
    def has_stray_sources(self) -> bool:
        """Whether stray text may name sources, so that an empty table would be untrue."""
        return any(re.search(r"[`/]|\w\.\w", self.document[span]) for span in self.head.stray)

    @cached_property
    def maybe_pasted(self) -> frozenset[int]:
        """The indices of the entries that may be text that was pasted into an earlier one."""
        from research_lint.lint.conventions.log.doubts import pasted_entries

        return pasted_entries(self.document, self.entries)

    def maybe_verbatim(self) -> list[Span]:
        from research_lint.lint.conventions.log.doubts import second_readings

        return second_readings(self)

    def units(self) -> list[Span]:
        """What a suppression comment can cover whole."""
        return [(entry.heading[0], entry.end) for entry in self.entries]

    def verbatim(self) -> list[Span]:
        """Prompts, answers and previous content. An unlabelled entry may be an answer's end."""
        spans: list[Span] = []
        for entry in self.entries:
            if entry.prompt_label:
                spans += [entry.prompt, entry.answer] if entry.answer_label else [entry.prompt]
            else:
                spans.append((spans.pop()[0] if spans else entry.heading[0], entry.end))
        return [*spans, self.previous_content] if self.previous_content else spans
