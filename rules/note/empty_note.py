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

import re
from collections.abc import Iterator

from research_lint.lint.core.convention import Note
from research_lint.lint.core.rule import Problem

_RETURN_LINE = (
    r"(?:```\w*\n)?(?:research_saved:.*(?:\n[a-z_]+:.*)*+"
    r"|BRANCH:(?=.*FILE:|.*+\n++FILE:).*(?:\n++[A-Z][A-Z ]*+:.*)*+)(?:\n```)?"
)


def check(note: Note) -> Iterator[Problem]:
    if note.model.kind in ("log", "branch"):
        return
    document = note.model.document
    text, start = document.text, document.skip_comments(0)
    if start == len(text):
        yield Problem((0, 0), "the note is empty: write it, or delete the file", about="empty")
    elif text.startswith(("research_saved:", "BRANCH:", "```"), start):
        line = re.compile(_RETURN_LINE).match(text, start)
        if line and document.skip_comments(line.end()) == len(text):
            message = "the note holds only an agent's return line: the research was not saved"
            yield Problem(line.span(), message, about="empty")
