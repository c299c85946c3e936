"""Which files could be ours, told from the path and a search of the bytes, with no parser loaded.

A hit here only earns a file its parse: the readers have the last word.
"""

from typing import TYPE_CHECKING, NamedTuple

from research_lint.lint.core.spans import Span

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document

Kind = str


class Unreadable(NamedTuple):
    """A file that no reader can be given."""

    at: Span | str
    reason: str
    is_ours: bool
    document: "Document | None" = None
