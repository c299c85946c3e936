"""Reads the Conflicts section: its entries, or the sentence that says there are none."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import (
    Conflict,
    Conflicts,
    Position,
)
from research_lint.lint.conventions.branch.quotes import POSITION
from research_lint.lint.conventions.branch.references import read_id_list, references_in
from research_lint.lint.conventions.branch.template import NO_CONFLICTS
from research_lint.lint.core.spans import Span, between, trim
from research_lint.lint.markdown.inline import MASK, TEXT_LINE

_BULLET = r" ?(?:[-*+]|[0-9]+[.)])[ \t]"
_NAMED = r"[\W_0-9]*+Conflict\b(?:[ #]*[0-9]|[*_]*:)"
_GOES_ON = r"[\W_]*+(?:vs\b|Position [B-Z]\b|Sources?\b|Quote\b|[A-Z][*_]* ?[=:])"
_REMARK = r"(?i)[\W_]*+(?:resolution|verdict|note|assessment|conclusion|however|but)\b"
_SOURCES = re.compile(r"[Ss](?<!\w.)(?i:ources?)[*_]*:[*_]*")
_ASSIGNED = re.compile(r"(?:Position )?(?<![^\W_])([A-Z])[*_]* ?(?:=|:|->|→)[*_]*")
_SAYS_NONE = (
    r"(?i)[\W_]*+(?:none|n/a|(?:there (?:are|were) |(?:i |we )?found )?no (?:\w+ ){0,2}?"
    r"(?:conflict|contradiction|disagreement))"
)
_QUALIFIED = r"(?i)\b(?:none of|except|however|but|(?:al)?though|other than|apart from|besides)\b"
_SCAFFOLD = re.compile(
    r"(?:[^\w\0]|_|\d|[A-Z]\b|S\d+|vs\b|and\b|Position\b|Sources?\b|\([^()\n]*\))*+"
)


def read_conflicts(prose: str, sections: list[Span], quotes: list[Span]) -> Conflicts:
    """There are several `sections` where the heading is repeated."""
    if len(sections) == 1 and prose[slice(*sections[0])].strip() == NO_CONFLICTS:
        return Conflicts([], trim(prose, *sections[0]), [])
    entries: list[Conflict] = []
    says_none = None
    unread: list[Span] = []
    for span, may_be_entry in (chunk for section in sections for chunk in _chunks(prose, *section)):
        inside = between(quotes, *span)
        text = prose[span[0] : span[1]]
        has_position = POSITION.search(text) is not None
        if not has_position and len(inside) < 2 and re.match(_SAYS_NONE, text):
            if re.search(_QUALIFIED, text):
                unread.append(trim(prose, *span))
            else:
                says_none = says_none or trim(prose, *span)
        elif has_position or may_be_entry or (len(inside) >= 2 and "[S" in text):
            entries.append(_read_entry(prose, len(entries) + 1, span, inside))
        elif not text.lstrip().startswith("#") and not _is_italic(text):
            unread.append(trim(prose, *span))
    # An introduction is accepted, unless it cites a source: then it may be a conflict in prose.
    citing = [span for span in unread if "[S" in prose[span[0] : span[1]]]
    return Conflicts(entries, says_none, citing if entries or says_none else unread)


def _is_italic(text: str) -> bool:
    text = text.strip()
    return text[0] + text[-1] in ("**", "__", "()")


def _chunks(prose: str, start: int, end: int) -> Iterator[tuple[Span, bool]]:
    """Split the section where an entry or a remark starts, and say which look like entries."""
    first = last = -1
    is_entry = has_position = headed = False
    for match in TEXT_LINE.finditer(prose, start, end):
        line = match[0]
        if not line.strip("-*_ \t"):
            continue
        is_heading = line.startswith("#")
        is_bullet = re.match(_BULLET, line) is not None
        opens_position = "Position A" in line and not _SOURCES.search(
            line.partition("Position A")[0]
        )
        restates = opens_position and MASK not in line and _ASSIGNED.search(line) and "[S" in line
        named = "Conflict" in line and re.match(_NAMED, line) is not None
        if first < 0 or is_heading or named:
            splits = True
        elif opens_position and not restates:
            splits = has_position or not (is_entry or headed) or (is_bullet and not headed)
        elif is_bullet:
            is_remark = has_position and re.match(_REMARK, line) is not None
            splits = not (headed or is_remark or re.match(_GOES_ON, line))
        else:
            splits = (match.start() > last + 1 and not is_entry and not headed) or (
                not line[0].isspace() and NO_CONFLICTS[:12] in line
            )
        if splits:
            if first >= 0:
                yield (first, last), is_entry
            first, has_position = match.start(), False
            headed = is_heading or (named and not is_bullet)
            is_entry = is_bullet or named
        has_position = has_position or opens_position
        is_entry = is_entry or has_position
        last = match.end()
    if first >= 0:
        yield (first, last), is_entry


def _read_entry(prose: str, number: int, span: Span, quotes: list[Span]) -> Conflict:
    start, end = span
    last_quote_end = quotes[-1][1] if quotes else start
    label = _SOURCES.search(prose, last_quote_end, end)
    assignments = list(_ASSIGNED.finditer(prose, label.end(), end)) if label else []
    positions_end = label.start() if label and assignments else end

    starts: dict[str, int] = {}
    for match in POSITION.finditer(prose, start, positions_end):
        starts.setdefault(match[1], match.start())
    if not starts:
        starts = {letter: quote[0] for letter, quote in zip("ABCDEF", quotes, strict=False)}
    stops = [*list(starts.values())[1:], positions_end]
    positions = {
        letter: Position(letter, between(quotes, first, stop), _numbers(prose, first, stop))
        for (letter, first), stop in zip(starts.items(), stops, strict=False)
    }

    mentions = references_in(prose, start, end)
    known = {reference.number for reference in mentions}
    stops = [*(match.start() for match in assignments[1:]), end]
    for match, stop in zip(assignments, stops, strict=False):
        line_end = prose.find("\n", match.end(), stop)
        assigned, _ = read_id_list(prose, match.end(), stop if line_end < 0 else line_end)
        mentions += [reference for reference in assigned if reference.number not in known]
        known.update(reference.number for reference in assigned)
        if match[1] in positions:
            positions[match[1]].cited.update(reference.number for reference in assigned)
    sides = list(positions.values())
    if label and not assignments and len(sides) == 2 and not sides[0].cited:
        # A shared list assigns its sources to the positions only if it reads `[S1] vs [S4]`.
        sides[1].cited.difference_update(_numbers(prose, label.end(), end))
        if (middle := prose.find(" vs", label.end(), end)) >= 0:
            sides[0].cited.update(_numbers(prose, label.end(), middle))
            sides[1].cited.update(_numbers(prose, middle, end))

    afterword = _afterword(prose, last_quote_end, end) if len(quotes) >= 2 else None
    return Conflict(number, span, sides, mentions, afterword)


def _numbers(prose: str, start: int, end: int) -> set[int]:
    return {reference.number for reference in references_in(prose, start, end)}


def _afterword(prose: str, start: int, end: int) -> Span | None:
    scaffold = _SCAFFOLD.match(prose, start, end)
    at = scaffold.end() if scaffold else start
    if at >= end:
        return None
    line_start = prose.rfind("\n", start, at) + 1
    if line_start and not prose[line_start:at].strip("*_>- \t"):
        at = line_start
    return trim(prose, at, end)
