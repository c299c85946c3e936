from pathlib import Path

import pytest

from support import (
    BRANCH,
    BRANCH_PATH,
    LOG,
    LOG_PATH,
    found,
    read_tree,
    run,
    section,
    swap,
    write_tree,
)

OLD_LOG = swap(LOG, "**Answer:**\n\nIn an", "**Answer**:\n\nIn an")
DRIFT = {
    LOG_PATH: OLD_LOG,
    BRANCH_PATH: swap(BRANCH, "cited: 4", "cited: 3"),
    ".research/sections/1-1-a/research.md": "Notes.\n",
}
STORED = Path(__file__).with_name("baseline-v1.jsonl")


@pytest.fixture(autouse=True)
def baseline(repository):
    write_tree(".", DRIFT | {".research-lint.toml": 'baseline = "baseline.jsonl"'})
    assert (
        run("--write-baseline", "baseline.jsonl").stdout
        == "Recorded 4 violations in baseline.jsonl.\n"
    )


def test_format_1_is_written_and_read_as_it_was_released():
    assert Path("baseline.jsonl").read_text() == STORED.read_text()
    done = run("--baseline", STORED, cwd="notes")
    assert (done.returncode, found("--baseline", STORED)) == (0, [])
    assert "The baseline skipped 1." in done.stdout
    assert "no longer needed" not in done.stdout


def test_an_entry_survives_lines_moving():
    write_tree(
        ".", {LOG_PATH: swap(OLD_LOG, "How do I", "More.\n\nHow do I").replace("\n", "\r\n")}
    )
    assert found() == []


def test_a_new_violation_of_the_same_rule_fails_even_if_the_old_one_is_gone():
    write_tree(".", {LOG_PATH: swap(LOG, "**Answer:**", "**Answer**:")})
    assert found() == [("L7", LOG_PATH)]
    Path(".research/sections/1-1-a/research.md").rename(".research/sections/1-1-a/sources.md")
    assert ("R6", ".research/sections/1-1-a") in found()


def test_unneeded_entries_are_counted():
    write_tree(".", {LOG_PATH: LOG} | section("1-1-a"))
    Path(BRANCH_PATH).unlink()
    assert run().stdout.endswith("3 baseline entries are no longer needed.\n")
    assert "no longer needed" not in run("--select", "R3").stdout


def test_what_the_baseline_holds_is_fixed_only_on_request():
    before = read_tree(".")
    run("--fix")
    assert read_tree(".") == before
    run("--fix", "--no-baseline")
    assert Path(LOG_PATH).read_text() == LOG


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is not a baseline"),
        ("[1]", "is not a baseline"),
        ('{"research-lint-baseline": 2}', "has format 2: upgrade"),
        ('{"research-lint-baseline": 1}\n<<<<<<< HEAD', "broken on line 2"),
        (b"\xff", "not UTF-8"),
    ],
)
def test_a_broken_baseline_is_named(text, words):
    write_tree(".", {"baseline.jsonl": text})
    done = run()
    assert done.returncode == 2
    assert "baseline.jsonl" in done.stderr
    assert words in done.stderr


def test_another_file_is_never_overwritten():
    assert run("--write-baseline", LOG_PATH).returncode == 2
    assert Path(LOG_PATH).read_text() == OLD_LOG


def test_an_entry_holds_that_took_a_heading_in_a_quote_for_its_finding():
    text = swap(
        BRANCH, '304 Not Modified."', '304.\n\n#### Finding 5. Weak keys\n\nNo body is sent."'
    )
    text = swap(text, "**Sources:** [S1][S2]", "**Source:** [S1][S2]")
    # Version 0.1.0 wrote one of these for the Sources line, and one for a missing Sources line.
    entries = "".join(
        f'{{"path": "{BRANCH_PATH}", "rule": "B6", "fingerprint": "{fingerprint}"}}\n'
        for fingerprint in ("4860f5028030d3ff", "a61b5ace38a07c75")
    )
    write_tree(
        ".", {BRANCH_PATH: text, "baseline.jsonl": '{"research-lint-baseline": 1}\n' + entries}
    )
    assert found("--select", "B6") == []
    write_tree(".", {BRANCH_PATH: swap(text, "**Source:** [S1][S2]", "**Source:** [S2][S1]")})
    assert found("--select", "B6") == [("B6", BRANCH_PATH)]
