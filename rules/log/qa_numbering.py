"""Entries are headed `### Q1`, `### Q2` and so on.

The logger finds entries by that heading, and numbers the next one from the last. One deleted entry
is one violation.

Fix: safe. Words after the number stay, and stay reported. Unsafe where an entry may be
text that was pasted into the one before it: where the numbering resumes after it (1, 2, 7, 3 or
1, 2, 2, 3) or starts again, or where it differs from that entry in two ways, such as a wrong number
and no separator.

Bad:

```markdown
### Q3
```

Good:

```markdown
### Q2
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log.labels import MARKER, loose_prompt_label, means_prompt
from research_lint.lint.conventions.log.model import Entry, Log, entry_heading
from research_lint.lint.conventions.log.open_blocks import swallows
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem
from research_lint.rules.log._numbering import breaks

_BARE_AFTER_RULE = rf"[-*_][ \t]*\n\s*+#+[ \t]*[*_]*{MARKER}[*_:.)# \t]*\n"


def check(log: Log) -> Iterator[Problem]:
    document, entries = log.document, log.entries
    wrong = set(breaks([entry.number for entry in entries]))
    renumber = _renumbering(log, wrong) if wrong else None
    for index, entry in enumerate(entries):
        if index in wrong and index in log.unheaded:
            lost = entry_heading(entries[index - 1].number + 1 if index else 1)
            yield Problem(
                log.unheaded[index],
                f"this entry has no heading of its own: expected `{lost}` above it",
                about=lost,
            )
        elif index in wrong:
            message = f"expected Q{index + 1}, found Q{entry.number}"
            if index in log.maybe_pasted:
                message += ". If this is pasted text, put it in a code fence"
            yield Problem(entry.marker, message, renumber)
        elif entry.prompt_label and (edits := _respelling(log, entry, entry.number)):
            message = (
                f"expected `{entry_heading(entry.number)}`, found {shown(document[entry.heading])}"
            )
            yield Problem(entry.heading, message, Fix(edits))
        if entry.words and entry.prompt_label:
            message = (
                f"words after Q{entry.number}: expected the number alone. Move them into the prompt"
            )
            yield Problem(entry.words, message, about=f"words {document[entry.words]}")


def _renumbering(log: Log, wrong: set[int]) -> Fix | None:
    misnumbered = [(n, entry) for n, entry in enumerate(log.entries) if entry.number != n + 1]
    # `Q1.1` and `Q1a` may be meant as parts of Q1.
    is_part = re.compile(r"\.[0-9]|[a-z]").match
    is_unsure = (
        not e.prompt_label or is_part(log.document.text, e.marker[1]) for _, e in misnumbered
    )
    if log.unheaded or any(is_unsure) or _would_change_the_entries(log):
        return None
    edits: list[Edit] = []
    for index, entry in misnumbered:
        respelt = _respelling(log, entry, index + 1) if index in wrong else ()
        edits += respelt or [Edit(entry.digits, str(index + 1))]
    # If an entry is pasted text, the right numbers are others, also outside that text.
    return Fix(tuple(edits), safe=not log.maybe_pasted)


def _would_change_the_entries(log: Log) -> bool:
    """Whether other headings might count as the entries under the new numbers."""
    document, bare = log.document, re.compile(_BARE_AFTER_RULE)
    for number, entry in enumerate(log.entries, 1):
        label = entry.prompt_label or loose_prompt_label(document, entry.heading[1])
        if label and not means_prompt(document[label.span]):
            return True  # Under a translated label, a heading is an entry only by its number.
        for heading in bare.finditer(document.text, entry.prompt[0], entry.end):
            may_be_in_prompt = heading.start() < entry.prompt[1] or not entry.answer_is_sure
            has_effect = may_be_in_prompt or (
                int(heading["digits"]) == number + 1 and loose_prompt_label(document, heading.end())
            )
            if has_effect and not document.in_code(heading.start()):
                return True
    # The next number in a fence makes that fence look left open, unless that entry is in sight.
    start = 0 if log.hidden else log.entries[-1].heading[0]
    return any(
        swallows(document, block, Entry.index_at(log.entries, block.start) + 2)
        for block in document.blocks
        if block.kind in ("fence", "html", "comment") and block.start > start
    )


def _respelling(log: Log, entry: Entry, number: int) -> tuple[Edit, ...]:
    """The edits that spell the heading right, with `number`. Empty if only its number is off."""
    document, start = log.document, entry.heading[0]
    line, right = document[entry.heading], entry_heading(entry.number)
    if line == right or (entry.level and line.rstrip("# \t").split() == right.split()):
        return ()
    if not entry.words:
        return (Edit((start, start + len(line.rstrip())), entry_heading(number)),)
    if entry.level == 3 and document[entry.marker] == f"Q{entry.number}":
        return ()
    hashes = start, start + len(line) - len(line.lstrip(" #\t\xa0"))
    return Edit(hashes, "### "), Edit(entry.marker, f"Q{number}")
