"""Every source in the list is cited.

The list holds the sources that made it into the report. Others count in `sources_consulted` only.

Fix: none.

Bad:

```markdown
- **S4** [ETag only?](https://example.net/forum/7) - community - Claims supported: Conflict (Position B)
- **S5** [Cache basics](https://example.net/basics) - blog - Claims supported: none
```

Good:

```markdown
- **S4** [ETag only?](https://example.net/forum/7) - community - Claims supported: Conflict (Position B)
```
"""  # noqa: E501

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.rule import Problem


def check(branch: Branch) -> Iterator[Problem]:
    unclaimed = [source for source in branch.sources.entries if not source.claims]
    if not unclaimed:
        return
    mentioned = {reference.number for citer in branch.citers for reference in citer.mentions}
    for source in unclaimed:
        if source.number not in mentioned and source.number not in branch.stray_numbers:
            message = f"nothing cites S{source.number}: cite it, or take it off the list"
            yield Problem(source.id_span, message)
