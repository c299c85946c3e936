"""Judges references: what did the lines hold when they were cited, and where is that text now?"""

import errno
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from research_lint.lint.conventions.line_references.model import State, Verdict
from research_lint.lint.conventions.line_references.reader import Placed, Reference
from research_lint.lint.core import limits
from research_lint.lint.core.errors import reason
from research_lint.lint.core.paths import base_name, composed, posix
from research_lint.lint.project import git
from research_lint.lint.project.hook import pushed_commit
from research_lint.lint.project.project import Project
from research_lint.lint.verify.lines import paths
from research_lint.lint.verify.lines.alignment import align, only_start
from research_lint.lint.verify.lines.history import History, Revision, Version
from research_lint.lint.verify.lines.origins import Origin, find_origins

_SHALLOW = "this clone is shallow. Fetch the history with `git fetch --unshallow`"
_PARTIAL = "git lacks old versions in this clone. Use a full clone, or run without --offline"


class CitingNote(NamedTuple):
    path: str
    text: str
    references: list[Placed]


class _Reading(NamedTuple):
    """A version of a file that the reference may describe."""

    file: paths.Resolved
    blob: str


class _Citation(NamedTuple):
    note: str
    reference: Reference
    origin: Origin
    readings: list[_Reading | None]
    """The file in the origin's commit, and then in that commit's parents."""


class Judge:
    """For one repository. It keeps what git says, so a note can be judged again after a fix."""

    def __init__(self, project: Project) -> None:
        self._project, self._root = project, project.root
        self._pushed = pushed_commit() if project.request.pre_commit else None
        self._revisions: dict[str, list[Revision]] = {}
        self._new_names: dict[str, str] = {}
        self._lines = lru_cache(maxsize=256)(self._read_lines)
        self._alignment = lru_cache(maxsize=64)(
            lambda blob, path: align(self._lines(blob), self._lines_now(path))
        )

    def judge(self, notes: Sequence[CitingNote]) -> list[list[Verdict]]:
        """The verdicts of each note's references. Give all the notes at once, for speed."""
        try:
            citations = self._citations(notes)
            self._follow_renames([citation for note in citations for citation in note if citation])
        except (git.GitError, OSError) as error:
            return [[_not_judged(error)] * len(note.references) for note in notes]
        return [
            [
                self._verdict(note.path, placed.reference, citation)
                for placed, citation in zip(note.references, cited, strict=True)
            ]
            for note, cited in zip(notes, citations, strict=True)
        ]

    @cached_property
    def _heads(self) -> list[str]:
        """The commits that the files in hand come from: none before the first, two in a merge."""
        names = [self._pushed] if self._pushed else ["HEAD", "MERGE_HEAD"]
        return git.run(self._root, "rev-parse", "--revs-only", *names).split()

    @cached_property
    def _history(self) -> History:
        return History(self._root, self._heads)

    @cached_property
    def _committed(self) -> list[dict[str, git.Entry]]:
        return [git.commit_entries(self._root, head) for head in self._heads]

    @cached_property
    def _tracked(self) -> Mapping[str, git.Entry]:
        return self._committed[0] if self._pushed else git.index(self._root)

    @cached_property
    def _tracked_names(self) -> dict[str, list[str]]:
        """The paths that have each base name."""
        found: dict[str, list[str]] = {}
        for path in self._tracked:
            found.setdefault(composed(base_name(path)), []).append(path)
        return found

    @cached_property
    def _unstaged(self) -> set[str]:
        changes = () if self._pushed else git.changes(self._root)
        return {change.old_path for change in changes}

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        changes = () if self._pushed or not self._heads else git.changes(self._root, "HEAD")
        return {old: new for old, _, new in changes if new and new != old}

    def _citations(self, notes: Sequence[CitingNote]) -> list[list[_Citation | None]]:
        """None for a reference that is not committed."""
        origins = self._origins(notes)
        wanted = defaultdict(set)
        cited = [
            (origin, paths.cited_name(placed.reference))
            for note, found in zip(notes, origins, strict=True)
            for placed, origin in zip(note.references, found, strict=True)
            if origin
        ]
        for origin, name in sorted(cited, key=lambda pair: pair[0].revision.order):
            for commit in _commits_described(origin):
                wanted[commit].add(name)
        self._history.load_files(wanted)
        return [self._resolved(*pair) for pair in zip(notes, origins, strict=True)]

    def _origins(self, notes: Sequence[CitingNote]) -> list[list[Origin | None]]:
        old_names = {composed(new): old for old, new in self._uncommitted_renames.items()}
        committed = []
        for note in notes:
            real = self._project.path_of(posix(os.path.realpath(self._project.absolute(note.path))))
            names = {real or "", composed(real or ""), old_names.get(composed(real or ""), "")}
            found = ((name, entries.get(name)) for entries in self._committed for name in names)
            committed.append([Version(name, entry.object) for name, entry in found if entry])
        if new := {path for note in committed for path, _ in note} - self._revisions.keys():
            self._revisions = self._history.revisions(new | self._revisions.keys())
        origins = []
        for note, versions in zip(notes, committed, strict=True):
            places = [(line, position) for line, position, _ in note.references]
            by_place = find_origins(note.text, places, versions, self._revisions, self._read_blob)
            origins.append([by_place.get(place) for place in places])
        return origins

    def _resolved(self, note: CitingNote, origins: list[Origin | None]) -> list[_Citation | None]:
        named = paths.named_in(note.text)

        def reading(origin: Origin, commit: str) -> _Reading | None:
            files = self._history.files(commit, paths.cited_name(origin.written))
            file = paths.resolve(origin.written, origin.revision.path, files, named)
            return file and _Reading(file, files[file.path])

        return [
            origin
            and _Citation(
                note.path,
                reference,
                origin,
                [reading(origin, commit) for commit in _commits_described(origin)],
            )
            for (_, _, reference), origin in zip(note.references, origins, strict=True)
        ]

    def _follow_renames(self, citations: list[_Citation]) -> None:
        gone = [
            (reading.file.path, citation.origin.revision.commit)
            for citation in citations
            for reading in filter(None, citation.readings)
            if not self._exists(reading.file.path) and reading.file.path not in self._new_names
        ]
        if gone:
            names, commits = map(set, zip(*gone, strict=True))
            self._new_names |= dict.fromkeys(names, "") | self._history.new_names(names, commits)

    def _exists(self, path: str) -> bool:
        if path not in self._tracked or not self._tracked[path].mode.startswith("100"):
            return False
        tree = self._project.tree
        return path not in self._unstaged or tree.kind(tree.spelling(path)) == "file"

    def _path_now(self, path: str) -> str:
        """Empty if the file was deleted."""
        seen = {""}
        while path not in seen and not self._exists(path):
            seen.add(path)
            is_deletion_committed = any(path not in head for head in self._committed)
            earlier = self._new_names.get(path, "") if is_deletion_committed else ""
            path = self._uncommitted_renames.get(path, earlier)
        return "" if path in seen else path

    def _verdict(self, note: str, reference: Reference, citation: _Citation | None) -> Verdict:
        try:
            verdict = self._traced(citation) if citation else Verdict("uncommitted")
            if verdict.state in ("uncommitted", "unresolved"):
                return self._past_the_end(note, reference) or verdict
        except (git.GitError, OSError) as error:
            return _not_judged(error)
        return verdict

    def _past_the_end(self, note: str, reference: Reference) -> Verdict | None:
        """For lines that the file has neither now nor in the last commit."""
        namesakes = self._tracked_names.get(paths.cited_name(reference), ())
        file = paths.resolve(reference, note, namesakes, ())
        if not file or not self._exists(file.path):
            return None
        entries = filter(None, (head.get(file.path) for head in self._committed))
        versions = self._lines_now(file.path), *(self._lines(entry.object) for entry in entries)
        if max(reference.target.lines)[0] <= max(map(len, versions)):
            return None
        return Verdict(
            "past the end", file=file.path, is_file_guessed=file.is_guess, length=len(versions[0])
        )

    def _traced(self, citation: _Citation) -> Verdict:
        reference, revision = citation.reference, citation.origin.revision
        if self._history.is_cut_off(revision):
            is_ours = paths.cited_name(reference) in self._tracked_names
            if is_ours or "/" in reference.target.path:
                return Verdict("no history", cause=_SHALLOW)
        own, *before = (r and self._compare(citation, r) for r in citation.readings)
        verdicts = [verdict for verdict in (own, *before) if verdict]
        if not verdicts:
            return Verdict("unresolved")
        # Without `own`, the note's commit removed the lines: the note records what it removed.
        if not own or any(verdict.state == "in place" for verdict in verdicts):
            return Verdict("in place")
        return own._replace(commit=revision.commit, is_version_guessed=len(set(verdicts)) > 1)

    def _compare(self, citation: _Citation, reading: _Reading) -> Verdict | None:
        """None if that version doesn't have the cited lines."""
        old, reference = self._lines(reading.blob), citation.reference
        if not all(first <= min(last, len(old)) for first, last in reference.target.lines):
            return None
        path = self._path_now(reading.file.path)
        verdict = Verdict("changed", file=path, is_file_guessed=reading.file.is_guess)
        if not path:
            return verdict
        found = [self._shift(reading.blob, path, a - 1, b) for a, b in reference.target.lines]
        shifts = tuple(shift for shift in found if shift is not None)
        if len(shifts) < len(found):
            return verdict
        new_path = paths.rewritten(reference, citation.note, reading.file, path)
        state: State = "moved" if new_path or any(shifts) else "in place"
        return verdict._replace(state=state, shifts=shifts, new_path=new_path)

    def _shift(self, blob: str, path: str, start: int, stop: int) -> int | None:
        """How far the lines have moved. None if they changed, or if their place is unclear."""
        old, new = self._lines(blob), self._lines_now(path)
        block = old[start:stop]
        if new[start : start + len(block)] == block:
            return 0
        pairs = self._alignment(blob, path)
        shifts = {pairs[n] - n if n in pairs else None for n in range(start, start + len(block))}
        if len(shifts) == 1 and None not in shifts:
            return shifts.pop()
        # Lines that each occur several times may still occur only once together.
        at = only_start(block, new) if len(block) > 1 else None
        return None if at is None or only_start(block, old) is None else at - start

    def _lines_now(self, path: str) -> list[str]:
        """git's own copy is used where it can be, since a filter may alter the one on disk."""
        if path in self._unstaged:
            return self._lines(path, is_blob=False)
        return self._lines(self._tracked[path].object)

    def _read_lines(self, name: str, *, is_blob: bool = True) -> list[str]:
        """Indentation and line ends don't count as text."""
        tree = self._project.tree
        data = self._read_blob(name) if is_blob else tree.read(tree.spelling(name))
        if len(data) > limits.FILE_BYTES:
            raise OSError(errno.EFBIG, f"the file is larger than {limits.FILE_BYTES >> 20} MiB")
        text = data.decode("utf-8-sig", "surrogateescape")
        return [line.strip() for line in text.removesuffix("\n").split("\n")] if text else []

    def _read_blob(self, blob: str) -> bytes:
        try:
            return git.read_object(self._root, blob)
        except OSError as error:
            raise git.GitError(_PARTIAL) from error


def _not_judged(error: Exception) -> Verdict:
    return Verdict("no history", cause=reason(error) if isinstance(error, OSError) else str(error))


def _commits_described(origin: Origin) -> list[str]:
    """A note is often committed with the change that it led to, and describes the code before."""
    return [origin.revision.commit, *(() if origin.is_update else origin.revision.parents)]
