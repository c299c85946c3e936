import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from research_lint.lint import __version__
from research_lint.lint.cli import check
from research_lint.lint.cli import main as cli
from research_lint.lint.core import limits, progress
from support import (
    BRANCH,
    BRANCH_PATH,
    COMMAND,
    LOG,
    LOG_PATH,
    REPOSITORY,
    found,
    run,
    section,
    swap,
    write_tree,
)

BAD_LOG = swap(LOG, "### Q2", "### Q3")
WARNED = BRANCH + "- **S5** [A](https://example.com/a) - blog - Claims supported: none\n"


def test_the_examples():
    clean, drift = (run(cwd=REPOSITORY / "examples" / name) for name in ("clean", "drift"))
    assert (clean.returncode, clean.stdout) == (
        0,
        "Checked 1 section, 1 log, 2 branch files and 8 notes: no violations.\n",
    )
    assert drift.returncode == 1


def test_text_shows_the_line_and_the_spot():
    write_tree(".", {LOG_PATH: BAD_LOG})
    assert run().stdout == (
        "notes/auth.md:30:5: error L6 (qa-numbering): expected Q2, found Q3 [fixable]\n"
        "   30 | ### Q3\n"
        "      |     ^^\n\n"
        "Checked 1 log: 1 error. --fix would fix 1.\n"
    )


def test_json():
    write_tree(".", {LOG_PATH: BAD_LOG} | section("1-1-a"))
    document = json.loads(run("check", "--format", "json").stdout)
    assert document["checked"] == {"sections": 1, "logs": 1, "branches": 0, "notes": 2}
    assert (document["violations"][0]["line"], document["violations"][0]["column"]) == (None, None)
    assert document["violations"][1] == {
        "rule": "L6", "name": "qa-numbering", "severity": "error", "path": "notes/auth.md",
        "line": 30, "column": 5, "message": "expected Q2, found Q3", "fix": "safe",
    }  # fmt: skip


def test_statistics():
    write_tree(".", {LOG_PATH: BAD_LOG} | section("1-1-a") | section("1-2-a"))
    rows = [line.split() for line in run("--statistics").stdout.splitlines()[:2]]
    assert rows == [
        ["2", "R3", "chapter-padding", "2", "fixable"],
        ["1", "L6", "qa-numbering", "1", "fixable"],
    ]


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(env, coloured):
    write_tree(".", {LOG_PATH: BAD_LOG})
    ours, theirs = pty.openpty()
    subprocess.run([COMMAND], stdout=theirs, env=os.environ | {"TERM": "xterm"} | env)
    assert (b"\x1b[1;31m" in os.read(ours, 10_000)) == coloured


def test_select_and_ignore():
    write_tree(".", {LOG_PATH: BAD_LOG, BRANCH_PATH: WARNED} | section("1-1-a"))

    def rules(*options):
        return [rule for rule, _ in found(*options)]

    assert rules() == ["B2", "B10", "R3", "L6"]
    assert rules("--select", "B1") == []
    assert rules("--select", "b,qa-numbering", "--ignore", "B2") == ["B10", "L6"]
    assert run("--select", "B10").returncode == 0
    assert run("--select", "B10", "--strict").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.md"], "no such file or folder: missing.md"),
        (["--select", "qa-numbring"], "Did you mean `qa-numbering`?"),
        (["--select", "V1"], "only `research-lint verify` runs"),
        (["--format", "xml"], "invalid choice"),
        (["--config", "none.toml"], "none.toml: no such file"),
        (["--changed-since", "main"], "needs a git repository"),
        (["--write-baseline", "b", "--fix"], "can't be combined"),
        (["rule", "B99"], "unknown rule `B99`"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, words):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_version():
    assert run("--version").stdout == f"research-lint {__version__}\n"


def test_awkward_files_are_one_violation_each():
    write_tree(
        ".",
        {
            "empty.md": "",
            "latin.md": b"caf\xe9",
            LOG_PATH: LOG.encode() + b"\xff",
            "utf16.md": LOG.encode("utf-16"),
        },
    )
    write_tree(".", {os.fsdecode(b"caf\xe9.md"): LOG})
    os.symlink("nowhere", "dangling.md")
    os.symlink("loop.md", "loop.md")
    os.mkfifo("pipe.md")
    violations = json.loads(run("--format", "json").stdout)["violations"]
    assert [(v["path"], v["rule"], v["severity"]) for v in violations] == [
        ("caf\\xe9.md", "L1", "error"),
        ("dangling.md", "E1", "warning"),
        ("latin.md", "E1", "warning"),
        ("loop.md", "E1", "warning"),
        (LOG_PATH, "E1", "error"),
        ("pipe.md", "E1", "warning"),
        ("utf16.md", "E1", "warning"),
    ]
    assert run("--fix", "--unsafe-fixes").returncode == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param(BRANCH + "x" * limits.FILE_BYTES, "larger than 4 MiB", id="size"),
        pytest.param(BRANCH + "\n" * limits.FILE_LINES, "more than 200,000 lines", id="lines"),
        pytest.param(
            swap(BRANCH, "status", f"a: {'x' * 70_000}\nstatus"), "longer than", id="yaml size"
        ),
        pytest.param(
            swap(BRANCH, "status", f"a: {'[' * 9000}{']' * 9000}\nstatus"),
            "nests deeper",
            id="yaml depth",
        ),
    ],
)
def test_a_file_past_a_limit_is_refused(text, words):
    write_tree(".", {BRANCH_PATH: text})
    assert found() == [("E1", BRANCH_PATH)]
    assert words in run().stdout


def test_aliases_are_never_expanded():
    laughs = "a0: &a0 [x]\n" + "".join(
        f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 500)
    )
    write_tree(".", {BRANCH_PATH: swap(BRANCH, "status", f"{laughs}status")})
    assert found() == []


def test_a_pipe_in_another_encoding():
    write_tree(".", section("01-1-日本語"))
    assert "01-1-日本語" in run(env={"PYTHONIOENCODING": "cp1252"}).stdout


def test_a_closed_pipe():
    write_tree(".", {LOG_PATH: BAD_LOG})
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run([COMMAND], stdout=write, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c(monkeypatch, capsys):
    monkeypatch.setattr(check, "check", lambda request: signal.raise_signal(signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert cli.main([]) == 130
    finally:
        signal.signal(signal.SIGINT, previous)
    assert capsys.readouterr().err == ""


def test_the_parsers_load_only_for_a_file_of_ours():
    def imported():
        return run(env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    write_tree(".", {"README.md": "# Research: x\n\n## Context\n"})
    assert "lint.markdown" not in imported()
    write_tree(".", {LOG_PATH: LOG})
    assert "lint.markdown" in imported()
    assert " yaml" not in imported()


def test_standard_input():
    assert found("--stdin-filename", LOG_PATH, stdin=BAD_LOG) == [("L6", LOG_PATH)]
    done = run("--stdin-filename", LOG_PATH, "--fix", stdin=BAD_LOG.replace("\n", "\r\n"))
    assert (done.returncode, done.stdout) == (0, LOG.replace("\n", "\r\n"))
    assert "1 fixed" in done.stderr
    assert run("--stdin-filename", "other.md", "--fix", stdin="# Other\n").stdout == "# Other\n"
    assert "+### Q2" in run("--stdin-filename", LOG_PATH, "--diff", stdin=BAD_LOG).stdout
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("on_terminal", "delay", "is_shown"), [(True, 0, True), (True, 600, False), (False, 0, False)]
)
def test_the_progress_bar_needs_a_terminal_and_a_long_run(
    monkeypatch, capsys, on_terminal, delay, is_shown
):
    write_tree(".", {LOG_PATH: LOG})
    monkeypatch.setattr(progress, "_DELAY_SECONDS", delay)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    cli.main([])
    assert capsys.readouterr().err == (f"\r[{'#' * 30}] 1/1 files\r\x1b[K" if is_shown else "")
