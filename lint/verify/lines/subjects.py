"""Gives a `verify` run the subjects of V6, and the notes that cite a changed file."""

from collections import Counter
from collections.abc import Iterator

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.line_references.model import CheckedReferences, State, Verdict
from research_lint.lint.conventions.line_references.reader import find_references
from research_lint.lint.conventions.note import NOTES
from research_lint.lint.core.convention import Changes, Convention, Lookups, Model, Note
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import base_name, composed
from research_lint.lint.engine.load import readable
from research_lint.lint.engine.run import open_projects
from research_lint.lint.project.project import Project, is_repository
from research_lint.lint.verify.lines.judge import CitingNote, Judge
from research_lint.lint.verify.lines.paths import cited_name, looks_like_a_path

_SUBJECT = "line references"
_JUDGED: tuple[State, ...] = "in place", "moved", "changed", "past the end"
_NOT_JUDGED: dict[State, str] = {
    "uncommitted": "not committed in this repository",
    "unresolved": "not traced to lines of one tracked file",
    "no history": "without history",
}


def with_line_references(request: Request) -> tuple[Request, list[str]]:
    """The request with all that V6 needs, and the lines for the summary."""
    # This convention reads no file. It only widens what `--changed-since` and the hook cover.
    citing = Convention(_SUBJECT, NOTES, dependents=_citing_notes)
    registry = request.registry._replace(conventions=[*request.registry.conventions, citing])
    request = request._replace(registry=registry, use_workers=False)
    projects: dict[str, _ProjectReferences] = {}
    states: Counter[State] = Counter()
    for scope, checker in open_projects(request):
        project = scope.project
        paths = (path for path in scope.markdown_files() if _SUBJECT in project.profile(path))
        models = ((path, readable(checker.load(checker.file(path)))) for path in paths)
        notes = [_citing_note(path, model) for path, model in models if model]
        projects[project.root] = references = _ProjectReferences(project)
        for note, verdicts in zip(notes, references.verdicts(notes), strict=True):
            for placed, verdict in zip(note.references, verdicts, strict=True):
                states[verdict.state] += verdict.state in _JUDGED or looks_like_a_path(
                    placed.reference
                )

    def checked(note: Note) -> tuple[list[CheckedReferences], bool]:
        citing = _citing_note(note.file.path, note.model)
        (verdicts,) = projects[note.file.project.root].verdicts([citing])
        pairs = list(zip(citing.references, verdicts, strict=True))
        is_complete = all(
            verdict.state not in ("uncommitted", "no history") for verdict in verdicts
        )
        return [CheckedReferences(note.model.document, pairs)], is_complete

    return request._replace(subjects={**request.subjects, _SUBJECT: checked}), [*_summary(states)]


class _ProjectReferences:
    """Judges each text of a note once. The fixer asks again after each batch of edits."""

    def __init__(self, project: Project) -> None:
        self._judge = Judge(project) if is_repository(project.root) else None
        self._known: dict[tuple[str, str], list[Verdict]] = {}

    def verdicts(self, notes: list[CitingNote]) -> list[list[Verdict]]:
        if self._judge is None:
            return [[Verdict("uncommitted")] * len(note.references) for note in notes]
        if new := [note for note in notes if note.references and note[:2] not in self._known]:
            self._known.update(zip((note[:2] for note in new), self._judge.judge(new), strict=True))
        return [self._known.get(note[:2], []) for note in notes]


def _citing_note(path: str, model: Model) -> CitingNote:
    references = find_references(model)
    return CitingNote(path, model.document.text if references else "", references)


def _citing_notes(changes: Changes, project: Lookups) -> Iterator[str]:
    """The notes that cite lines of a changed file, or have it as a source, going by its name."""
    names = {composed(base_name(path)) for path in (*changes.present, *changes.deleted)}
    for path in changes.files_containing(names):
        if model := project.model(path):
            cited = {cited_name(placed.reference) for placed in find_references(model)}
            sources = {composed(base_name(model.document[span])) for span in model.plain_paths()}
            if not names.isdisjoint(cited | sources):
                yield path


def _summary(states: Counter[State]) -> Iterator[str]:
    if judged := sum(states[state] for state in _JUDGED):
        listed = _JUDGED if states["past the end"] else _JUDGED[:-1]
        counts = ", ".join(f"{states[state]} {state}" for state in listed)
        yield f"Traced {plural(judged, 'line reference')}: {counts}."
    if skipped := states.total() - judged:
        counts = ", ".join(
            f"{states[key]} {why}" for key, why in _NOT_JUDGED.items() if states[key]
        )
        yield f"Could not judge {plural(skipped, 'line reference')}: {counts}."
