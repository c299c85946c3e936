"""Reads `<!-- research-lint: ignore … -->` comments, and tells which violations they cover."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain

from research_lint.lint.config.selection import rules_named
from research_lint.lint.core.convention import Model
from research_lint.lint.core.rule import Fix, Problem, Rule
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.core.suppression import Audit, Suppression
from research_lint.lint.markdown.document import Document

_OURS = r"<!--[ \t]*research-lint:(?P<body>.*)-->"
_BETWEEN_NAMES = r"[ \t]*,[ \t]*|[ \t]+(?=[A-Z][0-9]+\b)"
_DIRECTIVE = rf"[ \t]*ignore(?P<file>-file)?[ \t]+(?P<names>\w(?:[\w-]|(?:{_BETWEEN_NAMES})\w)*)"


_Problems = list[tuple[Rule, Problem]]


def suppress(
    model: Model,
    problems: _Problems,
    ran: Sequence[Rule],
    auditors: Sequence[Rule],
    rules: Sequence[Rule],
) -> tuple[_Problems, list[Fix | None]]:
    """The problems that no comment covers, and the fixes of the others.

    Last, the `auditors` judge the comments themselves, by what the rules in `ran` found.
    """
    comments = _Comments(model.document, model.units(), model.verbatim(), rules)
    audit = Audit(model.document, comments.comments, frozenset(rule.id for rule in ran))
    kept, suppressed = [], []
    audited = ((rule, problem) for rule in auditors for problem in rule.check(audit))
    for rule, problem in chain(problems, audited):
        if not isinstance(problem.at, str) and comments.cover(rule.id, problem.at[0]):
            suppressed.append(problem.fix)
        else:
            kept.append((rule, problem))
    return kept, suppressed


class _Comments:
    def __init__(
        self, document: Document, units: list[Span], verbatim: list[Span], rules: Sequence[Rule]
    ) -> None:
        ends = dict(units)
        found = (re.compile(_OURS).fullmatch(document.text, *span) for span in document.comments)
        self.comments = [
            _read(document, comment, ends, rules)
            for comment in found
            if comment and not holds(verbatim, comment.start())
        ]
        whole = 0, len(document.text) + 1
        self._for_file = [comment for comment in self.comments if comment.covers == whole]
        self._local = [comment for comment in self.comments if comment.covers != whole]
        self._longest = max((c.covers[1] - c.covers[0] for c in self._local), default=0)

    def cover(self, rule: str, offset: int) -> bool:
        """Whether a comment covers `rule` at `offset`. Those that do are marked as used."""
        first = bisect_right(self._local, offset - self._longest - 1, key=_start)
        near = self._local[first : bisect_right(self._local, offset, key=_start)]
        covering = [
            comment
            for comment in self._for_file + near
            if offset < comment.covers[1] and any(rule in ids for ids in comment.names.values())
        ]
        for comment in covering:
            comment.used.add(rule)
        return bool(covering)


def _start(comment: Suppression) -> int:
    return comment.covers[0]


def _read(
    document: Document, comment: re.Match[str], unit_ends: dict[int, int], rules: Sequence[Rule]
) -> Suppression:
    directive = re.compile(_DIRECTIVE).match(document.text, *comment.span("body"))
    if directive and directive["file"]:
        covers = 0, len(document.text) + 1
    else:
        following = document.skip_comments(document.after_line(comment.end()))
        start, end = document.line_at(document.skip_space(following))
        covers = start, unit_ends.get(start, end + 1)
    if not directive:
        return Suppression(comment.span(), covers, {}, comment.span("body"), False, set())
    names = {name: rules_named(name, rules) for name in re.findall(r"[\w-]+", directive["names"])}
    has_remark = not document.is_blank(directive.end(), comment.end("body"))
    return Suppression(comment.span(), covers, names, directive.span("names"), has_remark, set())
