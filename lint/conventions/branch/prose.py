"""Separates the writer's own words from code, quotes, comments and the template's instructions."""

import re
from typing import NamedTuple

from research_lint.lint.conventions.branch.model import QuoteLine
from research_lint.lint.conventions.branch.quotes import read_position_quotes, read_quote_lines
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import code_spans, comments, mask

_INSTRUCTION = re.compile(
    r"\n(?:\((?:Continue\s+for\s+all\s+findings|If\s+no\s+conflicts\s+found)"
    r"(?:[^()\n]|\n(?![\n#]))*\)"
    r"|[*_](?:Where\s+sources\s+disagree|S-prefixed\s+IDs)\b"
    r"(?:.|\n(?=[^\n#*-])){0,400}?[*_](?=[ \t]*$))",
    re.M,
)
_PAIRS = ('""', "“”", "„“", "„”", "””", "«»", "»«", "‹›", "「」", "『』")
_QUOTED = "|".join(rf'{pair[0]}(?<![0-9]")[^{pair}\n]*{pair[1]}' for pair in _PAIRS)


class Prose(NamedTuple):
    text: str
    quote_lines: list[QuoteLine]
    quotes: list[Span]
    """Those that a Quote or Position label announces."""
    quoted: list[Span]
    """Any other words in quotation marks."""


def read_prose(document: Document) -> Prose:
    start, end = document.body
    # Labels are found by the line end before them, which the first line lacks.
    text = mask(mask(document.text, document.code), [(0, max(start - 1, 0))], " ")
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    quote_lines = read_quote_lines(text, max(start - 1, 0), end)
    quotes = [
        span for line in quote_lines for span in line.quotes or [_unmarked_words(document, line)]
    ]
    text = mask(text, quotes)
    if positions := list(read_position_quotes(text, start, end)):
        text = mask(text, positions)
        quotes = sorted(quotes + positions)
    if "`" in text:
        spans = code_spans(text, start, end)
        text = mask(text, (span for span in spans if document[span].strip("`") != MARK))
    if "<" in text:
        text = mask(text, comments(text), " ")
    if instructions := [(m.start() + 1, m.end()) for m in _INSTRUCTION.finditer(text, start)]:
        text = mask(text, instructions, " ")
    has_marks = '"' in text or not text.isascii()
    quoted = [m.span() for m in re.compile(_QUOTED).finditer(text, start)] if has_marks else []
    return Prose(mask(text, quoted), quote_lines, quotes, quoted)


def _unmarked_words(document: Document, line: QuoteLine) -> Span:
    """Words after a Quote label are verbatim even where the quotation marks are missing."""
    start = min(document.skip_space(line.label.span[1]), line.end)
    return start, document.skip_space_back(line.end, start)
