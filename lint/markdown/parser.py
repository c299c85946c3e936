"""Runs markdown-it-py's block rules on a piece of text. Import it only when that is needed."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.html_block import HTML_SEQUENCES
from markdown_it.token import Token

from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.outline import Block, BlockKind, Outline

# Past its nesting limit the library drops the rest of the text, so containers stop short of it.
_DEEPEST_CONTAINER = 60
_OUTLINE_TOKENS = frozenset({"heading_open", "hr", "fence", "code_block", "html_block"})
# With indented code, since a list item's paragraph looks like that once the marker is masked.
_TEXT_TOKENS = frozenset({"heading_open", "paragraph_open", "tr_open", "html_block", "code_block"})


class _Mark:
    """The few fields of a token that are read here, at a fraction of a token's cost."""

    type: str
    map: list[int]
    content = markup = ""


class _State(StateBlock):
    """Parses `text`, and keeps only the tokens whose type is in `kept`, each with its depth."""

    def __init__(self, text: str, kept: frozenset[str]) -> None:
        super().__init__(text, _parser(), {}, [])
        self.marks: list[tuple[_Mark, int]] = []
        self._kept = kept
        self._in_heading = False
        self._discarded = _Mark()
        self.md.block.tokenize(self, 0, self.lineMax)

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        mark = self._discarded
        if self._in_heading or ttype in self._kept:
            self._in_heading = ttype == "heading_open"
            mark = _Mark()
            mark.type = ttype
            self.marks.append((mark, self.level))
        self.level += nesting
        return mark  # type: ignore[return-value]

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        """Readers take text from the source by offset, so no block's content is copied."""
        return ""

    def lines_of(self, mark: _Mark, offset: int = 0) -> Span:
        return offset + self.bMarks[mark.map[0]], offset + self.eMarks[mark.map[1] - 1]


def _too_deep(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    return state.level > _DEEPEST_CONTAINER and rules_block.paragraph(state, first, end, silent)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST_CONTAINER})
    parser.enable("table").disable("reference")
    parser.block.ruler.before("table", "too_deep", _too_deep)
    return parser


def text_blocks(text: str) -> Iterator[tuple[Span, bool]]:
    """The lines of each block that holds text, at any depth, and whether it is a table row."""
    state = _State(text, _TEXT_TOKENS)
    for mark, _ in state.marks:
        if mark.type in _TEXT_TOKENS:
            yield state.lines_of(mark), mark.type == "tr_open"


def parse_outline(text: str, lines: Span) -> Outline:
    """The outline of these whole lines, read as a document of their own."""
    state = _State(text[lines[0] : lines[1]], _OUTLINE_TOKENS)
    outline = Outline([], [])
    marks = iter(state.marks)
    for mark, depth in marks:
        start, end = state.lines_of(mark, lines[0])
        if mark.type == "heading_open":
            words = next(marks)[0].content
            if mark.markup[0] == "#":
                block = Block("heading", start, end, len(mark.markup), words)
            else:
                words = text[start:end].rpartition("\n")[0].strip()
                block = Block("setext", start, end, 1 if mark.markup == "=" else 2, words)
        elif mark.type == "hr":
            block = Block("rule", start, end)
        elif mark.type == "html_block":
            block, is_raw = _html_block(text, start, end)
            if is_raw and not depth:
                outline.code.append((start, end))
        else:
            outline.code.append((start, end))
            block = Block("code", start, end)
            if mark.type == "fence" and not depth:
                closed = _ends_with_closer(text[start:end], mark.markup)
                block = Block("fence", start, end, 0, mark.markup, closed)
        if not depth:
            outline.blocks.append(block)
    return outline


def _ends_with_closer(fence: str, opener: str) -> bool:
    closer = rf" {{0,3}}{opener[0]}{{{len(opener)},}}[ \t]*"
    return "\n" in fence and re.fullmatch(closer, fence.rpartition("\n")[2]) is not None


def _html_block(text: str, start: int, end: int) -> tuple[Block, bool]:
    """The block, and whether it is of the kind that runs on to a closing tag."""
    html = text[start:end].lstrip()
    for opener, closer, _ in HTML_SEQUENCES:
        if opener.match(html) and not closer.search(""):
            closed = closer.search(html) is not None
            is_comment = html.startswith("<!--")
            only_comment = is_comment and html.rstrip().endswith("-->")
            kind: BlockKind = "comment" if only_comment else "html"
            return Block(kind, start, end, closed=closed), not is_comment
    return Block("html", start, end), False
