"""What a branch file holds, with the span of every part."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from research_lint.lint.conventions.branch.hints import Topic, find_hints
from research_lint.lint.conventions.branch.template import (
    PRIMARY_TYPES,
    SOURCE_TYPES,
    TYPE_SYNONYMS,
)
from research_lint.lint.conventions.branch.urls import is_url, path_in, url_identity
from research_lint.lint.core.convention import Model
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.frontmatter import read_frontmatter
from research_lint.lint.markdown.inline import Label
from research_lint.lint.markdown.outline import Block

SectionKind = Literal["Findings", "Conflicts", "Sources"]


class Section(NamedTuple):
    kind: SectionKind
    heading: Block
    end: int

    @property
    def lacks_heading(self) -> bool:
        return self.heading.start == self.heading.end


class Reference(NamedTuple):
    """One S-ID where it is used."""

    number: int
    span: Span


class QuoteLine(NamedTuple):
    label: Label
    quotes: list[Span]
    """Each with its quotation marks. Empty where the words after the label have none."""
    end: int


class SourcesLine(NamedTuple):
    label: Label
    references: list[Reference]
    misspelt: Span | None
    """The IDs, where they aren't written as `[S1][S2]`."""
    end: int


class Finding(NamedTuple):
    heading: Block
    number: int | None
    claim: Span
    end: int
    quote_lines: list[QuoteLine]
    sources_lines: list[SourcesLine]
    cited: set[int]
    """The IDs on its Sources lines."""
    mentions: list[Reference]
    """Every S-ID in it, on a Sources line or not."""
    mark: Label | None

    @property
    def name(self) -> str:
        return "this finding" if self.number is None else f"Finding {self.number}"

    @property
    def quotes(self) -> list[Span]:
        return [quote for line in self.quote_lines for quote in line.quotes]


class Position(NamedTuple):
    letter: str
    quotes: list[Span]
    cited: set[int]


class Conflict(NamedTuple):
    number: int
    span: Span
    positions: list[Position]
    mentions: list[Reference]
    afterword: Span | None
    """Prose after the positions and their sources."""

    @property
    def cited(self) -> set[int]:
        return {number for position in self.positions for number in position.cited}


class Conflicts(NamedTuple):
    entries: list[Conflict]
    says_none: Span | None
    """The sentence that says there are none, however it is spelt."""
    all_unread: list[Span]
    """The paragraphs that are neither of those."""

    @property
    def unread(self) -> Span | None:
        return self.all_unread[0] if self.all_unread else None


class Claim(NamedTuple):
    """One thing that a source says it supports. A conflict's number may be left out."""

    kind: Literal["Finding", "Conflict"]
    number: int | None
    positions: str = ""
    through: int | None = None
    """The last number, if it is a range."""

    def __str__(self) -> str:
        name = self.kind if self.number is None else f"{self.kind} {self.number}"
        return f"{name} (Position {self.positions})" if len(self.positions) == 1 else name


class Source(NamedTuple):
    number: int
    span: Span
    id_span: Span
    location: Span
    """The link, or the path or description that replaces it."""
    title: str
    url: str
    type: str
    type_span: Span | None
    claims: tuple[Claim, ...]
    claims_span: Span | None
    respelt: str | None
    """The corrected entry, if it is misspelt and all its parts could be read."""


class Sources(NamedTuple):
    entries: list[Source]
    unread: list[Span]
    """Lines that look like sources and can't be read as one."""
    found: bool

    @property
    def complete(self) -> bool:
        return self.found and not self.unread


# A plain class, since importing `dataclasses` would add a tenth to the time for one file.
class Branch(Model):
    kind: ClassVar[str] = "branch"

    primary_types: tuple[str, ...] = PRIMARY_TYPES
    source_types: tuple[str, ...] = SOURCE_TYPES
    """The template's six, and those of the setting `source-types`."""
    is_graduated: bool = False
    """Whether it is the `README.md` of a branch that grew into a folder, and so has a synthesis."""
    source_index: str | None = None
    """The text of the topic's `_sources.md`."""

    def __init__(
        self,
        document: Document,
        prose: str,
        quotes: list[Span],
        headings: list[Block],
        intruding: list[Block],
        sections: list[Section],
        findings: list[Finding],
        headless: list[Span],
        conflicts: Conflicts,
        sources: Sources,
    ) -> None:
        self.document = document
        self.frontmatter = read_frontmatter(document)
        self.prose = prose
        """The text with code and quotes masked, and comments and template instructions blanked."""
        self.quotes = quotes
        self.headings = headings
        self.intruding = intruding
        """Headings inside a finding that are as high as its own."""
        self.sections = sections
        self.findings = findings
        self.headless = headless
        """Quote labels in the Findings section that are in no finding."""
        self.conflicts = conflicts
        self.sources = sources
        self.sources_by_number = {source.number: source for source in reversed(sources.entries)}

    def section(self, kind: SectionKind) -> Section | None:
        return next((section for section in self.sections if section.kind == kind), None)

    @property
    def is_empty(self) -> bool:
        return self.document.is_blank(0, len(self.document.text))

    @cached_property
    def hints(self) -> dict[Topic, list[int]]:
        """Where the prose has a word that a wording rule needs."""
        entries, prose = self.sources.entries, self.prose
        ends_with_list = entries and self.document.is_blank(entries[-1].span[1], len(prose))
        if ends_with_list and self.headings and self.headings[-1].start < entries[0].span[0]:
            prose = prose[: entries[0].span[0]]  # The sources' titles are not the writer's words.
        return find_hints(prose)

    @property
    def findings_complete(self) -> bool:
        return not self.headless and bool(self.findings or self.section("Findings"))

    @property
    def conflicts_complete(self) -> bool:
        """Whether the number of conflicts is beyond doubt."""
        entries, says_none, unread = self.conflicts
        sound = all(len(entry.positions) >= 2 for entry in entries)
        return sound and not unread and bool(entries) != bool(says_none)

    @property
    def citers(self) -> list[Finding | Conflict]:
        return [*self.findings, *self.conflicts.entries]

    @cached_property
    def citations(self) -> dict[int, list[Claim]]:
        """The findings and conflicts whose Sources lines cite each S-ID."""
        found: dict[int, list[Claim]] = {}
        for finding in self.findings:
            if finding.number is not None:
                claim = Claim("Finding", finding.number)
                for number in finding.cited:
                    found.setdefault(number, []).append(claim)
        for conflict in self.conflicts.entries:
            name = conflict.number if len(self.conflicts.entries) > 1 else None
            for number in sorted(conflict.cited):
                letters = "".join(p.letter for p in conflict.positions if number in p.cited)
                found.setdefault(number, []).append(Claim("Conflict", name, letters))
        return found

    @cached_property
    def count_ranges(self) -> dict[str, tuple[int, int]]:
        """The least and the most that each count can be. They differ where a line is unread."""
        ranges = {}
        if self.sources.found:
            unread = sum(self.document[span].count("\n") + 1 for span in self.sources.unread)
            most = len(self.sources.entries) + unread
            ranges["sources_cited"] = len(self.sources_by_number), most
        entries = self.conflicts.entries
        if self.conflicts_complete:
            ranges["conflicts_found"] = len(entries), len(entries)
        elif entries and not self.conflicts.says_none:
            # An unread paragraph may describe any number of conflicts.
            most = len(entries) + sum(end - start for start, end in self.conflicts.all_unread)
            sound = sum(len(entry.positions) >= 2 for entry in entries)
            ranges["conflicts_found"] = sound, most
        if self.findings or self.section("Findings"):
            marked = sum([finding.mark is not None for finding in self.findings])
            ranges["insufficient_evidence_count"] = marked, marked + len(self.headless)
        return ranges

    @cached_property
    def counts(self) -> dict[str, int]:
        """The frontmatter's counts, where every line that they rest on was understood."""
        ranges = {} if self.rests_on_guess else self.count_ranges
        return {key: least for key, (least, most) in ranges.items() if least == most}

    @cached_property
    def stray_numbers(self) -> set[int]:
        """The numbers, S-IDs among them, in findings with no heading and in unread conflicts."""
        spans, stops = list(self.conflicts.all_unread), [h.span for h in self.headings]
        for start, _ in self.headless:
            if not spans or not spans[-1][0] <= start < spans[-1][1]:
                following = bisect_left(stops, (start, start))
                before = stops[following - 1][1] if following else 0
                spans.append(
                    (before, stops[following][0] if following < len(stops) else len(self.prose))
                )
        return {int(n) for a, b in spans for n in re.findall("[0-9]{1,9}", self.prose[a:b])}

    def type_of(self, source: Source) -> str | None:
        """The source's type, or the evident counterpart of a type that isn't allowed."""
        if source.type in self.source_types:
            return source.type
        if source.type == "source code":
            return "docs" if is_url(source.url) else "local"
        meant = (kind for kind, words in TYPE_SYNONYMS.items() if re.fullmatch(words, source.type))
        return next(meant, None)

    @cached_property
    def unbacked(self) -> list[tuple[Finding, Source]]:
        """The unmarked findings that rest on one source that isn't primary, with that source."""
        unmarked = [finding for finding in self.findings if not finding.mark]
        return [
            (finding, lone) for finding in unmarked if (lone := self.lone_source(finding.cited))
        ]

    def lone_source(self, cited: set[int]) -> Source | None:
        """The one source that these IDs amount to, unless it is primary or its type is unknown."""
        if not cited or not self._secondary.issuperset(cited):
            return None
        sources = [self.sources_by_number[number] for number in sorted(cited)]
        # Sources without a URL count as different ones.
        identities = (url_identity(source.url) or source.number for source in sources)
        return sources[0] if len(sources) == 1 or len(set(identities)) == 1 else None

    @cached_property
    def _secondary(self) -> set[int]:
        return {
            number
            for number, source in self.sources_by_number.items()
            if (kind := self.type_of(source)) and kind not in self.primary_types
        }

    def definition(self, offset: int) -> Span | None:
        # In a range such as `[S1]-[S3]`, the IDs between the ends share the last one's span.
        for number, (start, end) in reversed([r for c in self.citers for r in c.mentions]):
            if start <= offset < end and (source := self.sources_by_number.get(number)):
                return source.id_span
        return None

    def units(self) -> list[Span]:
        """What a suppression comment can cover whole."""
        spans = [(finding.heading.start, finding.end) for finding in self.findings]
        spans += [conflict.span for conflict in self.conflicts.entries]
        return sorted(spans + [source.span for source in self.sources.entries])

    @cached_property
    def doubts(self) -> list[Span]:
        """Text that is part of a quote if the reader guessed wrong where one ends."""
        from research_lint.lint.conventions.branch.doubts import second_readings

        return second_readings(self)

    @property
    def rests_on_guess(self) -> bool:
        """Whether the counts and claims depend on a guess at a quote, fence, section or mark."""
        return (
            bool(self.doubts)
            or not all(block.closed for block in self.document.blocks)
            or any(section.lacks_heading for section in self.sections)
            or any(map(self.may_be_unmarked, self.findings))
        )

    def may_be_unmarked(self, finding: Finding) -> bool:
        """Whether its mark may be prose: plain words before the quote, not set off in any way."""
        if not finding.mark or not finding.quote_lines or finding.mark.span[0] < finding.claim[1]:
            return False
        start, end = finding.mark.span
        is_plain = re.fullmatch(r"\s[Ii]nsufficient evidence", self.prose[start - 1 : end])
        return bool(is_plain) and start < finding.quote_lines[0].end

    def maybe_verbatim(self) -> list[Span]:
        return self.doubts

    def plain_paths(self) -> list[Span]:
        local = (s for s in self.sources.entries if not s.url and self.type_of(s) == "local")
        return [path for s in local if (path := path_in(self.document.text, s.location))]

    def verbatim(self) -> list[Span]:
        """Quotes, and code that is not inside one."""
        spans: list[Span] = []
        for start, end in sorted(self.quotes + self.document.code):
            if spans and start < spans[-1][1]:
                start, end = spans[-1][0], max(end, spans.pop()[1])
            spans.append((start, end))
        return spans
