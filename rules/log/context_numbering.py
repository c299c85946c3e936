"""Context rows are numbered 1, 2, 3…

The logger confirms each source by its number.

Fix: safe.

Bad:

```markdown
| 3 | `docs/login.md` |
```

Good:

```markdown
| 2 | `docs/login.md` |
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log.model import Log
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem
from research_lint.rules.log._numbering import breaks


def check(log: Log) -> Iterator[Problem]:
    sound = {row.span for row in log.sound_rows}
    cells = [row.cells[0] if row.span in sound else None for row in log.rows]
    written = [log.document[cell] if cell else "" for cell in cells]
    wrong = [n for n, cell in enumerate(cells) if cell and written[n] != str(n + 1)]
    if not wrong:
        return
    numbers = [int(text) if re.fullmatch("0|[1-9][0-9]{0,8}", text) else None for text in written]
    # Words in the first cell may be the source itself.
    only_numbers = all(re.fullmatch(r"(?:[\W_]*[0-9]+[\W_]*)?", written[n]) for n in wrong)
    edits = tuple(Edit(cell, str(n + 1)) for n in wrong if (cell := cells[n]))
    fix = Fix(edits) if only_numbers else None
    for index in breaks(numbers):
        if cell := cells[index]:
            found = shown(written[index]) if written[index] else "an empty cell"
            yield Problem(cell, f"expected row number {index + 1}, found {found}", fix)
