"""The anchors that GitHub gives to a page: those of its headings, and those written in HTML."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from unicodedata import category

from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.links import parse_blocks, parts_of

GITHUB_PREFIX = "user-content-"
"""GitHub puts this before each anchor in the page, and a link works with it or without."""

_MARKUP = re.compile(r"[\[<\\_]|&#?\w+;")
_NOT_A_WORD = re.compile(r"[^\w\- ]")
_HTML_ANCHOR = r"""(?i)\s(?:id|name)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))"""
_HTML_HEADING = r"(?is)<h[1-6]\b[^<>]*+>((?:(?!</?h[1-6]).)*+)</h"
# Not GitHub's, but most site generators let a heading end in `{#name}`.
_CUSTOM_ANCHOR = r"\{:? ?#([^\s{}]++)"


def slug(heading: str, references: dict[str, Any] | None = None) -> str:
    """The anchor of a heading's Markdown text."""
    if _MARKUP.search(heading):
        parts = parts_of(heading, references or {})
        heading = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
    # GitHub keeps combining marks, such as the vowels of Hindi and Thai, which `\w` leaves out.
    kept = _NOT_A_WORD.sub(lambda c: c[0] if category(c[0])[0] == "M" else "", heading.lower())
    return kept.replace(" ", "-")


def anchors(document: Document) -> dict[int, str]:
    """The anchor of each top-level heading, by its offset. A repeated one is numbered."""
    headings = [block for block in document.blocks if block.level]
    names = _numbered(slug(block.text) for block in headings)
    return {block.start: name for block, name in zip(headings, names, strict=True)}


def all_anchors(document: Document) -> set[str]:
    """Those of nested headings and of HTML too. This takes a full parse."""
    references: dict[str, Any] = {}
    blocks = parse_blocks(document[document.body], references)
    headings = [block.content for block in blocks if block.type == "heading"]
    found = set(_numbered(slug(heading, references) for heading in headings))
    found.update(re.findall(_CUSTOM_ANCHOR, "\n".join(headings)))
    for kind, content in (block for block in blocks if "<" in block.content):
        parts = [] if kind == "html_block" else parts_of(content, references)
        inline = [part.content for part in parts if part.type == "html_inline"]
        for html in [content] if kind == "html_block" else inline:
            found.update(map("".join, re.findall(_HTML_ANCHOR, html)))
            found.update(slug(title.strip()) for title in re.findall(_HTML_HEADING, html))
    return found


def _numbered(slugs: Iterable[str]) -> Iterator[str]:
    repeats: dict[str, int] = {}
    for first in slugs:
        name = first
        while name in repeats:
            repeats[first] += 1
            name = f"{first}-{repeats[first]}"
        repeats[name] = 0
        yield name
