"""Where this copy of research-lint was installed from, as the installer recorded it (PEP 610)."""

import json
import os
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from research_lint.lint.project import git

UNKNOWN = (
    "this copy of research-lint was installed from neither a git URL nor a clone, so there is no "
    "commit to pin. After `pip install git+URL`, `init` can do this"
)


class Origin(NamedTuple):
    repository: str
    """A URL, or the path of a clone."""
    commit: str

    @property
    def is_shared(self) -> bool:
        """Whether other machines can fetch it."""
        return not (os.path.isabs(self.repository) or self.repository.startswith(("file:", ".")))


def find_origin() -> Origin | None:
    # The build leaves a second set of metadata in a clone, which lacks this record.
    copies = metadata.distributions(name="research-lint")
    record = json.loads(next(filter(None, (c.read_text("direct_url.json") for c in copies)), "{}"))
    if record.get("vcs_info", {}).get("vcs") == "git" and "subdirectory" not in record:
        return Origin(_without_login(record["url"]), record["vcs_info"]["commit_id"])
    return _of_clone(url2pathname(urlsplit(record["url"]).path)) if "dir_info" in record else None


def _of_clone(folder: str) -> Origin | None:
    """The clone's own remote if that has the commit, since teammates can reach it too."""
    try:
        git.run(folder, "--git-dir=.git", "cat-file", "-e", "HEAD:.pre-commit-hooks.yaml")
        commit = git.run(folder, "rev-parse", "HEAD").strip()
        is_pushed = git.run(folder, "for-each-ref", "--contains", commit, "refs/remotes/origin")
        url = git.run(folder, "config", "remote.origin.url", ok=(0, 1)).strip()
    except git.GitError:
        return None
    remote = Origin(_without_login(url), commit)
    return remote if url and is_pushed and remote.is_shared else Origin(folder, commit)


def _without_login(url: str) -> str:
    """A token in the URL must not end up in a committed file."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", url)
