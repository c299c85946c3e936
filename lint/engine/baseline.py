"""The baseline file: violations that a team has chosen to live with, one JSON object a line."""

import json
import os
from collections import defaultdict
from collections.abc import Container, Iterable

from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.job import Known

FORMAT_VERSION = 1
_MARK = "research-lint-baseline"
_KEYS = ("path", "rule", "fingerprint")

Baseline = dict[str, Known]


def read_baseline(file: str) -> Baseline:
    try:
        with open(file, encoding="utf-8-sig") as stream:
            lines = [(n, line) for n, line in enumerate(stream, 1) if line.strip()]
    except (OSError, UnicodeDecodeError) as error:
        cause = reason(error) if isinstance(error, OSError) else "it is not UTF-8"
        raise UsageError(f"can't read the baseline {file}: {cause}") from error
    version = _object(lines[0][1]).get(_MARK) if lines else None
    if version is None:
        raise UsageError(
            f'{file} is not a baseline: expected {{"{_MARK}": {FORMAT_VERSION}}} first'
        )
    if version != FORMAT_VERSION:
        raise UsageError(
            f"the baseline {file} has format {version}: upgrade research-lint to read it"
        )
    entries = defaultdict(list)
    for number, line in lines[1:]:
        if not (entry := _entry(_object(line))):
            raise UsageError(
                f"the baseline {file} is broken on line {number}: "
                "expected a JSON object with a path, a rule and a fingerprint"
            )
        entries[entry[0]].append(entry[1:])
    return {path: tuple(known) for path, known in entries.items()}


def _entry(item: dict[str, object]) -> tuple[str, str, str] | None:
    path, rule, fingerprint = map(item.get, _KEYS)
    if isinstance(path, str) and isinstance(rule, str) and isinstance(fingerprint, str):
        return path, rule, fingerprint
    return None


def _object(line: str) -> dict[str, object]:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def write_baseline(file: str, violations: Iterable[Violation], rules: Container[str]) -> int:
    """Record the violations of `rules`, and keep other rules' entries. Returns how many.

    `check` and `verify` run different rules, and share one file. Paths are relative to the root.
    """
    from research_lint.lint.core.io import write_atomically

    recorded = [(v.path, v.rule, v.fingerprint) for v in violations if v.rule in rules]
    try:
        kept = [entry for entry in _entries_in(file) if entry[1] not in rules]
        objects: list[dict[str, object]] = [{_MARK: FORMAT_VERSION}]
        objects += [dict(zip(_KEYS, entry, strict=True)) for entry in sorted(recorded + kept)]
        write_atomically(file, "".join(f"{json.dumps(item)}\n" for item in objects).encode())
    except OSError as error:
        raise UsageError(f"can't write the baseline {file}: {reason(error)}") from error
    return len(recorded)


def _entries_in(file: str) -> list[tuple[str, str, str]]:
    """Broken lines are passed over: writing the file anew is how a merge conflict is mended."""
    if not os.path.exists(file) or not os.path.getsize(file):
        return []
    with open(file, encoding="utf-8-sig", errors="replace") as stream:
        objects = [_object(line) for line in stream if line.strip()]
    if not objects or objects[0].get(_MARK) != FORMAT_VERSION:
        raise UsageError(
            f"{file} is not a baseline of format {FORMAT_VERSION}, so it was left as it is"
        )
    return [entry for entry in map(_entry, objects) if entry]
