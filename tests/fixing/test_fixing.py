import errno
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given

from research_lint.lint import api
from research_lint.lint.cli.registry import REGISTRY, request_here
from research_lint.lint.config.request import Request
from research_lint.lint.core.rule import Problem, Rule, insert
from research_lint.lint.fixing import apply as disk
from research_lint.lint.fixing import patch
from research_lint.lint.fixing import run as fixing
from research_lint.lint.project.project import Project
from research_lint.rules import RULES
from support import (
    BRANCH,
    BRANCH_PATH,
    COMMAND,
    LOG,
    LOG_PATH,
    commit_all,
    git,
    read_tree,
    run,
    section,
    swap,
    write_tree,
)
from support.strategies import any_lines

BAD_LOG = swap(LOG, "### Q2", "### Q3")
OLD, NEW = ".research/sections/1-2-x", ".research/sections/01-2-x"


def fix(rules=RULES):
    return fixing.fix(Request(REGISTRY._replace(rules=rules), os.getcwd()), unsafe=False)


def test_the_report_says_what_was_fixed_and_what_is_left():
    write_tree(".", {LOG_PATH: BAD_LOG, f"{OLD}/research.md": "Notes.\n"})
    done = run("--fix", "--format", "concise")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        f"{NEW}: error R6: missing sources.md: expected {NEW}/sources.md",
        f"Moved {OLD} to {NEW}",
        f"Fixed {LOG_PATH}: L6",
        "Checked 1 section, 1 log and 1 note: 2 fixed, 1 error left.",
    ]


def test_new_lines_end_as_their_neighbours_do():
    head, _, rest = LOG.partition("## Q&A")
    mixed = head + "## Q&A" + rest.replace("\n", "\r\n")
    assert api.fix_text(swap(mixed, "---\r\n\r\n### Q2", "### Q2"), LOG_PATH).text == mixed


def test_mode_symlink_and_mtime_are_kept():
    write_tree(".", {"real/auth.md": BAD_LOG, "clean/auth.md": LOG})
    os.chmod("real/auth.md", 0o640)
    os.symlink("real/auth.md", "auth.md")
    before = os.stat("clean/auth.md").st_mtime_ns
    assert run("--fix").returncode == 0
    assert (os.readlink("auth.md"), Path("auth.md").read_text()) == ("real/auth.md", LOG)
    assert (os.stat("auth.md").st_mode & 0o777, os.stat("clean/auth.md").st_mtime_ns) == (
        0o640,
        before,
    )


def test_nothing_outside_is_written_through_a_symlink(repository):
    write_tree("../outside", {"auth.md": BAD_LOG} | section("1-1-a", "sections"))
    write_tree(".", section("01-2-x", "research/sections"))
    before = read_tree("../outside")
    os.symlink("../outside/auth.md", "auth.md")
    os.symlink("../outside", ".research")
    done = run("--fix", "--unsafe-fixes", ".", ".research/sections/1-1-a")
    assert (done.returncode, read_tree("../outside")) == (1, before)
    assert "auth.md was left as it was: it is a symlink to outside" in done.stderr


def test_a_read_only_file_is_named_and_the_rest_goes_on():
    write_tree(".", {"a/auth.md": BAD_LOG, "b/auth.md": BAD_LOG})
    os.chmod("a/auth.md", 0o444)
    done = run("--fix")
    assert (done.returncode, done.stderr) == (
        1,
        "research-lint: a/auth.md was left as it was: the file is read-only\n",
    )
    assert read_tree(".") == {"a/auth.md": BAD_LOG.encode(), "b/auth.md": LOG.encode()}


def test_a_write_that_runs_out_of_room_leaves_the_file_whole():
    big = swap(BAD_LOG, "cookie", "cookie " * 2000)
    write_tree(".", {"a/auth.md": big, "b/auth.md": BAD_LOG})
    done = subprocess.run(
        [COMMAND, "--fix"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "a/auth.md was left as it was: file too large" in done.stderr
    assert (done.returncode, read_tree(".")) == (
        1,
        {"a/auth.md": big.encode(), "b/auth.md": LOG.encode()},
    )


def test_a_file_that_changed_since_it_was_read_is_skipped(monkeypatch):
    def edit_first(plan):
        Path(LOG_PATH).write_text(BAD_LOG + "\nMore.\n")
        return disk.carry_out(plan)

    write_tree(".", {LOG_PATH: BAD_LOG})
    monkeypatch.setattr(fixing, "carry_out", edit_first)
    assert fix().failures == (f"{LOG_PATH} was left as it was: it changed since it was read",)
    assert read_tree(".") == {LOG_PATH: (BAD_LOG + "\nMore.\n").encode()}


@pytest.mark.parametrize(
    "place", ["**Answer:**", "## Context"], ids=["alters a prompt", "never settles"]
)
def test_a_faulty_fix_is_skipped_alone(monkeypatch, place):
    def faulty(log):
        at = log.document.text.index(place)
        yield Problem((at, at), "faulty", insert(at, "Word\n"))

    real = Rule.check.fget
    monkeypatch.setattr(Rule, "check", property(lambda r: faulty if r.id == "X1" else real(r)))
    write_tree(".", {LOG_PATH: BAD_LOG})
    report = fix([Rule("X1", "faulty", "log", ""), *RULES])
    (left,) = report.violations
    assert (left.fix, "needs a manual edit" in left.message, report.failures) == (None, True, ())
    assert read_tree(".") == {LOG_PATH: LOG.encode()}


def test_moves_keep_files_tracked_and_unstaged_edits_unstaged(repository):
    stray = "research/sections/1_02_Core Concepts"
    write_tree(
        ".",
        {f"{stray}/summary.md": "A\n", f"{stray}/sources.md": "B\n", ".gitignore": ".research/\n"},
    )
    commit_all()
    write_tree(".", {f"{stray}/sources.md": "B\nUnstaged\n"})
    assert run("--fix", "research").returncode == 0
    right = ".research/sections/01-2-core-concepts"
    assert git("status", "--porcelain").stdout.splitlines() == [
        f'R  "{stray}/summary.md" -> {right}/research.md',
        f'RM "{stray}/sources.md" -> {right}/sources.md',
    ]
    assert not os.path.exists("research")


def test_a_fix_from_inside_the_folder_that_moves(repository):
    write_tree(".", section("1-2-x"))
    assert run("--fix", cwd=OLD).returncode == 0
    assert read_tree(".").keys() == section("01-2-x").keys()


def test_a_rename_in_case_alone_where_case_is_ignored():
    # A hard link shows what such a file system shows: both names lead to one file.
    write_tree(".", {"A.md": "one", "B.md": "two", "b.md": "other"})
    os.link("A.md", "a.md")
    project = Project(os.getcwd(), request_here())
    disk.rename(project, "A.md", "a.md")
    with pytest.raises(FileExistsError):
        disk.rename(project, "B.md", "b.md")
    assert Path("b.md").read_text() == "other"


LINKS = """\
[a]({0}/research.md#top) ![b](<./{0}/sources.md> "Title") [c](/{0}/)

[d]: {0}/research.md

`[e]({1}/research.md)` [f](https://example.com/{1}) [g]({1}/gone.md)

- ```
  [h]({1}/research.md)
  ```
"""


def test_links_follow_a_move_except_in_verbatim_text_and_excluded_files():
    stray = "research/1-2-x"
    untouched = {
        "old/a.md": f"[a](../{stray}/research.md)",
        "auth.md": swap(LOG, "cookie.", f"[a]({stray}/research.md)"),
        ".research-lint.toml": 'exclude = ["old/"]',
    }

    def tree(folder, up):
        return untouched | {
            "README.md": LINKS.format(folder, stray).replace("\n", "\r\n"),
            f"{folder}/research.md": f"[up]({up}README.md) [beside](sources.md)",
            f"{folder}/sources.md": "",
        }

    write_tree(".", tree(stray, "../../"))
    assert (
        f"Updated links in README.md\nUpdated links in {NEW}/research.md\n"
        in run("--fix", stray).stdout
    )
    assert read_tree(".") == {name: text.encode() for name, text in tree(NEW, "../../../").items()}


def test_a_failed_move_leaves_links_and_index_as_they_were(repository, monkeypatch):
    def rename(source, target, real=os.rename):
        if source.endswith("1-2-x"):
            raise OSError(errno.EBUSY, "Device or resource busy")
        real(source, target)

    def tree(other):
        links = f"[a]({OLD}/research.md) [b](.research/sections/{other}/sources.md)"
        return section("1-2-x") | section(other) | {"README.md": links}

    write_tree(".", tree("2-1-y"))
    commit_all()
    monkeypatch.setattr(os, "rename", rename)
    assert fix().failures == (
        f"{OLD} was left as it was: it can't be moved to {NEW}: device or resource busy",
    )
    assert read_tree(".") == {name: text.encode() for name, text in tree("02-1-y").items()}
    assert git("ls-files").stdout.split() == sorted(tree("02-1-y"))


def test_a_killed_run_is_finished_by_the_next(repository, monkeypatch):
    write_tree(".", section("1-2-x", "research") | {"README.md": "[a](research/1-2-x/research.md)"})
    write_tree(".", {"research/1-2-x/sources.md": "[up](../../README.md)"})
    commit_all()
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(disk, "rename", lambda *move: exit())
        fix()
    write_tree(".", {"research/1-2-x/.research.md.0a1b.research-lint-tmp": "half"})
    assert fix().violations == []
    assert read_tree(".") == {
        "README.md": f"[a]({NEW}/research.md)".encode(),
        f"{NEW}/research.md": b"Notes.\n",
        f"{NEW}/sources.md": b"[up](../../../README.md)",
    }
    assert git("ls-files").stdout.split() == sorted(read_tree("."))


@pytest.mark.parametrize("in_git", [True, False])
def test_git_apply_of_the_diff_is_the_fix(in_git):
    stray = 'research/sections/1_02_Café "x"'
    files = {
        f"{stray}/summary.md": BAD_LOG.replace("auth", "summary"),
        f"{stray}/sources.txt": "Sources.\n",
        f"{stray}/.DS_Store": b"\0\xff",
        "a b/auth.md": "\ufeff"
        + swap(BAD_LOG, "---\n\n### Q3", "### Q2").replace("\n", "\r\n").rstrip(),
        BRANCH_PATH: f"```\n{swap(BRANCH, '[S1][S2]', 'S1, S2')}```",
        "README.md": f"[a](<{stray}/summary.md>)",
    }
    write_tree("fixed", files)
    if in_git:
        git("init", "--quiet", "fixed")
    shutil.copytree("fixed", "patched")
    before = read_tree("patched")
    done = subprocess.run([COMMAND, "--diff", "--unsafe-fixes"], cwd="patched", capture_output=True)
    assert (done.returncode, read_tree("patched")) == (1, before)
    subprocess.run(["git", "apply"], cwd="patched", input=done.stdout, check=True)
    assert run("--fix", "--unsafe-fixes", cwd="fixed").returncode == 0
    assert read_tree("patched") == read_tree("fixed") != before
    assert run("--diff", cwd="patched").returncode == 0


@given(any_lines, any_lines)
def test_any_patch_applies(old, new):
    write_tree(".", {"a.md": old})
    if old != new:
        subprocess.run(
            ["git", "apply", "--whitespace=nowarn"],
            input=patch.file_patch("a.md", "a.md", old.encode(), new.encode()),
            check=True,
        )
    assert Path("a.md").read_bytes() == new.encode()
