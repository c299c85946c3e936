"""An entry closes every code fence and HTML block that it opens.

One that is left open swallows the entries after it, up to the end of the file or until a later
answer's fence happens to close it. L6 to L8 stay quiet about what follows.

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

from research_lint.lint.conventions.log.model import Log
from research_lint.lint.core.rule import Problem


def check(log: Log) -> Iterator[Problem]:
    if not log.hidden:
        return
    block, first = log.hidden
    hides = "any entry added after it" if first is None else f"Q{first}"
    if block.kind == "fence":
        what, remedy = "code fence", f"a closing {block.text} line"
    else:
        what, remedy = "HTML block", "it closed, and a blank line after it,"
    message = f"this {what} is left open and hides {hides}: expected {remedy} before the entry ends"
    yield Problem(log.document.line_at(block.start), message)
