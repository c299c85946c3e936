"""Finds the topics that a request covers, and puts each one's report together."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch import model as read
from research_lint.lint.conventions.branch.evidence import CheckedBranch, CheckedQuote
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.topic import verification as topic_file
from research_lint.lint.conventions.topic.folders import (
    files_of,
    may_be_branch_file,
    topic_of,
)
from research_lint.lint.conventions.topic.plan import Plan
from research_lint.lint.conventions.topic.wording import comparable
from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.paths import base_name, parent
from research_lint.lint.core.spans import Span
from research_lint.lint.engine.load import Loaded, Loader, RecordedLookups, model_in
from research_lint.lint.engine.run import open_projects
from research_lint.lint.markdown.document import Document
from research_lint.lint.project.project import Project
from research_lint.lint.project.scope import Scope
from research_lint.lint.verify.checking import recorded_evidence
from research_lint.lint.verify.report.findings import findings_of, one_line, quote_of, sources_of
from research_lint.lint.verify.report.model import BranchFile, Conflict, Topic, Verification

Files = dict[str, Loaded]


def topics_of(request: Request, today: date) -> Iterator[Topic]:
    for scope, loader in open_projects(request):
        project, folders = scope.project, _folders(scope, loader)
        branches = [
            (project, path, model)
            for files in folders.values()
            for path, model in files.items()
            if isinstance(model, Branch)
        ]
        evidence = recorded_evidence(branches, use_cache=request.use_cache)
        checked = {path: one for (_, path, _), one in zip(branches, evidence, strict=True)}
        for folder, files in sorted(folders.items()):
            yield _topic(project, folder, files, checked, today)


def _folders(scope: Scope, loader: Loader) -> dict[str, Files]:
    """Each topic with a covered file, whole. Branch files outside topics go by their folder."""
    lookups, folders = RecordedLookups(loader), dict[str, Files]()
    for path in sorted(scope.markdown_files()):
        topic = lookups.once(topic_of, parent(path))
        if topic is None:
            loaded = loader.load(loader.file(path))
            model = model_in(loaded)
            is_unread = isinstance(loaded, Unreadable) and loaded.is_ours and not model
            if isinstance(model, Branch) or (is_unread and may_be_branch_file(path)):
                folders.setdefault(parent(path), {})[path] = loaded
        elif topic not in folders:
            folders[topic] = {
                file: loader.load(loader.file(file))
                for file in files_of(lookups, topic)
                if not scope.project.is_excluded(file, is_folder=False)
            }
    for path in scope.project.tree.unlistable:
        folders.setdefault(path, {})[path] = Unreadable(path, "it can't be listed", True)
    return folders


def _topic(
    project: Project, folder: str, files: Files, checked: dict[str, CheckedBranch], today: date
) -> Topic:
    plan = next((model for model in files.values() if isinstance(model, Plan)), None)
    verifications = _verifications(project, files)
    branches, conflicts, declared = [], [], set[str]()
    for path in filter(checked.__contains__, files):
        one, name = checked[path], project.shown(path)
        title = _title(one.branch.document) or base_name(path)
        findings = list(findings_of(one, verifications[path]))
        branches.append(BranchFile(name, title, findings, sources_of(one)))
        quotes = {quote.span: quote for quote in one.quotes}
        for entry in one.branch.conflicts.entries:
            conflicts.append(_conflict(name, one.branch.document, entry, quotes))
            declared.update(_wording(one.branch.document, entry))
    if plan:
        conflicts += (
            _conflict(project.shown(plan.file.path), plan.document, entry, {})
            for entry in plan.conflicts
            if not (wording := _wording(plan.document, entry)) or not wording <= declared
        )
    query, stale_after = (
        one_line(field.value) or None if plan and (field := plan.field(key)) else None
        for key in ("query", "stale_after")
    )
    title = _title(plan.document).removeprefix("Research: ") if plan else ""
    return Topic(
        project.shown(folder) or ".",
        title or base_name(project.absolute(folder).rstrip("/")),
        query,
        stale_after,
        _is_past(stale_after, today),
        branches,
        conflicts,
        [f"{project.shown(p)}: {why}" for p, loaded in files.items() if (why := _omitted(loaded))],
    )


def _title(document: Document) -> str:
    return next((one_line(block.text) for block in document.blocks if block.level == 1), "")


def _is_past(day: str | None, today: date) -> bool | None:
    with contextlib.suppress(ValueError):
        return date.fromisoformat((day or "")[:10]) < today
    return None


def _verifications(project: Project, files: Files) -> dict[str, dict[int, list[Verification]]]:
    """By the branch file's path, and then by the finding's number."""
    found: dict[str, dict[int, list[Verification]]] = defaultdict(dict)
    for path, model in files.items():
        if isinstance(model, topic_file.Verification) and model.branch:
            said = Verification(project.shown(path), model.verdict, one_line(model.explanation))
            for number in model.findings:
                found[model.branch[0]].setdefault(number, []).append(said)
    return found


def _wording(document: Document, entry: read.Conflict) -> set[str]:
    return {comparable(document[span]) for side in entry.positions for span in side.quotes}


def _conflict(
    path: str, document: Document, entry: read.Conflict, checked: dict[Span, CheckedQuote]
) -> Conflict:
    positions = {
        side.letter: [
            quote_of(checked.get(span) or CheckedQuote(span, document[span][1:-1], {}))
            for span in side.quotes
        ]
        for side in entry.positions
    }
    is_whole = len(positions) > 1 and all(positions.values())
    line, text = document.line_number(entry.span[0]), one_line(document[entry.span])
    return Conflict(path, line, positions if is_whole else {}, text.removeprefix("- "))


def _omitted(loaded: Loaded) -> str | None:
    """Why the report lacks the file's content, or a part of it."""
    if isinstance(loaded, Unreadable):
        return loaded.reason
    if isinstance(loaded, Branch):
        is_whole = loaded.findings_complete and not loaded.conflicts.all_unread
        if not is_whole or loaded.sources.unread:
            return "not all of it could be read as findings, conflicts and sources"
    elif isinstance(loaded, topic_file.Verification):
        numbers = loaded.branch[1].findings if loaded.branch else set()
        if not loaded.findings or not numbers.issuperset(loaded.findings):
            return "it names no finding that is in the report"
    return None
