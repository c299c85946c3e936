import json

import pytest

from support import write_tree


@pytest.fixture
def installed_from(project, monkeypatch):
    """Puts an installer's record of the origin ahead of the real one."""
    site = project.parent / "site"
    monkeypatch.setenv("PYTHONPATH", str(site))

    def record(**fields):
        files = {"METADATA": "Name: research-lint\n", "direct_url.json": json.dumps(fields)}
        write_tree(site / "research_lint-1.dist-info", files)

    return record


@pytest.fixture(autouse=True)
def from_github(repository, installed_from):
    installed_from(
        url="https://github.com/team/research-lint.git",
        vcs_info={"vcs": "git", "commit_id": "abcd" * 10},
    )
