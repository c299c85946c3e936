import os

import pytest

from research_lint.lint import api
from support import BRANCH, BRANCH_PATH, LOG, commit_all, found, git, run, section, swap, write_tree

BAD_LOG = swap(LOG, "### Q2", "### Q3")
BAD_BRANCH = swap(BRANCH, "cited: 4", "cited: 3")
BODY = BRANCH.partition("---\n\n")[2]
SECTIONS = ".research/sections"


@pytest.fixture(params=["git", "no git"])
def anywhere(request, project):
    if request.param == "git":
        git("init", "--quiet")
    return project


@pytest.mark.parametrize(
    "text",
    [
        "# Research: Login\n\n## Context\n\n### Q1: Which?\n\n**Answer:** This.\n",
        "# Quiz\n\n## Q&A\n\n### Q1\n\n**Question:** Why?\n\n**Answer:** So.\n",
        "# Audit\n\n### Finding 1: Open bucket\n\n**Sources:** S3 logs\n**Quote:** none\n",
        "# Links\n\n| # | Source |\n|---|---|\n| 1 | a |\n",
        "# Research: x\n\n| # | Source | Note |\n|---|---|---|\n",
        "# Evals\n\n### Q1\n\n**Prompt:** Hi\n",
        "---\nbranch: main\n---\n",
        "---\nsources_cited: 3\n---\n",
        f"# Research: templates\n\n````\n{LOG}````\n\n```\n{BRANCH}```\n",
        f"```\n{BRANCH}```\n",
        swap(BRANCH, "status", "verdict: holds\nstatus"),
    ],
)
def test_look_alikes_are_not_ours(text):
    assert api.check_text(text, "notes/x.md")[:2] == ([], (0, 0, 0, 0))


@pytest.mark.parametrize(
    ("name", "text", "checked"),
    [
        ("a.MARKDOWN", LOG, (0, 1, 0, 0)),
        ("a.md", "# Research: a\n\n| # | Source |\n", (0, 1, 0, 0)),
        ("a.md", "## Q&A\n\n### Q1\n**Prompt:** Hi\n", (0, 1, 0, 0)),
        ("a.md", swap(LOG, "In an HttpOnly cookie.", BODY), (0, 1, 0, 0)),
        ("a.txt", LOG, (0, 0, 0, 0)),
        ("a.md", swap(BRANCH, "# Validators", "# Research: a\n\n| # | Source |"), (0, 0, 1, 0)),
        ("a.md", BRANCH, (0, 0, 1, 0)),
        ("a.md", "---\nbranch: [\nconflicts_found: 0\n---\n", (0, 0, 1, 0)),
        ("a.md", BODY, (0, 0, 1, 0)),
        ("a.md", '### Finding 1: A\n**Quote:** "a"\n**Sources:** [S1]\n', (0, 0, 1, 0)),
        (".craft/research/t/sub/02-a--deep.md", "", (0, 0, 1, 0)),
        (".craft/research/t/02-a.md", "---\nsources_with_signal: 2\n---\n", (0, 0, 0, 1)),
        (".craft/research/t/_plan.md", BRANCH, (0, 0, 0, 1)),
        (".craft/research/t/_sources.md", BRANCH, (0, 0, 0, 1)),
    ],
)
def test_recognition(name, text, checked):
    assert api.check_text(text, name).checked == checked


def test_ignored_research_is_checked_and_other_ignored_files_are_not(anywhere):
    ignored = [
        "build/auth.md",
        ".craft/other/auth.md",
        "a/draft/auth.md",
        "node_modules/x/auth.md",
        "env/auth.md",
    ]
    write_tree(".", dict.fromkeys([*ignored, ".hidden/auth.md", "keep/auth.md"], BAD_LOG))
    write_tree(".", {BRANCH_PATH: BAD_BRANCH, "env/pyvenv.cfg": ""} | section("1-1-a"))
    write_tree(
        ".",
        {
            ".gitignore": (
                "\ufeff.research/\r\n.craft\r\nbuild/\r\nkeep/**\r\n!keep/auth.md\r\nbad\\\r\n"
            ),
            "a/.gitignore": "draft\n",
        },
    )
    assert [path for _, path in found()] == [
        BRANCH_PATH,
        ".hidden/auth.md",
        f"{SECTIONS}/1-1-a",
        "keep/auth.md",
    ]
    assert found("build") == found("build/auth.md") == [("L6", "build/auth.md")]


def test_no_gitignore_from_above_the_repository():
    write_tree(
        ".",
        {".gitignore": "*.md\n", "inner/auth.md": BAD_LOG, ".research-lint.toml": "ignore = ['L']"},
    )
    git("init", "--quiet", "inner")
    assert found(cwd="inner") == [("L6", "auth.md")]
    assert found("inner") == [("L6", "inner/auth.md")]


def test_a_repository_below_a_research_folder():
    write_tree(".research/inner", {"README.md": ""})
    git("init", "--quiet", ".research/inner")
    assert found(cwd=".research/inner") == []


def test_symlinked_folders_are_not_followed(project):
    write_tree("..", {"outside/auth.md": BAD_LOG})
    os.symlink("../outside", "link")
    os.symlink(".", "loop")
    assert found() == []


def test_a_symlinked_log_goes_by_its_target():
    write_tree(".", {"auth.md": LOG})
    os.symlink("auth.md", "latest.md")
    assert found() == []


def test_naming_a_file_checks_its_folder_in_any_spelling(anywhere):
    name = f"{SECTIONS}/1-1-a/research.md"
    write_tree(".", {name: "Notes.\n", f"{SECTIONS}/1-1-a/notes.txt": ""} | section("2-2-other"))
    expected = api.check_paths(name).violations
    assert [violation.rule for violation in expected] == ["R3", "R6", "R6"]
    assert (
        api.check_paths(f"./{name}").violations
        == api.check_paths(anywhere / name).violations
        == expected
    )
    assert found("research.md", cwd=f"{SECTIONS}/1-1-a") == [
        ("R3", "."),
        ("R6", "."),
        ("R6", "notes.txt"),
    ]


def test_a_duplicate_is_the_same_violation_from_either_folder():
    write_tree(".", section("01-1-a") | section("01-1-b"))
    assert (
        found(f"{SECTIONS}/01-1-a") == found(f"{SECTIONS}/01-1-b") == [("R2", f"{SECTIONS}/01-1-b")]
    )


def test_changed_since(repository):
    write_tree(
        ".",
        {"old/auth.md": BAD_LOG, "edited/auth.md": LOG} | section("1-1-old") | section("02-1-a"),
    )
    commit_all()
    git("switch", "--quiet", "--create", "topic")
    assert found("--changed-since", "main") == []
    git("rm", f"{SECTIONS}/02-1-a/sources.md")
    commit_all()
    write_tree(".", {"edited/auth.md": BAD_LOG, "new/auth.md": BAD_LOG})
    assert found("--changed-since", "main") == [
        ("R6", f"{SECTIONS}/02-1-a"),
        ("L6", "edited/auth.md"),
        ("L6", "new/auth.md"),
    ]
    assert found("--changed-since", "main", cwd="new") == [("L6", "auth.md")]
    done = run("--changed-since", "origin/trunk")
    assert done.returncode == 2
    assert "git fetch origin trunk" in done.stderr
