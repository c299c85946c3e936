import json
import shutil

import pytest

from support import LOG, git, run, section, swap, write_tree

FILES = [".research/sections/1-2-core/research.md", "notes/auth.md", "notes/old.md"]


def issues(*arguments, **options):
    return json.loads(run("--format", "gitlab", *arguments, **options).stdout)


def paths(*arguments, **options):
    return [issue["location"]["path"] for issue in issues(*arguments, **options)]


def fingerprints():
    return [issue["fingerprint"] for issue in issues()]


@pytest.mark.parametrize("format", ["github", "gitlab", "sarif", "junit"])
def test_the_current_folder_makes_no_difference(drift, format):
    expected = run("--format", format).stdout
    assert run("--format", format, "..", cwd=drift / "notes").stdout == expected
    assert run("--format", format, drift.name, cwd=drift.parent).stdout == expected


def test_a_nested_repository_keeps_its_prefix(drift):
    git("init", "--quiet", "notes")
    assert paths(".", "notes") == FILES


@pytest.mark.parametrize("variable", ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"])
def test_a_checkout_without_git(drift, variable):
    shutil.rmtree(drift / ".git")
    assert paths(cwd=drift / "notes", env={variable: str(drift)}) == FILES[1:]
    assert paths(cwd=drift / "notes") == ["auth.md", "old.md"]


@pytest.mark.parametrize(
    ("names", "anchor"),
    [
        ([".gitkeep", "a.txt", "b.md"], "b.md"),
        (["a.txt", "deep/b.md"], "a.txt"),
        (["z/b.md", "deep/er/a.txt"], "deep/er/a.txt"),
    ],
)
def test_a_folder_is_anchored_at_a_file_in_it(repository, names, anchor):
    write_tree(repository / ".research/extra", dict.fromkeys(names, ""))
    write_tree(repository, section("01-1-a"))
    (issue,) = issues()
    assert issue["location"] == {"path": f".research/extra/{anchor}", "lines": {"begin": 1}}
    assert ".research/extra/: " in issue["description"]


def test_an_empty_folder_and_a_linked_one_stand_for_themselves(drift):
    (drift / ".research/empty").mkdir()
    (drift / ".research/link").symlink_to("../notes")
    assert paths("--select", "R1") == [".research/empty", ".research/link"]


def test_fingerprints_differ_between_files_rules_and_twins(repository):
    log = swap(LOG, "| 2 | `docs/login.md` |", "| 2 | a |\n| 2 | a |\n| 2 | a |")
    write_tree(repository, {"a/auth.md": log, "b/auth.md": log})
    found = fingerprints()
    assert len(found) == len(set(found)) >= 8


def test_fingerprints_survive_moved_lines_and_another_anchor(drift):
    before = fingerprints()
    log = drift / "notes/auth.md"
    log.write_text(swap(log.read_text(), "How do I", "More.\n\nLines.\n\nHow do I"))
    write_tree(drift, {".research/sections/1-2-core/a.md": ""})
    assert set(before) < set(fingerprints())
