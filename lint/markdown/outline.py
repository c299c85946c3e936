"""The outline of a Markdown text, from markdown-it-py.

The conventions need headings, rules, code and HTML, and never the inside of a paragraph, list or
table. So inline parsing is off, and one plugin rule steps over runs of lines that can hold none of
those. Wherever a run might, the library's own rules read it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.html_block import HTML_SEQUENCES
from markdown_it.token import Token

from research_lint.lint.core.spans import Span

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
    line_starts: list[int]


# Past its nesting limit the library drops the rest of the document, so containers stop short of it.
_DEEPEST_CONTAINER = 60
_OUTLINE_TOKENS = frozenset({"heading_open", "hr", "fence", "code_block", "html_block"})
# With indented code, since a list item's paragraph looks like that once the marker is masked.
_TEXT_TOKENS = frozenset({"heading_open", "paragraph_open", "tr_open", "html_block", "code_block"})
_INDENT = re.compile(r"\n([ \t]+)")
_SUSPECT = re.compile(
    r"\n(?=[-#<`~ \t>*+_=0-9])(?:"
    r"[-*+> \t0-9.)]*+(?:[#<]|```|~~~|___)"  # A heading, HTML or a fence, in any container.
    r"|[-*_= \t>+0-9.)]*+(?![^\n])"  # A rule, an underline or an empty item.
    r"|[-*+> 0-9.)]*?(?:    |\t))"  # Indented code.
)
_RULE_BY_FIRST_CHARACTER = {
    "#": rules_block.heading,
    "-": rules_block.hr,
    "<": rules_block.html_block,
    "`": rules_block.fence,
    "~": rules_block.fence,
}


class _Mark:
    """The few fields of a token that the outline reads, at a fraction of a token's cost."""

    type: str
    map: list[int]
    content = markup = ""


class _State(StateBlock):
    """Builds its line tables in bulk, and keeps only the tokens whose type is in `kept`."""

    def __init__(self, text: str, kept: frozenset[str]) -> None:
        super().__init__("", _parser(), {}, [])
        self.kept = kept
        self.src = text
        self.lined = "\n" + text
        self.bMarks = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]
        self.eMarks = [start - 1 for start in self.bMarks[1:]]
        self.lineMax = len(self.eMarks)
        self.bMarks[-1] = len(text)
        self.eMarks.append(len(text))
        self.tShift = [0] * len(self.bMarks)
        self.sCount = self.tShift.copy()
        self.bsCount = self.tShift.copy()
        for indent in _INDENT.finditer(self.lined):
            line, spaces = bisect_left(self.bMarks, indent.start()), indent[1]
            self.tShift[line], self.sCount[line] = len(spaces), len(spaces.expandtabs(4))
        self.marks: list[tuple[_Mark, int]] = []
        self.in_heading = False
        self.read_closely_until = -1
        self._discarded = _Mark()

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        mark = self._discarded
        if self.in_heading or ttype in self.kept:
            self.in_heading = ttype == "heading_open"
            mark = _Mark()
            mark.type = ttype
            self.marks.append((mark, self.level))
        self.level += nesting
        return mark  # type: ignore[return-value]

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        """Readers take text from the source by offset, so no block's content is copied."""
        return ""


def _step_over_prose(block_state: StateBlock, first: int, end: int, silent: bool) -> bool:
    state: _State = block_state  # type: ignore[assignment]
    if state.level:
        too_deep = state.level > _DEEPEST_CONTAINER
        return too_deep and rules_block.paragraph(state, first, end, silent)
    if first <= state.read_closely_until:
        return False
    text, starts, line = state.src, state.bMarks, first
    while line < end:
        # In `lined`, each line's offset is that of a line end before it, the first line's too.
        suspect = _SUSPECT.search(state.lined, starts[line], starts[end] + 1)
        stop = bisect_left(starts, suspect.start(), line, end) if suspect else end
        if line < stop < end and not _closes_every_container(state, stop, end):
            state.read_closely_until = stop
            break
        line = stop
        if line == end:
            break
        rule = _RULE_BY_FIRST_CHARACTER.get(text[starts[line]])
        if not (rule and rule(state, line, end, False)):
            break
        line = state.line
    state.line = line
    return line > first


def _closes_every_container(state: StateBlock, line: int, end: int) -> bool:
    return state.sCount[line] == 0 and (
        state.isEmpty(line - 1)
        or rules_block.heading(state, line, end, True)
        or rules_block.fence(state, line, end, True)
    )


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST_CONTAINER})
    parser.enable("table").disable("reference")
    parser.block.ruler.before("table", "step_over_prose", _step_over_prose)
    return parser


def read_outline(text: str, body: Span) -> Outline:
    """Outline the whole lines in `body`. `text` has LF line ends and no BOM."""
    state = _State(text, _OUTLINE_TOKENS)
    starts, ends = state.bMarks, state.eMarks
    first = bisect_right(starts, body[0], 0, state.lineMax) - 1
    last = bisect_right(starts, body[1] - 1, 0, state.lineMax)
    if body[0] < body[1]:
        _parser().block.tokenize(state, first, last)
    outline = Outline([], [], starts[:-1])
    marks = iter(state.marks)
    for mark, depth in marks:
        start, end = starts[mark.map[0]], ends[mark.map[1] - 1]
        if mark.type == "heading_open":
            words = next(marks)[0].content
            if mark.markup[0] == "#":
                block = Block("heading", start, end, len(mark.markup), words)
            else:
                words = text[start : ends[mark.map[1] - 2]].strip()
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
            if mark.type == "fence":
                closed = mark.map[1] < last or _ends_with_closer(text[start:end], mark.markup)
                block = Block("fence", start, end, 0, mark.markup, closed)
        if not depth:
            outline.blocks.append(block)
    return outline


def text_blocks(text: str) -> Iterator[tuple[Span, bool]]:
    """The lines of each block that holds text, at any depth, and whether it is a table row."""
    state = _State(text, _TEXT_TOKENS)
    state.read_closely_until = state.lineMax
    _parser().block.tokenize(state, 0, state.lineMax)
    for mark, _ in state.marks:
        if mark.type in _TEXT_TOKENS:
            yield (state.bMarks[mark.map[0]], state.eMarks[mark.map[1] - 1]), mark.type == "tr_open"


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
