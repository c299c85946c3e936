"""The branch file: frontmatter, findings with quotes, conflicts, and a list of sources."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch import marks
from research_lint.lint.conventions.branch.template import PRIMARY_TYPES, SOURCE_TYPES
from research_lint.lint.core.convention import Changes, Convention, File, Lookups, Model
from research_lint.lint.core.messages import shown
from research_lint.lint.core.paths import base_name, join, parent
from research_lint.lint.core.setting import STRINGS, Setting, SettingsSource, globs_setting
from research_lint.lint.core.violation import Noun


def source_index(project: Lookups, folder: str) -> str | None:
    """The path of the `_sources.md` of the topic that `folder` is, or lies in."""
    if project.kind(index := join(folder, marks.SOURCE_INDEX)):
        return index
    if not folder or marks.is_craft_topic(folder) or project.kind(join(folder, marks.PLAN)):
        return None
    return project.once(source_index, parent(folder))


def _source_index_text(project: Lookups, folder: str) -> str | None:
    index = project.once(source_index, folder)
    data = project.read(index) if index else None
    return None if data is None else data.decode(errors="replace")


def _read(file: File, text: str, is_known: bool) -> Model | None:
    from research_lint.lint.conventions.branch.reader import read_if_branch

    if not _may_be_its_name(file):
        return None
    branch = read_if_branch(text, is_known, file.is_named_by("branches"))
    if branch:
        branch.primary_types = file.settings["primary-types"]
        branch.source_types = file.settings["source-types"]
        branch.is_graduated = (
            re.search(r"(?i)(?:\A|/)[0-9]+-[^/]*/README\.md\Z", file.path) is not None
        )
        branch.source_index = file.project.once(_source_index_text, parent(file.path))
    return branch


def _may_be_its_name(file: File) -> bool:
    return base_name(file.path) not in (marks.PLAN, marks.SOURCE_INDEX)


def _matches_path(file: File) -> bool:
    if file.is_named_by("branches"):
        return _may_be_its_name(file)
    return marks.is_branch_by_path(file.path) and not file.is_named_by("logs")


def _dependents(changes: Changes, project: Lookups) -> Iterator[str]:
    return (parent(path) for path in changes.present if base_name(path) == marks.SOURCE_INDEX)


def _source_types(types: list[str], source: SettingsSource) -> tuple[str, ...]:
    for name in types:
        if not re.fullmatch(r"[a-z][a-z-]{0,30}", name):
            raise ValueError(f"has {shown(name)}: a type is one lower-case word, such as `dataset`")
    return tuple(dict.fromkeys([*SOURCE_TYPES, *types]))


def _primary_types(types: list[str], source: SettingsSource) -> tuple[str, ...]:
    known = [*SOURCE_TYPES, *source.table.get("source-types", ())]
    if not set(types) <= set(known):
        raise ValueError(f"must be a list of these types: {', '.join(known)}")
    return tuple(types)


BRANCH = Convention(
    "branch",
    Noun("branches", "branch file"),
    _read,
    _matches_path,
    marks.may_be_branch,
    settings=(
        globs_setting("branches", "These files are branch files, whatever their content."),
        Setting(
            "source-types",
            "More source types, beside the template's six. Secondary, unless in `primary-types`.",
            STRINGS,
            _source_types,
            default=SOURCE_TYPES,
        ),
        Setting(
            "primary-types",
            "The source types of which one source is enough evidence.",
            STRINGS,
            _primary_types,
            default=PRIMARY_TYPES,
        ),
    ),
    folders=(marks.CRAFT_FOLDER.strip("/"),),
    dependents=_dependents,
)
