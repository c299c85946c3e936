"""Does to git's index what `git mv` does, for any number of moves in one atomic write."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping

from research_lint.lint.core.paths import ancestors, composed, parent, relocate
from research_lint.lint.project import git
from research_lint.lint.project.project import Project, repository_of


class IndexMoves:
    """A research folder may be a submodule, so the moves can lie in several repositories."""

    def __init__(self, project: Project, moves: Mapping[str, str]) -> None:
        self.failures: dict[str, str] = {}
        self._files: dict[str, list[tuple[str, str, git.Entry]]] = defaultdict(list)
        """For each repository, the tracked files that move: from where, to where, and the entry."""
        self._only_announced: set[tuple[str, str]] = set()
        """The files that `git add --intent-to-add` put there, each with its repository."""
        sources = {composed(project.absolute(source)): source for source in moves}
        ends = {name: project.absolute(moves[source]) for name, source in sources.items()}
        for repository in {repository_of(parent(project.absolute(source))) for source in moves}:
            for name, entry in git.index(repository).items() if repository else ():
                path = composed(f"{repository}/{name}")
                if not repository or (end := relocate(path, ends)) == path:
                    continue
                source = next(sources[above] for above in ancestors(path) if above in sources)
                if entry.stage != "0" or entry.mode == git.SUBMODULE:
                    what = "a submodule" if entry.stage == "0" else "a merge conflict"
                    self.failures[source] = f"it holds {what}, so move it with `git mv`"
                elif repository_of(parent(end)) != repository:
                    self.failures[source] = (
                        "it belongs in another git repository, so move it by hand"
                    )
                self._files[repository].append((name, end[len(repository) + 1 :], entry))
        for repository in self._files:
            added = git.run(
                repository, "diff", "--name-only", "--no-renames", "--diff-filter=A", "-z"
            )
            self._only_announced.update((repository, name) for name in git.records(added))

    def move(self, *, back: bool = False) -> None:
        for repository, files in self._files.items():
            removals, additions = [], []
            for source, target, entry in files:
                old, new = (target, source) if back else (source, target)
                removals.append(f"0 {'0' * len(entry.object)}\t{old}")
                # Written as an entry, such a file would be committed empty.
                if (repository, source) not in self._only_announced:
                    additions.append(f"{entry.mode} {entry.object}\t{new}")
            _feed(repository, removals + additions, "update-index", "-z", "--index-info")

    def restore_flags(self, *, back: bool) -> None:
        """Call this once the files are in their places."""
        for repository, files in self._files.items():
            now = [(source if back else target, source, e.flag) for source, target, e in files]
            announced = (p for p, source, _ in now if (repository, source) in self._only_announced)
            from_input = "--pathspec-from-file=-", "--pathspec-file-nul"
            _feed(repository, announced, "--literal-pathspecs", "add", "-N", "-f", *from_input)
            for option, flags in (("--skip-worktree", "Ss"), ("--assume-unchanged", "hs")):
                flagged = (path for path, _, flag in now if flag in flags)
                _feed(repository, flagged, "update-index", option, "-z", "--stdin")
            git.run(repository, "update-index", "-q", "--refresh", ok=(0, 1, 128))


def _feed(repository: str, records: Iterable[str], *arguments: str) -> None:
    if text := "".join(f"{record}\0" for record in records):
        git.run(repository, *arguments, stdin=os.fsencode(text))
