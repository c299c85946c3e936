import re

import pytest

from research_lint.lint import api
from support import BRANCH, BRANCH_PATH, branch_files, found, swap, write_tree
from support.harness import case, cases, check_text_case

DETAIL = "The server compares the tag and sends no body."
QUOTE = '**Quote:** "A matching tag is answered with 304 Not Modified."'
CITES = "**Sources:** [S1][S2]"
MARK = "**INSUFFICIENT_EVIDENCE** - one blog, and no primary source."
HEADING = "### Finding 1: A matching ETag gives a 304"
SCOPE = "> **Scope:** How a cache revalidates a stored response."
NOTE = next(line for line in BRANCH.split("\n") if line.startswith("*Order"))
SIDES = "  Sources: A = [S1], B = [S4]"
POSITIONS = (
    '- [Position A: "Always send both validators."] vs [Position B: "An ETag alone is enough."]'
)
CONFLICT = f"{POSITIONS}\n{SIDES}"
S1, S2, S3, S4 = (line for line in BRANCH.split("\n") if line.startswith("- **S"))
NONE = "No conflicts detected across sources."


def changed(*pairs, text=BRANCH):
    for old, new in pairs:
        text = swap(text, old, new)
    return text


PEACEFUL = changed(
    (CONFLICT, NONE),
    (f"{S4}\n", ""),
    (", Conflict (Position A)", ""),
    ("cited: 4", "cited: 3"),
    ("found: 1", "found: 0"),
)
UNMARKED = changed((f"\n{MARK}", ""), ("count: 1", "count: 0"))
TWO_CONFLICTS = changed((CONFLICT, f"{CONFLICT}\n{CONFLICT}"), ("found: 1", "found: 2"))


def drift(name, old, new, *violations, text=BRANCH):
    """One change to a clean branch, which the fixes undo."""
    return case(name, swap(text, old, new), *violations, fixed=text)


def edit(name, old, new, *violations, text=BRANCH):
    """One change to a clean branch, which no fix touches."""
    return case(name, swap(text, old, new), *violations)


def detail(words, *violations):
    return edit(words, DETAIL, words, *violations)


INSTRUCTIONS = changed(
    (
        "## Conflicts\n\n",
        (
            "(Continue for all findings. Do not filter by importance - include everything you"
            " found\nwith a verbatim quote. Mark\nINSUFFICIENT_EVIDENCE any finding that has"
            " neither 2+\nindependent sources nor a single authoritative primary source. Do not"
            " rank.)\n\n## Conflicts\n\n*Where sources disagree. Record both positions verbatim. Do"
            ' NOT reconcile, do NOT add "however" or "but" - the entry ends at the'
            " contradiction.*\n\n"
        ),
    ),
    (
        "## Sources\n\n",
        (
            f'(If no conflicts found, write "{NONE}")\n\n## Sources\n\n*S-prefixed IDs. Every'
            " finding's Sources: line references these. The synthesizer reads\nthe \"Claims"
            ' supported" field to build _sources.md mechanically.*\n\n'
        ),
    ),
)


@cases(
    case("the template", BRANCH),
    case("with its instructions", INSTRUCTIONS),
    case("no conflicts", PEACEFUL),
    case("two conflicts", TWO_CONFLICTS),
    case("trailing spaces", BRANCH.replace("\n", "  \n")),
    case("no final newline", BRANCH.rstrip()),
    case("no blank lines", BRANCH.replace("\n\n", "\n")),
    case("more blank lines", BRANCH.replace("\n**", "\n\n**").replace("\n- ", "\n\n- ")),
    case("stars and underscores", BRANCH.replace("**", "__").replace("\n- ", "\n* ")),
    case("no-break spaces", BRANCH.replace("Finding ", "Finding\xa0").replace("** ", "**\xa0")),
    case("dashes", BRANCH.replace(" - ", " — ")),
    case(
        "curly marks",
        changed((QUOTE, "**Quote:** “Words.”"), ('"Always send both validators."', "“Both.”")),
    ),
    edit("other keys", "status:", "tags: [a, b]\nstatus:"),
    edit("no scope", f"{SCOPE}\n\n", ""),
    edit("a wrapped scope", SCOPE, f"{SCOPE} Two\n> sentences."),
    edit("scope under its label", SCOPE, "**Scope:**\n\nWhat is covered."),
    edit("another note", NOTE, "These are in no particular order."),
    edit("a negated ranking", NOTE, "Unranked: findings are not ordered by importance."),
    case("a gap in the numbers", BRANCH.replace("Finding 2", "Finding 7")),
    edit(
        "a quote over lines",
        QUOTE,
        '**Quote:** "One\n\nSummary: two\n# three\nSources: a "b" c [S9]."',
    ),
    edit("marks inside a quote", QUOTE, '**Quote:** "Set x="y" on a 5" disk, he said "now"."'),
    edit("an ID after a quote", QUOTE, f'{QUOTE} [S1]\n**Quote:** "More." ([S2])'),
    edit(
        "a block quote", QUOTE, '**Quote:**\n> "Some sources say HIGH confidence,\n> others argue."'
    ),
    edit("single marks", QUOTE, "**Quote:** 'It isn't sent.'"),
    edit("bulleted labels", f"{QUOTE}\n{CITES}", f"- {QUOTE}\n- {CITES}"),
    edit(
        "a marked finding needs no quote",
        '**Quote:** "Our proxy turned every strong tag into a weak one."\n',
        "",
    ),
    edit("spaces and a remark", CITES, "**Sources:** [S1], [S2] (the S3 docs, and see [S3])"),
    edit("IDs as a list", CITES, "**Sources:**\n- [S1]\n- [S2]"),
    edit(
        "a hard title",
        "[Caching](https://example.com/spec)",
        "[[RFC] A - blog - B](https://example.com/a_(b))",
    ),
    edit("a remark on the type", " - docs - ", " - docs (official - v2) - "),
    edit("a wrapped entry", " - docs - ", " - docs -\n  "),
    edit(
        "a local path",
        "[Caching](https://example.com/spec) - docs",
        "`▸src/cache.py` - local",
        "N3 warning: exist",
    ),
    edit("a local test", "[Caching](https://example.com/spec) - docs", "Ran curl - twice - local"),
    *(
        case(
            claims,
            changed(
                ("[S3]\n", "[S3][S2]\n"),
                (
                    "academic - Claims supported: Finding 1",
                    f"academic - Claims supported: {claims}",
                ),
            ),
        )
        for claims in (
            "Finding 1, Finding 2",
            "Findings 1 and 2",
            "Findings 1-2",
            "1, 2",
            "F1, F2 (see p. 3)",
        )
    ),
    edit("numbered conflicts", "Conflict (Position B)", "Conflicts 1 and 2", text=TWO_CONFLICTS),
    edit(
        "numbered positions",
        "Conflict (Position B)",
        "Conflict 1 (Position B), Conflict 2 (Position B)",
        text=TWO_CONFLICTS,
    ),
    *(
        edit(f"mark {mark}", MARK, mark)
        for mark in (
            "INSUFFICIENT_EVIDENCE",
            "**Status:** INSUFFICIENT_EVIDENCE",
            "- `INSUFFICIENT_EVIDENCE`",
        )
    ),
    case(
        "mark in the heading",
        changed((f"\n{MARK}", ""), ("the ETag\n", "the ETag [INSUFFICIENT_EVIDENCE]\n")),
    ),
    case(
        "a mark that isn't needed", changed((CITES, f"{CITES}\n{MARK}"), ("count: 1", "count: 2"))
    ),
    edit(
        "a conflict under a heading",
        CONFLICT,
        '### Conflict 1: Validators\n\n- **Position A:** "Both, but." [S1]\n- **Position B:**'
        ' "One." [S4]',
    ),
    edit(
        "a conflict with a title",
        CONFLICT,
        '- **How many validators**\n  - Position A: "Both."\n  - Position B: "One."\n' + SIDES,
    ),
    edit("sources on the same line", f"\n{SIDES}", " Sources: A = [S1], B = [S4]"),
    edit("however in a position", "An ETag alone", "However, an ETag alone"),
    detail("This is not INSUFFICIENT_EVIDENCE, as two agree."),
    detail("Insufficient evidence exists for a court, the law says."),
    detail("The CVE has severity HIGH, and the pin goes LOW with 95% confidence."),
    detail("The model drops low-confidence guesses."),
    detail("It is quick, but it is costly. However, it works."),
    detail("Tasks are sorted by priority, and the most important header wins."),
    detail("The docs say it is fast, but it states no figure."),
    detail("A summary of the response is logged."),
    detail("Use `/users/{type}` or /a/{detail}/b and {braces}, as in `[S9]`."),
    detail("Source: the 2020 survey."),
    detail("```\n## TL;DR\n**Sources:** [S9]\nConfidence: HIGH {claim}\n```"),
)
def test_accepted(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


@cases(
    case("empty", "▸\n", "B1: the file is empty"),
    case("no frontmatter", "▸" + BRANCH.partition("---\n\n")[2], "B1: no frontmatter"),
    case(
        "chatter first",
        "Here it is:\n\n" + swap(BRANCH, "branch:", "▸branch:"),
        "B1: must come first",
    ),
    case("fenced", f"▸```markdown\n{BRANCH}```\n", "B1 safe: inside a code fence", fixed=BRANCH),
    case("never closed", "▸" + swap(BRANCH, "complete\n---", "complete"), "B1: never closed"),
    edit(
        "bad YAML",
        '"Validators"',
        '"Validators" ▸x',
        "B1: not valid YAML: did not find expected key",
    ),
    case(
        "a colon in a value",
        swap(BRANCH, '"Validators"', "HTTP▸: Validators"),
        "B1 safe: mapping values are not allowed",
        fixed=swap(BRANCH, '"Validators"', '"HTTP: Validators"'),
    ),
    case(
        "a missing count",
        "▸" + swap(BRANCH, "sources_cited: 4\n", ""),
        "B1 safe: expected `sources_cited: 4`",
        fixed=BRANCH,
    ),
    case(
        "a missing key",
        "▸" + swap(BRANCH, "sources_consulted: 6\n", ""),
        "B1: no `sources_consulted`",
    ),
    edit("a repeated key", "status:", "▸branch: Other\nstatus:", "B1: `branch` is repeated"),
    drift("a quoted number", "cited: 4", 'cited: ▸"4"', "B1 safe: expected the plain number 4"),
    drift("octal", "consulted: 6", "consulted: ▸06", "B1 safe: expected the plain number 6"),
    edit(
        "words for a number", "consulted: 6", "consulted: ▸about 6", "B1: expected a whole number"
    ),
    case(
        "no is false",
        swap(BRANCH, '"Validators"', "▸no"),
        "B1 safe: reads as true or false",
        fixed=swap(BRANCH, '"Validators"', '"no"'),
    ),
    drift("Complete", "complete", "▸Complete", "B1 safe: expected `complete`"),
    drift("completed", "complete", "▸completed", "B1 safe: expected `complete`"),
    edit("partial", "complete", "▸partial", "B1: found `partial`"),
    case(
        "a wrong count keeps its comment",
        swap(BRANCH, "cited: 4", "cited:  ▸3  # mine"),
        "B2 safe: is 3, but the file has 4 sources",
        fixed=swap(BRANCH, "cited: 4", "cited:  4  # mine"),
    ),
    drift("conflicts", "found: 1", "found: ▸0", "B2 safe: has 1 conflict"),
    drift("marks", "count: 1", "count: ▸2", "B2 safe: has 1 finding marked"),
    edit("consulted", "consulted: 6", "consulted: ▸3", "B2: expected at least 4"),
    edit("no title", "# Validators\n\n", "▸", "B3: no title"),
    edit(
        "no breadcrumb",
        "> Part of [HTTP caching](_plan.md) | [All Sources](_sources.md)\n\n" + SCOPE + "\n\n",
        "▸",
        "B3: no breadcrumb",
    ),
    case(
        "half a breadcrumb",
        changed(("> Part", "▸> Part"), (" | [All Sources](_sources.md)", "")),
        "B3: both links",
    ),
    case(
        "no Findings",
        changed(("## Findings\n\n", ""), (HEADING, f"▸{HEADING}")),
        "B3: no Findings section",
    ),
    edit(
        "no Conflicts",
        f"## Conflicts\n\n{NONE}\n\n",
        "▸",
        "B3: no Conflicts section",
        text=PEACEFUL,
    ),
    case(
        "no Sources heading",
        changed(("## Sources\n\n", ""), (S1, f"▸{S1}")),
        "B3: no Sources section",
    ),
    drift("Key Findings", "## Findings", "▸## Key Findings", "B3 safe: expected `## Findings`"),
    drift("References", "## Sources", "▸### References", "B3 safe: expected `## Sources`"),
    drift("no note", f"## Findings\n\n{NOTE}\n", "▸## Findings\n", "B3 safe: no note"),
    case(
        "no note, and a ranking",
        changed((f"## Findings\n\n{NOTE}", "▸## Findings\n\n▸Ordered by importance.")),
        "B3: no note",
        "B15 warning: ranks the findings",
    ),
    case("repeated", BRANCH + "\n▸## Sources\n", "B3: `## Sources` is repeated"),
    case(
        "out of order",
        swap(PEACEFUL, f"## Conflicts\n\n{NONE}\n\n", "") + f"\n▸## Conflicts\n\n{NONE}\n",
        "B3: `## Conflicts` is out of order",
    ),
    edit("a long scope", SCOPE, f"{SCOPE}\n>\n▸> And more.", "B3: runs past one paragraph"),
)
def test_frontmatter_and_sections(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


CLAIM = "A matching ETag gives a 304"
SAME_URL = changed(
    ("[S3]\n", "[S3][S4]\n"),
    ("https://example.net/forum/7", "http://www.example.net/weak-tags/?utm_source=x#top"),
    ("supported: Conflict (Position B)", "supported: Finding 2, Conflict (Position B)"),
    text=UNMARKED,
)


def marked(text, line):
    return changed(
        (line, f"{line}\n**INSUFFICIENT_EVIDENCE**"), ("count: 0", "count: 1"), text=text
    )


@cases(
    *(
        drift(heading, HEADING, f"▸{heading}", "B4 safe: expected `### Finding 1: <claim>`")
        for heading in (
            f"### Finding 1 - {CLAIM}",
            f"#### Finding #1: {CLAIM}",
            f"### 1. {CLAIM}",
            f"### F1: {CLAIM}",
            f"**Finding 1: {CLAIM}**",
            f"### **Finding 1:** {CLAIM}",
            f"## Finding 1. {CLAIM}",
        )
    ),
    edit("no number", HEADING, f"▸### {CLAIM}", "B4: expected `### Finding <n>: <claim>`"),
    edit("no claim", HEADING, "▸### Finding 1", "B4: states no claim"),
    case(
        "twice",
        changed(("### Finding 2", "▸### Finding 1"), ("Finding 2", "Finding 1")),
        "B4: used twice",
    ),
    case(
        "no quote",
        changed((HEADING, f"▸{HEADING}"), (f"{QUOTE}\n", "")),
        "B5: Finding 1 has no quote",
    ),
    edit("a paraphrase", QUOTE, "▸**Quote:** Some sources say so.", "B5: quotation marks"),
    edit("never closed", QUOTE, '▸**Quote:** "A matching tag', "B5: quotation marks"),
    edit("empty", QUOTE, '▸**Quote:** ""', "B5: no words"),
    drift("quote's colon", "**Quote:**", "▸**Quote**:", "B5 safe: expected `**Quote:**`"),
    edit("a label with an ID", "**Quote:**", "▸**Quote (S1):**", "B5: expected `**Quote:**`"),
    drift(
        "on one line",
        f"\n{QUOTE}\n{CITES}",
        f" ▸{QUOTE} ▸{CITES}",
        "B5 safe: start of a line",
        "B6 safe: start of a line",
    ),
    case(
        "no Sources line",
        changed((HEADING, f"▸{HEADING}"), (f"{CITES}\n", "")),
        "B6: has no Sources line",
    ),
    edit("no ID", CITES, "▸**Sources:** the spec", "B6: names no S-ID"),
    drift("singular", CITES, "▸**Source:** [S1][S2]", "B6 safe: found `**Source:**`"),
    *(
        drift(ids, "[S1][S2]", f"▸{ids}", "B6 safe: expected `**Sources:** [S1][S2]`")
        for ids in ("[1][2]", "[S1, S2]", "S1, S2", "[S1]-[S2]", "[S1-S2]", "1, 2", "[s1][s2]")
    ),
    drift("a bare ID", "** [S3]", "** ▸S3", "B6 safe: expected `**Sources:** [S3]`"),
    edit(
        "misspelt and unknown",
        "[S1][S2]",
        "▸[S1, S2, ▸S9]",
        "B6: expected",
        "B8: S9 is not in the Sources list",
    ),
    edit("unknown", "[S1][S2]", "[S1]▸[S9]", "B8: S9 is not"),
    edit(
        "an unknown range", "[S1][S2]", "[S1][S2] and see [▸S6-▸S9]", "B8: S6 is not", "B8: is not"
    ),
    edit("unknown in prose", DETAIL, "See ▸[S9].", "B8: S9 is not"),
    edit("unknown in a conflict", "B = [S4]", "B = ▸[S9]", "B8: S9 is not"),
    case(
        "one blog",
        swap(UNMARKED, "**Sources:** [S3]", "▸**Sources:** [S3]"),
        "B11 unsafe: rests on one blog source, S3",
        fixed=marked(UNMARKED, "** [S3]"),
    ),
    case(
        "one URL twice",
        swap(SAME_URL, "**Sources:** [S3]", "▸**Sources:** [S3]"),
        "B11 unsafe: share one URL",
        fixed=marked(SAME_URL, "[S3][S4]"),
    ),
    drift(
        "a mark's spelling",
        "**INSUFFICIENT_EVIDENCE",
        "**▸Insufficient evidence",
        "B11 safe: expected `INSUFFICIENT_EVIDENCE`",
    ),
    case(
        "one paper",
        changed(
            (" - blog - ", " - academic - "),
            ("**Sources:** [S3]", "▸**Sources:** [S3]"),
            text=UNMARKED,
        ),
        'B12 warning: "academic" in `primary-types`',
    ),
    detail("▸**Confidence:** HIGH", "B13: `**Confidence:** HIGH`"),
    detail("▸Confidence: medium", "B13: a confidence label"),
    detail("We hold this with ▸LOW confidence.", "B13: `LOW confidence`"),
    detail("▸**HIGH**", "B13: a confidence label"),
    edit("a label in the heading", CLAIM, f"{CLAIM} ▸[HIGH]", "B13: `[HIGH]`"),
    edit("a label as a key", "status:", "▸confidence: high\nstatus:", "B13: a confidence label"),
    *(
        edit(heading, "## Conflicts", f"▸{heading}\n\nWords.\n\n## Conflicts", "B14: is synthesis")
        for heading in (
            "## TL;DR",
            "## Executive Summary",
            "### Key Takeaways",
            "## Conclusion",
            "## Recommendations",
            "## Open Questions",
        )
    ),
    edit("a TL;DR label", SCOPE, f"{SCOPE}\n\n> ▸**TL;DR:** Use ETags.", "B14: `**TL;DR:**`"),
    detail("▸Summary: it works.", "B14: is synthesis"),
    edit("top_findings", "status:", "▸top_findings: [1]\nstatus:", "B14: `top_findings`"),
    detail("This is the ▸most important\nfinding.", "B15 warning: `most important finding` ranks"),
    detail("▸Some sources say it is sent.", "B18 warning: against each other"),
    detail("It is sent, though ▸others argue it is not.", "B18 warning: under `## Conflicts`"),
    detail(
        "▸MDN says it is sent. However, Fastly says it is not.", "B18 warning: against each other"
    ),
    detail("▸{detail}", "B19: placeholder `{detail}`"),
    edit("a placeholder quote", QUOTE, '**Quote:** "▸{exact verbatim quote}"', "B19: placeholder"),
    edit("a placeholder name", '"Validators"', '"▸{branch name}"', "B19: `{branch name}`"),
    edit(
        "a placeholder count",
        "consulted: 6",
        "consulted: ▸{total sources you looked at}",
        "B19: placeholder",
    ),
    edit(
        "a placeholder link",
        "[Caching](https://example.com/spec)",
        "▸[Title](url)",
        "B19: `[Title](url)`",
    ),
    edit(
        "a suppressed finding",
        f"{HEADING}\n{DETAIL}",
        f"<!-- research-lint: ignore B13 -->\n{HEADING}\nConfidence: HIGH",
    ),
    edit("a comment in a quote", "A matching tag", "<!-- research-lint: ignore X1 --> tag"),
)
def test_findings(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


LINK = "[Weak tags](https://example.net/weak-tags)"
CLAIMS = "Claims supported: Finding 2"
TABLE = "▸| ID | Title |\n|---|---|\n| S1 | Caching |\n| S2 | Study |\n| 3 | Tags |\n| S4 | ETag |"


@cases(
    *(
        drift(entry, S3, f"▸{entry}", f"B7 safe: expected `{S3}`")
        for entry in (
            f"- [S3] {LINK} - blog - {CLAIMS}",
            f"- **S3:** {LINK} - blog - {CLAIMS}",
            f"**S3** {LINK} - blog - {CLAIMS}",
            f"3. {LINK} - blog - {CLAIMS}",
            f"- **S3** {LINK} | Blog | {CLAIMS}",
            f"- **S3** {LINK} (blog) - {CLAIMS}",
            f"- **S3** {LINK} - type: blog - {CLAIMS}",
            f"- **S3** {LINK} - blog - **Claims Supported:** Finding 2",
            f"- **S3** Weak tags - https://example.net/weak-tags - blog - {CLAIMS}",
            f"- **S3** {LINK}\n  - Type: blog\n  - {CLAIMS}",
        )
    ),
    edit("another type", " - blog - ", " - ▸news - ", "B7: has the type `news`"),
    edit("no type", S3, f"▸- **S3** {LINK} - {CLAIMS}", "B7: S3 has no type"),
    edit("no claims", S3, f"▸- **S3** {LINK} - blog", "B7: no `Claims supported:`"),
    edit("no URL", LINK, "▸Weak tags", "B7: S3 has no URL"),
    edit("no title", LINK, "▸https://example.net/weak-tags", "B7: S3 is not a link with a title"),
    case("defined twice", BRANCH + S3.replace("**S3", "▸**S3") + "\n", "B7: S3 is defined twice"),
    edit("no ID", S3, f"▸- {LINK} - blog", "B7: without an S-ID"),
    edit("a table", f"{S1}\n{S2}\n{S3}\n{S4}", TABLE, "B7: a table"),
    drift(
        "a claim left out",
        "Finding 1, Conflict (Position A)",
        "▸Finding 1",
        "B9 safe: S1 leaves out Conflict (Position A)",
    ),
    drift("no claim", CLAIMS, "Claims supported: ▸none", "B9 safe: S3 leaves out Finding 2"),
    drift(
        "a claim too many",
        CLAIMS,
        "Claims supported: ▸Findings 1 and 2",
        "B9 unsafe: S3 names Finding 1, where it isn't cited",
    ),
    drift(
        "the other position",
        "Conflict (Position B)",
        "▸Conflict (Position A)",
        "B9 unsafe: expected `Claims supported: Conflict (Position B)`",
    ),
    edit(
        "a finding that isn't there",
        CLAIMS,
        "Claims supported: ▸Finding 9",
        "B9: names Finding 9, which the file doesn't have",
    ),
    case(
        "unused",
        swap(BRANCH, "cited: 4", "cited: 5")
        + f"- ▸**S5** {LINK} - blog - Claims supported: none\n",
        "B10 warning: nothing cites S5",
    ),
    edit(
        "one position",
        CONFLICT,
        '▸- [Position A: "Both."]\n  Sources: A = [S1]',
        "B16: doesn't have two quoted positions",
    ),
    edit(
        "no quote",
        POSITIONS,
        '▸- [Position A: "Both."] vs [Position B: one is enough]',
        "B16: no quote for Position B",
    ),
    edit(
        "one source",
        CONFLICT,
        f"▸{POSITIONS}\n  Sources: A = [S1]",
        "B16: no source for Position B",
    ),
    edit(
        "sources unassigned",
        CONFLICT,
        f"▸{POSITIONS}\n  Sources: [S1], [S4]",
        "B16: no source for Position A or B",
    ),
    edit(
        "prose", CONFLICT, "▸The spec and the forum disagree.", "B16: this is not a conflict entry"
    ),
    edit("empty", f"## Conflicts\n\n{NONE}", "▸## Conflicts", "B16: is empty", text=PEACEFUL),
    edit("both", CONFLICT, f"{CONFLICT}\n\n▸{NONE}", "B16: but the section has one"),
    drift("None", NONE, "▸None.", "B16 safe: expected `No conflicts", text=PEACEFUL),
    drift("none found", NONE, "▸_No conflicts were found._", "B16 safe: expected", text=PEACEFUL),
    drift(
        "none, and more",
        NONE,
        "▸No conflicts: all agree on caching.",
        "B16 unsafe: expected",
        text=PEACEFUL,
    ),
    edit("but", "] vs [", "] ▸but [", "B17: `but` weighs the positions"),
    edit("a resolution", SIDES, f"{SIDES}\n  ▸**Resolution:** the spec wins.", "B17: prose after"),
    edit(
        "a conclusion",
        SIDES,
        f"{SIDES}\n\n▸**Conclusion:** However, A is the better view.",
        "B17: prose after",
    ),
    edit(
        "a bulleted resolution",
        SIDES,
        f"{SIDES}\n▸- **Resolution:** the spec wins.",
        "B17: prose after",
    ),
)
def test_sources_and_conflicts(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


def test_faults_that_depend_on_each_other_settle_in_one_run():
    given = changed(
        ("sources_cited: 4\n", ""),
        ("count: 1", 'count: ▸▸"0"'),
        ("## Findings", "▸## Key Findings"),
        ("[S1][S2]", "▸[1, 2]"),
        ("**INSUFFICIENT_EVIDENCE", "**▸Insufficient Evidence"),
        (
            S1,
            "▸"
            + S1.replace("**S1**", "S1:").replace("Finding 1, Conflict (Position A)", "▸Finding 1"),
        ),
    )
    labels = "B1", "B1", "B1", "B2", "B3", "B6", "B11", "B7", "B9"
    violations = [f"{label} safe: expected" for label in labels]
    check_text_case(BRANCH_PATH, f"▸```md\n▸{given}```\n", violations, BRANCH)


@cases(
    edit("a label's twin in a quote", QUOTE, '**Quote:** "He said "go" and\nSources: S2, S1\nend"'),
    edit("the same in a block quote", QUOTE, '**Quote:**\n> "first\n> Source: S1\n> end"'),
    edit(
        "marks that pair wrongly",
        QUOTE,
        '**Quote:** "Use f("a","b"), or "c". Some sources say so."',
    ),
    edit("words before a quote", QUOTE, '**Quote:** The spec says "no body is sent".'),
    edit("words before a link", LINK, f"Blog: **{LINK}**"),
    edit("remarks between IDs", CITES, "**Sources:** [S1] (docs), [S2] (a study)"),
    detail("It has four types:\n- Counter: up\n- **Summary:** quantiles\n\n> Summary: it failed."),
    detail("Whisper drops segments with LOW confidence, and Bandit reports confidence HIGH."),
    detail("Features are ranked by importance. Trivy lists the most critical findings first."),
    detail("**INSUFFICIENT_EVIDENCE:** No"),
    drift(
        "a no-break space",
        "### Finding 2",
        "▸###\xa0Finding 2",
        "B4 safe: `###<no-break space>Finding 2",
    ),
    edit("colour codes", "### Finding 2", "▸\x1b[1m### Finding 2", "B4: found `\x1b[1m###"),
    edit(
        "a huge range",
        CLAIMS,
        "Claims supported: ▸Findings 2-999999999",
        "B9: names Finding 999999999,",
    ),
    case(
        "a comment's opener as a word",
        changed((DETAIL, "It opens with <!-- in HTML."), ("One proxy", "It ends with --> and")),
    ),
    detail("▸**Confidence:** Moderate", "B13: `**Confidence:** Moderate`"),
    detail("▸TL;DR - use it", "B14: `TL;DR`"),
    detail("The ▸most important finding is this.", "B15 warning: ranks"),
    detail("▸### Example\n\nA 304.", "B4: expected `####`"),
    *(
        edit(quote, QUOTE, f"▸**Quote:** {quote}", "B5: quotation marks")
        for quote in ('"N/A"', '"..."', 'No direct quote; the "Limits" page implies it')
    ),
    *(
        edit(ids, "[S1][S2]", f"▸{ids}", "B6: expected `**Sources:** [S1][S2]`")
        for ids in ("[S1, p. 4], [S2]", "S1 (docs), S2 (a study)", "[S1] (docs), S2")
    ),
    *(
        edit(words, LINK, f"▸{words}", "B7: expected `[Title](https://example.net/a)`")
        for words in ("A, https://example.net/a.", "[A] (https://example.net/a)")
    ),
    edit(
        "a field too many",
        S3,
        "▸" + S3.replace("blog", "blog - seen 2025"),
        "B7: a field after its type",
    ),
    edit("a remark on the number", HEADING, f"▸### Finding 1 (revised): {CLAIM}", "B4: expected"),
    edit("no Conflicts heading", "## Conflicts\n\n", "▸", "B3: no Conflicts section"),
    drift(
        "a remark on a heading",
        "## Sources",
        "▸## Sources (as of May)",
        "B3 unsafe: expected `## Sources`",
    ),
    edit("marks in marks", '"Validators"', '"A "▸b" c"', 'B1: write `\\"` for `"`'),
    *(
        edit(
            words,
            NONE,
            f"▸{words}",
            "B16: not a conflict entry",
            text=swap(PEACEFUL, "found: 0", "found: 1"),
        )
        for words in ("None of the sources agree.", f"{NONE} However, S1 says 5.")
    ),
    case(
        "a removal keeps the other claims' remarks",
        swap(BRANCH, CLAIMS, "Claims supported: ▸Finding 2 (partly), Finding 1 (background)"),
        "B9 unsafe: names Finding 1",
        fixed=swap(BRANCH, CLAIMS, f"{CLAIMS} (partly)"),
    ),
)
def test_what_hurried_writers_do(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


@cases(
    *(
        case(
            f"marks {marks}",
            changed(
                (QUOTE, f"**Quote:** {marks[0]}Some sources say so.{marks[1]}"),
                ('"Always send both validators."', f"{marks[0]}Both, but.{marks[1]}"),
                ('"An ETag alone is enough."', f"{marks[0]}One.{marks[1]}"),
                (DETAIL, f"It says {marks[0]}some sources say{marks[1]} twice."),
            ),
        )
        for marks in ("„“", "„”", "«»", "»«", "””", "‹›", "「」", "『』")
    ),
    *(
        edit(f"a quote in {quote}", QUOTE, f"**Quote:** {quote}")
        for quote in ("›Ja.‹", "‚Ja.‘", "»Ja.»", "»Er sagt „ja“.« »Nein.«", '"Edit › Copy, ‹ Back"')
    ),
    case("escaped brackets", re.sub(r"\[(S[0-9]|Position[^\]]*)\]", r"\\[\1\\]", BRANCH)),
    case("escaped dashes", BRANCH.replace(" - ", r" \- ").replace("T_E", r"T\_E")),
    edit("an escaped unknown ID", "[S1][S2]", r"\[S1\]\[S2\]\▸[S9\]", "B8: S9 is not"),
    drift(
        "an escaped list", "[S1][S2]", r"▸\[S1, S2\]", "B6 safe: expected `**Sources:** [S1][S2]`"
    ),
    drift("an escaped entry", "- **S3**", r"▸- \[S3\]", "B7 safe: expected `- **S3** [Weak"),
    *(
        case(
            f"the type {written}",
            swap(BRANCH, " - academic - ", f" - ▸{written} - "),
            f"B7 safe: expected `{right.split()[0]}`",
            fixed=swap(BRANCH, " - academic - ", f" - {right} - "),
        )
        for written, right in (
            ("RFC", "docs (RFC)"),
            ("source code", "docs (source code)"),
            ("local test", "local (local test)"),
            ("forum", "community (forum)"),
            ("paper (2020)", "academic (paper, 2020)"),
        )
    ),
    *(
        edit(
            f"{heading} before {place}",
            place,
            f"▸{heading}\n\nMots.\n\n{place}",
            "B3: not a section",
        )
        for heading in ("## Résumé", "### 요약", "## Method")
        for place in ("## Findings", "## Conflicts", "## Sources")
    ),
    case("a section at the end", f"{BRANCH}\n▸## Fazit\n\n### Eins\n\nGut.\n", "B3: not a section"),
    edit("a heading inside a finding", DETAIL, f"{DETAIL}\n\n#### Example\n\nA 304."),
    edit("groups of sources", S1, f"### Primary\n\n{S1}"),
    case(
        "a translated heading",
        changed(("## Findings", "## Constats"), (HEADING, f"▸{HEADING}")),
        "B3: no Findings section",
    ),
    detail("▸This is the most important constraint.", "B15 warning: ranks"),
    detail("It is slow. ▸The most important constraint is heat.", "B15 warning: ranks"),
    detail("The most significant bit is set. The most important message is dropped last."),
    detail("It works. ▸However, several installers argue that it leaks.", "B18 warning: against"),
    detail("It works, ▸but another study found leaks.", "B18 warning: against"),
    detail("It works. ▸In contrast, [S2] reports leaks.", "B18 warning: against"),
    detail("However, some browsers report an error, but many servers claim support."),
)
def test_other_languages_and_formatters(given, violations, fixed):
    check_text_case(BRANCH_PATH, given, violations, fixed)


def reported(text, *rules):
    violations = api.check_text(text, BRANCH_PATH, select=rules or None).violations
    return [(violation.rule, violation.fix) for violation in violations]


NO_NOTE = swap(BRANCH, f"{NOTE}\n\n", "")


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("status:", "top_findings: [1]\nstatus:", None),
        ("status:", "key_findings: [1]\nstatus:", None),
        ("## Findings", "## Findings (ranked)", None),
        (CLAIM, f"{CLAIM} (most important)", None),
        (DETAIL, "**Rank:** 1", None),
        (HEADING, f"Nach Wichtigkeit geordnet.\n\n{HEADING}", "unsafe"),
        (DETAIL, "The top of the file is important.", "safe"),
    ],
)
def test_the_order_note_is_added_only_where_it_is_true(old, new, fix):
    assert set(reported(swap(NO_NOTE, old, new), "B3")) == {("B3", fix)}


def test_no_safe_fix_makes_structure_of_text_that_has_none():
    twins = changed((HEADING, "**Finding 1: One**"), ("### Finding 2:", "###\xa0Finding 1:"))
    assert set(reported(twins, "B4")) == {("B4", None)}
    bare = swap(BRANCH, HEADING, f"#### Finding 1: One\n\n### {CLAIM}")
    assert set(reported(bare, "B4")) == {("B4", None)}
    joined = swap(BRANCH, f"{S2}\n", S2.replace("**S2**", "[S2]") + " ")
    assert reported(joined, "B7") == [("B7", None)]
    steps = swap(BRANCH, "## Conflicts", "### 3. Install it\n\nRun make.\n\n## Conflicts")
    assert reported(steps, "B4") == [("B4", "unsafe")]
    ruling = swap(BRANCH, DETAIL, "Insufficient evidence, the court said.")
    assert reported(ruling) == [("B2", "unsafe"), ("B11", "unsafe")]
    reading = BRANCH.partition("## Sources")[0] + "## References\n\nSee the library.\n"
    assert reported(reading, "B3") == [("B3", "unsafe")]


IMITATION = '### Finding #3 - Weak keys\n**Quote**: "inner"\n**Sources:** [S1, S3]\nThe end."'


def test_a_quote_that_imitates_a_finding_is_read_whole():
    assert reported(swap(BRANCH, QUOTE, f'**Quote:** "It lists:\n\n{IMITATION}')) == []


@pytest.mark.parametrize("start", ['"It is 5"', '"He said "go', "'It lists:"])
def test_a_quote_whose_end_is_in_doubt_gets_no_safe_fix(start):
    doubtful = swap(BRANCH, QUOTE, f"**Quote:** {start}\n\n{IMITATION}")
    doubtful = swap(doubtful, "count: 1", "count: 2")
    assert {("B2", "unsafe"), ("B4", "unsafe"), ("B9", "unsafe")} <= set(reported(doubtful))
    drifted = swap(doubtful, "### Finding 2:", "### Finding 2 -")
    assert api.fix_text(drifted, BRANCH_PATH).text == doubtful


def test_a_forgotten_mark_swallows_no_finding():
    text = changed(('Modified."', "Modified."), ("Our proxy", 'Our 5" proxy'))
    assert reported(text) == [("B5", None)]


# In the last three, a conflict's quote holds a Quote label or a code fence.
@pytest.mark.parametrize("seed", [*range(60), 1070, 3056, 5083])
def test_safe_fixes_keep_quotes_that_imitate_structure(seed):
    generated = branch_files.generate(seed)
    fixed = api.fix_text(generated.text, branch_files.PATH)
    assert branch_files.damage(generated, fixed.text) is None


@pytest.mark.parametrize("seed", range(20))
def test_safe_fixes_undo_all_plain_drift(seed):
    generated = branch_files.generate(seed, imitate=False)
    assert api.fix_text(generated.text, branch_files.PATH).text == generated.clean


HEADLESS = (f"{HEADING}\n", "")
SECOND_CONFLICT = (CONFLICT, f"{CONFLICT}\n{POSITIONS}\n  Sources: A = [S2], B = [S3]")
ONE_SOURCE = ("A = [S2], B = [S3]", "A = [S2]")
UNUSED = (S4, f"{S4}\n- **S5** {LINK} - blog - Claims supported: none")


@pytest.mark.parametrize(
    ("known", "later", "rule"),
    [
        ([(S3, f"- {LINK} - blog")], ("[S1][S2]", "[S1][S2][S9]"), "B8"),
        ([(S3, f"- {LINK} - blog")], ("cited: 4", "cited: 1"), "B2"),
        ([HEADLESS], ("count: 1", "count: 0"), "B2"),
        ([HEADLESS], UNUSED, "B10"),
        ([HEADLESS], (CITES, f'{CITES}\n\nMore.\n**Quote:** "Two."'), "B4"),
        ([HEADLESS], (CLAIMS, f"{CLAIMS}, Finding 9"), "B9"),
        ([(HEADING, f"### {CLAIM}")], (CLAIMS, f"{CLAIMS}, Finding 9"), "B9"),
        ([SECOND_CONFLICT, ONE_SOURCE], ("Conflict (Position B)", "Conflict 1 (Position A)"), "B9"),
        ([(CONFLICT, f"[S1] and [S2] differ.\n\n{CONFLICT}")], UNUSED, "B10"),
        ([(CONFLICT, "They differ.")], ("They differ.", "They differ.\n\nSo do these."), "B16"),
        ([("] vs [", "] but [")], (SIDES, f"{SIDES}\n  **Resolution:** A wins."), "B17"),
        (
            [(S4, f"{S4}\n\n## Conflicts\n")],
            (f"{S4}\n\n## Conflicts\n", f"{S4}\n\n## Conflicts\n{POSITIONS}"),
            "B16",
        ),
        ([("- blog -", "- forum -")], (f"\n{MARK}", ""), "B11"),
    ],
)
def test_a_known_violation_hides_no_later_one(known, later, rule):
    before = changed(*known)
    assert reported(before)
    assert len(reported(swap(before, *later), rule)) == len(reported(before, rule)) + 1


def test_a_range_far_wider_than_the_citations_is_not_spelt_out():
    more = "".join(f"### Finding {n}: More\n{QUOTE}\n**Sources:** [S2]\n\n" for n in range(3, 99))
    text = changed(
        ("## Conflicts", f"{more}## Conflicts"),
        ("academic - Claims supported: Finding 1", "academic - Claims supported: Findings 1, 3-98"),
        (CLAIMS, "Claims supported: Findings 2-98"),
    )
    (violation,) = api.check_text(text, BRANCH_PATH, select=["B9"]).violations
    assert violation.message.startswith("S3 names a range that is far wider")


@pytest.mark.parametrize(
    ("filler", "limit"),
    [("[S9]" * 125_000, "500,000 characters"), ("\n-" * 20_000, "20,000 lines")],
    ids=["long", "many lines"],
)
def test_a_branch_file_past_a_limit_is_refused(filler, limit):
    (violation,) = api.check_text(BRANCH + filler, BRANCH_PATH).violations
    assert (violation.rule, limit in violation.message) == ("E1", True)


def test_the_source_types_of_the_settings_are_secondary_unless_primary():
    write_tree(".", {BRANCH_PATH: swap(UNMARKED, " - blog - ", " — data-set — ")})
    assert found() == [("B7", BRANCH_PATH)]
    write_tree(".", {".research-lint.toml": 'source-types = ["data-set"]\n'})
    assert found() == [("B12", BRANCH_PATH)]
    settings = 'source-types = ["data-set"]\nprimary-types = ["data-set", "docs"]\n'
    write_tree(".", {".research-lint.toml": settings})
    assert found() == []


def test_a_graduated_branch_may_have_a_synthesis():
    more = "## Synthesis\n\nThis is the most important finding.\n\n## Fazit\n\nGut.\n\n## Findings"
    text = swap(BRANCH, "## Findings", more)
    assert {rule for rule, _ in reported(text)} == {"B3", "B14", "B15"}
    graduated = BRANCH_PATH.replace(".md", "/README.md")
    assert not api.check_text(text, graduated, select=["B"]).violations


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("src/gone.py", "src/gone.py"),
        ("`src/gone.py:10-20`", "src/gone.py"),
        ("gone.toml#L10", "gone.toml"),
        ("`src/gone.py` (lines 3-4)", "src/gone.py"),
        ("The cache (`src/gone.py`)", "src/gone.py"),
        ("a test that I ran", None),
        ("Node.js test, and/or a trace", None),
        ("Ran `curl -I localhost/a.txt`", None),
        ("`pytest`", None),
        ("N/A", None),
    ],
)
def test_a_local_source_gives_a_path_or_a_description(location, path):
    text = swap(BRANCH, "[Caching](https://example.com/spec) - docs", f"{location} - local")
    dead = api.check_text(text, BRANCH_PATH, select=["N3"]).violations
    assert [v.excerpt[v.column - 1 : v.end_column - 1] for v in dead] == ([path] if path else [])


def test_no_count_is_written_while_an_open_fence_may_hide_a_mark():
    head = swap(BRANCH, "insufficient_evidence_count: 1\n", "").partition(HEADING)[0]
    # The fence starts inside the quote, and hides the rest of the file.
    finding = f'{HEADING}\n**Quote:** "Run this.\n```\nThe end."\n{CITES}\n{MARK}\n'
    assert "insufficient_evidence_count" not in api.fix_text(head + finding, BRANCH_PATH).text
