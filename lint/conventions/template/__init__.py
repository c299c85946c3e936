"""A note that follows a team's own Markdown template, which the setting `templates` names."""

import os
from typing import TYPE_CHECKING

from research_lint.lint.conventions.note import NOTES, read_note
from research_lint.lint.core.convention import Convention, File, Lookups
from research_lint.lint.core.errors import LimitError, reason
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.paths import composed, is_inside, posix, resolved
from research_lint.lint.core.setting import STRING, Setting, SettingsSource, table_of

if TYPE_CHECKING:
    from research_lint.lint.conventions.template.reader import Template


class Use:
    """One line of the setting."""

    def __init__(self, notes: Globs, path: str, template: "Template") -> None:
        """`path` is the template's, and is absolute."""
        self.notes, self.path, self.template = notes, path, template


def is_template(file: File) -> bool:
    path = f"{file.project.root}/{file.path}"
    return any(composed(use.path) == composed(path) for use in file.settings["templates"])


def template_of(file: File) -> "Template | None":
    """As in a `.gitignore`, the last glob that matches decides."""
    uses: tuple[Use, ...] = file.settings["templates"]
    for use in reversed(uses):
        if use.notes.matches(f"{file.project.root}/{file.path}") and not is_template(file):
            file.project.once(_depend_on, use.path[len(file.project.root) + 1 :])
            return use.template
    return None


def _depend_on(project: Lookups, path: str) -> None:
    """Reading the template here tells the cache that the verdict rests on it."""
    project.read(path)


def _matches_path(file: File) -> bool:
    return template_of(file) is not None


def _uses(table: dict[str, str], source: SettingsSource) -> tuple[Use, ...]:
    return tuple(_use(glob, name, source) for glob, name in table.items())


def _use(glob: str, name: str, source: SettingsSource) -> Use:
    from research_lint.lint.conventions.template.reader import read_template

    path = resolved(source.folder, name)
    try:
        real, root = (posix(os.path.realpath(one or "/")) for one in (path, source.root))
        if not is_inside(path, source.root) or (os.path.islink(path) and not is_inside(real, root)):
            raise ValueError("it is outside the project")
        return Use(Globs([glob], source.folder), path, read_template(source.read(path), name))
    except (OSError, ValueError, LimitError) as error:
        why = reason(error) if isinstance(error, OSError) else error
        raise ValueError(f"names `{name}`, which can't be used: {why}") from error


def _files(uses: tuple[Use, ...]) -> list[str]:
    return [use.path for use in uses]


# The T rules take any note, so a log or a plan that a glob matches keeps its own rules as well.
TEMPLATE = Convention(
    "template",
    NOTES,
    read_note,
    _matches_path,
    is_fallback=True,
    settings=(
        Setting(
            "templates",
            "For each glob, the Markdown template that its notes follow.",
            table_of(STRING),
            _uses,
            default=(),
            files=_files,
        ),
    ),
)
