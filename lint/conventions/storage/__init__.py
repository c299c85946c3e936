"""The storage convention: which folders and files `.research/` holds."""

from collections.abc import Mapping

from research_lint.lint.conventions.storage.names import (
    INIT,
    INIT_FILES,
    ROOT,
    SECTION_FILES,
    SECTIONS,
)
from research_lint.lint.core.convention import Convention, Folders, Lookups
from research_lint.lint.core.paths import EntryKind
from research_lint.lint.core.violation import Noun


def _read_folders(project: Lookups, covered: Mapping[str, EntryKind]) -> Folders:
    from research_lint.lint.conventions.storage.layout import Layout

    return Layout(project.entries, covered)


STORAGE = Convention(
    "storage",
    Noun("sections", "section"),
    folders=(ROOT,),
    read_folders=_read_folders,
    stray_names=(*SECTION_FILES, *INIT_FILES),
    stray_folders=(f"research/{SECTIONS}", f"research/{INIT}"),
)
