"""`--fix` and `--diff` for a whole run."""

import contextlib
import os
import sys
from collections.abc import Sequence

from research_lint.lint.config.request import Request
from research_lint.lint.core.io import TEMPORARY_SUFFIX
from research_lint.lint.core.paths import folders_above, is_inside
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import shell_word
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.engine.run import Run
from research_lint.lint.fixing.apply import carry_out
from research_lint.lint.fixing.moves import relocate
from research_lint.lint.fixing.plan import make_plan
from research_lint.lint.fixing.text import FixedText, fix_text
from research_lint.lint.project.discovery import Scope
from research_lint.lint.project.project import repository_of


def fix(rules: Sequence[Rule], request: Request, *, unsafe: bool) -> Report:
    """Fix what can be fixed, then check again and report what is left."""
    # pre-commit may have stashed unstaged edits, and can't put them back if their paths have moved.
    in_hook = request.pre_commit or "PRE_COMMIT" in os.environ or "GIT_INDEX_FILE" in os.environ
    run = Run(rules, request)
    report = run.check()
    fixed: list[Violation] = []
    failures: list[str] = []
    moved: list[tuple[str, str]] = []
    relinked: list[str] = []
    absolute_moves: dict[str, str] = {}
    for scope in run.discovery.scopes:
        _sweep(scope)
        project, root = scope.project, scope.project.root
        plan = make_plan(run, scope, unsafe=unsafe, with_moves=not in_hook)
        done = carry_out(plan)
        mended = [violation for rewrite in done.rewrites for violation in rewrite.fixed]
        mended += [violation for source, violation in plan.moves.fixed if source in done.moves]
        fixed += run.for_display(root, mended)
        failures += _failures(run, root, done.failures)
        paths = (
            relocate(rewrite.path, done.moves) for rewrite in done.rewrites if rewrite.relinked
        )
        relinked += [run.shown_path(root, path) for path in paths if done.moves]
        for source, target in done.moves.items():
            moved.append((run.shown_path(root, source), run.shown_path(root, target)))
            absolute_moves[project.absolute(source)] = project.absolute(target)
    if fixed or moved:
        report = Run(rules, _after_moves(request, absolute_moves)).check()
    notes = _move_command(report, request, unsafe) if in_hook else ()
    return report._replace(
        fixed=tuple(fixed),
        moved=tuple(moved),
        relinked=tuple(relinked),
        failures=tuple(failures),
        notes=report.notes + notes,
    )


def diff(rules: Sequence[Rule], request: Request, *, unsafe: bool) -> tuple[bytes, tuple[str, ...]]:
    """What `fix` would do, as a patch, and what it would fail to do."""
    from research_lint.lint.fixing.patch import plan_patch

    run = Run(rules, request)
    run.check()
    # Wherever it is run in a repository, `git apply` reads paths from the root.
    here = repository_of(request.cwd) or request.cwd
    patches, failures = [], []
    for scope in run.discovery.scopes:
        root = scope.project.root
        plan = make_plan(run, scope, unsafe=unsafe, with_moves=True)
        patches.append(plan_patch(plan, here if is_inside(root, here) else root))
        failures += _failures(run, root, plan.failures)
    return b"".join(patches), tuple(failures)


def fix_data(
    rules: Sequence[Rule], request: Request, name: str, data: bytes, *, unsafe: bool
) -> tuple[bytes, Report]:
    """Fix `data` as the text of the file `name`. Nothing is written or moved."""
    run = Run(rules, request)
    job = run.job_for(name)
    outcome = fix_text(job, data, unsafe=unsafe) if job else FixedText(data)
    report = run.check_data(name, outcome.data)
    if job:
        failures = _failures(
            run, job.root, [(job.path, outcome.failure)] if outcome.failure else []
        )
        report = report._replace(
            fixed=tuple(run.for_display(job.root, outcome.fixed)), failures=tuple(failures)
        )
    return outcome.data, report


def _failures(run: Run, root: str, failures: list[tuple[str, str]]) -> list[str]:
    return [f"{run.shown_path(root, path)} was left as it was: {why}" for path, why in failures]


def _sweep(scope: Scope) -> None:
    """Remove the temporary files of a run that was killed."""
    for folder in [path for path, kind in scope.paths.items() if kind == "folder"] + [""]:
        entries = scope.project.listing.entries(folder)
        for name in [name for name in entries if name.endswith(TEMPORARY_SUFFIX)]:
            with contextlib.suppress(OSError):
                os.unlink(scope.project.absolute(f"{folder}/{name}"))
                del entries[name]


def _after_moves(request: Request, moves: dict[str, str]) -> Request:
    """The same request, for the paths' new names."""
    if not moves:
        return request
    named = (os.path.realpath(os.path.join(request.cwd, path)) for path in request.paths or ["."])
    paths = [
        path for old in named if os.path.lexists(path := relocate(old.replace(os.sep, "/"), moves))
    ]
    covered = set(paths)
    targets = [target for target in moves.values() if covered.isdisjoint(folders_above(target))]
    return request._replace(paths=paths + targets)


def _move_command(report: Report, request: Request, unsafe: bool) -> tuple[str, ...]:
    paths = dict.fromkeys(
        v.path for v in report.violations if v.line is None and v.is_fixable(unsafe=unsafe)
    )
    if not paths:
        return ()
    # pre-commit installs the command where the user's shell doesn't look.
    words = [os.path.abspath(sys.argv[0]), "--fix", *(["--unsafe-fixes"] if unsafe else [])]
    if request.select:
        words += ["--select", ",".join(request.select)]
    if request.ignore:
        words += ["--ignore", ",".join(request.ignore)]
    for option, file in (("--config", request.config), ("--baseline", request.baseline)):
        words += [option, file] if file else []
    command = " ".join(map(shell_word, [*words, "--", *paths]))
    return (
        "A git hook moves nothing, since that could lose unstaged edits. To do the moves, run:",
        f"  {command}",
    )
