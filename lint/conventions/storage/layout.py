"""What the folders of a project hold, as the path rules see it. Paths are relative to its root."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from research_lint.lint.conventions.storage.names import (
    INIT,
    INIT_FILES,
    ROOT,
    SECTION_FILES,
    SECTION_FORM,
    SECTIONS,
    SectionName,
    read_section_name,
)
from research_lint.lint.core.paths import (
    Entries,
    EntryKind,
    ancestors,
    base_name,
    is_litter,
    join,
    parent,
)

CHAPTER = r"(?i)chapter[-_]?[0-9]{1,3}(?:-.*)?"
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
        self.foreign: list[Tree] = []
        """The `.research` folders that follow some other convention."""
        self.outside: list[str] = []
        """The covered folders that are in no tree."""
        roots: set[str] = set()
        for path in sorted(path for path, kind in scope.items() if kind == "folder" and path):
            if roots and not roots.isdisjoint(ancestors(path)):
                continue
            if base_name(path) == ROOT or self._is_root_in_another_case(path):
                roots.add(path)
                tree = Tree(path, *self.read_sections(join(path, SECTIONS)))
                (self.foreign if self._is_foreign(tree) else self.trees).append(tree)
            else:
                self.outside.append(path)
        self.sections = [
            section for tree in self.trees for section in tree.sections if section.path in scope
        ]

    @property
    def count(self) -> int:
        return len(self.sections)

    def _is_foreign(self, tree: Tree) -> bool:
        """Whether it holds something, but no section folder and none of our file names."""
        entries = self.entries(tree.path)
        folders = [name for name, kind in entries.items() if kind != "file"]
        if tree.sections or any(map(_names_a_section, folders)):
            return False
        ours = [name for name in folders if name.lower() in (SECTIONS, INIT, "section")]
        inner = [name.lower() for folder in ours for name in self.entries(join(tree.path, folder))]
        has_our_file = not {*SECTION_FILES, *INIT_FILES}.isdisjoint([*entries, *inner])
        if ours and (has_our_file or any(map(_names_a_section, inner))):
            return False
        return bool(inner) or len(entries) > len(ours)

    def _is_root_in_another_case(self, path: str) -> bool:
        return base_name(path).lower() == ROOT and any(
            name.lower() in (SECTIONS, INIT) for name in self.entries(path)
        )

    def entries(self, folder: str) -> Entries:
        """What a folder holds, without the litter of file managers and editors."""
        return {
            name: kind
            for name, kind in self._listing(folder).items()
            if not ((kind == "file" or name == ".git") and is_litter(name))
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


def has_section_numbers(folder: str) -> bool:
    name = read_section_name(folder)
    return name is not None and len(name.chapter) <= 3 and len(name.section) <= 3


def _names_a_section(folder: str) -> bool:
    return bool(re.fullmatch(rf"{CHAPTER}|ch[0-9]{{1,3}}", folder)) or has_section_numbers(folder)


def _read_nested_name(path: str) -> SectionName | None:
    """`ch01/s2/x` reads as a whole, and `part-one/01-2-x` by its last part."""
    whole = read_section_name(path)
    last = read_section_name(base_name(path)) if "/" in path else None
    if whole and last and whole.numbers[0] != last.numbers[0]:
        return None
    return last or whole
