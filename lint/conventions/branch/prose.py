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
_QUOTED = [(pair[0], rf'{pair[0]}(?<![0-9]")[^{pair}\n]*{pair[1]}') for pair in _PAIRS]


class Prose(NamedTuple):
    text: str
    quote_lines: list[QuoteLine]
    quotes: list[Span]
    """The quotes that follow a Quote or Position label."""
    quoted: list[Span]
    """Any other words in quotation marks."""


def read_prose(document: Document) -> Prose:
    start, end = document.body
    # The patterns for labels start with a line end, so the one before the body is kept.
    head = max(start - 1, 0)
    body = mask(document.text, document.code)[head:end].replace("\xa0", " ")
    text = (" " * head + body).ljust(len(document.text))
    quote_lines = read_quote_lines(text, head, end)
    quotes = [
        span for line in quote_lines for span in line.quotes or [_unmarked_words(document, line)]
    ]
    text = mask(text, quotes)
    if positions := read_position_quotes(text, start, end)[0]:
        text = mask(text, positions)
        quotes = sorted(quotes + positions)
    if "`" in text:
        spans = code_spans(text, start, end)
        text = mask(text, (span for span in spans if text[slice(*span)].strip("`") != MARK))
    if "<" in text:
        text = mask(text, comments(text), " ")
    if instructions := [(m.start() + 1, m.end()) for m in _INSTRUCTION.finditer(text, start)]:
        text = mask(text, instructions, " ")
    # A search for one kind of mark is many times quicker than one for all.
    pairs = [pattern for opener, pattern in _QUOTED if opener in text]
    quoted = [match.span() for match in re.finditer("|".join(pairs), text)] if pairs else []
    return Prose(mask(text, quoted), quote_lines, quotes, quoted)


def _unmarked_words(document: Document, line: QuoteLine) -> Span:
    """Words after a Quote label are verbatim even where the quotation marks are missing."""
    start = min(document.skip_space(line.label.span[1]), line.end)
    return start, document.skip_space_back(line.end, start)
