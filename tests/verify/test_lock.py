"""`--lock`, `--offline`, and what `report` is told."""

import json
import os
import re
from pathlib import Path

import pytest
from verify.loopback import reply
from verify.samples import (
    FILLER,
    PAGE,
    PATH,
    QUOTE,
    WRONG,
    branch,
    cite_each,
    link,
    outcomes,
    report,
    verify,
    write_branch,
)

from research_lint.lint.cli.registry import REGISTRY
from research_lint.lint.config.request import Request
from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.engine.run import open_projects
from research_lint.lint.verify.checking import recorded_evidence
from research_lint.lint.verify.lock import read_lock, write_lock
from support import commit_all, write_tree

LOCK = Path("research-lint.lock")
FORMAT_1 = Path(__file__).with_name("lock-v1.jsonl").read_text()
NOT_LOCKED = "V2 the quote can't be verified. S1: the lock has no record of the quote there"
OTHER = "Other words fill this page"


def entries():
    return [json.loads(line) for line in LOCK.read_text().splitlines()[1:]]


def rules(*arguments):
    return [(v["rule"], v["severity"]) for v in report(*arguments)["violations"]]


@pytest.fixture
def locked(site):
    cite_each([link(site.add("/", reply(PAGE)))])
    assert verify("--lock").returncode == 0
    LOCK.write_text(re.sub(r"\d{4}-\d\d-\d\d", "2020-02-02", LOCK.read_text()))


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", " \r\n\r\n")])
def test_format_1_is_read_and_written(project, saved):
    LOCK.write_bytes(saved.encode())
    findings = [(QUOTE, "[S1]"), ("A cache MUST ...\nstore the response", "[S2]")]
    urls = "http://me:secret@127.0.0.1/pools?a=%2F#top", "http://127.0.0.1/rules"
    write_branch(findings, [link(url) for url in urls])
    assert rules("--offline") == [("V3", "error"), ("V4", "warning")]
    write_lock(str(project), read_lock(str(project)))
    assert LOCK.read_text() == FORMAT_1


def test_only_found_web_quotes_are_locked_and_with_no_text(site):
    url = site.add("/", reply(PAGE))
    write_tree(".", {"out.txt": QUOTE})
    findings = (QUOTE, "[S1][S2]"), (WRONG, "[S1]"), ("idle connections", "[S1]")
    write_branch(findings, [link(url), "out.txt - local"])
    assert verify("--lock").returncode == 1
    assert sorted((e["url"], e["flaws"]) for e in entries()) == [(url, []), (url, ["too-short"])]
    assert "idle" not in LOCK.read_text()
    site.requests.clear()
    assert rules("--offline") == [("V2", "warning"), ("V4", "warning")]
    assert site.requests == []


def test_offline_only_strict_fails_a_quote_that_is_not_locked(site, locked):
    assert verify("--offline", "--strict").returncode == 0
    write_tree(".", {"out.txt": QUOTE})
    write_branch([(WRONG, "[S1][S2]")], [link(site.url("/")), "out.txt - local"])
    assert outcomes([1], "--offline")[1].startswith(NOT_LOCKED)
    assert (verify("--offline").returncode, verify("--offline", "--strict").returncode) == (0, 1)


def test_locking_again_changes_nothing(locked):
    before = LOCK.read_text()
    assert verify("--lock", "--no-cache").returncode == 0
    assert LOCK.read_text() == before


def test_a_page_that_changes_or_dies_is_no_fabrication(site, locked):
    site.add("/", reply(PAGE.replace("128", "64")))
    changed = outcomes([1], "--no-cache", "--lock")[1]
    assert "V2" in changed and "found there on 2020-02-02" in changed and "{+64+}" in changed
    site.routes.clear()
    assert rules("--no-cache", "--lock") == [("V2", "warning"), ("V5", "warning")]
    assert len(entries()) == 1


def test_only_entries_that_no_file_uses_are_dropped(site, locked):
    second = PATH.replace("01", "02")
    write_tree(".", {second: branch([(OTHER, "[S1]")], [link(site.url("/"))])})
    verify("--lock", second)
    assert len(entries()) == 2
    write_tree(".", {PATH: b"### Finding 1: caf\xe9\n"})
    verify("--lock", second)
    assert len(entries()) == 2
    os.unlink(PATH)
    assert "1 quote" in verify("--lock", second).stdout
    assert len(entries()) == 1
    assert verify("--offline", "--strict").returncode == 0


def test_an_entry_that_the_change_adds_is_not_believed(repository, site, locked):
    commit_all()
    site.add("/", reply(PAGE + WRONG))
    write_branch([(QUOTE, "[S1]"), (WRONG, "[S1]")], [link(site.url("/"))])
    verify("--lock", "--no-cache")
    site.add("/", reply(PAGE))
    since = "--no-cache", "--changed-since", "HEAD"
    assert rules("--offline") == []
    assert outcomes([1, 2], "--offline", *since)[1] == "found"
    assert "this change itself adds" in outcomes([1, 2], "--offline", *since)[2]
    assert rules("--lock", *since) == [("V1", "error")]
    assert len(entries()) == 1


def test_a_flaw_that_the_change_erases_still_counts(repository, site):
    cite_each([link(site.add("/", reply(f"{FILLER} It is not safe here.")))], "It is ... safe here")
    verify("--lock")
    commit_all()
    LOCK.write_text(LOCK.read_text().replace('"hidden-negation"', ""))
    write_tree(".", {PATH: Path(PATH).read_text() + "\n"})
    assert rules("--offline", "--changed-since", "HEAD") == [("V3", "error")]


def test_a_merge_conflict_is_an_error_that_locking_repairs(locked):
    head, entry = LOCK.read_text().splitlines()
    LOCK.write_text(f"{head}\n<<<<<<< HEAD\n{entry}\n=======\n>>>>>>> other\n")
    done = verify("--offline")
    assert (done.returncode, "broken on line 2" in done.stderr) == (2, True)
    assert verify("--lock").returncode == 0
    assert LOCK.read_text().splitlines() == [head, entry]


@pytest.mark.parametrize(
    ("text", "complaint"), [('{"research-lint-lock": 2}\n', "upgrade"), ("Mine\n", "not a lock")]
)
def test_a_file_that_is_not_understood_is_left_as_it_is(locked, text, complaint):
    LOCK.write_text(text)
    done = verify("--lock")
    assert (done.returncode, complaint in done.stderr, LOCK.read_text()) == (2, True, text)


def test_a_symlink_is_not_written_through(locked):
    LOCK.unlink()
    LOCK.symlink_to("../elsewhere")
    assert verify("--lock").returncode == 2
    assert not Path("../elsewhere").exists()


def test_a_report_gets_dates_and_passages_with_no_network(project, site, locked):
    write_branch([(QUOTE, "[S1]"), (WRONG, "[S1]")], [link(site.url("/"))])
    verify()
    site.requests.clear()
    [(scope, checker)] = open_projects(Request(REGISTRY, str(project)))
    files = [(scope.project, PATH, checker.load(checker.file(PATH)))]
    cached, wrong = recorded_evidence(files)[0].quotes
    assert cached.searches[1].passage == ["", QUOTE[:-1], "."]
    assert cached.searches[1].found_on > "2020-02-02"
    assert wrong.verdict == "not_found"
    only_locked, unknown = recorded_evidence(files, use_cache=False)[0].quotes
    assert only_locked.searches[1] == Search(found=True, found_on="2020-02-02")
    assert (unknown.verdict, site.requests) == ("unverified", [])


def test_offline_needs_no_extra(site, locked, tmp_path):
    for name in ("aiohttp", "pypdfium2", "selectolax", "webencodings", "yarl"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError\n")
    write_tree(".", {"a.md": QUOTE.replace("128", "**128**"), "a.html": PAGE})
    findings = (QUOTE, "[S1]"), (QUOTE, "[S2]"), (WRONG, "[S2]"), (QUOTE, "[S3]")
    write_branch(findings, [link(site.url("/")), "a.md - local", "a.html - local"])
    web, local, wrong, html = outcomes(
        range(4), "--offline", env={"PYTHONPATH": str(tmp_path)}
    ).values()
    assert web == local == "found"
    assert "[-28-]{+128+}" in wrong
    assert html.endswith("reading HTML needs the extra `verify`")


def test_offline_a_suppression_of_a_dead_source_is_not_called_unused(locked):
    text = Path(PATH).read_text().replace("- **S1**", "<!-- research-lint: ignore V5 -->\n- **S1**")
    write_tree(".", {PATH: text})
    assert (rules("--offline"), [rule for rule, _ in rules()]) == ([], ["E2"])
