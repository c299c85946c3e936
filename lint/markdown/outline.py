"""The outline of a Markdown text: its headings, rules, code and HTML.

The conventions never need the inside of a paragraph, list or table, so one search skips every line
that can start none of those blocks. A heading, `---` or fence at the left margin means the same
wherever it stands, and is taken from the match. markdown-it-py reads the lines around any other
match. Many files have none, and then it isn't even imported.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from research_lint.lint.core.spans import Span, holds

BlockKind = Literal["heading", "setext", "rule", "fence", "code", "comment", "html"]


class Block(NamedTuple):
    """A top-level block, from the start of its first line to the end of its last."""

    kind: BlockKind
    start: int
    end: int
    level: int = 0
    text: str = ""
    """A heading's words, or a fence's opening run."""
    closed: bool = True

    @property
    def span(self) -> Span:
        return self.start, self.end


class Outline(NamedTuple):
    blocks: list[Block]
    code: list[Span]
    """Code blocks at any depth, and raw HTML such as `<pre>`."""


_BLOCK_START = re.compile(
    r"\n(?=[-#<`~ \t>*+_=0-9])(?:"
    r"(?P<hashes>#{1,6})[ \t]++(?P<heading>.*[^\s#])[ \t]*+(?![^\n])"
    r"|(?P<rule>---+)[ \t]*+(?![^\n])"
    r"|(?P<fence>```++(?!.*`)|~~~++).*"
    r"|[-*+> \t0-9.)]*+(?:[#<]|```|~~~|___)"  # A heading, HTML or a fence, in any container.
    r"|[-*_= \t>+0-9.)]*+(?![^\n])"  # A rule, an underline or an empty item.
    r"|[-*+> 0-9.)]*?(?:    |\t))"  # Indented code.
)
_FENCE_CLOSER = re.compile(r"\n {0,3}(```+|~~~+)[ \t]*(?![^\n])")
_MARGIN_AFTER_BLANK = re.compile(r"\n[ \t]*\n(?=\S)")
"""Ends where every list and quote is closed. Only a fence or raw HTML runs on past it."""


def read_outline(text: str, body: Span) -> Outline:
    """Outline the whole lines in `body`. `text` has LF line ends and no BOM."""
    blocks, code = outline = Outline([], [])
    done, end = body
    # With a line end before the first line too, a match starts at its line's offset in `text`.
    lined = "\n" + text
    while match := _BLOCK_START.search(lined, done, end + 1):
        kind, start, stop = match.lastgroup, match.start(), match.end() - 1
        if kind == "heading":
            blocks.append(Block("heading", start, stop, len(match["hashes"]), match["heading"]))
        elif kind == "rule" and (start == done or lined[start - 1] == "\n"):
            blocks.append(Block("rule", start, stop))
        elif kind == "fence" and (closer := _fence_end(text, match["fence"], stop, end)):
            blocks.append(Block("fence", start, stop := closer, 0, match["fence"]))
            code.append((start, stop))
        else:
            stop = _parse_around(text, start, (done, end), outline) - 1
        done = stop + 1
    return outline


def pieces(text: str, size: int) -> Iterator[Span]:
    """Cut `text` between top-level blocks, into pieces of `size` or as little more as can be."""
    start = 0
    if len(text) > size:
        blocks = [block.span for block in read_outline(text, (0, len(text))).blocks]
        margins = (margin.end() for margin in _MARGIN_AFTER_BLANK.finditer(text))
        cuts = [at for at in margins if not holds(blocks, at)] + [at for at, _ in blocks]
        for cut in sorted(cuts):
            if cut - start >= size:
                yield start, cut
                start = cut
    yield start, len(text)


def _fence_end(text: str, opener: str, start: int, end: int) -> int | None:
    for closer in _FENCE_CLOSER.finditer(text, start, end):
        if closer[1].startswith(opener):
            return closer.end()
    return None


def _parse_around(text: str, line: int, unread: Span, outline: Outline) -> int:
    """Add the blocks around `line` to `outline`, and return where the unread lines now start."""
    from research_lint.lint.markdown.parser import parse_outline

    start, end = unread
    blank = text.rfind("\n\n", start, line)
    while blank >= 0 and text[blank + 2] in " \t\n":
        blank = text.rfind("\n\n", start, blank)
    start, reach = start if blank < 0 else blank + 2, line
    while True:
        margin = _MARGIN_AFTER_BLANK.search(text, reach, end)
        stop = margin.end() if margin else end
        blocks, code = parse_outline(text, (start, stop))
        if stop == end or not blocks or blocks[-1].closed:
            outline.blocks.extend(blocks)
            outline.code.extend(code)
            return stop
        reach = 2 * stop - start  # Doubling keeps the time linear.
