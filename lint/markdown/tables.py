"""Splits a table row into its cells."""

import re
from itertools import pairwise

from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.inline import BARE_PIPE, code_spans, mask

_DELIMITER_ROW = re.compile(r"[ \t|:]*-[-|: \t]*")


def cells(text: str, row: Span) -> list[Span]:
    """The cells of the line at `row`, without their padding. The outer pipes are optional.

    Unlike a renderer, this loses nothing that was written: it keeps the cells beyond the header's
    count, and doesn't cut a code span at a bare pipe.
    """
    start, end = trim(text, *row)
    if end - start > limits.BLOCK_CHARACTERS:
        raise LimitError(f"a table row is longer than {limits.BLOCK_CHARACTERS:,} characters")
    line = text[start:end]
    edges = [pipe.start() for pipe in BARE_PIPE.finditer(mask(line, code_spans(line)))]
    if not edges or edges[0] != 0:
        edges.insert(0, -1)
    if edges[-1] != len(line) - 1:
        edges.append(len(line))
    return [trim(text, start + left + 1, start + right) for left, right in pairwise(edges)]


def is_delimiter_row(line: str) -> bool:
    """Whether `line` is like `|---|:-:|`, the row under a table's header."""
    return _DELIMITER_ROW.fullmatch(line) is not None


def escape_pipes(cell: str) -> str:
    """Escape each pipe that isn't escaped yet."""
    return BARE_PIPE.sub(r"\\|", cell)
