"""Which paths git ignores. In a repository git says so, and elsewhere we read `.gitignore`."""

import os
from collections.abc import Callable
from functools import cache

from research_lint.lint.core.globs import Globs
from research_lint.lint.core.paths import ancestors, composed, folders_above, parent

IsIgnored = Callable[[str, bool], bool]
"""Takes a path in a folder that is being walked, and whether that path is a folder."""

LIST_IGNORED = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")


def by_git(listed: list[str]) -> IsIgnored:
    """`listed` is the output of `LIST_IGNORED`, which has no tracked file."""
    paths = {composed(path.rstrip("/")) for path in listed}
    # git also lists a folder that no pattern matches, if all that it holds is ignored.
    paths -= {above for path in paths for above in ancestors(parent(path))}
    return lambda path, is_folder: composed(path) in paths


def by_patterns(root: str) -> IsIgnored:
    @cache
    def patterns(folder: str) -> list[tuple[str, Globs]]:
        """The `.gitignore` files that apply in the absolute `folder`, the nearest first."""
        above = patterns(parent(folder)) if len(folders_above(folder)) > 1 else []
        # The walk enters an ignored folder only if it was named, and then checks all of it.
        above = [] if _is_matched(above, f"{folder}/") else above
        path = f"{folder}/.gitignore"
        if not (os.path.isfile(path) and os.access(path, os.R_OK)):
            return above
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            # To git, `a/**` is all that is in `a`. To pathspec it is the folder too.
            return [(folder, Globs(file.read().replace("/**\n", "/**/*\n").split("\n"))), *above]

    def is_ignored(path: str, is_folder: bool) -> bool:
        absolute = f"{root}/{path}"
        return _is_matched(patterns(parent(absolute)), absolute + "/" * is_folder)

    return is_ignored


def _is_matched(patterns: list[tuple[str, Globs]], absolute: str) -> bool:
    for folder, globs in patterns:
        if (verdict := globs.verdict(composed(absolute[len(folder) + 1 :]))) is not None:
            return verdict
    return False
