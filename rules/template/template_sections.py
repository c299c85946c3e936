"""A note has the sections that its template requires, in order, each with some text.

Sections are the template's headings of level 2, or of level 1 or 3 if it has none. One is required
unless:

- its heading holds a placeholder, or is in a series with one that does (`Phase 1`, `Phase N`);
- "optional", "include if" or the like stands in its heading, in a comment next to that, or at the
  start of its text;
- its text says that "this section" is optional, or may be removed.

A note may add sections. In a heading, a number, an emoji, a subtitle after a colon and a remark
such as `*(mandatory)*` may stay or go.

Fix: safe, for a heading that is off in case, punctuation, a plural or one slipped letter, or in its
level. Unsafe where the heading is repeated, or the new level changes which subsections are its own.

Bad:

```markdown
## Open Questions
```

Good:

```markdown
## Open questions
```
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from research_lint.lint.conventions.template import template_of
from research_lint.lint.core.convention import Note
from research_lint.lint.core.messages import shown, some_of
from research_lint.lint.core.rule import Problem, replace

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document

# A rule and a link's definition show no text.
_NOT_TEXT = r"(?:[-*_] ?){3,}+(?![^\n])|\[[^][\n^]++\]: *+\S++(?![^\n])"


def check(note: Note) -> Iterator[Problem]:
    template = template_of(note.file)
    if not template or not template.sections.names:
        return
    from research_lint.lint.conventions.note.model import stand_in

    document, names, level = note.model.document, template.sections.names, template.sections.level
    headings = [block for block in document.blocks if block.level]
    found = template.sections.match(headings)
    marks, top = "#" * level, document.line_at(headings[0].start if headings else 0)
    missing = [name for name in names if name not in found]
    if not found and stand_in(document):
        return
    if not found and len(missing) > 1:
        listed = some_of(shown(f"{marks} {name}") for name in missing)
        yield Problem(top, f"none of the sections of {template.name}: {listed}", about="sections")
        return
    for name in missing:
        message = f"no section {shown(f'{marks} {name}')}: {template.name} requires it"
        yield Problem(top, message, about=f"section {name}")

    own = {match.heading for match in found.values()}
    ends = _ends([(h.start, h.level) for h in headings], document.body[1])
    right_ends = _ends(
        [(h.start, level if h in own else h.level) for h in headings], document.body[1]
    )
    times = Counter((heading.level, heading.text) for heading in headings)
    once = {heading for heading in own if times[heading.level, heading.text] == 1}
    for name, (heading, misspelt, is_sure) in found.items():
        written = shown(document[heading.span])
        if not is_sure:
            message = f"no section {shown(f'{marks} {name}')}: rename {written}, or add it"
            yield Problem(heading.span, message)
        elif heading.level != level or misspelt:
            right = f"{marks} {heading.text.replace(misspelt or name, name, 1)}"
            is_safe = heading in once and ends[heading.start] == right_ends[heading.start]
            fix = replace(heading.span, right, safe=is_safe)
            yield Problem(heading.span, f"expected {shown(right)}, found {written}", fix)
        elif _is_empty(document, heading.end, ends[heading.start]):
            yield Problem(heading.span, f"the section {shown(name)} is empty: fill it in")

    # A section that the note has twice is in no one place.
    at_level = {heading for heading in once if heading.level == level}
    placed = [name for name in names if name in found and found[name].heading in at_level]
    in_order = _longest_rising([found[name].heading.start for name in placed])
    for at, name in enumerate(placed):
        if at not in in_order:
            place = f"after {shown(placed[at - 1])}" if at else f"before {shown(placed[1])}"
            message = f"the section {shown(name)} is out of order: {template.name} has it {place}"
            yield Problem(found[name].heading.span, message, about=f"order {name}")


def _ends(headings: list[tuple[int, int]], end: int) -> dict[int, int]:
    """Where the text under each heading ends, from their offsets and levels."""
    ends, next_at_or_above = {}, [end] * 7
    for start, level in reversed(headings):
        ends[start] = next_at_or_above[level]
        next_at_or_above[level:] = [start] * (7 - level)
    return ends


def _is_empty(document: "Document", start: int, end: int) -> bool:
    not_text = re.compile(_NOT_TEXT)
    while (start := document.skip_comments(start)) < end:
        if not (skipped := not_text.match(document.text, start)):
            return False
        start = skipped.end()
    return True


def _longest_rising(offsets: list[int]) -> list[int]:
    """The indexes of the most sections that can stay where they are."""
    runs: list[list[int]] = []
    for at, offset in enumerate(offsets):
        before = (run for run in runs if offsets[run[-1]] < offset)
        runs.append([*max(before, key=len, default=[]), at])
    return max(runs, key=len, default=[])
