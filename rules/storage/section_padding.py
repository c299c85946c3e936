"""The section's number is never padded.

Writers pad it to match the chapter, and readers then miss the folder. `0` and `10` are right.

Fix: safe. Unsafe where the name may be a date.

Bad:

```text
.research/sections/02-03-data-models/research.md
.research/sections/02-03-data-models/sources.md
```

Good:

```text
.research/sections/02-3-data-models/research.md
.research/sections/02-3-data-models/sources.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.conventions.storage.names import section_number
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import named_sections, rename


def check(layout: Layout) -> Iterator[Problem]:
    for section, name in named_sections(layout):
        right = section_number(name.section)
        if name.section != right:
            message = f"section {name.section} must be written {right}: expected {section.expected}"
            yield Problem(
                section.path, message, rename(layout, section, name._replace(section=right))
            )
