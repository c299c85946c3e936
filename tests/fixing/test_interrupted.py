"""A `--fix` that is killed, or whose write fails, at each of its steps in turn."""

import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from support import commit_all, git, read_tree, run, section, write_tree
from support.strategies import log_of

GAPPED = log_of([("Why?", "So.")] * 3, [1, 3, 4])
STRAY = ".research/sections/1_02_Core Ideas"
FIX = "--fix", "--unsafe-fixes"

# The command stops at its Nth step that changes a file or git's index.
STOP_AT_STEP = """
import itertools, os, signal, sys
steps = itertools.count(1)
def stop(event, arguments):
    is_git = event == "subprocess.Popen" and {"update-index", "add"} & set(arguments[1])
    is_ours = event == "os.rename" and "/project/" in str(arguments[1])
    if (is_git or is_ours) and next(steps) == int(os.environ["STEP"]):
        open(os.environ["STOPPED"], "w").close()
        if os.environ["HOW"] == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        raise OSError(28, "No space left on device")
sys.addaudithook(stop)
"""


@pytest.fixture
def stopped(project):
    write_tree(project.parent, {"hook/sitecustomize.py": STOP_AT_STEP})
    sign = project.parent / "stopped"

    def stopped(step, how="kill", cwd=None):
        sign.unlink(missing_ok=True)
        env = {"STEP": str(step), "HOW": how, "STOPPED": str(sign)}
        done = run(*FIX, cwd=cwd, env=env | {"PYTHONPATH": str(project.parent / "hook")})
        return done if sign.exists() else None

    return stopped


def state(folder):
    asked = ("ls-files", "--stage", "-v"), ("status", "--porcelain")
    return read_tree(folder), *(git(*arguments, cwd=folder).stdout for arguments in asked)


@pytest.mark.parametrize("how", ["kill", "fail"])
def test_the_next_run_ends_as_an_uninterrupted_one(stopped, how):
    links = f"[a](<{STRAY}/auth.md#q3>) [b](<{STRAY}/auth.md#q4>) [c](<{STRAY}/summary.md>)"
    files = {
        f"{STRAY}/auth.md": GAPPED,
        f"{STRAY}/summary.md": "[up](../../../README.md) [a](auth.md#q4)\n",
        "README.md": links,
        "research/2-1-y/auth.md": GAPPED,
        "research/2-1-y/research.md": "[up](../../README.md)\n",
    }
    write_tree("start", section("2-1-y", "research") | files)
    run("--write-baseline", "known.jsonl", "research/2-1-y", "--select", "L", cwd="start")
    write_tree("start", {".research-lint.toml": 'baseline = "known.jsonl"'})
    git("init", "--quiet", "start")
    commit_all(cwd="start")
    write_tree("start", {f"{STRAY}/sources.md": "Sources.\n"})
    git("add", "--intent-to-add", ".", cwd="start")
    git("update-index", "--assume-unchanged", "research/2-1-y/sources.md", cwd="start")
    run(*FIX, cwd=shutil.copytree("start", "whole"))
    expected = state("whole")
    assert b"01-2-core-ideas/auth.md#q2" in expected[0]["README.md"]
    assert expected[0][".research/sections/02-1-y/auth.md"] == GAPPED.encode()
    whole_texts = {*read_tree("start").values(), *expected[0].values()}
    for step in count(1):
        folder = shutil.copytree("start", f"step{step}")
        if not (done := stopped(step, how, folder)):
            break
        assert done.returncode != 0
        notes = {text for name, text in read_tree(folder).items() if name.endswith(".md")}
        assert notes <= whole_texts or how == "fail"  # After a failure, the other changes go on.
        run(*FIX, cwd=folder)
        assert state(folder) == expected, step
    assert step > 8


@pytest.mark.parametrize("edited", ["auth.md", "README.md"])
def test_a_file_that_was_edited_after_the_kill_is_kept_and_named(stopped, edited):
    write_tree(".", {"auth.md": GAPPED, "README.md": "[a](auth.md#q4)\n"})
    stopped(2)
    write_tree(".", {edited: Path(edited).read_text() + "\n"})
    done = run("--fix")
    assert (done.returncode, "README.md was left as it was: files" in done.stderr) == (1, True)
    assert Path(edited).read_text().endswith("\n\n")
    assert sorted(os.listdir()) == ["README.md", "auth.md"]


def test_a_killed_run_that_the_user_took_back_is_not_finished(stopped):
    files = section("1-2-x", "docs/research") | {"README.md": "[a](docs/research/1-2-x/sources.md)"}
    write_tree(".", files)
    stopped(2)
    write_tree(".", files)
    run("--fix")
    assert {name: Path(name).read_text() for name in files} == files


@pytest.mark.parametrize("lines", [0, 1, 2])
def test_a_record_that_was_cut_short_is_ignored(stopped, lines):
    write_tree(".", {"auth.md": GAPPED, "README.md": "[a](auth.md#q4)\n"})
    stopped(1)
    (record,) = Path(os.environ["RESEARCH_LINT_CACHE_DIR"], "unfinished").glob("[!.]*")
    record.write_text("".join(record.read_text().splitlines(keepends=True)[:lines]))
    assert run("--fix").returncode == 0
    assert Path("README.md").read_text() == "[a](auth.md#q3)\n"
