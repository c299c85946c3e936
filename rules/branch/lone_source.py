"""A finding whose only source is academic or corporate is marked, unless that type is primary.

The convention doesn't say whether one such source is enough. The `primary-types` setting decides,
and is `["docs", "local"]` by default. The same goes for a type that `source-types` adds.

Fix: none.

Bad:

```markdown
**Sources:** [S2]
```

Good:

```markdown
**Sources:** [S1][S2]
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.rule import Problem


def check(branch: Branch) -> Iterator[Problem]:
    for finding, source in branch.unbacked:
        if (kind := branch.type_of(source)) not in ("blog", "community"):
            line = finding.sources_lines[-1]
            message = (
                f"{finding.name} rests on one {kind} source, S{source.number}: expected a "
                f'second source, a line `**{MARK}**`, or "{kind}" in `primary-types`'
            )
            yield Problem((line.label.span[0], line.end), message)
