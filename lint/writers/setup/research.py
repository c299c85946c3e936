"""Finds the research that a repository already has, and checks it under the planned settings."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from research_lint.lint.config.request import Request
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.paths import base_name, join, parent
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.baseline import is_judged
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import Loader, model_in
from research_lint.lint.engine.run import check, project_report
from research_lint.lint.engine.workers import map_files
from research_lint.lint.project.discovery import Projects
from research_lint.lint.project.scope import Scope
from research_lint.lint.writers.setup.places import literal_glob, places

# Each glob, with a folder that shows that the tool which writes there is in use.
_NOTES = {
    "specs/*/research.md": ".specify",
    ".planning/research/": ".planning",
    ".planning/phases/*/*RESEARCH.md": ".planning/phases",
    "/thoughts/": "thoughts",
    "docs/research/": "docs/research",
}
_TEMPLATES = {
    "specs/*/spec.md": ".specify/templates/spec-template.md",
    "specs/*/plan.md": ".specify/templates/plan-template.md",
}
_ADR = r"(?i)(?:^|/)(?:adrs?|(?:architecture-)?decisions|decision-records)/[0-9][^/]*\.md$"


class Research(NamedTuple):
    kinds: dict[str, str | None]
    """Every Markdown file, with the name of its convention under today's settings."""
    notes: list[str]
    templates: dict[str, str]
    """Like `notes`, what the settings lack."""


def find_research(request: Request) -> Research:
    scope = _whole_repository(request, {})
    project, loader = scope.project, Loader(scope.project)
    kinds = {}
    for path in scope.markdown_files():
        model = model_in(loader.load(loader.file(path)))
        kinds[path] = model.kind if model else None
    others = [path for path, kind in kinds.items() if kind is None]

    def matching(globs: list[str], paths: list[str]) -> list[str]:
        compiled = Globs(globs)
        return [path for path in paths if compiled.matches(f"/{path}")]

    def is_needed(glob: str, sign: str) -> bool:
        """Whether it matches a file that isn't checked yet, or has no files so far."""
        if matching([glob], list(kinds)):
            return bool(matching([glob], others))
        example = project.absolute(glob.strip("/").replace("*", "a") + "/a.md" * glob.endswith("/"))
        values = project.settings("").values
        is_known = values["notes"].matches(example) or values["exclude"].matches(example)
        return os.path.exists(project.absolute(sign)) and not is_known

    notes = [glob for glob, sign in _NOTES.items() if is_needed(glob, sign)]
    templates = {g: t for g, t in _TEMPLATES.items() if t in kinds and is_needed(g, t)}
    samples = sorted(path for path in kinds if "template" in base_name(path).lower())
    records = (path for path in others if re.search(_ADR, path) and path not in samples)
    for folder in sorted(set(map(parent, records))):
        glob = f"{literal_glob(folder)}/[0-9]*.md"
        near = (path for path in samples if parent(path) in (folder, join(folder, "templates")))
        if template := next(near, None):
            templates[glob] = template
        else:
            notes.append(glob)
    left = set(others) - set(matching([*notes, *templates], others))
    notes += [place.glob for place in places(_exported_reports(request, left), kinds)]
    return Research(kinds, notes, templates)


def _exported_reports(request: Request, paths: set[str]) -> set[str]:
    """The files that have a chat product's citation markers."""
    if not paths:
        return set()
    request = request._replace(paths=sorted(paths), select=["N2"], more_globs={"notes": ["*"]})
    return {violation.path for violation in check(request).violations}


def violations_under(request: Request, settings: Mapping[str, bytes]) -> list[Violation]:
    """What a baseline would have to record, if the settings files held these bytes."""
    scope = _whole_repository(request, settings)
    checker, paths = Checker(scope.project), scope.markdown_files()
    reports = (report for report, _ in map_files(checker.check_file, paths, request))
    found = project_report(scope, checker, dict(zip(paths, reports, strict=True))).violations
    return [v for v in found if is_judged(scope, v.path, v.rule)]


def _whole_repository(request: Request, texts: Mapping[str, bytes]) -> Scope:
    scope, _ = Projects(request).locate(".")
    for path, data in texts.items():
        scope.project.tree.write(path, data)
    scope.add_folder("")
    return scope
