"""Places violations as CI services need them: on a file, from the repository's root, with an ID."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from research_lint.lint.core.paths import is_inside, is_markdown, posix, relative, resolved
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Violation
from research_lint.lint.project.project import repository_of

# Where GitHub and GitLab put the checkout, which has no `.git` when it came as an archive.
_CHECKOUT_VARIABLES = ("GITHUB_WORKSPACE", "CI_PROJECT_DIR")


class Placed(NamedTuple):
    """Both `violation.path` and `file` are relative to the repository's root."""

    violation: Violation
    file: str
    """The violation's file, or a file in its folder: services show nothing on a folder."""
    fingerprint: str
    """Unique within the run, and the same after lines move."""

    @property
    def line(self) -> int:
        return self.violation.line or 1

    @property
    def title(self) -> str:
        return f"{self.violation.rule} ({self.violation.name})"

    @property
    def message(self) -> str:
        """It names the folder at fault, where `file` only stands in for that."""
        folder = "" if self.file == self.violation.path else f"{self.violation.path}/: "
        return printable(folder + self.violation.message)


def placed(violations: Iterable[Violation]) -> list[Placed]:
    cwd = posix(os.getcwd())

    @cache
    def locate(shown: str) -> tuple[str, str]:
        path = resolved(cwd, shown)
        root = _root(path, cwd)
        return relative(path, root), relative(_anchor(path), root)

    seen: Counter[str] = Counter()
    result = []
    for violation in violations:
        path, file = locate(violation.path)
        key = f"{path}\0{violation.rule}\0{violation.fingerprint}"
        seen[key] += 1
        digest = sha256(f"{key}\0{seen[key]}".encode(errors="backslashreplace")).hexdigest()
        result.append(Placed(violation._replace(path=path), file, digest[:32]))
    return result


def _root(path: str, cwd: str) -> str:
    """The run's own repository comes first, so that a submodule's paths keep their prefix."""
    checkouts = filter(None, map(os.environ.get, _CHECKOUT_VARIABLES))
    roots = repository_of(cwd), repository_of(path), *map(posix, map(os.path.realpath, checkouts))
    return next((root for root in roots if root is not None and is_inside(path, root)), cwd)


def _anchor(path: str) -> str:
    """A file in the folder `path`, or `path` itself if it holds none."""
    if os.path.islink(path):
        return path  # To git, a link to a folder is a file.
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name != ".git")
        if files := [f"{posix(folder)}/{name}" for name in names]:
            # Code scanning can't show a result on a symlink.
            return min(files, key=lambda file: (os.path.islink(file), not is_markdown(file), file))
    return path
