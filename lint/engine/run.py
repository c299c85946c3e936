"""One run: discover, load, check, filter and report. It keeps no state between calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from research_lint.lint.config.request import Request
from research_lint.lint.core.messages import some_of
from research_lint.lint.core.paths import base_name, is_litter, is_markdown
from research_lint.lint.core.setting import to_globs
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.baseline import is_judged
from research_lint.lint.engine.cache import Cache
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.folders import check_folders
from research_lint.lint.engine.load import RecordedLookups
from research_lint.lint.engine.workers import map_files
from research_lint.lint.project.discovery import discover
from research_lint.lint.project.scope import Scope


def check(request: Request) -> Report:
    return combine(request, check_projects(request))


def check_projects(request: Request) -> list[tuple[Scope, Report]]:
    """Each project's report, with paths relative to its root."""
    results = []
    for scope, checker in open_projects(request):
        paths = files_to_check(scope)
        cache = Cache(checker, paths)
        results_by_path = cache.results
        missed = [path for path in paths if path not in results_by_path]
        fresh = dict(zip(missed, map_files(checker.check_file, missed, request), strict=True))
        cache.save(fresh, is_whole_project="" in scope.whole)
        reports = {path: report for path, (report, _) in (results_by_path | fresh).items()}
        results.append((scope, project_report(scope, checker, reports)))
    return results


def open_projects(request: Request) -> Iterator[tuple[Scope, Checker]]:
    """What the request covers in each project, with the files that depend on a changed one."""
    for scope in discover(request):
        checker = Checker(scope.project)
        for changes in scope.changes:
            for convention in request.registry.conventions:
                find = convention.dependents
                for path in set(find(changes, RecordedLookups(checker))) if find else ():
                    changes.cover(path)
        yield scope, checker


def files_to_check(scope: Scope) -> list[str]:
    """A deleted file is among them, for the rules that compare it with its earlier version."""
    deleted = (path for path in scope.deleted if path in scope.project.earlier)
    return scope.markdown_files() + [path for path in deleted if is_markdown(path)]


def project_report(scope: Scope, checker: Checker, files: Mapping[str, Report]) -> Report:
    """Add the folder rules to the files' reports, and say what was skipped."""
    report = _sum(checker.nothing.checked, [*files.values(), check_folders(scope, checker)])
    report = report._replace(remarks=(*report.remarks, *_skipped(scope, files)))
    if scope.project.request.no_baseline:
        return report
    file = checker.baselines.file_for(scope.whole[0] if scope.whole else "")
    entries = checker.baselines.entries_in(file).items()
    usable = sum(is_judged(scope, path, rule) for path, known in entries for rule, _ in known)
    return report._replace(stale_baseline_entries=max(usable - report.baselined, 0))


def _skipped(scope: Scope, files: Mapping[str, Report]) -> Iterator[str]:
    project = scope.project
    yield from scope.remarks
    if scope.other_checkouts:
        names = some_of(map(project.shown, sorted(scope.other_checkouts)))
        yield f"Skipped {names}: another git checkout is checked only if you name it."
    if excluded := [path for path in scope.named if path not in scope.paths]:
        yield f"Skipped {some_of(map(project.shown, excluded))}: excluded by the settings."
    named = (path for path in scope.named if path in scope.paths and not is_litter(base_name(path)))
    unknown = [
        path
        for path in named
        if not project.tree.research.hold(path)
        and not ((report := files.get(path)) and (any(report.checked) or report.violations))
        and not (report and report.unchecked)
    ]
    if others := [path for path in unknown if not is_markdown(path)]:
        yield f"Skipped {some_of(map(project.shown, others))}: not Markdown."
    if notes := [path for path in unknown if is_markdown(path)]:
        settings = (s for c in project.request.registry.conventions for s in c.settings)
        keys = ", ".join(f"`{setting.key}`" for setting in settings if setting.convert is to_globs)
        yield (
            f"Skipped {some_of(map(project.shown, notes))}: not recognised as a research note."
            f" To check it, name it in one of these settings: {keys}."
        )


def combine(request: Request, projects: Iterable[tuple[Scope, Report]]) -> Report:
    """One report for the whole run, with paths relative to the current folder."""
    nouns = request.registry.nouns
    report = _sum(Checked.of(nouns, [0] * len(nouns)), [_shown(*pair) for pair in projects])
    report.violations.sort(key=Violation.sort_key)
    return report


def _shown(scope: Scope, report: Report) -> Report:
    shown = scope.project.shown
    names = {path: shown(path) for path in {v.path for v in (*report.violations, *report.fixed)}}

    def placed(v: Violation) -> Violation:
        is_same = names[v.path] == v.path and not v.change
        return v if is_same else v._replace(path=names[v.path], change=None)

    return report._replace(
        violations=list(map(placed, report.violations)),
        fixed=tuple(map(placed, report.fixed)),
        moved=tuple((shown(source), shown(target)) for source, target in report.moved),
        relinked=tuple(map(shown, report.relinked)),
    )


def _sum(zero: Checked, reports: Sequence[Report]) -> Report:
    return Report(
        [violation for report in reports for violation in report.violations],
        Checked.of(zero.nouns, map(sum, zip(zero, *(r.checked for r in reports), strict=True))),
        baselined=sum(report.baselined for report in reports),
        stale_baseline_entries=sum(report.stale_baseline_entries for report in reports),
        fixed=tuple(item for report in reports for item in report.fixed),
        moved=tuple(item for report in reports for item in report.moved),
        relinked=tuple(item for report in reports for item in report.relinked),
        failures=tuple(item for report in reports for item in report.failures),
        unchecked=tuple(item for report in reports for item in report.unchecked),
        remarks=tuple(item for report in reports for item in report.remarks),
    )
