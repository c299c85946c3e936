"""Carries out a plan: first the texts that point at what moves, then git's index, then the moves.

In that order, a killed run leaves the wrong names on disk, which the next run sees and fixes.
"""

import contextlib
import os
from collections.abc import Mapping

from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import rewrite
from research_lint.lint.core.paths import ancestors, parent, relocate
from research_lint.lint.fixing.plan import Plan
from research_lint.lint.project.project import Project

Failures = dict[str, str]
"""Paths that are left as they were, and why."""


def carry_out(plan: Plan) -> tuple[Failures, bool]:
    """Returns the failures, and whether the rest was done.

    A move or a renumbering is done together with all that points at it. If a part of that fails,
    everything is taken back, and the caller plans again without the paths that failed.
    """
    project, moves = plan.scope.project, plan.moves.moves
    written: dict[str, str] = {}
    failures: Failures = {}
    for path, (_, _, causes) in plan.rewrites.items():
        if causes and (why := _write(plan, path, path, written)):
            waits = f"{project.shown(path)} points at it, and can't be updated: {why}"
            failures |= {cause: why if cause == path else waits for cause in causes}
    failures = failures or (_move_all(project, moves) if moves else {})
    if failures:
        for real_path, path in written.items():
            try:
                rewrite(real_path, plan.rewrites[path].new, plan.rewrites[path].old)
            except OSError as error:
                raise OSError(
                    f"can't undo the edits to {project.shown(path)}: {reason(error)}"
                ) from error
        return failures, False
    for path, (_, _, causes) in plan.rewrites.items():
        if not causes and (why := _write(plan, path, relocate(path, moves), written)):
            failures[path] = why
    return failures, True


def _write(plan: Plan, path: str, place: str, written: dict[str, str]) -> str | None:
    """Write the new text of `path`, which is now at `place`. Returns why not, if it can't be."""
    project, (old, new, _) = plan.scope.project, plan.rewrites[path]
    real_path = os.path.realpath(project.absolute(place))
    # Only a baseline that an option or a setting names can lie outside the project.
    why = None if place.startswith("../") else project.why_not_writable(place)
    if not why and real_path not in written:
        try:
            rewrite(real_path, old, new)
            written[real_path] = path
        except OSError as error:
            return reason(error)
    return why


def _move_all(project: Project, moves: Mapping[str, str]) -> Failures:
    """Make all the moves, or none."""
    from research_lint.lint.fixing.index import IndexMoves
    from research_lint.lint.project.git import GitError

    try:
        index = IndexMoves(project, moves)
        if index.failures:
            return index.failures
        index.move()
    except GitError as error:
        return dict.fromkeys(moves, str(error))
    failures: Failures = {}
    done: dict[str, str] = {}
    steps = []
    for source, target in moves.items():
        try:
            if failures.keys().isdisjoint(ancestors(source)):
                rename(project, now := relocate(source, done), target)
                done[source] = target
                steps.append((now, target))
        except OSError as error:
            failures[source] = f"it can't be moved to {project.shown(target)}: {reason(error)}"
    if failures:
        for source, target in reversed(steps):
            rename(project, target, source)
        index.move(back=True)
    index.restore_flags(back=bool(failures))
    return failures


def rename(project: Project, source: str, target: str) -> None:
    old, new = project.absolute(source), project.absolute(target)
    # Where the file system ignores case, the target of a rename in case alone seems to exist.
    is_same = (
        source.lower() == target.lower()
        and os.path.lexists(new)
        and os.path.samestat(os.lstat(old), os.lstat(new))
    )
    if os.path.lexists(new) and not is_same:
        raise FileExistsError("that name is taken")
    try:
        os.makedirs(os.path.dirname(new), exist_ok=True)
        os.rename(old, new)
    finally:
        for path in (source, target):
            with contextlib.suppress(OSError):
                for folder in ancestors(parent(path)):
                    os.rmdir(project.absolute(folder))
