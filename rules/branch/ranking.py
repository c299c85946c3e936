"""A branch doesn't rank its findings.

What matters is decided across all branches, by the synthesizer. Calling something "the most
important constraint" is a ranking too.

Fix: none.

Bad:

```markdown
This is the most important finding. The server compares the tag and sends no body.
```

Good:

```markdown
The server compares the tag and sends no body.
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.rules.branch._wording import WORD, one_per_line, search

_WEIGHT = r"(?:importance|significance|priority|relevance|impact)"
_THE_MOST = r"the\s+(?:single\s+)?most\s+(?:important|notable|striking)\s+(?!findings?\b)[\w-]+"
_PATTERN = (
    r"\b(?i:(?:most|least)\s+(?:important|significant|critical|notable|relevant|striking)"
    r"\s+(?:of\s+(?:these|the|all)\s+)?findings?"
    r"|the\s+(?:top|main|key|biggest|headline)\s+finding\s+(?:is|here)"
    r"|this\s+is\s+the\s+(?:top|main|key|biggest|headline)\s+finding"
    rf"|(?:ordered|ranked|sorted|listed)\s+(?:here\s+|below\s+)?(?:by|in\s+(?:\w+\s+)?order\s+of)\s+{_WEIGHT}"
    r"|most\s+important\s+first"
    # With any noun, where the sentence is about the rank: not "the most important header wins".
    rf"|this\s+is\s+(?:\w+\s+){{0,2}}?{_THE_MOST}"
    rf"|(?:^|(?<=[.:!] )|(?<=\*\*))(?:most\s+importantly"
    rf"|{_THE_MOST}(?=(?:\s+[\w-]+){{0,4}}?(?::|\s+(?:is|was)\b(?!\s+\w+ed\b)))))\b"
)
_OF_THIS_BRANCH = (
    r"(?i)\b(?:this is|these|our|my|findings (?:\w+ ){0,2}(?:ordered|ranked|sorted|listed))\b"
    r"|(?:\A|[:(])[\W_]*+(?:the )?(?:\w+ )?(?:most|least|top|main|key|biggest|headline)\b"
)


def check(branch: Branch) -> Iterator[Problem]:
    spans = search(branch, _PATTERN, "ranking", WORD, skip_blockquotes=True)
    for start, end in one_per_line(branch, [span for span in spans if _ranks(branch, *span)]):
        phrase = shown(" ".join(branch.document.text[start:end].split()))
        yield Problem(
            (start, end), f"{phrase} ranks the findings, whose order is arbitrary: remove it"
        )


def _ranks(branch: Branch, start: int, end: int) -> bool:
    if branch.is_graduated and not any(s.heading.start <= start < s.end for s in branch.sections):
        return False
    before = branch.prose[max(start - 60, 0) : start].rpartition("\n")[2].rpartition(". ")[2]
    if re.search(r"(?i)(?:\bnot|n't|\bnever|\bnor|\bno|rather than)\b", before):
        return False
    # Inside a finding, "Trivy lists the most critical findings first" is about its subject.
    is_own = re.search(_OF_THIS_BRANCH, before + branch.prose[start:end])
    return not branch.findings or start < branch.findings[0].heading.start or bool(is_own)
