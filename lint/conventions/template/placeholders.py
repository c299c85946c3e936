"""Finds placeholders: text in `{…}`, `[…]` or `<…>` that is no link, task box, HTML or code."""

import re
from collections import deque
from collections.abc import Iterator

from research_lint.lint.core.spans import Span

_BRACKET = re.compile(r"[][{}<>]|\n(?=[ \t]*\n)")
_OPENERS = {"}": "{", "]": "[", ">": "<"}
_DEEPEST = 8
_LONGEST = 2000
# A task box, a footnote, an alert, a wiki link, and a short tag such as `[P]`, `[US1]` or `[12]`.
_SQUARE_SYNTAX = re.compile(r"\[(?:.|[A-Z]{0,3}[0-9]+|[\^!\[](?s:.*)|TOC|_TOC_)\]")
_HTML = re.compile(
    r"""(?s)<(?:[\s/!?=-].*|.*[\s/=-]|.*=["'].*|\w+:\S+|\S+@\S+|(?i:br|hr|wbr|p|li|t[dhr]))>"""
)
_ATTRIBUTES = re.compile(r"\{(?:[%:]|[#.][A-Za-z])")
_ONE_WORD = re.compile(r"[^\W_]\w*")
_FIRST_WORD = re.compile(r"[\[{<](?:_|[^\w\[{<])*+([^\W_]++)")


def first_words(text: str) -> set[str]:
    """The word after each opening bracket. Most notes have none of their template's."""
    return set(_FIRST_WORD.findall(text))


def bracketed(visible: str, start: int, end: int) -> Iterator[Span]:
    """Every pair of brackets within a paragraph, inner ones first."""
    opened = {opener: deque[int](maxlen=_DEEPEST) for opener in _OPENERS.values()}
    for match in _BRACKET.finditer(visible, start, end):
        bracket = match[0]
        if bracket in opened:
            opened[bracket].append(match.start())
        elif bracket == "\n":
            for offsets in opened.values():
                offsets.clear()
        elif offsets := opened[_OPENERS[bracket]]:
            first = offsets.pop()
            if match.end() - first <= _LONGEST:
                yield first, match.end()


def outermost(spans: list[Span]) -> Iterator[Span]:
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            yield start, end
            done = end


def spelling(placeholder: str) -> str:
    """The same after a formatter has rewrapped it, padded it or escaped its brackets."""
    return placeholder[0] + " ".join(placeholder[1:-1].replace("\\", "").split())


class Syntax:
    """Tells the brackets that are Markdown or HTML from the others, in one text."""

    def __init__(self, visible: str) -> None:
        self._text = visible
        labels = re.findall(
            r"(?m)^ {0,3}\[([^][\n]++)\]:[ \t]*+[^\s\[{]\S*+(?: [\"'(].*)? *$", visible
        )
        self._defined = {label.lower() for label in labels}
        self._closed = {name.lower() for name in re.findall(r"</(\w++)>", visible)}

    def is_placeholder(self, span: Span) -> bool:
        text, (start, end) = self._text, span
        whole, inside = text[start:end], text[start + 1 : end - 1]
        word = _ONE_WORD.search(inside)
        if not word:
            return False
        # `/users/{id}`, `${name}`, `rows[index]` and `List<Item>` are code without its backticks.
        if word[0] == inside and re.fullmatch(r"[A-Za-z0-9/$]", text[start - 1 : start]):
            return False
        if whole[0] == "<":
            return not (_HTML.fullmatch(whole) or word[0].lower() in self._closed)
        if whole[0] == "{":
            return not _ATTRIBUTES.match(whole)
        label = re.compile(r"\[([^][\n]{1,200})\]").match(text, end)
        is_reference = not self._defined.isdisjoint([inside.lower(), label and label[1].lower()])
        return not (is_reference or text.startswith("(", end) or _SQUARE_SYNTAX.fullmatch(whole))
