"""Carries out a plan: first the texts that point at what moves, then the moves, then git's index.

A move or a renumbering is made together with all that points at it, or not at all.
"""

import contextlib
import os
from collections.abc import Iterable, Mapping

from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import read_bytes, rewrite
from research_lint.lint.core.paths import ancestors, parent, relocate
from research_lint.lint.fixing import index, journal
from research_lint.lint.fixing.plan import Plan, Rewrite
from research_lint.lint.project.git import GitError
from research_lint.lint.project.project import Project

_WRITES_AT_ONCE = 8
_EDITED_SINCE = "files were edited after a `--fix` was killed, so check its links"

Failures = dict[str, str]
"""Paths that are left as they were, and why."""


def rehearse(plan: Plan) -> tuple[Failures, bool]:
    """What `carry_out` would return, as far as that shows without writing."""
    if failures := _prepare(plan)[1]:
        return failures, False
    return _barred(plan.scope.project, plan.rewrites), True


def carry_out(plan: Plan) -> tuple[Failures, bool]:
    """Returns the failures, and whether the rest was done.

    If not, nothing has changed, and the caller plans again without the paths that failed.
    """
    project = plan.scope.project
    steps, failures = _prepare(plan)
    if not failures and any(steps):
        with journal.recording(project.root, steps):
            failures = _all_or_none(project, steps)
    if failures:
        return failures, False
    others = {path: change for path, change in plan.rewrites.items() if not change.causes}
    return _write_all(project, others, steps.moves), True


def finish(project: Project, steps: journal.Steps) -> Failures:
    """Make the steps that a killed run didn't reach. A file that was edited since is left alone."""
    texts = {}
    for path in steps.rewrites:
        with contextlib.suppress(OSError):  # The file has moved, so it was written.
            texts[path] = read_bytes(project.absolute(path))
    pending = {p: change for p, change in steps.rewrites.items() if texts.get(p) == change.old}
    edited = {path for path, text in texts.items() if text not in steps.rewrites[path][:2]}
    has_moved = any(os.path.lexists(project.absolute(to)) for to in steps.moves.values())
    if len(pending) == len(texts) and not has_moved:
        return {}  # The run hadn't begun, or the user has taken its changes back.
    unsure = edited | {path for path, change in pending.items() if change.causes & edited}
    failures = dict.fromkeys(sorted(unsure), _EDITED_SINCE)
    failures |= _write_all(project, {p: c for p, c in pending.items() if p not in unsure}, {})
    done: dict[str, str] = {}
    for source, target in steps.moves.items():
        with contextlib.suppress(OSError):
            rename(project, relocate(source, done), target)
        if not os.path.lexists(project.absolute(target)):
            return failures | {source: "a killed run couldn't be finished, so check its links"}
        done[source] = target
    try:
        index.move_entries(steps.tracked)
        index.restore_flags(steps.tracked)
    except GitError as error:
        failures[".git/index"] = str(error)
    return failures


def _prepare(plan: Plan) -> tuple[journal.Steps, Failures]:
    """The changes that belong together, and what is known to stand in their way."""
    project, moves = plan.scope.project, plan.moves.moves
    tied = {path: change for path, change in plan.rewrites.items() if change.causes}
    try:
        tracked, failures = index.tracked_moves(project, moves)
    except GitError as error:
        tracked, failures = [], dict.fromkeys(moves, str(error))
    missing = (source for source in moves if not os.path.lexists(project.absolute(source)))
    failures |= _waiting(project, tied, _barred(project, tied))
    failures |= dict.fromkeys(missing, "it is not checked out")
    # git finds a work tree by its path, so a plain rename would cut it off.
    checkouts = (path for path in plan.moves.files if "/.git/" in f"{path}/")
    holders = {above for path in checkouts for above in ancestors(path)} & moves.keys()
    failures = dict.fromkeys(sorted(holders), "it holds another git checkout") | failures
    return journal.Steps(tied, moves, tracked), failures


def _all_or_none(project: Project, steps: journal.Steps) -> Failures:
    # A renumbered file goes before the links to it, so that `finish` never updates one twice.
    renumbered = {path: change for path, change in steps.rewrites.items() if path in change.causes}
    linking = {path: change for path, change in steps.rewrites.items() if path not in renumbered}
    unwritten = _write_all(project, renumbered, {}) | _write_all(project, linking, {})
    failures = _waiting(project, steps.rewrites, unwritten) or _move_all(project, steps)
    if failures:
        undo = {p: Rewrite(c.new, c.old) for p, c in steps.rewrites.items() if p not in unwritten}
        for path, why in _write_all(project, undo, {}).items():
            raise OSError(f"can't undo the edits to {project.shown(path)}: {why}")
    else:
        index.restore_flags(steps.tracked)
    return failures


def _waiting(project: Project, rewrites: Mapping[str, Rewrite], unwritten: Failures) -> Failures:
    """The moves and renumberings that have to wait for the files that can't be written."""
    failures: Failures = {}
    for path, why in unwritten.items():
        waits = f"{project.shown(path)} points at it, and can't be updated: {why}"
        failures |= {cause: why if cause == path else waits for cause in rewrites[path].causes}
    return failures


def _barred(project: Project, paths: Iterable[str]) -> Failures:
    # Only a baseline that an option or a setting names can lie outside the project.
    inside = (path for path in paths if not path.startswith("../"))
    return {path: why for path in inside if (why := project.why_not_writable(path))}


def _write_all(
    project: Project, rewrites: Mapping[str, Rewrite], moves: Mapping[str, str]
) -> Failures:
    """Write each file once, however many symlinks lead to it. `moves` have been made."""
    paths = {relocate(path, moves): path for path in rewrites}
    failures = {paths.pop(place): why for place, why in _barred(project, paths).items()}
    by_real_path = {os.path.realpath(project.absolute(at)): path for at, path in paths.items()}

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


def _move_all(project: Project, steps: journal.Steps) -> Failures:
    """Make all the moves, or none."""
    failures: Failures = {}
    done: dict[str, str] = {}
    renamed = []
    for source, target in steps.moves.items():
        try:
            if failures.keys().isdisjoint(ancestors(source)):
                rename(project, now := relocate(source, done), target)
                done[source] = target
                renamed.append((now, target))
        except OSError as error:
            failures[source] = f"it can't be moved to {project.shown(target)}: {reason(error)}"
    try:
        index.move_entries([] if failures else steps.tracked)
    except GitError as error:
        failures = dict.fromkeys(steps.moves, str(error))
    for source, target in reversed(renamed) if failures else ():
        rename(project, target, source)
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
