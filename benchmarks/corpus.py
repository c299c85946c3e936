"""Seeded, valid logs and branches, about 5.5 kB each."""

import random
from pathlib import Path

_VOCABULARY = """
    the a of to in is for with that when each server client cache request response header token
    value stores returns sends checks expires must may not but however while most sources default
    `max-age` `GET` **fresh** *stale* 304 seconds proxy origin entry version field (see below)
    reports key
"""
_WORDS = _VOCABULARY.split()
_PLAIN = [word for word in _WORDS if word.isalpha() and word not in ("but", "however", "sources")]


def _sentence(rng: random.Random, words: list[str] = _WORDS) -> str:
    return "The " + " ".join(rng.choices(words, k=rng.randint(7, 16))) + "."


def _paragraph(rng: random.Random) -> str:
    return " ".join(_sentence(rng) for _ in range(rng.randint(2, 4)))


def _answer(rng: random.Random) -> str:
    blocks = [_paragraph(rng)]
    for kind in rng.choices(["prose", "list", "code", "table", "steps"], [8, 5, 4, 2, 1], k=2):
        if kind == "prose":
            blocks.append(_paragraph(rng))
        elif kind == "list":
            blocks.append("\n".join(f"- {_sentence(rng)}" for _ in range(rng.randint(2, 5))))
        elif kind == "code":
            lines = [f"    call({rng.choice(_PLAIN)}, {n})" for n in range(rng.randint(2, 8))]
            blocks.append("\n".join(["```python", "def run():", *lines, "```"]))
        elif kind == "table":
            rows = [f"| {rng.choice(_PLAIN)} | {_sentence(rng)} |" for _ in range(3)]
            blocks.append("\n".join(["| Name | Meaning |", "|---|---|", *rows]))
        else:
            blocks.append(f"1. {_sentence(rng)}\n\n   ```sh\n   make\n   ```\n2. {_sentence(rng)}")
    return "\n\n".join(blocks)


def log(rng: random.Random, name: str, entries: int, *, step: int = 1) -> str:
    """With a `step` other than 1, every entry is misnumbered."""
    rows = "".join(f"| {n} | `https://example.com/{name}/{n}` |\n" for n in range(1, 5))
    head = (
        f"# Research: {name}\n\n## Context\n\n| # | Source |\n|---|--------|\n{rows}\n---\n\n##"
        " Q&A\n"
    )
    return head + "".join(
        "\n###"
        f" Q{n * step}\n\n**Prompt:**\n\n{_sentence(rng)}\n\n**Answer:**\n\n{_answer(rng)}\n\n---\n"
        for n in range(1, entries + 1)
    )


def branch(rng: random.Random, name: str, findings: int) -> str:
    """Finding n cites the sources n and n + 1, and every fifth is marked and cites only n."""
    cited = {n: [n] if n % 5 == 0 else [n, n + 1] for n in range(1, findings + 1)}
    claims: dict[int, list[str]] = {}
    body = []
    for number, sources in cited.items():
        for source in sources:
            claims.setdefault(source, []).append(f"Finding {number}")
        mark = "**INSUFFICIENT_EVIDENCE** - one secondary source.\n" if len(sources) == 1 else ""
        body.append(
            f"### Finding {number}: {_sentence(rng, _PLAIN)[:-1]}\n{_sentence(rng)}"
            f" {_sentence(rng)}\n"
            f'**Quote:** "{_sentence(rng)} {_sentence(rng)}"\n'
            f"**Sources:** {''.join(f'[S{source}]' for source in sources)}\n{mark}\n"
        )
    has_conflict = rng.random() < 0.5
    conflicts = "No conflicts detected across sources."
    if has_conflict:
        first, second = _sentence(rng, _PLAIN), _sentence(rng, _PLAIN)
        conflicts = (
            f'- [Position A: "{first}"] vs [Position B: "{second}"]\n  Sources: A = [S1], B = [S2]'
        )
        claims[1].append("Conflict (Position A)")
        claims[2].append("Conflict (Position B)")
    listed = "".join(
        f"- **S{number}**"
        f" [{' '.join(rng.choices(_PLAIN, k=5))}](https://example.com/{name}/{number}) -"
        f" {rng.choice(['docs', 'blog', 'academic', 'community'])} - Claims supported:"
        f" {', '.join(names)}\n"
        for number, names in claims.items()
    )
    return (
        f'---\nbranch: "{name}"\nquestion: "{_sentence(rng, _PLAIN)}"\n'
        f"sources_consulted: {len(claims) + 3}\nsources_cited: {len(claims)}\n"
        f"conflicts_found: {int(has_conflict)}\ninsufficient_evidence_count: {findings // 5}\n"
        f"status: complete\n---\n\n# {name}\n\n> Part of [Topic](_plan.md) | [All"
        " Sources](_sources.md)\n\n"
        f"> **Scope:** {_sentence(rng, _PLAIN)}\n\n## Findings\n\n"
        "*Order is arbitrary - numbers are labels for cross-reference, not priority.*\n\n"
        f"{''.join(body)}## Conflicts\n\n{conflicts}\n\n## Sources\n\n{listed}"
    )


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_corpus(root: Path, pairs: int, *, seed: int = 1, step: int = 1) -> None:
    """`pairs` logs in `logs/`, and as many branches in `branches/`."""
    rng = random.Random(seed)
    for number in range(pairs):
        write(
            root / f"logs/log-{number}.md", log(rng, f"log-{number}", rng.randint(4, 11), step=step)
        )
        write(
            root / f"branches/{number:02}-branch.md",
            branch(rng, f"branch-{number}", rng.randint(5, 12)),
        )


TOPIC = ".craft/research/topic"
PLAN = f"{TOPIC}/_plan.md"


def write_topic(root: Path, branches: int) -> None:
    """A topic with a verification of each branch file. Its plan leaves the conflicts out."""
    rng, ranking = random.Random(5), []
    for n in range(branches):
        name = f"{n:02}-part.md"
        write(root / TOPIC / name, branch(rng, f"part-{n}", rng.randint(5, 12)))
        fields = f'branch: "{name}"\nfinding: "Finding 1"\nverdict: CONFIRMED'
        write(
            root / TOPIC / f"verification-{n}.md", f"---\n{fields}\n---\n\n## Verdict: CONFIRMED\n"
        )
        ranking.append(f"### {n + 1}. [Part {n}]({name}) [confidence: 0.9]\n{_sentence(rng)}\n\n")
    fields = f'query: "Why?"\nstatus: complete\nbranches: {branches}\nstale_after: 2030-01-01'
    write(
        root / PLAN, f"---\n{fields}\n---\n\n## Ranked Branches\n\n{''.join(ranking)}## Conflicts\n"
    )


def write_templated_notes(root: Path, notes: int) -> None:
    """Notes in `records/` that follow a template, each with a link to a heading of the next."""
    rng, sections = random.Random(6), ("Context", "Options", "Decision")
    body = "".join(f"## {name}\n\n{{Describe the {name.lower()}}}\n\n" for name in sections)
    write(root / "template.md", f"---\ndate: {{YYYY-MM-DD}}\n---\n\n# {{Title}}\n\n{body}")
    write(root / ".research-lint.toml", '[templates]\n"records/*.md" = "template.md"\n')
    for n in range(notes):
        body = "".join(f"## {name}\n\n{_answer(rng)}\n\n" for name in sections)
        link = f"See [the next]({(n + 1) % notes}.md#decision).\n"
        write(
            root / f"records/{n}.md", f"---\ndate: 2026-01-01\n---\n\n# Record {n}\n\n{body}{link}"
        )
