"""A finding is headed `### Finding <n>: <claim>`, with a number of its own.

Sources and other files cite findings by number. So gaps are fine, and nothing is renumbered.

Fix: safe for the spelling. Unsafe where no quote or Sources line shows that it heads a finding.

Bad:

```markdown
### Finding #1 - A matching ETag gives a 304
```

Good:

```markdown
### Finding 1: A matching ETag gives a 304
```
"""

import re
from collections import Counter
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch, Finding
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace

_FORM = "`### Finding <n>: <claim>`"


def check(branch: Branch) -> Iterator[Problem]:
    document = branch.document
    seen = set()
    uses: Counter[int | None] = Counter()
    for finding in branch.findings:
        heading, number = finding.heading.span, finding.number
        if number is None:
            yield Problem(heading, f"expected {_FORM}, found {shown(document[heading])}")
            continue
        if number in seen:
            yield Problem(
                heading,
                f"Finding {number} is used twice: expected a number of its own, here and in the"
                " Sources list",
            )
        seen.add(number)
        prefix = document.text[heading[0] : finding.claim[0]]
        if (
            prefix == f"### Finding {number}: "
            and document.text[slice(*finding.claim)][:1].isalnum()
        ):
            continue
        if not document[finding.claim].strip("*_# \t"):
            yield Problem(
                heading,
                f"Finding {number} states no claim: expected {_FORM}",
                about=f"claim {number}",
            )
        elif prefix.split() != ["###", "Finding", f"{number}:"] or "#\xa0" in prefix:
            message = f"expected `### Finding {number}: <claim>`, found {shown(document[heading])}"
            # Once one look-alike is a real heading, another with its number is read as prose.
            uses = uses or Counter(other.number for other in branch.findings)
            is_contested = uses[number] > 1 and not re.match(r" *#{1,6}[ \t]", prefix)
            fix = None if is_contested else _respelling(branch, finding, prefix)
            yield Problem(heading, message, fix)
    for block in branch.intruding:
        yield Problem(
            block.span, "this heading separates a finding from its quote: expected `####`"
        )
    for label in branch.headless:
        yield Problem(label, f"a quote outside every finding: expected {_FORM} above it")


def _respelling(branch: Branch, finding: Finding, prefix: str) -> Fix | None:
    claim = branch.document[finding.claim].rstrip()
    # `Finding 1.2` and `Finding 1a` can't be given one number without a guess.
    if not re.search(r"[\s:)–—]\Z", prefix) or finding.heading.kind != "heading":
        return None
    if claim.startswith("(") and ":" not in prefix:
        return None
    if "#" not in prefix and branch.document.text.startswith(
        ("\n    ", "\n\t"), finding.heading.end
    ):
        return None  # Under a heading, the indented line would become code.
    if finding.heading.level != 3 and not (finding.quote_lines or finding.sources_lines):
        return None  # At level 3 it could take over the next heading and that one's quote.
    emphasis = re.findall(r"[*_]+", prefix)
    if len(emphasis) == 1:
        if not claim.endswith(emphasis[0]):
            return None
        claim = claim.removesuffix(emphasis[0])
    is_surely_finding = bool(finding.quote_lines or finding.sources_lines) or bool(
        re.search(r"(?i)finding.*[:.)–—-]", prefix)
    )
    right = f"### Finding {finding.number}: {claim}"
    return replace(finding.heading.span, right, safe=is_surely_finding)
