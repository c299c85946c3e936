"""A branch has its title, breadcrumb, Findings, order note, Conflicts and Sources, in that order.

The synthesizer finds each part by its heading, and without the note a reader takes the findings'
order for a ranking. The Scope is optional, and is one paragraph.

Fix: safe for a heading's spelling, and for the note unless the text ranks its findings (B15).

Bad:

```markdown
## Key Findings
```

Good:

```markdown
## Findings
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch, SectionKind
from research_lint.lint.conventions.branch.template import BREADCRUMB, NO_CONFLICTS, ORDER_NOTE
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace
from research_lint.lint.core.spans import Span
from research_lint.rules.branch import ranking

_ORDER = ("title", "breadcrumb", "Findings", "Conflicts", "Sources")
_IN_ORDER = "the title, the breadcrumb, `## Findings`, `## Conflicts`, then `## Sources`"
_EXPECTED = {
    "title": "`# <branch name>`",
    "breadcrumb": f"`{BREADCRUMB}`",
    "Findings": "`## Findings` before the first finding",
    "Conflicts": f"`## Conflicts`, with its entries or `{NO_CONFLICTS}`",
    "Sources": "`## Sources` and its list",
}
_BREADCRUMB = re.compile(r"\n([> \t*_]*Part of\b.*)")
_NOTE = re.compile(r"(?i)arbitrar|unranked|not ranked|no particular order")
_SCOPE = re.compile(
    r"\n([> \t*_]*Scope[*_]*:.*)(?:\n[ \t>]*+[^\s#].*)*+(\n>[ \t]*)?\s*+(>[ \t]*+\S.*|[^\s#>].*)?"
)


def check(branch: Branch) -> Iterator[Problem]:
    if branch.is_empty:
        return
    document = branch.document
    starts = [section.heading.start for section in branch.sections]
    starts += [finding.heading.start for finding in branch.findings[:1]]
    head_end = min(starts, default=document.body[1])
    parts = sorted(_parts(branch, head_end), key=lambda part: part[1])
    seen: dict[str, Span] = {}
    in_order = True
    for name, span in parts:
        if name in seen:
            yield Problem(span, f"{_called(name)} is repeated: expected it once")
        elif in_order and any(_ORDER.index(other) > _ORDER.index(name) for other in seen):
            in_order = False
            yield Problem(span, f"{_called(name)} is out of order: expected {_IN_ORDER}")
        seen.setdefault(name, span)
    for index, name in enumerate(_ORDER):
        if name not in seen:
            later = [seen[other][0] for other in _ORDER[index:] if other in seen]
            later += [head_end] if index <= 2 and starts else []
            later += [s.heading.end + 1 for s in branch.sections if s.kind == name]
            offset = min(later, default=document.skip_space_back(document.body[1]))
            what = name if name.islower() else f"{name} section"
            yield Problem(
                document.line_at(offset), f"no {what}: expected {_EXPECTED[name]}", about=name
            )
    if "breadcrumb" in seen and not re.search(
        r"_plan\.md\W.*_sources\.md", document[seen["breadcrumb"]]
    ):
        yield Problem(
            seen["breadcrumb"], f"the breadcrumb needs both links: expected `{BREADCRUMB}`"
        )
    yield from _spellings(branch)
    yield from _misplaced_findings(branch)
    yield from _note(branch)
    yield from _scope(branch, head_end)


def _called(name: str) -> str:
    return f"the {name}" if name.islower() else f"`## {name}`"


def _parts(branch: Branch, head_end: int) -> Iterator[tuple[str, Span]]:
    known = {section.heading for section in branch.sections}
    others = [heading for heading in branch.headings if heading.level == 1 and heading not in known]
    findings = {finding.heading for finding in branch.findings} if len(others) > 1 else set()
    yield from (("title", heading.span) for heading in others if heading not in findings)
    for line in _BREADCRUMB.finditer("\n" + branch.prose):
        span = line.start(1) - 1, line.end(1) - 1
        if (
            "_plan.md" in line[1]
            or "_sources.md" in line[1]
            or (span[0] < head_end and ">" in line[1])
        ):
            yield "breadcrumb", span
    yield from (
        (section.kind, section.heading.span)
        for section in branch.sections
        if not section.lacks_heading
    )


def _spellings(branch: Branch) -> Iterator[Problem]:
    for kind, heading, _ in branch.sections:
        if heading.level != 2 or heading.text != kind:
            message = f"expected `## {kind}`, found {shown(branch.document[heading.span])}"
            has_remark = re.search(r"\(.*[^0-9()]", heading.text)
            yield Problem(
                heading.span, message, replace(heading.span, f"## {kind}", safe=not has_remark)
            )


def _misplaced_findings(branch: Branch) -> Iterator[Problem]:
    if not branch.section("Findings"):
        return
    sections = iter(branch.sections)
    current: SectionKind | None = None
    following = next(sections, None)
    for finding in branch.findings:
        while following and following.heading.start < finding.heading.start:
            current, following = following.kind, next(sections, None)
        if current != "Findings":
            yield Problem(
                finding.heading.span,
                f"{finding.name} is out of order: expected it under `## Findings`",
            )


def _note(branch: Branch) -> Iterator[Problem]:
    document, section = branch.document, branch.section("Findings")
    if not section:
        return
    starts = (finding.heading.start for finding in branch.findings)
    end = next((start for start in starts if start > section.heading.start), section.end)
    if _NOTE.search(branch.prose, section.heading.end, end) or _NOTE.search(branch.prose, 0, end):
        return
    edit = document.new_block(document.after_line(section.heading.end), ORDER_NOTE)
    fix = None if any(ranking.check(branch)) else Fix((edit,))
    message = (
        f"no note that the order is arbitrary: expected `{ORDER_NOTE}` before the first finding"
    )
    yield Problem(section.heading.span, message, fix, about="note")


def _scope(branch: Branch, head_end: int) -> Iterator[Problem]:
    scope = _SCOPE.search(branch.prose, 0, head_end)
    if not scope or not scope[3] or not scope[3].strip("-*_ "):
        return
    # A line with its own label is another part, and B14's to judge.
    is_other_part = re.match(r"[> *_]*(?:Part of|[\w ;]{1,30}[*_]*:)", scope[3]) or _NOTE.search(
        scope[3]
    )
    label_stands_alone = (
        scope[0].partition(":")[2].strip("*_> \t\n").startswith(scope[3].lstrip("> \t*_"))
    )
    if not is_other_part and not label_stands_alone:
        yield Problem(
            scope.span(3), "the Scope runs past one paragraph: expected one neutral sentence"
        )
