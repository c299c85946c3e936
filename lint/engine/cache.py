"""Per-file results from earlier runs, as checksummed JSON outside the work tree."""

import contextlib
import os
import sys
import time
import zlib
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from research_lint.lint import __version__
from research_lint.lint.core.io import cache_folder, write_atomically
from research_lint.lint.core.paths import parent
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import Lookup

# A file changed this recently could change again and keep its time stamp. FAT's tick is 2 seconds.
_SETTLED_NS = 2_100_000_000
# Below this, reading and writing a large project's cache costs more than it saves.
_FEWEST_FILES = 10

Results = Mapping[str, tuple[Report, Collection[Lookup]]]
"""For each file, its report and the lookups of other files that the report rests on."""


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='surrogatepass')):x}"


@cache
def _code_key() -> str:
    """Installs from git may differ in code and not in version, so the sources' times count too."""
    package = sys.modules["research_lint.lint"].__path__[0]
    pending, stamps = [package, os.path.join(os.path.dirname(package), "rules")], []
    while pending:
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if entry.name.endswith(".py"):
                    stamps.append(entry.stat().st_mtime_ns)
                elif entry.name.isalpha():
                    pending.append(entry.path)
    return f"{__version__} {sum(stamps)}"


class Cache:
    """A file's stamp is taken before it is read, so an edit during a run spoils only its entry.

    An entry holds the file's key, the number of its group of lookups, and its report. Files of one
    folder mostly ask the same questions, so each distinct group is stored and asked again once.
    """

    def __init__(self, checker: Checker, paths: Collection[str]) -> None:
        self._checker, self._project = checker, checker.project
        request, root = self._project.request, self._project.root
        self.results: dict[str, tuple[Report, Collection[Lookup]]] = {}
        self._is_on = request.use_cache and not request.subjects and len(paths) >= _FEWEST_FILES
        if not self._is_on:
            return
        self._file = os.path.join(cache_folder(), f"results-{_checksum(root)}.json")
        self._owner = f"{_code_key()} {root}"
        self._options = f"{request.select} {request.ignore} {[*self._project.profiles.rules]}"
        self._settled_before = time.time_ns() - _SETTLED_NS
        self._folder_keys: dict[str, str] = {}
        self._keys = {path: self._key(path) for path in paths}
        self._groups, self._entries = self._load()
        valid: dict[int, list[Lookup] | None] = {}
        reports: dict[int, Report] = {}
        for path, key in self._keys.items():
            if (entry := self._entries.get(path)) and entry[0] == key:
                if (group := entry[1]) not in valid:
                    answers, lookups = self._groups[group]
                    lookups = [(question, about) for question, about in lookups]
                    valid[group] = lookups if self._answers(lookups) == answers else None
                if (asked := valid[group]) is not None:
                    if entry[2] not in reports:
                        reports[entry[2]] = self._counting(entry[2])
                    report = reports[entry[2]]
                    if entry[3] or entry[4]:
                        report = Report([*map(Violation._make, entry[4])], report.checked, entry[3])
                    self.results[path] = report, asked

    def _counting(self, place: int) -> Report:
        """A clean report that counts one file at `place` in `Checked`, or none at -1."""
        nouns = self._checker.nothing.checked.nouns
        return Report([], Checked.of(nouns, (int(n == place) for n in range(len(nouns)))))

    def _load(self) -> tuple[list[Any], dict[str, Any]]:
        import json

        with contextlib.suppress(OSError, ValueError), open(self._file, "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
            if int(checksum) == zlib.crc32(body):
                owner, *stored = json.loads(body)
                if owner == self._owner:
                    return stored[0], stored[1]
        return [], {}

    def _stamp(self, path: str) -> str | None:
        """None for a file that can't be cached."""
        try:
            status = os.stat(f"{self._project.root}/{path}")
        except OSError:
            return None
        times = status.st_mtime_ns, status.st_ctime_ns
        if max(times) > self._settled_before or not self._project.tree.is_on_disk(path):
            return None
        return "%x %x %x %x" % (*times, status.st_size, status.st_ino)  # noqa: UP031 (quicker)

    def _key(self, path: str) -> str | None:
        """All that a result rests on, other than lookups."""
        stamp, folder = self._stamp(path), parent(path)
        if folder not in self._folder_keys:
            settings = self._project.settings(folder)
            self._folder_keys[folder] = _checksum(settings.key + self._options)
        known = self._checker.baselines.skipped(path)
        if stamp is None or path in self._project.earlier:
            return None
        return f"{stamp} {self._folder_keys[folder]} {_checksum(str(known)) if known else ''}"

    def _answers(self, lookups: Collection[Lookup]) -> str | None:
        """A checksum of what the lookups give now. None if a file that was read isn't settled."""
        tree, answers = self._project.tree, []
        for question, path in lookups:
            answer: object = tree.kind(path := tree.spelling(path))
            if question == "entries":
                answer = sorted(tree.entries(path).items())
            elif question == "settings":
                answer = self._project.settings(path).key
            elif question == "read" and answer and not (answer := self._stamp(path)):
                return None
            answers.append(answer)
        return _checksum(str(answers))

    def save(self, fresh: Results, *, is_whole_project: bool) -> None:
        """Two runs at once each write a whole file, and the later one stays."""
        if not self._is_on:
            return
        entries = {
            p: e for p, e in self._entries.items() if p in self._keys or not is_whole_project
        }
        has_changed = len(entries) < len(self._entries)
        numbers: dict[frozenset[Lookup], int] = {}
        for path, (report, asked) in fresh.items():
            if (group := frozenset(asked)) not in numbers:
                numbers[group] = len(self._groups)
                self._groups.append((self._answers(lookups := sorted(group)), lookups))
            # Whether a file opens depends on who asks, so a violation with no line is found anew.
            is_steady = not report.unchecked and all(v.line for v in report.violations)
            if is_steady and self._keys[path] and self._groups[numbers[group]][0]:
                place = report.checked.index(1) if any(report.checked) else -1
                found = [violation._replace(change=None) for violation in report.violations]
                entries[path] = [self._keys[path], numbers[group], place, report.baselined, found]
                has_changed = True
        if has_changed:
            self._write(entries)

    def _write(self, entries: dict[str, Any]) -> None:
        import json

        used = {old: new for new, old in enumerate({entry[1] for entry in entries.values()})}
        entries = {path: [e[0], used[e[1]], *e[2:]] for path, e in entries.items()}
        stored = self._owner, [self._groups[old] for old in used], entries
        body = json.dumps(stored, separators=(",", ":")).encode()
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(self._file), mode=0o700, exist_ok=True)
            write_atomically(self._file, b"%d\n%s" % (zlib.crc32(body), body))
