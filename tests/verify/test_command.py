"""`research-lint verify` as a user meets it: reports, statuses, suppressions and baselines."""

import json
import re
import subprocess
import sys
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

from research_lint.lint.reports import FORMATS
from support import commit_all, run, swap, write_tree

CLOSEST = (
    "Closest in S1, with [-the quote's-] and {+its+} words: "
    "The pool keeps at most [-28-]{+128+} idle connections for each host"
)
NOT_FOUND = f"the quote is not in S1. {CLOSEST}"


@pytest.fixture
def sources(site):
    """S1 has the quote, S2 lacks it, and S3 is closed."""
    urls = site.add("/has", reply(PAGE)), site.add("/lacks", reply(FILLER)), site.url("/closed")
    site.add("/closed", reply(status=403))
    return [link(url) for url in urls]


def test_the_report_counts_each_verdict(sources):
    write_branch([(QUOTE, "[S1]"), (WRONG, "[S1]"), (QUOTE, "[S3]")], sources)
    done = verify("--format", "concise")
    assert done.stdout.splitlines() == [
        f"{PATH}:10:12: error V1: {NOT_FOUND}",
        f"{PATH}:14:12: warning V2: the quote can't be verified. S3: HTTP 403 Forbidden",
        "Looked for 3 quotes: 1 found, 1 not found, 1 unverified.",
        "Checked 1 branch file: 1 error and 1 warning.",
    ]
    assert (done.returncode, done.stderr) == (1, "")
    assert report()["quotes"] == {"found": 1, "not_found": 1, "unverified": 1}


def test_an_unverified_quote_fails_only_a_strict_run(sources):
    write_branch([(QUOTE, "[S3]")], sources)
    assert (verify().returncode, verify("--strict").returncode) == (0, 1)


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"concise", "json"}))
def test_the_other_formats(sources, format):
    write_branch([(WRONG, "[S1]")], sources)
    done = verify("--format", format)
    assert done.returncode == 1
    assert "the quote is not in S1" in done.stdout
    assert "0 found, 1 not found" in done.stdout + done.stderr


def test_every_cited_source_counts(sources):
    cannot = "V2 the quote can't be verified."
    expected = {
        (QUOTE, "[S3][S2][S1]"): "found",
        (WRONG, "[S1][S2]"): f"V1 the quote is not in S1 or S2. {CLOSEST}",
        (WRONG, "[S1][S3]"): f"V1 {NOT_FOUND}",
        (
            "Zebras migrate by night",
            "[S1][S3]",
        ): f"{cannot} S1: it was read, and lacks the quote. S3: HTTP 403 Forbidden",
        (
            "each host … The pool",
            "[S1]",
        ): "V1 the quote is not in S1. S1 has its parts, but not in this order",
        (QUOTE, "none"): f"{cannot} It cites no source",
        (QUOTE, "[S9]"): f"{cannot} S9: it is not in the Sources list",
        (QUOTE, "[S4]"): f"{cannot} S4: it names no file to read",
        (QUOTE, "[S5]"): f"{cannot} S5: it has no URL",
        (QUOTE, "[S6]"): f"{cannot} S6: only http and https are fetched, not doi",
        (QUOTE, "[S7]"): f"{cannot} S7: its URL is malformed",
    }
    others = "A test that I ran - local", "A book - docs", link("doi:10.1/x"), link("http://[x")
    write_branch(expected, [*sources, *others])
    assert outcomes(expected) == expected


def test_each_position_of_a_conflict_has_its_own_source(sources):
    entry = f'- [Position A: "{QUOTE}"] vs [Position B: "Other words fill"]\n  Sources: '
    cited = "A = [S1], B = [S2]", "A = [S2], B = [S1]", "[S2][S1]"
    write_branch([], sources, "\n".join(entry + line for line in cited))
    result = report()
    assert [(v["rule"], v["line"], v["column"]) for v in result["violations"]] == [("V1", 9, 16)]
    assert result["quotes"]["found"] == 5


def test_words_after_an_inner_quotation_mark_are_checked_too(site):
    code = 'Use pick("a","b") with 2 names, or "c" alone.'
    write_branch(
        [(code, "[S1]"), (code.replace("2", "3"), "[S1]"), (f'{QUOTE}" - from "A title', "[S1]")],
        [link(site.add("/", reply(PAGE + code)))],
    )
    same, changed, remarked = outcomes(range(3)).values()
    assert same == remarked == "found"
    assert "[-3-]{+2+}" in changed


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ('"{}" [S1]', []),
        ('"{}" [S2]', ["V1"]),
        ('[S2] "{}"', ["V1"]),
        ('"{}" (S2)', ["V1"]),
        ('"{}" - from [S2]', ["V1"]),
        ('"{}" [S3]', ["V2"]),
        ('"{}" [S2][S1]', []),
        ('"{}" (but see [S2])', []),
        ('"Other words fill" [S2] and "{}" [S1]', []),
        ('"Other words fill" [S1] and "{}" [S2]', ["V1"]),
    ],
)
def test_the_source_that_the_quote_line_names_must_have_it(sources, line, rules):
    text = branch([(QUOTE, "[S1][S2][S3]")], sources)
    write_tree(".", {PATH: swap(text, f'"{QUOTE}"', line.format(QUOTE))})
    violations = report()["violations"]
    assert [v["rule"] for v in violations] == rules
    assert all("S1 has it, but the Quote line names S" in v["message"] for v in violations)


@pytest.mark.parametrize(("rule", "severity"), [("V3", "error"), ("V4", "warning")])
def test_the_examples_of_the_rules_about_misleading_quotes(site, rule, severity):
    bad, good = re.findall(r'Quote:\*\* "(.*)"', run("rule", rule).stdout)
    write_branch([(bad, "[S1]"), (good, "[S1]")], [link(site.add("/", reply(good)))])
    found = [(v["rule"], v["severity"], v["line"]) for v in report()["violations"]]
    assert found == [(rule, severity, 6)]


def test_a_pages_text_stays_text(site):
    cite_each([link(site.add("/", reply(PAGE.replace("idle", "##[x]\u202e\x9b"))))])
    output = verify().stdout
    assert "##\\[x]\\x9b" in output
    assert not {"\x9b", "\u202e"} & set(output)
    assert "##[" not in verify("--format", "json").stdout


def test_suppressions(sources):
    text = branch([(WRONG, "[S1]"), (QUOTE, "[S1]"), (WRONG, "[S2]")], sources)
    for heading in ("### Finding 1", "### Finding 2"):
        text = swap(text, heading, f"<!-- research-lint: ignore V1 -->\n{heading}")
    write_tree(".", {PATH: text})
    assert [(v["rule"], v["line"]) for v in report()["violations"]] == [("E2", 10), ("V1", 16)]
    assert "E2" not in run().stdout
    write_tree(".", {PATH: text.replace("/has", "/closed")})
    assert [v["rule"] for v in report()["violations"]] == ["V2", "V2", "V1"]


def test_a_baseline_passes_over_known_quotes(sources):
    write_branch([(WRONG, "[S1]")], sources)
    assert verify("--write-baseline", "quotes.jsonl").stdout.startswith("Recorded 1 violation in")
    write_branch([("Made up", "[S1]"), (WRONG, "[S1]")], sources)
    assert [v["line"] for v in report("--baseline", "quotes.jsonl")["violations"]] == [6]


def test_check_and_verify_share_a_baseline(sources):
    write_branch([(WRONG, "[S1]")], sources)
    run("--write-baseline", "known.jsonl")
    verify("--write-baseline", "known.jsonl")
    both = Path("known.jsonl").read_text()
    run("--write-baseline", "known.jsonl")
    assert Path("known.jsonl").read_text() == both
    assert run("--baseline", "known.jsonl").returncode == 0
    assert verify("--baseline", "known.jsonl").returncode == 0


def test_only_chosen_files_and_rules_cause_requests(repository, site, sources):
    write_branch([(QUOTE, "[S2]")], sources)
    commit_all()
    write_tree(".", {PATH.replace("01", "02"): branch([(QUOTE, "[S1]")], sources)})
    assert verify("--changed-since", "HEAD").returncode == 0
    assert verify("--ignore", "V").returncode == 2
    assert site.paths == ["/has"]


def test_an_unreadable_branch_fails_the_run_even_with_its_rule_off():
    write_tree(".", {PATH: b"### Finding 1: caf\xe9\n"})
    done = verify()
    assert (done.returncode, "error E1" in done.stdout) == (1, True)
    done = verify("--select", "V")
    assert done.returncode == 1
    assert f"{PATH} was not checked in full: not UTF-8" in done.stderr


def test_a_project_cannot_plant_a_module(sources):
    write_branch([(QUOTE, "[S1]")], sources)
    write_tree(".", {"json.py": "raise SystemExit\n"})
    assert outcomes([1]) == {1: "found"}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--allow-host", "localhost:80"], "no scheme or port"),
        (["--allow-host", "http://localhost"], "no scheme or port"),
        (["--timeout", "0"], "seconds above 0"),
        (["--timeout", "nan"], "seconds above 0"),
        (["--write-baseline", "a", "--baseline", "b"], "can't be combined"),
        (["--offline", "--lock"], "can't be combined"),
        (["--proxy", "socks5://localhost"], "expected a URL"),
        (["absent.md"], "no such file"),
    ],
)
def test_wrong_calls(arguments, complaint):
    done = verify(*arguments)
    assert done.returncode == 2
    assert complaint in done.stderr


def run_main(arguments, before="", after=""):
    main = f"from research_lint.lint.cli.main import main\nstatus = main({arguments})"
    script = f"import json, sys\n{before}\n{main}\n{after}\nsys.exit(status)"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_without_the_extra_the_command_says_how_to_get_it():
    hide = "sys.modules.update(dict.fromkeys(['aiohttp', 'yarl', 'selectolax']))"
    done = run_main(["verify"], before=hide)
    assert done.returncode == 2
    assert 'pip install ".[verify]"' in done.stderr
    assert "word for word" in run_main(["rule", "V1"], before=hide).stdout


def test_a_plain_run_loads_none_of_this_and_fetches_nothing(site, sources):
    write_branch([(WRONG, "[S1]")], sources)
    output = run_main([], after="print(json.dumps(list(sys.modules)))").stdout
    modules = json.loads(output.splitlines()[-1])
    assert "1 branch" in output
    assert [name for name in modules if "lint.verify" in name or "aiohttp" in name] == []
    assert site.requests == []


@pytest.mark.parametrize(
    "remark",
    [
        ' and later "{}"',
        ' and later "{}."',
        ' (S1); also "{}"',
        "; also “{}” [S1]",
        " (it adds '{}')",
        ' and, further\ndown, "{}"',
        ' with `x = "a b c"`, "so on" and «{}»',
    ],
)
def test_a_quotation_in_a_remark_is_looked_for(site, remark):
    true, invented = "Queues are billed by the request", "Queues are free forever and ever"
    text = branch([(QUOTE, "[S1]")], [link(site.add("/", reply(f"{PAGE}<p>{true}.</p>")))])
    for words, rules in (true, []), (invented, ["V2"]):
        write_tree(".", {PATH: swap(text, f'"{QUOTE}"', f'"{QUOTE}"{remark.format(words)}')})
        found = report()
        assert [v["rule"] for v in found["violations"]] == rules
        assert found["quotes"]["found"] == 2 - len(rules)
