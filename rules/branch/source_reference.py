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

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.rule import Problem


def check(branch: Branch) -> Iterator[Problem]:
    if not branch.sources.complete:
        return
    known = branch.sources_by_number
    for citer in branch.citers:
        dangling = {
            ref.number: ref.span for ref in reversed(citer.mentions) if ref.number not in known
        }
        for number, span in dangling.items():
            yield Problem(
                span, f"S{number} is not in the Sources list: add it there, or cite an ID that is"
            )
