"""A context source is one code span, with any pipe in it escaped.

The logger looks for the backticks, and a bare pipe cuts the cell even inside them. The
template's own `<url-or-path>` is no source.

Fix: safe to add backticks or escape a pipe. Unsafe where a link's text would go.

Bad:

```markdown
| 1 | https://example.com/oauth |
```

Good:

```markdown
| 1 | `https://example.com/oauth` |
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log.model import Log
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Fix, Problem, replace
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import code_spans
from research_lint.lint.markdown.tables import escape_pipes

_MORE_THAN_A_SOURCE = r"(?i)`|\]\(|\A[*(\[]|\A_.*_\Z|\\[_*]| \(|://\S*\s|\A(?:-+|none|n/a)\Z"


def check(log: Log) -> Iterator[Problem]:
    for row in log.sound_rows:
        cell = row.cells[1]
        source = log.document[cell]
        if not source.strip("` \t"):
            yield Problem(row.span, "an empty source: expected a URL or a path in backticks")
        elif source.strip("` \t") in ("<url-or-path>", "<url>"):
            yield Problem(cell, "the template's placeholder: expected a URL or a path")
        elif not _is_one_code_span(source):
            message = f"expected the source alone, in backticks, found {shown(source)}"
            yield Problem(cell, message, _in_backticks(cell, source))
        elif "|" in source and (escaped := escape_pipes(source)) != source:
            message = "a bare pipe cuts the cell, also inside backticks: expected `\\|`"
            yield Problem(cell, message, replace(cell, escaped))


def _is_one_code_span(source: str) -> bool:
    if source.count("`") == 2:
        return source[0] == source[-1] == "`"
    return code_spans(source) == [(0, len(source))]


def _in_backticks(cell: Span, source: str) -> Fix | None:
    if link := re.fullmatch(r"\[([^\[\]]*)\]\(([^\s`]+)\)", source):
        return replace(cell, f"`{link[2]}`", safe=link[1].strip("`") in ("", link[2]))
    if re.search(_MORE_THAN_A_SOURCE, source):
        return None
    autolink = re.fullmatch(r"<(\w+://[^<>]+)>", source)
    return replace(cell, f"`{autolink[1] if autolink else source}`")
