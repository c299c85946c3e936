"""The model of a note that has no structure of its own."""

import re

from research_lint.lint.core.convention import Model
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import code_spans, mask

_RETURN_LINE = (
    r"(?:```\w*\n)?(?:research_saved:.*(?:\n[a-z_]+:.*)*+"
    r"|BRANCH:(?=.*FILE:|.*+\n++FILE:).*(?:\n++[A-Z][A-Z ]*+:.*)*+)(?:\n```)?"
)


class PlainNote(Model):
    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def kind(self) -> str:
        return "note"


def own_words(model: Model) -> str:
    """The text of any note, with its code and all that may be verbatim masked."""
    text = mask(model.document.text, model.document.code)
    for spans in code_spans(text), model.verbatim(), model.maybe_verbatim():
        text = mask(text, spans)
    return text


def stand_in(document: Document) -> Span | None:
    """What a note with no content has instead: an agent's return line, or the empty span."""
    text, start = document.text, document.skip_comments(0)
    if start == len(text):
        return 0, 0
    line = re.compile(_RETURN_LINE).match(text, start) if text[start] in "rB`" else None
    return line.span() if line and document.skip_comments(line.end()) == len(text) else None
