"""Asks git what a commit or a branch changes, and carries moves into its index."""

import os
import subprocess
from collections.abc import Mapping
from typing import NamedTuple

from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import EntryKind


class GitError(UsageError):
    """Git is missing, or refused."""


class Changes(NamedTuple):
    present: list[str]
    deleted: list[str]


class IndexEntry(NamedTuple):
    mode: str
    object: str
    stage: str


def run(root: str, *arguments: str, stdin: bytes = b"") -> str:
    try:
        # In a session of its own, git gets to finish and drop its lock even if this run is killed.
        done = subprocess.run(
            ["git", *arguments], cwd=root or "/", input=stdin, capture_output=True,
            start_new_session=True, check=False,
        )  # fmt: skip
    except OSError as error:
        raise GitError(f"can't run git: {error}") from error
    if done.returncode:
        said = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise GitError(f"git {arguments[0]} failed: {said or f'status {done.returncode}'}")
    return os.fsdecode(done.stdout)


def _records(output: str) -> list[str]:
    return output.split("\0")[:-1]


def _diff(root: str, *revisions: str) -> Changes:
    records = _records(run(root, "diff", "--name-status", "--no-renames", "-z", *revisions, "--"))
    changes = Changes([], [])
    for status, path in zip(records[::2], records[1::2], strict=True):
        (changes.deleted if status == "D" else changes.present).append(path)
    return changes


def deleted_by_commit(root: str) -> list[str]:
    """What the commit in hand deletes, or the range that pre-commit was asked to check."""
    old, new = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    return _diff(root, *((f"{old}...{new}",) if old and new else ("--cached",))).deleted


def changed_since(root: str, ref: str) -> Changes:
    """What differs from the merge base with `ref`, uncommitted and new files included."""
    try:
        commit = run(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
    except GitError as error:
        run(root, "rev-parse", "--git-dir")  # Names the cause where git can't read the repository.
        branch = ref.removeprefix("origin/")
        fetch = f"git fetch origin {branch}:refs/remotes/origin/{branch}"
        advice = f"`{fetch}`, and name it origin/{branch}"
        if _is_shallow(root):
            advice = f"`git fetch --unshallow` and {advice}"
        raise UsageError(
            f"--changed-since: git doesn't know `{ref}`. Fetch it with {advice}"
        ) from error
    try:
        base = run(root, "merge-base", commit, "HEAD").strip()
    except GitError as error:
        cause = "the two share no history"
        if _is_shallow(root):
            cause = "this clone is shallow. Fetch the history with `git fetch --unshallow`"
        raise UsageError(f"--changed-since: no merge base of `{ref}` and HEAD: {cause}") from error
    changes = _diff(root, base)
    changes.present.extend(_records(run(root, "ls-files", "--others", "--exclude-standard", "-z")))
    return changes


def _is_shallow(root: str) -> bool:
    return run(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def index(root: str) -> dict[str, IndexEntry]:
    records = (
        record.partition("\t") for record in _records(run(root, "ls-files", "--stage", "-z"))
    )
    return {path: IndexEntry(*fields.split()) for fields, _, path in records}


def index_kinds(root: str) -> dict[str, EntryKind]:
    return {
        path: "linked folder"
        if entry.mode in ("120000", "160000") and os.path.isdir(f"{root}/{path}")
        else "file"
        for path, entry in index(root).items()
    }


def move_in_index(root: str, moves: Mapping[str, str], entries: Mapping[str, IndexEntry]) -> None:
    """What `git mv` does to the index, for any number of files in one atomic write."""
    lines = [f"0 {'0' * len(entries[source].object)}\t{source}\0" for source in moves]
    lines += [f"{entries[s].mode} {entries[s].object}\t{target}\0" for s, target in moves.items()]
    run(root, "update-index", "-z", "--index-info", stdin=os.fsencode("".join(lines)))
