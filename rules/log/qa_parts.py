"""An entry has `**Prompt:**` and then `**Answer:**`, each with text.

The logger splits an entry at those two labels, and loses what it can't place. The raw keywords
`PROMPT` and `ANSWER`, other words such as `**Question:**`, translations and the template's own
placeholders are all reported. A bare `Q<n>` heading that stands where the next entry would, with no
label under it, is a warning: it may be an answer's own heading.

Fix: safe for a label's spelling. Unsafe for a translation, and where the line may be the prompt's
or the answer's own words, as when two lines could be the label.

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

from research_lint.lint.conventions.log.labels import means_prompt
from research_lint.lint.conventions.log.model import Entry, Log
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Edit, Fix, Problem, replace
from research_lint.lint.core.spans import trim
from research_lint.lint.markdown.inline import Label

_PLACEHOLDERS = ("<prompt text>", "<answer text>", "<their prompt text>", "<the AI's answer text>")


def check(log: Log) -> Iterator[Problem]:
    document = log.document
    loose_fix = _loose_fix(log)
    for entry in log.entries:
        if not entry.prompt_label:
            found = document.text[entry.heading[1] : min(entry.end, entry.heading[1] + 200)]
            message = (
                f"Q{entry.number} has no `**Prompt:**` right after its heading: expected that, "
                f"if it is an entry, found {shown(found, 30) if found.strip() else 'nothing'}"
            )
            yield Problem(entry.heading, message, doubtful=True)
            continue
        if not (entry.prompt_label.exact and entry.answer_label and entry.answer_label.exact):
            yield from _wrong_labels(log, entry, entry.prompt_label, loose_fix)
        if not entry.answer_label:
            continue
        for part, label, text in (
            ("prompt", entry.prompt_label, entry.prompt),
            ("answer", entry.answer_label, entry.answer),
        ):
            if not (words := document[text].strip()):
                yield Problem(label.span, f"Q{entry.number} has an empty {part}: expected its text")
            elif words in _PLACEHOLDERS:
                message = f"the template's placeholder: expected the {part} of Q{entry.number}"
                yield Problem(trim(document.text, *text), message)


def _loose_fix(log: Log) -> Fix | None:
    """A loose label marks an entry partly because the others are like it, so all change at once."""
    edits = []
    for entry in log.entries:
        if entry.prompt_label and entry.prompt_is_loose:
            if not entry.answer_label and not means_prompt(log.document[entry.prompt_label.span]):
                return None  # Nothing shows that the word means "prompt".
            answer = _wrong_answer_label(log, entry)
            edits.append(Edit(entry.prompt_label.span, "**Prompt:**"))
            edits += answer.fix.edits if answer and answer.fix else ()
    return Fix(tuple(edits))


def _wrong_labels(
    log: Log, entry: Entry, prompt: Label, loose_fix: Fix | None
) -> Iterator[Problem]:
    answer, about_answer = _wrong_answer_label(log, entry), f"Q{entry.number} answer"
    message = f"expected `**Prompt:**`, found {shown(log.document[prompt.span])}"
    if entry.prompt_is_loose:
        # Other words for both labels have one cause, so the entry gets one violation.
        if answer:
            message += f". Also {answer.message}"
        elif not entry.answer_label:
            message += f". Also {_no_answer(log, entry)}"
        yield Problem(entry.heading, f"Q{entry.number}: {message}", loose_fix)
        return
    if not prompt.exact:
        yield Problem(prompt.span, message, replace(prompt.span, "**Prompt:**"))
    if answer:
        yield answer._replace(about=about_answer) if entry.answer_is_loose else answer
    elif not entry.answer_label:
        yield Problem(entry.heading, _no_answer(log, entry), about=about_answer)


def _wrong_answer_label(log: Log, entry: Entry) -> Problem | None:
    if not entry.answer_label or entry.answer_label.exact:
        return None
    document, label, rival = log.document, entry.answer_label.span, entry.answer_rival
    found = document[label]
    if found == "**Answer:**":
        return Problem(label, "expected `**Answer:**` at the start of a line")
    message = f"expected `**Answer:**`, found {shown(found)}"
    if rival:
        line = document.line_number(rival[0])
        message += f". If {shown(document[rival], 30)} on line {line} is the label, change that one"
        if "answer" in document[rival].lower() and "answer" not in found.lower():
            return Problem(label, message)
    return Problem(label, message, replace(label, "**Answer:**"))


def _no_answer(log: Log, entry: Entry) -> str:
    buried = log.document.text.find("\n**Answer:**", *entry.prompt)
    unclear = re.compile(r"(?im)^(?:[^\w\n]|_)*+answer\b.*").search(
        log.document.text, *entry.prompt
    )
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
