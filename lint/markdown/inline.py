"""The syntax inside a block: labels, code spans and comments, and masks that hide them."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from research_lint.lint.core.spans import Span

MASK = "\0"
"""Stands in for text that is there but is not to be read, such as code or a quote."""

TEXT_LINE = re.compile(r"^[ \t]*\S.*", re.M)
"""A line that isn't blank."""

BARE_PIPE = re.compile(r"\|(?<!\\\|)")
"""A pipe that isn't escaped, and so ends a table cell."""

# Each pattern starts with a literal, which lets `re` skip ahead at C speed.
_BACKTICKS = re.compile("``*")
_OPENER = re.compile(r"``*|<!--|\\[\\`<]")
# A code span or comment that no block's end can interrupt, or else the bare opener of another.
_SHORT_CODE = re.compile(r"`(?:(?<!\\`)(`*+)[^`\n|]++`\1(?!`))?")
_SHORT_CODE_OR_COMMENT = rf"{_SHORT_CODE.pattern}|<!(?=--)(?:(?<!\\<!)[^\n|]*?-->)?"
_MASKED_LINE = re.compile(rf"{MASK}(?<![^\n]{MASK}){MASK}*+(?![^\n])")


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


def code_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The code spans in `text[start:end]`, backticks included.

    Mask the code blocks first, or ignore what is found inside them.
    """
    return _find("`", text, start, len(text) if end is None else end)


def comments(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The HTML comments in `text[start:end]`. Treat code blocks as for `code_spans`."""
    return _find("<!--", text, start, len(text) if end is None else end)


def _find(opener: str, text: str, start: int, end: int) -> list[Span]:
    """Each of the two hides the other's opener, so one scan finds code spans and comments."""
    found: list[Span] = []
    if text.find(opener, start, end) < 0:
        return found
    has_comment = text.find("<", start, end) >= 0 and text.find("<!--", start, end) >= 0
    pattern = re.compile(_SHORT_CODE_OR_COMMENT) if has_comment else _SHORT_CODE
    for match in pattern.finditer(text, start, end):
        span = match.span()
        if span[1] - span[0] <= 2:
            break
        if text[span[0]] == opener[0]:
            found.append(span)
    else:
        return found
    # Whether this opener is closed depends on where its block ends, which takes a full parse.
    found.clear()
    for block in _blocks(text, start, end):
        found.extend(span for span in _scan(text, *block) if text[span[0]] == opener[0])
    return found


def _blocks(text: str, start: int, end: int) -> Iterator[Span]:
    """The paragraphs, headings, table cells and HTML blocks. No inline syntax runs past one."""
    if text.find("\n", start, end) < 0:
        yield start, end
        return
    from research_lint.lint.markdown.parser import text_blocks

    # A line that is masked whole stands for a code block, which ends a paragraph.
    visible = _MASKED_LINE.sub(lambda line: " " * len(line[0]), text[start:end])
    for (first, last), is_table_row in text_blocks(visible):
        first, last = start + first, start + last
        pipes = BARE_PIPE.finditer(text, first, last) if is_table_row else ()
        yield from pairwise([first, *(pipe.start() for pipe in pipes), last])


def _scan(text: str, start: int, end: int) -> Iterator[Span]:
    """The code spans and comments of one block. markdown-it-py gives them no positions."""
    # With these two known, an opener that is never closed costs no search.
    last_run = {len(run[0]): run.start() for run in _BACKTICKS.finditer(text, start, end)}
    last_closer = text.rfind("-->", start, end)
    while opener := _OPENER.search(text, start, end):
        first, start = opener.span()
        length = start - first
        if text[first] == "`" and last_run.get(length, -1) >= start:
            runs = _BACKTICKS.finditer(text, start, end)
            start = next(run.end() for run in runs if len(run[0]) == length)
            yield first, start
        elif text[first] == "<" and last_closer >= first + 2:
            start = text.find("-->", first + 2) + 3
            yield first, start


def as_code(text: str) -> str:
    """One code span that shows `text`."""
    ticks = "`" * (longest_backtick_run(text) + 1)
    pad = " " if text.startswith("`") or text.endswith("`") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def longest_backtick_run(text: str) -> int:
    return max((len(run[0]) for run in _BACKTICKS.finditer(text)), default=0)


def mask(text: str, spans: Iterable[Span], filler: str = MASK) -> str:
    """`text` with the sorted, separate `spans` overwritten, so that offsets still hold."""
    masked, done = StringIO(), 0
    for start, end in spans:
        masked.write(text[done:start] + filler * (end - start))
        done = end
    if not done:
        return text
    masked.write(text[done:])
    return masked.getvalue()
