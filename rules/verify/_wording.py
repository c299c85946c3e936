"""The parts of messages that several rules share."""

from collections.abc import Iterator, Mapping

from research_lint.lint.conventions.branch.evidence import CheckedBranch, CheckedQuote, Flaw
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem


def closest_note(quote: CheckedQuote) -> str:
    """A sentence to end a message with. Empty if no source comes close."""
    if quote.finders:
        return f"S{quote.finders[0]} has it, but the Quote line names S{quote.named}"
    if quote.nearest is None:
        return ""
    number, search = quote.nearest
    if search.out_of_order:
        return f"S{number} has its parts, but not in this order"
    return f"Closest in S{number}, with [-the quote's-] and {{+its+}} words: {search.closest}"


def flaw_problems(checked: CheckedBranch, messages: Mapping[Flaw, str]) -> Iterator[Problem]:
    """One problem for each quote that has any of these flaws, with the first one's message."""
    for quote in checked.quotes:
        if quote.fairest:
            number, search = quote.fairest
            if flaw := next((flaw for flaw in messages if flaw in search.flaws), None):
                # The lock records a flaw without the source's word.
                word = f" ({shown(search.flaws[flaw])})" if search.flaws[flaw] else ""
                message = messages[flaw].format(source=f"S{number}", word=word)
                yield Problem(quote.span, message, about=quote.identity)
