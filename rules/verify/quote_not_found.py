"""A quote is in one of the sources that are cited for it, word for word.

Only `research-lint verify` runs this rule. It reports a quote that was not found if every cited
source could be read, or if one of them has a near copy that differs. It also reports a quote whose
line names one source, when only another has the words.

`...`, `…` and `[…]` mark cuts, and the parts must come in order. `[Editorial brackets]` may add a
few words, or replace a pronoun, a name or an inflection; any other replacement is V2. They may not
change a negation, a number, or a word of quantity, limit or obligation.

| Forgiven | Not forgiven |
|---|---|
| White space, Unicode composition, ligatures | Another word, number, sign or negation |
| The kind of quotation mark or dash | Part of a word: `28` in `1.28`, `can` in `can't` |
| Markdown, HTML or reST markup, list markers | `106` for 10⁶, or text that is struck out |
| Footnote and citation marks, a comment's `#` | Two words for one, except in a PDF |
| Line-end hyphens, running heads at a page break | Other punctuation inside the quote |
| The first letter's case, the closing punctuation | Any other letter's case: `must` for `MUST` |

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

from research_lint.lint.conventions.branch.evidence import CheckedBranch
from research_lint.lint.core.rule import Problem
from research_lint.rules.verify._wording import closest_note


def check(checked: CheckedBranch) -> Iterator[Problem]:
    for quote in checked.quotes:
        if quote.verdict == "not_found":
            read = (n for n, s in quote.searches.items() if not s.found and not s.doubt)
            sources = " or ".join(f"S{number}" for number in read)
            note = closest_note(quote) or "No passage comes close"
            message = f"the quote is not in {sources}. {note}"
            yield Problem(quote.span, message, about=quote.identity)
