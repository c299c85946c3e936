"""A section holds exactly `research.md` and `sources.md`.

Readers open those two names and no others.

Fix: a safe rename, if the right name is free and one file could be meant: another case, a `.txt`
twin, or `summary.md` for `research.md`. A missing file is never created.

Bad:

```text
.research/sections/04-2-routing/sources.md
.research/sections/04-2-routing/summary.md
```

Good:

```text
.research/sections/04-2-routing/research.md
.research/sections/04-2-routing/sources.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.conventions.storage.names import INIT_FILES, SECTION_FILES
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import exact_files


def check(layout: Layout) -> Iterator[Problem]:
    for section in layout.sections:
        if layout.kind(section.path) == "folder":
            yield from exact_files(layout, section.path, SECTION_FILES, twin=INIT_FILES[0])
