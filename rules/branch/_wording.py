"""Searches the writer's own words: not quotes, code, frontmatter or the Sources list."""

import re

from research_lint.lint.conventions.branch.hints import Topic
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.core.spans import Span, holds

_REACH = 80
WORD = r"\b\w"


def search(
    branch: Branch, pattern: str, topic: Topic, opener: str = "", *, skip_blockquotes: bool = False
) -> list[Span]:
    """Where `pattern` matches, or the named group of it that does.

    It is tried where `opener` matches, at or shortly before one of the topic's hints. Without an
    `opener`, it is tried at the start of each hint's line.
    """
    if topic not in branch.hints:
        return []
    document, prose, hints = branch.document, branch.prose, branch.hints[topic]
    if opener:
        openers = re.compile(opener).finditer
        starts = {m.start() for at in hints for m in openers(prose, max(at - _REACH, 0), at + 1)}
    else:
        starts = {document.line_at(at)[0] for at in hints}
    compiled = re.compile(f"(?m){pattern}")
    spans: list[Span] = []
    for start in sorted(starts):
        is_new = not spans or start >= spans[-1][1]
        if is_new and (match := compiled.match(prose, start)):
            spans.append(match.span(match.lastgroup or 0))
    if not spans:
        return []
    listed = [source.span for source in branch.sources.entries]
    first_finding = branch.findings[0].heading.start if branch.findings else len(prose)

    def is_skipped(at: int) -> bool:
        is_blockquote = at > first_finding and prose.startswith(">", document.line_at(at)[0])
        return holds(listed, at) or (skip_blockquotes and is_blockquote)

    return [span for span in spans if not is_skipped(span[0])]


def one_per_line(branch: Branch, spans: list[Span]) -> list[Span]:
    by_line = {branch.document.line_number(span[0]): span for span in reversed(spans)}
    return sorted(by_line.values())
