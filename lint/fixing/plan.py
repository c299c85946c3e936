"""All that a fix will do to one project, worked out before anything is written."""

import os
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from research_lint.lint.core import limits
from research_lint.lint.core.io import read_bytes
from research_lint.lint.core.paths import is_markdown
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.job import Job
from research_lint.lint.engine.run import Run
from research_lint.lint.fixing.moves import MovePlan, plan_moves
from research_lint.lint.fixing.text import FixedText, fix_text
from research_lint.lint.project.discovery import Scope
from research_lint.lint.project.project import Project
from research_lint.lint.project.walk import walk


class Rewrite(NamedTuple):
    path: str
    """Where the file is before the moves."""
    job: Job
    old: bytes
    new: bytes
    fixed: tuple[Violation, ...]
    relinked: bool


class Plan(NamedTuple):
    project: Project
    moves: MovePlan
    rewrites: list[Rewrite]
    failures: list[tuple[str, str]]
    """Each path that can't be fixed, and why."""


class _Task(NamedTuple):
    path: str
    job: Job
    fixes_text: bool


def make_plan(run: Run, scope: Scope, *, unsafe: bool, with_moves: bool) -> Plan:
    """`run` has checked `scope`, so only the files that have something to fix are parsed again."""
    project = scope.project
    results = run.results.pop(project.root)
    fixable = {
        path
        for path, r in results.items()
        if any(v.is_fixable(unsafe=unsafe) for v in r.violations)
    }
    moves = (
        plan_moves(scope, run.rules, run.planner, unsafe=unsafe)
        if with_moves
        else MovePlan({}, {}, [])
    )
    # A file under a new name may be Markdown for the first time, or a log with the wrong title.
    fixable |= {path for path, end in moves.files.items() if end in scope.paths}
    linking = _markdown_files(run, project) | moves.files.keys() if moves.moves else set()

    tasks = []
    for path in sorted(fixable | linking):
        end = moves.files.get(path, path)
        if is_markdown(end) and not project.is_excluded(path):
            tasks.append(_Task(path, run.planner.job(project, end), path in fixable))
    outcomes = run.map(partial(_rewrite, unsafe=unsafe, moves=moves.moves), tasks)

    plan = Plan(project, moves, [], [])
    real_paths = set()
    for task, outcome in zip(tasks, outcomes, strict=True):
        if outcome is None:
            continue
        old, (new, fixed, failure), relinked = outcome
        real_path = os.path.realpath(project.absolute(task.path))
        if failure:
            plan.failures.append((task.path, failure))
        elif not project.holds(task.path):
            plan.failures.append((task.path, "it is a symlink to outside the project"))
        elif real_path not in real_paths:
            real_paths.add(real_path)
            plan.rewrites.append(Rewrite(task.path, task.job, old, new, fixed, relinked))
    return plan


def _markdown_files(run: Run, project: Project) -> set[str]:
    """Every Markdown file that may link to a moved path, in the run's scope or not."""
    as_on_disk = run.discovery.new_project(project.root)
    return {path for path, kind in walk(as_on_disk, "", []) if kind == "file" and is_markdown(path)}


def _rewrite(
    task: _Task, *, unsafe: bool, moves: Mapping[str, str]
) -> tuple[bytes, FixedText, bool] | None:
    absolute = f"{task.job.root}/{task.path}"
    try:
        old = read_bytes(absolute)
    except OSError:
        return None  # The report has its E1.
    if len(old) > limits.FILE_BYTES:
        return None
    outcome = fix_text(task.job, old, unsafe=unsafe) if task.fixes_text else FixedText(old)
    new = outcome.data
    # A symlink's links are relative to its target, which gets its own turn.
    if moves and not outcome.failure and not os.path.islink(absolute):
        from research_lint.lint.fixing.relink import update_links

        new = update_links(task.job, new, task.path, moves)
    if new == old and not outcome.failure:
        return None
    return old, outcome._replace(data=new), new != outcome.data
