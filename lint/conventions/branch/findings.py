"""Reads one finding: its heading, its Sources lines and its mark."""

import re

from research_lint.lint.conventions.branch.model import Finding, QuoteLine, Reference, SourcesLine
from research_lint.lint.conventions.branch.quotes import LINE_START, SOURCES_WORDS
from research_lint.lint.conventions.branch.references import read_id_list, references_in
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.markdown.inline import Label, is_exact, label_pattern
from research_lint.lint.markdown.outline import Block

NUMBERED = re.compile(r"[*_]*(?i:Finding)\s*[#-]?F?[0-9]")
NEARLY_NUMBERED = r"[*_]*(?:F?[0-9]{1,4}[.:)](?![0-9])|F[0-9]+ [-–—]|Finding[*_]*:)"
_EXACT_HEADING = re.compile(r"### Finding ([0-9]{1,9}): (?=[^\s*_])")
_HEADING = (
    r"(?m) *#*[ \t]*(?P<em>[*_]*)"
    r"(?:(?:(?i:Finding)[ \t]*[#-]?F?|F?(?=[0-9]+(?:[.:)](?![0-9])| [-–—])))(?P<number>[0-9]{1,9})"
    r"|Finding(?=[*_]*:))?"
    r"(?P<after>[*_]*[ \t]*(?:[:.)]|[-–—]+(?=[ \t]|$)|[–—])?(?:[*_]+(?=[ \t]|$))?)[ \t]*"
)
_VALUE = r"(?P<value>.*(?:\n[ \t]*(?:[-*+][ \t]+)?\\?\[S[0-9].*)*)"
_SOURCES = "(?m)" + LINE_START + label_pattern(SOURCES_WORDS) + _VALUE
# It captures a line that is spelt as in the template. Only the others are given to `_SOURCES`.
_MAY_BE_SOURCES = re.compile(
    r"\n(?:(\*\*Sources:\*\*) (?:\[S[0-9]{1,9}\])++(?![^\n])(?!\n[-*+ \t\\]*+\[S)"
    r"|(?=[ \t>*_+-]*+(?i:source|citation|ref)))"
)
_EXACT_ID = re.compile(r"\[S([0-9]+)\]")
_SOURCES_IN_LINE = r"(?P<label>\*\*Sources?:\*\*)(?=[ \t]*\\?\[?S?[0-9])" + _VALUE
_SOURCES_BELOW = r"\s*(?:[-*+][ \t]+)?(?=\\?\[S[0-9])" + _VALUE
_EXACT_MARK = re.compile(rf"\n\*\*({MARK})\*\*\s")
_MARK = r"(?:INSUFFICIENT|[Ii]nsufficient)(?:\\?_|[ -])(?:EVIDENCE|[Ee]vidence)"
_OPENS_LINE = r"[\W_]*+(?:[A-Za-z][A-Za-z /-]{0,30}[*_]*:[\W_]*+)?"
_DENIED = r"(?mi)[*_]*[:=][*_ \t]*(?:no|false|none|n/a|0)[*_. \t]*$"
_ENDS_MARK = r"(?m)[ \t]*(?:[*_`\])(.:;,–—-]|$)"


def read_heading(prose: str, start: int, end: int) -> tuple[int | None, int]:
    """The number in a finding's heading, and where its claim starts."""
    if exact := _EXACT_HEADING.match(prose, start, end):
        return int(exact[1]), exact.end()
    match = re.compile(_HEADING).match(prose, start, end)
    if not match:
        return None, start
    return (int(match["number"]), match.end()) if match["number"] else (None, match.start("after"))


def read_finding(prose: str, heading: Block, end: int, quote_lines: list[QuoteLine]) -> Finding:
    start, body = heading.start, heading.end
    number, claim = read_heading(prose, start, body)
    lines = _read_sources_lines(prose, body, end)
    cited = {reference.number for line in lines for reference in line.references}
    mentions = _mentions(prose, start, end, lines)
    may_be_marked = "VIDENCE" in (text := prose[start:end]) or "vidence" in text
    mark = _read_mark(prose, heading, end, lines) if may_be_marked else None
    return Finding(heading, number, (claim, body), end, quote_lines, lines, cited, mentions, mark)


def _mentions(prose: str, start: int, end: int, lines: list[SourcesLine]) -> list[Reference]:
    """What the Sources lines cite, in any spelling, and every other `[S1]`."""
    mentions: list[Reference] = []
    for line in lines:
        if line.misspelt or prose.find("(", line.label.span[1], line.end) < 0:
            mentions += references_in(prose, start, line.label.span[0]) + line.references
            start = line.end
    return mentions + references_in(prose, start, end)


def _read_sources_lines(prose: str, start: int, end: int) -> list[SourcesLine]:
    lines = []
    for line in _MAY_BE_SOURCES.finditer(prose, start, end):
        if line[1]:
            ids = _EXACT_ID.finditer(prose, line.end(1), line.end())
            references = [Reference(int(cited[1]), cited.span()) for cited in ids]
            lines.append(SourcesLine(Label(line.span(1), True), references, None, line.end()))
        elif near := re.compile(_SOURCES).match(prose, line.start(), end):
            lines.append(_sources_line(prose, near, is_exact(near["label"], "Sources"), end))
    if len(lines) == 1 and lines[0].references:
        return lines
    if any(line.references for line in lines):
        # Beside a real Sources line, `Source: the 2020 survey` is the finding's own prose.
        return [line for line in lines if line.label.exact or _cites_ids(prose, line)]
    in_line = re.compile(_SOURCES_IN_LINE).search(prose, start, end)
    if in_line and not any(line.label.span == in_line.span("label") for line in lines):
        return [_sources_line(prose, in_line, False, end)]
    return [line for line in lines if "ource" in prose[slice(*line.label.span)]][-1:]


def _cites_ids(prose: str, line: SourcesLine) -> bool:
    return bool(line.references) and "S" in prose[line.label.span[1] : line.end]


def _sources_line(prose: str, match: re.Match[str], exact: bool, end: int) -> SourcesLine:
    value = match.span("value")
    if not match["value"].strip():
        below = re.compile(_SOURCES_BELOW).match(prose, match.end(), end)
        value = below.span("value") if below else value
    references, misspelt = read_id_list(prose, *value)
    return SourcesLine(Label(match.span("label"), exact), references, misspelt, value[1])


def _read_mark(prose: str, heading: Block, end: int, lines: list[SourcesLine]) -> Label | None:
    """The finding's INSUFFICIENT_EVIDENCE mark. The exact spelling wins over a near miss."""
    if exact_line := _EXACT_MARK.search(prose, heading.end, end):
        return Label(exact_line.span(1), True)
    near = None
    line_start = searched = heading.start
    for match in re.compile(_MARK).finditer(prose, heading.start, end):
        start = match.start()
        line_start = max(line_start, prose.rfind("\n", searched, start) + 1)
        searched = start
        if re.compile(_DENIED).match(prose, match.end()):
            continue
        exact = match[0].replace("\\", "") == MARK
        stands_apart = match[0].isupper() or "_" in match[0]
        if not stands_apart and not re.compile(_ENDS_MARK).match(prose, match.end()):
            continue
        if start < heading.end:
            is_mark = stands_apart or prose[start - 2 : start].strip()[-1:] in tuple("[(*_`-–—")
        else:
            is_mark = any(line.label.span[1] <= start < line.end for line in lines) or (
                start - line_start < 80
                and re.fullmatch(_OPENS_LINE, prose[line_start:start]) is not None
            )
        if is_mark and exact:
            return Label(match.span(), True)
        if is_mark and near is None:
            near = Label(match.span(), False)
    return near
