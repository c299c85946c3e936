"""Pairs each quote in a branch file with the places to look for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import Failure
from research_lint.lint.conventions.branch.model import Branch, QuoteLine, Reference
from research_lint.lint.conventions.branch.quotes import ALL_MARKS, LIKELY_PART
from research_lint.lint.conventions.branch.urls import is_url
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import code_spans, mask
from research_lint.lint.markdown.rendering import unescape
from research_lint.lint.project.project import Project
from research_lint.lint.verify.local import LocalFile, find_file
from research_lint.lint.verify.model import SourceError
from research_lint.lint.verify.quote import spellings
from research_lint.lint.verify.urls import web_address

# The rest of a Quote line, where it reads like more of the quote and not like a remark on it.
_RUNS_ON = re.compile(r"""(?:\S.*|.*[.?!])["”](?=[ \t]*(?:[(\[]+S[0-9]+[)\]]+[ \t]*)*$)""", re.M)
# What stands between a quote and the ID of its source. `see also [S2]` names no such source.
_ATTRIBUTION = re.compile(r"(?i)[\W_]*+(?:(?:from|in|per|source)[\W_]*+)?")
# Words in double marks, which may hold one more pair, or in single marks.
_QUOTATION = re.compile(
    rf"""(?:(?<![0-9=])"(?! )|(?!")[{ALL_MARKS}])"""
    rf"""(?:[^{ALL_MARKS}]|(?<= )[{ALL_MARKS}]\w[^{ALL_MARKS}]*+[{ALL_MARKS}])*+[{ALL_MARKS}]"""
    r"|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))++['’](?!\w)"
)
# A Quote line may be wrapped, so it goes on to a blank line or the next label.
_LINE_END = re.compile(rf"\n[ \t>]*+(?:\n|\*\*|__|#)|{LIKELY_PART}")
_UNBRACKETED_ID = re.compile(r"(?:\(|[-–—] )S([0-9]{1,9})(?=\)|[ \t]*$)", re.M)


class Nowhere(NamedTuple):
    reason: str
    failure: Failure = "unreadable"


Place = str | LocalFile | Nowhere
"""A string is a URL."""


class Citation(NamedTuple):
    span: Span
    text: str
    longest: str
    """`text`, or more where marks inside the quote leave its end in doubt."""
    places: dict[int, Place]
    named: int | None
    """The one source that the Quote line says the quote is from."""
    is_in_remark: bool


class Citations(NamedTuple):
    root: str
    branch: Branch
    quotes: list[Citation]
    places: dict[int, Place]
    """Of every source that a finding or a conflict cites, with a quote or without."""


class _Quote(NamedTuple):
    span: Span
    latest_end: int
    cited: set[int]
    named: int | None = None
    is_in_remark: bool = False


def citations(project: Project, path: str, branch: Branch) -> Citations:
    quotes = list(_quotes(branch))
    numbers = {number for citer in (*quotes, *branch.citers) for number in citer.cited}
    places = {n: _place(project, path, branch, n) for n in sorted(numbers)}
    text = branch.document.text
    paired = [
        Citation(
            (start, end),
            text[start + 1 : end - 1],
            text[start + 1 : last - 1],
            {number: places[number] for number in sorted(cited)},
            named,
            is_in_remark,
        )
        for (start, end), last, cited, named, is_in_remark in quotes
    ]
    return Citations(project.root, branch, paired, places)


def _quotes(branch: Branch) -> Iterator[_Quote]:
    for finding in branch.findings:
        starts = [*(line.label.span[0] for line in finding.quote_lines), finding.end]
        for line, limit in zip(finding.quote_lines, starts[1:], strict=True):
            remarked = _quotations_in_remarks(branch, line, limit)
            last_end = max([line.end, *(span[1] for span in remarked)])
            start, end = line.label.span[0], branch.document.line_at(last_end)[1]
            beside = [ref for ref in finding.mentions if start <= ref.span[0] < end]
            beside += (
                Reference(int(match[1]), match.span())
                for match in _UNBRACKETED_ID.finditer(branch.prose, start, end)
                if int(match[1]) in finding.cited - {ref.number for ref in beside}
            )
            cited = finding.cited | {reference.number for reference in beside}
            rest = _RUNS_ON.match(branch.document.text, line.end)
            if rest and rest.end() == last_end:
                rest = None  # That mark closes a quotation of its own.
            spans = sorted(line.quotes + remarked)
            named = _named(branch, line.quotes, beside) | _named(branch, spans, beside)
            for quote in spans:
                last = rest.end() if rest and quote[1] == line.end else quote[1]
                yield _Quote(quote, last, cited, named.get(quote), quote in remarked)
    for conflict in branch.conflicts.entries:
        # `Sources: [S1][S4]` doesn't say which position each backs.
        mentioned = {reference.number for reference in conflict.mentions}
        is_assigned = all(position.cited for position in conflict.positions)
        for position in conflict.positions:
            cited = position.cited if is_assigned else mentioned
            yield from (_Quote(quote, quote[1], cited) for quote in position.quotes)


def _quotations_in_remarks(branch: Branch, line: QuoteLine, limit: int) -> list[Span]:
    """What else a Quote line has in quotation marks, if it is long enough to be a quote."""
    start = line.quotes[-1][1] if line.quotes else line.label.span[1]
    end = _LINE_END.search(branch.document.text, start, limit)
    rest = branch.document.text[start : end.start() if end else limit]
    return [
        (start + match.start(), start + match.end())
        for match in _QUOTATION.finditer(mask(rest, code_spans(rest)))
        if not all(way.is_too_short for way in spellings(rest[slice(*match.span())]))
    ]


def _named(branch: Branch, quotes: list[Span], beside: list[Reference]) -> dict[Span, int]:
    """The source of each quote on a line that has one ID for each, all before or all after."""
    if len(beside) == len(quotes):
        pairs = list(zip(quotes, sorted(beside, key=lambda ref: ref.span), strict=True))
        for gaps in (
            [(quote[1], reference.span[0]) for quote, reference in pairs],
            [(reference.span[1], quote[0]) for quote, reference in pairs],
        ):
            text = branch.document.text
            if all(
                start <= end and _ATTRIBUTION.fullmatch(text, start, end) for start, end in gaps
            ):
                return {quote: reference.number for quote, reference in pairs}
    return {}


def _place(project: Project, path: str, branch: Branch, number: int) -> Place:
    source = branch.sources_by_number.get(number)
    if source is None:
        return Nowhere("it is not in the Sources list")
    location = unescape(source.url)
    try:
        if is_url(location):
            return web_address(location)
        if branch.type_of(source) == "local":
            return find_file(project, path, location or source.title)
    except SourceError as error:
        return Nowhere(str(error), error.failure)
    return Nowhere("it has no URL")
