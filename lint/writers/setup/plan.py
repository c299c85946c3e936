"""The changes that `init` would make. Nothing is written until all of them are known."""

import contextlib
import os
from collections.abc import Callable, Iterator

from research_lint.lint.core import limits
from research_lint.lint.core.errors import reason
from research_lint.lint.core.io import read_bytes, rewrite
from research_lint.lint.project import git
from research_lint.lint.project.project import Project

_BOM = "\ufeff"


class UnsafeEditError(Exception):
    """The message says why the file is left as it is."""


class FileChange:
    def __init__(self, old: bytes | None) -> None:
        self.old = old
        self.new = old or b""
        self.purposes: list[str] = []


class Plan:
    """Paths are relative to the repository's root."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.root = project.root
        self.files: dict[str, FileChange] = {}
        self.git_config: dict[str, str] = {}
        self.skipped: list[str] = []
        """What the user has to do by hand, and why."""
        self.remarks: list[str] = []

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.project.absolute(path))

    def text(self, path: str) -> str:
        """The file as it is on disk, to search in. Empty if it can't be read."""
        with contextlib.suppress(OSError):
            return read_bytes(self.project.absolute(path)).decode("utf-8-sig", errors="replace")
        return ""

    def edit(self, path: str, purpose: str, change: Callable[[str], str]) -> bool:
        """Plan one change, or note why it is skipped. `purpose` is a verb phrase, as "add a hook".

        `change` gets the text with `\\n` and no BOM, or "" for a new file. The file keeps both.
        """
        try:
            file = self.files.get(path) or self._open(path)
            saved = file.new.decode()
            bom = _BOM if saved.startswith(_BOM) else ""
            newline = "\r\n" if saved.count("\r\n") == saved.count("\n") > 0 else "\n"
            new = (bom + change(saved[len(bom) :].replace(newline, "\n"))).replace("\n", newline)
            if new != saved:
                if why := self.project.why_not_writable(path):
                    raise UnsafeEditError(why)
                file.new = new.encode()
                file.purposes.append(purpose)
                self.files[path] = file
        except (OSError, UnicodeError, UnsafeEditError) as error:
            self.skip(path, purpose, error)
            return False
        return True

    def skip(self, path: str, purpose: str, error: Exception) -> None:
        why = reason(error) if isinstance(error, OSError) else str(error)
        why = "it is not UTF-8" if isinstance(error, UnicodeError) else why
        if (line := f"Skipped {path}: {why}. Left for you to do: {purpose}.") not in self.skipped:
            self.skipped.append(line)

    def _open(self, path: str) -> FileChange:
        old = read_bytes(self.project.absolute(path)) if self.exists(path) else None
        if len(old or b"") > limits.FILE_BYTES:
            raise UnsafeEditError(f"it is larger than {limits.FILE_BYTES >> 20} MiB")
        return FileChange(old)

    def carry_out(self) -> Iterator[str]:
        """Make the changes in their order, with a line for each one that was made."""
        for path, file in list(self.files.items()):
            absolute, purposes = self.project.absolute(path), "; ".join(file.purposes)
            try:
                os.makedirs(os.path.dirname(absolute), exist_ok=True)
                rewrite(absolute, file.old, file.new)
            except OSError as error:
                self.skip(path, purposes, error)
                del self.files[path]
            else:
                yield f"{'Created' if file.old is None else 'Changed'} {path}: {purposes}."
        for key, value in self.git_config.items():
            git.run(self.root, "config", "--local", key, value)
            yield f"Set {key} in this clone's git config."


def with_lines(text: str, lines: list[str]) -> str:
    """`text` with a paragraph of `lines` at its end."""
    if not lines:
        return text
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + "".join(f"{line}\n" for line in lines)
