"""The anchors that GitHub gives to a page: those of its headings, and those written in HTML."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from unicodedata import category

from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.links import stock_parser

if TYPE_CHECKING:
    from markdown_it.token import Token

_MARKUP = re.compile(r"[\[<&\\_]")
_NOT_A_WORD = re.compile(r"[^\w\- ]")
_HTML_ANCHOR = r"""(?i)\s(?:id|name)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))"""
# Not GitHub's, but most site generators let a heading end in `{#name}`.
_CUSTOM_ANCHOR = r"\{:? ?#([^\s{}]++)"


def slug(heading: str) -> str:
    """The anchor of a heading's Markdown text."""
    if _MARKUP.search(heading):
        heading = _shown_text(stock_parser().parseInline(heading)[0])
    return _slug_of_text(heading)


def anchors(document: Document) -> dict[int, str]:
    """The anchor of each top-level heading, by its offset. A repeated one is numbered."""
    headings = [block for block in document.blocks if block.level]
    names = _numbered(slug(block.text) for block in headings)
    return {block.start: name for block, name in zip(headings, names, strict=True)}


def all_anchors(document: Document) -> set[str]:
    """Those of nested headings and of HTML too, in lower case. This takes a full parse."""
    tokens = stock_parser().parse(document[document.body])
    headings = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "heading_open"]
    found = set(_numbered(_slug_of_text(_shown_text(heading)) for heading in headings))
    for heading in headings:
        found.update(re.findall(_CUSTOM_ANCHOR, heading.content))
    parts = (part for token in tokens for part in token.children or [token])
    for html in (part.content for part in parts if part.type.startswith("html_")):
        found.update(map("".join, re.findall(_HTML_ANCHOR, html)))
        titles = re.findall(r"(?is)<h[1-6]\b[^<>]*+>((?:(?!</?h[1-6]).)*+)</h", html)
        found.update(slug(title.strip()) for title in titles)
    return {name.lower() for name in found}


def _shown_text(inline: "Token") -> str:
    return "".join(t.content for t in inline.children or () if t.type in ("text", "code_inline"))


def _slug_of_text(text: str) -> str:
    # GitHub keeps combining marks, such as the vowels of Hindi and Thai, which `\w` leaves out.
    kept = _NOT_A_WORD.sub(lambda c: c[0] if category(c[0])[0] == "M" else "", text.lower())
    return kept.replace(" ", "-")


def _numbered(slugs: Iterable[str]) -> Iterator[str]:
    repeats: dict[str, int] = {}
    for first in slugs:
        name = first
        while name in repeats:
            repeats[first] += 1
            name = f"{first}-{repeats[first]}"
        repeats[name] = 0
        yield name
