"""Carries out a plan: first the texts that point at what moves, then git's index, then the moves.

In that order, a killed run leaves the wrong names on disk, which the next run sees and fixes.
"""

import contextlib
import os
from collections.abc import Mapping

from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import rewrite
from research_lint.lint.core.paths import ancestors, parent, relocate
from research_lint.lint.fixing.plan import Plan, Rewrite
from research_lint.lint.project.project import Project

_WRITES_AT_ONCE = 8

Failures = dict[str, str]
"""Paths that are left as they were, and why."""


def carry_out(plan: Plan) -> tuple[Failures, bool]:
    """Returns the failures, and whether the rest was done.

    A move or a renumbering is done together with all that points at it. If a part of that fails,
    everything is taken back, and the caller plans again without the paths that failed.
    """
    project, moves = plan.scope.project, plan.moves.moves
    tied = {path: change for path, change in plan.rewrites.items() if change.causes}
    unwritten = _write_all(project, tied, {})
    failures: Failures = {}
    for path, why in unwritten.items():
        waits = f"{project.shown(path)} points at it, and can't be updated: {why}"
        failures |= {cause: why if cause == path else waits for cause in tied[path].causes}
    failures = failures or (_move_all(project, moves) if moves else {})
    if not failures:
        others = {path: change for path, change in plan.rewrites.items() if path not in tied}
        return _write_all(project, others, moves), True
    undo = {
        path: Rewrite(new, old) for path, (old, new, _) in tied.items() if path not in unwritten
    }
    for path, why in _write_all(project, undo, {}).items():
        raise OSError(f"can't undo the edits to {project.shown(path)}: {why}")
    return failures, False


def _write_all(
    project: Project, rewrites: Mapping[str, Rewrite], moves: Mapping[str, str]
) -> Failures:
    """Write each file once, however many symlinks lead to it. `moves` have been made."""
    failures: Failures = {}
    by_real_path: dict[str, str] = {}
    for path in rewrites:
        place = relocate(path, moves)
        # Only a baseline that an option or a setting names can lie outside the project.
        if not place.startswith("../") and (why := project.why_not_writable(place)):
            failures[path] = why
        else:
            by_real_path.setdefault(os.path.realpath(project.absolute(place)), path)

    def write(real_path: str, path: str) -> None:
        try:
            rewrite(real_path, rewrites[path].old, rewrites[path].new)
        except OSError as error:
            failures[path] = reason(error)

    if by_real_path:
        from concurrent.futures import ThreadPoolExecutor

        # Most of a write is the wait for the disk, which can serve several at once.
        with ThreadPoolExecutor(_WRITES_AT_ONCE) as pool:
            list(pool.map(write, by_real_path, by_real_path.values()))
    return dict(sorted(failures.items()))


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
