"""Refuses a new file whose path would cause an error, and works out where it belongs."""

import os

from research_lint.lint.agent.memory import Key
from research_lint.lint.agent.survey import (
    Survey,
    holds_files,
    is_about,
    is_error,
    is_missing_file,
    new_and_old,
)
from research_lint.lint.agent.wording import listed
from research_lint.lint.config.request import Request
from research_lint.lint.conventions.storage.layout import Layout
from research_lint.lint.conventions.storage.names import ROOT, SECTION_FILES, SECTIONS
from research_lint.lint.core.paths import ancestors, base_name, join, parent
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.check import Checker
from research_lint.lint.fixing.moves import plan_moves
from research_lint.lint.project.tree import Tree


def path_refusal(request: Request, file: str, before: list[Key]) -> list[str]:
    """The lines that refuse the write. Empty if it may go ahead."""
    new, _ = new_and_old(Survey(request, file).with_file(), before)
    faults = [v for v in _path_errors(new, file) if not _is_duplicate(v)]
    right = _right_path(request, file) if faults else file
    # Of two folders with one number, the rule may report the older. So its message isn't used.
    has_duplicate = any(_is_duplicate(v) and is_error(v) for v in new)
    taken = _folder_with_same_numbers(request, right) if right and has_duplicate else None
    if not faults and not taken:
        return []
    lines = [f"research-lint refused this write: readers would not find {file}"]
    if right and taken:
        right = join(taken, base_name(right))
        lines.append(
            f"R2: this chapter and section already have the folder {taken}/. "
            "If yours is another section, give it another number. Otherwise:"
        )
    if right and os.path.lexists(right):
        lines.append(f"The right file exists. Read it, and add to it: {right}")
    elif right:
        lines.append(f"Write it to: {right}")
        if parent(right) != parent(file) and any(
            os.path.isfile(f"{parent(file)}/{name}") for name in SECTION_FILES
        ):
            lines.append(f"Move the research that is already in {parent(file)}/ there too.")
    elif any(fault.rule not in ("R6", "R7") for fault in faults):
        lines.append('`research-lint path CHAPTER SECTION "TITLE"` prints a section\'s folder.')
    # There is nothing for `--fix` to move yet.
    return lines + listed([fault._replace(fix=None) for fault in faults])


def _path_errors(violations: list[Violation], file: str) -> list[Violation]:
    return [v for v in violations if is_error(v) and is_about(v, file) and not is_missing_file(v)]


def _is_duplicate(violation: Violation) -> bool:
    return violation.identity == "duplicate"


def _right_path(request: Request, file: str) -> str | None:
    """Where the fixer would move the file, if that leaves no error in its path.

    The fixer moves nothing onto a folder that exists, so it is shown no other sections.
    """
    survey = Survey(request, file)
    project, path, folder = survey.scope.project, survey.path, parent(survey.path)
    on_disk = project.tree
    project.tree = view = Tree(project.root, on_disk.research)
    files = (join(folder, name) for name, kind in on_disk.entries(folder).items() if kind == "file")
    view.list_only("", files, ())
    for above in (*ancestors(folder), ""):
        if on_disk.kind(join(above, ROOT)) == "folder":
            view.add(join(above, f"{ROOT}/{SECTIONS}"), "folder")
    survey.with_file()
    moved = plan_moves(survey.scope, Checker(project), unsafe=True).files.get(path)
    right = f"{survey.root}/{moved}"
    return right if moved and not _path_errors(survey.of_paths(), right) else None


def _folder_with_same_numbers(request: Request, file: str) -> str | None:
    """The section that has the numbers of the one that `file` would start."""
    if holds_files(parent(file)):
        return None
    survey = Survey(request, file)
    survey.with_file()
    layout = Layout(survey.scope.project.tree.entries, survey.scope.paths)
    numbers = {section.name.numbers for section in layout.sections if section.name}
    folders = (
        f"{survey.root}/{section.path}"
        for tree in layout.trees
        for section in tree.sections
        if section.name and section.name.numbers in numbers
    )
    return next(filter(holds_files, folders), None)
