"""Every cited source exists.

Only `research-lint verify` runs this rule. A source is gone if its server answers 404 or 410, its
host doesn't exist, or it names a file that the project doesn't have. A wall, a time-out or a
missing network is never reported here.

It is an error where a finding clears the evidence gate only with that source, since an invented
second source looks just like this. Otherwise it is a warning, and so it is for a source in which
the lock has recorded a quote.

Fix: none. Correct the address, cite an archived copy, or drop the source and mark the finding
`INSUFFICIENT_EVIDENCE`.

Bad:

```markdown
- **S2** [Pools in practice](https://example.com/no-such-post) - blog - Claims supported: Finding 1
```

Good:

```markdown
- **S2** [Pools in practice](https://example.com/pools) - blog - Claims supported: Finding 1
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.evidence import CheckedBranch
from research_lint.lint.conventions.branch.model import Branch, Finding
from research_lint.lint.core.rule import Problem


def check(checked: CheckedBranch) -> Iterator[Problem]:
    branch, dead = checked.branch, checked.dead
    # The lock shows that a source once existed, so that one still counts as evidence.
    never_seen = {number for number, source in dead.items() if not source.found_on}
    dependants: dict[int, Finding] = {}
    for finding in _unbacked_without(branch, never_seen):
        for number in finding.cited & never_seen:
            dependants.setdefault(number, finding)
    for number, (reason, found_on) in dead.items():
        source = branch.sources_by_number[number]
        message = f"S{number} is gone: {reason}"
        if found_on:
            message += f". A quote was found there on {found_on}"
        if number in dependants:
            message += f". Without it, {dependants[number].name} doesn't clear the evidence gate"
        about = source.url or source.title
        yield Problem(source.location, message, about=about, doubtful=number not in dependants)


def _unbacked_without(branch: Branch, numbers: set[int]) -> list[Finding]:
    """The unmarked findings that would fail the gate if they didn't cite these sources."""
    affected = (f for f in branch.findings if f.cited & numbers and not f.mark)
    return [f for f in affected if f.cited <= numbers or branch.lone_source(f.cited - numbers)]
