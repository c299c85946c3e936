"""P1 to P4, and B20 in the index. Each case changes the topic in `examples/clean/`."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_lint.lint import api
from support import found, read_tree, run, write_tree
from support.harness import case, cases, check_text_case
from support.topics import FIRST, INDEX, PLAN, SECOND, TOPIC, TOPIC_FILES, VERIFICATION, edited

RANKING = "## Ranked Branches"
SECOND_RANK = "### 2. [Freshness](02-freshness.md)"
CONFLICT = (
    '[Position A: "Always send both validators."] vs [Position B: "An ETag alone is enough."]'
)
WHERE = "  - A in [Validators](01-validators.md), B in [Validators](01-validators.md)"
DEEP = f"{TOPIC}/02-freshness--deep.md"


@pytest.fixture(autouse=True)
def topic(project):
    write_tree(".", TOPIC_FILES)


def plan(*changes):
    return edited(PLAN, *changes)[PLAN]


def verification(*changes):
    return edited(VERIFICATION, *changes)[VERIFICATION]


def reported():
    return [f"{v.rule} {Path(v.path).name}: {v.message}" for v in api.check_paths().violations]


def test_the_example_is_clean_and_every_file_is_counted():
    assert api.check_paths()[:2] == ([], (0, 0, 2, 4))


@cases(
    case(
        "a renamed file",
        plan(("(02-freshness.md)", "(▸02-expiry.md)")),
        "P1: did you mean `02-freshness.md`?",
    ),
    case(
        "a deleted file",
        plan(("## Conflicts", "### 3. [Gone](▸03-gone.md#top)\n\n## Conflicts")),
        "P1: ranks `03-gone.md`, which doesn't exist",
    ),
    case(
        "left out, though another entry mentions it",
        plan((RANKING, f"▸{RANKING}"), (SECOND_RANK, "See [this](02-freshness.md).")),
        "P1: leaves out `02-freshness.md`",
    ),
    case(
        "in a comment",
        plan((RANKING, f"▸{RANKING}"), (SECOND_RANK, f"<!--\n{SECOND_RANK} -->")),
        "P1: leaves out",
    ),
    case("other spellings of a link", plan(("(02-fresh", "(./02%2Dfresh"))),
    case("an entry with no link", plan((SECOND_RANK, "### 2. Freshness"))),
    case("a link under the heading", plan((SECOND_RANK, "### 2. F\n[File](02-freshness.md)"))),
    case("a list", plan(("### 1.", "1."), ("### 2.", "2."))),
    case(
        "a branch called Conflicts", plan((SECOND_RANK, "### 2. Conflicts\n[F](02-freshness.md)"))
    ),
    case("translated headings", plan((RANKING, "## 순위"), ("## Conflicts", "## 충돌"))),
    case(
        "in progress",
        plan(("complete", "in-progress"), (SECOND_RANK, ""), (CONFLICT, ""), ("es: 2", "es: 9")),
    ),
    case(
        "no status",
        plan(("status: complete\n", ""), ("es: 2", "es: ▸9")),
        "P2 safe: the topic has 2 branch files",
        fixed=plan(("status: complete\n", "")),
    ),
    *(
        case(key, plan((f"{key}: {n}", f"{key}: ▸{wrong}")), f"P2 safe: expected {n}", fixed=plan())
        for key, n, wrong in [
            ("branches", 2, '"3"'),
            ("total_sources", 5, 7),
            ("conflicts", 1, 0),
            ("insufficient_evidence_findings", 1, 0),
            ("insufficient_evidence_findings", 1, 5),
            ("verified_findings", 1, 2),
            ("refuted_findings", 1, 0),
            ("unverifiable_findings", 0, 1),
        ]
    ),
    case(
        "the synthesizer's additions",
        plan(("cts: 1", "cts: 3"), ("ce_findings: 1", "ce_findings: 2")),
    ),
    case(
        "too few, and the plan adds one",
        plan(("cts: 1", "cts: ▸0"), (WHERE, f'{WHERE}\n- [Position A: "x"] vs [Position B: "y"]')),
        "P2: expected at least 1",
    ),
    case("no number", plan(("branches: 2", "▸branches: two")), "P2: expected a whole number"),
    case("invalid YAML", plan(("branches: 2", "▸branches: [2")), "P2: not valid YAML"),
    case("invalid YAML in another key", plan(("depth: 1", "depth: a: b"))),
    case(
        "dropped",
        plan(("## Conflicts", "▸## Conflicts"), (f"- {CONFLICT}\n{WHERE}", "None.")),
        "P3: leaves out a conflict in `01-validators.md`",
    ),
    case(
        "in a comment only",
        plan(("## Conflicts", "▸## Conflicts"), (f"- {CONFLICT}", f"<!-- {CONFLICT} -->")),
        "P3: leaves out a conflict",
    ),
    case("reworded", plan(('"An ETag alone is', '▸"An ETag alone is not')), "P3: this rewords"),
    case(
        "extended",
        plan(('"An ETag alone is enough.', '▸"An ETag alone is enough. Rarely.')),
        "P3: rewords",
    ),
    case(
        "one side replaced",
        plan(("## Conflicts", "▸## Conflicts"), ("An ETag alone is enough", "Skip the date")),
        "P3: one side",
    ),
    case("reconciled", plan((WHERE, f"{WHERE}. ▸However, the spec wins.")), "P3: reconciles"),
    case("a ruling below", plan((WHERE, f"{WHERE}\n\n**▸Resolution:** both.")), "P3: reconciles"),
    case(
        "other prose",
        plan((WHERE, f"{WHERE}\n  ▸Die Spezifikation ist hier glaubwürdiger.")),
        "P3 warning: may take a side",
    ),
    case("in the next item", plan((WHERE, f"{WHERE[2:]}. ▸Go with A.")), "P3: reconciles"),
    case(
        "the next item is no second conflict",
        plan((WHERE, WHERE[2:]), ("cts: 1", "cts: ▸0")),
        "P2 safe: expected 1",
        fixed=plan((WHERE, WHERE[2:])),
    ),
    case("a closing remark", plan((WHERE, f"{WHERE}\n\nBranch 2 hedges once, but has none."))),
    case("a title", plan(("- [Position A", "- **Safe but slow** (declared): [Position A"))),
    case("a link's words", plan(("A in [Validators]", "A in [Small but strong tags]"))),
    case("on one line", plan((f"\n {WHERE[1:]}", WHERE[1:]))),
    case(
        "wrapped and curled",
        plan(('"Always send both validators."', "“Always *send*\n  both validators”")),
    ),
    case(
        "a table",
        plan(
            (
                f"- {CONFLICT}\n{WHERE}",
                "| A | B |\n|-|-|\n| Always send both validators. | An ETag alone is enough. |",
            )
        ),
    ),
)
def test_plan(given, violations, fixed):
    check_text_case(PLAN, given, violations, fixed)


@cases(
    case(
        "no such file", verification(('"01-validators.md"', '▸"09-x.md"')), "P4: name of a branch"
    ),
    case("the plan", verification(('"01-validators.md"', '▸"_plan.md"')), "P4: name of a branch"),
    case("a whole path", verification(('"01-validators.md"', FIRST))),
    case("no such finding", verification(('"Finding 1"', '▸"Finding 3"')), "P4: has no Finding 3"),
    case("one of two", verification(('"Finding 1"', "▸Findings 1 and 7")), "P4: has no Finding 7"),
    case("a title with a number", verification(('"Finding 1"', '"Finding 1: 304 replies"'))),
    case("no number", verification(('"Finding 1"', "▸the ETag")), "P4: and its number"),
    case(
        "spellings",
        verification(
            ('"01-validators.md"', '▸"01-validators"'),
            ('"Finding 1"', '▸"1"'),
            ("verdict: CONFIRMED", "verdict: ▸confirmed"),
            ("Verdict: CONFIRMED", "Verdict: ▸Confirmed"),
        ),
        "P4 safe: expected `01-validators.md`",
        "P4 safe: expected `Finding 1`",
        "P4 safe: expected CONFIRMED",
        "P4 safe: expected CONFIRMED",
        fixed=verification(),
    ),
    case(
        "two words",
        verification(
            ("t: CONFIRMED", "t: ▸Partially true"), ("t: CONFIRMED", "t: PARTIALLY\\_TRUE")
        ),
        "P4 safe: expected PARTIALLY_TRUE",
        fixed=verification(
            ("t: CONFIRMED", "t: PARTIALLY_TRUE"), ("t: CONFIRMED", "t: PARTIALLY\\_TRUE")
        ),
    ),
    case(
        "another word, twice",
        verification(("t: CONFIRMED", "t: ▸LIKELY"), ("t: CONFIRMED", "t: LIKELY")),
        "P4: expected one of",
    ),
    case("negated", verification(("Verdict: C", "Verdict: ▸NOT C")), "P4: expected one of"),
    case(
        "they differ", verification(("Verdict: CONFIRMED", "Verdict: ▸REFUTED")), "P4: says REFUTED"
    ),
    case("a remark", verification(("Verdict: CONFIRMED", "Verdict: ✅ **CONFIRMED** (twice)"))),
    case("no frontmatter", "▸# Verified\n", "P4: `branch`, `finding`, `verdict`"),
)
def test_verification(given, violations, fixed):
    check_text_case(VERIFICATION, given, violations, fixed)


def test_a_row_that_no_branch_file_cites():
    row = (
        "| 9 | Gone | https://example.org/gone | blog | [Branch 1](01-validators.md) | Finding 1 |"
    )
    given = edited(INDEX, ("| 2 |", f"▸{row}\n| 2 |"))[INDEX]
    check_text_case(INDEX, given, ["B20 warning: no branch file cites"], None)


@pytest.mark.parametrize("count", [2, 3])
def test_a_deep_file_may_count_with_its_branch_or_apart(count):
    write_tree(".", {DEEP: TOPIC_FILES[SECOND]} | edited(PLAN, ("es: 2", f"es: {count}")))
    assert [line[:60] for line in reported()] == [
        "P1 _plan.md: the plan leaves out `02-freshness--deep.md`: ex"
    ]
    link = ("**Sources:** 3", "And [deeper](02-freshness--deep.md).")
    write_tree(".", edited(PLAN, ("es: 2", f"es: {count}"), link))
    assert reported() == []


@pytest.mark.parametrize("link", ["01-validators/", "01-validators/README.md"])
def test_a_graduated_branch_needs_only_a_link(link):
    Path(FIRST).unlink()
    deeper = TOPIC_FILES[FIRST].replace("alone is enough", "will do")
    files = {"README.md": TOPIC_FILES[FIRST], "01-weak.md": deeper}
    write_tree(f"{TOPIC}/01-validators", files)
    assert "did you mean `01-validators/README.md`" in "".join(reported())
    write_tree(".", edited(PLAN, ("(01-validators.md)", f"({link})")))
    assert [line for line in reported() if not line.startswith("N3")] == []


BROKEN = {
    "encoding": lambda text: text.encode() + b"\xff",
    "merge": lambda text: f"{text}<<<<<<< a\n=======\n>>>>>>> b\n",
    "size": lambda text: text + "a" * (4 << 20),
    "empty": lambda text: "",
}


@pytest.mark.parametrize("fault", BROKEN)
@pytest.mark.parametrize("path", [PLAN, VERIFICATION, FIRST])
def test_a_file_that_can_t_be_read_is_the_only_one_reported(path, fault):
    write_tree(".", {path: BROKEN[fault](TOPIC_FILES[path].replace("es: 2", "es: 9"))})
    rule = "E1" if fault != "empty" else "B1" if path == FIRST else "N1"
    assert [(v.rule, v.path) for v in api.check_paths().violations] == [(rule, path)]


def test_an_unreadable_branch_file_hides_no_sure_miscount():
    write_tree(".", {FIRST: b"\xff"} | edited(PLAN, ("total_sources: 5", "total_sources: 1")))
    assert [(v.message[-10:], v.fix) for v in api.check_paths(PLAN).violations] == [
        ("at least 3", None)
    ]


@pytest.mark.parametrize("folder", ["docs/caching", "."])
def test_a_topic_may_be_anywhere(folder):
    files = TOPIC_FILES | edited(PLAN, ("es: 2", "es: 9"))
    write_tree(f"other/{folder}", {Path(path).name: text for path, text in files.items()})
    Path("other/.git").mkdir()
    assert [rule for rule, _ in found("--no-cache", cwd="other")] == ["P2"]


def test_someone_else_s_plan_is_left_alone():
    theirs = f"---\nstatus: complete\nbranches: 3\n---\n{RANKING}\n### 1. [A](a.md)\n"
    names = ["_plan.md", "verification-steps.md", "_sources.md"]
    write_tree("docs", dict.fromkeys(names, theirs))
    assert api.check_paths("docs")[:2] == ([], (0, 0, 0, 0))


def test_one_fix_settles_a_branch_file_and_the_plan():
    before = read_tree(".")
    loose = ("### Finding 2: A one-day", "### Finding #2 - A one-day")
    unread = (
        "[A day of caching](https://example.net/one-day)",
        "A day of caching - https://example.net/one-day",
    )
    write_tree(".", edited(SECOND, loose, unread) | edited(PLAN, ("sources: 5", "sources: 7")))
    assert run("--fix").returncode == 0
    assert read_tree(".") == before


def test_the_plan_s_count_follows_a_mark_that_a_fix_adds():
    before = read_tree(".")
    mark = "**INSUFFICIENT_EVIDENCE** - one blog, and no primary source.\n"
    none = ("evidence_count: 1", "evidence_count: 0")
    write_tree(
        ".", edited(FIRST, (mark, ""), none) | edited(PLAN, ("ce_findings: 1", "ce_findings: 0"))
    )
    assert "P2" not in {rule for rule, _ in found()}
    assert run("--fix", "--unsafe-fixes").returncode == 0
    assert (read_tree(".")[PLAN], found("--strict")) == (before[PLAN], [])


@pytest.mark.parametrize(
    "changes",
    [
        [
            (
                "### 2. [Freshness](02-fresh",
                "### 2. [F](02-freshness.md)\n<!-- research-lint: ignore P1 -->\n### 3. [F](3",
            )
        ],
        [
            (WHERE, f"{WHERE}. But A is newer."),
            ("- [Pos", "<!-- research-lint: ignore P3 -->\n- [Pos"),
        ],
        [("es: 2", "es: 9"), ("# Research", "<!-- research-lint: ignore-file P2 -->\n# Research")],
    ],
)
def test_suppressions(changes):
    write_tree(".", edited(PLAN, *changes))
    assert reported() == []


def test_a_baseline_hides_no_later_violation():
    write_tree(".", edited(PLAN, (SECOND_RANK, "Freshness"), ("sources: 5", "sources: 9")))
    run("--write-baseline", "known.jsonl")
    assert found("--baseline", "known.jsonl") == []
    write_tree(".", {DEEP: TOPIC_FILES[SECOND]})
    assert found("--baseline", "known.jsonl") == [("P1", PLAN)]


words = st.lists(
    st.sampled_from(
        ["cache", "not", "5", "<", "é", "but", "a|b", "[S1]", "it's", "#", "`x`", "Position B"]
    ),
    min_size=1,
    max_size=8,
).map(lambda chosen: f"It {' '.join(chosen)} holds")


@settings(max_examples=60)
@given(words, words, st.sampled_from([" ", "\n  "]), st.sampled_from(['""', "“”"]))
def test_a_copy_passes_exactly_if_its_words_are_the_same(said, copied, space, marks):
    write_tree(".", edited(FIRST, ("An ETag alone is enough.", said)))
    for text in (said, copied):
        quote = marks[0] + text.replace("It ", f"It{space}").replace("\n  #", " #") + marks[1]
        report = api.check_text(plan(('"An ETag alone is enough."', quote)), PLAN)
        assert [v.rule for v in report.violations] == ([] if text == said else ["P3"])


@settings(max_examples=25)
@given(st.lists(st.integers(5, 9), max_size=4), st.integers(0, 12))
def test_fixed_counts_are_those_that_were_generated(pages, stated):
    for old in Path(TOPIC).glob("1*"):
        old.unlink()
    for number, page in enumerate(pages, 10):
        write_tree(TOPIC, {f"{number}-b.md": TOPIC_FILES[SECOND].replace("one-day)", f"{page})")})
    text = plan(("es: 2", f"es: {stated}"), ("sources: 5", f"sources: {stated}"))
    right = plan(
        ("es: 2", f"es: {2 + len(pages)}"), ("sources: 5", f"sources: {5 + len(set(pages))}")
    )
    assert api.fix_text(text, PLAN).text == right
