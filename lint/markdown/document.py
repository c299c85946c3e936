"""A Markdown file as every reader sees it: LF text with no BOM, its frontmatter and its outline."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from operator import attrgetter

from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, between, holds
from research_lint.lint.markdown.inline import comments
from research_lint.lint.markdown.outline import Block, read_outline

_START = attrgetter("start")
_OPENER = re.compile(r"\s*?^---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*+[ \t]*[\"']?\w[^:\n]*:)", re.M)
_CLOSER = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_BODY_LINE = re.compile(r"\n(?:> Part of|#+ (?:Findings|Context|Q&A)[ \t]*\n|#+ Finding \d+:)")
_WRAPPER = re.compile(r"\s*?^(```+|~~~+)[ \t]*\w*[ \t]*\n", re.M)
_BLANK_LINE = re.compile(r"\n[ \t]*(?:\n|\Z)")
_SPACE = re.compile(r"\s*")
_MERGE_MARKER = re.compile(r"^<{7}(?: .*)?$", re.M)


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Document:
    """With `unwrap`, a fence around a whole file that opens with frontmatter is read through."""

    def __init__(self, text: str, *, unwrap: bool = False) -> None:
        self.text = text = normalise(text)
        if len(text) > limits.FILE_LINES and text.count("\n") > limits.FILE_LINES:
            raise LimitError(f"the file has more than {limits.FILE_LINES:,} lines")
        self.wrapper = _find_wrapper(text) if unwrap else None
        start, end = (self.wrapper[0][1], self.wrapper[1][0]) if self.wrapper else (0, len(text))
        self.frontmatter: Span | None = None
        self.frontmatter_closed = True
        if opener := _OPENER.match(text, start):
            start = self._read_frontmatter(opener.end(), end)
        self.body = start, end
        self.blocks, self.code, self.line_starts = read_outline(text, self.body)

    def _read_frontmatter(self, start: int, end: int) -> int:
        """Record the YAML's span, and return where the body starts."""
        closer = _CLOSER.search(self.text, start, end)
        if not closer or _BODY_LINE.search(self.text, start, closer.start()):
            self.frontmatter_closed = False
            closer = _BLANK_LINE.search(self.text, start, end)
        self.frontmatter = start, closer.start() + 1 if closer else end
        return closer.end() if closer else end

    def __getitem__(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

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
        return [span for span in comments(self.text) if not self.in_code(span[0])]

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
        if offset == 0 or before in ("\n", "\n\n"):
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
        """The first `<<<<<<<` line outside code that a `>>>>>>>` line answers."""
        if "<" in self.text and "<<<<<<<" in self.text:
            for marker in _MERGE_MARKER.finditer(self.text, 0, self.text.rfind("\n>>>>>>>") + 1):
                if not self.in_code(marker.start()):
                    return marker.span()
        return None


def _find_wrapper(text: str) -> tuple[Span, Span] | None:
    """The opening and closing lines of a fence around the whole file."""
    opener = _WRAPPER.match(text)
    if not opener or not _OPENER.match(text, opener.end()):
        return None
    last_line = text.rstrip().rfind("\n") + 1
    closer = _CLOSER.search(text, opener.end())
    fences_only_the_yaml = closer and text[closer.end() :].lstrip().startswith(opener[1])
    if text[last_line:].strip() != opener[1] or fences_only_the_yaml:
        return None
    return (0, opener.end()), (last_line, len(text))
