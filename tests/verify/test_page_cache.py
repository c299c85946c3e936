import os
import time
from pathlib import Path

from verify.loopback import in_turn, redirect, reply
from verify.samples import PAGE, PATH, QUOTE, WRONG, cite_each, link, outcomes, write_branch

from research_lint.lint.verify.page_cache import KEPT_SECONDS, RECENT_SECONDS
from support import read_tree

FOUND = {1: "found"}


def entries():
    return list(Path(os.environ["RESEARCH_LINT_CACHE_DIR"]).glob("pages/*"))


def age_entries(seconds):
    for entry in entries():
        os.utime(entry, (time.time() - seconds - 1,) * 2)


def test_a_page_is_kept_outside_the_project_unless_the_cache_is_off(site):
    cite_each([link(site.add("/", reply(PAGE)))])
    assert (outcomes([1], "--no-cache"), entries()) == (FOUND, [])
    assert (outcomes([1]), outcomes([1]), len(site.requests)) == (FOUND, FOUND, 2)
    assert (outcomes([1], "--no-cache"), len(site.requests)) == (FOUND, 3)
    assert list(read_tree(".")) == [PATH]


def test_a_private_page_is_kept_from_a_run_that_may_not_fetch_it(site):
    cite_each([link(site.add("/", redirect(site.add("/inner", reply(PAGE), "localhost"))))])
    assert outcomes([1], "--allow-host", "localhost") == FOUND
    assert "localhost is not a public host" in outcomes([1])[1]
    assert "127.0.0.1 is not a public host" in outcomes([1], allow=None)[1]


def test_failures_are_not_kept(site):
    firsts = reply(status=500), reply("<div id=app></div>"), reply("x", 200, "application/pdf")
    cite_each([link(site.add(f"/{n}", in_turn(r, reply(PAGE)))) for n, r in enumerate(firsts)])
    assert [outcome[:2] for outcome in outcomes(range(3)).values()] == ["V2"] * 3
    assert entries() == []
    assert set(outcomes(range(3)).values()) == {"found"}


def test_an_older_copy_can_clear_a_quote_but_not_accuse_one(site):
    url = site.add("/", in_turn(reply(PAGE), reply(PAGE + WRONG)))
    cite_each([link(url)])
    assert outcomes([1]) == FOUND
    age_entries(RECENT_SECONDS)
    assert (outcomes([1]), len(site.requests)) == (FOUND, 1)
    cite_each([link(url)], WRONG)
    assert (outcomes([1]), len(site.requests)) == (FOUND, 2)


def test_damaged_and_expired_entries_are_skipped(site):
    url = site.add("/", reply(PAGE))
    cite_each([link(url)])
    outcomes([1])
    entries()[0].write_bytes(entries()[0].read_bytes()[:-9])
    assert (outcomes([1]), len(site.requests)) == (FOUND, 2)
    age_entries(KEPT_SECONDS)
    site.routes.clear()
    assert "HTTP 404" in outcomes([1])[1]
    assert entries() == []


def test_a_url_is_fetched_once_even_if_the_cache_cannot_be_written(site):
    url = site.add("/", reply(PAGE))
    write_branch(
        [(QUOTE, "[S1]"), ("128 idle connections", "[S2]")], [link(url), link(f"{url}#part")]
    )
    assert set(outcomes([1, 2], env={"RESEARCH_LINT_CACHE_DIR": PATH}).values()) == {"found"}
    assert site.paths == ["/"]
