"""Runs git, and reads what it says about the index, commits and changes."""

import errno
import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from typing import IO, NamedTuple

from research_lint.lint.core import limits
from research_lint.lint.core.errors import UsageError

SYMLINK = "120000"
SUBMODULE = "160000"
LIST_INDEX = ("ls-files", "--stage", "-v", "-z")

Process = subprocess.Popen[bytes]


class GitError(UsageError):
    """git is missing, or refused."""


class Entry(NamedTuple):
    """A file in the index or in a commit."""

    mode: str
    object: str
    stage: str = "0"
    flag: str = "H"
    """As in `git ls-files -v`: `S` for skip-worktree, and lower case for assume-unchanged."""


class Change(NamedTuple):
    old_path: str
    old_object: str | None
    """None if the file is new, or was no regular file."""
    new_path: str | None


def start(root: str, *arguments: str, stdin: IO[bytes] | None = None) -> Process:
    pipe = subprocess.PIPE
    # In a hook, these would lead git to the hook's repository whatever `root` is.
    env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        # In a session of its own, git gets to finish and drop its lock even if this run is killed.
        return subprocess.Popen(
            ["git", *arguments], cwd=root or "/", stdin=stdin or pipe, stdout=pipe, stderr=pipe,
            env=env, start_new_session=True,
        )  # fmt: skip
    except OSError as error:
        raise GitError(f"can't run git: {error}") from error


def finish(process: Process, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
    output, errors = process.communicate(stdin)
    if process.returncode not in ok:
        said = os.fsdecode(errors).strip().partition("\n")[0] or f"status {process.returncode}"
        raise GitError(f"git failed: {said}")
    return os.fsdecode(output)


def run(root: str, *arguments: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
    return finish(start(root, *arguments), stdin, ok)


def feed(root: str, lines: Iterable[str], *arguments: str) -> None:
    """Run git on `lines`, if there are any. From a pipe it would act on half of them if we died."""
    if text := "".join(f"{line}\0" for line in lines):
        from tempfile import TemporaryFile

        with TemporaryFile() as file:
            file.write(os.fsencode(text))
            file.seek(0)
            finish(start(root, *arguments, stdin=file))


def records(output: str) -> list[str]:
    return output.split("\0")[:-1]


def index_entries(listing: str, only: str = "") -> dict[str, Entry]:
    """Read the output of `LIST_INDEX`. `only` is a regular expression for how an entry starts."""
    found = re.findall(rf"\0(?={only})(.) (\d+) (\w+) (\d)\t([^\0]*)", f"\0{listing}")
    return {path: Entry(mode, object, stage, flag) for flag, mode, object, stage, path in found}


def index(root: str) -> dict[str, Entry]:
    return index_entries(run(root, *LIST_INDEX))


def intent_to_add(root: str) -> set[str]:
    """The files that `git add --intent-to-add` put into the index. A commit leaves them out."""
    return set(records(run(root, "diff", "--name-only", "--no-renames", "--diff-filter=A", "-z")))


def commit_entries(root: str, commit: str) -> dict[str, Entry]:
    found = re.findall(r"(\d+) \w+ (\w+)\t([^\0]*)\0", run(root, "ls-tree", "-r", "-z", commit))
    return {path: Entry(mode, object) for mode, object, path in found}


def changes(root: str, *revisions: str) -> list[Change]:
    options = "--raw", "--no-abbrev", "--find-renames", "--ignore-submodules=none", "-z"
    fields = iter(records(run(root, "diff", *options, *revisions, "--")))
    found = []
    for header in fields:
        old_mode, _, old_object, _, status = header.split()
        old_path = next(fields)
        new_path = next(fields) if status[0] == "R" else None if status == "D" else old_path
        found.append(Change(old_path, old_object if old_mode[1:3] == "10" else None, new_path))
    return found


def hidden_edits(root: str, listing: str) -> list[Change]:
    """Edits to assume-unchanged and skip-worktree files, which `git diff` doesn't look at.

    `listing` is the output of `LIST_INDEX`.
    """
    flagged = index_entries(listing, "[Shs] 10")
    paths = [path for path in flagged if os.path.isfile(f"{root}/{path}")]
    # git reads a path a line, and takes one in quotation marks as a C string.
    escaped = (re.sub(r'["\\\r\n]', lambda c: f"\\{ord(c[0]):03o}", path) for path in paths)
    lines = os.fsencode("".join(f'"{path}"\n' for path in escaped))
    objects = run(root, "hash-object", "--stdin-paths", stdin=lines).split() if paths else []
    pairs = zip(paths, objects, strict=True)
    return [Change(p, flagged[p].object, p) for p, now in pairs if now != flagged[p].object]


def merge_base(root: str, ref: str, head: str = "HEAD") -> str:
    """The commit that `--changed-since REF` compares with."""
    try:
        commit = run(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
    except GitError as error:
        branch = ref.removeprefix("origin/")
        fetch = f"git fetch origin {branch}:refs/remotes/origin/{branch}"
        advice = f"`{fetch}`, and name it origin/{branch}"
        # Where git can't read the repository at all, this call fails and names that cause.
        if is_shallow(root):
            advice = f"`git fetch --unshallow` and {advice}"
        raise UsageError(f"git doesn't know `{ref}`. Fetch it with {advice}") from error
    try:
        return run(root, "merge-base", commit, head).strip()
    except GitError as error:
        cause = "the two share no history"
        if is_shallow(root):
            cause = "this clone is shallow. Fetch the history with `git fetch --unshallow`"
        raise UsageError(f"no merge base of `{ref}` and {head}: {cause}") from error


def their_names() -> dict[str, str]:
    """While `git merge` runs, the name of each commit that it merges in."""
    prefix = "GITHEAD_"
    named = {key[len(prefix) :]: name for key, name in os.environ.items() if key.startswith(prefix)}
    return {commit: name for commit, name in named.items() if name != "HEAD"}


def is_shallow(root: str) -> bool:
    return run(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def read_object(root: str, name: str) -> bytes:
    """A blob's bytes, up to one past the size limit. Raises OSError if git doesn't have it."""
    server = _object_server(root, os.getpid())
    assert server.stdin and server.stdout
    server.stdin.write(os.fsencode(name) + b"\n")
    server.stdin.flush()
    header = server.stdout.readline().split()
    if len(header) != 3 or not header[2].isdigit():
        raise OSError(errno.ENOENT, "git doesn't have its text in this clone")
    data = server.stdout.read(min(int(header[2]), limits.FILE_BYTES + 1))
    left = int(header[2]) + 1 - len(data)
    while left and (skipped := server.stdout.read(min(left, limits.FILE_BYTES))):
        left -= len(skipped)
    return data


@cache
def _object_server(root: str, process_id: int) -> Process:
    """One git for each worker process. It ends with that process, when its input closes."""
    return start(root, "cat-file", "--batch")
