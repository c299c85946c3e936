"""A branch has no TL;DR, summary, takeaways, conclusion, recommendations or open questions.

Those come from looking across all branches, which is the synthesizer's job. The rule reports them
as a heading, as a label that opens a line, and as the key `top_findings`. B3 reports a section of
any other name. The `README.md` of a branch that grew into a folder may have a synthesis.

Fix: none.

Bad:

```markdown
## TL;DR

Use ETags.

## Findings
```

Good:

```markdown
## Findings
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem
from research_lint.lint.core.spans import holds
from research_lint.rules.branch._wording import search

_TERM = (
    r"(?i:(?:(?:executive|key|main|overall|final|quick|brief|my|our|in) )?"
    r"(?:tl[;/]? ?dr|summary|takeaways?|conclusions?|recommendations?|bottom line|synthesis"
    r"|(?:open|unanswered|remaining) questions))"
)
_PATTERN = (
    rf"^(?:#+[\W_0-9]*{_TERM}"
    r"(?=[*_:# \t]*$| ?[:(/&–—-]| (?i:and|of (?:the )?(?:key )?findings|for)\b)"
    r"|[-> \t]*+(?P<short>[*_]*(?i:tl;? ?dr)\b[*_:]*)"
    # Not `- Summary: …`, which defines a term in a list, nor a plain `> Summary:`, a quotation.
    rf"|[> \t]*+(?P<bold>(?:\*\*|__){_TERM}(?::[*_]*|[*_]+(?::|(?=[ \t]*$| [-–—]))))"
    rf"|[ \t]*+(?P<plain>[*_]?(?=[A-Z]){_TERM}[*_]?:))"
)


def check(branch: Branch) -> Iterator[Problem]:
    if branch.is_graduated:
        return
    spans = search(branch, _PATTERN, "synthesis")
    if spans:
        # A title may be about anything, and B17 reports prose after a conflict.
        exempt = [heading.span for heading in branch.headings[:1] if heading.level == 1]
        exempt += [entry.afterword for entry in branch.conflicts.entries if entry.afterword]
        exempt += [finding.heading.span for finding in branch.findings]
        exempt.sort()
        spans = [span for span in spans if not holds(exempt, span[1] - 1)]
    fields = branch.frontmatter.fields if branch.frontmatter else []
    for span in spans + [field.key_span for field in fields if field.key == "top_findings"]:
        message = (
            f"{shown(branch.document[span])} is synthesis, which a branch leaves to the"
            " synthesizer: remove it"
        )
        yield Problem(span, message)
