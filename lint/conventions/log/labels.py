"""Finds an entry's heading marker and its Prompt and Answer labels.

A *loose* label is a raw keyword such as `PROMPT`, has a full-width colon, or is another word, such
as `**Question:**` or `**Frage:**`. It shows nothing by itself, so it counts only in a heading that
is known to be an entry from its place.
"""

import re
from typing import NamedTuple

from research_lint.lint.core.spans import Span, holds
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import Label, code_spans, is_exact, label_pattern

MARKER = r"(?P<marker>(?i:Q|Question)[ \t]?[#.-]?(?P<digits>[0-9]{1,9}))(?![0-9])"

# Few logs need these, so they are compiled on first use.
_PROMPT = (
    rf"(?m)(?P<whole>#{{1,6}}[ \t]+[*_]*(?i:Prompt)[*_:]*(?=[ \t]*$)|{label_pattern('Prompt')})"
)
_NEAR_ANSWER = (
    r"(?m)\n {0,3}(?P<whole>(?P<heading>#{1,6})[ \t]+[*_]*(?i:Answer|Response)[*_:]*(?=[ \t]*$)|"
    + label_pattern("Answer|Response|Reply|Assistant|(?<=[*_])A(?=[*_]*:)")
    + ")"
)
_WORD = r"[^\s!-@\[-`{-~：]{1,24}+"
_LOOSE = (
    rf"(?P<whole>(?P<em>\*\*|__){_WORD}(?: {_WORD}){{0,2}}(?: ?[:：] ?(?P=em)|(?P=em) ?[:：])"
    rf"|{_WORD} ?(?::(?!\S)|：)|(?:PROMPT|ANSWER)(?!\S)|#{{4,6}} {_WORD}(?![^\n]))"
)
_ANSWER_WITH_REMARK = r"\n {0,3}(?P<whole>[*_]+(?i:Answer)\b.*)"
_EXACT_ANSWER = re.compile(r"\n(\*\*Answer:\*\*|__Answer:__)")


class AnswerLabel(NamedTuple):
    label: Label | None
    is_loose: bool = False
    is_sure: bool = True
    """False if it may be the prompt's or the answer's own words."""
    rival: Span | None = None
    """Another line that could be the label."""


def prompt_label(document: Document, heading_end: int) -> Label | None:
    """The Prompt label that follows a heading, with at most comments between."""
    start = document.skip_comments(heading_end)
    if document.text.startswith("**Prompt:**", start):
        return Label((start, start + len("**Prompt:**")), True)
    match = re.compile(_PROMPT).match(document.text, start)
    return Label(match.span("whole"), is_exact(match["whole"], "Prompt")) if match else None


def loose_prompt_label(document: Document, heading_end: int) -> Label | None:
    match = re.compile(_LOOSE).match(document.text, document.skip_comments(heading_end))
    is_prompt = match and word(match["whole"]) not in ("a", "answer", "response", "reply")
    return Label(match.span("whole"), False) if match and is_prompt else None


def word(label: str) -> str:
    """The label in lower case, without its markup."""
    return label.strip("*_#:： \t").lower()


def means_prompt(label: str) -> bool:
    return word(label) in ("prompt", "question")


def stands_alone(document: Document, label: Span) -> bool:
    return document.is_blank(label[1], document.line_at(label[0])[1])


def exact_answer_label(document: Document, start: int, end: int) -> Span | None:
    while label := _EXACT_ANSWER.search(document.text, start, end):
        if not _is_hidden(document, label.start(1)):
            return label.span(1)
        start = label.end()
    return None


def near_answer_label(document: Document, prompt: Span, end: int) -> AnswerLabel:
    """The label that ends the prompt whose own label is at `prompt`, where none is exact."""
    start = prompt[1]
    near = _lines(document, _NEAR_ANSWER, start, end)
    loose = [match.span("whole") for match in _lines(document, rf"\n{_LOOSE}", start, end)]
    known = [span for span in loose if word(document[span]) in ("answer", "response", "reply")]
    within_a_line = _within_a_line(document, start, end)
    if near:
        best = max(near, key=_likeness)
        exact_spelling, *signs = _likeness(best)
        found = AnswerLabel(Label(best.span("whole"), exact_spelling), is_sure=any(signs))
    elif within_a_line:
        found = AnswerLabel(Label(within_a_line[0], False), is_sure=False)
    elif known:
        # `ANSWER IN ENGLISH` is a prompt's words, unless the prompt has a raw keyword too.
        is_sure = (
            document[known[0]] != "ANSWER"
            or document[prompt] == "PROMPT"
            or stands_alone(document, known[0])
        )
        found = AnswerLabel(Label(known[0], False), True, is_sure)
    else:
        return _translated(document, prompt, loose)
    assert found.label
    label = found.label.span
    rivals = [
        *(match.span("whole") for match in near),
        *known,
        *within_a_line,
        *(match.span("whole") for match in _lines(document, _ANSWER_WITH_REMARK, start, end)),
    ]
    if stands_alone(document, prompt) and not stands_alone(document, label):
        rivals += [span for span in loose if stands_alone(document, span)]
    rival = min((span for span in rivals if span[0] != label[0]), default=None)
    return found._replace(is_sure=False, rival=rival) if rival else found


def _translated(document: Document, prompt: Span, loose: list[Span]) -> AnswerLabel:
    """The one label of unknown meaning that is laid out like the prompt's, if there is one."""
    is_alone = stands_alone(document, prompt)
    alike = [span for span in loose if stands_alone(document, span) == is_alone]
    if means_prompt(document[prompt]):
        # After an English label, `Example:` or `**Note:** …` is part of the prompt.
        alike = [span for span in alike if is_alone and document.text[span[0]] in "*_"]
    if len(alike) == 1:
        return AnswerLabel(Label(alike[0], False), is_loose=True, is_sure=False)
    return AnswerLabel(None)


def _lines(document: Document, pattern: str, start: int, end: int) -> list[re.Match[str]]:
    matches = re.compile(pattern).finditer(document.text, start, end)
    return [match for match in matches if not _is_hidden(document, match.start("whole"))]


def _within_a_line(document: Document, start: int, end: int) -> list[Span]:
    labels = _lines(document, r"(?P<whole>\*\*Answer:\*\*)", start, end)
    code = code_spans(document.text, start, end) if labels else []
    return [label.span() for label in labels if not holds(code, label.start())]


def _is_hidden(document: Document, offset: int) -> bool:
    """Text in code or in a comment is no label."""
    return document.in_code(offset) or document.in_comment(offset)


def _likeness(match: re.Match[str]) -> tuple[bool, bool, bool]:
    """How surely a line is the label: `Response: 200 OK` may well be the prompt's own words."""
    label = match["whole"]
    return (
        is_exact(label, "Answer"),
        bool(match["em"] or match["heading"]),
        "nswer" in label.lower(),
    )
