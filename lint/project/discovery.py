"""Decides which paths a run covers: named ones, a commit's, or a branch's changes."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from research_lint.lint.config.settings import Settings
from research_lint.lint.conventions.storage.names import ROOT
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import (
    EntryKind,
    ancestors,
    base_name,
    is_inside,
    is_markdown,
    parent,
    posix,
    resolved,
)
from research_lint.lint.core.rule import Rule
from research_lint.lint.project import listing
from research_lint.lint.project.project import Project, find_root, repository_of
from research_lint.lint.project.walk import walk


class Scope(NamedTuple):
    """The covered paths of one project, with every folder above them."""

    project: Project
    paths: dict[str, EntryKind]
    whole: list[str]
    """The folders that are covered with all that they hold."""

    def add(self, path: str, kind: EntryKind) -> bool:
        if path and self.project.is_excluded(path, is_folder=kind != "file"):
            return False
        self.paths[path] = kind
        for folder in ancestors(parent(path)):
            if folder in self.paths:
                break
            self.paths[folder] = self.project.listing.kind(folder) or "folder"
        return True

    def markdown_files(self) -> list[str]:
        return [path for path, kind in self.paths.items() if kind == "file" and is_markdown(path)]

    def linked_roots(self) -> list[str]:
        """Each `.research` that is a symlink, and so was not entered."""
        return [
            path
            for path, kind in self.paths.items()
            if kind == "linked folder" and base_name(path) == ROOT
        ]

    def reaches(self, path: str) -> bool:
        """Whether the run would have seen `path`, if it were there."""
        return path in self.paths or _is_below(path, self.whole)


class Discovery:
    """Gathers a `Scope` for each project that the paths lie in."""

    def __init__(self, cwd: str, rules: Sequence[Rule], given: Settings | None = None) -> None:
        self._cwd = cwd
        self._rules = rules
        self._given = given
        self._scopes: dict[str, Scope] = {}
        self._roots: dict[str, tuple[str, Scope]] = {}

    @property
    def scopes(self) -> list[Scope]:
        return list(self._scopes.values())

    def locate(self, name: str) -> tuple[Scope, str]:
        """The scope of the project that `name` lies in, and its path there."""
        path = resolved(self._cwd, name)
        folder = path if os.path.isdir(f"{path}/") else parent(path)
        if folder not in self._roots:
            root = find_root(folder, self._cwd, self._rules)
            self._roots[folder] = root, self._scope_at(posix(os.path.realpath(f"{root}/")))
        root, scope = self._roots[folder]
        return scope, path[len(root) + 1 :]

    def _scope_at(self, root: str) -> Scope:
        if root not in self._scopes:
            self._scopes[root] = Scope(self.new_project(root), {}, [])
        return self._scopes[root]

    def new_project(self, root: str) -> Project:
        return Project(root, self._rules, self._given)

    def add_named(self, names: Iterable[str]) -> None:
        for name in names:
            scope, path = self._locate_existing(name)
            if not os.path.isdir(scope.project.absolute(path)):
                scope.add(path, "file")
            elif scope.add(path, "folder"):
                scope.whole.append(path)
                repositories: list[str] = []
                scope.paths.update(walk(scope.project, path, repositories))
                self.add_named(repositories)

    def _locate_existing(self, name: str) -> tuple[Scope, str]:
        if not name or not os.path.lexists(os.path.join(f"{self._cwd}/", name)):
            raise UsageError(f"no such file or folder: {name}")
        return self.locate(name)

    def add_unwritten(self, name: str) -> tuple[Scope, str]:
        """Cover a file as if it were on disk."""
        scope, path = self.locate(name)
        if os.path.isdir(scope.project.absolute(path)):
            raise UsageError(f"{name} is a folder: expected a file's name")
        scope.project.listing.add(path)
        scope.add(path, "file")
        return scope, path

    def add_commit(self, names: Iterable[str]) -> None:
        """The files that pre-commit passes and the folders that lose one, as in the index."""
        from research_lint.lint.project import git

        scope = self._repository("--pre-commit")
        root = scope.project.root
        kinds = git.index_kinds(root)
        paths = [resolved(self._cwd, name)[len(root) + 1 :] for name in names]
        for path in paths:
            kinds.setdefault(path, "file")  # `pre-commit run --files` may name an untracked file.
        scope.project.listing = listing.of_paths(kinds)
        _add_changes(scope, paths, git.deleted_by_commit(root))

    def add_changes_since(self, ref: str, names: Sequence[str]) -> None:
        from research_lint.lint.project import git

        limits: dict[str, list[str]] = {}
        for name in names:
            scope, path = self._locate_existing(name)
            repository = self._repository("--changed-since", scope.project.root)
            limits.setdefault(repository.project.root, []).append(path)
        for root, tops in limits.items():
            present, deleted = (
                [path for path in paths if _is_below(path, tops)]
                for paths in git.changed_since(root, ref)
            )
            _add_changes(self._scopes[root], present, deleted)

    def _repository(self, option: str, folder: str | None = None) -> Scope:
        root = repository_of(self._cwd if folder is None else folder)
        if root is None:
            raise UsageError(
                f"{option} needs a git repository, and {folder or self._cwd} is in none"
            )
        return self._scope_at(root)


def _is_below(path: str, tops: Iterable[str]) -> bool:
    """Whether `path` is in one of `tops`, where the empty one is the project's root."""
    return any(not top or is_inside(path, top) for top in tops)


def _add_changes(scope: Scope, present: Iterable[str], deleted: Iterable[str]) -> None:
    kind_of = scope.project.listing.kind
    for path in present:
        if kind := kind_of(path):
            scope.add(path, kind)
    for path in deleted:
        remaining = next(
            (above for above in ancestors(parent(path)) if kind_of(above) == "folder"), None
        )
        if remaining:
            scope.add(remaining, "folder")
