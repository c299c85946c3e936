"""A note with no structure of its own: a section's file, or one that the setting `notes` names."""

from collections.abc import Iterable

from research_lint.lint.conventions.branch.marks import CRAFT_FOLDER
from research_lint.lint.conventions.storage.names import INIT, INIT_FILES, ROOT, SECTIONS
from research_lint.lint.conventions.topic.folders import topic_of
from research_lint.lint.core.convention import Changes, Convention, File, Lookups, Model
from research_lint.lint.core.paths import is_markdown, parent
from research_lint.lint.core.setting import globs_setting
from research_lint.lint.core.violation import Noun

NOTES = Noun("notes", "note")
"""Counts every note that is neither a log nor a branch file."""


def read_note(file: File, text: str, is_known: bool) -> Model:
    from research_lint.lint.conventions.note.model import PlainNote
    from research_lint.lint.markdown.document import Document

    return PlainNote(Document(text))


def _matches_path(file: File) -> bool:
    if CRAFT_FOLDER in f"/{file.path}" or _is_stored(file) or file.is_named_by("notes"):
        return True
    return file.project.once(topic_of, parent(file.path)) is not None


def _is_stored(file: File) -> bool:
    """Whether it is in a section's folder or in `init/`."""
    above, root, inside = f"/{file.path}".rpartition(f"/{ROOT}/")
    if not root:
        return False
    folder, _, name = inside.partition("/")
    if folder == INIT:
        return name in INIT_FILES or file.project.once(_is_ours, f"{above}/{ROOT}"[1:])
    return folder == SECTIONS and "/" in name


def _is_ours(project: Lookups, root: str) -> bool:
    from research_lint.lint.conventions.storage.layout import Layout

    return not Layout(project.entries, {root: "folder"}).foreign


def _dependents(changes: Changes, project: Lookups) -> Iterable[str]:
    if not (changes.deleted or any(map(is_markdown, changes.present))):
        return ()
    from research_lint.lint.conventions.note.backlinks import notes_with_broken_links

    return notes_with_broken_links(changes, project)


NOTE = Convention(
    "note",
    NOTES,
    read_note,
    _matches_path,
    is_fallback=True,
    settings=(globs_setting("notes", "Markdown here gets the rules for any note."),),
    dependents=_dependents,
)
