"""A `...` in a quote hides no negation, and joins no parts that stand far apart.

Only `research-lint verify` runs this rule, on quotes that it found. A negation counts if it is in
the same clause as the words on either side of the cut. Parts are far apart if a whole paragraph of
prose, or 3,000 characters, lie between them.

Fix: none. Put the negation back, or give the parts as two quotes.

Bad:

```markdown
**Quote:** "A cache MUST ... store the response."
```

Good:

```markdown
**Quote:** "A cache MUST NOT store the response."
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.evidence import CheckedBranch, Flaw
from research_lint.lint.core.rule import Problem
from research_lint.rules.verify._wording import flaw_problems

_MESSAGES: dict[Flaw, str] = {
    "hidden-negation": "the quote's cut hides a negation{word} in {source}: quote it too",
    "distant-parts": (
        "the quote's `...` joins parts that are more than a paragraph apart in {source}: "
        "give them as two quotes"
    ),
}


def check(checked: CheckedBranch) -> Iterator[Problem]:
    return flaw_problems(checked, _MESSAGES)
