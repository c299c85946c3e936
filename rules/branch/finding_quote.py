"""A finding has a `**Quote:**` with the source's words in quotation marks.

The verbatim quote is the gate against made-up claims. A finding without one must be marked
`INSUFFICIENT_EVIDENCE`. A quote may span lines and hold quotation marks, and a finding may have
several. The marks of any language count, such as `„…“`, `»…«` and `「…」`.

Fix: safe for the label's spelling. Quotation marks are never added, since they vouch for the words.

Bad:

```markdown
**Quote:** The spec says that a matching tag gives a 304.
```

Good:

```markdown
**Quote:** "A matching tag is answered with 304 Not Modified."
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.rule import Problem
from research_lint.rules.branch._labels import misspelt_label

_EXPECTED = f'expected `**Quote:** "<the source\'s exact words>"`, or the mark `**{MARK}**`'


def check(branch: Branch) -> Iterator[Problem]:
    for finding in branch.findings:
        if not finding.quote_lines and not finding.mark:
            yield Problem(finding.heading.span, f"{finding.name} has no quote: {_EXPECTED}")
        for line in finding.quote_lines:
            if not line.quotes and not finding.mark:
                yield Problem(
                    line.label.span, f"no words between a pair of quotation marks: {_EXPECTED}"
                )
            elif line.quotes and not line.label.exact:
                # Respelling `**Quote (S1):**` would drop the ID.
                says_more = re.search(r"[0-9(\[]", branch.document[line.label.span])
                yield misspelt_label(
                    branch.document, line.label, "**Quote:**", fixable=not says_more
                )
