"""Turns a rule's problem into a violation: a line and column, an excerpt and an identity."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING

from research_lint.lint.core.rule import Problem, Rule
from research_lint.lint.core.spans import Span
from research_lint.lint.core.violation import Violation

if TYPE_CHECKING:
    from research_lint.lint.core.convention import Model
    from research_lint.lint.markdown.document import Document

_EXCERPT_WIDTH = 160


def to_violation(
    rule: Rule,
    problem: Problem,
    path: str,
    document: "Document | None" = None,
    units: list[Span] | None = None,
) -> Violation:
    severity = "warning" if problem.doubtful else rule.severity
    violation = Violation(
        rule.id, rule.name, severity, path, problem.message, identity=problem.about
    )
    if problem.fix:
        violation = violation._replace(
            fix="safe" if problem.fix.safe else "unsafe", change=problem.fix
        )
    if isinstance(problem.at, str) or document is None:
        return violation
    (start, end), (line_start, line_end) = problem.at, document.line_at(problem.at[0])
    end = min(end, line_end)
    first = line_start if start - line_start < _EXCERPT_WIDTH - 40 else start - 40
    excerpt = document.text[first : min(line_end, first + _EXCERPT_WIDTH)]
    return violation._replace(
        line=document.line_number(start),
        column=start - line_start + 1,
        end_column=end - line_start + 1,
        excerpt=excerpt,
        excerpt_column=first - line_start + 1,
        identity=problem.about or _identity(document, start, units or []),
    )


def _identity(document: "Document", offset: int, units: list[Span]) -> str:
    """The words of the line, and of the first line of the entry or finding that holds it."""
    return _words(document, *_unit_start(units, offset), offset)


def other_identities(model: "Model", violation: Violation) -> Iterator[str]:
    """Its identity if another heading opened its entry or finding.

    Where a quote or an answer holds a heading, releases differ on which one that is, and a baseline
    that an earlier one wrote must still match.
    """
    document, units = model.document, model.units()
    offset = document.line_starts[(violation.line or 1) - 1] + (violation.column or 1) - 1
    if violation.identity != _identity(document, offset, units):
        return
    start = min([offset, *_unit_start(units, offset)])
    doubts = model.maybe_verbatim()
    for doubt in _unit_start(doubts, start) or _unit_start(doubts, offset):
        yield _words(document, offset)
        start = min([start, doubt, *_unit_start(units, doubt)])
    headings = re.compile(r"(?m)^ {0,3}(?:#|\*\*)").finditer(document.text, start, offset)
    yield from (_words(document, heading.start(), offset) for heading in headings)


def _unit_start(units: list[Span], offset: int) -> list[int]:
    """The start of the one of `units` that holds `offset`, if any does."""
    index = bisect_right(units, (offset + 1, -1))
    return [units[index - 1][0]] if index and offset < units[index - 1][1] else []


def _words(document: "Document", *offsets: int) -> str:
    lines = (document.line_at(at) for at in offsets)
    return "\n".join(" ".join(document.text[a : min(b, a + 500)].split()) for a, b in lines)
