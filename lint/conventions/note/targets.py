"""Whether a path or an anchor exists. Every question goes through `Lookups`, for the cache."""

import re
from functools import cached_property

from research_lint.lint.core.convention import Lookups
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.paths import (
    ancestors,
    base_name,
    composed,
    is_inside,
    join,
    link_target,
    parent,
)
from research_lint.lint.markdown.anchors import GITHUB_PREFIX, all_anchors, anchors
from research_lint.lint.markdown.document import Document

# The top of the page, a line of the source, and a footnote.
_ALWAYS_THERE = r"|top|readme|l[0-9]+(?:c[0-9]+)?(?:-l?[0-9]+(?:c[0-9]+)?)?|fn(?:ref)?[-:0-9].*"


def resolve(path: str, folder: str) -> str | None:
    """The project's path that `path` names from `folder`. None if it leaves the project."""
    target = link_target(path, folder)
    return None if is_inside(target, "..") else "" if target == "." else target


def first_missing(project: Lookups, target: str) -> str | None:
    """The outermost part of `target` that doesn't exist. Symlinked folders are not entered."""
    path, kind = "", project.kind("")
    for name in target.split("/"):
        if kind == "linked folder":
            break
        path = join(path, name)
        if kind == "file" or not (kind := project.kind(path)):
            return path
    return None


def may_exist_elsewhere(project: Lookups, target: str, missing: str, note: str) -> bool:
    """Whether git keeps `target` out of some checkouts: it is ignored, or is in a submodule.

    This reads the committed ignore files, so the hook, CI and a laptop all give one verdict.
    """
    if any(is_inside(target, folder) for folder in project.once(_submodules, "")):
        return True
    folders = [*ancestors(parent(missing)), ""]
    # Notes in an ignored folder are checked on disk, where their neighbours are too.
    if ignored := next((f for f in folders[-2::-1] if _is_ignored(project, f"{f}/", folders)), ""):
        return not is_inside(note, ignored)
    return any(_is_ignored(project, path, folders) for path in (target, f"{target}/"))


def _is_ignored(project: Lookups, path: str, folders: list[str]) -> bool:
    """The nearest `.gitignore` with a pattern for `path` decides."""
    for folder in (folder for folder in folders if is_inside(parent(path.rstrip("/")), folder)):
        verdict = project.once(_ignore_file, folder).verdict(path[len(folder) :].lstrip("/"))
        if verdict is not None:
            return verdict
    return False


def _text(project: Lookups, path: str) -> str:
    return (project.read(path) or b"").decode("utf-8-sig", errors="replace")


def _submodules(project: Lookups, root: str) -> set[str]:
    return set(re.findall(r"(?m)^[ \t]*path *= *(.*\S)", _text(project, ".gitmodules")))


def _ignore_file(project: Lookups, folder: str) -> Globs:
    return Globs(_text(project, join(folder, ".gitignore")).splitlines())


def in_another_case(project: Lookups, missing: str) -> str | None:
    """The name that `missing` has, if it differs only in case. macOS and Windows hide that."""
    return project.once(_by_lower_case, parent(missing)).get(base_name(missing).lower())


def _by_lower_case(project: Lookups, folder: str) -> dict[str, str]:
    return {name.lower(): name for name in project.entries(folder)}


class Anchors:
    """The full parser runs only for an anchor that no top-level heading has."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def __contains__(self, fragment: str) -> bool:
        name = _comparable(fragment.partition(":~:")[0])  # What follows is a browser's search.
        try:
            return bool(re.fullmatch(_ALWAYS_THERE, name) or name in self._top or name in self._all)
        except LimitError as error:
            raise LimitError(f"in the page that has the anchor `#{name[:60]}`, {error}") from error

    @cached_property
    def _top(self) -> set[str]:
        return set(map(_comparable, anchors(self._document).values()))

    @cached_property
    def _all(self) -> set[str]:
        return set(map(_comparable, all_anchors(self._document)))


def _comparable(name: str) -> str:
    """An emoji leaves an invisible U+FE0F in its anchor, which only some renderers keep."""
    return composed(name).lower().removeprefix(GITHUB_PREFIX).replace("\ufe0f", "")


def anchors_of(project: Lookups, path: str) -> Anchors | None:
    """None if the file can't be read."""
    data = project.read(path)
    try:
        return None if data is None else Anchors(Document(data.decode(errors="replace")))
    except LimitError:
        return None
