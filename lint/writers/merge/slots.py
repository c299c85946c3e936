"""Matches one list's items across the three versions, then orders and numbers the result."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import count

from research_lint.lint.core.pairing import pair, share_most_words
from research_lint.lint.writers.merge.layout import BASE, OURS, THEIRS, Item, pick

Slot = tuple[int | None, int | None, int | None]
"""One item of the merged list: its index in each version that has it."""


def match(lists: Sequence[list[Item]]) -> list[Slot]:
    """A slot for every item of every version. Our new items come before theirs."""
    base, ours, theirs = lists
    in_ours, in_theirs = _followed(base, ours), _followed(base, theirs)
    old: list[Slot] = [(n, in_ours.get(n), in_theirs.get(n)) for n in range(len(base))]
    ours_new = sorted(set(range(len(ours))).difference(in_ours.values()))
    theirs_new = sorted(set(range(len(theirs))).difference(in_theirs.values()))
    added = [ours[n] for n in ours_new], [theirs[n] for n in theirs_new]
    shared = {ours_new[a]: theirs_new[b] for a, b in pair(*added, [partial(_key, 0)]).items()}
    slots = old + [(None, n, shared.get(n)) for n in ours_new]
    slots += [(None, None, n) for n in sorted(set(theirs_new).difference(shared.values()))]
    return _in_order(slots)


def _key(rank: int, item: Item) -> Hashable:
    return item.keys[rank]


def _followed(old: list[Item], new: list[Item]) -> dict[int, int]:
    keys = [partial(_key, rank) for rank in range(len(old[0].keys) if old else 0)]
    return pair(
        old, new, [*keys, lambda item: item.number], lambda a, b: share_most_words(a.words, b.words)
    )


def _in_order(slots: list[Slot]) -> list[Slot]:
    """Our order, unless only they changed it. The other side's items go before their successor."""

    def as_in(side: int) -> list[Slot]:
        return sorted((s for s in slots if s[side] is not None), key=lambda s: s[side] or 0)

    def is_reordered(side: int) -> bool:
        places = [place for slot in as_in(side) if (place := slot[BASE]) is not None]
        return places != sorted(places)

    leads = THEIRS if is_reordered(THEIRS) and not is_reordered(OURS) else OURS
    before: dict[Slot | None, list[Slot]] = defaultdict(list)
    successor = None
    for slot in reversed(as_in(OURS + THEIRS - leads)):
        if slot[leads] is None:
            before[successor].append(slot)
        elif slot[BASE] is not None:
            successor = slot
    ordered = [s for slot in as_in(leads) for s in (*reversed(before[slot]), slot)]
    deleted = [slot for slot in slots if slot[OURS] is None and slot[THEIRS] is None]
    return [*ordered, *reversed(before[None]), *deleted]


def number(
    lists: Sequence[list[Item]], slots: list[Slot], kept: list[Slot], *, counts_up: bool
) -> dict[Slot, int]:
    """A number for each slot. A deleted item gets one too, so that nothing else inherits it."""
    written = {
        slot: [None if n is None else items[n].number for n, items in zip(slot, lists, strict=True)]
        for slot in slots
    }
    numbers: dict[Slot, int] = {}
    # A list that already has gaps keeps them: a merge is no place for other fixes.
    if counts_up and all(item.number == n for items in lists for n, item in enumerate(items, 1)):
        numbers = {slot: n for n, slot in enumerate(kept, 1)}
    wanted = {slot: pick(*each) or max(n or 0 for n in each) for slot, each in written.items()}
    for slot in kept:
        if slot[OURS] is not None and wanted[slot] == written[slot][OURS]:
            numbers.setdefault(slot, wanted[slot])
    taken = set(numbers.values())
    left = sorted((slot for slot in kept if slot not in numbers), key=lambda slot: wanted[slot])
    is_moving = False
    fresh = count(max([0, *taken, *(item.number or 0 for item in lists[BASE])]) + 1)
    for slot in [*left, *slots]:
        if slot in numbers:
            continue
        # Once one new item has to move, the later ones follow it, so that they stay in order.
        if wanted[slot] in taken or (is_moving and slot[BASE] is None):
            is_moving, wanted[slot] = True, next(n for n in fresh if n not in taken)
        numbers[slot] = wanted[slot]
        taken.add(wanted[slot])
    return numbers
