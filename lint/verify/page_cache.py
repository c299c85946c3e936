"""Pages from earlier runs, one checksummed file each, outside the work tree."""

import contextlib
import json
import os
import time
import zlib
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from research_lint.lint.core.io import cache_folder, write_atomically
from research_lint.lint.verify.fetching import Fetched
from research_lint.lint.verify.model import Page

KEPT_SECONDS = 24 * 60 * 60
RECENT_SECONDS = 15 * 60


class Cached(NamedTuple):
    page: Page
    is_recent: bool
    """Only a recent copy may show that a quote is missing: the page could have gained it since."""


class PageCache:
    """A cache that can't be read or written is the same as none."""

    def __init__(self, allowed: frozenset[str]) -> None:
        self._folder = Path(cache_folder(), "pages")
        self._allowed = allowed

    def _file(self, url: str) -> Path:
        return self._folder / sha256(url.encode()).hexdigest()

    def get(self, url: str) -> Cached | None:
        with contextlib.suppress(OSError, ValueError, zlib.error):
            age = time.time() - self._file(url).stat().st_mtime
            header, _, body = zlib.decompress(self._file(url).read_bytes()).partition(b"\n")
            format, charset, allowed_hosts = json.loads(header)
            if age < KEPT_SECONDS and self._allowed.issuperset(allowed_hosts):
                return Cached(Page(body, format, charset), age < RECENT_SECONDS)
        return None

    def put(self, url: str, fetched: Fetched) -> None:
        page = fetched.page
        header = json.dumps([page.format, page.charset, sorted(fetched.allowed_hosts)])
        with contextlib.suppress(OSError):
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            entry = zlib.compress(b"%s\n%s" % (header.encode(), page.body), level=1)
            write_atomically(str(self._file(url)), entry)

    def drop_expired(self) -> None:
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                if time.time() - entry.stat().st_mtime > KEPT_SECONDS:
                    os.unlink(entry.path)
