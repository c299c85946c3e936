"""Decides which headings are entries. Answers are full of rules, headings and labels."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.log import head, labels
from research_lint.lint.conventions.log.gaps import Gap, gap_before
from research_lint.lint.conventions.log.model import Entry
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import Label
from research_lint.lint.markdown.outline import Block

HEADING = re.compile(rf" *#*[^\S\n]*[*_]*{labels.MARKER}[*_:.)# \t\xa0]*(?P<words>.*)")
_FALSE_HEADING = re.compile(rf"\s*\n((?:#+\xa0?|\*\*){labels.MARKER}.*)")


def find_entries(document: Document) -> tuple[list[Entry], list[Gap], int, Span | None]:
    """The entries, the gap after each, where the log ends, and the previous content after that."""
    candidates, end, previous_content = _find_headings(document)
    entries, gaps = _choose(document, candidates)
    gaps = [*gaps[1:], gap_before(document, end)] if entries else []
    for entry, gap in zip(entries, gaps, strict=True):
        entry.end = max(gap.text_end, entry.prompt[0])
    return entries, gaps, end, previous_content


def _find_headings(document: Document) -> tuple[list[tuple[Entry, Gap]], int, Span | None]:
    found: list[tuple[Entry, Gap]] = []
    any_labelled = False
    for block in _headings(document):
        if match := HEADING.match(document.text, block.start):
            gap = gap_before(document, block.start)
            label = labels.prompt_label(document, block.end)
            found.append((Entry(block, match, gap.separator, label), gap))
            any_labelled = any_labelled or bool(
                label or labels.loose_prompt_label(document, block.end)
            )
        elif (block.level, block.text.lower()) == (2, "previous content") and (
            not any_labelled or gap_before(document, block.start).separator
        ):
            return found, block.start, (block.end, document.body[1])
    return found, document.body[1], None


def _headings(document: Document) -> Iterator[Block]:
    """The headings, with a `###Q2` or `**Q2**` that stands where an entry would start."""
    for block in document.blocks:
        if block.kind == "heading":
            yield block
        if (
            (line := _FALSE_HEADING.match(document.text, block.end))
            and (block.kind in ("rule", "setext") or head.QA.fullmatch(block.text))
            and labels.prompt_label(document, line.end())
        ):
            yield Block("heading", *line.span(1))


def _choose(
    document: Document, candidates: list[tuple[Entry, Gap]]
) -> tuple[list[Entry], list[Gap]]:
    """A heading with a Prompt label is an entry. Any other is one only by its place."""
    labelled_numbers = {entry.number for entry, _ in candidates if _says_prompt(document, entry)}
    loose_labels: set[str] = set()
    entries: list[Entry] = []
    gaps = []
    skipped = None
    for entry, gap in candidates:
        if not entry.prompt_label:
            previous = entries[-1] if entries else None
            last_number = previous.number if previous else 0
            is_due = entry.number == last_number + 1 and (
                entry.number not in labelled_numbers or _says_prompt(document, entry)
            )
            is_placed = _stands_like_an_entry(document, entry, previous)
            label = labels.loose_prompt_label(document, entry.heading[1])
            written = document[label.span] if label else ""
            continues_a_list = skipped is not None and entry.number == skipped.number + 1
            if not label or (continues_a_list and written not in loose_labels):
                is_labelled = False
            elif previous is None:
                is_labelled = is_due or is_placed
            elif written in loose_labels:
                is_labelled = is_due or entry.separator is not None
            else:
                # A Q1 after other entries starts a list of questions.
                is_known = _says_prompt(document, entry) and entry.number > 1
                is_labelled = is_placed and (is_due or is_known)
            if is_labelled:
                entry.prompt_label, entry.prompt_is_loose = label, True
                loose_labels.add(written)
                labelled_numbers.add(entry.number)
            elif not (is_due and is_placed and not gap.rows):
                skipped = entry
                continue
        entries.append(entry)
        gaps.append(gap)
        skipped = None
    return entries, gaps


def _says_prompt(document: Document, entry: Entry) -> bool:
    if entry.prompt_label:
        return True
    label = labels.loose_prompt_label(document, entry.heading[1])
    return label is not None and labels.means_prompt(document[label.span])


def _stands_like_an_entry(document: Document, entry: Entry, previous: Entry | None) -> bool:
    if previous:
        # `### Q3 2024` after a rule is an answer's text, unless the entries are all written so.
        is_unlabelled = not previous.prompt_label or previous.prompt_is_loose
        return bool(entry.separator and (not entry.words or (previous.words and is_unlabelled)))
    block, comments_start = document.block_before(entry.heading[0])
    if not block or not document.is_blank(block.end, comments_start):
        return False
    return bool(entry.separator or head.QA.fullmatch(block.text))


def read_answer_labels(document: Document, entries: list[Entry]) -> None:
    confirmed: set[str] = set()
    for index, entry in enumerate(entries):
        prompt = entry.prompt_label.span if entry.prompt_label else entry.heading
        if exact := labels.exact_answer_label(document, prompt[1], entry.end):
            entry.answer_label = Label(exact, True)
        else:
            near = labels.near_answer_label(document, prompt, entry.end)
            entry.answer_label, entry.answer_is_loose = near.label, near.is_loose
            entry.answer_is_sure, entry.answer_rival = near.is_sure, near.rival
        if entry.prompt_is_loose:
            if document[prompt] in confirmed or _is_confirmed(document, entries, index):
                confirmed.add(document[prompt])
            else:
                entry.prompt_label, entry.prompt_is_loose = None, False


def _is_confirmed(document: Document, entries: list[Entry], index: int) -> bool:
    """Whether a loose label is the prompt's, unlike `**Date:**` or a quarter's `**Revenue:**`."""
    entry = entries[index]
    assert entry.prompt_label
    label = entry.prompt_label.span
    if labels.means_prompt(document[label]):
        return True
    if "**Prompt:**" in document[entry.prompt]:
        return False
    return (
        index == 0
        or (index + 1 < len(entries) and entries[index + 1].number == entry.number + 1)
        or (entry.answer_label is not None and labels.stands_alone(document, label))
    )
