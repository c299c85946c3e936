"""Searches the writer's own words: not quotes, code, frontmatter or the Sources list."""

import re

from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.spans import Span, holds

Hints = dict[bytes, list[bytes]]
"""Phrases, by their last word."""


def hints(phrases: str) -> Hints:
    """`phrases` are in lower case, with commas between them."""
    by_last_word: Hints = {}
    for words in map(bytes.split, phrases.encode().split(b",")):
        by_last_word.setdefault(words[-1], []).append(b" ".join(words) + b" ")
    return by_last_word


def search(
    branch: Branch, pattern: str, hints: Hints, *, least: int = 1, skip_blockquotes: bool = False
) -> list[Span]:
    """Where `pattern`, matches, or the named group of it that does.

    Every match starts on a line with at `least` that many of the `hints`. Only those lines are
    searched, which is many times quicker, and most files never need the pattern compiled.
    """
    document, prose, letters = branch.document, branch.prose, branch.letters
    lines: dict[Span, int] = {}
    for word in branch.words.intersection(hints):
        for phrase in hints[word]:
            at = letters.find(phrase)
            while at >= 0:
                line = document.line_at(at)
                lines[line] = lines.get(line, 0) + 1
                at = letters.find(phrase, at + 1)
    hinted = sorted(line for line, count in lines.items() if count >= least)
    if not hinted:
        return []
    compiled, listed = re.compile(pattern, re.M), [source.span for source in branch.sources.entries]
    first_finding = branch.findings[0].heading.start if branch.findings else len(prose)
    spans = []
    for start, end in hinted:
        is_blockquote = start > first_finding and prose.startswith(">", start)
        if holds(listed, start) or (skip_blockquotes and is_blockquote):
            continue
        # With the next line too, for a phrase that was wrapped.
        match = compiled.search(prose, start, document.line_at(document.after_line(end))[1])
        if match and match.start() <= end:
            spans.append(match.span(match.lastgroup or 0))
    return spans


def one_per_line(branch: Branch, spans: list[Span]) -> list[Span]:
    by_line = {branch.document.line_number(span[0]): span for span in reversed(spans)}
    return sorted(by_line.values())
