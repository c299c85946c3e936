"""Asks git about the past of many files at once, in a number of calls that doesn't grow with them.

`git blame` takes one file and walks the history again for each, which is too slow here.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from research_lint.lint.core.paths import base_name, composed, parent
from research_lint.lint.project import git

# git tests every entry of every commit against each pathspec.
_MOST_PATHSPECS = 40


class Version(NamedTuple):
    path: str
    blob: str


class Revision(NamedTuple):
    """One commit's change to one file."""

    order: int
    """Larger for an ancestor than for its descendants."""
    commit: str
    parents: Sequence[str]
    path: str
    blob: str | None
    """None if the commit leaves no regular file there."""
    earlier: list[Version | None]
    """The file in each parent."""


class _Row(NamedTuple):
    """A line of git's raw diff. The last path and blob are the result's."""

    paths: list[str]
    blobs: list[str | None]


class History:
    def __init__(self, root: str, heads: Sequence[str]) -> None:
        self._root, self._heads = root, heads
        self._renames: dict[tuple[str, str], list[_Row]] = {}
        self._files: dict[tuple[str, str], dict[str, str]] = {}

    def revisions(self, paths: Collection[str]) -> dict[str, list[Revision]]:
        """Each path's revisions, newest first, and those of the paths that it was renamed from."""
        found: dict[str, list[Revision]] = {}
        logged: dict[str, list[Revision]] = {}
        pathspecs: list[str] = []
        pending = set(paths)
        while pending:
            if not all(f"{path}/".startswith(tuple(pathspecs)) for path in pending):
                # Start again with more paths, because `order` holds only within one log.
                pending |= found.keys()
                pathspecs = [f"{spec}/" if spec else "" for spec in _pathspecs(pending)]
                limit = "--", *(f":(literal){spec[:-1]}" for spec in pathspecs if spec)
                logged = self._log([*self._heads, *limit], limit)
            found |= {path: logged.get(path, []) for path in pending}
            added = [one for path in pending for one in found[path] if None in one.earlier]
            self._find_renames(added)
            sources = set()
            for revision in added:
                for index, row in self._renames_in(revision):
                    if row.paths[1] == revision.path and row.blobs[0]:
                        revision.earlier[index] = Version(row.paths[0], row.blobs[0])
                        sources.add(row.paths[0])
            pending = sources - found.keys()
        return found

    def new_names(self, paths: Collection[str], since: Collection[str]) -> dict[str, str]:
        """The renames that start at `paths`, and those that follow on, after the commits `since`.

        Of a path that was deleted several times, only the latest deletion counts.
        """
        bases = git.run(self._root, "merge-base", "--octopus", *since, ok=(0, 1)).split()
        walk = "--no-merges", *self._heads, "--not", *(f"{base}^@" for base in bases), "--"
        deletions = self._log(walk, ["--diff-filter=D"])
        names: dict[str, str] = {}
        while deleted := [deletions[p][0] for p in paths if p in deletions and p not in names]:
            self._find_renames(deleted)
            renames = {
                revision.path: row.paths[1]
                for revision in deleted
                for _, row in self._renames_in(revision)
                if row.paths[0] == revision.path
            }
            names, paths = names | renames, renames.values()
        return names

    def load_files(self, wanted: Mapping[str, Collection[str]]) -> None:
        """Prepare `files` for these commits and base names. It is quickest in history's order.

        Only the first commit's files are listed. Each other commit is a diff from the one before.
        """
        commits = [
            c for c, names in wanted.items() if any((c, n) not in self._files for n in names)
        ]
        if not commits:
            return
        files: dict[str, dict[str, str]] = defaultdict(dict)
        entries = git.commit_entries(self._root, commits[0]).items()
        first = [_Row([path], [_regular(entry.mode, entry.object)]) for path, entry in entries]
        diffs = self._diffs([(new, old) for old, new in pairwise(commits)], "--no-renames")
        for commit, rows in zip(commits, [first, *diffs], strict=True):
            for (path,), (*_, blob) in rows:
                namesakes = files[composed(base_name(path))]
                if blob:
                    namesakes[path] = blob
                else:
                    namesakes.pop(path, None)
            self._files |= {(commit, name): files[name].copy() for name in wanted[commit]}

    def files(self, commit: str, name: str) -> dict[str, str]:
        """The paths and blobs of the regular files with this base name."""
        return self._files[commit, name]

    def is_cut_off(self, revision: Revision) -> bool:
        """Whether the commit has parents that this shallow clone lacks."""
        if revision.parents:
            return False
        return b"\nparent " in git.read_object(self._root, revision.commit).partition(b"\n\n")[0]

    def _log(self, walk: Sequence[str], select: Sequence[str]) -> dict[str, list[Revision]]:
        """The revisions by path. `walk` chooses the commits, and `select` the files in each.

        A merge counts as a revision only of the files that differ from every parent's.
        """
        commits = git.run(self._root, "rev-list", "--full-history", "--topo-order", *walk)
        found = defaultdict(list)
        diffs = self._diff_tree(commits, "--root", "-c", "--no-renames", *select)
        for order, ((commit, *parents), rows) in enumerate(diffs):
            for (path,), (*before, blob) in rows:
                earlier = [Version(path, old) if old else None for old in before[: len(parents)]]
                found[path].append(Revision(order, commit, parents, path, blob, earlier))
        return found

    def _find_renames(self, revisions: Iterable[Revision]) -> None:
        pairs = {(one.commit, before) for one in revisions for before in one.parents}
        new = list(pairs - self._renames.keys())
        self._renames.update(zip(new, self._diffs(new, "-M", "--diff-filter=R"), strict=True))

    def _renames_in(self, revision: Revision) -> Iterator[tuple[int, _Row]]:
        """Each rename in the revision's commit, with the index of the parent."""
        for index, before in enumerate(revision.parents):
            yield from ((index, row) for row in self._renames[revision.commit, before])

    def _diffs(self, pairs: Sequence[tuple[str, str]], *options: str) -> list[list[_Row]]:
        """The diff of each pair: a commit, and the commit to compare it with."""
        lines = "".join(f"{new} {old}\n" for new, old in pairs)
        found = {(header[0], header[1]): rows for header, rows in self._diff_tree(lines, *options)}
        return [found.get(pair, []) for pair in pairs]

    def _diff_tree(self, lines: str, *options: str) -> list[tuple[list[str], list[_Row]]]:
        """Each commit and its parents, with its rows."""
        command = "diff-tree", "--stdin", "--parents", "-r", "--raw", "-z", *options
        output = git.run(self._root, *command, stdin=os.fsencode(lines)) if lines else ""
        found: list[tuple[list[str], list[_Row]]] = []
        fields = iter(git.records(output))
        for field in fields:
            if not field.startswith(":"):
                found.append((field.split(), []))
                continue
            *words, status = field.lstrip(":").split()
            paths = [next(fields) for _ in range(2 if status[0] == "R" else 1)]
            modes, objects = words[: len(words) // 2], words[len(words) // 2 :]
            found[-1][1].append(_Row(paths, list(map(_regular, modes, objects))))
        return found


def _regular(mode: str, blob: str) -> str | None:
    return blob if mode.startswith("100") else None


def _pathspecs(paths: Collection[str]) -> set[str]:
    """A few files and folders that hold all of `paths`. The empty one is the whole repository."""
    specs = {parent(path) or path for path in paths}
    while len(specs) > _MOST_PATHSPECS:
        depth = max(spec.count("/") for spec in specs)
        specs = {parent(spec) if spec.count("/") == depth else spec for spec in specs}
    return specs
