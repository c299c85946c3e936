"""A note can be read: it opens, is UTF-8, is within the limits, and has no merge markers.

Such a file gets this violation alone. Any other Markdown file that can't be read gets it as a
warning, because its kind is unknown.

Fix: none.

Bad:

```markdown
<<<<<<< HEAD
In an HttpOnly cookie.
=======
In memory.
>>>>>>> other
```

Good:

```markdown
In an HttpOnly cookie.
```
"""

from collections.abc import Iterator

from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.rule import Problem


def check(file: Unreadable) -> Iterator[Problem]:
    yield Problem(file.at, file.reason, about="unreadable", doubtful=not file.is_ours)
