"""From a file's bytes to its model: find its convention, then parse it once."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

from research_lint.lint.core import limits
from research_lint.lint.core.convention import Convention, File, Lookups, Model, Unreadable
from research_lint.lint.core.errors import LimitError, reason
from research_lint.lint.core.paths import Entries, EntryKind, parent
from research_lint.lint.project.project import Project

_T = TypeVar("_T")

Loaded = Model | Unreadable | None
"""None for a file that no convention recognises."""

Lookup = tuple[str, str]
"""What was asked about another path (`kind`, `entries`, `read` or `settings`), and that path."""


class Loader:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.conventions = [c for c in project.request.registry.conventions if c.read]
        self.shared: dict[tuple[object, str], tuple[Any, set[Lookup]]] = {}
        """The results of `Lookups.once`. Clear it when the project's files change."""

    def file(self, path: str, lookups: "RecordedLookups | None" = None) -> File:
        settings = self.project.settings(parent(path)).values
        return File(path, settings, lookups or RecordedLookups(self))

    def load(self, file: File) -> Loaded:
        try:
            data = self.project.tree.read(file.path)
        except OSError as error:
            is_ours = self.project.tree.research.hold(file.path) or any(
                convention.matches_path(file) for convention in self.conventions
            )
            is_link = os.path.islink(self.project.absolute(file.path))
            is_dangling = isinstance(error, FileNotFoundError) and is_link
            cause = "it is a symlink to nothing" if is_dangling else reason(error)
            return Unreadable(file.path, f"can't be opened: {cause}", is_ours)
        return self.parse(file, data)

    def candidates(self, file: File, data: bytes) -> list[tuple[Convention, bool]]:
        """The conventions to try in turn, and whether each is sure from the path alone."""
        first: list[tuple[Convention, bool]] = []
        then, last = first.copy(), first.copy()
        for convention in self.conventions:
            if convention.matches_path(file):
                (last if convention.is_fallback else first).append((convention, True))
            elif not first and convention.matches_bytes(data):
                then.append((convention, False))
        return first + then + last

    def parse(self, file: File, data: bytes, kind: str | None = None) -> Loaded:
        """With `kind`, the text is read as that convention's, whatever it looks like."""
        known = [(convention, True) for convention in self.conventions if convention.name == kind]
        candidates = known or self.candidates(file, data)
        if len(data) > limits.FILE_BYTES:
            too_big = f"the file is larger than {limits.FILE_BYTES >> 20} MiB: split it"
            return Unreadable(file.path, too_big, True) if candidates else None
        if not candidates and data.isascii():
            return None
        try:
            text, undecodable = data.decode(), None
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            undecodable = (
                f"not UTF-8 (byte 0x{data[error.start]:02x} on line {line}): save it as UTF-8"
            )
            text = data.decode(errors="replace")
        try:
            models = (c.read(file, text, is_known) for c, is_known in candidates if c.read)
            model = next(filter(None, models), None)
        except LimitError as error:
            return Unreadable(file.path, str(error), True)
        if undecodable:
            return Unreadable(file.path, undecodable, model is not None, model)
        if model and (marker := model.document.merge_marker()):
            advice = "run `research-lint merge`, which keeps the additions of both sides"
            return Unreadable(marker, f"unresolved merge markers: {advice}", True, model)
        return model


def readable(loaded: Loaded) -> Model | None:
    return None if isinstance(loaded, Unreadable) else loaded


def model_in(loaded: Loaded) -> Model | None:
    """Unlike `readable`, this also gives what could be read of an unreadable file."""
    return loaded.model if isinstance(loaded, Unreadable) else loaded


class RecordedLookups:
    """Answers a convention's questions about other files, and notes each one in `asked`."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.root = loader.project.root
        self.asked: set[Lookup] = set()

    def kind(self, path: str) -> EntryKind | None:
        self.asked.add(("kind", path))
        tree = self._loader.project.tree
        return tree.kind(tree.spelling(path))

    def entries(self, folder: str) -> Entries:
        self.asked.add(("entries", folder))
        return self._loader.project.tree.entries(folder)

    def read(self, path: str) -> bytes | None:
        self.asked.add(("read", path))
        tree = self._loader.project.tree
        try:
            data = tree.read(path) if tree.kind(path := tree.spelling(path)) else None
        except OSError:
            return None
        return data if len(data or b"") <= limits.FILE_BYTES else None

    def model(self, path: str) -> Model | None:
        self.asked.add(("settings", parent(path)))
        data, file = self.read(path), self._loader.file(path, self)
        return None if data is None else readable(self._loader.parse(file, data))

    def once(self, compute: Callable[[Lookups, str], _T], path: str) -> _T:
        shared = self._loader.shared.get((compute, path))
        if shared is None:
            own = RecordedLookups(self._loader)
            shared = self._loader.shared[compute, path] = compute(own, path), own.asked
        self.asked |= shared[1]
        result: _T = shared[0]
        return result
