"""The one way in which a user's file is written."""

import contextlib
import errno
import os
import stat

from research_lint.lint.core import limits

TEMPORARY_SUFFIX = ".research-lint-tmp"
LOCK_SUFFIX = ".research-lint-lock"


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
    temporary = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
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
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def read_bytes(path: str) -> bytes:
    """At most one byte past the size limit. A pipe or a device would never end, and is refused."""
    descriptor = os.open(
        path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    )
    with open(descriptor, "rb", buffering=0) as file:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        return (
            file.read(limits.FILE_BYTES + 1) if status.st_size > limits.FILE_BYTES else file.read()
        )


def stamp(path: str) -> tuple[int, int, int, int] | None:
    """Changes whenever the file does, but for an edit within the file system's clock tick."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
