"""Records moves and renumberings while they are made, so that the next run can finish them.

A link to `#q3` doesn't show whether it has been updated, so the files alone aren't enough. The
record is in the cache folder, where nobody else's commit can put one.
"""

import contextlib
import json
import os
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from research_lint.lint.core.io import cache_folder, locked
from research_lint.lint.fixing.index import TrackedMove
from research_lint.lint.fixing.plan import Rewrite


class Steps(NamedTuple):
    """Changes that are right only if all of them are made, in this order."""

    rewrites: dict[str, Rewrite]
    moves: dict[str, str]
    tracked: list[TrackedMove]


def _file(root: str) -> str:
    return os.path.join(cache_folder(), "unfinished", sha256(os.fsencode(root)).hexdigest())


@contextlib.contextmanager
def recording(root: str, steps: Steps) -> Iterator[None]:
    """The record stays if the block doesn't finish. Without a cache folder there is none."""
    file = _file(root)
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
            stack.enter_context(locked(file))
            _write(file, steps)
        yield
        with contextlib.suppress(OSError):
            os.unlink(file)


def _write(file: str, steps: Steps) -> None:
    """A line for each text, so that no second copy of them all is in memory.

    The moves come last: a record without them was cut short, before any step was made.
    """
    with open(file, "w", encoding="ascii") as stream:
        for path, (old, new, causes) in steps.rewrites.items():
            fields = path, old.decode("latin-1"), new.decode("latin-1"), sorted(causes)
            print(json.dumps(fields), file=stream)
        print(json.dumps([steps.moves, steps.tracked]), file=stream, flush=True)
        os.fsync(stream.fileno())


def unfinished(root: str, *, with_moves: bool) -> Iterator[Steps]:
    """The steps of a killed run, if any. The record is removed once the caller has used them."""
    file = _file(root)
    if not os.path.exists(file):
        return
    # A run that is still at work holds the lock, and removes its own record.
    with locked(file):
        try:
            with open(file, "rb") as stream:
                *texts, (moves, tracked) = map(json.loads, stream)
        except (OSError, ValueError):
            return
        if with_moves or not moves:
            rewrites = {
                path: Rewrite(old.encode("latin-1"), new.encode("latin-1"), frozenset(causes))
                for path, old, new, causes in texts
            }
            yield Steps(rewrites, moves, [TrackedMove(*fields) for fields in tracked])
            os.unlink(file)
