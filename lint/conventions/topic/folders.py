"""Which folders are topics, and which files they hold. It loads no parser."""

import re

from research_lint.lint.conventions.branch.marks import CRAFT_FOLDER, PLAN, is_craft_topic
from research_lint.lint.core.convention import Lookups
from research_lint.lint.core.paths import base_name, is_litter, is_markdown, join, parent

_FRONTMATTER = rb"(?s)(?:\xef\xbb\xbf)?\s*---(.*?)(?:[\r\n]---|\Z)"
_PLAN_KEYS = {b"stale_after", b"total_sources", b"insufficient_evidence_findings"}


def frontmatter_keys(data: bytes) -> set[bytes]:
    """The outer keys of a file's frontmatter, valid YAML or not."""
    frontmatter = re.match(_FRONTMATTER, data)
    keys = rb"[\r\n][ \t]?[\"']?(\w+)[\"']?[ \t]*:"
    return set(re.findall(keys, frontmatter[1])) if frontmatter else set()


def may_be_branch_file(path: str) -> bool:
    """Whether a topic's file has a branch file's name, whatever it holds."""
    return re.search(r"(?i)(?:\A|/)[0-9]+-[^/]*(?:/README\.md)?\Z", path) is not None


def is_verification_name(path: str) -> bool:
    return base_name(path).startswith("verification-")


def _may_be_subfolder(folder: str) -> bool:
    """Outside `.craft/research/`, only a numbered folder is part of the topic above it."""
    return CRAFT_FOLDER in f"/{folder}/" or re.match("[0-9]+-", base_name(folder)) is not None


def topic_of(project: Lookups, folder: str) -> str | None:
    """The topic that `folder` is, or lies in. Call it through `project.once`.

    `_plan.md` is a common name, so outside `.craft/research/` only the workflow's frontmatter
    makes its folder a topic.
    """
    if is_craft_topic(folder):
        return folder
    if project.kind(plan := join(folder, PLAN)):
        keys = frontmatter_keys(project.read(plan) or b"")
        if b"query" in keys and keys & _PLAN_KEYS:
            return folder
    return project.once(topic_of, parent(folder)) if _may_be_subfolder(folder) else None


def files_of(project: Lookups, topic: str) -> list[str]:
    """The topic's Markdown files, sorted, without those of a topic that is nested in it."""
    files, folders = [], [topic]
    while folders:
        folder = folders.pop()
        for name, kind in project.entries(folder).items():
            path = join(folder, name)
            if kind == "file" and is_markdown(name) and not is_litter(name):
                files.append(path)
            elif kind == "folder" and _may_be_subfolder(path):
                folders += [path] if project.once(topic_of, path) != path else []
    return sorted(files)
