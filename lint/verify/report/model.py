"""The report's content. The JSON format is these fields, so their names are public."""

from collections import Counter
from typing import Literal, NamedTuple, get_args

from research_lint.lint.conventions.branch.evidence import Flaw, Verdict

Standing = Literal["supported", "unchecked", "weak", "disputed"]
"""How far a finding can be relied on, from best to worst."""
STANDINGS: tuple[Standing, ...] = get_args(Standing)


class Source(NamedTuple):
    id: str
    title: str
    url: str
    type: str
    is_primary: bool
    dead: str | None
    """Why it is known to be gone."""


class Quote(NamedTuple):
    text: str
    verdict: Verdict
    sources: dict[str, Verdict]
    """The outcome in each source that is cited for it."""
    found_in: str | None
    found_on: str | None
    """None for a local file, which was searched just now."""
    flaws: list[Flaw]
    passage: list[str]
    """The source's text around it. The pieces at odd indexes are the quoted ones."""
    closest: str | None
    """If it wasn't found, the most similar passage, as a word diff from the quote."""
    doubt: str | None
    """If it is unverified, why."""


class Verification(NamedTuple):
    path: str
    verdict: str | None
    """None if the file gives none of the four verdicts, or two different ones."""
    explanation: str


class Finding(NamedTuple):
    number: int | None
    line: int
    claim: str
    standing: Standing
    reasons: list[str]
    """All that keeps it from being `supported`, the worst first."""
    clears_gate: bool
    gate: str
    """Why it clears the evidence gate, or why not."""
    sources: list[str]
    quotes: list[Quote]
    unquoted_numbers: list[str]
    verifications: list[Verification]


class BranchFile(NamedTuple):
    path: str
    title: str
    findings: list[Finding]
    sources: list[Source]


class Conflict(NamedTuple):
    path: str
    line: int
    positions: dict[str, list[Quote]]
    """Empty if the entry doesn't have the form of two quoted positions."""
    text: str


class Topic(NamedTuple):
    path: str
    title: str
    query: str | None
    stale_after: str | None
    is_stale: bool | None
    """None if the plan gives no valid date."""
    branches: list[BranchFile]
    conflicts: list[Conflict]
    omissions: list[str]
    """A line for each file, or part of one, that the report couldn't use."""


def standings(topic: Topic) -> dict[Standing, int]:
    counts = Counter(finding.standing for file in topic.branches for finding in file.findings)
    return {standing: counts[standing] for standing in STANDINGS}


def as_data(value: object) -> object:
    """`value` with a dict in place of each named tuple, for JSON."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return as_data(value._asdict())
    if isinstance(value, dict):
        return {key: as_data(item) for key, item in value.items()}
    return list(map(as_data, value)) if isinstance(value, list) else value
