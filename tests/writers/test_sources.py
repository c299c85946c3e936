import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_lint.lint.cli.registry import request_here
from research_lint.lint.writers.sources import write_source_index
from support import BRANCH, BRANCH_PATH, found, run, swap, write_tree

TOPIC = os.path.dirname(BRANCH_PATH)
INDEX = Path(TOPIC, "_sources.md")
HEAD = "| ID | Title | URL | Type | Cited By | Claims Supported |\n|---|---|---|---|---|---|\n"
CITED_BY = "[Branch 1](01-validators.md)"
STUDY = f"| 2 | Cache study | <https://example.org/study> | academic | {CITED_BY} | Finding 1 |"
GONE = STUDY.replace("/study", "/gone").replace("| 2 |", "| 9 |")
DEEP = swap(
    swap(BRANCH, "example.com/spec", "www.example.com/spec/#a"),
    "[Weak tags](https://example.net/weak-tags)",
    "[A | <b>](https://example.net/a|b_(c))",
)


def updated(text, branch=BRANCH):
    """The index after `sources`, and what that printed. A second run must change nothing."""
    write_tree(".", {BRANCH_PATH: branch, INDEX: text})
    said = write_source_index(request_here(), TOPIC)
    after = INDEX.read_bytes().decode()
    assert "up to date" in write_source_index(request_here(), TOPIC)[0]
    return after, "\n".join(said[1:])


def test_one_short_row_for_each_url():
    write_tree(".", {BRANCH_PATH: BRANCH, f"{TOPIC}/02-x/02-a b--deep.md": DEEP})
    assert run("sources", TOPIC).stdout == f"Wrote 5 sources to {INDEX}\n"
    rows, deep = INDEX.read_text().splitlines(), "[Branch 2.2 deep](02-x/02-a%20b--deep.md)"
    assert rows[2:4] == HEAD.splitlines()
    assert rows[4] == (
        f"| 1 | Caching | <https://example.com/spec> | docs | {CITED_BY}, {deep} | Finding 1,"
        " Conflict (Position A) in Branch 1; Finding 1, Conflict (Position A) in Branch 2.2 deep |"
    )
    assert rows[8] == (
        f"| 5 | A \\| \\<b> | <https://example.net/a\\|b_(c)> | blog | {deep} | Finding 2 |"
    )
    before = INDEX.stat().st_mtime_ns
    assert "up to date" in run("sources", ".", cwd=TOPIC).stdout
    assert INDEX.stat().st_mtime_ns == before
    assert "B20" not in {rule for rule, _ in found()}


def test_branch_files_with_one_number_go_by_their_names():
    write_tree(".", {f"{TOPIC}/01-other.md": BRANCH})
    text, _ = updated("")
    assert "Finding 2 in [01-other](01-other.md); Finding 2 in [01-validators](01-val" in text


def test_ids_line_ends_and_other_text_stay():
    old = f"\ufeff# Mine\n\n{HEAD}{STUDY.replace('| 2 |', '|  **S7** |')}\n\n## Notes\n"
    text, said = updated(old.replace("\n", "\r\n"))
    assert re.fullmatch(r"\ufeff# Mine\r\n\r\n(\|.*\r\n){6}\r\n## Notes\r\n", text)
    assert (re.findall(r"\n\|( +\S+) ", text)[1:], said) == (["  **S7**", " 8", " 9", " 10"], "")


@pytest.mark.parametrize(
    ("old", "written", "becomes", "printed"),
    [
        ("Cache study", "Cache study (paywalled)", None, ""),
        ("study>", "study> or the PDF", None, ""),
        ("academic", "academic, not reviewed", None, ""),
        ("academic", "preprint", "academic (was: preprint)", ""),
        ("academic", "blog", "academic", "Changed Type in row 2, which was: blog"),
        ("Branch 1", "the good one", None, ""),
        ("Finding 1", "Finding 1 (table 2 only)", None, ""),
        ("Finding 1", "Finding 2 (weak)", "Finding 1 (was: Finding 2 (weak))", ""),
        ("Finding 1", "Finding 3 (was: weak)", "Finding 1 (was: weak)", "was: Finding 3"),
        ("Finding 1", "Finding 1, Finding 4", "Finding 1", "was: Finding 1, Finding 4"),
        ("Finding 1", "Finding 1: A matching ETag gives a 304", "Finding 1", ""),
        ("Finding 1", "Finding 1: ask Ops", None, ""),
        ("Finding 1", "2, 3", "Finding 1", "was: 2, 3"),
        ("Finding 1 |", "Finding 1 | past the last column |", None, ""),
    ],
)
def test_what_a_person_wrote_in_a_row_stays(old, written, becomes, printed):
    text, said = updated(f"{HEAD}{swap(STUDY, old, written)}\n")
    assert text.splitlines()[2] == swap(STUDY, old, becomes or written)
    assert printed in said
    assert bool(printed) == bool(said)


def test_a_person_s_columns_stay_in_their_order():
    text, _ = updated(
        "| ID | Notes | URL |\n|-|-|-|\n| A | a \\| b | https://example.org/study |\n"
    )
    header, _, row, new, *_ = text.splitlines()
    assert header == "| ID | Notes | URL | Title | Type | Cited By | Claims Supported |"
    assert row.startswith("| A | a \\| b | https://example.org/study | Cache study | academic |")
    assert new.startswith("| 1 |  | <https://example.com/spec> | Caching |")


@pytest.mark.parametrize(
    ("old", "written"),
    [
        ("Cache study", "Old - ask Ops"),
        ("/gone", "/gone#ask-Ops"),
        ("Finding 1", "ask Ops"),
        ("Finding 1", "2026-05-01"),
        ("1 |", "1 | ask Ops |"),
    ],
)
def test_an_uncited_row_loses_only_its_references(old, written):
    text, said = updated(f"{HEAD}{swap(GONE, old, written)}\n")
    row = text.splitlines()[2]
    assert (written.removeprefix("1 ") in row, CITED_BY in row) == (True, False)
    assert said.startswith("Kept row 9, which matches no cited source")


def test_the_rows_of_an_excluded_branch_file_stay():
    row = GONE.replace("01-validators", "02-draft")
    write_tree(".", {f"{TOPIC}/02-draft.md": "", ".research-lint.toml": 'exclude = ["02-*"]'})
    text, said = updated(f"{HEAD}{row}\n")
    assert (row in text, said) == (True, "")


def test_a_source_without_a_url_keeps_its_row():
    local = swap(BRANCH, "[Cache study](https://example.org/study) - academic", "Ran curl - local")
    row = f"| 2 | My own test, on staging | n/a | local | {CITED_BY} | Finding 1 |"
    text, said = updated(f"{HEAD}{row}\n", local)
    assert (row in text, "Ran curl" in text, said) == (True, False, "")


@pytest.mark.parametrize("before", ["# Sources\n\n", f"# Sources\n\n{HEAD}{STUDY}\n\n"])
def test_verification_sources_are_left_alone(before):
    section = f"## Verification Sources\n\n### Round 1\n\n{HEAD}{GONE}\n"
    text, said = updated(before + section)
    assert (text.endswith(f"(Position B) |\n\n{section}"), said) == (True, "")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("**Sources:** [S1][S2]\n", "", ":21: Finding 1 has no Sources line"),
        ("[S1][S2]", "[S1][S9]", ":24: S9 is not in"),
    ],
)
def test_no_source_is_guessed(old, new, words):
    write_tree(".", {BRANCH_PATH: swap(BRANCH, old, new)})
    done = run("sources", TOPIC)
    assert (done.returncode, BRANCH_PATH + words in done.stdout, INDEX.exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"```\n", "open code fence"),
        (b"caf\xe9", "can't decode"),
        (b"<<<<<<< a\n=======\n>>>>>>> b\n", "merge markers"),
        (b"a" * (5 << 20), "larger than"),
    ],
    ids=["fence", "encoding", "markers", "size"],
)
def test_an_index_that_can_t_be_read_is_left_alone(content, words):
    write_tree(".", {BRANCH_PATH: BRANCH, INDEX: content})
    done = run("sources", TOPIC)
    assert (done.returncode, words in done.stderr, INDEX.read_bytes()) == (2, True, content)


remarks = st.lists(
    st.sampled_from(["Finding 2", "(was: ", ")", "\\|", "`", "docs", "[a](b.md)", ";", ": ", "é"])
).map(lambda pieces: f" ({''.join(pieces)} mine)")


@settings(max_examples=60)
@given(st.sampled_from([STUDY, GONE]), st.dictionaries(st.integers(1, 6), remarks, min_size=1))
def test_no_remark_is_lost(row, by_column):
    written = [cell.rstrip() + by_column.get(n, "") for n, cell in enumerate(row.split("|"))]
    text, _ = updated(f"{HEAD}{' |'.join(written).strip()}\n")
    assert all(remark.strip() in text for remark in by_column.values())
    assert MarkdownIt().enable("table").render(text).count("<tr>") == (5 if row == STUDY else 6)


@pytest.mark.parametrize(
    ("entry", "part"),
    [
        (": [Blog](https://example.org/b) - Blog - supports Finding 1 (duplicates only)", "type"),
        (" [Blog](https://example.org/b) - blog - see also (docs)", "type"),
        (" [Blog](https://example.org/b) - Claims supported: Finding 1", "type"),
        (" https://example.org/a or https://example.org/b - blog - Claims supported: x", "URL"),
        (" [Blog](example.org/a b) - blog - Claims supported: Finding 1", "URL"),
        (": [Blog](https://example.org/b) - Blog", None),
        (" [https://example.org](https://example.org/b) - video - Claims supported: x", None),
        (" [Blog](https://example.org/b), 2024 - blog - Claims supported: Finding 1", None),
    ],
)
def test_no_type_or_url_is_guessed(entry, part):
    write_tree(".", {BRANCH_PATH: re.sub(r"(?<=- \*\*S2\*\*).*", entry, BRANCH)})
    done = run("sources", TOPIC)
    assert (done.returncode, INDEX.exists()) == ((1, False) if part else (0, True))
    assert not part or re.search(rf"\.md:[0-9]+: the {part} of S2 can't be read", done.stdout)


def test_more_source_types():
    write_tree(".", {BRANCH_PATH: swap(BRANCH, "- blog -", "- dataset -")})
    assert found("--select", "B7") == [("B7", BRANCH_PATH)]
    write_tree(".", {".research-lint.toml": 'source-types = ["dataset"]'})
    assert found() == []
    unmarked = re.sub(r"\*\*INSUFF.*\n", "", Path(BRANCH_PATH).read_text())
    write_tree(".", {BRANCH_PATH: swap(unmarked, "evidence_count: 1", "evidence_count: 0")})
    assert found() != []
    settings = 'primary-types = ["dataset"]\nsource-types = ["dataset"]'
    write_tree(".", {".research-lint.toml": settings})
    assert found() == []
    write_tree(".", {".research-lint.toml": 'source-types = ["Data Set"]'})
    assert "one lower-case word" in run().stderr


def test_a_graduated_branch_file_may_have_a_synthesis():
    text = f"{BRANCH}\n## Synthesis\n\nThe deeper findings agree.\n"
    write_tree(TOPIC, {"01-a/README.md": text, "01-a/01-b.md": text})
    assert {path for _, path in found("--select", "B")} == {f"{TOPIC}/01-a/01-b.md"}
