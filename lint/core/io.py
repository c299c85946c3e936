"""Reading and writing files. Every write of a user's file goes through here."""

import contextlib
import errno
import os
import stat
import sys
import time
from collections.abc import Iterator

from research_lint.lint.core import limits
from research_lint.lint.core.paths import LOCK_SUFFIX, TEMPORARY_SUFFIX

_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_LOCK_SECONDS = 120
# On Windows, a file can't be replaced while an editor or a virus scanner has it open.
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5) if os.name == "nt" else ()


class ChangedError(OSError):
    """The file no longer holds what was read from it."""


def write_atomically(path: str, data: bytes, *, expected: bytes | None = None) -> None:
    """Leave the file wholly old or wholly new, with its mode. A symlink's target is written.

    With `expected`, write only if the file still holds those bytes.
    """
    path = os.path.realpath(path)
    status = os.stat(path) if expected is not None or os.path.exists(path) else None
    # Renaming over a read-only file would succeed, against its owner's wish.
    if status and not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only")
    temporary = _beside(path, f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        with open(temporary, "xb") as file:
            if status:
                if hasattr(os, "chown"):
                    with contextlib.suppress(PermissionError):
                        os.chown(temporary, status.st_uid, status.st_gid)
                os.chmod(temporary, stat.S_IMODE(status.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if expected is not None:
            with open(path, "rb") as current:
                if current.read() != expected:
                    raise ChangedError("it changed since it was read")
        _replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def _beside(path: str, suffix: str) -> str:
    """A hidden name for a helper file. It is cut so that it fits into 255 bytes."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name[:50]}{suffix}")


def remove_leftover(temporary: str) -> None:
    """Remove the temporary file of a write that was killed. A write in progress holds the lock."""
    folder, name = os.path.split(temporary)
    with locked(os.path.join(folder, name[1:].rsplit(".", 2)[0])):
        os.unlink(temporary)


def _replace(source: str, target: str) -> None:
    for pause in _RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold the lock that every writer of the file at `path` takes.

    The lock file lies beside that file, where a writer in another account or container finds it.
    """
    from filelock import FileLock, Timeout

    lock_path = _beside(os.path.realpath(path), LOCK_SUFFIX)
    try:
        with FileLock(lock_path, timeout=_LOCK_SECONDS):
            try:
                yield
            finally:
                # This is safe: a waiter that gets the lock on a removed file tries again.
                with contextlib.suppress(OSError):
                    os.unlink(lock_path)
    except Timeout as error:
        raise OSError("another writer holds its lock") from error


def rewrite(path: str, old: bytes | None, new: bytes) -> None:
    """Under the lock, write `new` if the file still holds `old`. None stands for no file."""
    with locked(path):
        if old is None and os.path.exists(path):
            raise ChangedError("it was created meanwhile")
        write_atomically(path, new, expected=old)


def cache_folder() -> str:
    """platformdirs would give the same answer, but importing it takes a third of a cached run."""
    if chosen := os.environ.get("RESEARCH_LINT_CACHE_DIR"):
        return chosen
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    return os.path.join(base or os.path.expanduser(usual), "research-lint")


def read_bytes(path: str) -> bytes:
    """At most one byte past the size limit. A pipe or a device would never end, and is refused."""
    descriptor = os.open(path, _READ_FLAGS)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        # Without a file object, a small file takes half the time.
        data = os.read(descriptor, min(status.st_size, limits.FILE_BYTES) + 1)
        while len(data) != status.st_size and len(data) <= limits.FILE_BYTES:
            if not (more := os.read(descriptor, limits.FILE_BYTES + 1 - len(data))):
                break
            data += more
        return data
    finally:
        os.close(descriptor)
