"""One run: discover, check files and paths, and report. Every interface goes through it."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from research_lint.lint.config.profile import Planner
from research_lint.lint.config.request import Request
from research_lint.lint.config.settings import settings_from
from research_lint.lint.core.paths import is_markdown, posix
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.check import check_file, result_of
from research_lint.lint.engine.folders import check_paths
from research_lint.lint.engine.job import Job, Result
from research_lint.lint.engine.load import read_model
from research_lint.lint.engine.workers import map_jobs
from research_lint.lint.project.discovery import Discovery, Scope

_Task = TypeVar("_Task")
_Outcome = TypeVar("_Outcome")

# Below this, reading and writing a large project's cache costs more than it saves.
_FEWEST_FILES_TO_CACHE = 10


class Run:
    def __init__(self, rules: Sequence[Rule], request: Request) -> None:
        self.rules = rules
        self.request = request
        self.planner = Planner(rules, request)
        given = settings_from(request.config, request.cwd, rules) if request.config else None
        self.discovery = Discovery(request.cwd, rules, given)
        self.results: dict[str, dict[str, Result]] = {}
        """Each checked file's result, by its project's root and its path."""
        self.in_projects: list[Violation] = []
        """The last report's violations, with paths relative to their project's root."""

    def discover(self) -> list[Scope]:
        request = self.request
        if request.pre_commit:
            self.discovery.add_commit(request.paths)
        elif request.changed_since is not None:
            self.discovery.add_changes_since(request.changed_since, request.paths or ["."])
        else:
            self.discovery.add_named(request.paths or ["."])
        return self.discovery.scopes

    def check(self) -> Report:
        for scope in self.discover():
            jobs = self.jobs(scope)
            results = self._check_files(scope, jobs)
            self.results[scope.project.root] = {
                j.path: r for j, r in zip(jobs, results, strict=True)
            }
        return self.report()

    def check_data(self, name: str, data: bytes) -> Report:
        """Check `data` as the file `name`, which need not exist."""
        job = self.job_for(name)
        if job:
            self.results[job.root] = {job.path: result_of(job, read_model(job, data))}
        return self.report()

    def job_for(self, name: str) -> Job | None:
        """Cover the one file `name`, which need not exist. None if its text isn't to be checked."""
        scope, path = self.discovery.add_unwritten(name)
        is_checked = path in scope.paths and is_markdown(path)
        return self.planner.job(scope.project, path) if is_checked else None

    def jobs(self, scope: Scope) -> list[Job]:
        return [self.planner.job(scope.project, path) for path in scope.markdown_files()]

    def map(self, work: Callable[[_Task], _Outcome], jobs: list[_Task]) -> list[_Outcome]:
        return map_jobs(work, jobs, self.request.use_workers, self.request.show_progress)

    def _check_files(self, scope: Scope, jobs: list[Job]) -> list[Result]:
        if not self.request.use_cache or len(jobs) < _FEWEST_FILES_TO_CACHE:
            return self.map(check_file, jobs)
        from research_lint.lint.engine.cache import Cache

        cache = Cache(scope.project.root)
        cached = [cache.get(job) for job in jobs]
        missed = [job for job, result in zip(jobs, cached, strict=True) if result is None]
        fresh = dict(zip((job.path for job in missed), self.map(check_file, missed), strict=True))
        cache.save(fresh, is_whole_project="" in scope.whole)
        return [result or fresh[job.path] for job, result in zip(jobs, cached, strict=True)]

    def report(self, *, paths: bool = True) -> Report:
        """The files' results, with the path violations unless `paths` is false."""
        violations: list[Violation] = []
        kinds: Counter[str | None] = Counter()
        sections = baselined = entries = 0
        notes: list[str] = []
        self.in_projects = []
        for scope in self.discovery.scopes:
            results = self.results.get(scope.project.root, {}).values()
            found = [violation for result in results for violation in result.violations]
            kinds.update(result.kind for result in results)
            baselined += sum(result.baselined for result in results)
            if paths:
                outcome, count = check_paths(scope, self.rules, self.planner)
                found += [violation for violation, _ in outcome.found]
                baselined += outcome.baselined
                sections += count
                entries += self._baseline_entries(scope)
                links = (self.shown_path(scope.project.root, link) for link in scope.linked_roots())
                notes += [
                    printable(f"{link} is a symlink, and was not entered. Name it to check it.")
                    for link in links
                ]
            self.in_projects += found
            violations += self.for_display(scope.project.root, found)
        violations.sort(key=Violation.sort_key)
        checked = Checked(sections, kinds["log"], kinds["branch"])
        return Report(
            violations, checked, baselined, max(entries - baselined, 0), notes=tuple(notes)
        )

    def _baseline_entries(self, scope: Scope) -> int:
        """How many baseline entries this run could have used."""
        project = scope.project
        baseline = self.planner.baseline(project.settings(scope.whole[0] if scope.whole else ""))
        count = 0
        for path, known in (baseline or {}).items():
            if scope.reaches(path):
                rules = self.planner.for_path(project, path)[0].rules
                running = {rule.id for rule in rules if not rule.needs_sources}
                count += sum(rule in running for rule, _ in known)
        return count

    def shown_path(self, root: str, path: str) -> str:
        """A project's path, relative to the current folder."""
        if root == self.request.cwd:
            return path or "."
        try:
            return posix(os.path.relpath(f"{root}/{path}", f"{self.request.cwd}/"))
        except ValueError:
            return f"{root}/{path}"  # On another drive.

    def for_display(self, root: str, violations: Sequence[Violation]) -> list[Violation]:
        names = {path: self.shown_path(root, path) for path in {v.path for v in violations}}
        return [
            v if names[v.path] == v.path else v._replace(path=names[v.path]) for v in violations
        ]
