"""Respells a finding's label."""

import re

from research_lint.lint.conventions.branch.quotes import LINE_START
from research_lint.lint.core.messages import shown
from research_lint.lint.core.rule import Problem, replace
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import Label


def misspelt_label(
    document: Document, label: Label, right: str, *, fixable: bool = True
) -> Problem:
    start, end = label.span
    found = document[label.span]
    if not re.compile(LINE_START).fullmatch(document.text, document.line_at(start)[0] - 1, start):
        # With no space before the label, a line break could change what a `*` or `"` there means.
        fixable = fixable and document.text[start - 1].isspace()
        fix = replace((document.skip_space_back(start), end), f"\n{right}") if fixable else None
        return Problem(label.span, f"expected `{right}` at the start of a line", fix)
    fix = replace(label.span, right) if fixable else None
    return Problem(label.span, f"expected `{right}`, found {shown(found)}", fix)
