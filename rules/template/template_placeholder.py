"""None of the placeholders of a note's template is left in it.

A placeholder is text in `{…}`, `[…]` or `<…>` in the template that is no link, task box, HTML or
code. Nor is a short tag such as `[P]` or `[US1]`, or one that the template tells writers to use.
Other brackets in a note are text, and so is a placeholder in code or in a comment.

Fix: none.

Bad:

```markdown
{What is still unknown.}
```

Good:

```markdown
Whether the CDN honours `stale-if-error`.
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.template import template_of
from research_lint.lint.core.convention import Note
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem


def check(note: Note) -> Iterator[Problem]:
    template = template_of(note.file)
    if not template or not template.placeholders:
        return
    from research_lint.lint.conventions.template.placeholders import first_words
    from research_lint.lint.conventions.template.reader import placeholders_in

    document, reported = note.model.document, 0
    if template.first_words.isdisjoint(first_words(document.text)):
        return
    for span in placeholders_in(note.model, template.placeholders):
        if reported < (reported := document.line_number(span[0])):
            message = f"the template's placeholder {shown(document[span])} is still here"
            yield Problem(span, f"{message}: fill it in")
