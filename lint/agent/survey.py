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
from research_lint.lint.engine.run import check_projects
from research_lint.lint.project.discovery import Projects


class Survey:
    """Violations come back with absolute paths, which is what an agent's tools take.

    It covers no other file's text. So a new branch file is never blamed for the plan of its topic.
    """

    def __init__(self, request: Request, file: str) -> None:
        self._request = request
        self._file = file
        self._projects = Projects(request)
        self.scope, self.path = self._projects.locate(file)
        self.root = file.removesuffix(f"/{self.path}")
        """The project's root as the agent spells it, which may be through a symlink."""

    def now(self) -> list[Violation]:
        if os.path.lexists(self._file):
            return self._check(self._request._replace(texts={self._file: None}))
        # An empty folder doesn't count as older than the write: the agent made it for this file.
        folders = ancestors(parent(self.path))
        if folder := next((f for f in folders if holds_files(f"{self.root}/{f}")), None):
            self.scope.add(folder, "folder")
        return self.of_paths()

    def of_change(self, old: bytes, new: bytes) -> list[Violation]:
        """What the rules that compare a file with its earlier version find."""
        rules = self._request.registry.rules
        others = [rule.id for rule in rules if rule.subject != "history"]
        texts, earlier = {self._file: new}, {self._file: old}
        return self._check(self._request._replace(texts=texts, earlier=earlier, ignore=others))

    def with_file(self) -> list[Violation]:
        """The path violations once the file is there."""
        self._projects.add_text(self._file, None)
        return self.of_paths()

    def of_paths(self) -> list[Violation]:
        return self._absolute(check_folders(self.scope, Checker(self.scope.project)).violations)

    def _check(self, request: Request) -> list[Violation]:
        ((_, report),) = check_projects(request)
        # Other people's Markdown gets only one warning, that it can't be read. It isn't our file.
        is_ours = any(report.checked)
        return self._absolute(
            v for v in report.violations if is_ours or is_error(v) or v.identity != "unreadable"
        )

    def _absolute(self, violations: Iterable[Violation]) -> list[Violation]:
        placed = (v._replace(path=f"{self.root}/{v.path}", change=None) for v in violations)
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
    """The violations that were not there `before`, and those that were, as in a baseline."""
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
