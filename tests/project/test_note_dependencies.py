"""A note's verdict rests on its links' targets and on its template, in every kind of run."""

import os
import shutil
from pathlib import Path

import pytest

from research_lint.lint.cli.registry import request_here
from research_lint.lint.engine import cache, run
from support import COMMAND, commit_all, found, git, write_tree

NOTE = "docs/note.md"
FILES = {
    ".research-lint.toml": 'notes = ["docs/"]\n[templates]\n"docs/note.md" = "template.md"',
    ".gitignore": "build/\n",
    "template.md": "## Links\n",
    NOTE: "## Links\n\n[a](../a/README.md#usage) [b](../src/my%20file.py) [c](../c/)"
    " [d](../build/out.html) [e](near.md) [f](../a/x.md#one) [g](../a/x.md#z)\n",
    "a/README.md": "## Usage\n",
    "a/x.md": "One\n---\n<p id=z>",
    "b/README.md": "## Usage\n",
    "src/my file.py": "",
    "c/deep/file.txt": "",
    "build/out.html": "",
    "docs/near.md": "Text.\n",
    "docs/old-faults.md": "[a](../a/README.md) [b](../gone/README.md) near.md\n",
}
CHANGES = {
    "nothing that is linked": (lambda: shutil.rmtree("b"), []),
    "a target's text": (lambda: write_tree(".", {"a/README.md": "## Usage\n\nMore.\n"}), []),
    "a heading": (lambda: write_tree(".", {"a/README.md": "## Use\n"}), [("N3", NOTE)]),
    "an underlined heading": (
        lambda: write_tree(".", {"a/x.md": "Two\n---\n<p id=z>"}),
        [("N3", NOTE)],
    ),
    "an HTML anchor": (lambda: write_tree(".", {"a/x.md": "One\n---\n"}), [("N3", NOTE)]),
    "a deletion": (lambda: os.remove("src/my file.py"), [("N3", NOTE)]),
    "a folder": (lambda: shutil.rmtree("c"), [("N3", NOTE)]),
    "a move": (lambda: os.rename("docs/near.md", "docs/far.md"), [("N3", NOTE)]),
    "the template, which rechecks every note": (
        lambda: write_tree(".", {"template.md": "## Other\n"}),
        [("T2", NOTE), ("N3", "docs/old-faults.md")],
    ),
}
each_change = pytest.mark.parametrize(("change", "expected"), CHANGES.values(), ids=CHANGES)


@pytest.fixture(autouse=True)
def base(repository):
    write_tree(".", FILES)
    commit_all()


@each_change
def test_changed_since(change, expected):
    change()
    assert found("--changed-since", "HEAD") == expected


@each_change
def test_the_hook(change, expected):
    hook = Path(".git/hooks/pre-commit")
    hook.write_text(f'#!/bin/sh\nexec "{COMMAND}" --pre-commit --strict --format concise\n')
    hook.chmod(0o755)
    change()
    git("add", "--all")
    done = git("commit", "--message", "Change", check=False)
    reported = [line.split() for line in done.stderr.splitlines()[:-1]]
    assert [(words[2][:2], words[0].split(":")[0]) for words in reported] == expected
    assert done.returncode == bool(expected)


@each_change
def test_the_cache(change, expected, monkeypatch):
    def check():
        violations = run.check(request_here()._replace(use_cache=True)).violations
        return [(v.rule, v.path) for v in violations if v.path == NOTE]

    monkeypatch.setattr(cache, "_SETTLED_NS", 0)
    write_tree(".", {f"docs/{number}.md": "Text.\n" for number in range(10)})
    assert check() == []
    assert os.listdir(os.environ["RESEARCH_LINT_CACHE_DIR"])
    change()
    assert check() == expected[:1]


def test_a_common_name_is_told_from_its_namesakes():
    for number in range(60):
        write_tree(f"docs/{number}", {"README.md": "Text.\n", "a.md": "[a](README.md) [b](gone)\n"})
    commit_all()
    os.remove("a/README.md")
    os.remove("docs/7/README.md")
    paths = {path for _, path in found("--changed-since", "HEAD")}
    assert paths == {NOTE, "docs/7/a.md", "docs/old-faults.md"}
