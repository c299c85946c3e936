"""The chapter is padded to two digits, and no further.

A reader that builds the path for chapter 1 looks in `01-…`. `00` and `100` are right.

Fix: safe.

Bad:

```text
.research/sections/1-2-core-concepts/research.md
.research/sections/1-2-core-concepts/sources.md
```

Good:

```text
.research/sections/01-2-core-concepts/research.md
.research/sections/01-2-core-concepts/sources.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.conventions.storage.names import chapter_number
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import named_sections, rename


def check(layout: Layout) -> Iterator[Problem]:
    for section, name in named_sections(layout):
        right = chapter_number(name.chapter)
        if name.chapter != right:
            message = f"chapter {name.chapter} must be written {right}: expected {section.expected}"
            yield Problem(
                section.path, message, rename(layout, section, name._replace(chapter=right))
            )
