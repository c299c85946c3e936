"""A branch has its title, breadcrumb, Findings, order note, Conflicts and Sources, in that order.

The synthesizer finds each part by its heading, and without the note a reader takes the findings'
order for a ranking. The Scope is optional, and is one paragraph. No other section is allowed,
except in the `README.md` of a branch that grew into a folder.

Fix: safe for a heading's spelling, unless it has a remark or none of the section's entries follow.
Adding the note is safe, but unsafe where other text stands in its place, and there is no fix where
the file ranks its findings.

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
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter

from research_lint.lint.conventions.branch.model import Branch, SectionKind
from research_lint.lint.conventions.branch.template import BREADCRUMB, NO_CONFLICTS, ORDER_NOTE
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace
from research_lint.lint.core.spans import Span, between, holds
from research_lint.lint.markdown.outline import Block
from research_lint.rules.branch import ranking, synthesis

_ORDER = ("title", "breadcrumb", "Findings", "Conflicts", "Sources")
_IN_ORDER = "the title, the breadcrumb, `## Findings`, `## Conflicts`, then `## Sources`"
_EXPECTED = {
    "title": "`# <branch name>`",
    "breadcrumb": f"`{BREADCRUMB}`",
    "Findings": "`## Findings` before the first finding",
    "Conflicts": f"`## Conflicts`, with its entries or `{NO_CONFLICTS}`",
    "Sources": "`## Sources` and its list",
}
_PART_OF = re.compile(r"Part of\b.*")
_NOTE = r"(?i)arbitrar|unranked|not ranked|no particular order"
_RANKS = r"(?i)\b(?:rank(?:s|ed|ing)?|priority|importan(?:t|ce)|significance|top)\b"
_SCOPE = re.compile(
    r"\n([> \t*_]*Scope[*_]*:.*)(?:\n[ \t>]*+[^\s#].*)*+(\n>[ \t]*)?\s*+(>[ \t]*+\S.*|[^\s#>].*)?"
)


def check(branch: Branch) -> Iterator[Problem]:
    if branch.is_empty:
        return
    document = branch.document
    starts = [part.heading.start for part in branch.sections[:1]]
    starts += [finding.heading.start for finding in branch.findings[:1]]
    head_end = min(starts, default=document.body[1])
    parts = sorted(_parts(branch, head_end), key=itemgetter(1))
    seen: dict[str, Span] = {}
    previous = 0
    for name, span in parts:
        if name in seen:
            yield Problem(span, f"{_called(name)} is repeated: expected it once")
            continue
        if _ORDER.index(name) < previous:
            yield Problem(span, f"{_called(name)} is out of order: expected {_IN_ORDER}")
        previous = _ORDER.index(name)
        seen[name] = span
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
    yield from _other_sections(branch)
    yield from _misplaced_findings(branch)
    yield from _note(branch)
    yield from _scope(branch, head_end)


def _called(name: str) -> str:
    return f"the {name}" if name.islower() else f"`## {name}`"


def _parts(branch: Branch, head_end: int) -> list[tuple[str, Span]]:
    parts: list[tuple[str, Span]] = [
        (section.kind, section.heading.span)
        for section in branch.sections
        if not section.lacks_heading
    ]
    taken = {span for _, span in parts}
    titles = [h.span for h in branch.headings if h.level == 1 and h.span not in taken]
    findings = {finding.heading.span for finding in branch.findings} if len(titles) > 1 else set()
    parts += [("title", span) for span in titles if span not in findings]
    for words in _PART_OF.finditer(branch.prose):
        start = branch.prose.rfind("\n", 0, words.start()) + 1
        line = branch.prose[start : words.end()]
        has_link = "_plan.md" in line or "_sources.md" in line
        if line.lstrip(" \t>*_").startswith("Part of") and (
            has_link or (start < head_end and ">" in line)
        ):
            parts.append(("breadcrumb", (start, words.end())))
    return parts


def _spellings(branch: Branch) -> Iterator[Problem]:
    for kind, heading, _ in branch.sections:
        if heading.level != 2 or heading.text != kind:
            message = f"expected `## {kind}`, found {shown(branch.document[heading.span])}"
            has_remark = re.search(r"\(.*[^0-9()]", heading.text)
            has_entries = {
                "Findings": branch.findings,
                "Conflicts": branch.conflicts.entries or branch.conflicts.says_none,
                "Sources": branch.sources.entries,
            }[kind]
            is_safe = not has_remark and bool(has_entries or heading.text == kind)
            fix = replace(heading.span, f"## {kind}", safe=is_safe)
            yield Problem(heading.span, message, None if re.search(_RANKS, heading.text) else fix)


def _other_sections(branch: Branch) -> Iterator[Problem]:
    """Headings that open a part which the template doesn't have, whatever their words are."""
    lower = [heading for heading in branch.headings if heading.level > 1]
    parts = [section.heading for section in branch.sections] + [f.heading for f in branch.findings]
    if branch.is_graduated or sorted(parts) == lower:
        return
    known = {heading.start for heading in parts}
    others = [heading for heading in lower if heading.start not in known]
    document = branch.document
    spans = [heading.span for heading in branch.headings]
    units = branch.units()
    # A heading that groups entries is no section, even where those entries can't be read.
    conflicts = [*branch.conflicts.all_unread, *filter(None, [branch.conflicts.says_none])]
    entries = sorted(units + conflicts + branch.sources.unread + branch.headless)
    # Where a section has no heading, the one above its entries is that heading under another name.
    unheaded = [s.heading.start for s in branch.sections if s.lacks_heading]
    unheaded += [f.heading.start for f in branch.findings[:1] if not branch.section("Findings")]
    summaries = {p.at[0] for p in synthesis.check(branch)}
    outer: Block | None = None
    for heading in others:
        index = bisect_left(spans, heading.span)
        end = spans[index + 1][0] if index + 1 < len(spans) else document.body[1]
        if outer and spans[index - 1][0] not in known and heading.level > outer.level:
            continue
        outer = None
        if heading.level > 2 and (
            holds(units, heading.start)
            or between(entries, heading.start, end)
            or not branch.prose[heading.end : end].strip()
        ):
            continue
        outer = heading
        if heading.start not in summaries and end not in unheaded:
            message = (
                f"{shown(document[heading.span])} is not a section of a branch file: expected only"
                " Findings, Conflicts and Sources. Move its text into a finding, or remove it"
            )
            yield Problem(heading.span, message)


def _misplaced_findings(branch: Branch) -> Iterator[Problem]:
    section, findings = branch.section("Findings"), branch.findings
    if not section or not findings:
        return
    if section.heading.start < findings[0].heading.start and findings[-1].end <= section.end:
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
    if "arbitrar" in branch.prose[section.heading.end : end] or re.search(
        _NOTE, branch.prose[:end]
    ):
        return
    edit = document.new_block(document.after_line(section.heading.end), ORDER_NOTE)
    # Text in the note's place may say, in any language, that the order does matter.
    is_safe = not branch.prose[section.heading.end : end].strip("-*_ \t\n")
    fix = None if _is_ranked(branch, end) else Fix((edit,), safe=is_safe)
    message = (
        f"no note that the order is arbitrary: expected `{ORDER_NOTE}` before the first finding"
    )
    yield Problem(section.heading.span, message, fix, about="note")


def _is_ranked(branch: Branch, first_finding: int) -> bool:
    """Whether anything suggests a ranking: a key, a heading, a finding's label or a sentence."""
    keys = [field.key for field in branch.frontmatter.fields] if branch.frontmatter else []
    findings = {finding.heading for finding in branch.findings}
    headings = [h.text for h in branch.headings if h.level > 1 and h not in findings]
    remarks = re.findall(r"[(\[][^()\[\]]*[)\]]", " ".join(heading.text for heading in findings))
    labels = re.findall(r"\n[-> *_]*+[\w ]{1,20}[*_]*:", branch.prose[first_finding:])
    names = " ".join([*keys, *headings, *remarks, *labels]).replace("_", " ")
    lists_findings = any("findings" in key and not key.endswith("count") for key in keys)
    return lists_findings or bool(re.search(_RANKS, names)) or any(ranking.check(branch))


def _scope(branch: Branch, head_end: int) -> Iterator[Problem]:
    scope = _SCOPE.search(branch.prose, max(branch.document.body[0] - 1, 0), head_end)
    if not scope or not scope[3] or not scope[3].strip("-*_ "):
        return
    # A line with a label of its own doesn't continue the Scope. B14 reports it if it is a summary.
    is_other_part = re.match(r"[> *_]*(?:Part of|[\w ;]{1,30}[*_]*:)", scope[3]) or re.search(
        _NOTE, scope[3]
    )
    label_stands_alone = (
        scope[0].partition(":")[2].strip("*_> \t\n").startswith(scope[3].lstrip("> \t*_"))
    )
    if not is_other_part and not label_stands_alone:
        yield Problem(
            scope.span(3), "the Scope runs past one paragraph: expected one neutral sentence"
        )
