"""The model of a note that has no structure of its own."""

from research_lint.lint.core.convention import Model
from research_lint.lint.markdown.document import Document


class PlainNote(Model):
    def __init__(self, document: Document) -> None:
        self.document = document

    @property
    def kind(self) -> str:
        return "note"
