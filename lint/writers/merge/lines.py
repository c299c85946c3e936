"""git's own merge by lines, and the conflict markers that it writes."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from research_lint.lint.project import git
from research_lint.lint.writers.merge.layout import BASE, OURS, THEIRS

_MOST_CONFLICTS = 127  # `git merge-file` exits with their number, and with more for an error.
_COMMIT = (
    b"commit refs/heads/%s\nmark :%d\ncommitter <> 0 +0000\ndata 0\n"
    b"%sM 644 inline file\ndata %d\n%s\n"
)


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
    if any(b"\0" in data[:8000] for data in versions):
        return versions[OURS], False  # git calls this binary, and does the same.
    version = _version(root)
    with tempfile.TemporaryDirectory() as folder:
        # `git merge` compares with the histogram algorithm, which `git merge-file` has only from
        # git 2.44. With its default, a file now and then conflicts where it otherwise wouldn't.
        if version >= [2, 44]:
            return _merge_file(root, folder, versions, markers, "--diff-algorithm=histogram")
        merge = _merge_commits if version >= [2, 38] else _merge_file
        return merge(root, folder, versions, markers)


@cache
def _version(root: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", git.run(root, "version"))[:2]]


def _merge_file(
    root: str, folder: str, versions: Sequence[bytes], markers: Markers, *options: str
) -> tuple[bytes, bool]:
    labels, files = [], []
    for side in (OURS, BASE, THEIRS):
        Path(folder, str(side)).write_bytes(versions[side])
        labels += ["-L", markers.labels[side]]
        files.append(os.path.join(folder, str(side)))
    size = f"--marker-size={markers.size}"
    process = git.start(root, "merge-file", "--stdout", size, *options, *labels, *files)
    merged = git.finish(process, ok=range(_MOST_CONFLICTS + 1))
    return os.fsencode(merged), process.returncode == 0


def _merge_commits(
    root: str, folder: str, versions: Sequence[bytes], markers: Markers
) -> tuple[bytes, bool]:
    """Commit the versions to a scratch repository, and let `git merge-tree` merge them."""
    style = git.run(root, "config", "--default", "merge", "merge.conflictStyle").strip()
    # git's variables may point at the user's repository.
    variables = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}

    def run(*arguments: str, stdin: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
        command = "git", f"--git-dir={folder}", "-c", f"merge.conflictStyle={style}", *arguments
        done = subprocess.run(command, cwd=folder, env=variables, input=stdin, capture_output=True)
        if done.returncode > 1:
            raise git.GitError(f"git failed: {os.fsdecode(done.stderr).strip()}")
        return done

    run("init", "--bare", "--template=")
    Path(folder, "info").mkdir()
    Path(folder, "info/attributes").write_text(f"* merge conflict-marker-size={markers.size}\n")
    names = [f"side{side}-{os.urandom(8).hex()}" for side in range(3)]
    script = b"".join(
        _COMMIT % (name.encode(), side + 1, b"from :1\n" if side else b"", len(data), data)
        for side, (name, data) in enumerate(zip(names, versions, strict=True))
    )
    names[BASE] = run("fast-import", stdin=script + b"get-mark :1\n").stdout[:7].decode()
    merge = run("-c", "core.abbrev=7", "merge-tree", "--write-tree", names[OURS], names[THEIRS])
    merged = run("cat-file", "blob", f"{merge.stdout.split()[0].decode()}:file").stdout
    for sign, name, label in zip("|<>", names, markers.labels, strict=True):
        merged = merged.replace(f"{sign} {name}".encode(), os.fsencode(f"{sign} {label}"))
    return merged, merge.returncode == 0
