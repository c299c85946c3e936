"""T1 to T3, and how a template is read. The templates imitate the habits of real ones."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint import api
from support import LOG, REPOSITORY, found, run, swap, write_tree

EXAMPLE = REPOSITORY / "examples/template/research"
TEMPLATE = (EXAMPLE / "template.md").read_text()
GOOD = swap((EXAMPLE / "cache-lifetime.md").read_text(), "(validators.md#answer)", "(#answer)")
NOTE = "docs/note.md"


@pytest.fixture(autouse=True)
def settings(project):
    table = '[templates]\n"docs/*.md" = "docs/template.md"'
    write_tree(".", {".research-lint.toml": table, "docs/template.md": TEMPLATE})


def check(text, template=None):
    if template is not None:
        write_tree(".", {"docs/template.md": template})
    return api.check_text(text, NOTE, select=["T"]).violations


def messages(text, template=None):
    return [v.message.replace("docs/template.md", "T") for v in check(text, template)]


def test_the_example():
    done = run(cwd=EXAMPLE.parent)
    assert (done.returncode, done.stdout) == (0, "Checked 2 notes: no violations.\n")


def test_a_template_is_not_checked_against_itself():
    write_tree(".", {"docs/template.md": f"{TEMPLATE}\n[An earlier note](0001-example.md)\n"})
    assert found() == found("--notes", "docs/") == []


def test_the_last_glob_decides():
    table = '[templates]\n"docs/*.md" = "docs/template.md"\n"docs/b*.md" = "docs/other.md"'
    write_tree(".", {".research-lint.toml": table, "docs/other.md": "## B\n"})
    write_tree(".", {"docs/a.md": GOOD, "docs/b.md": "## B\n\nText.\n"})
    assert found() == []


def test_a_log_keeps_its_own_rules():
    write_tree(".", {"docs/template.md": "## Verdict", "docs/auth.md": swap(LOG, "# Q2", "# Q3")})
    assert [rule for rule, _ in found()] == ["T2", "L6"]


@pytest.mark.parametrize("text", ["", "research_saved:docs/note.md"])
def test_an_empty_note_gets_one_violation(text):
    write_tree(".", {NOTE: text})
    assert found() == [("N1", NOTE)]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("gone.md", None, "o such file"),
        ("docs", None, "not a regular file"),
        ("../outside.md", TEMPLATE, "outside the project"),
        ("link.md", None, "outside the project"),
        ("t.md", "## A\n" + "x" * 300_000, "larger than 256 KiB"),
        ("t.md", "## A\n" * 201, "more than 200 sections"),
        ("t.md", b"## Caf\xe9", "not UTF-8"),
        ("t.md", "<<<<<<< a\n## A\n=======\n>>>>>>> b\n", "merge markers"),
        ("t.md", "Write well.", "no section, placeholder or key"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_template_that_cannot_be_used(name, content, reason):
    write_tree(".", {".research-lint.toml": f'[templates]\n"*.md" = "{name}"', "../t.md": TEMPLATE})
    os.symlink("../t.md", "link.md")
    if content is not None:
        write_tree(".", {name: content})
    done = run()
    assert done.returncode == 2
    assert f"`templates` names `{name}`" in done.stderr
    assert reason in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("date: 2026-03-02\n", "", "the key `date` is missing: T requires it"),
        ("2026-03-02", "", "the key `date` has no value: T requires it"),
        ("final", "done", "`status` is `done`: expected one of `draft`, `final`"),
        ("## Evidence\n", "", "no section `## Evidence`: T requires it"),
        ("## Evidence\n", "```\n## Evidence\n```\n", "no section `## Evidence`: T requires it"),
        (
            "## Open q",
            "## Opened q",
            "no section `## Open questions`: rename `## Opened questions`, or add it",
        ),
        (
            "Whether the CDN honours `stale-if-error`.",
            "[open]: #open-questions\n\n<!-- Later. -->\n\n---",
            "the section `Open questions` is empty: fill it in",
        ),
        (
            "2026-03-02",
            "{YYYY-MM-DD}",
            "the template's placeholder `{YYYY-MM-DD}` is still here: fill it in",
        ),
    ],
)
def test_one_slip_gets_one_violation_and_no_fix(old, new, message):
    assert messages(swap(GOOD, old, new)) == [message]
    assert check(swap(GOOD, old, new))[0].fix is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("final", "Final"),
        ("date:", "Date:"),
        ("## Open questions", "## OPEN-QUESTION"),
        ("## Evidence", "## Evidnece"),
        ("## Evidence", "## Evidnce"),
        ("## Evidence", "### Evidence"),
        ("## Evidence", "evidence\n---"),
    ],
)
def test_safe_fixes(old, new):
    assert [violation.fix for violation in check(swap(GOOD, old, new))] == ["safe"]
    assert api.fix_text(swap(GOOD, old, new), NOTE).text == GOOD


@pytest.mark.parametrize(
    ("name", "heading"),
    [("Context", "Content"), ("Typical use", "Atypical use"), ("Goals met", "Non-goals met")],
)
def test_a_heading_that_may_mean_something_else_is_not_renamed(name, heading):
    assert [v.fix for v in check(f"## {heading}\n\nText.", f"## {name}\n")] == [None]


def test_a_fix_keeps_the_rest_of_the_heading():
    text = swap(GOOD, "## Evidence", "## 2. evidence *(so far)*")
    assert api.fix_text(text, NOTE).text == swap(text, "evidence", "Evidence")


def test_a_level_that_would_adopt_other_headings_is_unsafe():
    text = swap(GOOD, "## Open questions", "### Open questions") + "\n### Thanks\n\nTo all.\n"
    assert [violation.fix for violation in check(text)] == ["unsafe"]


@pytest.mark.parametrize(
    "heading",
    [
        *("## 2. Evidence", "## 🔎 Evidence", "## **Evidence**:", "## Evidence: prices"),
        *("## Evidence *(mandatory)*", "## 근거 (Evidence)", "Evidence\n---", "## Evidence ##"),
        *("## Extra\n\n## Evidence", "### Evidence\n\n## Evidence", "## Evidence {#proof}"),
    ],
)
def test_headings_that_are_accepted(heading):
    assert check(swap(GOOD, "## Evidence", heading)) == []


def test_a_repeated_heading_is_neither_promoted_safely_nor_out_of_order():
    text = "## One\n### A\nText.\n## Two\n### A\nText.\n"
    assert [violation.fix for violation in check(text, "## A\n")] == ["unsafe"]
    assert check("## B\nText.\n## A\nText.\n## B\nText.\n", "## A\n## B\n") == []


def test_only_the_section_that_moved_is_out_of_order():
    text = "".join(f"## {name}\n\nText.\n\n" for name in "DABC")
    assert messages(text, "## A\n## B\n## C\n## D\n") == [
        "the section `D` is out of order: T has it after `C`"
    ]


def test_a_note_of_another_shape_gets_one_violation_for_each_rule():
    assert [violation.rule for violation in check("# Notes\n\nText.\n")] == ["T1", "T2"]


@pytest.mark.parametrize(
    ("section", "is_required"),
    [
        ("## B\n\n{Text}", True),
        ("## B *(mandatory)*\n\n<!-- List the optional flags. -->", True),
        ("## B\n\nOptional flags go here.", True),
        ("## B\n\n<!-- Optional. -->\n\n### Part", True),
        ("## B\n\n<!-- Optional. -->\n## C", True),
        ("- Item <!-- optional -->\n\n## B", True),
        ("## B {name}", False),
        ("## B *(optional)*", False),
        ("## B *(include if there is data)*", False),
        ("## B *(if event-driven)*", False),
        ("<!-- This is an optional element. -->\n\n## B", False),
        ("## B\n\n<!--\n  This section is optional.\n\n  Ask.\n-->\n\n## C (optional)", False),
        ("## B\n\n> Optional, but suggested.", False),
        ("## B\n\nShow the API. Omit this section if there is none.", False),
        ("## B 1: Setup\n\n## B 2: [Title]", False),
        ("## B 1: Setup\n\n## B N: Polish", False),
    ],
)
def test_which_sections_are_required(section, is_required):
    found = messages("## A\n\nText.", f"## A\n\nText.\n\n{section}\n")
    assert found == ["no section `## B`: T requires it"] * is_required


def test_a_template_whose_sections_have_level_1():
    assert messages("# A\n\nText.", "# A\n\n# B\n") == ["no section `# B`: T requires it"]


@pytest.mark.parametrize(
    ("lines", "is_required"),
    [
        *(
            (f"key: {value}", True)
            for value in ("{who}", "'[DATE]'", "[DATE]", "<a name>", "a | b")
        ),
        ("key: {a | b | by [ADR-5](5.md)}", True),
        ("key:\n  {\n    who decides,\n  }", True),
        ("# These are optional.\nother: {x}\n# Required.\nkey: {who}", True),
        ("# These are optional.\nother: {x}\nkey: {who}", False),
        ("key: {who}  # optional", False),
        *(
            (line, False)
            for line in ("# key: {who}", "key: ADR", "key:", "key: []", "keys: [a, b]")
        ),
    ],
)
def test_which_keys_are_required(lines, is_required):
    found = messages("---\ntitle: a: b\n---\n## A\nText.", f"---\n{lines}\n---\n## A\n")
    assert found == ["the key `key` is missing: T requires it"] * is_required


@pytest.mark.parametrize(
    ("choices", "value", "rules"),
    [
        ("{draft | final}", "'draft'  # For now.", []),
        ("[draft|final]", "done", ["T1"]),
        ('"{draft | final | …}"', "done", []),
        ("draft | replaced by ADR-0123", "replaced by ADR-0007", []),
        ("draft | replaced by ADR-0123", "replaced", ["T1"]),
        ("yes | no", "no", []),
        ("draft | final", "draft | final", ["T1"]),
        ("{draft | final}", "{draft | final}", ["T3"]),
    ],
)
def test_choices(choices, value, rules):
    found = check(f"---\nstatus: {value}\n---\n", f"---\nstatus: {choices}\n---\n")
    assert [violation.rule for violation in found] == rules


@pytest.mark.parametrize(
    ("line", "is_placeholder"),
    [
        *((text, True) for text in ("{who}", "[DATE]", "<your name>", "{{a {nested} one}}")),
        *((text, True) for text in ("- [ ] [Run `a` here]", "[Entity 1]: [What it is]", "<title>")),
        *((text, False) for text in ("[a](b)", "![a](b)", "[a][b]\n\n[b]: c", "- [x] Done[^1]")),
        *((text, False) for text in ("<br>", "<kbd>A</kbd>", '<img src="a">', "<https://a.b>")),
        *((text, False) for text in ("`{who}`", "```\n{who}\n```", "<!-- {who} -->", "a < b > c")),
        *((text, False) for text in ("/users/{id}", "List<Item>", "> [!NOTE]", "T1 [P] [US1]")),
        ("No [NEEDS CLARIFICATION] markers remain", False),
        ("`[ID] [Story] Text`\n\n- **[Story]**: which one", False),
    ],
)
def test_what_is_a_placeholder(line, is_placeholder):
    text = f"## A\n\nText.\n\n{line}\n"
    assert [violation.rule for violation in check(text, text)] == ["T3"] * is_placeholder


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("[ Why it\nmatters ]", 1),
        ("\\[Why it matters\\]", 1),
        ("Stray [ and [Why it matters] twice [Why it matters]", 1),
        ("[Why it matters](https://example.com) `[Why it matters]` [Other words]", 0),
    ],
)
def test_a_placeholder_that_is_left_in(text, count):
    assert len(check(text, "[Why it matters]")) == count


NAMES = ["Summary", "Prior art", "Risks & costs", "Décision", "How we test it", "근거"]
SECTIONS = st.lists(
    st.tuples(st.sampled_from(NAMES), st.sampled_from(["required", "remark", "comment"])),
    min_size=2,
    unique_by=lambda section: section[0],
)


@given(SECTIONS, st.sampled_from(["{}", "[]", "<>"]), st.sampled_from(["\n", "\r\n"]), st.data())
def test_a_filled_template_passes_and_each_slip_is_caught(sections, brackets, line_end, data):
    def written(text_of):
        forms = {
            "required": "## {}",
            "remark": "## {} *(optional)*",
            "comment": "<!-- Optional. -->\n## {}",
        }
        parts = (f"{forms[kind].format(name)}\n\n{text_of(name)}\n\n" for name, kind in sections)
        return ("# Title\n\n" + "".join(parts)).replace("\n", line_end)

    def placeholder(name):
        return f"{brackets[0]}Describe the {name}{brackets[1]}"

    def rules(text):
        return [violation.rule for violation in check(text, "\ufeff" + written(placeholder))]

    name, kind = data.draw(st.sampled_from(sections))
    filled, expected = written(lambda _: "Text [1] {x}."), ["T2"] * (kind == "required")
    assert rules(filled) == []
    assert rules(written(lambda one: placeholder(one) if one == name else "Text.")) == ["T3"]
    assert rules(written(lambda one: "" if one == name else "Text.")) == expected
    assert rules(filled.replace(f"## {name}", "## Unrelated")) == expected
