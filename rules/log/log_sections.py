"""A log has `## Context`, `---` and `## Q&A`, once each and in that order.

The logger rebuilds the file from those parts, so it would drop any text that is outside them.
Keep such text under `## Previous Content`, after the last separator. Also reported: a log inside a
code fence, as a chat reply has it, and a raw `CONTEXT …` line or a Context section after an entry.

Fix: safe to add a missing part, respell one, move context to the top, or take off the fence. Unsafe
where words would go: chat around the fence, or a heading in other words. None where stray text may
be the missing part's content.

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
    context_row,
    source_cell,
)
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem, replace
from research_lint.lint.core.spans import between

_SPELLING: dict[PartKind, str] = {
    "context": CONTEXT_HEADING,
    "separator": SEPARATOR,
    "qa": QA_HEADING,
}
_ORDER = list(_SPELLING)
_IN_ORDER = f"`{CONTEXT_HEADING}`, its table, `{SEPARATOR}`, then `{QA_HEADING}`"


def check(log: Log) -> Iterator[Problem]:
    if wrapper := log.document.wrapper:
        yield wrapper.problem(log.document.text, "the title", about="fence")
    # An entry without its heading is L6's to report.
    qa = log.head.part("qa")
    end = qa.span[1] if qa and 0 in log.unheaded else log.head.end
    for span in (span for span in log.head.stray if span[0] < end):
        message = (
            "text outside every part of the log, which the logger would drop: "
            f"move it into an entry, or under `{PREVIOUS_HEADING}` at the end"
        )
        yield Problem(span, message)
    yield from _late_context(log)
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
            if in_order:
                message = f"`{spelling}` is out of order: expected {_IN_ORDER}"
                yield Problem(part.span, message, _reordering(log))
            in_order = False
        elif not part.exact:
            # `---` right under a line would turn that line into a heading.
            lead = "\n" if part.kind == "separator" and not _follows_blank(log, part) else ""
            fix = Fix((Edit(part.span, lead + spelling),))
            yield Problem(part.span, f"expected `{spelling}`, found {shown(found)}", fix)
        seen.setdefault(part.kind, part)
    if log.head.title and seen and log.head.title.start > min(p.span[0] for p in seen.values()):
        yield Problem(log.head.title.span, "the title is out of order: expected it first")
    if in_order:
        # A late Context section takes its separator with it.
        expected = ["qa"] if log.late_context and not log.head.rows else _ORDER
        yield from (
            _missing(log, kind, seen) for kind in _ORDER if kind in expected and kind not in seen
        )


def _late_context(log: Log) -> Iterator[Problem]:
    document = log.document
    if late := log.late_context:
        fix = None
        if late.table and not log.head.part("context") and not log.head.rows:
            top = min((part.span[0] for part in log.head.parts), default=log.head.end)
            section = f"{CONTEXT_HEADING}\n\n{document[late.table]}"
            addition = document.new_block(document.block_before(top)[1], section)
            fix = Fix((addition, _removal(log, late.heading[0], late.end)))
        elif late.table:
            rows = [line for line in document[late.table].split("\n")[1:] if line.strip("|-: \t")]
            fix = _with_rows(log, rows, [_removal(log, late.heading[0], late.end)])
        message = f"`{CONTEXT_HEADING}` is out of order: expected {_IN_ORDER}"
        yield Problem(late.heading, message, fix)
    lines = [document.line_at(source[0]) for source in log.raw_sources]
    rows = [
        context_row(number, source_cell(document[source].strip("`")))
        for number, source in enumerate(log.raw_sources, len(log.rows) + 1)
    ]
    fix = _with_rows(log, rows, [_removal(log, *line) for line in lines]) if lines else None
    for line in lines:
        yield Problem(line, "a raw `CONTEXT` line: expected its source in the context table", fix)


def _removal(log: Log, start: int, end: int) -> Edit:
    """Remove these lines, and the blank lines before them."""
    document = log.document
    first, last = (document.line_at(document.skip_space_back(at))[1] for at in (start, end))
    return Edit((first, last), "")


def _with_rows(log: Log, rows: list[str], removals: list[Edit]) -> Fix | None:
    """Add `rows` to the context table. That waits until L3 has put the table in order."""
    table = log.head.rows
    if not table or any(row.place != "table" for row in table):
        return None
    end = table[-1].span[1]
    return Fix((Edit((end, end), "".join(f"\n{row}" for row in rows)), *removals))


def _reordering(log: Log) -> Fix | None:
    """Write the parts in their order, if nothing else stands among them."""
    document, head = log.document, log.head
    rows = [row for row in head.rows if row.span[0] < head.end]
    start = min(span[0] for span in [head.parts[0].span, *(row.span for row in rows)])
    if (
        head.stray
        or head.listed
        or (head.title and head.title.start > start)
        or between(document.comments, start, head.end)
        or any(row.place != "table" for row in rows)
    ):
        return None
    table = "\n".join(document[row.span] for row in rows) or EMPTY_TABLE
    parts = "\n\n".join([CONTEXT_HEADING, table, SEPARATOR, QA_HEADING])
    return replace((start, document.skip_space_back(head.end)), parts)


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
    before, place = document.block_before(offset)
    fix: Fix | None = Fix((document.new_block(place, lines),))
    stray_end = max((end for _, end in log.head.stray if end <= place), default=None)
    follows_stray = stray_end is not None and document.is_blank(stray_end, place)
    if (
        (log.head.unread is not None and log.head.unread < offset)
        or (follows_stray and not later and not log.entries)
        or (EMPTY_TABLE in lines and log.has_stray_sources)
    ):
        fix = None  # The stray text may be what belongs in this part.
    elif follows_stray and before and before.level == 2 and before.end == stray_end:
        # That heading may be the part's own, in other words.
        fix = None if kind == "separator" else replace(before.span, lines, safe=False)
    return Problem(at, f"no `{_SPELLING[kind]}`: expected {_IN_ORDER}", fix, about=kind)
