"""Finds the commits that are being merged, which git doesn't tell a merge driver."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from research_lint.lint.project import git

_PICKED = "CHERRY_PICK_HEAD", "REBASE_HEAD"


class Commits(NamedTuple):
    base: str
    ours: str
    theirs: str


def find_commits(root: str, path: str, objects: Sequence[str | None]) -> Commits | None:
    """The commits that hold these three versions of the file. None for a stash, for example."""
    for commits in _candidates(root, path, objects[2]):
        if [files_in(root, commit, path).get(path) for commit in commits] == list(objects):
            return commits
    return None


def _candidates(root: str, path: str, theirs: str | None) -> Iterator[Commits]:
    def known(*names: str) -> list[str]:
        found = (git.run(root, "rev-parse", "-q", "--verify", name, ok=(0, 1)) for name in names)
        return [commit.strip() for commit in found if commit]

    for other in [*git.their_names(), *known("MERGE_HEAD")]:
        if base := git.run(root, "merge-base", "HEAD", other, ok=(0, 1)).strip():
            yield Commits(base, "HEAD", other)
    for picked in known(*_PICKED):
        yield from (Commits(base, "HEAD", picked) for base in known(f"{picked}^"))
    # While a rebase or a cherry-pick runs, their version is what the picked commit wrote.
    search = "--all", "--reflog", "--full-history", "--format=%H %P", f"--find-object={theirs}"
    history = git.run(root, "--literal-pathspecs", "log", "--no-patch", *search, "--", path)
    for picked, base in re.findall(r"(?m)^(\w+) (\w+)$", history):
        yield Commits(base, "HEAD", picked)


def last_to_be_picked(root: str) -> str | None:
    """The last commit that the rebase or cherry-pick in progress has yet to apply."""
    for name in "rebase-merge/git-rebase-todo", "sequencer/todo", "rebase-apply/orig-head":
        file = Path(root, git.run(root, "rev-parse", "--git-path", name).removesuffix("\n"))
        todo = file.read_text(errors="replace") if file.is_file() else ""
        if commits := re.findall(r"(?m)^(?:\w+ )?([0-9a-f]{4,})\b", todo):
            return str(commits[-1])
    return None


def files_in(root: str, commit: str, path: str) -> dict[str, str]:
    """The object of each regular file at or below `path`."""
    listing = git.run(root, "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", path or ".")
    return {name: id for id, name in re.findall(r"100\d+ blob (\w+)\t([^\0]*)\0", listing)}
