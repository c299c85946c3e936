"""A note has the frontmatter keys that its template requires, with values from its choices.

The setting `templates` names a note's template. There, a key is required if its value is a
placeholder or a list of choices such as `draft | final`, unless a comment above it or beside it
says "optional". A list that includes `…` allows any value, and a choice such as
`superseded by ADR-0123` allows any ending. Other keys, and keys in comments, are examples.

Fix: safe, where a key or a value is off only in letter case.

Bad:

```markdown
status: Final
```

Good:

```markdown
status: final
```
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from research_lint.lint.conventions.template import template_of
from research_lint.lint.core.convention import Note
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.messages import shown, some_of
from research_lint.lint.core.rule import Problem, replace

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document
    from research_lint.lint.markdown.frontmatter import Field


def check(note: Note) -> Iterator[Problem]:
    template = template_of(note.file)
    if not template or not template.keys:
        return
    from research_lint.lint.conventions.note.model import stand_in
    from research_lint.lint.conventions.template.fields import fields_of
    from research_lint.lint.conventions.template.placeholders import spelling

    document = note.model.document
    top = document.line_at(0)
    if document.frontmatter is None:
        required = [shown(name) for name, key in template.keys.items() if key.is_required]
        if required and not stand_in(document):
            message = f"no frontmatter: {template.name} requires {some_of(required, 10)}"
            yield Problem(top, message, about="frontmatter")
        return
    try:
        fields = fields_of(document)
    except LimitError as error:
        yield Problem(top, str(error), about="frontmatter")
        return
    others = {name.lower(): field for name, field in fields.items() if name not in template.keys}
    for name, key in template.keys.items():
        field = fields.get(name) or others.get(name.lower())
        if field and field.key != name:
            message = f"expected the key {shown(name)}, found {shown(field.key)}"
            yield Problem(field.key_span, message, replace(field.key_span, name))
        if not field or not field.value.strip():
            if key.is_required:
                found = "has no value" if field else "is missing"
                message = f"the key {shown(name)} {found}: {template.name} requires it"
                yield Problem(field.key_span if field else top, message, about=f"key {name}")
        elif key.choices and spelling(field.value) not in template.placeholders:
            yield from _check_choice(document, field, key.choices)


def _check_choice(
    document: "Document", field: "Field", choices: tuple[str, ...]
) -> Iterator[Problem]:
    value = field.value.strip()
    if field.type == "seq" or any(_is_choice(value, choice) for choice in choices):
        return
    meant = [choice for choice in choices if choice.lower() == value.lower()]
    written = document[field.span]
    is_plain = len(meant) == 1 and value in written
    fix = replace(field.span, written.replace(value, meant[0])) if is_plain else None
    expected = shown(meant[0]) if is_plain else f"one of {some_of(map(shown, choices), 10)}"
    yield Problem(field.span, f"{shown(field.key)} is {shown(value)}: expected {expected}", fix)


def _is_choice(value: str, choice: str) -> bool:
    """In `superseded by ADR-0123` or `blocked on {issue}`, the last part is an example."""
    fixed = re.match(r"(?:[^\s{<\[0-9]+ )+(?=[{<\[]|\S*(?:[0-9]{3}|NN|XX))", choice)
    return value == choice or bool(fixed and value.startswith(fixed[0]))
