"""A log has `## Context`, `---` and `## Q&A`, once each and in that order.

The logger rebuilds the file from those parts, so it would drop any text that is outside them.
Keep such text under `## Previous Content`, after the last separator.

Fix: safe for a missing part or another spelling. Nothing is moved or removed.

Bad:

```markdown
---

### Q1
```

Good:

```markdown
---

## Q&A

### Q1
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.log.model import (
    CONTEXT_HEADING,
    EMPTY_TABLE,
    PREVIOUS_HEADING,
    QA_HEADING,
    SEPARATOR,
    Log,
    Part,
    PartKind,
)
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem

_SPELLING: dict[PartKind, str] = {
    "context": CONTEXT_HEADING,
    "separator": SEPARATOR,
    "qa": QA_HEADING,
}
_ORDER = list(_SPELLING)
_IN_ORDER = f"`{CONTEXT_HEADING}`, its table, `{SEPARATOR}`, then `{QA_HEADING}`"


def check(log: Log) -> Iterator[Problem]:
    if not log.head_is_readable:
        return
    # An entry without its heading is L6's to report.
    qa = log.head.part("qa")
    end = qa.span[1] if qa and 0 in log.unheaded else log.head.end
    for span in (span for span in log.head.stray if span[0] < end):
        message = (
            "text outside every part of the log, which the logger would drop: "
            f"move it into an entry, or under `{PREVIOUS_HEADING}` at the end"
        )
        yield Problem(span, message)
    if log.late_context:
        yield Problem(
            log.late_context, f"`{CONTEXT_HEADING}` is out of order: expected {_IN_ORDER}"
        )
        return
    parts = [part for part in _parts(log) if part.span[0] < end]
    seen: dict[PartKind, Part] = {}
    in_order = True
    for part in parts:
        spelling, found = _SPELLING[part.kind], log.document[part.span]
        if part.kind == "separator" and not _closes_context(log, part):
            yield Problem(part.span, f"this rule is out of place: expected {_IN_ORDER}")
            continue
        if part.kind in seen:
            yield Problem(part.span, f"`{spelling}` is repeated: expected it once")
        elif any(_ORDER.index(kind) > _ORDER.index(part.kind) for kind in seen):
            in_order = False
            yield Problem(part.span, f"`{spelling}` is out of order: expected {_IN_ORDER}")
        elif not part.exact:
            # `---` right under a line would turn that line into a heading.
            lead = "\n" if part.kind == "separator" and not _follows_blank(log, part) else ""
            fix = Fix((Edit(part.span, lead + spelling),))
            yield Problem(part.span, f"expected `{spelling}`, found {shown(found)}", fix)
        seen.setdefault(part.kind, part)
    if log.head.title and seen and log.head.title.start > min(p.span[0] for p in seen.values()):
        yield Problem(log.head.title.span, "the title is out of order: expected it first")
    if in_order:
        yield from (_missing(log, kind, seen) for kind in _ORDER if kind not in seen)


def _parts(log: Log) -> list[Part]:
    """The parts, without the rule that may close an empty `## Q&A`."""
    parts = log.head.parts
    if not log.entries and [part.kind for part in parts[-2:]] == ["qa", "separator"]:
        return parts[:-1]
    return parts


def _closes_context(log: Log, rule: Part) -> bool:
    context, qa = log.head.part("context"), log.head.part("qa")
    if context and qa and qa.span < context.span:
        return True
    return (not context or context.span < rule.span) and (not qa or rule.span < qa.span)


def _follows_blank(log: Log, part: Part) -> bool:
    document = log.document
    return part.span[0] == 0 or document.is_blank(*document.line_at(part.span[0] - 1))


def _missing(log: Log, kind: PartKind, seen: dict[PartKind, Part]) -> Problem:
    """A missing part goes right before the next part that is there."""
    document, lines = log.document, _SPELLING[kind]
    later = [seen[other].span[0] for other in _ORDER[_ORDER.index(kind) :] if other in seen]
    if kind == "context":
        table = [row.span[0] for row in log.head.rows if row.place != "after separator"]
        later += table
        lines += "" if table else f"\n\n{EMPTY_TABLE}"
    offset = min(later, default=log.head.end)
    at = document.line_at(
        offset if offset < len(document.text) else document.skip_space_back(offset)
    )
    fix = Fix((document.new_block(document.block_before(offset)[1], lines),))
    return Problem(at, f"no `{_SPELLING[kind]}`: expected {_IN_ORDER}", fix, about=kind)
