"""Carries out a plan: first the texts, then git's index, then the moves.

In that order, a killed run leaves the wrong names on disk, which the next run sees and mends.
"""

import contextlib
import os
from collections.abc import Mapping
from typing import NamedTuple

from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import write_atomically
from research_lint.lint.core.paths import ancestors, parent
from research_lint.lint.fixing.moves import relocate
from research_lint.lint.fixing.plan import Plan, Rewrite
from research_lint.lint.project.project import Project, is_repository


class Done(NamedTuple):
    rewrites: list[Rewrite]
    moves: dict[str, str]
    failures: list[tuple[str, str]]


def write_texts(project: Project, rewrites: list[Rewrite], done: Done) -> None:
    for rewrite in rewrites:
        try:
            write_atomically(project.absolute(rewrite.path), rewrite.new, expected=rewrite.old)
            done.rewrites.append(rewrite)
        except OSError as error:
            done.failures.append((rewrite.path, reason(error)))


def carry_out(plan: Plan) -> Done:
    done = Done([], {}, list(plan.failures))
    write_texts(plan.project, plan.rewrites, done)
    if plan.moves.moves:
        _move_all(plan.project, plan.moves.moves, done)
        if done.moves != plan.moves.moves:
            _take_back_links(plan, done)
    return done


def _move_all(project: Project, moves: Mapping[str, str], done: Done) -> None:
    from research_lint.lint.project import git

    try:
        index = git.index(project.root) if is_repository(project.root) else {}
        for path, entry in index.items():
            if (entry.stage != "0" or entry.mode == "160000") and relocate(path, moves) != path:
                source = next(above for above in ancestors(path) if above in moves)
                why = "a submodule" if entry.stage == "0" else "a merge conflict"
                done.failures.append((source, f"it holds {why}, so move it with `git mv`"))
                moves = {old: new for old, new in moves.items() if source not in ancestors(old)}
        planned = {path: end for path in index if (end := relocate(path, moves)) != path}
        if planned:
            git.move_in_index(project.root, planned, index)
    except git.GitError as error:
        done.failures.extend((source, str(error)) for source in moves)
        return
    for source, target in moves.items():
        try:
            if any(
                above in moves and above not in done.moves for above in ancestors(parent(source))
            ):
                continue
            _move(project, relocate(source, done.moves), target)
            done.moves[source] = target
        except OSError as error:
            done.failures.append((source, f"it can't be moved to {target}: {reason(error)}"))
    astray = {
        end: now for path, end in planned.items() if (now := relocate(path, done.moves)) != end
    }
    if astray:
        git.move_in_index(project.root, astray, {end: index[path] for path, end in planned.items()})
    if planned:
        with contextlib.suppress(git.GitError):
            git.run(project.root, "update-index", "-q", "--refresh")


def _move(project: Project, source: str, target: str) -> None:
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


def _take_back_links(plan: Plan, done: Done) -> None:
    """After a failed move, point the links back at where the paths really are."""
    from research_lint.lint.fixing.relink import update_links

    planned = plan.moves.moves
    back = {
        end: now for source, end in planned.items() if (now := relocate(source, done.moves)) != end
    }
    written, done.rewrites[:] = list(done.rewrites), []
    for rewrite in written:
        now = relocate(rewrite.path, done.moves)
        job = rewrite.job._replace(path=now)
        data = update_links(job, rewrite.new, rewrite.job.path, back)
        if data == rewrite.new:
            done.rewrites.append(rewrite)
        else:
            write_texts(plan.project, [rewrite._replace(path=now, old=rewrite.new, new=data)], done)
