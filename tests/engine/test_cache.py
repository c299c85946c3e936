import os
import subprocess
import time
from pathlib import Path

import pytest

from research_lint.lint.cli.registry import request_here
from research_lint.lint.engine import cache, run, workers
from research_lint.lint.engine.check import Checker
from support import BRANCH, BRANCH_PATH, COMMAND, LOG, found, section, swap, write_tree

BAD_LOG = swap(LOG, "### Q2", "### Q3")
INDEX = BRANCH_PATH.replace("01-validators", "_sources")


@pytest.fixture(autouse=True)
def notes(project):
    logs = {f"n{number}/auth.md": BAD_LOG if number % 3 else LOG for number in range(12)}
    write_tree(".", logs | {BRANCH_PATH: BRANCH, INDEX: "Nothing yet.\n"} | section("01-1-a"))


@pytest.fixture
def parsed(monkeypatch):
    """The paths that are checked anew, with every file old enough to be cached."""
    paths, check_file = [], Checker.check_file
    monkeypatch.setattr(cache, "_SETTLED_NS", 0)
    monkeypatch.setattr(
        Checker, "check_file", lambda c, path: paths.append(path) or check_file(c, path)
    )
    return paths


def check(**options):
    return run.check(request_here()._replace(**{"use_cache": True} | options))


def test_a_second_run_reads_no_file(parsed):
    first = check()
    parsed.clear()
    assert (check(), parsed) == (first, [])


def edit_in_place():
    times = os.stat("n0/auth.md")
    Path("n0/auth.md").write_text(BAD_LOG)
    os.utime("n0/auth.md", ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        edit_in_place,
        lambda: os.unlink(INDEX),
        lambda: Path(INDEX).write_text("https://example.com/spec"),
        lambda: os.unlink(".research/sections/01-1-a/sources.md"),
        lambda: Path(".research-lint.toml").write_text('severity = {L6 = "warning"}'),
        lambda: Path(".research-lint.toml").write_text('branches = ["n0/"]'),
        lambda: os.rename("n0/auth.md", "n0/other.md"),
    ],
)
def test_a_change_is_seen(parsed, change):
    before = check()
    time.sleep(0.02)  # One clock tick, which the `parsed` fixture no longer waits for.
    change()
    assert check() == check(use_cache=False) != before


def test_a_file_that_could_change_within_its_clock_tick_is_not_cached():
    check()
    assert not os.path.exists(cache.cache_folder())


@pytest.mark.parametrize(
    "damage", [lambda d: d[:-9], lambda d: d.replace(b"Q3", b"Q4"), lambda d: b"\xff"]
)
def test_a_damaged_cache_is_passed_over(parsed, damage):
    expected = check()
    (file,) = Path(cache.cache_folder()).iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert check() == expected


def test_an_unwritable_cache_is_no_error(parsed):
    Path(cache.cache_folder()).write_text("a file, not a folder")
    assert check() == check(use_cache=False)


def test_runs_at_once():
    time.sleep(cache._SETTLED_NS / 1e9)
    runs = [subprocess.Popen([COMMAND], stdout=subprocess.PIPE) for _ in range(4)]
    assert len({process.communicate()[0] for process in runs}) == 1
    assert len(os.listdir(cache.cache_folder())) == 1
    assert found() == found("--no-cache")


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_give_the_same_report(monkeypatch, method):
    used, in_workers = [], workers._in_workers
    monkeypatch.setattr(workers, "_START_METHOD", method)
    monkeypatch.setattr(workers, "_SAMPLE_SECONDS", 0)
    monkeypatch.setattr(workers, "_WORTH_SECONDS", {method: 0})
    monkeypatch.setattr(workers, "_processors", lambda: 2)
    monkeypatch.setattr(workers, "_in_workers", lambda *given: used.append(1) or in_workers(*given))
    assert check(use_cache=False, use_workers=True) == check(use_cache=False)
    assert used
