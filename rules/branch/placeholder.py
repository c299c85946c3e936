"""None of the template's own placeholders is left in the file.

A placeholder that is left in looks like a claim, a quote or a source. Other braces are text.

Fix: none.

Bad:

```markdown
# {Branch Name}
```

Good:

```markdown
# Validators
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import PLACEHOLDER
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import MASK
from research_lint.rules.branch._wording import one_per_line


def check(branch: Branch) -> Iterator[Problem]:
    text = branch.document.text
    if "{" not in text and "[Title](url)" not in text and "One neutral sentence" not in text:
        return
    spans = [
        match.span() for match in PLACEHOLDER.finditer(text) if _is_left_in(branch, match.span())
    ]
    for span in one_per_line(branch, spans):
        message = (
            f"the template's placeholder {shown(branch.document[span])} is still here: fill it in"
        )
        yield Problem(span, message)


def _is_left_in(branch: Branch, span: Span) -> bool:
    document, (start, end) = branch.document, span
    if start < document.body[0]:
        return True
    if branch.prose[start] == MASK:
        # Quotes and code are verbatim, unless the placeholder is the whole quote.
        return "exact" in document[span] and (start - 1, end + 1) in set(branch.quotes)
    if branch.prose[start] == " ":
        return False
    if document[span] not in ("{claim}", "{detail}", "{type}", "{Topic}"):
        return True
    # These also occur in routes and format strings, so they count only where the template has them.
    before = document.text[max(start - 3, 0) : start]
    after = document.text[end : end + 3]
    return (
        before.endswith(("\n", ": ", "- ")) and after.startswith(("\n", " - "))
    ) or after == "](_"
