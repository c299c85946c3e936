"""Applies settings, options and the baseline to a path."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from research_lint.lint.config.request import Request
from research_lint.lint.config.selection import resolve
from research_lint.lint.config.settings import Settings
from research_lint.lint.conventions.kinds import Kind
from research_lint.lint.core.paths import parent
from research_lint.lint.core.rule import Rule
from research_lint.lint.engine.job import Job, Known, Profile
from research_lint.lint.project.project import Project

if TYPE_CHECKING:
    from research_lint.lint.engine.baseline import Baseline


class Planner:
    def __init__(self, rules: Sequence[Rule], request: Request) -> None:
        self._registry = tuple(rules)
        self._request = request
        self._select = (
            None if request.select is None else resolve(request.select, rules, "--select")
        )
        self._ignore = resolve(request.ignore, rules, "--ignore")
        self._profiles: dict[tuple[str, frozenset[str], Kind | None], Profile] = {}
        self._baselines: dict[str, Baseline] = {}

    def job(self, project: Project, path: str) -> Job:
        folder = parent(path)
        settings = project.settings(folder)
        profile = self._profile(project, path, settings)
        return Job(
            project.root, path, profile, project.source_index(folder), self._known(path, settings)
        )

    def for_path(self, project: Project, path: str) -> tuple[Profile, Known]:
        """The same for a path that may be a folder."""
        settings = project.settings(parent(path))
        name = path if project.listing.kind(path) == "file" else f"{path}/"
        return self._profile(project, name, settings), self._known(path, settings)

    def baseline(self, settings: Settings) -> "Baseline | None":
        file = self._request.baseline or settings.baseline
        if not file or self._request.no_baseline:
            return None
        if file not in self._baselines:
            from research_lint.lint.engine.baseline import read_baseline

            self._baselines[file] = read_baseline(file)
        return self._baselines[file]

    def _known(self, path: str, settings: Settings) -> Known:
        baseline = self.baseline(settings)
        return baseline.get(path, ()) if baseline else ()

    def _profile(self, project: Project, path: str, settings: Settings) -> Profile:
        kind: Kind | None = None
        off: frozenset[str] = frozenset()
        if settings.logs or settings.branches or settings.per_file_ignores:
            name = project.for_globs(path, settings)
            kind = "log" if settings.logs.verdict(name) else None
            kind = "branch" if settings.branches.verdict(name) else kind
            off = off.union(*(ids for glob, ids in settings.per_file_ignores if glob.verdict(name)))
        key = settings.folder, off, kind
        if key not in self._profiles:
            self._profiles[key] = self._new_profile(settings, off, kind)
        return self._profiles[key]

    def _new_profile(self, settings: Settings, off: frozenset[str], kind: Kind | None) -> Profile:
        # As in ruff, `--select` starts afresh and `--ignore` adds to the settings.
        select = settings.select if self._select is None else self._select
        off |= self._ignore | (settings.ignore if self._select is None else frozenset())
        severity = dict(settings.severity)
        rules = tuple(
            rule._replace(severity=severity.get(rule.id, rule.severity))
            for rule in self._registry
            if (select is None or rule.id in select) and rule.id not in off
        )
        words = [
            *(rule.id + rule.severity[0] for rule in rules),
            str(kind),
            *settings.primary_types,
        ]
        return Profile(rules, self._registry, kind, settings.primary_types, " ".join(words))
