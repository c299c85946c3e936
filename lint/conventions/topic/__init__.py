"""A topic: the plan, the source index and the verifications beside a folder's branch files."""

from collections.abc import Iterator

from research_lint.lint.conventions.branch import source_index
from research_lint.lint.conventions.branch.marks import PLAN, SOURCE_INDEX, is_craft_topic
from research_lint.lint.conventions.topic.folders import (
    files_of,
    is_verification_name,
    topic_of,
)
from research_lint.lint.core.convention import Changes, Convention, File, Lookups, Model
from research_lint.lint.core.paths import base_name, is_markdown, join, parent
from research_lint.lint.core.violation import Noun

_NOTES = Noun("notes", "note")


def _is_plan(file: File) -> bool:
    if base_name(file.path) != PLAN:
        return False
    return file.project.once(topic_of, parent(file.path)) == parent(file.path)


def _is_verification(file: File) -> bool:
    if not is_verification_name(file.path):
        return False
    return file.project.once(topic_of, parent(file.path)) is not None


def _is_index(file: File) -> bool:
    if base_name(file.path) != SOURCE_INDEX:
        return False
    is_in_topic = file.project.once(topic_of, parent(file.path)) is not None
    return is_in_topic or b"| Cited By | Claims Supported |" in (
        file.project.read(file.path) or b""
    )


def _read_plan(file: File, text: str, is_known: bool) -> Model:
    from research_lint.lint.conventions.topic.plan import Plan

    return Plan(file, text)


def _read_verification(file: File, text: str, is_known: bool) -> Model:
    from research_lint.lint.conventions.topic.verification import Verification

    return Verification(file, text)


def _read_index(file: File, text: str, is_known: bool) -> Model:
    from research_lint.lint.conventions.topic.index import Index

    return Index(file, text)


def _dependents(changes: Changes, project: Lookups) -> Iterator[str]:
    """The files that describe the rest of a changed topic. Other branch files aren't affected."""
    changed = {path for path in (*changes.present, *changes.deleted) if is_markdown(path)}
    folders = set(map(parent, changed))
    yield from filter(None, (project.once(source_index, folder) for folder in folders))
    for topic in {project.once(topic_of, folder) for folder in folders}:
        if topic is None or (topic and not project.kind(topic)):
            continue
        # Outside `.craft/research/`, the plan decides whether the other files are notes at all.
        is_new = join(topic, PLAN) in changed and not is_craft_topic(topic)
        for path in files_of(project, topic):
            if is_new or base_name(path) in (PLAN, SOURCE_INDEX) or is_verification_name(path):
                yield path


CONVENTIONS = (
    Convention("plan", _NOTES, _read_plan, _is_plan, dependents=_dependents),
    Convention("verification", _NOTES, _read_verification, _is_verification),
    Convention("index", _NOTES, _read_index, _is_index),
)
