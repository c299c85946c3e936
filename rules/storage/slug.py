"""The slug is lower-case `a-z` and `0-9`, with single hyphens between words.

One title must always give one folder. Other characters are removed, never transliterated. In an
existing folder's name, an underscore counts as a word break. A title in another script leaves no
slug, so `01-3-` is a valid name.

Fix: safe. Unsafe if a letter or digit would go (`café`).

Bad:

```text
.research/sections/01-1-What-is-React?/research.md
.research/sections/01-1-What-is-React?/sources.md
```

Good:

```text
.research/sections/01-1-what-is-react/research.md
.research/sections/01-1-what-is-react/sources.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import named_sections, rename


def check(layout: Layout) -> Iterator[Problem]:
    for section, name in named_sections(layout):
        slug = name.normal_slug
        if slug != name.slug:
            message = (
                f"the slug {shown(name.slug)} is not in normal form: expected {section.expected}"
            )
            fix = rename(
                layout, section, name._replace(slug=slug), safe=not name.slug_loses_letters
            )
            yield Problem(section.path, message, fix)
