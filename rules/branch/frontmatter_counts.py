"""The counts in the frontmatter agree with the body.

The synthesizer reports them without counting again. A count is judged only when every line of its
section was understood.

Fix: safe, and only the digits change. None for `sources_consulted`, which only the writer knows.

Bad:

```markdown
sources_cited: 3
```

Good:

```markdown
sources_cited: 4
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.messages import plural
from research_lint.lint.core.rule import Problem, replace

_COUNTED = {
    "sources_cited": ("source in the list", "sources in the list"),
    "conflicts_found": ("conflict", "conflicts"),
    "insufficient_evidence_count": (f"finding marked {MARK}", f"findings marked {MARK}"),
}


def check(branch: Branch) -> Iterator[Problem]:
    if not branch.frontmatter:
        return
    for key, count in branch.counts.items():
        field = branch.frontmatter.only(key)
        if field and field.number is not None and field.number != count:
            is_digits = branch.document[field.span].strip("\"'") == field.value
            message = (
                f"`{key}` is {field.number}, but the file has {plural(count, *_COUNTED[key])}:"
                f" expected {count}"
            )
            fix = replace(field.span, str(count)) if is_digits else None
            yield Problem(field.span, message, fix, about=key)
    consulted, stated = map(branch.frontmatter.only, ("sources_consulted", "sources_cited"))
    cited = branch.counts.get("sources_cited", stated.number if stated else None)
    if (
        consulted
        and consulted.number is not None
        and cited is not None
        and consulted.number < cited
    ):
        message = (
            f"`sources_consulted` is {consulted.number}, but {cited} are cited: expected at least"
            f" {cited}"
        )
        yield Problem(consulted.span, message, about="sources_consulted")
