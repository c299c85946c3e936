"""Pairs each quote in a branch with the places to look for it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.common.utils import unescapeAll
from yarl import URL

from research_lint.lint.conventions.branch.model import Branch, Source
from research_lint.lint.conventions.branch.urls import is_url
from research_lint.lint.core.spans import Span
from research_lint.lint.project.project import Project
from research_lint.lint.verify.fetching import web_address
from research_lint.lint.verify.local import find_file
from research_lint.lint.verify.model import SourceError

# The rest of a Quote line, where it reads like more of the quote and not like a remark on it.
_RUNS_ON = re.compile(r"""(?:\S.*|.*[.?!])["”](?=[ \t]*(?:[(\[]+S[0-9]+[)\]]+[ \t]*)*$)""", re.M)


class LocalFile(NamedTuple):
    root: str
    file: str


class Nowhere(NamedTuple):
    reason: str


Place = URL | LocalFile | Nowhere


class Citation(NamedTuple):
    span: Span
    text: str
    longest: str
    """`text`, or more where marks inside the quote leave its end in doubt."""
    places: dict[int, Place]


def citations(project: Project, path: str, branch: Branch) -> list[Citation]:
    quotes = list(_quotes(branch))
    places = {
        number: _place(project, path, branch.sources_by_number.get(number))
        for number in {number for _, _, cited in quotes for number in cited}
    }
    text = branch.document.text
    return [
        Citation(
            (start, end),
            text[start + 1 : end - 1],
            text[start + 1 : last - 1],
            {n: places[n] for n in sorted(cited)},
        )
        for (start, end), last, cited in quotes
    ]


def _quotes(branch: Branch) -> Iterator[tuple[Span, int, set[int]]]:
    """Each quote, the latest that it may end, and the sources that are cited for it."""
    for finding in branch.findings:
        for line in finding.quote_lines:
            # An S-ID on the Quote line names a source too.
            start, end = line.label.span[0], branch.document.line_at(line.end)[1]
            beside = {ref.number for ref in finding.mentions if start <= ref.span[0] < end}
            rest = _RUNS_ON.match(branch.document.text, line.end)
            for quote in line.quotes:
                last = rest.end() if rest and quote[1] == line.end else quote[1]
                yield quote, last, finding.cited | beside
    for conflict in branch.conflicts.entries:
        # `Sources: [S1][S4]` doesn't say which position each backs.
        mentioned = {reference.number for reference in conflict.mentions}
        is_assigned = all(position.cited for position in conflict.positions)
        for position in conflict.positions:
            cited = position.cited if is_assigned else mentioned
            yield from ((quote, quote[1], cited) for quote in position.quotes)


def _place(project: Project, path: str, source: Source | None) -> Place:
    if source is None:
        return Nowhere("it is not in the Sources list")
    location = unescapeAll(source.url)
    try:
        if is_url(location):
            return web_address(location)
        if source.type == "local":
            return LocalFile(project.root, find_file(project, path, location or source.title))
    except SourceError as error:
        return Nowhere(str(error))
    return Nowhere("it has no URL")
