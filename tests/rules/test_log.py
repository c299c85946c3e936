import pytest

from research_lint.lint import api
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, found, imitations, run, swap, write_tree
from support.harness import case, cases, check_text_case

HEAD, _, ENTRIES = LOG.partition("### Q1")
ROW_1, ROW_2 = "| 1 | `https://example.com/oauth` |\n", "| 2 | `docs/login.md` |\n"
TABLE = "| # | Source |\n|---|--------|\n"
ANSWER = "In an HttpOnly cookie."


def entry(number, answer="An answer.", prompt="A prompt?", end="---\n\n"):
    return f"### Q{number}\n\n**Prompt:**\n\n{prompt}\n\n**Answer:**\n\n{answer}\n\n{end}"


def log(*numbers):
    return HEAD + "".join(map(entry, numbers))


def answering(text):
    """A log whose first and last answers are `text`."""
    return HEAD + entry(1, text) + entry(2, text)


def drift(name, old, new, *violations):
    """One change to the clean log, which the fixes undo."""
    return case(name, swap(LOG, old, new), *violations, fixed=LOG)


def fault(name, old, new, *violations):
    return case(name, swap(LOG, old, new), *violations)


@cases(
    case("the template", LOG),
    case("no entries", HEAD),
    case("no rows", swap(LOG, ROW_1 + ROW_2, "")),
    case("header row alone", swap(LOG, "|---|--------|\n" + ROW_1 + ROW_2, "")),
    case("frontmatter", "---\ntags: [a]\n---\n" + LOG),
    case("no last separator or newline", LOG.removesuffix("\n\n---\n")),
    case("trailing spaces", LOG.replace("\n", "  \n")),
    case("more blank lines", LOG.replace("\n\n", "\n\n\n")),
    case("fewer blank lines", LOG.replace("\n\n", "\n").replace("cookie.\n", "cookie.\n\n")),
    case("padded cells", swap(LOG, TABLE + "| 1 |", "|  #  |  Source  |\n| :-: | --- |\n|  1  |")),
    case("underscores", LOG.replace("**", "__")),
    case("text on the label's line", LOG.replace(":**\n\n", ":** ")),
    case("escaped pipe", swap(LOG, "login.md", "a\\|b")),
    case("longer rule", LOG.replace("\n---\n", "\n-----\n")),
    case("comment after a separator", swap(LOG, "### Q2", "<!-- reviewed -->\n\n### Q2")),
    case("rules in answers", answering("One.\n\n---\n\nTwo.\n\n***\n\nThree.")),
    case("headings in answers", answering("## Context\n\n## Q&A\n\n# Research: x\n\nText")),
    case("a quarter", answering("Sales.\n\n---\n\n### Q3 2024\n\nUp.")),
    case(
        "an FAQ",
        answering("### Q1\n\n**Question:** Why?\n\n**Answer:** So.\n\n### Q7: How?\n\nSo."),
    ),
    case("a table in an answer", answering(f"{TABLE}| 9 | x | y |")),
    case("a log in a fence", answering(f"````\n{log(1, 2, 3)}````")),
    case("the next entry in a fence", HEAD + entry(1, f"```\n{entry(2)}```")),
    case("a log in a quote", answering("".join(f"> {line}\n" for line in log(1, 3).split("\n")))),
    case("deep lists", answering("".join(f"{'  ' * depth}- item\n" for depth in range(150)))),
    case("a fence in a list", answering("1. Run:\n   ```\n   ### Q9\n2. Done")),
    case("other line breaks", answering("a\u2028### Q9\x0c**Prompt:**\x85b")),
    case("markers in code", answering("```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n```")),
    case("a near miss in a prompt", HEAD + entry(1, prompt="**Response:** 200\n\n**Answer**: x")),
    case("previous content", LOG + "\n## Previous Content\n\n" + entry(7, end="") + "```\nopen"),
    case("previous content, no entries", HEAD + "## Previous Content\n\n# Old\n\nText\n"),
    case("previous content in an answer", answering("Text\n\n## Previous Content\n\nMore")),
)
def test_accepted(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


@cases(
    drift(
        "no title", "# Research: auth\n\n", "▸", "L1 safe: no title: expected `# Research: auth`"
    ),
    drift(
        "title's case", "# Research: auth", "▸# research: Auth", "L1 safe: found `# research: Auth`"
    ),
    drift("title's extension", "# Research: auth", "▸# Research: auth.md", "L1 safe: expected"),
    drift("title's level", "# Research: auth", "▸## Research: auth", "L1 safe: expected"),
    drift("another title", "# Research: auth", "▸# Research: Logins", "L1 unsafe: expected"),
    drift("no Context", "## Context\n\n", "▸", "L2 safe: no `## Context`"),
    drift("no rule", "---\n\n## Q&A", "▸## Q&A", "L2 safe: no `---`"),
    drift("no Q&A", "## Q&A\n\n", "▸", "L2 safe: no `## Q&A`"),
    drift("Q&A's spelling", "## Q&A", "▸### Q & A", "L2 safe: expected `## Q&A`"),
    case(
        "entries alone",
        "# Research: auth\n\n▸▸▸" + entry(1),
        "L2 safe: no `## Context`",
        "L2 safe: no `## Q&A`",
        "L2 safe: no `---`",
        fixed=swap(log(1), ROW_1 + ROW_2, ""),
    ),
    fault("repeated", "## Q&A", "## Q&A\n\n▸## Q&A", "L2: `## Q&A` is repeated"),
    fault("stray text", "## Context", "▸Some notes.\n\n- More\n\n## Context", "L2: text outside"),
    case(
        "context last",
        "# Research: auth\n\n## Q&A\n\n" + entry(1) + "▸## Context\n\n" + TABLE,
        "L2 safe: `## Context` is out of order",
        fixed=swap(log(1), ROW_1 + ROW_2, "").removesuffix("\n"),
    ),
    case(
        "no table",
        swap(LOG, f"## Context\n\n{TABLE}{ROW_1}{ROW_2}", "▸## Context\n"),
        "L3 safe: no context table",
        fixed=swap(LOG, ROW_1 + ROW_2, ""),
    ),
    drift(
        "a list",
        TABLE + ROW_1 + ROW_2,
        "- ▸https://example.com/oauth\n- `docs/login.md`\n",
        "L3 safe: a list",
    ),
    drift("column names", "| # | Source |", "▸| No | URL |", "L3 safe: expected the columns"),
    drift("no header", TABLE, "▸", "L3 safe: no header"),
    drift("no delimiter", TABLE, "▸| # | Source |\n", "L3 safe: rows need"),
    drift("one cell", ROW_2, "▸| `docs/login.md` |\n", "L3 safe: 1 cell in a row"),
    drift("an empty extra cell", ROW_2, "▸| 2 | `docs/login.md` | |\n", "L3 safe: 3 cells"),
    fault("an extra cell", ROW_2, "▸| 2 | `docs/login.md` | old |\n", "L3: 3 cells"),
    fault("a pipe outside code", ROW_2, "▸| 2 | a|b |\n", "L3: 3 cells"),
    fault("three columns", TABLE, "▸| # | Source | Note |\n|-|-|-|\n", "L3: expected the columns"),
    drift("cut off", ROW_2, f"\n▸{ROW_2}", "L3 safe: cut off"),
    case(
        "row at the end",
        swap(LOG, ROW_2, "") + f"▸{ROW_2}",
        "L3 safe: after a separator",
        fixed=LOG,
    ),
    case(
        "row between entries",
        swap(swap(LOG, ROW_2, ""), "### Q2", f"▸{ROW_2}\n### Q2"),
        "L3 safe: after a separator",
        fixed=LOG,
    ),
    drift("row gap", "| 2 |", "| ▸5 |", "L4 safe: expected row number 2, found `5`"),
    case(
        "rows from 0",
        swap(swap(LOG, "| 1 |", "| ▸0 |"), "| 2 |", "| 1 |"),
        "L4 safe: number 1",
        fixed=LOG,
    ),
    fault("words for a number", "| 2 |", "| ▸two |", "L4: found `two`"),
    drift("bare source", "`docs/login.md`", "▸docs/login.md", "L5 safe: in backticks"),
    drift(
        "autolink",
        "`https://example.com/oauth`",
        "▸<https://example.com/oauth>",
        "L5 safe: in backticks",
    ),
    drift(
        "link",
        "`https://example.com/oauth`",
        "▸[OAuth](https://example.com/oauth)",
        "L5 unsafe: in backticks",
    ),
    fault("remark", "`docs/login.md`", "▸`docs/login.md` (old)", "L5: the source alone"),
    fault("empty source", ROW_2, "▸| 2 | |\n", "L5: an empty source"),
    case(
        "pipe in code",
        swap(LOG, "`docs/login.md`", "▸`a|b`"),
        "L5 safe: a bare pipe",
        fixed=swap(LOG, "docs/login.md", "a\\|b"),
    ),
)
def test_head(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


def numbered(name, numbers, *violations):
    text = log(*numbers).replace("Q▸", "▸Q")
    return case(name, text, *violations, fixed=log(*range(1, len(numbers) + 1)))


PASTED = "Look:\n\n▸### ▸Q7\n\n**Prompt:**\n\nOld?\n\n**Answer:**\n\nOld."
OPEN = "▸```sh\nls"


@cases(
    numbered("from 0", ["▸0", 1, 2], "L6 safe: expected Q1, found Q0"),
    numbered("one deleted", [1, "▸3", 4, 5], "L6 safe: expected Q2, found Q3"),
    numbered("a repeat", [1, 2, "▸2", 3], "L6 unsafe: expected Q3, found Q2"),
    numbered("a repeat at the end", [1, 2, "▸2"], "L6 safe: expected Q3, found Q2"),
    numbered("a wrong number that the next counts", [1, 2, "▸1", 4], "L6 safe: found Q1"),
    numbered("an interruption", [1, "▸7", 2], "L6 unsafe: If this is pasted text"),
    numbered("a new start", [1, 2, 3, "▸1", 2], "L6 unsafe: If this is pasted text"),
    numbered("a typo", [1, "▸22", 3], "L6 safe: expected Q2, found Q22"),
    *(
        drift(heading, "### Q2", f"▸{heading}", "L6 safe: expected `### Q2`")
        for heading in (
            "## Q2",
            "### Question 2",
            "### Q02:",
            "### **Q2**",
            "###Q2",
            "###\xa0Q2",
            "**Q2**",
            "### q2",
        )
    ),
    fault("words", "### Q2", "### Q2: ▸Storage", "L6: words after Q2"),
    case(
        "words and a wrong number",
        swap(LOG, "### Q2", "## ▸Question 3: ▸Storage"),
        "L6 unsafe: expected Q2",
        "L6: words after Q3",
        fixed=swap(LOG, "### Q2", "### Q2: Storage"),
    ),
    case(
        "pasted",
        HEAD + entry(1, PASTED) + entry(2),
        "L8 unsafe: no separator before Q7",
        "L6 unsafe: If this is pasted text",
        fixed=HEAD + entry(1, "Look:") + entry(2, "Old.", "Old?") + entry(3),
    ),
    drift(
        "answer's colon",
        f"**Answer:**\n\n{ANSWER}",
        f"▸**Answer**:\n\n{ANSWER}",
        "L7 safe: found `**Answer**:`",
    ),
    drift(
        "response",
        f"**Answer:**\n\n{ANSWER}",
        f"▸**Response:**\n\n{ANSWER}",
        "L7 safe: expected `**Answer:**`",
    ),
    drift("plain prompt", "**Prompt:**", "▸Prompt:", "L7 safe: expected `**Prompt:**`"),
    drift("prompt as a heading", "**Prompt:**", "▸#### Prompt", "L7 safe: expected `**Prompt:**`"),
    drift(
        "maybe the prompt's words",
        f"**Answer:**\n\n{ANSWER}",
        f"▸Response:\n\n{ANSWER}",
        "L7 unsafe: expected",
    ),
    case("no answer", HEAD + "▸### Q1\n\n**Prompt:**\n\nWhy?\n", "L7: Q1 has no answer"),
    case(
        "one line",
        HEAD + "### Q1\n\n**Prompt:** Why? ▸**Answer:** So.\n",
        "L7: at the start of a line",
    ),
    fault("empty answer", f"**Answer:**\n\n{ANSWER}", "▸**Answer:**", "L7: Q2 has an empty answer"),
    fault(
        "empty prompt",
        "**Prompt:**\n\nHow do I refresh a token?",
        "▸**Prompt:**",
        "L7: empty prompt",
    ),
    case(
        "doubtful",
        log(1) + "▸### Q2\n\nWhy? So.\n\n---\n\n" + entry(3),
        "L7 warning: Q2 has no `**Prompt:**`",
    ),
    case("doubtful first", HEAD + "▸### Q1\n\nWhy?\n", "L7 warning: Q1 has no"),
    case(
        "renumbering would move a doubtful entry",
        log(1, "▸3").replace("Q▸", "▸Q") + "▸### Q4\n\nText\n",
        "L6: expected Q2",
        "L7 warning: Q4 has no",
    ),
    case(
        "answer's label in the prompt's fence",
        HEAD + "▸" + entry(1, "```", "```sh\nls"),
        "L7: inside a code block, on line",
    ),
    drift("no separator", "---\n\n### Q2", "▸### Q2", "L8 safe: no separator before Q2"),
    drift("stars", "---\n\n### Q2", "▸***\n\n### Q2", "L8 safe: expected `---`, found `***`"),
    drift("underline", f"{ANSWER}\n\n---", f"{ANSWER}\n▸---", "L8 safe: into a heading"),
    case(
        "underline between",
        swap(log(1, 2), "answer.\n\n", "answer.\n▸"),
        "L8 safe: into a heading",
        fixed=log(1, 2),
    ),
    case(
        "stars under text",
        swap(log(1, 2), "answer.\n\n---", "answer.\n▸***"),
        "L8 safe: `***`",
        fixed=log(1, 2),
    ),
    case(
        "open to the end",
        HEAD + entry(1, OPEN) + entry(2),
        "L9: hides Q2: expected a closing ``` line",
    ),
    case("open in the last entry", HEAD + entry(1, OPEN), "L9: hides any entry added after it"),
    case("open in a prompt", HEAD + entry(1, prompt=OPEN), "L9: left open"),
    case(
        "closed by an opener's twin",
        HEAD + entry(1, OPEN) + entry(2, "```py\nx\n```") + entry(3),
        "L9: hides Q2",
    ),
    case(
        "closed by another open fence",
        HEAD + entry(1, OPEN) + entry(2, "▸```") + entry(3),
        "L9: hides Q2",
        "L9: hides Q3",
    ),
    case(
        "open comment", HEAD + entry(1, "▸<!-- note") + entry(2), "L9: this HTML block is left open"
    ),
    case("open pre", HEAD + entry(1, "▸<pre>") + entry(2, "</pre>"), "L9: hides Q2"),
    fault(
        "merge markers", ANSWER, "▸<<<<<<< HEAD\na\n=======\n### Q9\n>>>>>>> b", "E1: merge markers"
    ),
)
def test_entries(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


def ignore(names, form="ignore"):
    return f"<!-- research-lint: {form} {names} -->\n"


@cases(
    fault("an entry", "### Q2\n\n**Prompt:**", ignore("L6, qa-parts") + "### Q3\n\nPrompt:"),
    fault("a line", ROW_2, ignore("L5") + "| 2 | docs/login.md |\n"),
    case("the file", ignore("L", "ignore-file") + log(1, 3, 5)),
    case(
        "a fix that would reach a suppressed heading",
        log(1) + ignore("L6") + entry(3) + entry("▸5").replace("Q▸", "▸Q"),
        "L6: expected Q3, found Q5",
    ),
    case(
        "in an answer it is text",
        HEAD + entry("▸2", ignore("L6, X1", "ignore-file") + "\nText").replace("Q▸", "▸Q"),
        "L6 safe: expected Q1",
        fixed=HEAD + entry(1, ignore("L6, X1", "ignore-file") + "\nText"),
    ),
    drift(
        "unused",
        "### Q2",
        "▸" + ignore("L6") + "### Q2",
        "E2 warning safe: nothing to suppress here for L6",
    ),
    drift(
        "unused, with a remark",
        "### Q2",
        "▸" + ignore("L6 - my reason") + "### Q2",
        "E2 warning unsafe: L6",
    ),
    case(
        "one of two unused",
        swap(LOG, "### Q2", "▸" + ignore("L8, L6") + "### Q3"),
        "E2 warning safe: for L8",
        fixed=swap(LOG, "### Q2", ignore("L6") + "### Q3"),
    ),
    fault("unknown", "### Q2", "▸" + ignore("L66") + "### Q2", "E2 warning: unknown rule `L66`"),
    fault("no rule named", "### Q2", "▸" + ignore("") + "### Q2", "E2 warning: suppresses nothing"),
    fault("a rule that didn't run", "### Q2", ignore("B12") + "### Q2"),
)
def test_suppressions(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


@cases(
    *(
        case(
            f"{new!r} for Q{n}",
            swap(log(1, 2, 3), f"### Q{n}\n\n", f"{new}▸"),
            f"L6: no heading of its own: expected `### Q{n}`",
        )
        for n in (1, 2)
        for new in ("", "### Follow-up\n\n")
    ),
    case("a part of Q1", swap(log(1, 2), "Q2", "▸Q1.▸1"), "L6: expected Q2", "L6: words after"),
    case("bold Q1 under Q&A", swap(LOG, "### Q1", "▸**Q1**"), "L6 safe: expected", fixed=LOG),
    case(
        "a model's name",
        HEAD + "▸" + swap(entry(1), "Answer:", "Answer (v4):"),
        "L7: found `**Answer (v4):**`",
    ),
    *(
        fault(source, "`docs/login.md`", f"▸{source}", "L5: in backticks")
        for source in ("https://example.com/b (docs)", "**b.md**", "my\\_file.md", "(none)")
    ),
)
def test_what_hurried_writers_do(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


def labelled(text, prompt, answer):
    return text.replace("**Prompt:**", prompt).replace("**Answer:**", answer)


def marked(text):
    return text.replace("### Q", "▸### Q")


@cases(
    *(
        case(
            prompt,
            marked(labelled(log(1, 2), prompt, answer)),
            *[f"L7 {kind}: found `{prompt}`. Also expected `**Answer:**`, found `{answer}`"] * 2,
            fixed=log(1, 2),
        )
        for prompt, answer, kind in (
            ("PROMPT", "ANSWER", "safe"),
            ("**Question:**", "**Reply:**", "safe"),
            ("**Prompt：**", "**Answer：**", "safe"),
            ("**Frage:**", "**Antwort:**", "unsafe"),
            ("質問：", "回答：", "unsafe"),
        )
    ),
    case(
        "keywords before the text",
        log(1) + "▸### Q2\n\nPROMPT Why?\nANSWER So.\n",
        "L7 safe: found `PROMPT`",
        fixed=log(1) + "### Q2\n\n**Prompt:** Why?\n**Answer:** So.\n",
    ),
    case(
        "another word and a gap",
        log(1) + labelled(entry(3), "**Question:**", "**Answer:**").replace("### Q", "▸### ▸Q"),
        "L7 unsafe: found `**Question:**`",
        "L6 unsafe: expected Q2",
        fixed=log(1, 2),
    ),
    drift(
        "only the answer's is translated",
        "**Answer:**",
        "▸**Réponse :**",
        "L7 unsafe: found `**Réponse :**`",
    ),
    case(
        "a remark is no answer",
        HEAD + "▸### Q1\n\n**Prompt:**\n\nA\n\n**Note:** b\n",
        "L7: no answer",
    ),
    case(
        "a quarter's figures",
        log(1) + "▸### Q2\n\n**Revenue:** up\n**Costs:** down\n",
        "L7 warning: Q2 has no",
    ),
    case(
        "a list of questions in an answer",
        log(1, 2) + entry(3, "### Q8\n\n**Question:** A?\n\n---\n\n### Q9\n\n**Question:** B?"),
    ),
    fault("a source's placeholder", "`docs/login.md`", "▸`<url-or-path>`", "L5: placeholder"),
    fault("an answer's placeholder", ANSWER, "▸<answer text>", "L7: expected the answer of Q2"),
    case("a placeholder among words", answering("Write <answer text> there.")),
)
def test_other_labels_and_placeholders(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


ONE_ROW = swap(LOG, ROW_2, "")
CONTEXT = f"## Context\n\n{TABLE}{ROW_1}{ROW_2}"


@cases(
    case(
        "a raw line",
        ONE_ROW + "\n▸CONTEXT docs/login.md\n",
        "L2 safe: a raw `CONTEXT` line",
        fixed=LOG,
    ),
    case("a raw line in an answer", answering("Type:\n\n---\n\nCONTEXT docs/a.md")),
    case(
        "a second section",
        f"{ONE_ROW}\n▸## Context\n\n{TABLE}{ROW_2}",
        "L2 unsafe: out of order",
        fixed=LOG,
    ),
    case(
        "between entries",
        swap(swap(LOG, f"{CONTEXT}\n---\n\n", ""), "### Q2", f"▸{CONTEXT}\n---\n\n### Q2"),
        "L2 safe: out of order",
        fixed=LOG,
    ),
    drift(
        "under Q&A",
        f"{CONTEXT}\n---\n\n## Q&A",
        f"## Q&A\n\n▸{CONTEXT}\n---",
        "L2 safe: `## Context` is out of order",
    ),
    drift(
        "Q&A in other words",
        "## Q&A\n\n",
        "▸## Conversation\n\n▸",
        "L2: text outside",
        "L2 unsafe: no `## Q&A`",
    ),
    case(
        "entries that weren't understood",
        swap(HEAD, "## Q&A", "▸### First\n\nWhy?\n\n▸Because."),
        "L2: text outside",
        "L2: no `## Q&A`",
    ),
    case(
        "sources in prose",
        swap(LOG, CONTEXT, "▸## Context\n\n▸I read docs/login.md.\n"),
        "L3: no context table",
        "L2: text outside",
    ),
)
def test_misplaced_parts(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


@cases(
    case(
        "two lines could be the label",
        HEAD + labelled(entry(1, prompt="Why?\n\n▸**Response:** 403"), "**Prompt:**", "Answer:"),
        "L7: If `Answer:` on line",
    ),
    case(
        "the likelier of two",
        HEAD + labelled(entry(1, "Response: 200"), "**Prompt:**", "▸**Answer**:"),
        "L7 unsafe: If `Response:` on line",
        fixed=HEAD + entry(1, "Response: 200"),
    ),
    case(
        "drift beside a doubt",
        HEAD
        + swap(entry(1), "**Prompt:**", "▸Prompt:")
        + entry(2)
        + entry("▸2").replace("Q▸", "▸Q")
        + entry(3),
        "L7 safe: found `Prompt:`",
        "L6 unsafe: pasted text",
        fixed=log(1, 2, 3, 4),
    ),
    case(
        "a row that may end an answer",
        ONE_ROW + "▸| ▸9 | ▸docs/login.md |\n",
        "L3 unsafe: after a separator",
        "L4 unsafe: number 2",
        "L5 unsafe: in backticks",
        fixed=LOG,
    ),
)
def test_second_readings(given, violations, fixed):
    check_text_case(LOG_PATH, given, violations, fixed)


def test_safe_fixes_alter_no_text_that_has_a_second_reading():
    assert imitations.measure(range(150))["avoidable"] == []


def test_plain_drift_is_fixed_safely():
    for seed in range(60):
        sample = imitations.generate(seed, plain=True)
        result = api.fix_text(str(sample), LOG_PATH)
        assert (result.report.violations, sample.altered_in(result.text)) == ([], []), seed


@pytest.mark.parametrize(
    ("path", "note", "rule"), [(LOG_PATH, LOG, "L2"), (BRANCH_PATH, BRANCH, "B1")], ids=["L2", "B1"]
)
@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("▸```markdown\n", "```\n", "safe"),
        ("\n▸````\n", "````\n\n", "safe"),
        ("▸~~~md\n", "", "safe"),
        ("Here it is:\n\n▸```markdown\n", "```\n\nAnything else?\n", "unsafe"),
        ("▸```markdown\n", "```\n\nSave it:\n\n```sh\ncat > a.md\n```\n", "unsafe"),
    ],
)
def test_a_note_in_a_fence(path, note, rule, before, after, kind):
    check_text_case(path, before + note + after, [f"{rule} {kind}: inside a code fence"], note)


UNLABELLED = swap(labelled(log(1, 3), "Asked", "Told"), "| # | Source |", "| # | URL |")


@pytest.mark.parametrize(
    ("name", "text", "is_log"),
    [
        ("auth.md", UNLABELLED, True),
        ("Auth.md", swap(UNLABELLED, "Q&A", "Q & A"), True),
        ("other.md", UNLABELLED, False),
        ("auth.md", f"Here:\n\n```\n{LOG}```\n", True),
        ("other.md", f"Here:\n\n```\n{LOG}```\n", False),
        ("auth.md", f"# The template\n\n````markdown\n{LOG}````\n", False),
    ],
    ids=range(6),
)
def test_recognition(name, text, is_log):
    assert api.check_text(text, name).checked.logs == is_log


WIDE = swap(LOG, TABLE, "| # | Source | Note |\n|-|-|-|\n")
NOT_YAML = swap(BRANCH, 'branch: "Validators"', "branch: a: b")


@pytest.mark.parametrize(
    ("path", "old", "change", "rule"),
    [
        (LOG_PATH, HEAD + entry(1, "```sh") + entry(2), ("### Q2", "### Q7"), "L6"),
        (LOG_PATH, HEAD + entry(1, "<!-- a") + entry(2), ("An answer.", ""), "L7"),
        (LOG_PATH, HEAD + entry(1, "~~~") + entry(2), ("An answer.", "<pre>"), "L9"),
        (LOG_PATH, swap(log(1), "## Context", "```\n## Context"), ("| 2 |", "| 5 |"), "L4"),
        (LOG_PATH, log(*range(1, 20)).replace("An answer.", "~~~a"), ("Q19", "Q190"), "L9"),
        (LOG_PATH, WIDE, (ROW_2, "| 2 | docs | old |\n"), "L5"),
        (LOG_PATH, WIDE, (ROW_2, f"\n{ROW_2}"), "L3"),
        (LOG_PATH, swap(LOG, ROW_2, f"\n{TABLE}{ROW_2}"), (ROW_1, "| 1 | a | b |\n"), "L3"),
        (LOG_PATH, f"# Research: auth\n\n## Q&A\n\n{entry(1)}{CONTEXT}", ("Q&A", "Q & A"), "L2"),
        (LOG_PATH, f"Here:\n```\n{LOG}```\n", ("### Q2", "### Q7"), "L6"),
        (BRANCH_PATH, NOT_YAML, ("status: complete", "status: draft"), "B1"),
        (BRANCH_PATH, NOT_YAML, ("status: complete\n", ""), "B1"),
        (BRANCH_PATH, NOT_YAML, ("status: complete", "status: a: b"), "B1"),
        (BRANCH_PATH, NOT_YAML, ("sources_cited: 4", "sources_cited: 9"), "B2"),
        (BRANCH_PATH, swap(BRANCH, "complete\n---", "complete"), ("complete", "draft"), "B1"),
    ],
    ids=range(15),
)
def test_a_baselined_violation_hides_no_later_one(path, old, change, rule):
    write_tree(".", {path: old})
    run("--write-baseline", "known.jsonl")
    assert found("--baseline", "known.jsonl") == []
    write_tree(".", {path: swap(old, *change)})
    assert found("--baseline", "known.jsonl") == [(rule, path)]
