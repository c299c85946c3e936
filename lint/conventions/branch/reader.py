"""Reads a branch file: sorts its headings into sections and findings, then reads each."""

import re
from bisect import bisect_left
from itertools import zip_longest
from typing import get_args

from research_lint.lint.conventions.branch import findings as finding_reader
from research_lint.lint.conventions.branch.conflicts import read_conflicts
from research_lint.lint.conventions.branch.marks import (
    is_branch_frontmatter,
    is_sibling_frontmatter,
)
from research_lint.lint.conventions.branch.model import (
    Branch,
    Finding,
    QuoteLine,
    Section,
    SectionKind,
    Sources,
)
from research_lint.lint.conventions.branch.prose import read_prose
from research_lint.lint.conventions.branch.sources import read_sources
from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import MASK, mask
from research_lint.lint.markdown.outline import Block

_NEAR_SECTION = (
    r"(?i)[\W_0-9]*(?:(?P<Findings>(?:(?:key|main|research|detailed|raw) )?findings)"
    r"|(?P<Conflicts>(?:source )?(?:conflicts|contradictions|disagreements)"
    r"(?: found| detected| (?:between|across) sources)?|conflicting (?:claims|evidence|sources))"
    r"|(?P<Sources>(?:cited )?sources(?: cited)?|sources? list|references|bibliography"
    r"|citations))"
    r"(?: \([^()]*\))?[*_:]*"
)
_FIRST_ENTRIES: dict[SectionKind, str] = {
    "Conflicts": r"\n(?:[-*+] [\\\[*_]*Position A|No conflicts detected)",
    "Sources": r"\n[-*+] (?:\*\*|__)S[0-9]+(?:\*\*|__) ",
}
_FALSE_HEADING = re.compile(r"\n((?:\x1b\[[0-9;]*m)*+(?:\*\*|#+ ?)Finding #?[0-9].*)")
_KINDS: dict[str, SectionKind] = {kind: kind for kind in get_args(SectionKind)}


def read_if_branch(text: str, is_known: bool, is_named: bool) -> Branch | None:
    """None if the text only resembles one. `is_named`: the setting `branches` names the file."""
    document = Document(text, unwrap=is_known)
    yaml = document[document.frontmatter] if document.frontmatter else ""
    if not is_named and is_sibling_frontmatter(yaml):
        return None
    is_branch = is_known or is_branch_frontmatter(yaml) or _has_branch_body(document)
    return read_branch(document) if is_branch else None


def _has_branch_body(document: Document) -> bool:
    if not any(
        block.level and finding_reader.NUMBERED.match(block.text) for block in document.blocks
    ):
        return False
    text = mask(document.text, document.code)
    has_breadcrumb = re.search(r"(?m)^[> \t]*Part of\b.*\]\([^()\s]*_sources\.md\)", text)
    has_quote = re.search(r"(?m)^[-> \t*_]*Quote[*_]*:", text)
    has_sources = re.search(r"(?m)^[-> \t*_]*Sources?[*_]*:[*_ \t]*\\?\[?S[0-9]+\b(?! \w)", text)
    return bool(has_breadcrumb or (has_quote and has_sources))


def read_branch(document: Document) -> Branch:
    if len(document.text) > limits.BRANCH_CHARACTERS:
        raise LimitError(f"the branch file is longer than {limits.BRANCH_CHARACTERS:,} characters")
    if document.text.count("\n") >= limits.BRANCH_LINES:
        raise LimitError(f"the branch file has more than {limits.BRANCH_LINES:,} lines")
    prose = read_prose(document)
    text, end = prose.text, document.body[1]
    labels = [line.label.span[0] for line in prose.quote_lines]
    headings, intruding = _without_intruders(_headings(document, text), text, labels)
    kinds = _section_kinds(headings)
    if implied := _implied_headings(text, {*kinds.values()}):
        headings = sorted(headings + implied, key=lambda heading: heading.start)
        kinds = _section_kinds(headings)
    numbered = _finding_headings(text, headings, kinds, labels, end)
    ends = _ends(headings, {*kinds, *numbered}, kinds, end)
    sections = [Section(kind, headings[index], ends[index]) for index, kind in kinds.items()]

    read = [
        read_sources(document, text, s.heading.end, s.end) for s in sections if s.kind == "Sources"
    ]
    sources = Sources(
        [entry for part in read for entry in part.entries],
        [span for part in read for span in part.unread],
        found=bool(read),
    )

    findings = []
    for index in numbered:
        heading, stop = headings[index], ends[index]
        lines = prose.quote_lines[bisect_left(labels, heading.start) : bisect_left(labels, stop)]
        findings.append(finding_reader.read_finding(text, heading, stop, lines))
    stated = [(s.heading.end, s.end) for s in sections if s.kind == "Conflicts"]
    conflicts = read_conflicts(text, stated, sorted(prose.quotes + prose.quoted))
    headless = _headless(prose.quote_lines, findings, sections)
    return Branch(
        document,
        text,
        prose.quotes,
        headings,
        intruding,
        sections,
        findings,
        headless,
        conflicts,
        sources,
    )


def _headings(document: Document, prose: str) -> list[Block]:
    """The headings outside quotes, and the bold lines that stand in for a finding's heading."""
    headings = [
        block
        for block in document.blocks
        if block.level
        and (prose[block.start] == "#" or prose[block.start : block.end].lstrip()[:1] not in MASK)
        and (block.kind == "heading" or block.level == 1 or block.text in _KINDS)
    ]
    starts = {heading.start for heading in headings}
    if bold := [line for line in _FALSE_HEADING.finditer(prose) if line.start(1) not in starts]:
        taken = {_first_number(h.text) for h in headings if finding_reader.NUMBERED.match(h.text)}
        headings += [
            Block("heading", *line.span(1), 3, document[line.span(1)].lstrip("#").strip())
            for line in bold
            if _first_number(line[1]) not in taken
        ]
        headings.sort(key=lambda heading: heading.start)
    return headings


def _without_intruders(
    headings: list[Block], prose: str, labels: list[int]
) -> tuple[list[Block], list[Block]]:
    """Set apart a heading such as `### Example` between a finding's own heading and its quote."""
    kept: list[Block] = []
    intruding: list[Block] = []
    for heading, following in zip_longest(headings, headings[1:]):
        is_in_finding = (
            not heading.text.startswith("Finding")
            and kept
            and heading.level == kept[-1].level == 3
            and finding_reader.NUMBERED.match(kept[-1].text)
            and not re.match(finding_reader.NEARLY_NUMBERED, heading.text)
            and "Sources:" not in prose[kept[-1].end : heading.start]
            and bisect_left(labels, kept[-1].start) == (first := bisect_left(labels, heading.start))
            and first < (bisect_left(labels, following.start) if following else len(labels))
        )
        (intruding if is_in_finding else kept).append(heading)
    return kept, intruding


def _implied_headings(prose: str, present: set[SectionKind]) -> list[Block]:
    """Zero-length headings for sections whose heading is missing, so their entries are read."""
    return [
        Block("heading", first.start(), first.start(), 2, kind)
        for kind, pattern in _FIRST_ENTRIES.items()
        if kind not in present and (first := re.search(pattern, prose))
    ]


def _first_number(text: str) -> str:
    return "".join(re.findall(r"(?i)Finding\D{0,3}([0-9]+)", text)[:1])


def section_named(words: str) -> str | None:
    """The section that a heading with these words is meant to open."""
    match = re.fullmatch(_NEAR_SECTION, words)
    return match.lastgroup if match else None


def _section_kinds(headings: list[Block]) -> dict[int, SectionKind]:
    """The headings that open a section. A near miss counts only where there is no exact one."""
    kinds: dict[int, SectionKind] = {
        index: kind
        for index, heading in enumerate(headings)
        if heading.level == 2 and (kind := _KINDS.get(heading.text))
    }
    for kind in _KINDS.values():
        if kind in kinds.values():
            continue
        near = [
            index
            for index, heading in enumerate(headings)
            if (heading.level < 4 or heading.text == "Findings")
            and (index > 0 or heading.level > 1)
            and section_named(heading.text) == kind
        ]
        if near:
            kinds[min(near, key=lambda index: headings[index].level)] = kind
    return dict(sorted(kinds.items()))


def _finding_headings(
    text: str, headings: list[Block], kinds: dict[int, SectionKind], labels: list[int], end: int
) -> list[int]:
    found: list[int] = []
    section: SectionKind | None = None
    open_level = 7
    for index, heading in enumerate(headings):
        if index in kinds:
            section, open_level = kinds[index], 7
        elif finding_reader.NUMBERED.match(heading.text):
            # In Conflicts, `### Finding 1 vs Finding 3` names a conflict.
            if section != "Conflicts" or re.match(r"Finding [0-9]+:", heading.text):
                found.append(index)
                open_level = heading.level
        elif heading.level <= open_level and section in (None, "Findings") and heading.level > 1:
            stop = headings[index + 1].start if index + 1 < len(headings) else end
            has_quote = bisect_left(labels, heading.start) < bisect_left(labels, stop)
            groups_others = stop < end and headings[index + 1].level > heading.level
            nearly = section and re.match(finding_reader.NEARLY_NUMBERED, heading.text)
            if (
                has_quote
                or "**Sources:**" in text[heading.end : stop]
                or (nearly and not groups_others)
            ):
                found.append(index)
                open_level = heading.level
            else:
                open_level = 7
    return found


def _ends(
    headings: list[Block], known: set[int], kinds: dict[int, SectionKind], end: int
) -> list[int]:
    """Where each heading's text ends: at a section, a finding, or a heading that is no deeper."""
    ends = [end] * len(headings)
    unfinished: list[int] = []
    for index, heading in enumerate(headings):
        while unfinished:
            last = unfinished[-1]
            holds_findings = kinds.get(last) == "Findings"
            if index in known:
                closes = index in kinds or not holds_findings
            else:
                closes = heading.level <= min(headings[last].level, 2 if holds_findings else 6)
            if not closes:
                break
            ends[unfinished.pop()] = heading.start
        if index in known:
            unfinished.append(index)
    return ends


def _headless(
    lines: list[QuoteLine], findings: list[Finding], sections: list[Section]
) -> list[Span]:
    """The Quote labels in the Findings section that no finding holds."""
    held = [line.end for finding in findings for line in finding.quote_lines]
    if len(held) == len(lines):
        return []
    ends, spans = set(held), [(s.heading.end, s.end + 1) for s in sections if s.kind == "Findings"]
    return [line.label.span for line in lines if line.end not in ends and holds(spans, line.end)]
