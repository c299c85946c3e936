"""Which entries of a project's lock a run believes, and what `--lock` makes of the lock."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.core.messages import plural
from research_lint.lint.project import git
from research_lint.lint.verify.citations import Citation, Citations
from research_lint.lint.verify.lock import (
    LOCK_NAME,
    Entry,
    Key,
    Lock,
    parse_lock,
    quote_hash,
    read_lock,
    write_lock,
)


class ProjectLock(NamedTuple):
    written: Lock
    believed: Lock


def today() -> str:
    return time.strftime("%Y-%m-%d", time.gmtime())


def lock_key(url: str, citation: Citation) -> Key:
    return Key(url, quote_hash(citation.longest))


def web_quotes(files: Iterable[Citations]) -> Iterator[tuple[str, Citation]]:
    """Each quote with each URL that is cited for it."""
    for citation in (citation for file in files for citation in file.quotes):
        yield from ((url, citation) for url in citation.places.values() if isinstance(url, str))


def open_lock(root: str, changed_since: str | None = None, *, repair: bool = False) -> ProjectLock:
    """Whoever writes a change can write its entries too, so only the earlier ones are believed."""
    written = read_lock(root, skip_broken_lines=repair)
    if not written or not changed_since:
        return ProjectLock(written, written)
    name = f"{git.merge_base(root, changed_since)}:./{LOCK_NAME}"
    # git exits with 128 if that commit has no lock.
    text = git.run(root, "cat-file", "blob", name, ok=(0, 128)).removeprefix("\ufeff")
    earlier = parse_lock(text, skip_broken_lines=True)
    return ProjectLock(written, {key: earlier[key] for key in written.keys() & earlier.keys()})


def update_lock(
    root: str, lock: ProjectLock, seen: dict[Key, Search], users: list[Citations], *, prune: bool
) -> str:
    """Write the lock, and return a line that says what changed."""
    used = {lock_key(*pair) for pair in web_quotes(users)}
    entries = {key: entry for key, entry in lock.written.items() if key in used or not prune}
    for key in used & seen.keys():
        flaws = tuple(sorted(seen[key].flaws))
        if not seen[key].found:
            if key not in lock.believed:
                entries.pop(key, None)
        elif key not in entries or entries[key].flaws != flaws:
            # An entry that still holds keeps its date, so that locking again changes nothing.
            entries[key] = Entry(today(), flaws)
    write_lock(root, entries)
    added, dropped = entries.keys() - lock.written.keys(), lock.written.keys() - entries.keys()
    changes = f"{len(added)} added, {len(dropped)} dropped"
    return f"{LOCK_NAME} has {plural(len(entries), 'quote')}: {changes}."
