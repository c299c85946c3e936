import os

import pytest
from hypothesis import HealthCheck, settings

from support import git

pytest.register_assert_rewrite("support.harness")

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=20_000
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    """Every test runs in an empty folder, apart from the user's cache, git settings and CI."""
    home = tmp_path_factory.mktemp("test")
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "RESEARCH_LINT_")) or "_COLOR" in name:
            monkeypatch.delenv(name)
    (home / "gitconfig").write_text(
        "[user]\nname = Tests\nemail = tests@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("RESEARCH_LINT_CACHE_DIR", str(home / "cache"))
    (home / "project").mkdir()
    monkeypatch.chdir(home / "project")
    return home / "project"


@pytest.fixture
def repository(project):
    git("init", "--quiet")
    return project
