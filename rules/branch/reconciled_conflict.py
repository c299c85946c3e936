"""A conflict ends at the contradiction.

Conflicts are data. "However", "but", "the better view" and any prose after the positions and their
sources decide what the synthesizer should weigh. Words inside the quotes are the sources' own.

Fix: none.

Bad:

```markdown
  Sources: A = [S1], B = [S4]
  **Resolution:** the spec wins.
```

Good:

```markdown
  Sources: A = [S1], B = [S4]
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem

RECONCILING = (
    r"(?i)(?=[abhilmnost])(?<![\w/.-])(?:however|but|although|nevertheless|nonetheless|that said"
    r"|on balance|the better view|(?:more|less) (?:credible|reliable|authoritative|likely correct)"
    r"|(?:is|seems) (?:likely|probably) (?:right|wrong|correct|outdated))(?![\w/-])"
)


def check(branch: Branch) -> Iterator[Problem]:
    for entry in branch.conflicts.entries:
        end = entry.afterword[0] if entry.afterword else entry.span[1]
        if word := re.compile(RECONCILING).search(branch.prose, entry.span[0], end):
            message = (
                f"{shown(word[0])} weighs the positions: expected the two quotes side by side, with"
                " `vs`"
            )
            yield Problem(word.span(), message)
        if entry.afterword:
            message = (
                "prose after a conflict's positions and sources: the entry ends at the"
                " contradiction, so remove it"
            )
            yield Problem(entry.afterword, message)
