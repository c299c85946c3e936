"""What a log holds, with the span of every part."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from research_lint.lint.core.convention import Model
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import Label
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

PartKind = Literal["context", "separator", "qa"]


def title_line(file_name: str) -> str:
    return f"# Research: {file_name.rpartition('.')[0] or file_name}"


def entry_heading(number: int) -> str:
    return f"### Q{number}"


def context_row(number: int, source_cell: str) -> str:
    return f"| {number} | {source_cell} |"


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


@dataclass(slots=True)
class Entry:
    heading: Span
    level: int
    marker: Span
    """`Q1`, or what stands for it."""
    digits: Span
    number: int
    words: Span | None
    separator: Separator | None
    """The one before the entry."""
    prompt_label: Label | None
    """Without one the entry is doubtful."""
    answer_label: Label | None = None
    answer_label_certain: bool = True
    end: int = 0
    maybe_pasted: bool = False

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


@dataclass(slots=True)
class Log(Model):
    kind: ClassVar[str] = "log"

    document: Document
    file_name: str
    head: Head
    entries: list[Entry]
    last_separator: Separator | None
    late_context: Span | None
    """A Context section among the entries, where the head has none."""
    unheaded: dict[int, Span]
    """A Prompt label where a number was skipped, by the index of the entry after it."""
    previous_content: Span | None
    hidden: Hidden | None

    @property
    def rows(self) -> list[Row]:
        return [row for row in self.head.rows if row.kind == "data"]

    @property
    def sound_rows(self) -> list[Row]:
        """The rows whose two cells are surely a number and a source."""
        header = next((row for row in self.head.rows if row.kind == "header"), None)
        if header and (len(header.cells) != 2 or self.document[header.cells[1]] == "#"):
            return []
        return [row for row in self.rows if len(row.cells) == 2]

    @property
    def readable_entries(self) -> list[Entry]:
        """The entries that start before any block that was left open."""
        if not self.hidden:
            return self.entries
        return [entry for entry in self.entries if entry.heading[0] < self.hidden.block.start]

    @property
    def head_is_readable(self) -> bool:
        return not self.hidden or self.hidden.block.start >= self.head.end

    @property
    def may_hold_pasted_entries(self) -> bool:
        return any(entry.maybe_pasted for entry in self.entries)

    def units(self) -> list[Span]:
        """What a suppression comment can cover whole."""
        return [(entry.heading[0], entry.end) for entry in self.entries]

    def verbatim(self) -> list[Span]:
        """Prompts, answers and previous content. A doubtful entry may be an answer's end."""
        spans: list[Span] = []
        for entry in self.entries:
            if entry.prompt_label:
                spans += [entry.prompt, entry.answer] if entry.answer_label else [entry.prompt]
            else:
                spans.append((spans.pop()[0] if spans else entry.heading[0], entry.end))
        return [*spans, self.previous_content] if self.previous_content else spans
