"""Every S-ID in a finding or a conflict is in the Sources list.

An ID that leads nowhere makes a claim look backed when it isn't.

Fix: none. Nobody may guess a source.

Bad:

```markdown
**Sources:** [S1][S2][S7]
```

Good:

```markdown
**Sources:** [S1][S2]
```
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.rule import Problem


def check(branch: Branch) -> Iterator[Problem]:
    if not branch.sources.found:
        return
    known = branch.sources_by_number.keys() | _unread_ids(branch)
    if known >= {number for citer in branch.citers for number, _ in citer.mentions}:
        return
    for citer in branch.citers:
        dangling = {
            ref.number: ref.span for ref in reversed(citer.mentions) if ref.number not in known
        }
        # The IDs of a range such as `[S7-S9]` share one span, and get one violation.
        for span, number in {span: number for number, span in dangling.items()}.items():
            yield Problem(
                span, f"S{number} is not in the Sources list: add it there, or cite an ID that is"
            )


def _unread_ids(branch: Branch) -> Iterator[int]:
    """The IDs that the unread lines of the list may define. B7 reports those lines."""
    entries = branch.sources.entries
    previous = number = 0
    for span in branch.sources.unread:
        before = bisect_left(entries, span, key=lambda source: source.span)
        if before != previous:
            previous, number = before, entries[before - 1].number
        item = branch.document[span]
        if named := re.findall(r"(?m)(?:\bS|^[^\w\n]*+)([0-9]{1,9})(?![0-9])", item):
            yield from map(int, named)
        else:
            # Each source without an ID stands for the one that its place implies.
            count = max(item.count("://"), 1)
            yield from range(number + 1, number + count + 1)
            number += count
