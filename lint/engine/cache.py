"""Per-file results from earlier runs, as checksummed JSON outside the work tree."""

import contextlib
import json
import os
import sys
import time
import zlib
from functools import cache
from typing import Any

from research_lint.lint import __version__
from research_lint.lint.core.io import stamp, write_atomically
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.job import Job, Result

# A file changed this lately could change again without a new time stamp. FAT's tick is 2 seconds.
_SETTLED_NS = 2_100_000_000


def cache_folder() -> str:
    """platformdirs would say the same, but importing it takes a third of a cached run."""
    if chosen := os.environ.get("RESEARCH_LINT_CACHE_DIR"):
        return chosen
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    base = (
        os.environ.get("XDG_CACHE_HOME")
        or os.environ.get("LOCALAPPDATA")
        or os.path.expanduser(usual)
    )
    return os.path.join(base, "research-lint")


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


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
    """A file's stamp is taken before it is read, so an edit during a run spoils only its entry."""

    def __init__(self, root: str) -> None:
        self._file = os.path.join(cache_folder(), f"results-{_checksum(root):08x}.json")
        self._owner = f"{_code_key()} {root}"
        self._settled_before = time.time_ns() - _SETTLED_NS
        self._entries = self._load()
        self._keys: dict[str, str | None] = {}
        self._contexts: dict[tuple[str, str | None], str | None] = {}

    def _load(self) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError), open(self._file, "rb") as file:
            checksum, _, body = file.read().partition(b"\n")
            if int(checksum) == zlib.crc32(body):
                owner, entries = json.loads(body)
                return dict(entries) if owner == self._owner else {}
        return {}

    def _stamp(self, path: str) -> str | None:
        taken = stamp(path)
        if taken is None or taken[0] > self._settled_before or taken[1] > self._settled_before:
            return None
        return "%x %x %x %x" % taken  # noqa: UP031 (twice as quick, and this runs for every file)

    def _context(self, job: Job) -> str | None:
        """All that the result depends on, other than the file."""
        key = job.profile.key, job.source_index
        if key not in self._contexts:
            index = self._stamp(f"{job.root}/{job.source_index}") if job.source_index else ""
            self._contexts[key] = (
                None if index is None else f"{_checksum(job.profile.key):x} {index}"
            )
        return self._contexts[key]

    def get(self, job: Job) -> Result | None:
        own, context = self._stamp(job.absolute), self._context(job)
        key = (
            f"{own} {context} {_checksum(str(job.known)) if job.known else ''}"
            if own and context
            else None
        )
        self._keys[job.path] = key
        entry = self._entries.get(job.path)
        if entry is None or entry[0] != key:
            return None
        _, kind, baselined, violations = entry
        return Result(kind, tuple(map(Violation._make, violations)), baselined)

    def save(self, fresh: dict[str, Result], *, is_whole_project: bool) -> None:
        """Two runs at once each write a whole file, and the later one stays."""
        entries = self._entries
        if is_whole_project and not entries.keys() <= self._keys.keys():
            entries = {path: entry for path, entry in entries.items() if path in self._keys}
        new = {
            path: (key, result.kind, result.baselined, result.violations)
            for path, result in fresh.items()
            # Whether a file opens depends on who asks, so a violation with no line is found anew.
            if (key := self._keys[path]) and all(v.line for v in result.violations)
        }
        if not new and entries is self._entries:
            return
        body = json.dumps([self._owner, entries | new], separators=(",", ":")).encode()
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(self._file), mode=0o700, exist_ok=True)
            write_atomically(self._file, b"%d\n%s" % (zlib.crc32(body), body))
