"""Covers the commit in hand, or the commits that are being pushed, as git has them."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from research_lint.lint.core.paths import is_inside, is_markdown, join, relocate
from research_lint.lint.project import git
from research_lint.lint.project.changes import Changes
from research_lint.lint.project.project import Earlier, is_repository
from research_lint.lint.project.scope import Scope

_CONFIG = ".pre-commit-config.yaml"


def pushed_commit() -> str | None:
    """The commit that is being pushed. For a new history, pre-commit names only the branch."""
    return os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")


def add_commit(scope: Scope, repository: str, names: Sequence[str]) -> None:
    """`names` are the files that pre-commit passes. It leaves out those that aren't on disk."""
    project, tree, variables = scope.project, scope.project.tree, os.environ
    is_managed = "PRE_COMMIT" in variables
    pushed = pushed_commit()
    changes = Changes(scope, repository, pushed or "--cached", [""])
    listed = git.commit_entries(repository, pushed) if pushed else git.index(repository)
    if not (pushed or is_managed):  # pre-commit takes these out of the index itself.
        for path in git.intent_to_add(repository):
            del listed[path]
    entries = {join(changes.prefix, path): entry for path, entry in listed.items()}
    scope.show_index(repository, _links(entries))
    entries = _through_symlinks(entries, changes.find_stores())
    # pre-commit has stashed the unstaged edits, so the disk is the commit, with what earlier hooks
    # did to it. Under `--all-files` it stashes nothing, and the user means the disk.
    trusts_disk = is_managed and not pushed
    stored = {path: e for path, e in entries.items() if e.flag != "H" or not trusts_disk}
    tree.read_from_git(repository, stored)
    # pre-commit stashes nothing in a submodule, so the disk is not the commit there.
    _open_submodules(scope, entries)
    # `pre-commit run --files` may name an untracked file.
    tree.list_only(changes.prefix, [*entries, *(() if pushed else names)], _links(entries))
    scope.is_ignored = lambda path, is_folder: False

    if not pushed:
        _record_staged(changes, scope, repository, trusts_disk)
    elif first := variables.get("PRE_COMMIT_FROM_REF"):
        # A forced push may share no history with what it replaces.
        base = git.run(repository, "merge-base", first, pushed, ok=(0, 1)).strip()
        changes.record(git.changes(repository, base or first, pushed))
    else:
        changes.record(git.Change(path, None, path) for path in listed)
    # A tracked file that is missing from the disk is still in the commit.
    absent = {path for path in changes.present if not os.path.isfile(project.absolute(path))}
    tree.read_from_git(repository, {path: entries[path] for path in absent & entries.keys()})
    for name in names:
        changes.cover(changes.ours(name.removeprefix(f"{changes.prefix}/")))
    if is_managed:
        changes.is_wanted = _HookPatterns(scope, changes.prefix)
    for path in changes.present:
        # Of the files on disk, the caller has chosen which to pass.
        if path in absent or not names:
            changes.cover(path)
    changes.cover_the_rest(listed)


def _links(entries: Mapping[str, git.Entry]) -> dict[str, git.Entry]:
    """The symlinks and submodules. What they hold is not in the commit, but only on the disk."""
    return {path: e for path, e in entries.items() if e.mode in (git.SYMLINK, git.SUBMODULE)}


def _through_symlinks(
    entries: dict[str, git.Entry], stores: Mapping[str, str]
) -> dict[str, git.Entry]:
    """Where a research symlink leads to committed files, list those in the symlink's place."""
    for store, link in stores.items():
        inside = {relocate(p, stores): e for p, e in entries.items() if is_inside(p, store)}
        if inside:
            entries = {path: e for path, e in entries.items() if path != link} | inside
    return entries


def _open_submodules(scope: Scope, entries: dict[str, git.Entry]) -> None:
    """In `entries`, replace each research submodule with the files of its recorded commit."""
    tree = scope.project.tree
    for path, entry in _links(entries).items():
        submodule = scope.project.absolute(path)
        is_research = entry.mode == git.SUBMODULE and tree.research.start_at(path)
        if is_research and is_repository(submodule):
            try:
                listed = git.commit_entries(submodule, entry.object)
            except git.GitError:
                tree.unlistable[path] = OSError("this submodule lacks the recorded commit")
                continue
            inside = {join(path, name): file for name, file in listed.items()}
            tree.read_from_git(submodule, inside)
            del entries[path]
            entries |= inside


def _record_staged(changes: Changes, scope: Scope, repository: str, trusts_disk: bool) -> None:
    commits = git.run(repository, "rev-parse", "--revs-only", "HEAD", "MERGE_HEAD").split()
    changes.record(git.changes(repository, "HEAD" if commits and trusts_disk else "--cached"))
    # Before `pre-merge-commit`, git hasn't written MERGE_HEAD yet, but names the commit here.
    if len(commits) == 1:
        commits += git.their_names()
    if trusts_disk and len(commits) < 2:
        # An earlier hook, such as a formatter, may have rewritten text that is in no commit yet.
        for edited, staged, _ in git.changes(repository):
            if staged and is_markdown(edited):
                scope.project.earlier[changes.ours(edited)] = Earlier([(repository, staged)])
    # A merge can also lose what the other side added, and leave our own version unchanged.
    for other in commits[1:]:
        base = git.run(repository, "merge-base", "HEAD", other, ok=(0, 1)).strip()
        theirs = git.changes(repository, base, other) if base else []
        objects = git.commit_entries(repository, other)
        for _, ancestor, name in theirs:
            if name is not None and scope.project.tree.kind(path := changes.ours(name)):
                parents = scope.project.earlier.get(path, Earlier([])).parents
                parents.append((repository, objects[name].object))
                older = (repository, ancestor) if ancestor else None
                scope.project.earlier[path] = Earlier(parents, older)
                changes.cover(path)


class _HookPatterns:
    """Applies the hook's `files` and `exclude` to the paths that pre-commit didn't pass."""

    def __init__(self, scope: Scope, prefix: str) -> None:
        self._path, self._prefix = scope.project.absolute(join(prefix, _CONFIG)), f"{prefix}/"
        self._filters: list[tuple[Mapping[str, Any], ...]] | None = None

    def __call__(self, path: str) -> bool:
        if self._filters is None:
            self._filters = self._read()
        name = path.removeprefix(self._prefix)
        return any(all(_admits(level, name) for level in levels) for levels in self._filters)

    def _read(self) -> list[tuple[Mapping[str, Any], ...]]:
        """For each of our hooks, the two levels of the configuration that may hold patterns."""
        import yaml

        try:
            with open(self._path, "rb") as file:
                config = yaml.safe_load(file)
            hooks = [hook for repo in config["repos"] for hook in repo["hooks"]]
            ours = [h for h in hooks if "research-lint" in f"{h['id']} {h.get('entry')}"]
        except (OSError, yaml.YAMLError, LookupError, TypeError):
            return [()]  # pre-commit was given another configuration file.
        return [(config, hook) for hook in ours] or [()]


def _admits(level: Mapping[str, Any], name: str) -> bool:
    files, exclude = level.get("files", ""), level.get("exclude", "^$")
    if not (isinstance(files, str) and isinstance(exclude, str)):
        return True  # prek also takes globs. Checking too much is the safe side.
    return bool(re.search(files, name) and not re.search(exclude, name))
