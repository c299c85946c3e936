"""Decides which paths a run covers, in each project that they lie in."""

import os
from collections import defaultdict

from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import parent, posix, resolved
from research_lint.lint.project.project import Earlier, Project, find_root, repository_of
from research_lint.lint.project.scope import Scope


def discover(request: Request) -> list[Scope]:
    projects = Projects(request)
    if request.texts:
        for name, data in request.texts.items():
            projects.add_text(name, data)
    elif request.pre_commit:
        from research_lint.lint.project.hook import add_commit

        scope, repository = projects.repository("--pre-commit", request.cwd)
        names = (scope.project.path_of(resolved(request.cwd, name)) for name in request.paths)
        add_commit(scope, repository, [name for name in names if name])
    elif request.changed_since is not None:
        from research_lint.lint.project.changes import add_changes_since

        tops = defaultdict(list)
        for scope, path in map(projects.locate_existing, request.paths or ["."]):
            here = posix(scope.project.absolute(path))
            tops[projects.repository("--changed-since", here)].append(path)
        for (scope, repository), paths in tops.items():
            add_changes_since(scope, repository, request.changed_since, paths)
    else:
        for name in request.paths or ["."]:
            projects.add_named(name)
    return list(projects.scopes.values())


class Projects:
    """Finds the project of each path, and keeps one `Scope` for each project."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self.scopes: dict[str, Scope] = {}
        self._roots: dict[str, tuple[str, Scope]] = {}

    def locate(self, name: str) -> tuple[Scope, str]:
        """The scope of the project that `name` lies in, and its path there."""
        path = resolved(self._request.cwd, name)
        folder = path if os.path.isdir(f"{path}/") else parent(path)
        if folder not in self._roots:
            root = find_root(folder, self._request)
            real_root = posix(os.path.realpath(f"{root}/"))
            if real_root not in self.scopes:
                self.scopes[real_root] = Scope(Project(real_root, self._request))
            self._roots[folder] = root, self.scopes[real_root]
        root, scope = self._roots[folder]
        return scope, path[len(root) + 1 :]

    def locate_existing(self, name: str) -> tuple[Scope, str]:
        if not name or not os.path.lexists(os.path.join(f"{self._request.cwd}/", name)):
            raise UsageError(f"no such file or folder: {name}")
        scope, path = self.locate(name)
        return scope, scope.project.tree.spelling(path)

    def repository(self, option: str, folder: str) -> tuple[Scope, str]:
        """The scope and the root of the repository that holds `folder`."""
        root = repository_of(folder)
        if root is None:
            raise UsageError(f"{option} needs a git repository, and {folder} is in none")
        return self.locate(f"{root}/")[0], posix(os.path.realpath(f"{root}/"))

    def add_named(self, name: str) -> None:
        scope, path = self.locate_existing(name)
        if not os.path.isdir(scope.project.absolute(path)):
            scope.add(path, "file")
        elif scope.add_folder(path):
            return
        scope.named.append(path)

    def add_text(self, name: str, data: bytes | None) -> tuple[Scope, str]:
        """Cover the file `name`, which need not exist, as if it held `data`."""
        scope, path = self.locate(name)
        project = scope.project
        if os.path.isdir(project.absolute(path)):
            raise UsageError(f"{name} is a folder: expected a file's name")
        project.tree.add(path)
        if data is not None:
            project.tree.write(path, data)
        if name in self._request.earlier:
            project.earlier[path] = Earlier([self._request.earlier[name]])
        scope.add(path, "file")
        scope.named.append(path)
        return scope, path
