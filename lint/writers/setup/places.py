"""Names a set of files in few patterns, so that their future neighbours are covered too."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from research_lint.lint.core.paths import parent


class Place(NamedTuple):
    glob: str
    """As in `.gitignore`."""
    regex: str
    """The same, as in pre-commit's `exclude`."""
    files: list[str]
    """Paths that it matches."""


def places(wanted: Collection[str], markdown: Iterable[str]) -> list[Place]:
    """A folder's `*.md` where all of its Markdown is wanted. Else each file by its name."""
    mixed = {"", *(parent(p) for p in markdown if p not in wanted or not p.endswith(".md"))}
    by_pattern = defaultdict(list)
    # No pattern file can hold a name with a line break.
    for path in sorted(filter(str.isprintable, wanted)):
        if (folder := parent(path)) in mixed:
            pattern = literal_glob(path), f"^{_literal_regex(path)}$"
        else:
            pattern = f"{literal_glob(folder)}/*.md", rf"^{_literal_regex(folder)}/[^/]*\.md$"
        by_pattern[pattern].append(path)
    return [Place(*pattern, files) for pattern, files in by_pattern.items()]


def literal_glob(path: str) -> str:
    return "/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", path)


def _literal_regex(path: str) -> str:
    return re.escape(path).replace(r"\-", "-")
