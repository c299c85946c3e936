"""A suppression comment names rules that exist, and that have something to suppress there.

A stale comment would hide the next real violation. A rule that didn't run is not judged.

Fix: safe for a rule that found nothing. Unsafe if a remark would go with the comment.

Bad:

```markdown
<!-- research-lint: ignore L6 -->
### Q2
```

Good:

```markdown
### Q2
```
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace
from research_lint.lint.core.suppression import Audit, Suppression
from research_lint.lint.markdown.document import Document


def check(audit: Audit) -> Iterator[Problem]:
    for comment in audit.suppressions:
        if not comment.names:
            form = "<!-- research-lint: ignore B12 -->"
            yield Problem(
                comment.span, f"this comment suppresses nothing: expected the form `{form}`"
            )
        unused = [
            name
            for name, rules in comment.names.items()
            if rules and rules <= audit.ran and rules.isdisjoint(comment.used)
        ]
        for name, rules in comment.names.items():
            if not rules:
                message = (
                    f"unknown rule {shown(name)}: expected an ID or a name from `research-lint"
                    " rule`"
                )
                yield Problem(comment.span, message, about=f"unknown {name}")
        if unused:
            message = f"nothing to suppress here for {', '.join(unused)}: remove it"
            yield Problem(comment.span, message, _removal(audit.document, comment, unused))


def _removal(document: Document, comment: Suppression, unused: list[str]) -> Fix | None:
    kept = [name for name in comment.names if name not in unused]
    if kept:
        return replace(comment.names_span, ", ".join(kept))
    start, end = comment.span
    line = document.line_at(start)[0], document.after_line(end)
    is_alone = document.is_blank(line[0], start) and document.is_blank(end, line[1])
    index = bisect_left(document.blocks, line[0], key=lambda block: block.start)
    is_alone = is_alone and not (index and document.blocks[index - 1].end > start)
    if not is_alone or re.match(r"\s*---\s*\n\w+:", document.text[line[1] : line[1] + 200]):
        return None  # Without it, its line or the frontmatter under it would read differently.
    # Words after the names are the writer's own.
    return replace(line, "", safe=not comment.has_remark)
