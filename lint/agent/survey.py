"""The violations of one file and its folders: as they are, or as a write would leave them."""

import os
from collections.abc import Iterable

from research_lint.lint.agent.memory import Key
from research_lint.lint.config.request import Request
from research_lint.lint.conventions.storage.names import INIT_FILES, SECTION_FILES
from research_lint.lint.core.paths import ancestors, parent
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.baseline import split_known
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.folders import check_folders
from research_lint.lint.project.discovery import Projects


class Survey:
    """Violations come back with absolute paths, which is what an agent's tools take."""

    def __init__(self, request: Request, file: str) -> None:
        self.file = file
        self._projects = Projects(request)
        self.scope, self.path = self._projects.locate(file)
        self.checker = Checker(self.scope.project)
        self.root = file.removesuffix(f"/{self.path}")
        """As the agent spells it, symlinks and all."""

    def now(self) -> list[Violation]:
        if os.path.lexists(self.file):
            return self.with_file() + self._of_text()
        # An empty folder is no old fault: the agent has just made it for this file.
        folders = ancestors(parent(self.path))
        if folder := next((f for f in folders if holds_files(f"{self.root}/{f}")), None):
            self.scope.add(folder, "folder")
        return self.of_paths()

    def with_file(self) -> list[Violation]:
        """The path violations once the file is there."""
        self._projects.add_text(self.file, None)
        return self.of_paths()

    def of_paths(self) -> list[Violation]:
        return self._absolute(check_folders(self.scope, self.checker).violations)

    def _of_text(self) -> list[Violation]:
        if self.path not in self.scope.markdown_files():
            return []
        report, _ = self.checker.check_file(self.path)
        # The only warning for a file of no known kind is that it can't be read, which is no
        # reason to speak up about somebody else's file.
        return self._absolute(v for v in report.violations if any(report.checked) or is_error(v))

    def _absolute(self, violations: Iterable[Violation]) -> list[Violation]:
        placed = (v._replace(path=f"{self.root}/{v.path}") for v in violations)
        return sorted(placed, key=Violation.sort_key)


def holds_files(folder: str) -> bool:
    return any(files for _, _, files in os.walk(folder))


def key(violation: Violation) -> Key:
    return violation.path, violation.rule, violation.fingerprint


def keys(violations: Iterable[Violation]) -> list[Key]:
    return list(map(key, violations))


def new_and_old(
    violations: list[Violation], before: list[Key]
) -> tuple[list[Violation], list[Violation]]:
    """What was there `before` is passed over as a baseline is, path by path."""
    new: list[Violation] = []
    old: list[Violation] = []
    for path in dict.fromkeys(violation.path for violation in violations):
        known = tuple((rule, fingerprint) for at, rule, fingerprint in before if at == path)
        fresh, stale = split_known([v for v in violations if v.path == path], known)
        new += fresh
        old += stale
    return new, old


def is_error(violation: Violation) -> bool:
    return violation.severity == "error"


def is_missing_file(violation: Violation) -> bool:
    return violation.line is None and violation.identity in (*SECTION_FILES, *INIT_FILES)


def is_about(violation: Violation, file: str) -> bool:
    """Whether it is on the file or on a folder above it, and not on a sibling."""
    return violation.path in ancestors(file)
