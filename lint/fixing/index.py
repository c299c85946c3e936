"""Does to git's index what `git mv` does, for any number of moves in one atomic write."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from research_lint.lint.core.paths import ancestors, composed, parent
from research_lint.lint.project import git
from research_lint.lint.project.project import Project, repository_of


class TrackedMove(NamedTuple):
    """A file in the index that moves. A research folder may be a repository of its own."""

    repository: str
    source: str
    target: str
    flag: str
    is_intent_to_add: bool


def tracked_moves(
    project: Project, moves: Mapping[str, str]
) -> tuple[list[TrackedMove], dict[str, str]]:
    """The tracked files that `moves` take along, and the moves that can't be made, with why."""
    tracked, failures = [], {}
    sources = {composed(project.absolute(source)): source for source in moves}
    repositories = {repository_of(parent(project.absolute(source))) for source in moves}
    for repository in filter(None, repositories):
        intended = git.intent_to_add(repository)
        for name, entry in git.index(repository).items():
            path = f"{repository}/{name}"
            moved = next((above for above in ancestors(path) if composed(above) in sources), None)
            if moved is None:
                continue
            source = sources[composed(moved)]
            end = project.absolute(moves[source]) + path[len(moved) :]
            if entry.stage != "0" or entry.mode == git.SUBMODULE:
                what = "a submodule" if entry.stage == "0" else "a merge conflict"
                failures[source] = f"it holds {what}, so move it with `git mv`"
            elif repository_of(parent(end)) != repository:
                failures[source] = "it belongs in another git repository, so move it by hand"
            target = end[len(repository) + 1 :]
            # Where git has the name in another Unicode form than the disk, it does so for all.
            if moved != project.absolute(source):
                target = composed(target)
            tracked.append(TrackedMove(repository, name, target, entry.flag, name in intended))
    return tracked, failures


def move_entries(tracked: Sequence[TrackedMove]) -> None:
    """Entries that have already moved are skipped."""
    for repository in {move.repository for move in tracked}:
        index, removals, additions = git.index(repository), [], []
        for move in tracked:
            if move.repository == repository and (entry := index.get(move.source)):
                removals.append(f"0 {'0' * len(entry.object)}\t{move.source}")
                # Written as an entry, such a file would be committed empty.
                if not move.is_intent_to_add:
                    additions.append(f"{entry.mode} {entry.object}\t{move.target}")
        git.feed(repository, removals + additions, "update-index", "-z", "--index-info")


def restore_flags(tracked: Sequence[TrackedMove]) -> None:
    """Call this once the files and their entries have moved."""
    for repository in {move.repository for move in tracked}:
        moves = [move for move in tracked if move.repository == repository]
        intended = (move.target for move in moves if move.is_intent_to_add)
        from_input = "--pathspec-from-file=-", "--pathspec-file-nul"
        git.feed(repository, intended, "--literal-pathspecs", "add", "-N", "-f", *from_input)
        for option, flags in (("--skip-worktree", "Ss"), ("--assume-unchanged", "hs")):
            flagged = (move.target for move in moves if move.flag in flags)
            git.feed(repository, flagged, "update-index", option, "-z", "--stdin")
        git.run(repository, "update-index", "-q", "--refresh", ok=(0, 1, 128))
