"""The baseline file: violations that a team has chosen to live with, one JSON object a line."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.json_lines import objects_in
from research_lint.lint.core.paths import composed, parent, relocate
from research_lint.lint.core.violation import Violation
from research_lint.lint.project.project import Project
from research_lint.lint.project.scope import Scope

FORMAT_VERSION = 1
_MARK = "research-lint-baseline"
_KEYS = ("path", "rule", "fingerprint")

Entry = tuple[str, str, str]
"""A path, a rule and a fingerprint."""
Known = tuple[tuple[str, str], ...]
"""The rule and fingerprint of each entry for one path."""


class Baselines:
    """The baselines of one project. Folders with settings of their own may name different ones."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_file: dict[str, dict[str, Known]] = {}

    def file_for(self, folder: str) -> str | None:
        project = self._project
        file: str | None = project.request.baseline or project.settings(folder).values["baseline"]
        return file

    def entries_in(self, file: str | None) -> dict[str, Known]:
        if file and file not in self._by_file:
            by_path = defaultdict(list)
            # With `--no-baseline` the entries still follow moves, but the file need not be there.
            errors = (UsageError,) if self._project.request.no_baseline else ()
            with contextlib.suppress(*errors):
                for entry in self._read(file):
                    by_path[composed(entry[0])].append(entry[1:])
            self._by_file[file] = {path: tuple(known) for path, known in by_path.items()}
        return self._by_file[file] if file else {}

    def recorded(self, path: str) -> Known:
        path = self._project.tree.origin(path)
        entries = self.entries_in(self.file_for(parent(path)))
        if not entries:
            return ()
        # A file behind a research symlink may be recorded under its real name.
        links = self._project.tree.followed
        real = self._project.path_of(relocate(path, links)) if links else None
        return entries.get(composed(path)) or entries.get(composed(real or path), ())

    def skipped(self, path: str) -> Known:
        return () if self._project.request.no_baseline else self.recorded(path)

    def _read(self, file: str) -> list[Entry]:
        try:
            return list(parse(file, self._project.read(file).decode("utf-8-sig")))
        except (OSError, UnicodeDecodeError) as error:
            cause = reason(error) if isinstance(error, OSError) else "it is not UTF-8"
            raise UsageError(f"can't read the baseline {file}: {cause}") from error


def split_known(found: list[Violation], known: Known) -> tuple[list[Violation], list[Violation]]:
    """The new violations, and those in the baseline. Each entry skips one violation."""
    if not known:
        return found, []
    left = Counter(known)
    new: list[Violation] = []
    old: list[Violation] = []
    for violation in found:
        entry = violation.rule, violation.fingerprint
        left[entry] -= 1
        (old if left[entry] >= 0 else new).append(violation)
    return new, old


def is_judged(scope: Scope, path: str, rule: str) -> bool:
    """Whether the run would have found the violation of an entry, if that were still there."""
    project = scope.project
    if not scope.reaches(path := project.tree.spelling(path)):
        return False
    profile = project.profile(path, is_folder=project.tree.kind(path) not in ("file", None))
    rules = (one for subject, some in profile.items() if subject != "history" for one in some)
    return any(one.id == rule and one.command == project.request.command for one in rules)


def parse(file: str, text: str, *, skip_broken_lines: bool = False) -> Iterator[Entry]:
    objects = objects_in(text)
    version = objects[0][1].get(_MARK) if objects else None
    if version is None:
        raise UsageError(
            f'{file} is not a baseline: expected {{"{_MARK}": {FORMAT_VERSION}}} first'
        )
    if version != FORMAT_VERSION:
        raise UsageError(
            f"the baseline {file} has format {version}: upgrade research-lint to read it"
        )
    for number, item in objects[1:]:
        path, rule, fingerprint = map(item.get, _KEYS)
        if isinstance(path, str) and isinstance(rule, str) and isinstance(fingerprint, str):
            yield path, rule, fingerprint
        elif not skip_broken_lines:
            raise UsageError(
                f"the baseline {file} is broken on line {number}: "
                "expected a JSON object with a path, a rule and a fingerprint"
            )


def serialise(entries: Iterable[Entry]) -> bytes:
    import json

    objects = [
        {_MARK: FORMAT_VERSION},
        *(dict(zip(_KEYS, e, strict=True)) for e in sorted(entries)),
    ]
    return "".join(f"{json.dumps(item)}\n" for item in objects).encode()


def write_baseline(file: str, found: list[tuple[Scope, list[Violation]]]) -> tuple[int, int]:
    """Replace the entries that the run judged, and keep all others.

    Returns how many violations were recorded, and how many entries were dropped.
    """
    from research_lint.lint.core.io import locked, write_atomically

    recorded = [
        (v.path, v.rule, v.fingerprint)
        for scope, violations in found
        for v in violations
        if is_judged(scope, v.path, v.rule)
    ]
    try:
        with locked(file):
            text = ""
            with contextlib.suppress(FileNotFoundError), open(file, "rb") as stream:
                text = stream.read().decode("utf-8-sig", errors="replace")
            # Writing the file again is how a merge conflict in it is resolved.
            old = Counter(parse(file, text, skip_broken_lines=True) if text else ())
            kept = [e for e in old.elements() if not any(is_judged(s, *e[:2]) for s, _ in found)]
            write_atomically(file, serialise(recorded + kept))
    except OSError as error:
        raise UsageError(f"can't write the baseline {file}: {reason(error)}") from error
    return len(recorded), (old - Counter(recorded + kept)).total()
