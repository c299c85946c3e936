"""Finds and reads a `local` source. A message may show its text, so secrets are never read."""

import os
import re
import tempfile
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from research_lint.lint.core.errors import reason
from research_lint.lint.core.paths import folders_above, is_inside, join, parent, posix
from research_lint.lint.project import git
from research_lint.lint.project.project import Project, is_repository
from research_lint.lint.verify import limits
from research_lint.lint.verify.formats import format_of_file
from research_lint.lint.verify.model import Page, SourceError

_PLACE_IN_FILE = re.compile(r"(?:#[\w.-]*|:L?[0-9][0-9L:,–-]*|,? \(?lines? [0-9][0-9, –-]*\)?)\Z")
# A `local` source may also be a description, such as "My own test", "Node.js" or "example.com".
_FILE_NAME = re.compile(r"(?![A-Z]\w+\.js\Z)[\w./%@+-]+\.(?!(?:com|org|net|io)\Z)[A-Za-z]\w*")


class LocalFile(NamedTuple):
    root: str
    file: str
    """Absolute, with no symlink in it."""
    size: int


def find_file(project: Project, branch: str, written: str) -> LocalFile:
    """The file that `written` names, from the branch file's folder or from the project's root."""
    name = written.replace("`", "").strip()
    bare = _PLACE_IN_FILE.sub("", name)
    paths = [
        os.path.join(folder, spelling)
        for spelling in (name, bare, unquote(bare))
        for folder in (parent(project.absolute(branch)), f"{project.root}/")
        if "\0" not in spelling
    ]
    real_paths = [posix(os.path.realpath(path)) for path in paths]
    # The message for a path outside the project must not reveal whether a file is there.
    inside = [path for path in real_paths if is_inside(path, project.root)]
    file = next(filter(os.path.isfile, inside), None)
    if file is None:
        is_absent = not any(map(os.path.exists, inside))
        if is_absent and len(inside) < len(real_paths):
            raise SourceError("it names no file inside the project")
        if is_absent and _FILE_NAME.fullmatch(bare) and not _may_be_elsewhere(project.root, inside):
            raise SourceError("the project has no such file", "gone")
        raise SourceError("it names no file to read")
    if os.path.samefile(file, project.absolute(branch)):
        raise SourceError("it names the file that quotes it")
    return LocalFile(project.root, file, os.path.getsize(file))


def _may_be_elsewhere(root: str, files: list[str]) -> bool:
    """Another checkout may have a file that is ignored, in a submodule, or sparsely checked out."""
    paths = [file[len(root) + 1 :] for file in set(files)]
    try:
        index = _git(root, "ls-files", "-t", "--", *(f":(literal){path}" for path in paths))
        # `check-ignore` fails on a path in a submodule.
        ignored = _git(root, "check-ignore", "--", *paths)
    except git.GitError:
        return True
    return bool(ignored) or index.startswith("S")


def read_file(local: LocalFile) -> Page:
    root, file, _ = local
    try:
        if _is_ignored(root, file):
            raise SourceError("git ignores the file, so it isn't read")
        with open(file, "rb") as stream:
            body = stream.read(limits.PDF_BYTES + 1)
    except git.GitError as error:
        raise SourceError(f"it isn't read, since git may ignore it ({error})") from error
    except OSError as error:
        raise SourceError(f"the file can't be opened: {reason(error)}") from error
    limits.check_size(len(body), format_of_file(file))
    return Page(body, format_of_file(file), is_local=True)


def _is_ignored(root: str, file: str) -> bool:
    """A file in a nested repository is ignored too if that repository is."""
    between = [folder for folder in folders_above(parent(file)) if is_inside(folder, root)]
    steps = [file, *filter(is_repository, between[:-1]), root]
    return not all(_git_lists(top, path[len(top) + 1 :]) for path, top in pairwise(steps))


def _git_lists(top: str, path: str) -> bool:
    """Asking what git lists, and not what it ignores, also keeps out all that is in `.git`."""
    options = "--cached", "--others", "--exclude-standard"
    return bool(_git(top, "ls-files", *options, "--", f":(literal){path}"))


def _git(top: str, *arguments: str) -> str:
    """Status 1 is git's way to say that nothing matched."""
    if is_repository(top):
        return git.run(top, *arguments, ok=(0, 1))
    # A `.gitignore` counts outside a repository too, and git needs a repository to read it.
    with tempfile.TemporaryDirectory() as empty:
        repository = f"--git-dir={join(empty, 'git')}"
        git.run(empty, repository, "init", "--quiet", "--bare", "--template=")
        return git.run(top, repository, "--work-tree=.", *arguments, ok=(0, 1))
