"""A quote is in one of the sources that are cited for it, word for word.

Only `research-lint verify` runs this rule, and only when it could read every cited source. White
space, quotation marks, dashes, markup, the first letter's case and the closing punctuation may
differ. `...`, `…` and `[…]` mark cuts, and the parts must come in order.

Fix: none. Copy the source's own words, or drop the finding.

Bad:

```markdown
**Quote:** "A matching tag is never answered with 304 Not Modified."
```

Good:

```markdown
**Quote:** "A matching tag is answered with 304 Not Modified."
```
"""

from collections.abc import Iterator

from research_lint.lint.core.rule import Problem
from research_lint.lint.verify.model import CheckedQuote
from research_lint.rules.verify._closest import closest_note


def check(quote: CheckedQuote) -> Iterator[Problem]:
    if quote.verdict == "not_found":
        sources = " or ".join(f"S{number}" for number in quote.searches)
        note = closest_note(quote) or "No passage comes close"
        yield Problem(quote.span, f"the quote is not in {sources}. {note}", about=quote.identity)
