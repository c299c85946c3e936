"""An entry closes every code fence and HTML block that it opens.

One that is left open swallows the entries after it, up to the end of the file or until a later
answer's fence happens to close it. The other rules still check those entries, but no fix there is
safe.

Fix: none. Only the writer knows where the block should end.

Bad:

````markdown
```sh
curl -d grant_type=refresh_token https://example.com/token
````

Good:

````markdown
```sh
curl -d grant_type=refresh_token https://example.com/token
```
````
"""

from collections.abc import Iterator

from research_lint.lint.conventions.log.model import MOST_RECOVERIES, Log
from research_lint.lint.core.rule import Problem


def check(log: Log) -> Iterator[Problem]:
    for count, (block, first) in enumerate(log.open_blocks):
        hides = "any entry added after it" if first is None else f"Q{first}"
        if block.kind == "fence":
            what, remedy = "code fence", f"a closing {block.text} line"
        else:
            what, remedy = "HTML block", "it closed, and a blank line after it,"
        message = (
            f"this {what} is left open and hides {hides}: expected {remedy} before the entry ends"
        )
        # What the last one hides was never read, so a baseline skips it only until that changes.
        about = f"{block.end - block.start} characters unread" if count == MOST_RECOVERIES else ""
        yield Problem(log.document.line_at(block.start), message, about=about)
