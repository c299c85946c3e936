"""Resolves the notes that a merge, rebase or cherry-pick has left in conflict, and stages them."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch import source_index
from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.core.convention import Unreadable
from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import read_bytes, rewrite
from research_lint.lint.core.paths import base_name, is_markdown, parent
from research_lint.lint.core.terminal import shell_word
from research_lint.lint.engine.load import RecordedLookups
from research_lint.lint.project import git
from research_lint.lint.writers.merge import references
from research_lint.lint.writers.merge.branch import FINDING
from research_lint.lint.writers.merge.commits import Commits, find_commits
from research_lint.lint.writers.merge.index import rebuild
from research_lint.lint.writers.merge.layout import OURS, UnmergeableError
from research_lint.lint.writers.merge.lines import Markers, merge_lines
from research_lint.lint.writers.merge.note import Merged
from research_lint.lint.writers.merge.records import merge_records
from research_lint.lint.writers.merge.repository import Repository

_Stages = list[git.Entry | None]
_NO_NOTE = "it is not a log, a branch file, a `_sources.md`, the lock or a baseline on both sides"


class Resolver(Repository):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self.is_conflict_left = False
        self._request = request
        self._renumbered: dict[Commits, dict[str, Mapping[int, int]]] = defaultdict(dict)
        self._stale_indexes: set[str] = set()

    def run(self) -> Iterator[str]:
        """Yields a line for each thing that was done, or that is left to do."""
        conflicts = self._conflicts(self._request.paths)
        # Notes are checked against the baseline, and an index is rebuilt from the branch files.
        for name in sorted(conflicts, key=lambda n: (is_markdown(n), base_name(n) == SOURCE_INDEX)):
            yield from self._attempt(name, self._resolve(name, conflicts[name]))
        for name in sorted(self._stale_indexes - self._conflicts(()).keys() - conflicts.keys()):
            yield from self._attempt(name, self._update_index(name))
        for commits, notes in self._renumbered.items():
            for name in references.changed_by_them(self.root, commits):
                yield from self._attempt(name, self._follow(name, commits, notes))
        if not conflicts:
            yield from list(self._staged_markers()) or ["No file is in conflict."]

    def _attempt(self, name: str, steps: Iterator[str]) -> Iterator[str]:
        try:
            yield from (f"{self.shown(name)}: {line}" for line in steps)
        except (UnmergeableError, OSError, UnicodeError) as error:
            self.is_conflict_left = True
            why = reason(error) if isinstance(error, OSError) else error
            yield f"{self.shown(name)}: not resolved: {why}"

    def _git(self, *arguments: str, paths: Sequence[str], ok: Sequence[int] = (0,)) -> list[str]:
        """The records that git prints for the user's `paths`, or else for the whole repository."""
        folder = self._request.cwd if paths else self.root
        command = "--literal-pathspecs", *arguments, "--full-name", "-z", "--", *paths
        return git.records(git.run(folder, *command, ok=ok))

    def _conflicts(self, paths: Sequence[str]) -> dict[str, _Stages]:
        found: dict[str, _Stages] = defaultdict(lambda: [None, None, None])
        for record in self._git("ls-files", "--unmerged", paths=paths):
            fields, _, name = record.partition("\t")
            entry = git.Entry(*fields.split())
            found[name][int(entry.stage) - 1] = entry
        return found

    def _resolve(self, name: str, stages: _Stages) -> Iterator[str]:
        if not all(stages[OURS:]):
            raise UnmergeableError("one side deleted or moved it")
        if any(e and e.mode in (git.SYMLINK, git.SUBMODULE) for e in stages):
            raise UnmergeableError(_NO_NOTE)
        # With the filters, the versions have the line ends that the file on disk has.
        read = "cat-file", "--filters", f"--path={name}"
        texts = [os.fsencode(git.run(self.root, *read, e.object)) if e else b"" for e in stages]
        now = self._read(name)
        markers = Markers.of(self.root, name).labelled_as(now)
        if is_markdown(name):
            merged = self.merge(name, texts, markers)
        else:
            merged = Merged(records, True, {}, []) if (records := merge_records(texts)) else None
        if not merged:
            raise UnmergeableError(_NO_NOTE)
        data, remarks = merged.data, merged.summary()
        if merged.is_clean and base_name(name) == SOURCE_INDEX:
            data, remarks = self._rebuilt(name, data)
        if not self._is_untouched(name, now, markers, [merged.data, data], texts):
            raise UnmergeableError(
                "someone has begun to resolve it. Finish that, or drop those edits with"
                f" `git checkout --merge {shell_word(self.shown(name))}` and run this again"
            )
        if data != now:
            rewrite(f"{self.root}/{name}", now, data)
        yield from remarks
        objects, commits = [e.object if e else None for e in stages], None
        if any(merged.renumbered.values()):
            commits = find_commits(self.root, name, objects)
            yield from references.left_in_other_files(self, commits, name, merged.renumbered)
        if not merged.is_clean:
            raise UnmergeableError("both sides changed the same text, where the markers are")
        self._stage(name)
        yield "resolved and staged"
        if FINDING in merged.renumbered:
            index = source_index(RecordedLookups(self.checker), parent(self.path(name)))
            self._stale_indexes |= {self.name(index)} if index else set()
        if commits and (numbers := references.public_numbers(merged.renumbered)):
            self._renumbered[commits][self.path(name)] = numbers

    def _is_untouched(
        self, name: str, now: bytes, markers: Markers, ours: list[bytes], texts: list[bytes]
    ) -> bool:
        """Whether the file is still as git, or our driver, left it. Labels and style may differ."""
        sides = markers.sides(now)
        if sides in map(markers.sides, [*ours, merge_lines(self.root, texts, markers)[0]]):
            return True
        # git may have cut the conflict elsewhere. Since version 2.34 it keeps what it wrote.
        kept = git.run(self.root, "cat-file", "--filters", f"AUTO_MERGE:{name}", ok=(0, 128))
        return now == os.fsencode(kept)

    def _rebuilt(self, name: str, data: bytes) -> tuple[bytes, list[str]]:
        listed = git.run(
            self.root, "--literal-pathspecs", "ls-files", "-z", "--", parent(name) or "."
        )
        names = (n for n in git.records(listed) if is_markdown(n) and self._exists(n))
        files = {self.path(n): read_bytes(f"{self.root}/{n}") for n in names}
        return rebuild(self.checker, self.path(name), data, files)

    def _update_index(self, name: str) -> Iterator[str]:
        data, remarks = self._rebuilt(name, now := self._read(name))
        yield from remarks
        yield from self._update(name, now, data)

    def _follow(
        self, name: str, commits: Commits, notes: Mapping[str, Mapping[int, int]]
    ) -> Iterator[str]:
        if base_name(name) != SOURCE_INDEX and self._exists(name):
            now = read_bytes(f"{self.root}/{name}")
            yield from self._update(name, now, references.follow(self, commits, name, now, notes))

    def _update(self, name: str, now: bytes, data: bytes) -> Iterator[str]:
        """Write a file that wasn't in conflict. Stage it, unless it has other unstaged edits."""
        if data != now:
            status = "--literal-pathspecs", "status", "--porcelain", "--ignored", "--", name
            is_staged = git.run(self.root, *status)[1:2] in ("", " ")
            rewrite(f"{self.root}/{name}", now, data)
            if is_staged:
                self._stage(name)
            yield "updated and staged" if is_staged else "updated, but not staged"

    def _staged_markers(self) -> Iterator[str]:
        """E1 sends people here also after they have staged or committed a file with markers."""
        paths = self._request.paths
        for name in filter(
            is_markdown, self._git("grep", "-le", "^<<<<<<<", paths=paths, ok=(0, 1))
        ):
            loaded = self.checker.load(self.checker.file(self.path(name)))
            if isinstance(loaded, Unreadable) and not isinstance(loaded.at, str):
                self.is_conflict_left = True
                yield (
                    f"{self.shown(name)}: has markers, but git no longer has it in conflict. Before"
                    f" the commit, `git checkout --merge {shell_word(self.shown(name))}` brings"
                    " the conflict back. After it, resolve the markers by hand"
                )

    def _exists(self, name: str) -> bool:
        return os.path.isfile(f"{self.root}/{name}")

    def _read(self, name: str) -> bytes:
        if why := self.project.why_not_writable(self.path(name)):
            raise UnmergeableError(why)
        return read_bytes(f"{self.root}/{name}")

    def _stage(self, name: str) -> None:
        git.run(self.root, "update-index", "--", name)
