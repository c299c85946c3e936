"""Finds line references: `path:12`, `path:12-20`, `path:12,30` and `path#L12-L20`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from research_lint.lint.core.convention import Model
from research_lint.lint.core.spans import Span, holds

_LONGEST_PATH = 400
_NUMBER = r"[1-9][0-9]{0,6}+(?![0-9])"
_RANGE = rf"({_NUMBER})(?:C[0-9]++)?+(?:(?:[-–]|\.\.)L?({_NUMBER})(?:C[0-9]++)?+)?+"
# After a comma and a space, a number may start a new clause, unless a delimiter closes the list.
_RANGES = rf"{_RANGE}(?:(?:, ?L?{_RANGE}){{1,50}}+(?=[`)\]])|(?:,L?{_RANGE}){{0,50}}+)"
_LINES = re.compile(rf"(?<=\w)(?::L?|#L)(?P<ranges>{_RANGES})(?![0-9A-Za-z]|\.[0-9])")
_LINES_IN_WORDS = re.compile(rf"\b(?:[Ll]ines? |L)(?P<ranges>{_RANGES})(?![0-9A-Za-z])")
# This is matched on reversed text, from the `:` backwards. Web frameworks put `[id]` and `(group)`
# in the names of files and folders.
_PART = r"(?:[\w.@+~%$-]++(?:(?<=\.)\]{1,2}[\w.-]++\[{1,2})?|\]{1,2}[\w.-]++\[{1,2}|\)[\w.-]++\()"
_REVERSED_PATH = re.compile(rf"{_PART}(?:/{_PART})*+/?")
_URL = re.compile(r"://[^\s`<>|]*+")
_LINK = re.compile(
    r"\[(?P<label>(?:[^][]|\[[^][]{0,99}+\]){0,500}+)\]"
    r"(?:\((?P<destination>(?:[^()]|\([^()]{0,99}+\)){0,999}+)\)|\[[^][]{0,99}+\])"
)
_DEFINITION = re.compile(r"(?m)^ {0,3}(\[[^][\n]{1,500}+\]):")


class Range(NamedTuple):
    first: int
    last: int
    numbers: tuple[Span, ...]
    """Where its one or two numbers are written."""


class Mention(NamedTuple):
    """A path and its lines, as written. Spans are offsets into the note's line."""

    span: Span
    path: str
    """It starts the span. Empty in a link's label such as `lines 12-20`."""
    ranges: tuple[Range, ...]

    @property
    def lines(self) -> list[tuple[int, int]]:
        return [(first, last) for first, last, _ in self.ranges]


class Reference(NamedTuple):
    target: Mention
    is_link: bool = False
    label: Mention | None = None
    """Where a link's label repeats the lines of its destination."""

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return (self.label, self.target) if self.label else (self.target,)


class Placed(NamedTuple):
    """A reference in a note."""

    line: int
    """Counts from 0."""
    position: int
    """Its index among the references of that line."""
    reference: Reference


def find_references(model: Model) -> list[Placed]:
    """All but those in verbatim text, code blocks and comments."""
    document = model.document
    if not _LINES.search(document.text):
        return []
    skipped = model.verbatim(), document.code, document.comments
    link_labels = set(_DEFINITION.findall(document.text))
    found = []
    for number, line in enumerate(document.text.split("\n")):
        for position, reference in enumerate(references_in(line)):
            start, end = reference.target.span
            offset = document.line_starts[number] + start
            is_label = line[start - 1 : end + 1] in link_labels
            if not is_label and not any(holds(spans, offset) for spans in skipped):
                found.append(Placed(number, position, reference))
    return found


def references_in(line: str) -> list[Reference]:
    """Those in one line. A URL is none, and neither is the label of a link to a URL."""
    mentions = list(_mentions(line, 0, len(line)))
    if not mentions or "]" not in line:
        return list(map(Reference, mentions))
    links = list(_LINK.finditer(line))
    spans = [link.span() for link in links]
    found = [Reference(mention) for mention in mentions if not holds(spans, mention.span[1] - 1)]
    for link in links:
        if link["destination"] is None or "://" in link["destination"]:
            continue
        labels = list(_mentions(line, *link.span("label")))
        if target := next(_mentions(line, *link.span("destination")), None):
            in_words = _LINES_IN_WORDS.finditer(line, *link.span("label"))
            labels += (Mention(match.span(), "", _ranges(match)) for match in in_words)
            label = next((label for label in labels if label.lines == target.lines), None)
            found.append(Reference(target, is_link=True, label=label))
        else:
            found += map(Reference, labels)
    return sorted(found, key=lambda reference: reference.target.span)


def can_be_written(path: str) -> bool:
    """Whether a reference with this path would be read whole."""
    return bool(_REVERSED_PATH.fullmatch(path[::-1])) and "%" not in path


def _mentions(line: str, start: int, end: int) -> Iterator[Mention]:
    urls = None
    for lines in _LINES.finditer(line, start, min(end + 1, len(line))):
        if urls is None:
            urls = [url.span() for url in _URL.finditer(line, start, end)]
        at = lines.start()
        backwards = _REVERSED_PATH.match(line[max(start, at - _LONGEST_PATH) : at][::-1])
        if not backwards or holds(urls, at):
            continue
        path, ranges = backwards[0][::-1], _ranges(lines)
        # After a colon, as in `v1.0:src/app.py:12`, the path is in another revision or host.
        is_elsewhere = line.endswith(":", 0, at - len(path))
        if any(map(str.isalpha, path)) and not is_elsewhere:
            start = lines.end()
            yield Mention((at - len(path), lines.end()), path, ranges)


def _ranges(match: re.Match[str]) -> tuple[Range, ...]:
    found = re.compile(_RANGE).finditer(match.string, *match.span("ranges"))
    return tuple(
        Range(int(one[1]), int(one[2] or one[1]), tuple(one.span(n) for n in (1, 2) if one[n]))
        for one in found
    )
