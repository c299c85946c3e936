"""Applies edits to a file's original text, whose BOM and line ends the readers never saw."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from research_lint.lint.core.rule import Edit, Fix


def compatible(fixes: Iterable[Fix], length: int) -> list[Fix]:
    """Each fix once, unless it overlaps or touches an earlier one. Those wait for the next pass."""
    taken = bytearray(length + 1)
    chosen = []
    for fix in {id(fix): fix for fix in fixes}.values():
        if all(taken.find(1, start, end + 1) < 0 for (start, end), _ in fix.edits):
            chosen.append(fix)
            for (start, end), _ in fix.edits:
                taken[start : end + 1] = b"\1" * (end + 1 - start)
    return chosen


def shift(edits: Iterable[Edit]) -> Callable[[int], int]:
    """A function from an offset before the edits to that place after them."""
    ordered = sorted(edits, key=lambda edit: edit.span)
    growth = [0, *accumulate(len(text) - (end - start) for (start, end), text in ordered)]

    def moved(offset: int) -> int:
        passed = bisect_right(ordered, offset, key=lambda edit: edit.span[1])
        inside = ordered[passed].span[0] if passed < len(ordered) else offset
        return min(offset, inside) + growth[passed]

    return moved


def apply_edits(original: str, edits: Iterable[Edit]) -> str:
    """The edits' offsets are into the normalised text. New lines end as their neighbours do."""
    bom = int(original.startswith("\ufeff"))
    ends: list[tuple[int, str]] = []
    pairs: list[int] = []
    for line_end in re.finditer(r"\r\n?|\n", original) if "\r" in original else ():
        ends.append((line_end.start() - bom - len(pairs), line_end[0]))
        if line_end[0] == "\r\n":
            pairs.append(ends[-1][0])
    pieces, done = [], 0
    for (start, end), text in sorted(edits, key=lambda edit: edit.span):
        if ends:
            neighbour = ends[max(bisect_left(ends, (start, "")) - 1, 0)][1]
            text = re.sub(r"(?<!\r)\n", neighbour, text)
        pieces += [original[done : bom + start + bisect_left(pairs, start)], text]
        done = bom + end + bisect_left(pairs, end)
    return "".join([*pieces, original[done:]])
