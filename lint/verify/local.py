"""Finds and reads a `local` source. A message may show its text, so secrets stay unread."""

import os
import re
import tempfile
from itertools import pairwise
from urllib.parse import unquote

from research_lint.lint.core.errors import reason
from research_lint.lint.core.paths import folders_above, is_inside, join, parent, posix
from research_lint.lint.project import git
from research_lint.lint.project.project import Project, is_repository
from research_lint.lint.verify import limits
from research_lint.lint.verify.formats import format_of_file
from research_lint.lint.verify.model import Page, SourceError

_PLACE_IN_FILE = re.compile(r"(?:#[\w.-]*|:L?[0-9][0-9L:,–-]*|,? \(?lines? [0-9][0-9, –-]*\)?)\Z")


def find_file(project: Project, branch: str, written: str) -> str:
    """The real path of the file that `written` names, from the branch's folder or the root."""
    name = written.replace("`", "").strip()
    bare = _PLACE_IN_FILE.sub("", name)
    paths = [
        os.path.join(folder, spelling)
        for spelling in (name, bare, unquote(bare))
        for folder in (parent(project.absolute(branch)), f"{project.root}/")
        if "\0" not in spelling
    ]
    real_paths = [posix(os.path.realpath(path)) for path in paths]
    # Files outside get one answer whether they exist or not.
    inside = [path for path in real_paths if is_inside(path, project.root)]
    file = next(filter(os.path.isfile, inside), None)
    if file is None:
        is_outside = len(inside) < len(real_paths) and not any(map(os.path.exists, inside))
        raise SourceError(
            "it names no file inside the project" if is_outside else "it names no file to read"
        )
    if os.path.samefile(file, project.absolute(branch)):
        raise SourceError("it names the file that quotes it")
    return file


def read_file(root: str, file: str) -> Page:
    try:
        if _is_ignored(root, file):
            raise SourceError("git ignores the file, so it isn't read")
        with open(file, "rb") as stream:
            body = stream.read(limits.SOURCE_BYTES + 1)
    except git.GitError as error:
        raise SourceError(f"it isn't read, since git may ignore it ({error})") from error
    except OSError as error:
        raise SourceError(f"the file can't be opened: {reason(error)}") from error
    limits.check_size(len(body))
    return Page(body, format_of_file(file) or "text", is_local=True)


def _is_ignored(root: str, file: str) -> bool:
    """A file in a nested repository is ignored too if that repository is."""
    between = [folder for folder in folders_above(parent(file)) if is_inside(folder, root)]
    steps = [file, *filter(is_repository, between[:-1]), root]
    return not all(_git_lists(top, path[len(top) + 1 :]) for path, top in pairwise(steps))


def _git_lists(top: str, path: str) -> bool:
    """Asking what git lists, and not what it ignores, also keeps out all that is in `.git`."""
    listing = "ls-files", "--cached", "--others", "--exclude-standard", "--", f":(literal){path}"
    if is_repository(top):
        return bool(git.run(top, *listing))
    # A `.gitignore` counts outside a repository too, and git needs one to read it.
    with tempfile.TemporaryDirectory() as empty:
        repository = f"--git-dir={join(empty, 'git')}"
        git.run(empty, repository, "init", "--quiet", "--bare", "--template=")
        return bool(git.run(top, repository, "--work-tree=.", *listing))
