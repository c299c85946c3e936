"""The anchors that GitHub gives to headings."""

import re
from collections import Counter

from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.links import stock_parser

_MARKUP = re.compile(r"[\[<&\\_]")
_DROPPED = re.compile(r"[^\w\- ]")


def slug(heading: str) -> str:
    """The anchor of a heading's Markdown text."""
    if _MARKUP.search(heading):
        tokens = stock_parser().parseInline(heading)[0].children or ()
        heading = "".join(t.content for t in tokens if t.type in ("text", "code_inline"))
    return _DROPPED.sub("", heading.lower()).replace(" ", "-")


def anchors(document: Document) -> dict[int, str]:
    """The anchor of each top-level heading, by its offset. A repeated one is numbered."""
    seen: Counter[str] = Counter()
    found = {}
    for block in document.blocks:
        if block.level:
            name = slug(block.text)
            found[block.start] = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1
    return found
