"""Pieces of a line that both conventions use: labels, code spans and masks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from research_lint.lint.core.spans import Span

MASK = "\0"
"""Stands in for text that is there but is not to be read, such as code or a quote."""

TEXT_LINE = re.compile(r"^[ \t]*\S.*", re.M)
"""A line that isn't blank."""

_BACKTICKS = re.compile("``*")  # With a literal first, `re` skips ahead at C speed.
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Label(NamedTuple):
    """A label such as `**Answer:**`. `exact` is false for a near miss."""

    span: Span
    exact: bool


def label_pattern(words: str) -> str:
    """Match `**Word:**` and its near misses as the group `label`. Compile with `re.M`."""
    return (
        rf"(?P<label>(?P<em>\*{{1,3}}|_{{1,3}})?(?i:{words})"
        r"(?(em)(?:[ \t]?:[ \t]?(?P=em)|(?P=em)[ \t]?:|(?P=em)(?=[ \t]*$))|:))"
    )


def is_exact(label: str, word: str) -> bool:
    return label == f"**{word}:**" or label == f"__{word}:__"


def code_spans(text: str, start: int, end: int) -> list[Span]:
    """The code spans in `text[start:end]`, backticks included.

    markdown-it-py gives inline tokens no positions, so the runs are paired here, in one pass.
    """
    runs = [run.span() for run in _BACKTICKS.finditer(text, start, end)]
    closed_at: dict[int, int] = {}
    last_of_length: dict[int, int] = {}
    for first, last in runs:
        if last - first in last_of_length:
            closed_at[last_of_length[last - first]] = last
        last_of_length[last - first] = first
    spans: list[Span] = []
    done = 0
    for first, _ in runs:
        opens = first >= done and first in closed_at and text[first - 1 : first] != "\\"
        if opens and not _BLANK_LINE.search(text, first, closed_at[first]):
            spans.append((first, done := closed_at[first]))
    return spans


def as_code(text: str) -> str:
    """One code span that shows `text`."""
    ticks = "`" * (longest_backtick_run(text) + 1)
    pad = " " if text.startswith("`") or text.endswith("`") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def mask(text: str, spans: Iterable[Span], filler: str = MASK) -> str:
    """`text` with the sorted, separate `spans` overwritten, so that offsets still hold."""
    pieces, done = [], 0
    for start, end in spans:
        pieces.append(text[done:start])
        pieces.append(filler * (end - start))
        done = end
    pieces.append(text[done:])
    return "".join(pieces)


def comments(text: str) -> Iterator[Span]:
    """The HTML comments in `text`. Only one that opens a line can run past its paragraph."""
    end = close = 0
    while (start := text.find("<!--", end)) >= 0:
        close = close if close > start + 1 else text.find("-->", start + 2)
        if close < 0:
            return
        opens_line = not f"\n{text[max(start - 4, 0) : start]}".rstrip(" ")[-1:].strip()
        is_comment = opens_line or not re.compile(r"\n[ \t]*[\n#]|<!--").search(
            text, start + 4, close
        )
        end = close + 3 if is_comment else start + 4
        if is_comment:
            yield start, end
