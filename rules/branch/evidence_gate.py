"""A finding whose only source is a blog or a community post is marked `INSUFFICIENT_EVIDENCE`.

A claim needs one primary source or two independent ones. Sources with the same URL, apart from the
scheme, `www.`, the fragment, tracking parameters and a final slash, count as one.

Fix: adding the mark is unsafe, since finding a second source may be the better remedy. Respelling a
mark is safe, unless the words may be the finding's own prose.

Bad:

```markdown
**Sources:** [S3]
```

Good:

```markdown
**Sources:** [S3]
**INSUFFICIENT_EVIDENCE** - one blog, and no primary source.
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem, insert, replace


def check(branch: Branch) -> Iterator[Problem]:
    for finding in branch.findings:
        if finding.mark and not finding.mark.exact:
            message = f"expected `{MARK}`, found {shown(branch.document[finding.mark.span])}"
            fix = replace(finding.mark.span, MARK, safe=not branch.may_be_unmarked(finding))
            yield Problem(finding.mark.span, message, fix)
    for finding, source in branch.unbacked:
        if (kind := branch.type_of(source)) in ("blog", "community"):
            line = finding.sources_lines[-1]
            same = " (its sources share one URL)" if len(finding.cited) > 1 else ""
            message = (
                f"{finding.name} rests on one {kind} source, S{source.number}{same}: "
                f"expected a primary or a second independent source, or a line `**{MARK}**`"
            )
            fix = insert(line.end, f"\n**{MARK}**", safe=False)
            yield Problem((line.label.span[0], line.end), message, fix)
