"""git's own merge by lines, and the conflict markers that it writes."""

import os
import re
import tempfile
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from research_lint.lint.project import git

_MOST_CONFLICTS = 127  # `git merge-file` exits with their number, and with more for an error.


class Markers(NamedTuple):
    """How conflicts are marked."""

    labels: tuple[str, str, str] = ("base", "HEAD", "theirs")
    size: int = 7

    @classmethod
    def of(cls, root: str, path: str) -> "Markers":
        """With the size that `.gitattributes` gives to the file."""
        size = git.records(git.run(root, "check-attr", "-z", "conflict-marker-size", "--", path))[2]
        return cls(size=int(size)) if size.isdigit() else cls()

    def labelled_as(self, data: bytes) -> "Markers":
        """With the labels of the first conflict in `data`."""
        found = (re.search(self._line(sign), data) for sign in "|<>")
        base, ours, theirs = (
            os.fsdecode(line[1] or b"").strip() if line else label
            for line, label in zip(found, self.labels, strict=True)
        )
        return self._replace(labels=(base, ours, theirs))

    def _line(self, sign: str) -> bytes:
        return rb"(?m)^%s(?: ([^\r\n]*))?\r?\n" % re.escape(sign * self.size).encode()

    def sides(self, data: bytes) -> tuple[bytes, bytes]:
        """`data` with every conflict resolved our way, and with every one resolved their way."""
        ours, theirs, state = [], [], ">"
        marker = re.compile(rb"([<|=>])\1{%d}(?: |\r?\n)" % (self.size - 1))
        for line in data.splitlines(keepends=True):
            sign = chr(line[0]) if marker.match(line) else "?"
            if state + sign in ("><", "<|", "<=", "|=", "=>"):
                state = sign
                continue
            ours += [line] * (state in "><")
            theirs += [line] * (state in ">=")
        return b"".join(ours), b"".join(theirs)


def merge_lines(root: str, versions: Sequence[bytes], markers: Markers) -> tuple[bytes, bool]:
    """The merged text, and whether it is free of conflicts. git's settings choose the style."""
    base, ours, theirs = versions
    if any(b"\0" in data[:8000] for data in versions):
        return ours, False  # git calls this binary, and does the same.
    with tempfile.TemporaryDirectory() as folder:
        names = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for name, data in zip(names, (ours, base, theirs), strict=True):
            with open(name, "wb") as file:
                file.write(data)
        labels = [word for side in (1, 0, 2) for word in ("-L", markers.labels[side])]
        options = f"--marker-size={markers.size}", *_algorithm(root), *labels
        process = git.start(root, "merge-file", "--stdout", *options, *names)
        merged = git.finish(process, ok=range(_MOST_CONFLICTS + 1))
    return os.fsencode(merged), process.returncode == 0


@cache
def _algorithm(root: str) -> tuple[str, ...]:
    """`git merge` compares with the histogram algorithm. `git merge-file` has it from git 2.44."""
    version = [int(number) for number in re.findall("[0-9]+", git.run(root, "version"))[:2]]
    return ("--diff-algorithm=histogram",) if version >= [2, 44] else ()
