"""`init/` holds exactly `summary.md` and `sources.md`.

Readers open those two names and no others. A project with no `init/` at all is fine.

Fix: a safe rename, if the right name is free and one file could be meant: another case, a `.txt`
twin, or `research.md` for `summary.md`. A missing file is never created.

Bad:

```text
.research/init/research.md
.research/init/sources.md
```

Good:

```text
.research/init/sources.md
.research/init/summary.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.conventions.storage.names import INIT_FILES, SECTION_FILES
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import exact_files


def check(layout: Layout) -> Iterator[Problem]:
    for folder in layout.inits():
        yield from exact_files(layout, folder, INIT_FILES, twin=SECTION_FILES[0])
