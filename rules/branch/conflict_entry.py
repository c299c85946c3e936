"""A conflict has two quoted positions and a source for each, or the section says there are none.

An empty section doesn't tell a reader whether anybody looked.

Fix: safe to respell a short sentence that says there are none. Unsafe where it says more.

Bad:

```markdown
- [Position A: "Always send both validators."] vs [Position B: "An ETag alone is enough."]
  Sources: A = [S1]
```

Good:

```markdown
- [Position A: "Always send both validators."] vs [Position B: "An ETag alone is enough."]
  Sources: A = [S1], B = [S4]
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch, Conflict
from research_lint.lint.conventions.branch.template import NO_CONFLICTS
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem, replace
from research_lint.lint.core.spans import Span

_FORM = (
    '`- [Position A: "<quote>"] vs [Position B: "<quote>"]` and then `Sources: A = [S1], B = [S2]`'
)
_SAYS_ONLY_NONE = (
    r"(?i)(?:[\W_]|\b(?:none|n/a|no|there|are|were|was|we|i|have|been|direct|found|detected|identified"
    r"|observed|noted|conflicts?|conflicting|claims|contradictions?|disagreements?|across|between"
    r"|among|in|the|these|any|this|branch|sources|consulted|cited)(?![^\W_]))*+"
)


def check(branch: Branch) -> Iterator[Problem]:
    section = branch.section("Conflicts")
    if not section:
        return
    entries, says_none, unread = branch.conflicts
    for entry in entries:
        if fault := _fault(entry):
            yield Problem(entry.span, f"conflict {entry.number} {fault}: expected {_FORM}")
    for span in unread:
        yield Problem(span, f"this is not a conflict entry: expected {_FORM}, or `{NO_CONFLICTS}`")
    if entries and says_none:
        yield Problem(
            says_none, "this says there are no conflicts, but the section has one: remove it"
        )
    elif unread:
        return
    elif says_none:
        yield from _spelling(branch, says_none)
    elif not entries:
        message = f"the Conflicts section is empty: expected its entries, or `{NO_CONFLICTS}`"
        yield Problem(section.heading.span, message)


def _fault(entry: Conflict) -> str | None:
    if len(entry.positions) < 2:
        return "doesn't have two quoted positions"
    for position in entry.positions:
        if not position.quotes:
            return f"has no quote for Position {position.letter}"
    unsourced = [position.letter for position in entry.positions if not position.cited]
    return f"has no source for Position {' or '.join(unsourced)}" if unsourced else None


def _spelling(branch: Branch, span: Span) -> Iterator[Problem]:
    found = branch.document[span]
    if " ".join(found.split()).lstrip('*_-("> ').startswith(NO_CONFLICTS):
        return
    only_none = re.fullmatch(_SAYS_ONLY_NONE, found.replace("_", " ")) is not None
    fix = replace(span, NO_CONFLICTS, safe=only_none)
    yield Problem(span, f"expected `{NO_CONFLICTS}`, found {shown(found)}", fix)
