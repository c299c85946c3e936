"""A branch file opens with valid YAML frontmatter that has the seven keys.

The synthesizer reads `branch` and `question` as text, the four counts as whole numbers, and takes
only a file whose `status` is `complete`. Other keys are allowed.

Fix: safe to take off a fence around the whole file, add a count that can be computed, unquote a
number, respell `Complete` or `completed`, and quote a value that YAML would misread. Unsafe to take
off a fence with chat around it, since the chat goes too.

Bad:

```markdown
sources_cited: "4"
```

Good:

```markdown
sources_cited: 4
```
"""

import json
import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.conventions.branch.template import KEYS, PLACEHOLDER
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem, insert, replace
from research_lint.lint.markdown.frontmatter import Field, Frontmatter, read_yaml

_TYPE_NAMES = {"seq": "a list", "map": "a mapping", "bool": "true or false", "timestamp": "a date"}


def check(branch: Branch) -> Iterator[Problem]:
    document, frontmatter = branch.document, branch.frontmatter
    if wrapper := document.wrapper:
        # Baselines know the fences that had chat or no closer as frontmatter that is absent.
        is_bare = not wrapper.has_chat and wrapper.after[0] < wrapper.after[1]
        about = "fence" if is_bare else "absent"
        yield wrapper.problem(document.text, "the frontmatter's `---`", about)
    if frontmatter is None:
        yield _absent(branch)
        return
    if not document.frontmatter_closed:
        message = "the frontmatter is never closed: expected `---` after its last key"
        yield Problem(document.line_at(frontmatter.span[0] - 1), message, about="unclosed")
    elif frontmatter.error:
        fix = _quoting(branch, frontmatter)
        for offset, why in (frontmatter.error, *frontmatter.later_errors):
            hint = ". Put the value in quotation marks" if fix else ""
            if re.match(r'\w+: +".*["\\].*"', document[document.line_at(offset)]):
                hint = '. Between double quotation marks, write `\\"` for `"` and `\\\\` for `\\`'
            message = f"the frontmatter is not valid YAML: {why}{hint}"
            yield Problem((offset, offset + 1), message, fix)
    else:
        yield from _keys(branch, frontmatter)
        return
    # The other fields are still checked. A key that couldn't be read isn't missing.
    for problem in _keys(branch, frontmatter):
        if not (problem.about and re.search(rf"\b{problem.about}\b", document.text)):
            yield problem._replace(fix=None)


def _absent(branch: Branch) -> Problem:
    document = branch.document
    if misplaced := re.search(r"(?m)^branch:", document.text):
        message = (
            "the frontmatter must come first in the file, between two `---` lines and in no fence"
        )
        return Problem(misplaced.span(), message, about="absent")
    found = "the file is empty" if branch.is_empty else "no frontmatter"
    message = f"{found}: expected the keys {', '.join(KEYS)} between two `---` lines"
    return Problem(document.line_at(0), message, about="absent")


def _quoting(branch: Branch, frontmatter: Frontmatter) -> Fix | None:
    """Quote each plain value that holds `: `, if that is all that is wrong."""
    text, start = branch.document[frontmatter.span], frontmatter.span[0]
    value = re.compile(r"(?m)^(\w+:[ \t]+)([^\s\"'\[{|>&*!#](?:(?! #).)*?)(?=[ \t]*$)")
    edits = [
        Edit((start + match.start(2), start + match.end(2)), _quoted(match[2]))
        for match in value.finditer(text)
        if ": " in f"{match[2]} "
    ]
    quoted = value.sub(lambda m: m[1] + _quoted(m[2]) if ": " in f"{m[2]} " else m[0], text)
    try:
        return Fix(tuple(edits)) if edits and not read_yaml(quoted, 0).error else None
    except LimitError:
        return None


def _quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _keys(branch: Branch, frontmatter: Frontmatter) -> Iterator[Problem]:
    seen = set()
    for field in frontmatter.fields:
        if field.key not in KEYS:
            continue
        if field.key in seen:
            yield Problem(
                field.key_span,
                f"`{field.key}` is repeated, and YAML keeps only the last: expected it once",
            )
        elif problem := _wrong_value(branch, field):
            yield problem
        seen.add(field.key)
    for key in KEYS:
        if key in seen:
            continue
        count = branch.counts.get(key)
        value = {"branch": '"<name>"', "question": '"<text>"', "status": "complete"}.get(
            key, "<count>"
        )
        line = f"{key}: {value if count is None else count}"
        fix = None if count is None else _addition(branch, frontmatter, key, line)
        opener = branch.document.line_at(frontmatter.span[0] - 1)
        yield Problem(opener, f"the frontmatter has no `{key}`: expected `{line}`", fix, key)


def _addition(branch: Branch, frontmatter: Frontmatter, key: str, line: str) -> Fix | None:
    """Put the key where the template has it."""
    later = KEYS[KEYS.index(key) :]
    offsets = [field.key_span[0] for field in frontmatter.fields if field.key in later]
    text = branch.document.text
    if any(text[field.key_span[0] - 1] != "\n" for field in frontmatter.fields):
        return None
    return insert(min(offsets, default=frontmatter.span[1]), f"{line}\n")


def _wrong_value(branch: Branch, field: Field) -> Problem | None:
    written = branch.document[field.span]
    fix = None
    if field.key == "status":
        if field.value == "complete":
            return None
        expected = "`complete`"
        if field.value.lower() in ("complete", "completed"):
            fix = replace(field.span, written.replace(field.value, "complete"))
    elif field.key in ("branch", "question"):
        if field.type == "str" and field.value.strip():
            return None
        expected = "text in quotation marks"
        if field.type != "null" and field.value == written != "":
            fix = replace(field.span, _quoted(written))
    else:
        # YAML reads `010` as 8.
        if field.type == "int" and field.value == str(field.number):
            return None
        expected = "a whole number" if field.number is None else f"the plain number {field.number}"
        if field.number is not None and written.strip("\"'") == field.value:
            fix = replace(field.span, str(field.number))
    if PLACEHOLDER.search(written):
        return None
    found = shown(written) if written else "nothing"
    read_as = (
        f", which YAML reads as {_TYPE_NAMES[field.type]}" if field.type in _TYPE_NAMES else ""
    )
    message = f"`{field.key}`: expected {expected}, found {found}{read_as}"
    return Problem(field.span if written else field.key_span, message, fix)
