"""Walks a folder as git would list it, but into the research folders that git is told to ignore."""

import os
from collections.abc import Iterator

from research_lint.lint.conventions.branch.marks import CRAFT_FOLDER
from research_lint.lint.conventions.storage.names import ROOT
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.paths import EntryKind, folders_above, is_markdown, join, posix
from research_lint.lint.project.project import Project, is_repository

_NEVER_ENTERED = frozenset({".git", ".hg", ".jj", ".svn", "node_modules"})

Ignores = tuple[tuple[str, Globs], ...]
"""Each ignore file's folder and patterns, the nearest first."""


def walk(project: Project, top: str, repositories: list[str]) -> Iterator[tuple[str, EntryKind]]:
    """The folders and the files of interest below `top`. Nested repositories are only noted."""
    pending = [(top, _ignores_above(posix(project.absolute(top))))]
    while pending:
        folder, ignores = pending.pop()
        entries = project.listing.entries(folder)
        is_research = _is_research(folder)
        if folder != top and not is_research:
            if "pyvenv.cfg" in entries:
                continue
            if ".git" in entries:
                repositories.append(project.absolute(folder))
                continue
        if is_research:
            ignores = ()
        elif ".gitignore" in entries or ".git" in entries:
            ignores = _ignores_in(posix(project.absolute(folder))) + ignores
        may_exclude = project.settings(folder).exclude or project.is_excluded(
            folder, is_folder=True
        )
        for name, kind in entries.items():
            is_folder = kind != "file"
            if is_folder and name in _NEVER_ENTERED:
                continue
            if not (is_folder or is_research or is_markdown(name)):
                continue
            path = join(folder, name)
            if may_exclude and project.is_excluded(path, is_folder=is_folder):
                continue
            if ignores and _is_ignored(project.absolute(path), is_folder, ignores):
                if kind == "folder" and name == ".craft":
                    if project.listing.kind(research := f"{path}/research") == "folder":
                        yield from ((path, kind), (research, kind))
                        pending.append((research, ()))
                    continue
                if not _is_research(path):
                    continue
            yield path, kind
            if kind == "folder":
                pending.append((path, ignores))


def _is_research(folder: str) -> bool:
    bounded = f"/{folder}/"
    return f"/{ROOT}/" in bounded or CRAFT_FOLDER in bounded


def _is_ignored(path: str, is_folder: bool, ignores: Ignores) -> bool:
    for base, globs in ignores:
        verdict = globs.verdict(path[len(base) + 1 :] + ("/" if is_folder else ""))
        if verdict is not None:
            return verdict
    return False


def _ignores_above(folder: str) -> Ignores:
    """The ignore files between the repository's root and a named folder, unless they ignore it."""
    chain = folders_above(folder)
    last = next((n for n, above in enumerate(chain) if is_repository(above)), len(chain))
    ignores: Ignores = ()
    for above in reversed(chain[: last + 1]):
        if _is_ignored(above, True, ignores):
            ignores = ()
        if above != folder:
            ignores = _ignores_in(above) + ignores
    return ignores


def _ignores_in(folder: str) -> Ignores:
    found = []
    for name in (".gitignore", ".git/info/exclude"):
        if os.path.isfile(path := f"{folder}/{name}") and os.access(path, os.R_OK):
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                # To git, `a/**` is all that is in `a`. To pathspec it is the folder too.
                if globs := Globs(file.read().replace("/**\n", "/**/*\n").split("\n")):
                    found.append((folder, globs))
    return tuple(found)
