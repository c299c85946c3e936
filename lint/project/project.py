"""A repository or a plain folder of notes: its root, its files and its settings."""

import errno
import os
from typing import Any, NamedTuple

from research_lint.lint.config.profile import Profile, Profiles
from research_lint.lint.config.request import Request
from research_lint.lint.config.settings import SETTINGS_FILES, Settings, read_table, validate
from research_lint.lint.core.io import read_bytes
from research_lint.lint.core.paths import folders_above, is_inside, parent, posix, relative
from research_lint.lint.core.setting import SettingsSource
from research_lint.lint.project.tree import ResearchFolders, Tree


def is_repository(folder: str) -> bool:
    return os.path.lexists(f"{folder}/.git")


def repository_of(folder: str) -> str | None:
    return next((above for above in folders_above(folder) if is_repository(above)), None)


def find_root(folder: str, request: Request) -> str:
    """The repository's root. Without one, the folder of the settings, or where the run starts."""
    repository = repository_of(folder)
    if repository is not None:
        # A research folder with a repository of its own still belongs to the project around it.
        if not ResearchFolders(request.registry.folders).start_at(repository):
            return repository
        return find_root(parent(repository), request._replace(cwd=parent(repository)))
    start = request.cwd if is_inside(folder, request.cwd) else folder
    for above in folders_above(start):
        files = filter(os.path.isfile, (f"{above}/{name}" for name in SETTINGS_FILES))
        if any(read_table(file, read_bytes) is not None for file in files):
            return above
    # A run from inside a research folder still has to see the whole of it.
    known = [f for c in request.registry.conventions for f in (*c.folders, *c.stray_folders)]
    for above in folders_above(start):
        for first, _, rest in (name.partition("/") for name in known):
            if above.endswith(f"/{first}") and (not rest or os.path.isdir(f"{above}/{rest}")):
                return parent(above)
    return start


Version = bytes | tuple[str, str]
"""A file's bytes, or the repository and the git object that hold them."""


class Earlier(NamedTuple):
    """A changed file's earlier versions."""

    parents: list[Version]
    ancestor: Version | None = None


def read_version(version: Version) -> bytes:
    """Raises OSError."""
    if isinstance(version, bytes):
        return version
    from research_lint.lint.project.git import read_object

    return read_object(*version)


class Project:
    """Paths are relative to `root`, which is absolute and has no symlink in it."""

    def __init__(self, root: str, request: Request) -> None:
        self.root = root
        self.request = request
        self.tree = Tree(root, ResearchFolders(request.registry.folders))
        self.earlier: dict[str, Earlier] = {}
        self.profiles = Profiles(request)
        self._settings: dict[str, Settings] = {}
        self._excluded_folders = {"": False}

    def absolute(self, path: str) -> str:
        return f"{self.root}/{path}"

    def path_of(self, absolute: str) -> str | None:
        """The project's name for an absolute path. None if that is outside the project."""
        return absolute[len(self.root) + 1 :] if is_inside(absolute, self.root) else None

    def shown(self, path: str) -> str:
        """`path` as the user sees it: relative to the current folder."""
        cwd = self.request.cwd
        return (path or ".") if self.root == cwd else relative(self.absolute(path), cwd)

    def why_not_writable(self, path: str) -> str | None:
        if self.tree.is_missing(path):
            return "it is not checked out"
        if self.tree.listed_by_git is not None and not self.tree.kind(path):
            # When pre-commit takes a hook's edits back, it does so only in tracked files.
            return "it is not in the commit, so run `research-lint --fix` yourself"
        # A symlink may lead out of the project, or into another checkout inside it.
        real = posix(os.path.realpath(self.absolute(path)))
        if real != self.absolute(path):
            holder = repository_of(parent(real))
            is_nested = holder is not None and len(holder) > len(self.root)
            is_foreign = is_nested and not self.tree.research.start_at(holder or "")
            if is_foreign or not is_inside(real, self.root):
                return "it is a symlink to outside the project"
        return None

    def read(self, absolute: str) -> bytes:
        """A file that a setting or an option names, as this run sees it. Raises OSError."""
        path = self.path_of(posix(absolute))
        if path is not None and self.tree.kind(path := self.tree.spelling(path)):
            return self.tree.read(path)
        is_an_option = absolute in (self.request.config, self.request.baseline)
        if path is not None and self.tree.listed_by_git is not None and not is_an_option:
            raise OSError(errno.ENOENT, "it is not in the commit. Add it with `git add`")
        with open(absolute, "rb") as file:
            return file.read()

    def settings(self, folder: str) -> Settings:
        """The nearest settings at or above `folder`."""
        if folder not in self._settings:
            self._settings[folder] = self._find_settings(folder)
        return self._settings[folder]

    def _find_settings(self, folder: str) -> Settings:
        config, here = self.request.config, posix(self.absolute(folder))
        if config and not folder:
            return self._validate(config, read_table(config, self.read) or {}, self.request.cwd)
        for name in () if config else SETTINGS_FILES:
            path = f"{here}/{name}"
            is_file = self.tree.entries(folder).get(name) == "file"
            if is_file and (table := read_table(path, self.read)) is not None:
                return self._validate(path, table, here)
        return self.settings(parent(folder)) if folder else self._validate("", {}, here)

    def _validate(self, path: str, table: Any, folder: str) -> Settings:
        return validate(path, SettingsSource(table, self.root, folder, self.read), self.request)

    def profile(self, path: str, *, is_folder: bool = False) -> Profile:
        return self.profiles.of(self.settings(parent(path)), self.absolute(path) + "/" * is_folder)

    def is_excluded(self, path: str, *, is_folder: bool = False) -> bool:
        if is_folder and path in self._excluded_folders:
            return self._excluded_folders[path]
        folder = parent(path)
        excluded = self.is_excluded(folder, is_folder=True)
        if not excluded and (globs := self.settings(folder).values["exclude"]):
            excluded = globs.matches(self.absolute(path) + "/" * is_folder)
        if is_folder:
            self._excluded_folders[path] = excluded
        return excluded
