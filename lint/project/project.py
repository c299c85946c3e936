"""A repository or a plain folder of notes: its root, its settings and what it leaves out."""

import os
from collections.abc import Sequence

from research_lint.lint.config.settings import Settings, settings_in
from research_lint.lint.conventions.branch.marks import PLAN, SOURCE_INDEX
from research_lint.lint.core.paths import base_name, folders_above, is_inside, join, parent, posix
from research_lint.lint.core.rule import Rule
from research_lint.lint.project import listing

_INSIDE_A_PROJECT = (".research", ".craft")


def is_repository(folder: str) -> bool:
    return os.path.lexists(f"{folder}/.git")


def repository_of(folder: str) -> str | None:
    return next((above for above in folders_above(folder) if is_repository(above)), None)


def find_root(folder: str, cwd: str, rules: Sequence[Rule]) -> str:
    """The repository's root. Without one, the folder of the settings, or where the run starts."""
    repository = repository_of(folder)
    if repository is not None:
        return repository
    start = cwd if is_inside(folder, cwd) else folder
    for above in folders_above(start):
        if settings_in(above, rules):
            return above
    # A run from inside a research tree still has to see the whole tree.
    for above in folders_above(start):
        name = base_name(above)
        is_stray_tree = name == "research" and any(
            os.path.isdir(f"{above}/{subtree}") for subtree in ("sections", "init")
        )
        if name in _INSIDE_A_PROJECT or is_stray_tree:
            return parent(above)
    return start


class Project:
    """Paths are relative to `root`, which is absolute and has no symlink in it."""

    def __init__(self, root: str, rules: Sequence[Rule], given: Settings | None = None) -> None:
        self.root = root
        self.unlistable: dict[str, OSError] = {}
        self.listing = listing.on_disk(root, self.unlistable)
        self._rules = rules
        self._given = given
        self._settings: dict[str, Settings] = {}
        self._excluded_folders = {"": False}
        self._source_indexes: dict[str, str | None] = {}

    def absolute(self, path: str) -> str:
        return f"{self.root}/{path}"

    def holds(self, path: str) -> bool:
        """Whether `path` is still in the project once its symlinks are followed."""
        return is_inside(posix(os.path.realpath(self.absolute(path))), self.root)

    def settings(self, folder: str) -> Settings:
        """The nearest settings at or above `folder`."""
        settings = self._given or self._settings.get(folder)
        if settings is None:
            settings = settings_in(posix(self.absolute(folder)), self._rules)
            if settings is None:
                settings = self.settings(parent(folder)) if folder else Settings(self.root)
            self._settings[folder] = settings
        return settings

    def for_globs(self, path: str, settings: Settings) -> str:
        """`path` as the globs in `settings` see it."""
        return self.absolute(path).removeprefix(f"{settings.folder}/")

    def is_excluded(self, path: str, *, is_folder: bool = False) -> bool:
        if is_folder and path in self._excluded_folders:
            return self._excluded_folders[path]
        folder = parent(path)
        excluded = self.is_excluded(folder, is_folder=True)
        if not excluded and (settings := self.settings(folder)).exclude:
            name = self.for_globs(path, settings) + ("/" if is_folder else "")
            excluded = bool(settings.exclude.verdict(name))
        if is_folder:
            self._excluded_folders[path] = excluded
        return excluded

    def source_index(self, folder: str) -> str | None:
        """The `_sources.md` of the topic that `folder` is, or lies in."""
        if folder not in self._source_indexes:
            entries = self.listing.entries(folder)
            index = join(folder, SOURCE_INDEX) if SOURCE_INDEX in entries else None
            is_topic = PLAN in entries or f"/{parent(folder)}".endswith("/.craft/research")
            if folder and not index and not is_topic:
                index = self.source_index(parent(folder))
            self._source_indexes[folder] = index
        return self._source_indexes[folder]
