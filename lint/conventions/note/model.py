"""The model of a note that has no structure of its own."""

from research_lint.lint.core.convention import Model
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import code_spans, mask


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
