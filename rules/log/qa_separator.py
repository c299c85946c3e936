"""A `---` with a blank line before it stands between entries.

The logger ends an answer there. Right under a line of text, `---` turns that line into a heading.
The last entry needs none.

Fix: safe. Unsafe before an entry that may be pasted text (see L6).

Bad:

```markdown
***

### Q2
```

Good:

```markdown
---

### Q2
```
"""

from collections.abc import Iterator

from research_lint.lint.conventions.log.model import SEPARATOR, Log, Separator
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, insert, replace


def check(log: Log) -> Iterator[Problem]:
    document = log.document
    for entry in log.entries[1:]:
        separator = entry.separator
        if not entry.prompt_label:
            continue
        if separator is None:
            fix = Fix((document.new_block(entry.heading[0], SEPARATOR),))
            yield Problem(
                entry.heading, f"no separator before Q{entry.number}: expected `---`", fix
            )
        elif separator.underlines:
            yield _underline(separator)
        elif not separator.dashes:
            after_blank = document.is_blank(*document.line_at(separator.span[0] - 1))
            fix = replace(separator.span, SEPARATOR if after_blank else f"\n{SEPARATOR}")
            yield Problem(
                separator.span, f"expected `---`, found {shown(document[separator.span])}", fix
            )
    if log.last_separator and log.last_separator.underlines:
        yield _underline(log.last_separator)


def _underline(separator: Separator) -> Problem:
    message = "this `---` turns the line above into a heading: expected a blank line before it"
    return Problem(separator.span, message, insert(separator.span[0], "\n"))
