"""Finds what became of each item of a list in a later version of that list."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

_T = TypeVar("_T")


def pair(
    old: Sequence[_T],
    new: Sequence[_T],
    keys: Sequence[Callable[[_T], Hashable]],
    is_alike: Callable[[_T, _T], bool] | None = None,
) -> dict[int, int]:
    """For each index in `old` that has a counterpart, the index of that in `new`.

    Each of `keys` in turn pairs the items that are still single, in their order. An empty key
    pairs nothing. With `is_alike`, the last key is only a hint, which that function must confirm.
    The time is linear.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        if len(pairs) in (len(old), len(new)):
            break
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(new):
            if index not in taken and (value := key(item)):
                waiting[value].append(index)
        for index, item in enumerate(old):
            if index not in pairs and (queue := waiting.get(key(item))):
                found = queue.popleft()
                if key is not keys[-1] or not is_alike or is_alike(item, new[found]):
                    pairs[index] = found
    return pairs


def share_most_words(one: str, other: str) -> bool:
    """Whether more than half of the words of the shorter text are in the other too."""
    words, other_words = set(one.split()), set(other.split())
    return 2 * len(words & other_words) > min(len(words), len(other_words))
