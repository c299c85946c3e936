"""A note as the merge sees it: lists of numbered items, with other text between the lists."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span

BASE, OURS, THEIRS = range(3)
"""Wherever there are three versions of something, they are in this order."""


class UnmergeableError(Exception):
    """The note is left to git's merge by lines. The argument says why."""


class Item(NamedTuple):
    """An entry, a row, a finding, a conflict or a source."""

    span: Span
    number: int | None
    keys: tuple[Hashable, ...]
    """How to know it in another version, the surest way first. None of them holds its number.

    Two new items are the same item only if their first keys are equal.
    """
    words: str
    """What must mostly stay for it to be known by its number alone."""


class Listing(NamedTuple):
    items: list[Item]
    empty: Span
    """Where the items would go, if there are none. The text in this span stands in for them."""


class ListKind(NamedTuple):
    label: str
    """What stands before an item's number, as in `Finding 3`."""
    joiner: str
    """What stands between two items."""
    counts_up: bool = False
    """Whether the items are numbered by their order. Otherwise each keeps its number if it can."""
    when_empty: str = ""
    combine: Callable[[str | None, str, str], str | None] = lambda base, ours, theirs: None
    """Merges an item that both sides changed or added. None for a conflict."""


class Layout(NamedTuple):
    kinds: Sequence[ListKind]
    listings: Callable[[Any], list[Listing]]
    """From a model, one for each of `kinds`."""
    renumber: Callable[[Any, list[list[int]], list[set[int]]], list[Edit]]
    """Takes a model, the new number of each item of each list, and each merged list's numbers."""
    settle: Callable[[Sequence[Any]], list[list[Edit]]] = lambda models: [[] for _ in models]
    """For each version, the edits that write what is computed from all three, such as a count."""


def pick(base: object, ours: Any, theirs: Any) -> Any:
    """The value that one side changed. Ours, if both did."""
    return theirs if ours == base else ours


def is_conflict(base: object, ours: object, theirs: object) -> bool:
    return base != ours != theirs != base
