"""What the hook remembers about one agent between calls, in the user's cache.

Each record is a file that is written whole, so calls that run at once need no lock. An event may
arrive twice, from two settings files, so a tool call's records stay until the agent stops.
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
    """The errors that it caused."""
    alike: list[Key]
    """Older errors with the same keys, such as a second copy of one wrong line."""


class Memory:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._folder = os.path.join(cache_folder(), "agents")
        self._prefix = os.path.join(self._folder, _digest(event.agent))

    def note_before(self, file: str, violations: list[Key]) -> None:
        name = self._name("before", file, self._event.call)
        if violations:
            self._save(name, violations)
        else:
            _remove(name)

    def before(self, file: str) -> list[Key]:
        """The violations that `file` had before this tool call."""
        return _keys(_load(self._name("before", file, self._event.call)))

    def note_write(self, write: Write) -> None:
        self._save(self._name("write", write), write)

    def take_writes(self) -> list[Write]:
        """The writes that caused errors, which are then forgotten. A damaged record is skipped."""
        writes = []
        for name in self._sweep():
            if name.startswith(self._prefix) and name.endswith((".write", ".before")):
                match _load(name):
                    case [str(cwd), str(file), errors, alike]:
                        writes.append(Write(cwd, file, _keys(errors), _keys(alike)))
                _remove(name)
        return writes

    def was_held_back(self) -> bool:
        """Whether we have blocked a stop since the agent was last given a task."""
        name = self._name("held")
        if self._event.follows_blocked_stop:
            return os.path.exists(name)
        # A new task has begun, unless this is the very stop that we blocked, sent again.
        if _load(name) != _digest(self._event.fields):
            _remove(name)
        return False

    def note_held_back(self) -> None:
        self._save(self._name("held"), _digest(self._event.fields))

    def _name(self, kind: str, *parts: object) -> str:
        return f"{self._prefix}-{_digest(parts)}.{kind}"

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
        """Remove the records that have expired, and list the rest."""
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


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:20]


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
