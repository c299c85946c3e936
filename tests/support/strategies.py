"""Hypothesis strategies for Markdown, valid files, and damage to them."""

from hypothesis import strategies as st

from support import BRANCH, LOG

HEAD = LOG.partition("### Q1")[0]

words = st.lists(
    st.sampled_from(
        ["alpha", "β", "😀", "`x|y`", "*a*", "[l](u)", "Q2", "a:", "1.", '"q"', "a\u2028b"]
    ),
    min_size=1,
    max_size=5,
).map(lambda parts: "Word " + " ".join(parts))

STRUCTURE = [
    "---",
    "***",
    "===",
    "",
    "",
    "```",
    "````",
    "```sh",
    "~~~",
    "### Q1",
    "### Q2",
    "### Q3",
    "## Q&A",
    "## Context",
    "## Previous Content",
    "**Prompt:**",
    "**Answer:**",
    "**Answer**:",
    "Prompt:",
    "| # | Source |",
    "|---|---|",
    "| 1 | `a` |",
    "| 3 | b |",
    "<!--",
    "-->",
    "<div>",
    "<pre>",
    "</pre>",
    "<!-- research-lint: ignore L6 -->",
    "<<<<<<< HEAD",
    ">>>>>>> b",
    "- item",
    "> quote",
    "    code",
    "# Research: x",
    "###Q2",
    "\ttab",
    "1. one",
    "-",
    "### Q2\n\n**Prompt:**",
    "---\n\n### Q2",
]

any_lines = st.lists(
    st.tuples(
        st.sampled_from(["", "", "", "", " ", "  ", "   ", "    ", "> ", "- ", "1. ", "\t"]),
        st.sampled_from(STRUCTURE) | words,
    ).map("".join),
    max_size=14,
).map("\n".join)
"""Any mix of structure, open blocks and all."""


def _fenced(text):
    fence = "`" * (text.count("`") + 3)
    return f"{fence}\n{text}\n{fence}"


def _prefixed(text, first, rest):
    return first + text.replace("\n", f"\n{rest}")


def log_of(exchanges, numbers=None):
    return HEAD + "".join(
        f"### Q{number}\n\n**Prompt:**\n\n{prompt}\n\n**Answer:**\n\n{answer}\n\n---\n\n"
        for number, (prompt, answer) in zip(numbers or range(1, 1000), exchanges, strict=False)
    )


_leaves = words | st.sampled_from(
    [
        "---",
        "***",
        "# Title",
        "## Context",
        "## Q&A",
        "### Q3 2024",
        "Title\n===",
        "Title\n---\nText",
        "| # | Source |\n|---|---|\n| 1 | a | b |",
        "<details>\n<summary>a</summary>\n</details>",
        "<!-- a\n\nb -->",
        "<pre>\n\n### Q1\n</pre>",
        "~~~\n```\n~~~",
        "### Q1: Why?\n\n**A:** So.",
        "".join(f"{'  ' * depth}- item\n" for depth in range(70)).rstrip(),
        ">" * 80 + " deep",
        _fenced(LOG),
        _prefixed(LOG, "> ", "> "),
        _prefixed(LOG, "Code:\n\n    ", "    "),
    ]
)
markdown = st.recursive(
    _leaves,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("\n\n".join),
        inner.map(_fenced),
        inner.map(lambda text: _prefixed(text, "> ", "> ")),
        inner.map(lambda text: _prefixed(text, "- a\n\n  ", "  ")),
    ),
    max_leaves=8,
)
"""Markdown that closes what it opens."""

answers = markdown | markdown.map(lambda text: f"{text}\n\n**Answer:** in an FAQ")
exchanges = st.lists(st.tuples(markdown, answers), min_size=1, max_size=4)

_SPLINTERS = [
    *STRUCTURE,
    '"',
    "“",
    "*",
    "`",
    "|",
    ":",
    "[S1]",
    "[S9]",
    "S2",
    "[1]",
    " - ",
    "\r",
    "\ufeff",
    "\0",
    "İ",
    "**Quote:**",
    "**Source:**",
    "Position A",
    "Position B:",
    "### Finding 2: x",
    "## Sources",
    "## Conflicts",
    "None.",
    "insufficient evidence",
    "{claim}",
    "(",
    ")",
    "\n",
    "9" * 12,
    "&a",
    "*a",
    "²",
    "<!-- research-lint: ignore B9 -->",
]


@st.composite
def mangled(draw, text):
    """`text` after a few edits to lines and characters."""
    for _ in range(draw(st.integers(1, 6))):
        lines = text.split("\n")
        line, other = (draw(st.integers(0, len(lines) - 1)) for _ in range(2))
        at = draw(st.integers(0, len(lines[line])))
        splinter = draw(st.sampled_from(_SPLINTERS))
        match draw(st.sampled_from(["drop", "copy", "move", "join", "add", "cut", "insert"])):
            case "drop":
                del lines[line]
            case "copy":
                lines.insert(other, lines[line])
            case "move":
                lines.insert(other, lines.pop(line))
            case "join":
                lines[line : line + 2] = [" ".join(lines[line : line + 2])]
            case "add":
                lines.insert(line, splinter)
            case "cut":
                lines[line] = lines[line][:at] + lines[line][at + draw(st.integers(1, 5)) :]
            case "insert":
                lines[line] = lines[line][:at] + splinter + lines[line][at:]
        text = "\n".join(lines)
    return text


LOG_FAULTS = [
    ("# Research: auth\n\n", ""),
    ("## Context\n\n", ""),
    ("## Q&A", "## Q & A"),
    ("| 2 |", "| 7 |"),
    ("`docs/login.md`", "docs/login.md"),
    ("|---|--------|\n", ""),
    ("oauth` |\n", "oauth` |\n\n"),
    ("|\n\n---\n", "|\n"),
]
BRANCH_FAULTS = [
    ("sources_cited: 4\n", ""),
    ("found: 1", 'found: "3"'),
    ("count: 1", "count: 0"),
    ("complete", "Completed"),
    ("## Findings", "## Key Findings"),
    ("### Finding 2:", "#### Finding #2 -"),
    ("**Quote:**", "Quote:"),
    ("[S1][S2]", "[1, 2]"),
    ("**Sources:** [S3]", "**Source**: S3"),
    ("- **S2**", "- [S2]"),
    (" - blog - ", " | Blog | "),
    (", Conflict (Position A)", ""),
    ("## Sources", "### References"),
    ("**INSUFFICIENT_EVIDENCE", "**Insufficient evidence"),
    (next(line for line in BRANCH.split("\n") if line.startswith("*Order")) + "\n\n", ""),
]


@st.composite
def with_faults(draw, text, faults):
    """`text` with some of the `faults`, each of which has a safe fix."""
    for old, new in draw(st.lists(st.sampled_from(faults), unique=True)):
        text = text.replace(old, new, 1)
    return text
