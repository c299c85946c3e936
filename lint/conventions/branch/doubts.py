"""Finds the text that is part of a quote if the reader guessed wrong where one ends.

A quote may hold anything, so its end is certain only while the file is regular. Headings that are
surely real cut the file into regions, and no quote leaves its region. In a region with a sign of
trouble, everything from the first quote to the last possible end may be verbatim.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from research_lint.lint.conventions.branch import quotes
from research_lint.lint.conventions.branch.findings import read_heading
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.reader import section_named
from research_lint.lint.core.spans import Span, between, holds, trim

_MAY_BE_HEADING = re.compile(r"\n( {0,3}(?:#+|(?=\*\*))(.*))")
_LIKELY_PART = re.compile(quotes.LIKELY_PART)
# Not the inch mark of `a 27" screen`, nor the arrows of `File » Open` and `Edit › Copy`.
_SPARE_MARK = re.compile(rf'{quotes.ANY_MARK}(?!(?<=[0-9]") ?\w|(?<= [»›]) \w)')
_MAY_END_QUOTE = re.compile(rf"[{quotes.ALL_MARKS}'’‘](?!(?<=['’‘])\w)")
_SOURCES_FOLLOW = re.compile(rf"{quotes.LINE_TAIL}[\s>*_+-]*+{quotes.SOURCES_LABEL}")


def second_readings(branch: Branch) -> list[Span]:
    text = branch.document.text
    # The reader looks for these last, so a Quote label inside one may have hidden its end.
    found, unread = quotes.read_position_quotes(text, *branch.document.body)
    starts = unread + [start for start, _ in found]
    unclosed = [(at, at) for at in starts if not holds(branch.quotes, at)]
    openings = sorted(branch.quotes + unclosed)
    headings = {
        line.span(1): section_named(line[2].strip("# \t")) or read_heading(text, *line.span(1))[0]
        for line in _MAY_BE_HEADING.finditer(text)
    }
    rivals = Counter(name for name in headings.values() if name is not None)
    sure = _sure_headings(branch, rivals)
    repeated = (span for span, name in headings.items() if name and rivals[name] > 1)
    signs = sorted([*repeated, *unclosed, *_signs_of_trouble(branch, set(sure))])
    if not signs:
        return []
    parts = sorted(_parts(branch))
    labels = [line.label.span for finding in branch.findings for line in finding.sources_lines]
    spans = []
    for start, end in pairwise([0, *sure, branch.document.body[1]]):
        inside = between(openings, start, end)
        if inside and between(signs, start := inside[0][0], end):
            ends = [mark.end() for mark in _MAY_END_QUOTE.finditer(text, start, end)]
            for label, _ in between(labels, start, end)[-1:]:
                ends.append(start + len(text[start:label].rstrip(" \t\n>*+-")))
            span = trim(text, start, max(ends, default=start))
            if between(parts, *span) or _LIKELY_PART.search(text, *span):
                spans.append(span)
    return spans


def _sure_headings(branch: Branch, rivals: Counter[str | int]) -> list[int]:
    """Where the sections and findings start that no other line could be, and that are cited.

    `rivals` counts the lines that could head each section, and each finding by its number.
    """
    sure = [s.heading.start for s in branch.sections if rivals[s.kind] <= 1 and not s.lacks_heading]
    # With two Sources headings, only the last one's list can't be part of a finding's quote.
    lists = [section.heading.start for section in branch.sections if section.kind == "Sources"]
    claimed = {
        number
        for source in branch.sources.entries
        if source.span[0] > lists[-1]
        for claim in source.claims
        if claim.kind == "Finding" and claim.number is not None
        for number in range(claim.number, min(claim.through or claim.number, claim.number + 50) + 1)
    }
    # A list that names no finding by number is no evidence against any of them.
    is_silent = not claimed and branch.sources.entries and rivals["Sources"] <= 1
    is_silent = is_silent and all(finding.sources_lines for finding in branch.findings)
    for place, finding in enumerate(branch.findings, 1):
        number = place if finding.number is None else finding.number
        has_rival = rivals[number] > (finding.number is not None)
        if not has_rival and (number in claimed or (is_silent and finding.number == place)):
            sure.append(finding.heading.start)
    return sorted(sure)


def _signs_of_trouble(branch: Branch, sure: set[int]) -> Iterator[Span]:
    text = branch.document.text
    for quote in branch.quotes:
        has_marks = _MAY_END_QUOTE.match(text, max(quote[1] - 1, 0))
        is_odd = len(_SPARE_MARK.findall(text, *quote)) % 2
        holds_structure = _LIKELY_PART.search(text, *quote)
        if not has_marks or is_odd or holds_structure or not quotes.is_closed(text, quote):
            yield quote
    yield from (mark.span() for mark in _SPARE_MARK.finditer(branch.prose))
    # The last mark before a Sources line, if it isn't the end of a quote.
    marks = [mark.start() for mark in _MAY_END_QUOTE.finditer(text)]
    for at, following in pairwise([*marks, len(text)]):
        is_last = text.find("\n", at, following) >= 0
        if is_last and not holds(branch.quotes, at) and _SOURCES_FOLLOW.match(text, at + 1):
            yield at, at + 1
    for before, finding in pairwise(branch.findings):
        numbers = before.number, finding.number
        in_sequence = numbers[0] is None or numbers[1] in (None, numbers[0] + 1)
        if not in_sequence and finding.heading.start not in sure:
            yield finding.heading.span


def _parts(branch: Branch) -> Iterator[Span]:
    """All that the reader took for structure, and that a count, a claim or a fix may rest on."""
    yield from (heading.span for heading in branch.headings)
    for finding in branch.findings:
        yield from (line.label.span for line in finding.quote_lines)
        yield from (line.label.span for line in finding.sources_lines)
        yield from [finding.mark.span] if finding.mark else []
    for conflict in branch.conflicts.entries:
        yield conflict.span
        yield from (reference.span for reference in conflict.mentions)
    yield from (source.span for source in branch.sources.entries)
    yield from filter(None, (branch.conflicts.says_none, branch.conflicts.unread))
