"""What the folders of a project hold, as the path rules see it. Paths are relative to its root."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from research_lint.lint.conventions.storage.names import (
    INIT,
    ROOT,
    SECTION_FILES,
    SECTION_FORM,
    SECTIONS,
    SectionName,
    read_section_name,
)
from research_lint.lint.core.io import LOCK_SUFFIX, TEMPORARY_SUFFIX
from research_lint.lint.core.paths import Entries, EntryKind, ancestors, base_name, join, parent

CHAPTER = r"(?i)chapter[-_]?[0-9]{1,3}(?:-.*)?"
_PASSED_OVER = frozenset({".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"})
_SWAP_FILE = r"(?s)\..*\.sw[a-p]|.*~|#.*#|\.#.*|\._.*|.*\.(?:swp|kate-swp)"
_DEEPEST_NESTING = 3


def from_root(path: str) -> str:
    """`path` from its `.research` on. In a message, that reads right from any folder."""
    return path[max(f"/{path}".rfind(f"/{ROOT}/"), 0) :]


class Section(NamedTuple):
    path: str
    home: str
    """The `sections/` folder that it belongs directly in."""
    name: SectionName | None

    @property
    def right_path(self) -> str | None:
        return join(self.home, str(self.name.right)) if self.name else None

    @property
    def expected(self) -> str:
        """The right path, or its form, for a message."""
        return from_root(self.right_path or join(self.home, SECTION_FORM)) + "/"


class Tree(NamedTuple):
    """A `.research` folder. `sections` has them all, in the run's scope or not."""

    path: str
    sections: list[Section]
    loose_files: list[str]


class Layout:
    """`scope` holds the paths that the run covers, and every folder above them."""

    def __init__(self, listing: Callable[[str], Entries], scope: Mapping[str, EntryKind]) -> None:
        self._listing = listing
        self._numbers: dict[str, set[tuple[str, str]]] = {}
        self.scope = scope
        self.trees: list[Tree] = []
        self.outside: list[str] = []
        """The covered folders that are in no tree."""
        roots: set[str] = set()
        for path in sorted(path for path, kind in scope.items() if kind == "folder" and path):
            if roots and not roots.isdisjoint(ancestors(path)):
                continue
            if base_name(path) == ROOT or self._is_root_in_another_case(path):
                roots.add(path)
                self.trees.append(Tree(path, *self.read_sections(join(path, SECTIONS))))
            else:
                self.outside.append(path)
        self.sections = [
            section for tree in self.trees for section in tree.sections if section.path in scope
        ]

    def _is_root_in_another_case(self, path: str) -> bool:
        return base_name(path).lower() == ROOT and any(
            name.lower() in (SECTIONS, INIT) for name in self.entries(path)
        )

    def entries(self, folder: str) -> Entries:
        """What a folder holds, without the litter of file managers and editors."""
        return {
            name: kind
            for name, kind in self._listing(folder).items()
            if kind != "file" or name in SECTION_FILES or not _is_litter(name)
        }

    def kind(self, path: str) -> EntryKind | None:
        return self._listing(parent(path)).get(base_name(path))

    def read_sections(self, home: str) -> tuple[list[Section], list[str]]:
        """The sections below `home`, nested ones too, and the files that are in none."""
        sections: list[Section] = []
        loose_files: list[str] = []
        pending = [home] if self.kind(home) == "folder" else []
        while pending:
            folder = pending.pop()
            for entry, kind in self.entries(folder).items():
                path = join(folder, entry)
                if kind == "file":
                    loose_files.append(path)
                    continue
                name = _read_nested_name(path[len(home) + 1 :])
                if not name and kind == "folder" and self._only_groups(path, home):
                    pending.append(path)
                else:
                    sections.append(Section(path, home, name))
        return sorted(sections, key=lambda section: section.path), loose_files

    def _only_groups(self, path: str, home: str) -> bool:
        entries = self.entries(path)
        is_shallow = path.count("/") - home.count("/") < _DEEPEST_NESTING
        return (
            is_shallow and "folder" in entries.values() and entries.keys().isdisjoint(SECTION_FILES)
        )

    @cached_property
    def wanted_names(self) -> Counter[str | None]:
        """How many sections have each right path."""
        return Counter(section.right_path for tree in self.trees for section in tree.sections)

    def numbers_in(self, home: str) -> set[tuple[str, str]]:
        """The chapter and section numbers that a `sections/` folder has given out."""
        if home not in self._numbers:
            self._numbers[home] = {s.name.numbers for s in self.read_sections(home)[0] if s.name}
        return self._numbers[home]

    def inits(self) -> list[str]:
        folders = [join(tree.path, INIT) for tree in self.trees]
        return [folder for folder in folders if self.scope.get(folder) == "folder"]


def _is_litter(name: str) -> bool:
    return (
        name in _PASSED_OVER
        or name.endswith((TEMPORARY_SUFFIX, LOCK_SUFFIX))
        or re.fullmatch(_SWAP_FILE, name) is not None
    )


def _read_nested_name(path: str) -> SectionName | None:
    """`ch01/s2/x` reads as a whole, and `part-one/01-2-x` by its last part."""
    whole = read_section_name(path)
    last = read_section_name(base_name(path)) if "/" in path else None
    if whole and last and whole.numbers[0] != last.numbers[0]:
        return None
    return last or whole
