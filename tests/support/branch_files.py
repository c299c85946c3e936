"""Generates branch files whose true quotes, counts and claims are known.

The quotes may imitate the file's own structure, and the rest has the drift that `--fix` repairs.
Nothing here uses the reader, so it can judge the reader. To measure on many files, run
`python -m support.branch_files 1000` in `tests/`.
"""

import random
import re
import sys
from typing import NamedTuple

PATH = ".craft/research/topic/01-branch.md"
NOTE = (
    "*Order is arbitrary - numbers are labels for cross-reference, not priority."
    " The synthesizer ranks.*"
)
_WORDS = ["steam", "bends", "the", "oak", "strip", "in", "an", "hour", "of", "dry", "heat"]
_PAIRS = ['""'] * 6 + ["“”", "“”", "„“", "«»", "»«", "””", "「」", "『』", "‹›", "''"]

# `<` and `>` stand for the quote's own marks, and N for a small number.
_IMITATIONS = [
    *("### Finding #N - Weak keys", "### Finding N: Weak keys", "**Finding N: Weak keys**"),
    *("#### Finding N. Weak keys", "### N. Weak keys", "## Finding N - Weak keys"),
    *("## Findings", "## Key Findings", "## Sources", "### References", "## Conflicts"),
    *("### Contradictions", "## Summary", "# Title", "None.", "No conflicts were found."),
    *("**Quote**: <inner words>", "Quote: <inner words>", "**Quote:** <inner words>"),
    *("**Sources:** [S1, S2]", "**Source:** S2", "Sources: 1, 2", "**Sources:** [SN]", "Refs: S1"),
    *("**Insufficient evidence**", "**INSUFFICIENT_EVIDENCE**", "See [SN]."),
    "- [SN] [Doc](https://example.org/x) | Blog | Claims supported: Finding N",
    "- [Position A: <yes>] vs [Position B: <no>]\n  Sources: A = [S1], B = [S2]",
    *("", "", "---", "```\n### Finding N - Code\n```", "    indented", "- item"),
]
_LOOSE_ENDS = ["```", "<!--", "-->", "<div>", "a ` tick", "a 5> disk", "it is 5>", "he said <go"]


class Generated(NamedTuple):
    text: str
    clean: str
    """The same file without its drift."""
    quotes: list[str]
    """With their marks, in order."""


class _Writer:
    def __init__(self, seed, imitate):
        self.rng = random.Random(seed)
        self.imitate = imitate
        self.quotes = []
        self.text = self.clean = ""

    def add(self, right, *drifted):
        self.clean += right
        self.text += self.rng.choice(drifted) if drifted and self.rng.random() < 0.25 else right

    def sentence(self):
        return " ".join(self.rng.choices(_WORDS, k=self.rng.randint(3, 8))).capitalize()

    def quote(self):
        rng = self.rng
        opener, closer = rng.choice(_PAIRS)
        lines = [self.sentence() + "."]
        if self.imitate and rng.random() < 0.4:
            lines += rng.choices(_IMITATIONS, k=rng.randint(1, 5))
            if rng.random() < 0.35:
                lines.insert(rng.randint(1, len(lines)), rng.choice(_LOOSE_ENDS))
            if rng.random() < 0.1:
                lines[0] += ">"
            lines += rng.choices([[self.sentence() + "."], [], ["**Quote:** <More"]], [7, 2, 1])[0]
        words = re.sub(
            r"(?<![A-Z])N\b|(?<=S)N\b", lambda _: str(rng.randint(1, 7)), "\n".join(lines)
        )
        marks = {"<": opener, ">": closer}
        words = re.sub(r"<!--|-->|<div>|[<>]", lambda m: marks.get(m[0], m[0]), words.rstrip())
        self.quotes.append(opener + words + closer)
        return self.quotes[-1]

    def finding(self, number, cited, is_marked):
        claim, ids = self.sentence(), [f"S{source}" for source in cited]
        self.add(
            f"### Finding {number}: {claim}\n",
            f"### Finding {number} - {claim}\n",
            f"#### Finding #{number}: {claim}\n",
            f"**Finding {number}: {claim}**\n",
            f"### {number}. {claim}\n",
        )
        self.add(self.sentence() + self.rng.choice([".\n", ' "dry".\n', ' on a 5" form.\n']))
        for _ in range(self.rng.choice([1, 1, 1, 2])):
            self.add("**Quote:**", "**Quote**:", "Quote:")
            self.add(f" {self.quote()}{self.rng.choice(['', '', '', ' (p. 3)'])}\n")
        self.add("**Sources:**", "**Source:**", "Sources:")
        self.add(f" [{']['.join(ids)}]\n", f" [{', '.join(ids)}]\n", f" {', '.join(ids)}\n")
        if is_marked:
            self.add("**INSUFFICIENT_EVIDENCE**\n", "**Insufficient evidence**\n")
        self.add("\n")


def generate(seed, *, imitate=True):
    writer = _Writer(seed, imitate)
    rng, add = writer.rng, writer.add
    cited = [sorted(rng.sample([1, 2, 3], rng.randint(1, 2))) for _ in range(rng.randint(1, 5))]
    marked = [rng.random() < 0.3 for _ in cited]
    conflicts = rng.randint(0, 1)
    claims = {
        source: [f"Finding {n}" for n, sources in enumerate(cited, 1) if source in sources]
        + [f"Conflict (Position {side})" for side in "AB"[source - 1 : source] * conflicts]
        for source in (1, 2, 3)
    }
    claims = {source: names for source, names in claims.items() if names}
    add('---\nbranch: "B"\nquestion: "Q?"\nsources_consulted: 9\n')
    for key, count in (
        ("sources_cited", len(claims)),
        ("conflicts_found", conflicts),
        ("insufficient_evidence_count", sum(marked)),
    ):
        add(f"{key}: {count}\n", f"{key}: {count + 1}\n", "")
    add("status: complete\n---\n\n# B\n\n> Part of [T](_plan.md) | [All Sources](_sources.md)\n\n")
    add("## Findings\n\n", "## Key Findings\n\n")
    add(f"{NOTE}\n\n", "")
    for number, (sources, is_marked) in enumerate(zip(cited, marked, strict=True), 1):
        writer.finding(number, sources, is_marked)
    add("## Conflicts\n\n", "## Contradictions\n\n")
    if conflicts:
        add(f"- [Position A: {writer.quote()}] vs [Position B: {writer.quote()}]\n")
        add("  Sources: A = [S1], B = [S2]\n\n")
    else:
        add("No conflicts detected across sources.\n\n", "None.\n\n")
    add("## Sources\n\n", "## References\n\n")
    for source, names in claims.items():
        add(f"- **S{source}**", f"- [S{source}]")
        add(f" [Doc](https://example.org/{source}) - docs - Claims supported: ")
        add(", ".join(names) + "\n", (", ".join(names[:-1]) or "none") + "\n")
    return Generated(writer.text, writer.clean, writer.quotes)


def damage(generated, fixed):
    """What a fix did wrong: a quote that it altered, or a false count or claim that it wrote."""
    at = 0
    for quote in generated.quotes:
        if (at := fixed.find(quote, at)) < 0:
            return f"altered the quote {quote!r}"
    facts = r"(?m)^\w+_(?:cited|found|count): .*|example\.org/[0-9].*"
    allowed = re.findall(facts, generated.text + generated.clean)
    untrue = [fact for fact in re.findall(facts, fixed) if fact not in allowed]
    return f"wrote {untrue[0]!r}" if untrue else None


if __name__ == "__main__":
    from research_lint.lint import api

    for seed in range(int(sys.argv[1])):
        generated = generate(seed)
        if fault := damage(generated, api.fix_text(generated.text, PATH).text):
            print(seed, fault)
