"""Real git branches, merged through the driver and through the command."""

import json
import os
import re
from pathlib import Path

import pytest

from support import BRANCH_PATH, LOG_PATH, git, read_tree, run, swap, write_tree
from support.merging import Finding, branch_with, diverge, install_driver, log_with

pytestmark = pytest.mark.usefixtures("repository")

TOPIC = os.path.dirname(BRANCH_PATH)
INDEX = f"{TOPIC}/_sources.md"
A, B, C, D = ((f"Why {n}?", f"Because of {n}{n}.") for n in "abcd")
OLD, MINE = Finding("old", ("p",)), Finding("mine", ("m", "p"))
YOURS, LATER = Finding("yours", ("y", "p"), is_marked=True), Finding("later", ("y", "z"))
OPERATIONS = {
    "merge": ["merge", "--no-edit", "other"],
    "rebase": ["rebase", "main", "other"],
    "cherry-pick": ["cherry-pick", "other"],
}


def notes(exchanges, findings):
    rows = [f"{finding.name}.md" for finding in findings]
    return {LOG_PATH: log_with(exchanges, rows), BRANCH_PATH: branch_with(findings)}


def write_index():
    assert run("sources", TOPIC).returncode == 0


def text(path):
    return Path(path).read_bytes().decode()


def attempt(*arguments):
    done = git("-c", "core.editor=true", *arguments, check=False)
    assert "This is a bug" not in done.stderr
    return done


def integrate(operation, through):
    """Run the operation to its end, with no edit by hand."""
    if through == "driver":
        install_driver()
    done = attempt(*OPERATIONS[operation])
    assert (done.returncode == 0) == (through == "driver"), done.stdout + done.stderr
    while done.returncode:
        resolved = run("merge", cwd="notes")
        assert resolved.returncode == 0, resolved.stdout
        assert "resolved and staged" in resolved.stdout
        assert "error L10" not in run("--pre-commit").stdout
        done = attempt(operation, "--continue")
    assert not git("status", "--porcelain").stdout


def assert_holds(expected):
    assert {path: text(path) for path in expected} == expected
    assert run(LOG_PATH, BRANCH_PATH, "--ignore", "N3", "--strict").returncode == 0
    assert "is up to date" in run("sources", TOPIC).stdout


@pytest.mark.parametrize("through", ["driver", "command"])
@pytest.mark.parametrize("operation", OPERATIONS)
def test_both_sides_add_an_entry_a_finding_and_a_source(operation, through):
    sides = notes([A], [OLD]), notes([A, B], [OLD, MINE]), notes([A, C], [OLD, YOURS])
    diverge(*sides, before_commit=write_index)
    integrate(operation, through)
    assert_holds(notes([A, B, C], [OLD, MINE, YOURS]))
    assert re.search(r"\| 3 \| Page y .*\| Finding 3 \|\n\Z", text(INDEX))


@pytest.mark.parametrize("through", ["driver", "command"])
def test_a_later_commit_of_a_rebase_follows_the_new_numbers(through):
    theirs = (
        notes([A, C], [OLD, YOURS]),
        notes([A, (C[0], "Better.")], [OLD, YOURS]),
        notes([A, (C[0], "Better."), D], [OLD, YOURS, LATER]),
    )
    diverge(notes([A], [OLD]), notes([A, B], [OLD, MINE]), *theirs, before_commit=write_index)
    integrate("rebase", through)
    assert_holds(notes([A, B, (C[0], "Better."), D], [OLD, MINE, YOURS, LATER]))


@pytest.mark.parametrize("through", ["driver", "command"])
def test_two_files_added_under_one_name_in_a_crlf_checkout(through):
    git("config", "core.autocrlf", "true")
    ours, theirs = (notes([e], [f]) for e, f in ((B, MINE), (C, YOURS)))
    diverge({}, ours, theirs, before_commit=lambda: Path(TOPIC).exists() and write_index())
    integrate("merge", through)
    expected = notes([B, C], [MINE, YOURS])
    expected[BRANCH_PATH] = swap(expected[BRANCH_PATH], "consulted: 5", "consulted: 7")
    assert_holds({path: words.replace("\n", "\r\n") for path, words in expected.items()})


@pytest.mark.parametrize("has_driver", [False, True])
def test_their_references_in_other_files_follow(has_driver):
    link = "See [Q2](notes/auth.md#q2).\n"
    verification = f"{TOPIC}/verification-1.md"
    verdict = "---\nbranch: 01-validators.md\nfinding: Finding 2\nverdict: CONFIRMED\n---\n"
    theirs = notes([A, C], [OLD, YOURS]) | {"theirs.md": link, verification: verdict}
    diverge(notes([A], [OLD]), notes([A, B], [OLD, MINE]) | {"ours.md": link}, theirs)
    if has_driver:
        install_driver()
    assert attempt("merge", "other").returncode == 1
    assert run("merge").returncode == 0
    assert (text("ours.md"), text("theirs.md")) == (link, link.replace("2", "3"))
    assert text(verification) == swap(verdict, "Finding 2", "Finding 3")
    assert not git("diff").stdout


@pytest.mark.parametrize("has_driver", [False, True])
def test_an_index_that_only_they_changed_is_rebuilt(has_driver):
    write_tree(".", notes([A], [OLD, YOURS]))
    write_index()
    theirs = notes([A], [OLD, YOURS]) | {INDEX: text(INDEX)}
    diverge(notes([A], [OLD]) | {INDEX: "# Sources\n"}, notes([A], [OLD, MINE]), theirs)
    if has_driver:
        install_driver()
    assert attempt("merge", "other").returncode == 1
    assert run("merge").returncode == 0
    assert "is up to date" in run("sources", TOPIC).stdout


def test_what_people_wrote_in_the_index_stays():
    def index_with_remark():
        write_index()
        remarked = text(INDEX).replace("y> | docs |", "y> | docs (paywalled) |")
        write_tree(".", {INDEX: remarked})

    ours = notes([A], [OLD, Finding("mine", ("y",))])
    diverge(notes([A], [OLD]), ours, notes([A], [OLD, YOURS]), before_commit=index_with_remark)
    integrate("merge", "driver")
    assert text(INDEX).endswith(
        "(paywalled) | [Branch 1](01-validators.md) | Finding 2, Finding 3 |\n"
    )


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_a_resolution_that_was_begun_is_left_alone(style):
    git("config", "merge.conflictStyle", style)
    diverge(*({LOG_PATH: log_with(each)} for each in ([A], [A, B], [A, C])))
    attempt("merge", "other")
    assert "research-lint merge" in run().stdout
    marked = text(LOG_PATH)
    for begun in swap(marked, "of bb", "of B"), swap(marked, "of aa", "of A"), log_with([A, C]):
        write_tree(".", {LOG_PATH: begun})
        done = run("merge")
        assert (done.returncode, text(LOG_PATH)) == (1, begun)
        assert "someone has begun" in done.stdout
    write_tree(".", {LOG_PATH: marked})
    git("add", LOG_PATH)
    assert run("merge").returncode == 1
    git("checkout", "--merge", LOG_PATH)
    assert (run("merge", LOG_PATH).returncode, text(LOG_PATH)) == (0, log_with([A, B, C]))
    assert run("merge").stdout == "No file is in conflict.\n"


@pytest.mark.parametrize(
    ("theirs", "why"),
    [
        (log_with([(A[0], "Theirs.")]).encode(), "both sides changed the same text"),
        (log_with([(A[0], "Caf\xe9.")]).encode("latin-1"), "their version can't be read"),
    ],
    ids=["same text", "unreadable"],
)
@pytest.mark.parametrize("has_driver", [False, True])
def test_gits_markers_stay(theirs, why, has_driver):
    diverge({LOG_PATH: log_with([A])}, {LOG_PATH: log_with([(A[0], "Ours.")])}, {LOG_PATH: theirs})
    attempt("merge", "other")
    by_git = read_tree(".")
    if has_driver:
        git("merge", "--abort")
        install_driver()
        assert attempt("merge", "other").returncode == 1
    done = run("merge")
    assert (done.returncode, read_tree(".")) == (1, by_git)
    assert why in done.stdout


# The two diff algorithms disagree on these.
MOVED = {"az": "c\nb\nc\nc\na\na\n", "Az": "c\nb\nc\na\nc\na\n", "aZ": "c\nd\nb\nc\nc\na\n"}


def test_other_markdown_is_merged_as_git_would():
    versions = [
        {
            "clean.md": f"{a}\n\nMiddle\n\n{z}\n",
            "-it's [a] clash.md": f"Top\r\n{a}{z}\r\n",
            "moved.md": MOVED[a + z],
            "wide.md": f"{a}{z}",
            "binary.md": f"\0{a}{z}",
            ".gitattributes": "wide.md conflict-marker-size=12\n",
            ".research-lint.toml": "not toml" * (a == "A"),
        }
        for a, z in ("az", "Az", "aZ")
    ]
    diverge(*versions)

    def outcome():
        attempt("merge", "other")
        found = read_tree("."), git("status", "--porcelain").stdout
        git("merge", "--abort")
        return found

    by_git = outcome()
    install_driver()
    assert outcome() == by_git


def test_what_it_cannot_resolve_is_named():
    diverge(*({"a.txt": side, "b.md": side, LOG_PATH: log_with([(side, "So.")])} for side in "xyz"))
    git("rm", LOG_PATH)
    git("commit", "--message", "Delete")
    attempt("merge", "other")
    done = run("merge")
    assert (done.returncode, done.stdout.count("not resolved")) == (1, 3)
    assert run("merge", "missing.md").returncode == run("merge", "--driver", "a").returncode == 2
    assert run("merge", cwd="..").returncode == 2


def test_the_driver_in_a_linked_work_tree(tmp_path, monkeypatch):
    sides = notes([A], [OLD]), notes([A, B], [OLD, MINE]), notes([A, C], [OLD, YOURS])
    clashing = (side | {"plain.md": f"{n}\n"} for n, side in enumerate(sides))
    diverge(*clashing, before_commit=write_index)
    install_driver()
    git("worktree", "add", tmp_path / "linked", "other")
    monkeypatch.chdir(tmp_path / "linked")
    attempt("rebase", "main")
    assert_holds(notes([A, B, C], [OLD, MINE, YOURS]))
    assert text("plain.md") == "<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n"


def json_lines(kind, *items):
    return "".join(f"{json.dumps(item)}\n" for item in ({f"research-lint-{kind}": 1}, *items))


def test_the_lock_and_the_baseline_keep_each_sides_changes():
    def records(names, day):
        quotes = (
            {"url": f"https://example.com/{n}", "quote": n, "date": date, "flaws": []}
            for n in dict.fromkeys(names)
            for date in [f"2026-05-0{day if n == 'e' else 1}"]
        )
        skipped = ({"path": f"{n}.md", "rule": "L1", "fingerprint": n} for n in names)
        return {
            "research-lint.lock": json_lines("lock", *quotes),
            "old.jsonl": json_lines("baseline", *skipped),
        }

    settings = {"pyproject.toml": '[tool.research-lint]\nbaseline = "old.jsonl"\n'}
    diverge(
        records("aabc", 1) | notes([A], [OLD]) | settings,
        records("aacde", 2) | notes([A], [OLD, MINE]),
        records("abef", 3) | notes([A], [OLD, YOURS]),
    )
    integrate("merge", "command")
    expected = records("adef", 3) | notes([A], [OLD, MINE, YOURS])
    assert {path: text(path) for path in expected} == expected


@pytest.mark.parametrize("has_driver", [False, True])
@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_each_place_that_may_keep_an_old_number_is_named(operation, has_driver):
    theirs = notes([A], [OLD, YOURS])
    theirs[BRANCH_PATH] = swap(theirs[BRANCH_PATH], "of yours, see", "of yours, S2 is old, see")
    theirs["a.md"] = "Finding 1 holds.\nFinding 2 is thin.\n```\nFinding 2\n```\n"
    theirs[f"{TOPIC}/02-other.md"] = branch_with([OLD, LATER])
    later = {"b.md": "All of findings 1-3.\n"}
    diverge(notes([A], [OLD]), notes([A], [OLD, MINE]) | {"c.md": "Finding 2\n"}, theirs, later)
    if has_driver:
        install_driver()
    done = attempt(*OPERATIONS[operation])
    said = done.stderr if has_driver else run("merge").stdout
    own, *others = re.findall("check the old number (.*)", said)
    assert re.fullmatch("on their line [0-9]+: .*S2 is old.*", own)
    assert others == [
        "in their a.md:2: `Finding 2 is thin.`",
        "in their b.md:1: `All of findings 1-3.`",
    ]
