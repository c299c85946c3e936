"""Finds the citation markers that chat products leave in exported text, and removes them."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import MASK

# ChatGPT writes a marker as a kind and its fields, between three private-use characters.
_OPEN, _CLOSE, _NEXT = "\ue200", "\ue201", "\ue202"
_RESULT = r"turn[0-9]++[a-z]++[0-9]++"
_STRING = r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
_MARKER = re.compile(
    rf"{_OPEN}(?P<kind>[a-z_]++)(?P<fields>[^{_OPEN}{_CLOSE}\n]*+){_CLOSE}"
    # The same, after an editor has stripped some or all of those characters.
    rf"|{_OPEN}?(?:file)?cite(?:{_NEXT}?{_RESULT}(?:{_NEXT}?L[0-9]++(?:-L[0-9]++)?+)?+)++{_CLOSE}?"
    rf"|entity(?<![A-Za-z0-9_.]entity)(?P<entity>\[{_STRING}(?:, ?(?:{_STRING}|[0-9]+)){{1,4}}\])"
    rf'|image_group\{{(?=")(?:{_STRING}|[^"{{}}\n]){{1,500}}+\}}'
    r"|【[0-9:]++†[^【】\n]*+】"
    r"|(?:&#8203;|\u200b)?:{1,2}contentReference\[oaicite:[0-9]++\](?:\{index=[0-9]++\})?"
    r"|\\?\[cite(?:\\?_start|\\?_end|: ?[0-9][-–0-9, ]*+)\\?\]"
)
_FIRST_CJK = "\u2e80"


class Marker(NamedTuple):
    span: Span
    words: str
    """What the chat showed in its place as part of the sentence, such as an entity's name."""


def find_markers(text: str, visible: str) -> list[Marker]:
    """`visible` is `text` with its code and verbatim text masked."""
    return [
        Marker(match.span(), _words(match, text))
        for match in _MARKER.finditer(visible)
        if MASK not in match[0] or match["kind"]
    ]


def _words(match: re.Match[str], text: str) -> str:
    kind = match["kind"] or ("entity" if match["entity"] else "")
    if not kind or kind.endswith("cite"):
        return ""
    payload = text[slice(*match.span("fields" if match["kind"] else "entity"))].strip(_NEXT)
    if kind.endswith("entity"):
        named = re.match(rf"\[{_STRING}, ?({_STRING})", payload)
        return _decoded(named[1]) if named else payload
    if payload.startswith("{"):  # A widget. Of these, only a formula has text of its own.
        return " ".join(map(_decoded, re.findall(rf'"content": ?({_STRING})', payload)))
    fields = [f for f in payload.split(_NEXT) if not re.fullmatch(rf"(?:{_RESULT},? ?)*+", f)]
    if len(fields) == 2 and re.fullmatch(r"https?://[^\s()]+", fields[1]):
        return f"[{fields[0]}]({fields[1]})"
    return " ".join(fields)


def _decoded(string: str) -> str:
    words: str = json.loads(string, strict=False)
    return " ".join(words.encode(errors="replace").decode().split())


def removals(text: str, markers: list[Marker]) -> Iterator[Edit]:
    """Edits that leave each marker's words, and no stray space or blank line."""
    done = 0
    for has_words, group in groupby(markers, key=lambda marker: bool(marker.words)):
        edits = (
            (Edit(*marker) for marker in group)
            if has_words
            else (_removal(text, *run) for run in _runs(text, group))
        )
        for (start, end), words in edits:
            yield Edit((max(start, done), end), words)
            done = end


def _runs(text: str, markers: Iterator[Marker]) -> Iterator[Span]:
    """Markers with only spaces between them go as one."""
    start, end = next(markers).span
    for (first, last), _ in markers:
        if text[end:first].strip(" \t"):
            yield start, end
            start = first
        end = last
    yield start, end


def _removal(text: str, start: int, end: int) -> Edit:
    left, right = start, end
    while left and text[left - 1] in " \t":
        left -= 1
    while text[right : right + 1] in (" ", "\t"):
        right += 1
    before, after = text[left - 1 : left] or "\n", text[right : right + 1] or "\n"
    if before == after == "\n":
        is_paragraph = text[max(left - 2, 0) : left] + text[right : right + 2] == "\n" * 4
        return Edit((left, min(right + 1 + is_paragraph, len(text))), "")
    if before == "\n":
        return Edit((start, right), "")
    if right > end or after in "\n.,;:!?)。，；：）":
        return Edit((left, end), "")
    joins_words = left == start and all(c.isalnum() and c < _FIRST_CJK for c in (before, after))
    return Edit((start, end), " " if joins_words else "")
