"""A finding whose only source is academic or corporate is marked, unless that type is primary.

The convention puts those two types on neither side of its gate. The `primary-types` setting
decides, and is `["docs", "local"]` by default.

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
        if source.type not in ("blog", "community"):
            line = finding.sources_lines[-1]
            message = (
                f"{finding.name} rests on one {source.type} source, S{source.number}: expected a "
                f'second source, a line `**{MARK}**`, or "{source.type}" in `primary-types`'
            )
            yield Problem((line.label.span[0], line.end), message)
