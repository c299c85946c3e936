"""A finding's prose doesn't set sources against each other.

The synthesizer looks for disagreement in `## Conflicts` only. A contrast that brings in another
source counts, as in "However, several installers argue…". A plain "but" or "however" is fine.

Fix: none.

Bad:

```markdown
Some sources say that the server sends no body, while others argue that it may.
```

Good:

```markdown
The server compares the tag and sends no body.
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.rule import Problem
from research_lint.lint.core.spans import holds
from research_lint.rules.branch._wording import WORD, one_per_line, search

_SAYS = r"(?:sa(?:ys?|id)|found|(?:claim|argue|state|suggest|report|recommend|insist|contend)s?)"
_SOURCE = r"(?:sources?|docs|documentation|blog|post|paper|study|article|author|vendor|S[0-9]+\]?)"
_NAME = rf"(?:{_SOURCE}|(?-i:[A-Z]\w*+)(?<!\bit)(?<!\bthis)(?<!\bthey))"

_DISPUTE = (
    rf"\b(?i:(?:some|other)\s+sources\s+{_SAYS}|another\s+source\s+(?:disagrees|disputes)"
    r"|others\s+(?:say|claim|argue|insist|contend|disagree)"
    r"|sources\s+(?:disagree|conflict|differ|contradict)"
    rf"|{_SOURCE}\s+(?:contradicts?|disagrees?\s+with|disputes?))\b"
)
_FIRST_VOICE = rf"(?i)\b{_NAME}\s+{_SAYS}\b[^\n]{{0,300}}\Z"
_SECOND_VOICE = (
    r"(?:however|whereas|while|but|in\s+contrast),?\s+"
    rf"(?:[\w\[]+\s+){{0,3}}?\[?{_NAME}\s+{_SAYS}"
)
_OTHERS = r"(?:an)?other|several|some|many|one|a\s+few|a\s+(?:second|different)"
# Only people argue. A program may "report" or "claim", so those verbs need more to go on.
_ANOTHER_VOICE = (
    r"(?:however|but|yet|whereas|(?:al)?though|(?:in|by)\s+contrast|conversely"
    r"|on\s+the\s+other\s+hand),?\s+(?:"
    r"(?!(?:it|this|they|he|she|we|i)\b)(?:[\w\[\]'’-]+\s+){1,4}?"
    r"(?:argue[sd]?|disagree[sd]?|(?:insist|contend|counter|maintain)s?\s+that)"
    rf"|(?:{_OTHERS})\s+(?:[\w-]+\s+){{1,3}}?(?:say|believe|recommend|advise|{_SAYS}\s+that)"
    rf"|(?:{_OTHERS})\s+(?:[\w-]+\s+){{0,2}}?{_SOURCE}s?\s+{_SAYS}"
    rf"|\\?\[?S[0-9]+\\?\]?\s+{_SAYS}|according\s+to\s+(?:{_OTHERS}|\\?\[?S[0-9]+))"
)
_TURN = rf"\b(?i:{_ANOTHER_VOICE}|{_SECOND_VOICE})\b"
# With each case spelt out, `re` skips ahead at C speed.
_TURN_OPENER = "|".join(
    case(word)
    for word in ("however", "but", "yet", "wh", "alth", "tho", "in c", "by c", "conv", "on the o")
    for case in (str.lower, str.capitalize)
)


def check(branch: Branch) -> Iterator[Problem]:
    spans = search(branch, _DISPUTE, "dispute", WORD, skip_blockquotes=True)
    for start, end in search(branch, _TURN, "statement", _TURN_OPENER, skip_blockquotes=True):
        if first := re.compile(_FIRST_VOICE).search(branch.prose, max(start - 360, 0), start):
            spans.append((first.start(), end))
        elif re.compile(_ANOTHER_VOICE, re.I).match(branch.prose, start, end):
            spans.append((start, end))
    findings = [(f.heading.start, f.end) for f in branch.findings] if spans else []
    for span in one_per_line(branch, spans):
        if holds(findings, span[0]):
            message = (
                "this sets sources against each other: expected both quotes as an entry under"
                " `## Conflicts`"
            )
            yield Problem(span, message)
