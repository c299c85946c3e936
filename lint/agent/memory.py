"""What one agent's writes brought about, kept in the user's cache between calls of the hook.

Each write has files of its own, written whole, so calls that run at once need no lock.
"""

import contextlib
import json
import os
import time
from hashlib import sha256
from typing import Any, NamedTuple

from research_lint.lint.agent.event import Event
from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.io import cache_folder, write_atomically

_KEPT_SECONDS = 7 * 24 * 60 * 60

Key = tuple[str, str, str]
"""A violation's absolute path, rule and fingerprint, which survive lines moving around it."""


class Write(NamedTuple):
    cwd: str
    file: str
    errors: list[Key]
    """Those that it brought about."""
    alike: list[Key]
    """Older errors with the same keys, such as a second copy of one wrong line."""


class Memory:
    def __init__(self, event: Event) -> None:
        self._folder = os.path.join(cache_folder(), "agents")
        self._prefix = os.path.join(self._folder, _digest(event.agent))
        self._before = f"{self._prefix}-{_digest((event.file, event.tool_use))}.before"

    def note_before(self, violations: list[Key]) -> None:
        if violations:
            self._save(self._before, violations)
        else:
            _remove(self._before)

    def take_before(self) -> list[Key]:
        violations = _keys(_load(self._before))
        _remove(self._before)
        return violations

    def note_write(self, write: Write) -> None:
        self._save(f"{self._prefix}-{os.urandom(8).hex()}.write", write)

    def writes(self) -> dict[str, Write]:
        """Each by the name that `forget` takes. A damaged record is passed over."""
        writes = {}
        for name in self._sweep():
            if name.startswith(self._prefix) and name.endswith(".write"):
                match _load(name):
                    case [str(cwd), str(file), errors, alike]:
                        writes[name] = Write(cwd, file, _keys(errors), _keys(alike))
        return writes

    def forget(self, names: list[str]) -> None:
        for name in names:
            _remove(name)

    def _save(self, name: str, value: object) -> None:
        try:
            os.makedirs(self._folder, mode=0o700, exist_ok=True)
            write_atomically(name, json.dumps(value).encode())
        except OSError as error:
            raise UsageError(
                f"can't keep track of the agent's writes in {self._folder}: {reason(error)}. "
                "Set RESEARCH_LINT_CACHE_DIR to a folder that can be written"
            ) from error
        self._sweep()

    def _sweep(self) -> list[str]:
        """Remove what sessions that were cut short have left, and list the rest."""
        kept = []
        oldest = time.time() - _KEPT_SECONDS
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if entry.stat().st_mtime < oldest:
                        os.unlink(entry.path)
                    else:
                        kept.append(entry.path)
        return kept


def _digest(parts: tuple[str, str]) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:20]


def _load(name: str) -> Any:
    with contextlib.suppress(OSError, ValueError), open(name, "rb") as file:
        return json.load(file)
    return None


def _keys(value: Any) -> list[Key]:
    try:
        return [(str(path), str(rule), str(fingerprint)) for path, rule, fingerprint in value]
    except (TypeError, ValueError):
        return []


def _remove(name: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(name)
