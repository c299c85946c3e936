"""Finds the lines of one version of a file in another, in linear time.

`git diff` would need a process for each pair of versions, and shows moved text as deleted.
"""

from collections import Counter
from collections.abc import Sequence


def align(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each index of `old` whose line is still there, its index in `new`.

    This is Heckel's method. A line that occurs once in each version is the same line, and so are
    equal neighbours of lines that are the same.
    """
    in_old, in_new = Counter(old), Counter(new)
    unique = {line: at for at, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    pairs = {at: unique[line] for at, line in enumerate(old) if _has_words(line) and line in unique}
    taken = set(pairs.values())
    seeds = [*pairs.items(), (-1, -1), (len(old), len(new))]
    for step in (1, -1):
        for a, b in seeds:
            a, b = a + step, b + step
            while 0 <= a < len(old) and 0 <= b < len(new) and old[a] == new[b]:
                if a in pairs or b in taken:
                    break
                pairs[a] = b
                taken.add(b)
                a, b = a + step, b + step
    return pairs


def only_start(block: Sequence[str], lines: Sequence[str]) -> int | None:
    """The index at which `block` starts, if it occurs exactly once and is more than punctuation."""
    text, wanted = ("\n{}\n".format("\n".join(part)) for part in (lines, block))
    at = text.find(wanted)
    is_only = at >= 0 and text.find(wanted, at + 1) < 0
    return text.count("\n", 0, at) if is_only and _has_words(wanted) else None


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
