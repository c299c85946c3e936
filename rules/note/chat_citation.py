"""A note has no citation markers from a chat product, which lead nowhere once it is exported.

These are ChatGPT's `cite`, `filecite`, `entity`, `url` and `image_group` markers, with or without
their invisible characters (`citeturn0search3`), its older `【21†L98-L106】` and
`:contentReference[oaicite:0]{index=0}`, and Gemini's `[cite: 3]` and `[cite_start]`. A file gets
one violation, with the count. Markers in code and in verbatim text are left alone.

Fix: unsafe. It removes the markers, and keeps an entity's name and a link's title. The claims are
then left with no sign that they had a source, so it is better to put the real links in.

Bad:

```markdown
A cache revalidates a stale response. citeturn0search3
```

Good:

```markdown
A cache revalidates a stale response ([RFC 9111](https://www.rfc-editor.org/rfc/rfc9111)).
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.core.convention import Note
from research_lint.lint.core.messages import plural, shown
from research_lint.lint.core.rule import Fix, Problem

_CITE = re.compile(r"cite(?:\ue202?turn|[:_\\])")
_JSON = re.compile(r'entity\["|image_group\{"')


def check(note: Note) -> Iterator[Problem]:
    text = note.model.document.text
    has_json = ("{" in text or "entity[" in text) and _JSON.search(text)
    if not ("\ue200" in text or "†" in text or has_json or _CITE.search(text)):
        return
    from research_lint.lint.conventions.note.citations import find_markers, removals
    from research_lint.lint.conventions.note.model import own_words

    if markers := find_markers(text, own_words(note.model)):
        first, count = markers[0].span, plural(len(markers), "chat citation marker")
        example = shown(re.sub("[\ue200-\ue202]", "", text[first[0] : first[1]]), 40)
        yield Problem(
            first,
            f"{count} ({example}), of no use outside the chat: link to the sources instead",
            Fix(tuple(removals(text, markers)), safe=False),
            about=f"markers: {len(markers)}",
        )
