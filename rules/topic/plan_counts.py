"""The counts in a plan's frontmatter agree with the topic's files.

| Key | Counts |
|---|---|
| `branches` | Branch files. A `--deep` file or a folder may count with its branch, or apart. |
| `total_sources` | Distinct URLs. Sources without a URL may count, or not. |
| `conflicts`, `insufficient_evidence_findings` | At least what the branch files have. |
| `verified_findings` | CONFIRMED and PARTIALLY_TRUE verifications. |
| `refuted_findings`, `unverifiable_findings` | Verifications with that verdict. |

Where a file can't be read, a count is reported only if it is wrong whatever that file holds.

Fix: safe, where only one number is right.

Bad:

```markdown
total_sources: 9
```

Good:

```markdown
total_sources: 5
```
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from research_lint.lint.conventions.topic import counts
from research_lint.lint.conventions.topic.plan import Plan
from research_lint.lint.core.messages import plural, shown
from research_lint.lint.core.rule import Problem, replace

_COUNTED: dict[str, tuple[Callable[[Plan], counts.Count], str]] = {
    "branches": (counts.branches, "branch file"),
    "total_sources": (counts.total_sources, "distinct source"),
    "conflicts": (counts.conflicts, "conflict"),
    "insufficient_evidence_findings": (counts.insufficient_evidence_findings, "marked finding"),
    "verified_findings": (
        partial(counts.verdicts, counted=("CONFIRMED", "PARTIALLY_TRUE")),
        "confirmed or partially true finding",
    ),
    "refuted_findings": (partial(counts.verdicts, counted=["REFUTED"]), "refuted finding"),
    "unverifiable_findings": (
        partial(counts.verdicts, counted=["UNVERIFIABLE"]),
        "unverifiable finding",
    ),
}


def check(plan: Plan) -> Iterator[Problem]:
    if not plan.is_finished or not plan.frontmatter:
        return
    text = plan.document.text
    for key, (count_in, noun) in _COUNTED.items():
        if not (field := plan.field(key)):
            if line := re.compile(f"(?m)^{key}:.*").search(text, *plan.frontmatter.span):
                message = f"`{key}` is repeated, or is not valid YAML: expected one whole number"
                yield Problem(line.span(), message, about=key)
            continue
        if (stated := field.number) is None:
            message = f"`{key}` is {shown(plan.document[field.span])}: expected a whole number"
            yield Problem(field.key_span, message, about=key)
            continue
        least, most, right = count_in(plan)
        if least <= stated <= most:
            continue
        number = right if right is not None else least if stated < least else int(most)
        bound = "" if right is not None else "at least " if stated < least else "at most "
        message = (
            f"`{key}` is {stated}, but the topic has {bound}{plural(number, noun)}: expected"
            f" {bound}{number}"
        )
        can_fix = not bound and plan.document[field.span].strip("\"'") == field.value
        fix = replace(field.span, str(number)) if can_fix else None
        yield Problem(field.span, message, fix, about=key)
