"""Works out what a link's address becomes after moves and renamed headings."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from research_lint.lint.core.paths import (
    ancestors,
    base_name,
    composed,
    link_target,
    parent,
    posix,
    relocate,
)
from research_lint.lint.markdown.anchors import GITHUB_PREFIX

_NEEDS_ESCAPE = r"[%#?<>\\\0-\x1f\udc80-\udcff]|&(?=#?\w+;)"


class Retargeted(NamedTuple):
    address: str
    causes: frozenset[str]
    """The moved or renumbered paths that make the change necessary."""


class Renames:
    """The moves and the changed anchors of one project. Paths are as they are on disk now."""

    def __init__(
        self,
        root: str,
        moves: Mapping[str, str],
        anchors: Mapping[str, Mapping[str, str]],
        only_in_git: Iterable[str],
    ) -> None:
        self._root = root
        self._only_in_git = {above for path in only_in_git for above in ancestors(path)}
        self._real_folders: dict[str, str] = {}
        self.moves = moves
        self._sources = {composed(source): source for source in moves}
        self._anchors = {self._real(path): (path, names) for path, names in anchors.items()}

    def link(self, origin: str, address: str, *, is_angled: bool = False) -> Retargeted | None:
        """What a link in the file `origin` must become. None if it is to stay."""
        if not self.moves and "#" not in address:
            return None
        old_folder, new_folder = parent(origin), parent(relocate(origin, self.moves))
        path = re.split("[#?]", address, maxsplit=1)[0]
        # A folder's name may hold `?` or `#`, and writers don't escape them.
        if path not in ("", address) and not self._exists(link_target(_decoded(path), old_folder)):
            path = address.rpartition("#")[0] or address
        query, hash, anchor = address[len(path) :].partition("#")
        target = link_target(_decoded(path), old_folder) if path else origin
        causes: frozenset[str] = frozenset()
        renumbered, names = self._anchors.get(self._real(target), ("", {})) if anchor else ("", {})
        prefix = GITHUB_PREFIX if anchor.startswith(GITHUB_PREFIX) else ""
        if new_anchor := names.get(_decoded(anchor.removeprefix(prefix)).lower()):
            anchor, causes = prefix + new_anchor, frozenset([renumbered])
        if path and (moved := self._path(origin, _decoded(path), old_folder, new_folder)):
            path, causes = moved.address, causes | moved.causes
            path = _percent_encoded(path, _NEEDS_ESCAPE + ("" if is_angled else "|:"))
        # `address` came without Markdown's escapes, so what would end the link needs new ones.
        ends_link = r"[<>\\]" if is_angled else r"[<>\\\s()|]"
        written = _percent_encoded(path + query + hash + anchor, ends_link)
        return Retargeted(written, causes) if causes else None

    def plain_path(self, origin: str, path: str) -> Retargeted | None:
        """The same for a path that is no link. It starts at the file's folder or at the root."""
        old_folder, new_folder = parent(origin), parent(relocate(origin, self.moves))
        if self._exists(link_target(path, old_folder)):
            return self._path(origin, path, old_folder, new_folder)
        return self._path(origin, path, "", "")

    def causes_of(self, path: str) -> frozenset[str]:
        """The moves that take `path` along."""
        return frozenset(above for above in ancestors(path) if above in self.moves)

    def _path(self, origin: str, path: str, old_folder: str, new_folder: str) -> Retargeted | None:
        old = self._as_on_disk(link_target(path, old_folder))
        old = self._behind_symlink(old) or old
        new = relocate(old, self.moves)
        # A link that leads nowhere is left alone, so a run that resumes updates none twice.
        if composed(new) == composed(link_target(path, new_folder)) or not self._exists(old):
            return None
        if path.startswith("/"):
            written = f"/{new}"
        else:
            written = posixpath.relpath(f"{self._root}/{new}", f"{self._root}/{new_folder}")
            is_dotted = path.startswith("./") and not written.startswith("../")
            written = f"./{written}" if is_dotted else written
        written += "/" if path.endswith("/") else ""
        return Retargeted(written, self.causes_of(old) | self.causes_of(origin))

    def _behind_symlink(self, path: str) -> str | None:
        """The real path of something that moves, if `path` reaches it through a linked folder."""
        folder = parent(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = posix(self._real(folder))
        real = f"{self._real_folders[folder]}/{base_name(path)}".removeprefix(f"{self._root}/")
        return real if self.causes_of(real) else None

    def _as_on_disk(self, path: str) -> str:
        """A link may spell a moved folder's name in another Unicode form."""
        for above in () if path.isascii() else ancestors(path):
            if source := self._sources.get(composed(above)):
                return source + path[len(above) :]
        return path

    def _exists(self, path: str) -> bool:
        path = self._as_on_disk(path)
        return path in self._only_in_git or os.path.lexists(f"{self._root}/{path}")

    def _real(self, path: str) -> str:
        return os.path.realpath(f"{self._root}/{path}".replace("\0", ""))


def _decoded(text: str) -> str:
    return unquote(text, errors="surrogateescape")


def _percent_encoded(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda match: quote(os.fsencode(match[0])), text)
