"""Ranges of a text, as offsets."""

from bisect import bisect_left, bisect_right

Span = tuple[int, int]
"""Start and end offsets into a document's text."""


def holds(spans: list[Span], offset: int) -> bool:
    """Whether one of the sorted, separate `spans` holds `offset`."""
    index = bisect_right(spans, (offset + 1, -1))
    return index > 0 and offset < spans[index - 1][1]


def trim(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    stripped = piece.lstrip()
    start += len(piece) - len(stripped)
    return start, start + len(stripped.rstrip())


def between(spans: list[Span], start: int, end: int) -> list[Span]:
    """Those of the sorted `spans` that start in `[start, end)`."""
    return spans[bisect_left(spans, (start, -1)) : bisect_left(spans, (end, -1))]
