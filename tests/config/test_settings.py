import pytest

from research_lint.lint import api
from support import BRANCH, BRANCH_PATH, LOG, found, run, section, swap, write_tree

BAD_LOG = swap(LOG, "### Q2", "### Q3")


def settings(text):
    write_tree(".", {".research-lint.toml": text})


def test_pyproject_is_found_from_a_subfolder(repository):
    write_tree(".", {"a/auth.md": BAD_LOG, "a/pyproject.toml": "not toml ["})
    assert found(cwd="a") == [("L6", "auth.md")]
    write_tree(".", {"pyproject.toml": '\ufeff[tool.research-lint]\r\nignore = ["L6"]\r\n'})
    assert found(cwd="a") == []
    assert found("--select", "L6", cwd="a") == [("L6", "auth.md")]


def test_the_nearest_settings_hold_for_each_file():
    write_tree(
        ".",
        {
            "a/auth.md": BAD_LOG,
            "b/auth.md": BAD_LOG,
            "b/.research-lint.toml": 'select = ["R"]',
            "other.toml": "",
        },
    )
    assert found() == [("L6", "a/auth.md")]
    assert len(found("--config", "other.toml")) == 2


def test_exclude_holds_for_named_paths():
    write_tree(
        ".",
        {"old/a/auth.md": BAD_LOG, ".research/mine.md": ""}
        | section("1-1-a", "b/.research/sections"),
    )
    settings('exclude = ["old/", "/.research/", "1-1-*"]')
    assert (
        found()
        == found("old/a/auth.md")
        == found("old/a")
        == found("b/.research/sections/1-1-a/research.md")
        == []
    )


def test_per_file_ignores_and_severity():
    write_tree(".", {"a/auth.md": BAD_LOG, "b/auth.md": BAD_LOG} | section("1-1-a"))
    settings(
        '[per-file-ignores]\n"a/" = ["L"]\n"1-1-a/" = ["R3"]\n[severity]\nL6 = "warning"\nL ='
        ' "error"'
    )
    assert [(v.path, v.severity) for v in api.check_paths().violations] == [
        ("b/auth.md", "warning")
    ]
    assert run("--fix").stdout.startswith("Fixed b/auth.md: L6\n")


def test_a_move_leaves_alone_what_is_ignored():
    write_tree(".", section("1-1-My-Title"))
    assert "to .research/sections/01-1-My-Title\n" in run("--fix", "--ignore", "R5").stdout


def test_globs_make_a_file_ours():
    write_tree(".", {"logs/a.md": "", "branches/a.md": "", "branches/_plan.md": ""})
    settings('logs = ["logs/*.md"]\nbranches = ["branches/"]')
    assert api.check_paths().checked == (0, 1, 1, 0)


def test_primary_types():
    text = swap(swap(BRANCH, "[S1][S2]", "[S2]"), "Finding 1, Conflict", "Conflict")
    write_tree(".", {BRANCH_PATH: text})
    assert found() == [("B12", BRANCH_PATH)]
    settings('primary-types = ["docs", "academic"]')
    assert found() == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exlude = []", "unknown key `exlude`. Did you mean `exclude`?"),
        ('select = "B1"', "`select` must be a list of strings"),
        ('ignore = ["B99"]', "`ignore` has the unknown rule `B99`"),
        ('severity = {B1 = "fatal"}', "`severity.B1` must be"),
        ("per-file-ignores = []", "`per-file-ignores` must be a table"),
        ('primary-types = ["wiki"]', "`primary-types` must be"),
        ("baseline = 1", "`baseline` must be"),
        ("select = [", "is not valid TOML"),
    ],
)
def test_wrong_settings_name_the_file_and_the_key(text, words):
    settings(text)
    done = run()
    assert done.returncode == 2
    assert ".research-lint.toml" in done.stderr
    assert words in done.stderr


@pytest.mark.parametrize("glob", ["./.research", ".research/sections/1-1-a/**", "**/1-1-a"])
def test_natural_spellings_of_a_glob(glob):
    write_tree(".", section("1-1-a"))
    settings(f'exclude = ["{glob}"]')
    assert found() == []


def test_a_misspelt_table_is_not_passed_over():
    write_tree(".", {"pyproject.toml": "[tool.research_lint]"})
    assert "is spelt `tool.research-lint`" in run().stderr
