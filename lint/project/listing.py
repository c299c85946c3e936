"""What each folder of a project holds: on disk, in git's index, or after planned changes."""

import os
from collections.abc import Callable, Iterator

from research_lint.lint.core.paths import EntryKind, ancestors, base_name, join, parent

Folder = dict[str, EntryKind]


class Listing:
    """Reads each folder once. `add` and `move` change only this view."""

    def __init__(self, read: Callable[[str], Folder]) -> None:
        self._read = read
        self._folders: dict[str, Folder] = {}

    def entries(self, folder: str) -> Folder:
        entries = self._folders.get(folder)
        if entries is None:
            entries = self._folders[folder] = self._read(folder)
        return entries

    def kind(self, path: str) -> EntryKind | None:
        return self.entries(parent(path)).get(base_name(path))

    def add(self, path: str, kind: EntryKind = "file") -> None:
        self.entries(parent(path)).setdefault(base_name(path), kind)
        for folder in ancestors(parent(path)):
            self.entries(parent(folder)).setdefault(base_name(folder), "folder")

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
            if kind == "folder":
                self._folders[target + path[len(source) :]] = self.entries(path)
                self._folders[path] = {}
        for path in ancestors(source):
            siblings = self.entries(parent(path))
            del siblings[base_name(path)]
            if siblings:
                break


def on_disk(root: str, unlistable: dict[str, OSError]) -> Listing:
    """A folder that can't be read is empty here, and is put in `unlistable`."""

    def read(folder: str) -> Folder:
        try:
            with os.scandir(f"{root}/{folder}") as entries:
                return {entry.name: _kind(entry) for entry in entries}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            unlistable[folder] = error
            return {}

    return Listing(read)


def _kind(entry: os.DirEntry[str]) -> EntryKind:
    if entry.is_symlink():
        return "linked folder" if os.path.isdir(entry.path) else "file"
    return "folder" if entry.is_dir() else "file"


def of_paths(paths: dict[str, EntryKind]) -> Listing:
    listing = Listing(lambda folder: {})
    for path, kind in paths.items():
        if entries := listing.entries(parent(path)):
            entries[base_name(path)] = kind
        else:
            listing.add(path, kind)
    return listing
