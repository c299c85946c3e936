"""L10: a log against its earlier versions."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint import api
from research_lint.lint.cli.registry import request_here
from research_lint.lint.engine.run import check
from research_lint.lint.fixing.run import fix_data
from research_lint.lint.fixing.text import Choice
from research_lint.rules.log import lost_text
from support import COMMAND, LOG, LOG_PATH, commit_all, git, imitations, run, swap, write_tree
from support.harness import SAVED_AS
from support.merging import diverge
from support.strategies import LOG_FAULTS, exchanges, log_of, mangled, with_faults

IGNORE = "<!-- research-lint: ignore L10 -->"
ONE, TWO, THREE, FOUR = ((f"Why {n}?", f"Because of {n}.\n\n1. first\n1. next") for n in "wxyz")
OTHER = ("Which cache?", "Use the small one")
THREE_ENTRIES = log_of([ONE, TWO, THREE])
PREVIOUS = LOG + "\n## Previous Content\n\nOld notes, kept here.\n"


def _request(before, now):
    request = request_here()._replace(earlier={LOG_PATH: before.encode()})
    return request._replace(texts={LOG_PATH: now.encode()})


def losses(before, now):
    return [v for v in check(_request(before, now)).violations if v.rule == "L10"]


def restored(before, now):
    return fix_data(_request(before, now), LOG_PATH, now.encode(), Choice(unsafe=True))[0].decode()


def in_git(*options):
    done = run("--format", "json", "--select", "L10", *options)
    return [(v["severity"], v["message"]) for v in json.loads(done.stdout)["violations"]]


def case(name, before, now, severity, words, fixed=None):
    return pytest.param(before, now, severity, words, fixed or before, id=name)


LOSSES = [
    case("word", LOG, swap(LOG, "HttpOnly", "old"), "warning", "is now `In an old cookie.`"),
    case("comma", LOG, swap(LOG, "browser keep", "browser, keep"), "warning", "prompt of Q2"),
    case("emptied", LOG, swap(LOG, "In an HttpOnly cookie.\n\n", ""), "warning", "was removed"),
    case("list", THREE_ENTRIES, swap(THREE_ENTRIES, "1. next", "2. next"), "error", "formatter"),
    case("last spaces", swap(LOG, "cookie.", "cookie.  "), LOG, "error", "spaces differ"),
    case("first indent", swap(LOG, "In an", "  In an"), LOG, "error", "spaces differ"),
    case("first", THREE_ENTRIES, log_of([TWO, THREE]), "warning", "Q1 (`Why w?`) is gone"),
    case("middle", THREE_ENTRIES, log_of([ONE, THREE]), "warning", "Q2 (`Why x?`) is gone"),
    case("last two", THREE_ENTRIES, log_of([ONE]), "warning", "Q2, Q3 are gone"),
    case("all", THREE_ENTRIES, log_of([]), "warning", "Q1, Q2, Q3 are gone"),
    case(
        "overwritten",
        THREE_ENTRIES,
        log_of([ONE, TWO, OTHER]),
        "error",
        "also adds an entry",
        log_of([ONE, TWO, THREE, OTHER]),
    ),
    case(
        "shortened",
        THREE_ENTRIES,
        log_of([(ONE[0], "[as before]"), TWO, THREE, FOUR]),
        "error",
        "the answer of Q1 changed",
        log_of([ONE, TWO, THREE, FOUR]),
    ),
    case("source", LOG, swap(LOG, "| 2 | `docs/login.md` |\n", ""), "warning", "`docs/login.md`"),
    case("previous", PREVIOUS, swap(PREVIOUS, "Old", "New"), "warning", "Previous Content changed"),
    case("no previous", PREVIOUS, LOG, "warning", "Previous Content (`Old notes, kept here.`)"),
]


@pytest.mark.parametrize(("before", "now", "severity", "words", "fixed"), LOSSES)
def test_a_loss_is_reported_and_put_back(before, now, severity, words, fixed):
    for save in SAVED_AS.values():
        (loss,) = losses(before, save(now))
        assert (loss.severity, loss.fix) == (severity, "unsafe")
        assert words in loss.message
        assert restored(before, save(now)).rstrip() == save(fixed).rstrip()


@pytest.mark.parametrize(("before", "now", "severity", "words", "fixed"), LOSSES)
def test_the_way_through_works(before, now, severity, words, fixed):
    heading = re.search(r"on a line above `(.*)`", losses(before, now)[0].message)[1]
    meant = swap(now, f"{heading}\n", f"{IGNORE}\n{heading}\n")
    assert not losses(before, meant)
    assert "E2" not in {v.rule for v in api.check_text(meant, LOG_PATH).violations}
    assert not losses(meant, now)


JOINED = log_of([ONE, (TWO[0], f"{TWO[1]}\n{OTHER[0]}\n\n**Answer:**\n\n{OTHER[1]}")])
OPEN_FENCE = swap(LOG, "token\n```\n", "token\n")


@pytest.mark.parametrize(
    ("before", "now"),
    [
        pytest.param(THREE_ENTRIES, log_of([THREE, ONE, FOUR, TWO]), id="reordered"),
        pytest.param(log_of([ONE, ONE]), log_of([ONE]), id="duplicate removed"),
        pytest.param(swap(LOG, "In an HttpOnly cookie.", "<answer text>"), LOG, id="filled in"),
        pytest.param(OPEN_FENCE, LOG, id="fence closed"),
        pytest.param(swap(LOG, "### Q2\n\n", ""), LOG, id="heading added"),
        pytest.param(JOINED, log_of([ONE, TWO, OTHER]), id="entries split"),
        pytest.param(swap(LOG, "**Answer:**\n\nIn an", "In an"), LOG, id="label added"),
        pytest.param(swap(LOG, ":**\n\nIn an", ":** In an"), LOG, id="text on its own line"),
        pytest.param(LOG.replace("\n", "\r\n"), f"\ufeff{LOG}", id="line ends"),
    ],
)
def test_no_loss(before, now):
    assert not losses(before, now)


@pytest.mark.parametrize("first", [TWO, OTHER])
def test_accepting_both_sides_in_a_rebase(first):
    (loss,) = losses(log_of([ONE, first]), JOINED)
    assert (loss.severity, loss.fix) == ("error", None)
    assert "holds another entry's prompt" in loss.message


def test_the_examples_of_the_page():
    bad, good = re.findall(r"(?s)```markdown\n(.*?)```", lost_text.__doc__)
    assert [v.severity for v in losses(LOG, swap(LOG, good, bad))] == ["error"]


@given(
    st.integers(0, 10_000).map(lambda seed: str(imitations.generate(seed)))
    | mangled(PREVIOUS)
    | exchanges.flatmap(lambda pairs: with_faults(log_of(pairs), LOG_FAULTS)),
    st.booleans(),
)
def test_our_own_fixes_are_no_change(text, unsafe):
    write_tree(".", {".research-lint.toml": 'logs = ["notes/"]\n'})
    assert not losses(text, api.fix_text(text, LOG_PATH, unsafe=unsafe).text)


@given(exchanges, st.data())
def test_any_lost_text_is_reported_and_comes_back(pairs, data):
    pairs = [(f"Prompt {n}\n\n{p}", f"Answer {n}\n\n{a}") for n, (p, a) in enumerate(pairs)]
    changes = [lambda p, a: [], lambda p, a: [(p, "Cut")], lambda p, a: [(f"{p}\n\nMore", a)]]
    harmed = data.draw(st.sets(st.sampled_from(range(len(pairs))), min_size=1))
    now = [
        left
        for index, pair in enumerate(pairs)
        for left in (data.draw(st.sampled_from(changes))(*pair) if index in harmed else [pair])
    ]
    assert losses(log_of(pairs), log_of(now))
    assert restored(log_of(pairs), log_of(now)).rstrip() == log_of(pairs).rstrip()


@pytest.mark.parametrize("mode", [["--pre-commit"], ["--changed-since", "HEAD"]])
def test_renaming_deleting_and_overwriting(repository, mode):
    write_tree(".", {LOG_PATH: LOG})
    commit_all()
    write_tree(".", {LOG_PATH: "Other words.\n"})
    git("add", "--all")
    assert [(s, "overwritten" in message) for s, message in in_git(*mode)] == [("error", True)]
    git("rm", "--force", LOG_PATH)
    assert [(s, "was deleted" in message) for s, message in in_git(*mode)] == [("warning", True)]
    write_tree(".", {"login.md": swap(LOG, ": auth", ": login")})
    git("add", "--all")
    assert not in_git(*mode)


def _merging(ours, theirs):
    write_tree(".", {LOG_PATH: log_of([ONE, FOUR])})
    commit_all()
    git("branch", "other")
    for name, pairs in (("other", theirs), ("main", ours)):
        git("checkout", name)
        write_tree(".", {LOG_PATH: log_of(pairs)})
        commit_all(name)
    git("merge", "--no-commit", "other", check=False)


@pytest.mark.parametrize("resolution", ["--ours", "--theirs", "both"])
def test_a_merge_that_loses_an_entry(repository, resolution):
    _merging([ONE, FOUR, TWO], [ONE, FOUR, OTHER])
    if resolution == "both":
        Path(LOG_PATH).write_text(re.sub(r"(?m)^[<=>]{7}.*\n", "", Path(LOG_PATH).read_text()))
    else:
        git("checkout", resolution, LOG_PATH)
    git("add", "--all")
    found = in_git("--pre-commit")
    assert {(s, "research-lint merge" in message) for s, message in found} == {("error", True)}
    run("--pre-commit", "--fix", "--unsafe-fixes", LOG_PATH, env={"PRE_COMMIT": "1"})
    both = log_of([ONE, FOUR, TWO, OTHER]), log_of([ONE, FOUR, OTHER, TWO])
    assert Path(LOG_PATH).read_text() in both


def test_one_sides_own_edit_is_no_loss_in_a_merge(repository):
    edited = ONE[0], "A better answer."
    _merging([ONE, FOUR, TWO], [edited])
    write_tree(".", {LOG_PATH: log_of([edited, TWO])})
    git("add", "--all")
    assert not in_git("--pre-commit")


UNFORMATTED = [
    ("Steps?  \nBe brief. ", "1. one\n1. two\n3) three\n\n* a\n* b\n\nIt is *quick*, 2 * 3.  "),
    (
        "In code:\n```js\nlet a = {b:'c'}   \n```",
        "Title\n=====\n\n|a|b|\n|-|:-|\n|1|2|\n\n\n__End__",
    ),
    ("Plain.", "Also plain."),
]


@pytest.mark.parametrize(
    "tool",
    [["prettier", "--write"], ["mdformat"], ["trailing-whitespace-fixer"]],
    ids=lambda t: t[0],
)
def test_a_real_formatter_is_caught_and_undone(repository, tool):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    write_tree(".", {LOG_PATH: log_of(UNFORMATTED)})
    commit_all()
    subprocess.run([*tool, LOG_PATH], capture_output=True, check=False)
    found = in_git("--changed-since", "HEAD")
    assert [(s, "markup only" in message) for s, message in found] == [("error", True)] * 2
    assert run("--changed-since", "HEAD", "--fix", "--unsafe-fixes").returncode == 0
    text = Path(LOG_PATH).read_text()
    for prompt, answer in UNFORMATTED:
        assert f"**Prompt:**\n\n{prompt}\n\n**Answer:**\n\n{answer}\n\n" in text


def test_an_earlier_hook_that_rewrites_a_new_entry(repository):
    write_tree(".", {LOG_PATH: log_of([ONE])})
    commit_all()
    write_tree(".", {LOG_PATH: log_of([ONE, TWO])})
    git("add", "--all")
    write_tree(".", {LOG_PATH: log_of([ONE, (TWO[0], swap(TWO[1], "1. next", "2. next"))])})
    done = run("--pre-commit", LOG_PATH, env={"PRE_COMMIT": "1"})
    assert "error L10 (lost-text): the answer of Q2 changed" in done.stdout


def test_a_clean_merge_brings_in_an_edit_and_an_entry(repository):
    theirs = {LOG_PATH: log_of([(ONE[0], "A better answer."), TWO])}
    diverge({LOG_PATH: log_of([ONE])}, {"other.txt": ""}, theirs)
    hook = Path(".git/hooks/pre-merge-commit")
    write_tree(".", {hook: f'#!/bin/sh\nexec "{COMMAND}" --pre-commit\n'})
    hook.chmod(0o755)
    assert git("merge", "--no-edit", "other", check=False).returncode == 0


def test_the_advice_works_when_a_real_hook_rewrites_a_new_log(repository, tmp_path, monkeypatch):
    if not (shutil.which("pre-commit") and shutil.which("trailing-whitespace-fixer")):
        pytest.skip("pre-commit and pre-commit-hooks are not both installed")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    entries = {"trailing-whitespace": "trailing-whitespace-fixer"}
    entries["research-lint"] = f"'{COMMAND} --pre-commit'"
    config = "repos:\n- repo: local\n  hooks:\n" + "".join(
        f"  - id: {id}\n    name: {id}\n    entry: {entry}\n    language: system\n"
        for id, entry in entries.items()
    )
    write_tree(".", {".pre-commit-config.yaml": config})
    commit_all()
    subprocess.run(["pre-commit", "install"], capture_output=True, check=True)
    write_tree(".", {LOG_PATH: (log := log_of(UNFORMATTED))})
    git("add", "--all")
    said = git("commit", "-m", "Add a log", check=False).stderr
    assert "`git restore FILE`" in said
    assert "`research-lint init`" in said
    git("restore", LOG_PATH)
    run("init")
    commit_all()
    assert git("show", f"HEAD:{LOG_PATH}").stdout == log
