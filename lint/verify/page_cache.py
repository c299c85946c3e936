"""What earlier runs fetched and found, in one checksummed file for each URL, outside the work tree.

A cache that can't be read or written is the same as none.
"""

import contextlib
import gzip
import json
import os
import time
import zlib
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.core.io import cache_folder, write_atomically
from research_lint.lint.verify.download import Download
from research_lint.lint.verify.model import Page, SourceError

KEPT_SECONDS = 24 * 60 * 60
RECENT_SECONDS = 15 * 60
SEARCHES_KEPT_SECONDS = 30 * KEPT_SECONDS
_DAMAGED = OSError, EOFError, ValueError, TypeError, zlib.error, SourceError


class Cached(NamedTuple):
    download: Download
    is_recent: bool
    """Only a recent copy may show that a quote is missing: the page could have gained it since."""


class _Folder:
    def __init__(self, name: str, kept_seconds: int) -> None:
        self._folder = Path(cache_folder(), name)
        self._kept_seconds = kept_seconds

    def _file(self, url: str) -> Path:
        return self._folder / sha256(url.encode()).hexdigest()

    def _write(self, url: str, *pieces: bytes) -> None:
        with contextlib.suppress(OSError):
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            members = (gzip.compress(piece, compresslevel=1) for piece in pieces)
            write_atomically(str(self._file(url)), b"".join(members))

    def drop_expired(self) -> None:
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                if time.time() - entry.stat().st_mtime > self._kept_seconds:
                    os.unlink(entry.path)


class PageCache(_Folder):
    """A page that took permissions to fetch is given only to runs that have them."""

    def __init__(self, permissions: frozenset[str]) -> None:
        super().__init__("pages", KEPT_SECONDS)
        self._permissions = permissions

    def get(self, url: str) -> Cached | None:
        with contextlib.suppress(*_DAMAGED), gzip.open(self._file(url)) as file:
            age = time.time() - self._file(url).stat().st_mtime
            format, charset, permissions = json.loads(file.readline())
            if age < KEPT_SECONDS and self._permissions.issuperset(permissions):
                download = Download(format, charset)
                while chunk := file.read(64 * 1024):
                    download.append(chunk)
                return Cached(download, age < RECENT_SECONDS)
        return None

    def put(self, url: str, page: Page, permissions: frozenset[str]) -> None:
        header = json.dumps([page.format, page.charset, sorted(permissions)])
        self._write(url, f"{header}\n".encode(), page.body)


class SearchCache(_Folder):
    """The latest outcome of each search, by the hash of its quote.

    `report` shows these and parses no page. So it needs no extra, and shows nothing of a private
    page but the passages that a run with the permission to read it has already found.
    """

    def __init__(self) -> None:
        super().__init__("passages", SEARCHES_KEPT_SECONDS)

    def get(self, url: str) -> dict[str, Search]:
        with contextlib.suppress(*_DAMAGED):
            stored = json.loads(gzip.decompress(self._file(url).read_bytes()))
            return {quote: Search(**fields) for quote, fields in stored}
        return {}

    def put(self, url: str, searches: dict[str, Search]) -> None:
        known = self.get(url)
        if (merged := known | searches) != known:
            stored = [(quote, search._asdict()) for quote, search in merged.items()]
            self._write(url, json.dumps(stored).encode())
