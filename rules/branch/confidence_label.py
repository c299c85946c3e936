"""No finding carries a HIGH, MEDIUM or LOW confidence label.

The convention has no confidence ladder: a finding clears the gate, or is marked
`INSUFFICIENT_EVIDENCE`. The same words about a subject, such as a severity, are fine.

Fix: none.

Bad:

```markdown
The server compares the tag and sends no body.
**Confidence:** HIGH
```

Good:

```markdown
The server compares the tag and sends no body.
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.rules.branch._wording import one_per_line, search

_LEVEL = r"(?:HIGH|MEDIUM|LOW)(?:[-/](?:HIGH|MEDIUM|LOW))?(?![A-Za-z0-9]|[-_][A-Za-z])"
_STANDS_APART = r"(?:^[-> \t]*+|(?<=[.|\]–—-] )|(?=[(\[]|\*\*))"
_WITH_THE_WORD = (
    rf".*?{_STANDS_APART}(?P<at>[*_(\[]*+(?:"
    r"(?i:(?:overall )?confidence(?: (?:level|rating|score))?)"
    rf"(?:[*_]* ?[:=][*_ \t]*(?i:(?:very )?(?:{_LEVEL}|moderate))|(?: is| -)? [*_]*{_LEVEL})"
    rf"|{_LEVEL}[*_]*[ -](?i:confidence)(?! [a-z]))[*_)\]]*)"
    rf"|^[\W_]*+(?i:{_LEVEL} confidence)(?=[*_\])]*[ \t]*(?:$|[-–—:.]))[*_\])]*"
    rf"|^(?:#|[*_]*Sources)[^\n]{{0,500}}?(?P<late>[(\[](?i:{_LEVEL} confidence)[)\]])"
    rf"|.*?\b(?:I|[Ww]e|[Tt]his (?:finding|claim))\b[^.\n]{{0,40}}?(?P<own>{_LEVEL} confidence)"
)
_ALONE = (
    r"^[-> \t]*+(?:[*_]*(?:Evidence|Certainty|Reliability|Status)(?: \w+)?[*_]*:[*_ \t]*)?"
    rf"[*_\[(]*{_LEVEL}"
    r"(?=[*_\])]*[ \t]*$|[*_\])]+ [-–—(]| [-–—] .*\b(?:sources?|docs|blog)\b)[*_\])]*"
    r"|^(?:#(?!.*(?i:severity|cvss|cve-|risk|priority))|[*_]*Sources)[^\n]{0,500}?"
    rf"(?P<at>[(\[][*_]*{_LEVEL}[*_]*[)\]]|(?<=[-–—] )[*_]*{_LEVEL}[*_]*(?=[ \t]*$))"
)


def check(branch: Branch) -> Iterator[Problem]:
    spans = search(branch, _WITH_THE_WORD, "confidence") + search(branch, _ALONE, "level")
    for field in branch.frontmatter.fields if branch.frontmatter else ():
        if "confidence" in field.key and field.value.lower() in ("high", "medium", "low"):
            spans.append((field.key_span[0], field.span[1]))
    for span in one_per_line(branch, spans):
        message = (
            f"a confidence label, {shown(branch.document[span])}: remove it. Thin evidence is"
            f" marked `**{MARK}**`"
        )
        yield Problem(span, message)
