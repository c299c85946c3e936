import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from verify.loopback import reply
from verify.samples import cite_each, link, verify

from research_lint.lint.verify.report.numbers import unquoted_numbers
from support import BRANCH, LOG, read_tree, run, write_tree
from support.topics import FIRST, PLAN, SECOND, TOPIC, TOPIC_FILES, VERIFICATION, edited

QUOTE = "A matching tag is answered with 304 Not Modified."


def topics(*arguments, status=0, **options):
    done = run("report", "--format", "json", *arguments, **options)
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)["topics"]


def first_finding(*arguments):
    return topics(*arguments)[0]["branches"][0]["findings"][0]


def test_a_topic_before_verify():
    write_tree(".", TOPIC_FILES)
    before = read_tree(".")
    (topic,) = topics()
    findings = [finding for file in topic["branches"] for finding in file["findings"]]
    assert [(f["standing"], f["clears_gate"], f["unquoted_numbers"]) for f in findings] == [
        ("unchecked", True, []),
        ("weak", False, []),
        ("unchecked", True, []),
        ("disputed", True, ["60"]),
    ]
    assert findings[0]["verifications"] == [
        {
            "path": VERIFICATION,
            "verdict": "CONFIRMED",
            "explanation": "A request with the stored tag got a 304 and no body.",
        }
    ]
    assert (topic["title"], topic["path"], topic["omissions"]) == ("HTTP caching", TOPIC, [])
    assert [conflict["path"] for conflict in topic["conflicts"]] == [FIRST]
    text = run("report").stdout
    assert "4 findings: 2 unchecked, 1 weak, 1 disputed. 1 conflict." in text
    assert f'[unchecked] Finding 1: A matching ETag gives a 304\n    Quote: "{QUOTE}"' in text
    assert read_tree(".") == before


def test_a_web_source_counts_until_it_is_seen_gone_and_again_once_it_is_back(site):
    cite_each([link(site.url("/page"), "docs")])
    gates = []
    for status in (503, 404, 503, 200):
        site.add("/page", reply(f"<p>{QUOTE}</p>", status=status))
        verify()
        finding = first_finding()
        gates.append(finding["clears_gate"])
        assert ("HTTP 404" in str(finding["quotes"])) != finding["clears_gate"]
    assert gates == [True, False, False, True]


def cite(site, page, *changes):
    """A branch file whose every source is `page`, and `verify` has read it."""
    text = edited(FIRST, *changes)[FIRST]
    for name in ("com/spec", "org/study", "net/weak-tags", "net/forum/7"):
        url = site.add(f"/{name}", reply(page + " Other words." * 30, content_type="text/plain"))
        text = text.replace(f"https://example.{name}", url)
    write_tree(".", {FIRST: text})
    verify("--lock")
    site.requests.clear()


def test_the_cache_gives_the_passage_and_the_lock_the_date(site, tmp_path):
    cite(site, f"Before. {QUOTE} After.\n\n")
    for name in ("aiohttp", "pypdfium2", "selectolax", "webencodings", "yarl"):
        (tmp_path / f"{name}.py").write_text("raise ModuleNotFoundError\n")
    (topic,) = topics(env={"PYTHONPATH": str(tmp_path)})
    found, missing = topic["branches"][0]["findings"]
    assert (found["standing"], missing["standing"]) == ("supported", "disputed")
    assert found["quotes"][0]["passage"] == ["Before. ", QUOTE[:-1], ". After."]
    locked = first_finding("--no-cache")["quotes"][0]
    assert (locked["verdict"], locked["passage"], site.requests) == ("found", [], [])
    assert f'"date": "{locked["found_on"]}"' in Path("research-lint.lock").read_text()


@pytest.mark.parametrize(
    ("page", "quote", "standing", "words"),
    [
        (QUOTE.replace("304", "412"), QUOTE, "disputed", "<del>304</del>"),
        (QUOTE.replace("is ", "is not "), QUOTE.replace("is ", "is ... "), "disputed", "negation"),
        (f"{QUOTE[:-1]} unless it is weak.", QUOTE[:-1], "weak", "before a condition"),
    ],
)
def test_a_wrong_or_misleading_quote(site, page, quote, standing, words):
    cite(site, page, (QUOTE, quote))
    assert first_finding()["standing"] == standing
    assert words in run("report", "--format", "html").stdout


@pytest.mark.parametrize(
    ("old", "new", "gate"),
    [
        ("[S1][S2]", "[S2]", "one source, which is not primary"),
        ("[S1][S2]", "[S9]", "no source that exists"),
        ("[Caching](https://example.com/spec) - docs", "`a/gone.md` - local", "not primary"),
        ("example.com/spec) - docs", "www.example.org/study/) - unknown", "not primary"),
    ],
)
def test_the_gate_is_applied_to_an_unmarked_finding(old, new, gate):
    write_tree(".", edited(FIRST, (old, new)))
    finding = first_finding()
    assert (finding["clears_gate"], gate in finding["gate"]) == (False, True)


@pytest.mark.parametrize(
    ("day", "is_stale"), [("2001-01-01", True), ("2999-01-01", False), ("soon", None)]
)
def test_staleness(day, is_stale):
    write_tree(".", TOPIC_FILES | edited(PLAN, ("2027-01-01", day)))
    assert topics()[0]["is_stale"] is is_stale


def test_the_plan_s_own_conflicts_are_shown():
    added = '- [Position A: "Use a day."] vs [Position B: "Use an hour."]\n- A hedge.\n\n## Open'
    write_tree(".", TOPIC_FILES | edited(PLAN, ("\n## Open", added)))
    _, quoted, loose = topics()[0]["conflicts"]
    assert (quoted["path"], quoted["positions"]["B"][0]["text"]) == (PLAN, "Use an hour.")
    assert (loose["positions"], loose["text"]) == ({}, "A hedge.")


def test_which_files_are_reported():
    write_tree(".", TOPIC_FILES | {"docs/a.md": BRANCH, "notes/auth.md": LOG})
    assert [(t["path"], len(t["branches"])) for t in topics()] == [(TOPIC, 2), ("docs", 1)]
    assert topics(PLAN) == topics(SECOND) == topics()[:1]
    assert [run("report", path).returncode for path in ("notes", "nowhere")] == [2, 2]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({FIRST: b"\xff"}, "not UTF-8"),
        ({FIRST: ""}, "not all of it"),
        (edited(SECOND, ("### Finding 1: max-age overrides Expires\n", "")), "not all of it"),
        (edited(VERIFICATION, ('"Finding 1"', '"Finding 9"')), "names no finding"),
    ],
)
def test_nothing_is_left_out_in_silence(files, words):
    write_tree(".", TOPIC_FILES | files)
    for format in ("text", "json", "html"):
        done = run("report", "--format", format)
        assert (done.returncode, words in done.stdout) == (1, True)


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_no_text_acts_on_a_terminal_or_a_runner(format):
    write_tree(".", edited(FIRST, ("gives a", "\x1b[2J \u202e ##[error]")))
    output = run("report", "--format", format).stdout
    assert [word for word in ("\x1b", "\u202e", "##[") if word in output] == []


@pytest.mark.parametrize(
    ("claim", "quote", "numbers"),
    [
        ("1,000 users wait 2.50 s", "1000 users, 2,5 seconds", []),
        ("3 retries in 10 s", "Three retries in 100 s", ["10"]),
        ("HTTP/2, SHA-256, S3 and v1.2", "none", []),
        ("0.125 of 5-7", "125 of 5", ["0.125", "7"]),
        ("캐시는60초", "30초", ["60"]),
    ],
)
def test_numbers(claim, quote, numbers):
    assert unquoted_numbers(claim, [quote]) == numbers


@given(st.lists(st.integers(0, 10**7), unique=True), st.sets(st.integers(0, 10**7)))
def test_the_numbers_are_those_that_no_quote_has(claimed, others):
    quoted = {*claimed[::2], *others}
    claim = " and ".join(f"{number:,} ms" for number in claimed)
    expected = [f"{number:,}" for number in claimed if number not in quoted]
    assert unquoted_numbers(claim, (f"It took {number}." for number in quoted)) == expected
