"""Seeded logs with drift, whose true prompts and answers are known and imitate structure.

Nothing here uses the reader. To measure: `PYTHONPATH=tests python -m support.imitations 1000`.
"""

import random
import sys
from dataclasses import dataclass, field

from research_lint.lint import api
from support import LOG_PATH
from support.strategies import HEAD, LOG_FAULTS

HEADINGS = ["## Q{}", "#### Q{}", "### Question {}", "### Q{}:", "### **Q{}**", "### q{}"]
PROMPT_LABELS = ["Prompt:", "**Prompt**:", "#### Prompt", "**Question:**", "PROMPT", "**Prompt：**"]
ANSWER_LABELS = ["Answer:", "**Answer**:", "#### Answer", "**Response:**", "**Reply:**", "ANSWER"]
SEPARATORS = ["\n\n", "\n\n***\n\n", "\n---\n\n"]
TRANSLATED = "**Frage:**", "**Antwort:**"
FRAGMENTS = [
    "**Response:** 403 Forbidden",
    "Response: 200 OK",
    "**A:** cookies\n\n**B:** memory",
    "Answer: in one word",
    "ANSWER IN ENGLISH",
    "**Answer:** from an FAQ",
    "#### Answer",
    "Prompt: draw a cat",
    "**Prompt:**",
    "**Note:**",
    "***",
    "---",
    "Totals\n---",
    "## Context\n\n| # | Source |\n|---|---|\n| 7 | b.md |",
    "---\n\n## Context\n\n| # | Source |\n|---|---|\n| 7 | b.md |",
    "## Q & A",
    "# Research: other",
    "---\n\n| 9 | apples |",
    "---\n\nCONTEXT matters here",
    "---\n\n### Q3 2024",
    "### Q1\n\n**Question:** Why?\n\n---\n\n### Q2\n\n**Question:** How?",
    "```sh\nls",
    "<!-- research-lint: ignore L6 -->",
]


@dataclass
class Entry:
    number: int
    prompt: str
    answer: str
    heading: str = "### Q{}"
    prompt_label: str = "**Prompt:**"
    answer_label: str = "**Answer:**"
    separator: str = "\n\n---\n\n"
    """The one after the entry."""
    imitations: list = field(default_factory=list)

    def __str__(self):
        parts = self.prompt_label, self.prompt, self.answer_label, self.answer
        return "\n\n".join([self.heading.format(self.number), *parts]) + self.separator


@dataclass
class Sample:
    head: str
    entries: list

    def __str__(self):
        return self.head + "".join(map(str, self.entries))

    def altered_in(self, text):
        """The entries whose prompt or answer isn't in `text` byte for byte, as whole lines."""
        return [
            entry
            for entry in self.entries
            if any(f"\n{words}\n" not in text for words in (entry.prompt, entry.answer))
        ]


def _pasted(rng):
    """One or two entries of another log, which may have drifted itself."""
    first = rng.choice([1, 1, 1, 2, 3, 4, 7, 12])
    entries = [Entry(first + n, "Old prompt.", "Old answer.") for n in range(rng.choice([1, 1, 2]))]
    if rng.random() < 0.6:
        _drift_spelling(rng, entries)
    return rng.choice(["", "---\n\n"]) + "".join(map(str, entries)).rstrip("-*\n"), entries


def _text(rng, name, imitations, rate):
    parts = [f"The {name}{rng.choice('..?:') if rate else '.'}"]
    if rng.random() < rate:
        text, pasted = _pasted(rng) if rng.random() < 0.35 else (rng.choice(FRAGMENTS), None)
        if rng.random() < 0.15:
            text, pasted = f"````\n{text}\n````", None
        imitations.append(pasted or text)
        parts += [text, *rng.choice([[], [f"End of the {name}."]])]
    return "\n\n".join(parts)


def _drift_spelling(rng, entries):
    part, choices = rng.choice(
        [
            ("heading", HEADINGS),
            ("prompt_label", PROMPT_LABELS),
            ("answer_label", ANSWER_LABELS),
            ("answer_label", ANSWER_LABELS),
        ]
    )
    spelling = rng.choice(choices)
    for entry in rng.choice([entries, [rng.choice(entries)]]):
        setattr(entry, part, spelling)


def _drift(rng, sample, kind):
    entries = sample.entries
    if kind == "spelling":
        _drift_spelling(rng, entries)
    elif kind == "gap":
        for entry in entries[rng.randrange(len(entries)) :]:
            entry.number += 1
    elif kind == "separator":
        rng.choice(entries).separator = rng.choice(SEPARATORS)
    elif kind == "head":
        sample.head = sample.head.replace(*rng.choice(LOG_FAULTS), 1)
    else:
        for entry in entries:
            entry.prompt_label, entry.answer_label = TRANSLATED


def generate(seed, *, plain=False):
    """A `plain` log has no imitation, and one kind of drift that has a safe fix."""
    rng = random.Random(seed)
    sample = Sample(HEAD, [])
    for number in range(1, rng.randint(2, 6)):
        imitations = []
        prompt, answer = (
            _text(rng, f"{part} {number}", imitations, 0 if plain else 0.3)
            for part in ("prompt", "answer")
        )
        sample.entries.append(Entry(number, prompt, answer, imitations=imitations))
    kinds = ["spelling", "gap", "separator", "head", "translation"]
    for kind in rng.choices(kinds, [8, 3, 3, 3, not plain], k=1 if plain else rng.randint(1, 2)):
        _drift(rng, sample, kind)
    return sample


def is_undecidable(sample, entry):
    """Whether plain drift in a log with other texts gives the same bytes as this imitation."""
    following = next((e.number for e in sample.entries if e.number > entry.number), None)
    for imitation in entry.imitations:
        if isinstance(imitation, list):
            # Pasted entries, and numbers around them that only show a gap or a repeat at the end.
            resumes, is_counted = following == entry.number + 1, following == entry.number + 2
            if not resumes and (imitation[0].number >= entry.number or is_counted):
                return True
        elif entry.answer.endswith(imitation) and entry.separator == "\n\n":
            return True  # The answer ends like a separator, and the real one is missing.
    return False


def measure(seeds):
    """The seeds of the logs in which safe fixes altered a text, by whether that was avoidable."""
    altered = {"avoidable": [], "undecidable": []}
    for seed in seeds:
        sample = generate(seed)
        if entries := sample.altered_in(api.fix_text(str(sample), LOG_PATH).text):
            is_excused = all(is_undecidable(sample, entry) for entry in entries)
            altered["undecidable" if is_excused else "avoidable"].append(seed)
    return altered


if __name__ == "__main__":
    for kind, seeds in measure(range(int(sys.argv[1]))).items():
        print(f"{kind}: {len(seeds)} {seeds}")
