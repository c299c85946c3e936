"""Finds an entry's heading marker and its Prompt and Answer labels."""

import re

from research_lint.lint.core.spans import holds
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import (
    Label,
    code_spans,
    is_exact,
    label_pattern,
)

MARKER = r"(?P<marker>(?i:Q|Question)[ \t]?[#.-]?(?P<digits>[0-9]{1,9}))(?![0-9])"
_PROMPT_HEADING = r"#{1,6}[ \t]+[*_]*(?i:Prompt)[*_:]*(?=[ \t]*$)"
_PROMPT = re.compile(rf"(?P<whole>{_PROMPT_HEADING}|{label_pattern('Prompt')})", re.M)
_EXACT_ANSWER = re.compile(r"\n(\*\*Answer:\*\*|__Answer:__)")
_NEAR_ANSWER = (
    r"(?m)\n {0,3}(?P<whole>(?P<heading>#{1,6})[ \t]+[*_]*(?i:Answer|Response)[*_:]*(?=[ \t]*$)|"
    + label_pattern("Answer|Response|Reply|Assistant|(?<=[*_])A(?=[*_]*:)")
    + ")"
)


def prompt_label(document: Document, heading_end: int) -> Label | None:
    """The Prompt label that follows a heading, with at most comments between."""
    match = _PROMPT.match(document.text, document.skip_comments(heading_end))
    return Label(match.span("whole"), is_exact(match["whole"], "Prompt")) if match else None


def answer_label(document: Document, start: int, end: int) -> tuple[Label | None, bool]:
    """The label that ends a prompt, and whether no other line could be meant."""
    text = document.text
    for match in _EXACT_ANSWER.finditer(text, start, end):
        if not _is_hidden(document, match.start(1)):
            return Label(match.span(1), True), True
    near = [
        match
        for match in re.compile(_NEAR_ANSWER).finditer(text, start, end)
        if not _is_hidden(document, match.start("whole"))
    ]
    if near:
        best = max(near, key=_likeness)
        has_rival = sum(_likeness(match) == _likeness(best) for match in near) > 1
        exact, *signs = _likeness(best)
        return Label(best.span("whole"), exact), any(signs) and not has_rival
    spans = code_spans(text, start, end)
    for match in re.finditer(r"\*\*Answer:\*\*", text[start:end]):
        offset = start + match.start()
        if not _is_hidden(document, offset) and not holds(spans, offset):
            return Label((offset, start + match.end()), False), False
    return None, False


def _is_hidden(document: Document, offset: int) -> bool:
    """A label in code or in a comment is none."""
    return document.in_code(offset) or document.in_comment(offset)


def _likeness(match: re.Match[str]) -> tuple[bool, bool, bool]:
    """How surely a line is the label: `Response: 200 OK` may well be the prompt's own words."""
    label = match["whole"]
    return (
        is_exact(label, "Answer"),
        bool(match["em"] or match["heading"]),
        "nswer" in label.lower(),
    )
