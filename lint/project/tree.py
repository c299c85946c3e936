"""A project's files as one run sees them: on disk or in git, with any changes that are planned."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from research_lint.lint.core.io import read_bytes
from research_lint.lint.core.paths import (
    EntryKind,
    ancestors,
    base_name,
    composed,
    is_inside,
    join,
    parent,
    posix,
)

if TYPE_CHECKING:
    from research_lint.lint.project.git import Entry

_Folder = dict[str, EntryKind]


class ResearchFolders:
    """The folders that are checked even if they are ignored, symlinks or submodules."""

    def __init__(self, folders: Iterable[str]) -> None:
        self.names = tuple(folders)
        self._bounded = tuple(f"/{folder}/" for folder in self.names)
        self._on_the_way = tuple(f"/{up}" for folder in self.names for up in ancestors(folder))

    def hold(self, path: str) -> bool:
        """Whether `path` is one of them, or lies in one."""
        return any(map(f"/{path}/".__contains__, self._bounded))

    def start_at(self, path: str) -> bool:
        """Whether `path` is one of them, or the first part of one, as `.craft` is."""
        return f"/{path}".endswith(self._on_the_way)

    def include(self, path: str) -> bool:
        return self.hold(path) or self.start_at(path)


class Tree:
    """Lists each folder once. `write` and `move` change only this view, never the disk."""

    def __init__(self, root: str, research: ResearchFolders) -> None:
        self.root = root
        self.research = research
        self.unlistable: dict[str, OSError] = {}
        self.symlinks: set[str] = set()
        """Those in the folders that were listed so far."""
        self.followed: dict[str, str] = {}
        """The symlinks that are listed as folders, with their absolute targets."""
        self.origins: dict[str, str] = {}
        """Where each path was before the planned moves."""
        self.listed_by_git: str | None = None
        """The folder, if any, whose listing is a commit's and not the disk's."""
        self.in_git: dict[str, tuple[str, Entry]] = {}
        """The files that are read from git, each with its repository."""
        self._kept: set[str] = set()
        self._folders: dict[str, _Folder] = {}
        self._texts: dict[str, bytes] = {}

    def entries(self, folder: str) -> _Folder:
        entries = self._folders.get(folder)
        if entries is None:
            entries = self._folders[folder] = self._list(folder)
        return entries

    def kind(self, path: str) -> EntryKind | None:
        return self.entries(parent(path)).get(base_name(path)) if path else "folder"

    def spelling(self, path: str) -> str:
        """`path` in the Unicode form that the listing has it in."""
        if path.isascii() or self.kind(path):
            return path
        folder, name = self.spelling(parent(path)), base_name(path)
        same = (entry for entry in self.entries(folder) if composed(entry) == composed(name))
        return join(folder, next(same, name))

    def origin(self, path: str) -> str:
        return self.origins.get(path, path)

    def is_on_disk(self, path: str) -> bool:
        return path not in self._texts and path not in self.in_git and path not in self.origins

    def is_missing(self, path: str) -> bool:
        """Whether only git has the file, as in a sparse checkout."""
        return path in self.in_git and not os.path.lexists(f"{self.root}/{path}")

    def read(self, path: str) -> bytes:
        """Raises OSError."""
        if path in self._texts:
            return self._texts[path]
        path = self.origin(path)
        if path not in self.in_git:
            return read_bytes(f"{self.root}/{path}")
        from research_lint.lint.project import git

        repository, entry = self.in_git[path]
        data = git.read_object(repository, entry.object)
        if entry.mode != git.SYMLINK:
            return data
        target = posixpath.normpath(posixpath.join(parent(path), os.fsdecode(data)))
        if target in self.in_git and self.in_git[target][1].mode != git.SYMLINK:
            return self.read(target)
        return read_bytes(os.path.join(self.root, target))

    def write(self, path: str, data: bytes) -> None:
        self.add(path)
        self._texts[path] = data

    def add(self, path: str, kind: EntryKind = "file") -> None:
        self.entries(parent(path)).setdefault(base_name(path), kind)
        for folder in ancestors(parent(path)):
            self.entries(parent(folder)).setdefault(base_name(folder), "folder")

    def read_from_git(self, repository: str, entries: Mapping[str, "Entry"]) -> None:
        for path, entry in entries.items():
            self.in_git[path] = repository, entry

    def list_only(self, top: str, paths: Iterable[str], on_disk: Iterable[str]) -> None:
        """Let the folder `top` hold just these files, and the folders `on_disk` as they are."""
        kept = {path: kind for path in on_disk if (kind := self.kind(path))}
        folders: dict[str, _Folder] = {top: {}}
        for path in (*paths, *kept):
            kind = kept.get(path, "file")
            while (folder := parent(path)) not in folders:
                folders[folder] = {base_name(path): kind}
                path, kind = folder, "folder"
            folders[folder][base_name(path)] = kind
        self._folders, self.listed_by_git, self._kept = folders, top, set(kept)

    def below(self, path: str) -> Iterator[tuple[str, EntryKind]]:
        """`path` and all that is in it."""
        kind = self.kind(path)
        if kind:
            yield path, kind
        if kind == "folder":
            for name in list(self.entries(path)):
                yield from self.below(join(path, name))

    def move(self, source: str, target: str) -> None:
        """As on disk, the folders that this leaves empty go too."""
        moved = list(self.below(source))
        self.add(target, moved[0][1])
        for path, kind in moved:
            new = target + path[len(source) :]
            self.origins[new] = self.origins.pop(path, path)
            if path in self._texts:
                self._texts[new] = self._texts.pop(path)
            if kind == "folder":
                self._folders[new], self._folders[path] = self.entries(path), {}
        for path in ancestors(source):
            siblings = self.entries(parent(path))
            del siblings[base_name(path)]
            if siblings:
                break

    def _list(self, folder: str) -> _Folder:
        top = self.listed_by_git
        if top is not None and is_inside(folder, top) and self._kept.isdisjoint(ancestors(folder)):
            return {}
        try:
            with os.scandir(f"{self.root}/{folder}") as entries:
                return {entry.name: self._kind(folder, entry) for entry in entries}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            self.unlistable[folder] = error
            return {}

    def _kind(self, folder: str, entry: os.DirEntry[str]) -> EntryKind:
        if not entry.is_symlink():
            return "folder" if entry.is_dir() else "file"
        self.symlinks.add(path := join(folder, entry.name))
        if not os.path.isdir(entry.path):
            return "file"
        target = posix(os.path.realpath(entry.path))
        above = (os.path.realpath(f"{self.root}/{up}") for up in (*ancestors(folder), ""))
        is_loop = any(is_inside(posix(real), target) for real in above)
        # A link to another research folder of this project is checked under that other name.
        is_alias = is_inside(target, self.root) and self.research.hold(target[len(self.root) :])
        if is_loop or is_alias or not self.research.include(path):
            return "linked folder"
        self.followed[path] = target
        return "folder"
