"""The text that a reader sees when Markdown is rendered."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from research_lint.lint.markdown.links import stock_parser

_TAG_NAME = re.compile(
    r"(?i)</?(a|abbr|b|br|cite|code|em|i|ins|kbd|mark|p|q|samp|small|span|strong|sub|sup|tt|u|var)"
    r"(?=[\s/>])"
)
_SHOWN_FOR_TAG = {"<br": " ", "<sup": "^"}


class RenderedBlock(NamedTuple):
    kind: Literal["paragraph", "item", "html"]
    """An item is a list's item or a table's cell. The text of `html` still has its tags."""
    text: str


def unescape(markdown: str) -> str:
    """Resolve backslash escapes and entities, as in a link's destination."""
    return unescapeAll(markdown)


def inline_text(markdown: str, *, keep_underscores: bool = False) -> str:
    """`keep_underscores` is for names such as `__init__`, which a parser reads as emphasis."""
    return _text_of(stock_parser().parseInline(markdown)[0], keep_underscores)


def rendered_blocks(markdown: str) -> Iterator[RenderedBlock]:
    for token in stock_parser().parse(markdown):
        if token.type == "inline":
            kind: Literal["item", "paragraph"] = "item" if token.level > 2 else "paragraph"
            yield RenderedBlock(kind, _text_of(token, keep_underscores=False))
        elif token.content:
            yield RenderedBlock(
                "html" if token.type == "html_block" else "paragraph", token.content
            )


def _text_of(inline: Token, keep_underscores: bool) -> str:
    """Only a closed tag of HTML's is markup. `Vec<T>` and `<never>` are the writer's words."""
    tokens = inline.children or []
    tags = (_TAG_NAME.match(t.content) for t in tokens if t.type == "html_inline")
    markup = {"br"} | {tag[1].lower() for tag in tags if tag and tag[0].startswith("</")}
    pieces = []
    for token in tokens:
        tag = _TAG_NAME.match(token.content) if token.type == "html_inline" else None
        if tag and tag[1].lower() in markup:
            pieces.append(_SHOWN_FOR_TAG.get(tag[0].lower(), ""))
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(" ")
        elif keep_underscores and "_" in token.markup:
            pieces.append(token.content or token.markup)
        else:
            pieces.append(token.content)
    return "".join(pieces)
