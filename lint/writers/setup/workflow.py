"""Adds a GitHub workflow that checks each pull request."""

import json
import re
import shlex

from research_lint.lint.project import git
from research_lint.lint.writers.setup.origin import UNKNOWN, Origin
from research_lint.lint.writers.setup.plan import Plan, UnsafeEditError

_FOLDER = ".github/workflows"
_PATH = f"{_FOLDER}/research-lint.yml"
_NOT_SHARED = (
    "GitHub can't fetch research-lint from a folder on this machine. Install it from a URL, or "
    "push your clone's commit, and run `init --github` again"
)
_WORKFLOW = """\
name: Research notes
on:
  pull_request:
  merge_group:
  push:
    branches: [{branch}]
permissions:
  contents: read
jobs:
  research-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
      - {step}
"""


def add_workflow(plan: Plan, origin: Origin | None) -> None:
    workflows = (plan.text(f"{_FOLDER}/{name}") for name in plan.project.tree.entries(_FOLDER))
    if any("research-lint" in text for text in workflows):
        return

    def create(text: str) -> str:
        if text:
            raise UnsafeEditError("it holds another workflow")
        if not (origin and origin.is_shared):
            raise UnsafeEditError(_NOT_SHARED if origin else UNKNOWN)
        return _WORKFLOW.format(branch=json.dumps(_default_branch(plan.root)), step=_step(origin))

    plan.edit(_PATH, "check each pull request", create)


def _step(origin: Origin) -> str:
    url, commit = origin
    if found := re.search(r"(?:^|[/@])github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", url):
        return f"uses: {found[1]}@{commit}"
    # `uses` reaches only GitHub. pip doesn't take git's short form for SSH, `user@host:path`.
    url = url if "://" in url else f"ssh://{url.replace(':', '/', 1)}"
    spec = shlex.quote(f"git+{url}@{commit}")
    return f"run: pipx run --spec {spec} research-lint --format github"


def _default_branch(root: str) -> str:
    for name in ("refs/remotes/origin/HEAD", "HEAD"):
        if branch := git.run(root, "symbolic-ref", "--quiet", "--short", name, ok=(0, 1)).strip():
            return branch.removeprefix("origin/")
    return "main"
