"""Finds where a log has a second reading, in which what was read as structure is verbatim text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from research_lint.lint.conventions.log import labels
from research_lint.lint.conventions.log.model import Entry, Log, entry_heading
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document


def second_readings(log: Log) -> list[Span]:
    """The text that a second reading makes verbatim, as sorted, separate spans."""
    merged: list[Span] = []
    for start, end in sorted(_doubts(log)):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _doubts(log: Log) -> Iterator[Span]:
    document, entries = log.document, log.entries
    if log.hidden:
        yield log.hidden.block.start, document.body[1]
    if log.head.unread is not None:
        yield log.head.unread, log.head.end
    if log.late_context and log.head.part("context"):
        yield log.late_context.heading[0], log.late_context.end
    for index in log.maybe_pasted:
        # The paste may start anywhere in the entry before, in its prompt too.
        previous = entries[index - 1]
        is_empty = document.is_blank(previous.prompt[0], previous.end)
        yield previous.heading[0] if is_empty else previous.prompt[0], entries[index].end
    for entry in entries:
        label = entry.prompt_label
        if label and not label.exact:
            is_translated = not labels.means_prompt(document[label.span])
            if is_translated or labels.prompt_label(document, label.span[1]):
                yield label.span[0], entry.end
        if not entry.answer_is_sure:
            yield entry.prompt[0], entry.end
    for number, row in enumerate(log.rows, 1):
        cells = [document[cell] for cell in row.cells]
        is_in_turn = len(cells) == 2 and cells[0] == str(number)
        if row.span[0] > log.head.end and not (is_in_turn or re.fullmatch("`.+`", cells[-1])):
            yield row.span
    # After `CONTEXT`, several words may be a sentence of the answer.
    yield from (span for span in log.raw_sources if " " in document[span])


def pasted_entries(document: Document, entries: list[Entry]) -> frozenset[int]:
    """The indices of the entries that may be text that was pasted into an earlier entry."""
    numbers = [entry.number for entry in entries]
    if len(entries) > 2 and numbers[-1] == numbers[-2] and not _oddities(document, *entries[-3:-1]):
        numbers.pop()  # Two writers each added the next entry, as on two git branches.
    found = _interruptions(numbers)
    for index, (previous, entry) in enumerate(pairwise(entries), 1):
        counts_on = entry.number == previous.number + 1
        next_number = entries[index + 1].number if index + 1 < len(entries) else None
        # In 1, 2, 1, 4 the 4 counts the entry before it, which so has only a wrong number.
        starts_again = (
            entry.number < previous.number
            and entry.number <= index
            and next_number != previous.number + 2
        )
        if (
            starts_again
            or (counts_on and index - 1 in found)
            or _oddities(document, previous, entry) > 1
        ):
            found.add(index)
    return frozenset(found)


def _interruptions(numbers: list[int]) -> set[int]:
    """The indices of the runs after which the numbering resumes, as the 7 in 1, 2, 7, 3."""
    first_with: dict[int, int] = {}
    resumed_at = [0] * len(numbers)
    for index, number in enumerate(numbers):
        if number - 1 in first_with:
            resumed_at[first_with[number - 1]] = index
        first_with.setdefault(number, index)
    found, reach = set(), 0
    for index, resumed in enumerate(resumed_at):
        if index < reach:
            found.add(index)
        reach = max(reach, resumed)
    return found


def _oddities(document: Document, previous: Entry, entry: Entry) -> int:
    """How many things set an entry apart from the one before. One alone is plain drift."""
    exact = entry_heading(0), "**Prompt:**", "**Answer:**"
    spellings = zip(_form(document, entry), _form(document, previous), exact, strict=True)
    last_words = document.skip_space_back(previous.end)
    return sum(
        (
            entry.number != previous.number + 1,
            entry.separator is None,
            any(own not in usual for own, *usual in spellings),
            entry.answer_label is None,
            # The entry before breaks off here, or announces what follows.
            previous.answer_label is None or document.text.endswith((":", ":**"), 0, last_words),
            previous.answer_label is None
            and labels.exact_answer_label(document, *entry.answer) is not None,
        )
    )


def _form(document: Document, entry: Entry) -> tuple[str, str, str]:
    """How the heading and the labels are written, apart from the number and the words."""
    heading = document.text[entry.heading[0] : entry.digits[0]] + ("0 …" if entry.words else "0")
    prompt = document[entry.prompt_label.span] if entry.prompt_label else ""
    answer = document[entry.answer_label.span] if entry.answer_label else "**Answer:**"
    return heading, prompt, answer
