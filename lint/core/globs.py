"""Gitignore-style patterns, matched by pathspec."""

import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from research_lint.lint.core.paths import composed

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Globs:
    """A pattern can match a path only if the path contains all of the pattern's literal text.

    Testing that first spares most runs the import of pathspec, and the compiling of patterns.
    """

    def __init__(
        self, lines: Iterable[str] = (), folder: str = "", also: "Globs | None" = None
    ) -> None:
        """The patterns are relative to the absolute `folder`. A match of `also` counts too."""
        self._prefix = f"{folder}/"
        self._also = also
        # `./notes` would match nothing in a `.gitignore`, but it can mean only one thing.
        lines = (line[1:] if line.startswith("./") else line for line in map(composed, lines))
        self._patterns = [
            (*_literals(line), line) for line in lines if line.strip() and line[0] != "#"
        ]

    def matches(self, absolute: str) -> bool:
        is_match = self.verdict(composed(absolute.removeprefix(self._prefix)))
        return bool(is_match or (self._also and self._also.matches(absolute)))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def verdict(self, path: str) -> bool | None:
        """True if matched, false if taken back with `!`, else None. A folder ends in `/`."""
        candidates = [
            line
            for longest, others, line in self._patterns
            if longest in path and all(run in path for run in others)
        ]
        return _spec(tuple(candidates)).check_file(path).include if candidates else None


def _literals(pattern: str) -> tuple[str, list[str]]:
    """The longest piece of literal text, which rules out most paths, and the other pieces."""
    bare = pattern.strip().lstrip("!").strip("/")
    *others, longest = sorted(re.split(r"/?\*\*+/?|\[.*\]|\\.|[*? ]|/(?=/)", bare), key=len)
    return longest, others


@cache
def _spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for pattern in patterns:
        try:
            valid += GitIgnoreSpec.from_lines([pattern], backend="simple").patterns
        except (ValueError, re.error):
            continue  # As in git, a malformed pattern matches nothing.
    return GitIgnoreSpec(valid, backend="simple")
