"""A log's title is `# Research: <file name without extension>`.

The logger writes that title from the file's name, and drops any other when it rewrites the file.

Fix: safe if the title is missing, or is off only in case, word breaks or the extension. Otherwise
unsafe, since its words would go.

Bad:

```markdown
# Research: Auth.md
```

Good:

```markdown
# Research: auth
```
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from research_lint.lint.conventions.log.entries import HEADING
from research_lint.lint.conventions.log.model import Log, is_title_of, title_line
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace


def check(log: Log) -> Iterator[Problem]:
    document, title = log.document, log.head.title
    expected = title_line(log.file_name)
    can_be_written = expected.isprintable()
    if title is None:
        top = document.line_at(document.skip_space(document.body[0]))
        fix = Fix((document.new_block(top[0], expected),)) if can_be_written else None
        yield Problem(top, f"no title: expected `{expected}`", fix, about="title")
        return
    found = document[title.span]
    if found == expected:
        return
    if _plain(expected) in (_plain(found), _plain(f"{'#' * title.level} {title.text}")):
        return
    safe = is_title_of(title.text, log.file_name)
    may_be_an_entry = HEADING.match(document.text, title.start)
    fix = (
        replace(title.span, expected, safe=safe) if can_be_written and not may_be_an_entry else None
    )
    yield Problem(title.span, f"expected `{expected}`, found {shown(found)}", fix)


def _plain(line: str) -> list[str]:
    return normalize("NFC", re.sub(r"\\(?=[\W_])", "", line)).split()
