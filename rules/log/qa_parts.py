"""An entry has `**Prompt:**` and then `**Answer:**`, each with text.

The logger splits an entry at those two labels, and loses what it can't place. A bare `Q<n>` heading
that stands where the next entry would, with no Prompt label, is a warning: it may be an answer's
own heading.

Fix: safe for a label's spelling. Unsafe where the line may be the prompt's own words.

Bad:

```markdown
**Response:**

In an HttpOnly cookie.
```

Good:

```markdown
**Answer:**

In an HttpOnly cookie.
```
"""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log.model import Entry, Log
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem, replace
from research_lint.lint.markdown.inline import Label


def check(log: Log) -> Iterator[Problem]:
    document = log.document
    for entry in log.readable_entries:
        if not entry.prompt_label:
            found = document.text[entry.heading[1] : min(entry.end, entry.heading[1] + 200)]
            message = (
                f"Q{entry.number} has no `**Prompt:**` right after its heading: expected that, "
                f"if it is an entry, found {shown(found, 30) if found.strip() else 'nothing'}"
            )
            yield Problem(entry.heading, message, doubtful=True)
            continue
        if not entry.prompt_label.exact:
            yield _misspelt(log, entry.prompt_label, "**Prompt:**", safe=True)
        if not entry.answer_label:
            if not log.hidden or log.hidden.block.start >= entry.end:
                yield Problem(
                    entry.heading, _no_answer(log, entry), about=f"Q{entry.number} answer"
                )
            continue
        if not entry.answer_label.exact:
            yield _misspelt(log, entry.answer_label, "**Answer:**", entry.answer_label_certain)
        if document.is_blank(*entry.prompt):
            yield Problem(
                entry.prompt_label.span, f"Q{entry.number} has an empty prompt: expected its text"
            )
        if document.is_blank(*entry.answer):
            yield Problem(
                entry.answer_label.span, f"Q{entry.number} has an empty answer: expected its text"
            )


def _misspelt(log: Log, label: Label, right: str, safe: bool) -> Problem:
    found = log.document[label.span]
    if found == right:
        return Problem(label.span, f"expected `{right}` at the start of a line")
    message = f"expected `{right}`, found {shown(found)}"
    return Problem(label.span, message, replace(label.span, right, safe=safe))


def _no_answer(log: Log, entry: Entry) -> str:
    buried = log.document.text.find("\n**Answer:**", *entry.prompt)
    unclear = re.compile(r"(?im)^[\W_]*+answer\b.*").search(log.document.text, *entry.prompt)
    if buried < 0 and unclear:
        return f"expected `**Answer:**` in Q{entry.number}, found {shown(unclear[0], 30)}"
    if buried < 0:
        return (
            f"Q{entry.number} has no answer: expected `**Answer:**` and its text after the prompt"
        )
    return (
        f"Q{entry.number} has its `**Answer:**` inside a code block, on line "
        f"{log.document.line_number(buried + 1)}: close the prompt's code fence before it"
    )
