"""The lock: which web quotes were found, so that a run with no network can rely on them.

Format 1 is UTF-8 text with one JSON object a line. The first line is `{"research-lint-lock": 1}`,
and the others are sorted by `url` and then by `quote`:

    {"url": "https://example.com/a", "quote": "<hash>", "date": "2026-05-01", "flaws": []}

`quote` is from `quote_hash`, and `flaws` are the names in `evidence.Flaw`. The lock holds no text
of a page or a note. A change that an older release would misread needs a new version.
"""

import json
import os
import re
from hashlib import sha256
from typing import NamedTuple, get_args

from research_lint.lint.conventions.branch.evidence import Flaw
from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.io import write_atomically
from research_lint.lint.core.json_lines import objects_in

LOCK_NAME = "research-lint.lock"
FORMAT_VERSION = 1
_MARK = "research-lint-lock"


class Key(NamedTuple):
    url: str
    quote: str


class Entry(NamedTuple):
    date: str
    """The day, in UTC, on which the quote was first found as it is recorded here."""
    flaws: tuple[Flaw, ...]


Lock = dict[Key, Entry]


def quote_hash(quote: str) -> str:
    """Rewrapping a quote, or changing the file's line endings, leaves its hash the same."""
    return sha256(" ".join(quote.split()).encode()).hexdigest()[:32]


def read_lock(root: str, *, skip_broken_lines: bool = False) -> Lock:
    """The lock of the project at `root`. A project with none has an empty one."""
    return parse_lock(_read(root), skip_broken_lines=skip_broken_lines)


def parse_lock(text: str, *, skip_broken_lines: bool = False) -> Lock:
    lines = objects_in(text)
    if not lines:
        return {}
    # A merge of two new locks may have a conflict marker above the first line.
    version = next(filter(None, (item.get(_MARK) for _, item in lines[:2])), None)
    if type(version) is not int:
        raise UsageError(f'{LOCK_NAME} is not a lock: expected {{"{_MARK}": 1}} on its first line')
    if version != FORMAT_VERSION:
        raise UsageError(f"{LOCK_NAME} has format {version}: upgrade research-lint to read it")
    lock: Lock = {}
    for number, item in lines:
        if entry := _entry(item):
            lock.setdefault(*entry)
        elif _MARK not in item and not skip_broken_lines:
            raise UsageError(
                f"{LOCK_NAME} is broken on line {number}: expected a JSON object with a url, a "
                "quote, a date and flaws. `research-lint verify --lock` repairs it"
            )
    return lock


def write_lock(root: str, lock: Lock) -> None:
    objects: list[dict[str, object]] = [{_MARK: FORMAT_VERSION}]
    objects += [key._asdict() | entry._asdict() for key, entry in sorted(lock.items())]
    text = "".join(f"{json.dumps(item)}\n" for item in objects)
    try:
        if text != _read(root):
            write_atomically(f"{root}/{LOCK_NAME}", text.encode())
    except OSError as error:
        raise UsageError(f"can't write {LOCK_NAME}: {reason(error)}") from error


def _read(root: str) -> str:
    file = f"{root}/{LOCK_NAME}"
    if not os.path.lexists(file):
        return ""
    # A pull request could point a symlink at any file, for `--lock` to overwrite.
    if os.path.islink(file) or not os.path.isfile(file):
        raise UsageError(f"{LOCK_NAME} is not a regular file")
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            return stream.read()
    except OSError as error:
        raise UsageError(f"can't read {LOCK_NAME}: {reason(error)}") from error


def _entry(item: dict[str, object]) -> tuple[Key, Entry] | None:
    match item:
        case {"url": str(url), "quote": str(quote), "date": str(date), "flaws": list(flaws)}:
            is_date = re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", date)
            if is_date and all(flaw in get_args(Flaw) for flaw in flaws):
                return Key(url, quote), Entry(date, tuple(flaws))
    return None
