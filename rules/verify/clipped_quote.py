"""A quote includes the negation or the condition beside it, and is long enough to show something.

Only `research-lint verify` runs this rule, on quotes that it found. It reports a quote that starts
within three words of a negation in the same clause, stops just before a negation or a condition,
or has fewer than three words.

V3 and V4 know the negations and conditions of English, German, French, Spanish, Portuguese,
Italian, Dutch, Swedish, Danish, Norwegian, Polish, Russian, Ukrainian, Chinese, Japanese and
Korean.

Fix: none. Quote the whole sentence.

Bad:

```markdown
**Quote:** "A cache may reuse the response"
```

Good:

```markdown
**Quote:** "A cache may reuse the response unless it is stale."
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.evidence import CheckedBranch, Flaw
from research_lint.lint.core.rule import Problem
from research_lint.rules.verify._wording import flaw_problems

_ADVICE = "quote the whole sentence"
_MESSAGES: dict[Flaw, str] = {
    "after-negation": "the quote starts just after a negation{word} in {source}: " + _ADVICE,
    "before-negation": "the quote stops just before a negation{word} in {source}: " + _ADVICE,
    "before-condition": "the quote stops just before a condition{word} in {source}: " + _ADVICE,
    "too-short": "the quote has fewer than three words, too few to show anything: " + _ADVICE,
}


def check(checked: CheckedBranch) -> Iterator[Problem]:
    return flaw_problems(checked, _MESSAGES)
