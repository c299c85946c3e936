"""Paths as strings with `/`. A relative path starts at the project's root, the empty path."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Literal

EntryKind = Literal["file", "folder", "linked folder"]


Entries = Mapping[str, EntryKind]

TEMPORARY_SUFFIX = ".research-lint-tmp"
LOCK_SUFFIX = ".research-lint-lock"
_LITTER = (
    r"(?s)\.(?:DS_Store|git(?:keep|ignore|attributes|modules)?)|\._.*|\.#.*|#.*#|.*~"
    rf"|\..*\.sw[a-p]|.*\.(?:swp|kate-swp)|.*(?:{TEMPORARY_SUFFIX}|{LOCK_SUFFIX})"
)


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def ancestors(path: str) -> Iterator[str]:
    """`path`, then each folder above it, short of the root."""
    while path:
        yield path
        path = parent(path)


def posix(path: str) -> str:
    """An absolute path with `/`, and with none at its end: the file system's root is empty."""
    return path.replace(os.sep, "/").rstrip("/")


def resolved(cwd: str, name: str) -> str:
    """`name` as an absolute path, with no symlink followed."""
    return posix(os.path.normpath(os.path.join(f"{cwd}/", name)))


def link_target(path: str, folder: str) -> str:
    """What a link in `folder` names. A leading `/` stands for the project's root."""
    return posixpath.normpath(path.lstrip("/") if path.startswith("/") else join(folder, path))


def is_inside(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies in it. Everything lies in the empty path, the root."""
    return not folder or path == folder or path.startswith(f"{folder}/")


def folders_above(path: str) -> list[str]:
    """`path` and each folder above it, up to the file system's root."""
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(len(parts), 0, -1)]


def is_markdown(name: str) -> bool:
    return name[-9:].lower().endswith((".md", ".markdown"))


def composed(name: str) -> str:
    """`name` in Unicode's form NFC. git and macOS may store one name in different forms."""
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFC", name)


def is_litter(name: str) -> bool:
    """Whether git, an editor, a file manager or a write in progress made this file."""
    if name[0] not in ".#" and not name.endswith(("~", "swp")):
        return name in ("Thumbs.db", "desktop.ini")
    return re.fullmatch(_LITTER, name) is not None


def relocate(path: str, moves: Mapping[str, str]) -> str:
    """Where `path` ends up, by the nearest move of itself or of a folder above it."""
    for above in ancestors(path):
        if above in moves:
            return moves[above] + path[len(above) :]
    return path


def relative(path: str, folder: str) -> str:
    """The absolute `path` as seen from `folder`. It stays absolute if it is on another drive."""
    try:
        return posix(os.path.relpath(path or "/", f"{folder}/"))
    except ValueError:
        return path
