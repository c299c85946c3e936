"""Real commits through real pre-commit, which installs the hook from a git repository."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import LOG, LOG_PATH, REPOSITORY, commit_all, git, read_tree, section, swap, write_tree

pytestmark = pytest.mark.xdist_group("pre-commit")

BAD_LOG = swap(LOG, "### Q2", "### Q3")
SECTIONS = ".research/sections"


@pytest.fixture(scope="module")
def hook_source(tmp_path_factory):
    """A repository of today's sources, and the folder in which pre-commit installs it."""
    source = tmp_path_factory.mktemp("hook") / "source"
    for folder in ("lint", "rules"):
        shutil.copytree(
            REPOSITORY / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(REPOSITORY / name, source)
    return source


@pytest.fixture
def install(hook_source, repository, monkeypatch):
    if not (hook_source / ".git").exists():
        git("init", "--quiet", cwd=hook_source)
        commit_all(cwd=hook_source)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(hook_source.parent / "home"))

    def install(files, arguments=()):
        revision = git("rev-parse", "HEAD", cwd=hook_source).stdout.strip()
        config = (
            f"repos:\n- repo: {hook_source}\n  rev: {revision}\n  hooks:\n  - id: research-lint\n  "
            f"  args: {list(arguments)}\n"
        )
        write_tree(".", files | {".pre-commit-config.yaml": config})
        commit_all()
        subprocess.run(
            [sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True
        )

    return install


def stage(files):
    write_tree(".", files)
    git("add", "--", *files)


def commit(*options):
    done = git("commit", "--allow-empty", "--message", "Change", *options, check=False)
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr


def test_a_bad_commit_is_stopped_and_a_good_one_passes(install):
    install({"old/auth.md": BAD_LOG} | section("1-1-old"))
    stage({LOG_PATH: BAD_LOG, "-dash.md": ""})
    status, output = commit()
    assert status == 1
    assert f"{LOG_PATH}:30:5: error L6" in output
    stage({LOG_PATH: LOG})
    assert commit()[0] == 0
    assert commit()[0] == 0  # No file is passed, and the old drift blocks nothing.


def test_a_commit_that_only_deletes(install):
    install(section("01-1-a"))
    git("rm", f"{SECTIONS}/01-1-a/sources.md")
    status, output = commit()
    assert (status, "missing sources.md" in output) == (1, True)
    git("rm", f"{SECTIONS}/01-1-a/research.md")
    assert commit()[0] == 0


def test_folders_are_listed_from_the_index(install):
    install(section("01-1-a"))
    write_tree(".", {f"{SECTIONS}/01-1-a/draft.md": "", f"{SECTIONS}/01-2-b/sources.md": "Text\n"})
    stage({f"{SECTIONS}/01-1-a/research.md": "More.\n"})
    assert commit()[0] == 0
    stage({f"{SECTIONS}/01-2-b/research.md": "Text\n"})
    assert "missing sources.md" in commit()[1]
    git("add", f"{SECTIONS}/01-2-b/sources.md")
    # A commit of named paths has an index of its own.
    assert "missing sources.md" in commit("--only", f"{SECTIONS}/01-2-b/research.md")[1]
    assert commit()[0] == 0


def test_every_type_of_file_is_passed(install, monkeypatch):
    install(section("01-1-a"))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    stage({f"{SECTIONS}/01-1-a/notes.txt": ""} | section("01-2-日本語"))
    status, output = commit()
    assert status == 1
    assert "notes.txt: error R6" in output
    assert "01-2-日本語: error R5" in output


def test_no_result_depends_on_the_batch(install):
    install({})
    for number in range(500):
        write_tree(".", section(f"01-{number}-{'long' * 50}"))
    git("add", "--all")
    assert commit()[0] == 0
    git("reset", "--soft", "HEAD^")
    stage(section("01-0-twin"))
    status, output = commit()
    assert (status, output.count("Checked ") > 1) == (1, True)
    assert {line for line in output.splitlines() if ": error " in line} == {
        f"{SECTIONS}/01-0-twin: error R2 (section-name): two folders for chapter 01, section 0, "
        f"01-0-{'long' * 50}/ and 01-0-twin/: merge them, or renumber one"
    }


def test_fix_edits_text_only_and_loses_no_unstaged_edit(install):
    folder = f"{SECTIONS}/1-1-It's $here"
    install({"other.txt": "Committed\n"}, ["--fix"])
    stage(
        {LOG_PATH: BAD_LOG, f"{folder}/research.md": "Staged\n", f"{folder}/sources.md": "Text\n"}
    )
    write_tree(".", {"other.txt": "Unstaged\n", f"{folder}/research.md": "Staged\nUnstaged\n"})
    before, index = read_tree("."), git("ls-files", "--stage").stdout
    status, output = commit()
    assert (status, git("ls-files", "--stage").stdout) == (1, index)
    assert read_tree(".") == before | {LOG_PATH: LOG.encode()}

    command = next(line for line in output.splitlines() if " --fix -- " in line)
    subprocess.run(["bash", "-c", command], check=True, capture_output=True)
    assert os.listdir(SECTIONS) == ["01-1-its-here"]
    git("add", LOG_PATH)
    assert commit()[0] == 0
    assert Path(SECTIONS, "01-1-its-here/research.md").read_text() == "Staged\nUnstaged\n"
    assert git("show", f"HEAD:{SECTIONS}/01-1-its-here/research.md").stdout == "Staged\n"
    assert Path("other.txt").read_text() == "Unstaged\n"


def test_fix_of_a_file_with_unstaged_edits_loses_none(install):
    install({}, ["--fix"])
    stage({LOG_PATH: BAD_LOG})
    write_tree(".", {LOG_PATH: swap(BAD_LOG, "Where should", "Unstaged. Where should")})
    assert commit()[0] == 1
    assert "Unstaged. Where should" in Path(LOG_PATH).read_text()


def test_the_commit_s_own_settings_count(install):
    install({})
    stage({LOG_PATH: BAD_LOG})
    write_tree(".", {".research-lint.toml": 'ignore = ["L6"]'})
    assert commit()[0] == 1
    git("add", ".research-lint.toml")
    assert commit()[0] == 0
    git("rm", ".research-lint.toml")
    assert f"{LOG_PATH}:30:5: error L6" in commit()[1]


def test_a_deletion_that_the_hook_excludes_is_not_judged(install):
    install(section("01-1-old") | section("01-2-new"))
    with open(".pre-commit-config.yaml", "a") as config:
        config.write("    exclude: -old/\n")
    commit_all()
    git("rm", f"{SECTIONS}/01-1-old/sources.md")
    assert commit()[0] == 0
    git("rm", f"{SECTIONS}/01-2-new/sources.md")
    assert commit()[0] == 1


def test_all_files_reads_the_disk(install):
    install({LOG_PATH: BAD_LOG})
    write_tree(".", {LOG_PATH: LOG})
    subprocess.run([sys.executable, "-m", "pre_commit", "run", "--all-files"], check=True)


@pytest.mark.parametrize("is_first_push", [False, True])
def test_a_push_is_judged_by_its_commits(install, is_first_push):
    install({LOG_PATH: LOG})
    git("init", "--quiet", "--bare", "../remote")
    git("remote", "add", "origin", "../remote")
    if not is_first_push:
        git("push", "origin", "main")
    git("switch", "--create", "bad")
    write_tree(".", {LOG_PATH: BAD_LOG, "new/auth.md": BAD_LOG} | section("1-1-a"))
    commit_all()
    git("switch", "main")
    subprocess.run([sys.executable, "-m", "pre_commit", "install", "-t", "pre-push"], check=True)
    done = git("push", "origin", "bad", check=False)
    assert (done.returncode, (done.stdout + done.stderr).count(": error ")) == (1, 3)
    git("switch", "bad")
    assert git("push", "origin", "main:good", check=False).returncode == 0
