"""A Markdown file as every reader sees it: LF text with no BOM, its frontmatter and its outline."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, between, holds
from research_lint.lint.markdown.inline import comments
from research_lint.lint.markdown.outline import Block, read_outline
from research_lint.lint.markdown.wrapper import FRONTMATTER_CLOSER, FRONTMATTER_OPENER, find_wrapper

_START = attrgetter("start")
_BODY_LINE = re.compile(
    r"\n(?:> Part of|#+ (?:Findings|Context|Q&A)[ \t]*\n|#+ Finding \d+:|\*\*Prompt)"
)
_BLANK_LINE = re.compile(r"\n[ \t]*(?:\n|\Z)")
_SPACE = re.compile(r"\s*")
_MERGE_MARKER = re.compile(r"^<{7}(?: .*)?$", re.M)


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Document:
    """With `unwrap`, a note inside a fence is read as if the fence and the chat weren't there."""

    def __init__(self, text: str, *, unwrap: bool = False) -> None:
        self.text = text = normalise(text)
        if len(text) > limits.FILE_LINES and text.count("\n") > limits.FILE_LINES:
            raise LimitError(f"the file has more than {limits.FILE_LINES:,} lines")
        self.wrapper = find_wrapper(text) if unwrap else None
        start, end = 0, len(text)
        if self.wrapper:
            start, end = self.wrapper.before[1], self.wrapper.after[0]
        self.frontmatter: Span | None = None
        self.frontmatter_closed = True
        if opener := FRONTMATTER_OPENER.match(text, start):
            start = self._read_frontmatter(opener.end(), end)
        self.body = start, end
        self.blocks, self.code = read_outline(text, self.body)

    def _read_frontmatter(self, start: int, end: int) -> int:
        """Record the YAML's span, and return where the body starts."""
        closer = FRONTMATTER_CLOSER.search(self.text, start, end)
        if not closer or _BODY_LINE.search(self.text, start, closer.start()):
            self.frontmatter_closed = False
            closer = _BLANK_LINE.search(self.text, start, end)
        self.frontmatter = start, closer.start() + 1 if closer else end
        return closer.end() if closer else end

    def cut_short(self, block: Block) -> None:
        """End a block that was left open at its first line, and outline the rest again."""
        opener = self.line_at(block.start)
        rest = read_outline(self.text, (self.after_line(block.start), self.body[1]))
        earlier = self.blocks[: bisect_left(self.blocks, block.start, key=_START)]
        self.blocks = [*earlier, block._replace(end=opener[1]), *rest.blocks]
        self.code = [*between(self.code, 0, block.start), opener, *rest.code]
        # Comments are found in the text, so the opener must not hide them there either.
        self.comments = [
            *between(self.comments, 0, block.start),
            *(span for span in comments(self.text, opener[1]) if not self.in_code(span[0])),
        ]

    def __getitem__(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]])]

    def line_number(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_at(self, offset: int) -> Span:
        """The line that holds `offset`, without its line end."""
        number, starts = self.line_number(offset), self.line_starts
        return starts[number - 1], starts[number] - 1 if number < len(starts) else len(self.text)

    def in_code(self, offset: int) -> bool:
        return bool(self.code) and holds(self.code, offset)

    @cached_property
    def comments(self) -> list[Span]:
        """Every HTML comment outside code blocks and code spans."""
        # Read as a whole, a wrapped note would be one code block.
        start = self.wrapper.before[1] if self.wrapper else 0
        parts = (0, start), (start, self.body[1])
        found = (span for part in parts for span in comments(self.text, *part))
        return [span for span in found if not self.in_code(span[0])]

    def skip_comments(self, offset: int) -> int:
        """The offset of the first visible character at or after `offset` that is in no comment."""
        offset = self.skip_space(offset)
        while self.text.startswith("<!--", offset) and (
            comment := between(self.comments, offset, offset + 1)
        ):
            offset = self.skip_space(comment[0][1])
        return offset

    def in_comment(self, offset: int) -> bool:
        """Whether `offset` is in a comment that is a block of its own."""
        index = bisect_right(self.blocks, offset, key=_START) - 1
        return (
            index >= 0 and self.blocks[index].kind == "comment" and offset < self.blocks[index].end
        )

    def skip_space(self, offset: int) -> int:
        """The offset of the first visible character at or after `offset`."""
        space = _SPACE.match(self.text, offset)
        return space.end() if space else offset

    def skip_space_back(self, offset: int, floor: int = 0) -> int:
        """The offset just after the last visible character before `offset`."""
        text = self.text
        while offset > floor and text[offset - 1] in " \t\n":
            offset -= 1
        return offset

    def is_blank(self, start: int, end: int) -> bool:
        return self.skip_space(start) >= end

    def new_block(self, offset: int, lines: str) -> Edit:
        """Insert `lines` at a line's start or the text's end, with blank lines around them."""
        before = self.text[max(offset - 2, 0) : offset]
        top = self.wrapper.before[1] if self.wrapper else 0
        if offset == top or before in ("\n", "\n\n"):
            lead = ""
        else:
            lead = "\n" if before.endswith("\n") else "\n\n"
        if offset == len(self.text):
            trail = "" if lead == "\n\n" else "\n"
        else:
            trail = "\n" if self.text[offset] == "\n" else "\n\n"
        return Edit((offset, offset), lead + lines + trail)

    def block_before(self, offset: int) -> tuple[Block | None, int]:
        """The last block before `offset`, skipping comments, and where those comments start."""
        blocks = self.blocks
        index = bisect_left(blocks, offset, key=_START) - 1
        while (
            index >= 0
            and blocks[index].kind == "comment"
            and self.is_blank(blocks[index].end, offset)
        ):
            offset = blocks[index].start
            index -= 1
        return blocks[index] if index >= 0 else None, offset

    def after_line(self, offset: int) -> int:
        """The start of the line after the one that holds `offset`, or the text's end."""
        return min(self.line_at(offset)[1] + 1, len(self.text))

    def merge_marker(self) -> Span | None:
        """The first `<<<<<<<` line outside code that has a `>>>>>>>` line after it."""
        if "<" in self.text and "<<<<<<<" in self.text:
            for marker in _MERGE_MARKER.finditer(self.text, 0, self.text.rfind("\n>>>>>>>") + 1):
                if not self.in_code(marker.start()):
                    return marker.span()
        return None
