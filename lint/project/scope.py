"""The paths that a run covers in one project, and the walk that finds them."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from research_lint.lint.core.paths import (
    EntryKind,
    ancestors,
    base_name,
    is_inside,
    is_litter,
    is_markdown,
    join,
    parent,
    relocate,
)
from research_lint.lint.project import ignoring
from research_lint.lint.project.project import Project, is_repository

if TYPE_CHECKING:
    from research_lint.lint.project.changes import Changes
    from research_lint.lint.project.git import Entry

_NEVER_ENTERED = frozenset({".git", ".hg", ".jj", ".svn", "node_modules"})
# The index entries that the disk may not show: skip-worktree files, symlinks and submodules.
SPECIAL_ENTRIES = "[Ss] |. 1[26]"


class Scope:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.paths: dict[str, EntryKind] = {}
        """The covered paths, with every folder above them."""
        self.whole: list[str] = []
        """The folders that are covered with all that they hold."""
        self.named: list[str] = []
        """The paths that the user named, other than those in `whole`."""
        self.deleted: list[str] = []
        self.changes: list[Changes] = []
        self.other_checkouts: set[str] = set()
        self.remarks: list[str] = []
        self.is_ignored: ignoring.IsIgnored | None = None

    def add(self, path: str, kind: EntryKind) -> bool:
        if path and self.project.is_excluded(path, is_folder=kind != "file"):
            return False
        self.paths[path] = kind
        for folder in ancestors(parent(path)):
            if folder in self.paths:
                break
            self.paths[folder] = self.project.tree.kind(folder) or "folder"
        return True

    def add_folder(self, folder: str) -> bool:
        """Cover all that `folder` holds. False if the settings exclude it."""
        if not self.add(folder, "folder"):
            return False
        self.whole.append(folder)
        self.paths.update(self.walk(folder, is_markdown, self.project.is_excluded))
        # What a research symlink leads to is checked once, under the symlink's name.
        if stores := self.stores():
            for path in [path for path in self.paths if relocate(path, stores) != path]:
                del self.paths[path]
        return True

    def stores(self) -> dict[str, str]:
        """The folders of the project that research symlinks lead to, each with its symlink."""
        targets = {self.project.path_of(to): at for at, to in self.project.tree.followed.items()}
        return {target: link for target, link in targets.items() if target}

    def markdown_files(self) -> list[str]:
        files = (path for path, kind in self.paths.items() if kind == "file" and is_markdown(path))
        return [path for path in files if not is_litter(base_name(path))]

    def reaches(self, path: str) -> bool:
        """Whether the run covers `path`, or would if it existed."""
        if path in self.paths:
            return True
        return not self.project.tree.kind(path) and any(is_inside(path, top) for top in self.whole)

    def is_entered(self, folder: str) -> bool:
        """Whether a walk goes into `folder`, apart from what git and the settings leave out."""
        tree = self.project.tree
        if base_name(folder) in _NEVER_ENTERED:
            return False
        entries = tree.entries(folder)
        if ".git" in entries and not tree.research.start_at(folder):
            self.other_checkouts.add(folder)
            return False
        return "pyvenv.cfg" not in entries or tree.research.hold(folder)

    def walk(
        self, top: str, is_wanted: Callable[[str], bool], is_excluded: Callable[..., bool]
    ) -> Iterator[tuple[str, EntryKind]]:
        """The folders below `top`, the wanted files, and every file in a research folder."""
        is_ignored = self.is_ignored = self.is_ignored or self._ask_git()
        tree, research = self.project.tree, self.project.tree.research
        pending = [(top, False)]
        while pending:
            folder, is_on_the_way = pending.pop()
            is_research = research.hold(folder)
            for name, kind in tree.entries(folder).items():
                is_folder = kind != "file"
                if not (is_folder or is_research or is_wanted(name)):
                    continue
                path = join(folder, name)
                ignored = not is_research and (is_on_the_way or is_ignored(path, is_folder))
                if ignored and not (is_folder and research.start_at(path)):
                    continue
                if is_excluded(path, is_folder=is_folder):
                    continue
                if kind == "folder" and not self.is_entered(path):
                    continue
                yield path, kind
                if kind == "folder":
                    pending.append((path, ignored))

    def _ask_git(self) -> ignoring.IsIgnored:
        root = self.project.root
        if not is_repository(root):
            return ignoring.by_patterns(root)
        from research_lint.lint.project import git

        try:
            asked = git.start(root, *git.LIST_INDEX), git.start(root, *ignoring.LIST_IGNORED)
            index, ignored = map(git.finish, asked)
        except git.GitError as error:
            self.remarks.append(f"Files that git ignores were checked too, because {error}")
            return lambda path, is_folder: False
        self.show_index(root, git.index_entries(index, SPECIAL_ENTRIES))
        return ignoring.by_git(git.records(ignored))

    def show_index(self, repository: str, entries: Mapping[str, "Entry"]) -> None:
        """Add what the disk lacks: a sparse checkout's files, and submodules that are empty."""
        from research_lint.lint.project.git import SUBMODULE

        tree = self.project.tree
        for path, entry in entries.items():
            path = tree.spelling(path)
            if entry.mode == SUBMODULE:
                if tree.research.start_at(path) and not tree.entries(path):
                    tree.add(path, "folder")
                    tree.unlistable[path] = OSError("it is a submodule that is not checked out")
            elif not tree.kind(path) and entry.flag in "Ss":
                tree.add(path)
                tree.read_from_git(repository, {path: entry})
