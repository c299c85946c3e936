"""Merges the lock or a baseline. Each is a header and sorted JSON lines, so order means nothing."""

import json
from collections import Counter
from collections.abc import Sequence

from research_lint.lint.core.json_lines import objects_in
from research_lint.lint.writers.merge.layout import OURS, UnmergeableError

_LOCK = {"research-lint-lock": 1}
_BASELINE = {"research-lint-baseline": 1}


def merge_records(texts: Sequence[bytes]) -> bytes | None:
    """Keeps what either side added, and drops what either dropped. None for any other file."""
    if b'"research-lint-' not in texts[OURS][:64]:
        return None
    versions = [[item for _, item in objects_in(text.decode("utf-8-sig"))] for text in texts]
    header = versions[OURS][0]
    if header not in (_LOCK, _BASELINE):
        return None
    if not all(all(items) and items[0] == header for items in versions if items):
        command = "verify --lock" if header == _LOCK else "--write-baseline FILE"
        raise UnmergeableError(f"a version is broken. `research-lint {command}` writes it again")
    # A baseline has a line for each violation, so equal lines are counted.
    base, ours, theirs = (Counter(map(json.dumps, items[1:])) for items in versions)
    kept = (ours | theirs) - (base - (ours & theirs))
    items = sorted(map(json.loads, kept.elements()), key=lambda item: [*map(str, item.values())])
    if header == _LOCK:
        # Both sides may have locked one quote, on different days. The later result holds.
        items = list({str([item.get("url"), item.get("quote")]): item for item in items}.values())
    return "".join(f"{json.dumps(item)}\n" for item in (header, *items)).encode()
