"""A note has text, and that text is more than the line that an agent returns to its caller.

An agent that is cut off leaves an empty file. One that mixes up its two outputs saves its return
line (`research_saved:…` or `BRANCH: … FILE: …`) in place of its research. Comments are not text.
An empty log or branch file is reported by the rules of its own kind.

Fix: none.

Bad:

```markdown
research_saved:.research/sections/01-2-core-concepts/research.md
```

Good:

```markdown
A cache revalidates a stale response with a conditional request.
```
"""

from collections.abc import Iterator

from research_lint.lint.core.convention import Note
from research_lint.lint.core.rule import Problem


def check(note: Note) -> Iterator[Problem]:
    if note.model.kind in ("log", "branch"):
        return
    from research_lint.lint.conventions.note.model import stand_in

    if span := stand_in(note.model.document):
        message = (
            "the note holds only an agent's return line: the research was not saved"
            if span[1]
            else "the note is empty: write it, or delete the file"
        )
        yield Problem(span, message, about="empty")
