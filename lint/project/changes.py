"""Covers what a change affects: its files, their folders, and all that its settings govern."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from research_lint.lint.config.settings import SETTINGS_FILES, read_table
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import (
    ancestors,
    base_name,
    is_inside,
    is_markdown,
    join,
    parent,
    relocate,
)
from research_lint.lint.project import git
from research_lint.lint.project.ignoring import LIST_IGNORED
from research_lint.lint.project.project import Earlier, read_version
from research_lint.lint.project.scope import SPECIAL_ENTRIES, Scope


def add_changes_since(scope: Scope, repository: str, ref: str, tops: Sequence[str]) -> None:
    """Cover what in `tops` differs from the merge base with `ref`, uncommitted files included."""
    asked = (
        git.start(repository, *git.LIST_INDEX),
        git.start(repository, "ls-files", "--others", "--exclude-standard", "-z"),
        git.start(repository, *LIST_IGNORED),
    )
    index, others, ignored = map(git.finish, asked)
    untracked = [path.rstrip("/") for path in git.records(others)]
    changes = Changes(scope, repository, "--untracked", tops)
    special = git.index_entries(index, SPECIAL_ENTRIES)
    scope.show_index(repository, {join(changes.prefix, p): e for p, e in special.items()})
    seen = git.changes(repository, git.merge_base(repository, ref))
    listed = {change.new_path for change in seen}
    changes.record(
        seen + [c for c in git.hidden_edits(repository, index) if c.new_path not in listed]
    )
    untracked += _research_among(scope, changes.prefix, git.records(ignored))
    changes.record(git.Change(path, None, path) for path in untracked)
    for path in changes.present:
        changes.cover(path)
    changes.cover_the_rest([*git.index_entries(index, r"[^\0]*toml\0"), *untracked])


def _research_among(scope: Scope, prefix: str, ignored: list[str]) -> Iterator[str]:
    """The ignored paths that a whole run checks. No commit has them, so they count as new."""
    tree = scope.project.tree
    for path in (path.rstrip("/") for path in ignored):
        # git lists only the outermost folder, which may be the `.craft` of `.craft/research`.
        below = (join(parent(path), name) for name in tree.research.names)
        for candidate in {path, *(folder for folder in below if is_inside(folder, path))}:
            if tree.research.hold(ours := join(prefix, candidate)) and tree.kind(ours):
                yield candidate


class Changes:
    """git's paths start at the repository, which is `prefix` in the project. Ours are as usual."""

    def __init__(self, scope: Scope, repository: str, version: str, tops: Sequence[str]) -> None:
        """`version` is a commit, or the option that makes `git grep` search what is judged."""
        self.present: list[str] = []
        self.deleted: list[str] = []
        self.prefix = scope.project.path_of(repository) or ""
        self.is_wanted: Callable[[str], bool] = bool
        """Narrows the paths that are covered, as the patterns of a pre-commit hook do."""
        self._scope, self._repository, self._version, self._tops = scope, repository, version, tops
        self._stores: dict[str, str] = {}
        scope.changes.append(self)

    def ours(self, path: str) -> str:
        return self._scope.project.tree.spelling(relocate(join(self.prefix, path), self._stores))

    def find_stores(self) -> dict[str, str]:
        """The folders that research symlinks lead to, each with its symlink."""
        tree = self._scope.project.tree
        for folder in tree.research.names:
            if tree.kind(folder):
                tree.entries(folder)  # Listing the folder finds the symlinks in it.
        self._stores = self._scope.stores()
        return self._stores

    def record(self, changes: Iterable[git.Change]) -> None:
        """Sort the changes into present and deleted paths, and note each one's earlier version."""
        project, tree = self._scope.project, self._scope.project.tree
        self.find_stores()
        for old_path, old_object, new_path in changes:
            for path in dict.fromkeys(map(self.ours, (old_path, new_path or old_path))):
                (self.present if tree.kind(path) else self.deleted).append(path)
            # Under another name, settings govern other files, so they count as new.
            if old_object and (new_path in (old_path, None) or is_markdown(old_path)):
                earlier = project.earlier.setdefault(self.ours(new_path or old_path), Earlier([]))
                earlier.parents.append((self._repository, old_object))

    def earlier(self, path: str) -> list[bytes]:
        known = self._scope.project.earlier.get(path)
        return [read_version(version) for version in known.parents] if known else []

    def files_containing(self, words: Iterable[str]) -> list[str]:
        patterns = os.fsencode("".join(f"{word}\n" for word in words if word))
        if not patterns:
            return []
        # The user's settings could turn colour and submodules on.
        options = "-lzF", "--no-color", "--no-recurse-submodules", "-f", "-", self._version
        search = "grep", *options, "--", ":(icase)*.md", ":(icase)*.markdown"
        found = git.records(git.run(self._repository, *search, stdin=patterns, ok=(0, 1)))
        return [self.ours(name.removeprefix(f"{self._version}:")) for name in found]

    def cover(self, path: str) -> None:
        """Cover a file, or all the files in a folder, if a whole run would reach them."""
        scope = self._scope
        for top in self._tops:
            start = path if is_inside(path, top) else top
            kind = scope.project.tree.kind(start)
            if not (kind and is_inside(start, path) and self._is_reached(start, kind == "folder")):
                continue
            found = [(start, kind)]
            if kind == "folder":
                found += scope.walk(start, is_markdown, scope.project.is_excluded)
            for file, kind in found:
                is_unlistable = file in scope.project.tree.unlistable
                if (kind != "folder" or is_unlistable) and self.is_wanted(file):
                    scope.add(relocate(file, self._stores), kind)

    def cover_the_rest(self, known_paths: Iterable[str]) -> None:
        """Cover the folders that lost a file, and those whose settings changed.

        `known_paths` are git's, and include every settings file.
        """
        scope, tree = self._scope, self._scope.project.tree
        for path in self.deleted:
            is_in_tops = any(is_inside(path, top) for top in self._tops)
            if is_in_tops and self._is_reached(path, False) and self.is_wanted(path):
                scope.deleted.append(path)
                left = (up for up in ancestors(parent(path)) if tree.kind(up) == "folder")
                if folder := next(left, None):
                    scope.add(folder, "folder")
        configured = {parent(self.ours(p)) for p in known_paths if p.endswith(SETTINGS_FILES)}
        for folder in set(self._governed_folders({"", *configured})):
            self.cover(folder)

    def _is_reached(self, path: str, is_folder: bool) -> bool:
        folders = reversed([*ancestors(path if is_folder else parent(path))])
        is_excluded = self._scope.project.is_excluded(path, is_folder=is_folder)
        return not is_excluded and all(map(self._scope.is_entered, folders))

    def _governed_folders(self, configured: set[str]) -> Iterator[str]:
        """The folders whose settings changed, or a file that their settings name."""
        project = self._scope.project
        request, paths = project.request, {*self.present, *self.deleted}
        for path in paths:
            if base_name(path) in SETTINGS_FILES and not request.config and self._differs(path):
                yield parent(path)
        for folder in configured if paths else ():
            if self._is_reached(folder, True):
                files = *project.settings(folder).files, request.config, request.baseline
                yield from (folder for file in files if file and project.path_of(file) in paths)

    def _differs(self, path: str) -> bool:
        """Whether our settings in the file changed. Most edits to a `pyproject.toml` don't."""
        project = self._scope.project
        absolute, earlier = project.absolute(path), project.earlier.get(path)
        try:
            now = read_table(absolute, project.read) if project.tree.kind(path) else None
            if not earlier:
                return now is not None or not project.tree.kind(path)
            before = read_table(absolute, lambda _: read_version(earlier.parents[0]))
        except UsageError:
            return True
        return bool(before != now)
