"""`--fix` and `--diff` for a whole run, and for one text."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable, Mapping

from research_lint.lint.config.request import Request
from research_lint.lint.core.io import locked, remove_leftover
from research_lint.lint.core.paths import (
    LOCK_SUFFIX,
    TEMPORARY_SUFFIX,
    folders_above,
    is_inside,
    join,
    parent,
    posix,
    relocate,
    resolved,
)
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.run import check_projects, combine, open_projects, project_report
from research_lint.lint.fixing.apply import Failures, carry_out, finish, rehearse
from research_lint.lint.fixing.journal import unfinished
from research_lint.lint.fixing.plan import Plan, make_plan
from research_lint.lint.fixing.text import Choice, Key, key
from research_lint.lint.project.project import Project, repository_of
from research_lint.lint.project.scope import Scope


def can_move(request: Request) -> bool:
    """Not in a git hook: pre-commit can't put stashed edits back once their paths have moved."""
    return not (request.pre_commit or "PRE_COMMIT" in os.environ or "GIT_INDEX_FILE" in os.environ)


def fix(request: Request, *, unsafe: bool) -> Report:
    """Fix what can be fixed, and report what is left."""
    choice, with_moves = Choice(unsafe), can_move(request)
    opened = list(open_projects(request))
    unsure: list[str] = []
    for scope, _ in list(opened):
        project = scope.project
        _remove_leftovers(project, ["", *(p for p, k in scope.paths.items() if k == "folder")])
        for steps in unfinished(project.root, with_moves=with_moves):
            _remove_leftovers(project, map(parent, steps.rewrites))
            unsure += _failure_lines(scope, finish(project, steps))
            made = {a: b for a, b in steps.moves.items() if os.path.lexists(project.absolute(b))}
            request = _after_moves(request, [(project, made)])
            opened = list(open_projects(request))
    results = [_settle(*one, choice, carry_out, with_moves=with_moves) for one in opened]
    # After plain edits of the files on disk, the plans already have the results.
    if any(held or _needs_new_check(plan) for plan, held in results):
        moved = [(plan.scope.project, plan.moves.moves) for plan, _ in results]
        left = check_projects(_after_moves(request, moved))
    else:
        left = [(plan.scope, _left_by(plan)) for plan, _ in results]
    report = _report(request, results, left)
    return report._replace(failures=(*unsure, *report.failures))


def _needs_new_check(plan: Plan) -> bool:
    is_commit_edited = plan.scope.project.request.pre_commit and plan.rewrites
    return bool(plan.moves.moves or plan.relinked or is_commit_edited)


def _settle(
    scope: Scope,
    checker: Checker,
    choice: Choice,
    attempt: Callable[[Plan], tuple[Failures, bool]],
    *,
    with_moves: bool,
) -> tuple[Plan, Failures]:
    """Plan until `attempt` gets through, each time without the paths that have failed."""
    root, request, held = scope.project.root, scope.project.request, Failures()
    while True:
        plan = make_plan(scope, checker, choice, with_moves=with_moves, held=held)
        failures, is_done = attempt(plan)
        if is_done:
            return plan, failures | held
        if failures.keys() <= held.keys():
            raise OSError(_failure_lines(scope, failures)[0])
        held = failures | held
        scope, checker = next(p for p in open_projects(request) if p[0].project.root == root)


def diff(request: Request, *, unsafe: bool) -> tuple[bytes, Report]:
    """What `fix` would do, as a patch. The report has its failures and remarks."""
    from research_lint.lint.fixing.patch import plan_patch

    # Wherever it is run in a repository, `git apply` reads paths from the root.
    here = repository_of(request.cwd) or request.cwd
    patches, results = [], []
    for scope, checker in open_projects(request):
        project = scope.project
        plan, barred = _settle(scope, checker, Choice(unsafe), rehearse, with_moves=True)
        outside = (path for path in plan.rewrites if path.startswith("../"))
        barred |= dict.fromkeys(outside, "a patch can't reach outside the project")
        for path in barred:
            plan.rewrites.pop(path, None)
        patches.append(plan_patch(plan, here if is_inside(project.root, here) else project.root))
        results.append((plan, barred))
    return b"".join(patches), _report(request, results, [])


def fix_data(request: Request, name: str, data: bytes, choice: Choice) -> tuple[bytes, Report]:
    """Fix `data` as the text of the file `name`. Nothing is written or moved."""
    request = request._replace(texts={name: data})
    ((scope, checker),) = open_projects(request)
    plan, (path,) = make_plan(scope, checker, choice, with_moves=False), scope.named
    if others := sorted(plan.rewrites.keys() - {path}):
        why = (
            f"{scope.project.shown(others[0])} points at a part that the fixes rename."
            " `research-lint --fix` on the saved file updates both"
        )
        return data, _report(request, [(plan, {path: why})], check_projects(request))._replace(
            relinked=()
        )
    if path in plan.rewrites:
        data = plan.rewrites[path].new
    left = (
        check_projects(request._replace(texts={name: data}))
        if plan.relinked
        else [(scope, _left_by(plan))]
    )
    return data, _report(request, [(plan, {})], left)


def _left_by(plan: Plan) -> Report:
    files = {
        path: fixed.report._replace(fixed=()) if fixed.texts else fixed.report
        for path, fixed in plan.files.items()
    }
    return project_report(plan.scope, plan.checker, files)


def _report(
    request: Request, results: list[tuple[Plan, Failures]], left: list[tuple[Scope, Report]]
) -> Report:
    """Join what was done to what is left."""
    refused = {
        plan.scope.project.absolute(path): fixed.refused
        for plan, _ in results
        for path, fixed in plan.files.items()
        if fixed.refused
    }
    parts = [(plan.scope, _done(plan, failures)) for plan, failures in results]
    for scope, report in left:
        violations = [
            _marked(v, refused.get(scope.project.absolute(v.path), ())) for v in report.violations
        ]
        parts.append((scope, report._replace(violations=violations)))
    return combine(request, parts)


def _marked(violation: Violation, refused: Collection[Key]) -> Violation:
    if key(violation) not in refused:
        return violation
    message = f"{violation.message}. This needs a manual edit: the automatic fix is not safe here"
    return violation.without_fix()._replace(message=message)


def _done(plan: Plan, failures: Failures) -> Report:
    project, moves = plan.scope.project, plan.moves.moves
    written = (f for path, f in plan.files.items() if project.tree.origin(path) not in failures)
    stale = (
        f"{project.shown(relocate(path, moves))}{f':{line}' if line else ''} still points at the"
        f" old name, and was not updated: {why}."
        for path, line, why in plan.stale
    )
    return plan.checker.nothing._replace(
        fixed=(*(v for fixed in written for v in fixed.report.fixed), *plan.moves.fixed),
        moved=tuple(moves.items()),
        relinked=tuple(relocate(path, moves) for path in plan.relinked),
        failures=_failure_lines(plan.scope, failures),
        remarks=tuple(dict.fromkeys(stale)),
    )


def _failure_lines(scope: Scope, failures: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(
        f"{scope.project.shown(p)} was left as it was: {why}" for p, why in failures.items()
    )


def _remove_leftovers(project: Project, folders: Iterable[str]) -> None:
    """Remove the temporary files and the locks of a run that was killed."""
    for folder in set(folders):
        entries = project.tree.entries(folder)
        for name in [name for name in entries if name.endswith((TEMPORARY_SUFFIX, LOCK_SUFFIX))]:
            with contextlib.suppress(OSError):
                if name.endswith(TEMPORARY_SUFFIX):
                    remove_leftover(project.absolute(join(folder, name)))
                else:
                    with locked(project.absolute(join(folder, name[1:].removesuffix(LOCK_SUFFIX)))):
                        pass  # Releasing a lock removes its file.
                del entries[name]


def _after_moves(request: Request, moved: list[tuple[Project, dict[str, str]]]) -> Request:
    """The same request, for the paths' new names."""
    moves = {
        project.absolute(source): project.absolute(target)
        for project, its_moves in moved
        for source, target in its_moves.items()
    }
    if not moves:
        return request
    named = (os.path.split(resolved(request.cwd, path)) for path in request.paths or ["."])
    real = (posix(os.path.join(os.path.realpath(folder), name)) for folder, name in named)
    paths = [path for old in real if os.path.lexists(path := relocate(old, moves))]
    covered = set(paths)
    targets = [to for to in moves.values() if covered.isdisjoint(folders_above(to))]
    return request._replace(paths=paths + targets)
