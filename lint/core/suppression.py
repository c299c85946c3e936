"""Suppression comments, as the rule that audits them sees them."""

from typing import TYPE_CHECKING, NamedTuple

from research_lint.lint.core.spans import Span

if TYPE_CHECKING:
    from research_lint.lint.markdown.document import Document


class Suppression(NamedTuple):
    span: Span
    covers: Span
    names: dict[str, frozenset[str]]
    """Each name as it is written, with the IDs that it stands for."""
    names_span: Span
    has_remark: bool
    used: set[str]


class Audit(NamedTuple):
    """The comments of a file, after the rules in `ran` have run."""

    document: "Document"
    suppressions: list[Suppression]
    ran: frozenset[str]
