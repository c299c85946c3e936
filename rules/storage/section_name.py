"""A section's folder is named `<chapter>-<section>-<slug>`, and lies directly in `sections/`.

Readers look a section up by its two numbers. They miss a folder with another separator or with
extra nesting, and can't choose between two folders with the same numbers.

Fix: safe, where all three parts can be read.

Bad:

```text
.research/sections/01_2_core-concepts/research.md
.research/sections/01_2_core-concepts/sources.md
```

Good:

```text
.research/sections/01-2-core-concepts/research.md
.research/sections/01-2-core-concepts/sources.md
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.storage.layout import Layout, Section, Tree
from research_lint.lint.conventions.storage.names import ROOT, SECTION_FORM, SECTIONS
from research_lint.lint.core.paths import base_name, join, parent
from research_lint.lint.core.rule import Problem
from research_lint.rules.storage._shared import rename


def check(layout: Layout) -> Iterator[Problem]:
    for section in layout.sections:
        is_flat = parent(section.path) == section.home
        if not section.name:
            fault = "not a section's name" if is_flat else "nested, and its numbers are unclear"
            expected = f"{section.expected}, such as 01-2-core-concepts"
            yield Problem(section.path, f"{fault}: expected {expected}")
        elif section.path != join(section.home, str(section.name)):
            fault = "not three parts joined by hyphens" if is_flat else "nested in another folder"
            message = f"{fault}: expected {section.expected}"
            yield Problem(section.path, message, rename(layout, section, section.name))
    for tree in layout.trees:
        expected = f"{ROOT}/{SECTIONS}/{SECTION_FORM}/"
        for path in tree.loose_files:
            if path in layout.scope:
                message = (
                    "a file outside every section: expected research.md or sources.md in"
                    f" {expected}"
                )
                yield Problem(path, message)
        yield from _duplicates(layout, tree)


def _duplicates(layout: Layout, tree: Tree) -> Iterator[Problem]:
    """The same folder is at fault whichever of the two a run covers."""
    holders: dict[tuple[str, str], Section] = {}
    for section in sorted(tree.sections, key=lambda section: section.path != section.right_path):
        if not section.name:
            continue
        holder = holders.setdefault(section.name.numbers, section)
        if holder is not section and (section.path in layout.scope or holder.path in layout.scope):
            chapter, number = section.name.numbers
            both = f"{base_name(holder.path)}/ and {base_name(section.path)}/"
            message = (
                f"two folders for chapter {chapter}, section {number}, {both}: merge them, or"
                " renumber one"
            )
            yield Problem(section.path, message, about="duplicate")
