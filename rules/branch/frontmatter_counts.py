"""The counts in the frontmatter agree with the body.

The synthesizer reports them without counting again. Where a line of the body can't be read, a
count is reported only if it is wrong whatever that line means.

Fix: safe, and only the digits change. Unsafe where the end of a quote is in doubt. None for
`sources_consulted`, which only the writer knows.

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
    for key, (least, most) in branch.count_ranges.items():
        field = branch.frontmatter.only(key)
        if field and (stated := field.number) is not None and not least <= stated <= most:
            count = least if stated < least else most
            bound = "" if least == most else "at least " if count == least else "at most "
            message = (
                f"`{key}` is {stated}, but the file has {bound}"
                f"{plural(count, *_COUNTED[key])}: expected {bound}{count}"
            )
            is_digits = branch.document[field.span].strip("\"'") == field.value
            fix = replace(field.span, str(count), safe=not branch.rests_on_guess)
            yield Problem(field.span, message, fix if is_digits and not bound else None, about=key)
    consulted = branch.frontmatter.only("sources_consulted")
    least, most = branch.count_ranges.get("sources_cited", (0, -1))
    if least != most:
        cited = branch.frontmatter.only("sources_cited")
        least = (cited and cited.number) or 0
    if consulted and (stated := consulted.number) is not None and stated < least:
        message = (
            f"`sources_consulted` is {stated}, but {least} are cited: expected at least {least}"
        )
        yield Problem(consulted.span, message, about="sources_consulted")
