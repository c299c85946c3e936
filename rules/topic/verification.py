"""A verification names an existing finding, and gives one of the four verdicts.

Its frontmatter has `branch` (a file name), `finding` and `verdict`. The verdict is CONFIRMED,
REFUTED, PARTIALLY_TRUE or UNVERIFIABLE, and the `## Verdict:` heading gives the same one.
The branch may since have graduated into a folder.

Fix: safe for a spelling.

Bad:

```markdown
verdict: Confirmed
```

Good:

```markdown
verdict: CONFIRMED
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.topic.verification import VERDICTS, Verification
from research_lint.lint.core.messages import shown
from research_lint.lint.core.paths import base_name
from research_lint.lint.core.rule import Fix, Problem, replace
from research_lint.lint.markdown.frontmatter import Field

_KEYS = ("branch", "finding", "verdict")


def check(verification: Verification) -> Iterator[Problem]:
    document = verification.document
    if document.is_blank(0, len(document.text)):
        return
    if missing := [f"`{key}`" for key in _KEYS if not verification.field(key)]:
        message = f"expected frontmatter with one valid {', '.join(missing)}"
        yield Problem(document.line_at(0), message, about="frontmatter")
    yield from _verdicts(verification)
    if not (field := verification.field("branch")):
        return
    if not verification.branch:
        message = (
            f"`branch` is {shown(field.value)}: expected the name of a branch file of the topic"
        )
        yield Problem(field.span, message, about="branch")
    elif (name := base_name(verification.branch[0])) == f"{field.value}.md":
        message = f"`branch` is {shown(field.value)}: expected {shown(name, 200)}"
        yield Problem(field.span, message, _respelt(verification, field, name), "branch spelling")
    if field := verification.field("finding"):
        yield from _finding(verification, field)


def _respelt(verification: Verification, field: Field, value: str) -> Fix | None:
    """Keeps the value's quotation marks. None if it has YAML's escapes, a tag or an anchor."""
    written = verification.document[field.span]
    is_plain = written.strip("\"'") == field.value
    return replace(field.span, written.replace(field.value, value)) if is_plain else None


def _verdicts(verification: Verification) -> Iterator[Problem]:
    stated, repeated = verification.stated, verification.repeated
    for verdict, about in (stated, "verdict"), (repeated, "verdict heading"):
        if not verdict:
            continue
        field = verification.field("verdict") if verdict is stated else None
        written = field.value if field else verification.document[verdict.span]
        if not verdict.meant:
            # The same wrong word in both places is one mistake.
            if field or not stated or stated.meant:
                message = f"the verdict is {shown(written)}: expected one of {', '.join(VERDICTS)}"
                yield Problem(verdict.span, message, about=about)
        elif written.replace("\\", "") != verdict.meant:
            fix = replace(verdict.span, verdict.meant)
            message = f"the verdict is written {shown(written)}: expected {verdict.meant}"
            fixed = _respelt(verification, field, verdict.meant) if field else fix
            yield Problem(verdict.span, message, fixed, f"{about} spelling")
    if stated and repeated and stated.meant and repeated.meant and not verification.verdict:
        message = f"the heading says {repeated.meant}, but the frontmatter says {stated.meant}"
        yield Problem(repeated.span, message, about="two verdicts")


def _finding(verification: Verification, field: Field) -> Iterator[Problem]:
    if not (numbers := verification.findings):
        message = f"`finding` is {shown(field.value)}: expected `Finding` and its number"
        yield Problem(field.span, message, about="finding")
        return
    if re.fullmatch(r"(?i)(?:finding|f)?[ #_-]*[0-9]+", field.value) and field.value != (
        exact := f"Finding {numbers[0]}"
    ):
        message = f"`finding` is {shown(field.value)}: expected `{exact}`"
        yield Problem(field.span, message, _respelt(verification, field, exact), "finding spelling")
    if not verification.branch or not verification.branch[1].has_all_findings:
        return
    path, branch = verification.branch
    name = shown(base_name(path), 200)
    if absent := [number for number in numbers if number not in branch.findings]:
        yield Problem(field.span, f"{name} has no Finding {absent[0]}", about="finding")
