"""Finds links with their positions, which markdown-it-py's tokens lack."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from research_lint.lint.core import limits
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.outline import pieces

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ABSOLUTE = r"<?(?:[A-Za-z][A-Za-z0-9+.-]*+:|//)"
# Every place where a destination could start. It may be on the next line, inside a block quote.
_DESTINATION = re.compile(
    rf"\][(:][ \t]*+(?:\n[ \t>]*+)?+(?![\s)]|\Z|{_ABSOLUTE})"
    r"(?=(?P<plain>[^\0- ()<\\&\x7f]{1,500}+)(?![^ \n)]))?"
)
_HTML_ADDRESS = r"""(?i)\b(?:href|src)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))"""
_LONGEST_DESTINATION = 4096
_PIECE_CHARACTERS = 30_000
_TAG = "researchlintlink"


class Link(NamedTuple):
    span: Span
    """The destination as it is written, without angle brackets."""
    address: str
    """The destination with Markdown's escapes and entities resolved. `%20` stays as it is."""


class TextBlock(NamedTuple):
    type: str
    """`heading`, `html_block`, or `inline` for any other text."""
    content: str


def find_links(
    document: Document, is_wanted: Callable[[Link], bool], *, with_unused: bool = True
) -> list[Link]:
    """The wanted links, images and definitions without a scheme that markdown-it-py renders.

    The full parser is slow, so it runs only if some text that looks like a link is wanted. Each
    such place gets a numbered tag, and is a link if its tag comes out in a destination.
    `with_unused` includes the definitions that no link refers to.
    """
    candidates = filter(is_wanted, link_candidates(document.text, *document.body))
    wanted = list(islice(candidates, limits.VIOLATIONS + 1))
    if len(wanted) > limits.VIOLATIONS:
        raise LimitError(f"more than {limits.VIOLATIONS:,} links need attention: split the file")
    if not wanted:
        return []
    tagged, done = [], document.body[0]
    for number, link in enumerate(wanted):
        tagged += [document.text[done : link.span[0]], f"{_TAG}{number}x"]
        done = link.span[0]
    tagged.append(document.text[done : document.body[1]])
    tags = (
        re.match(rf"{_TAG}([0-9]+)x", found)
        for found in _destinations("".join(tagged), with_unused)
    )
    rendered = {int(tag[1]) for tag in tags if tag}
    return [link for number, link in enumerate(wanted) if number in rendered]


def link_candidates(text: str, start: int, end: int) -> Iterator[Link]:
    """All that looks like a link without a scheme, in code and comments too."""
    for match in _DESTINATION.finditer(text, start, end):
        if match["plain"]:
            yield Link(match.span("plain"), match["plain"])
            continue
        # Only a destination with escapes or brackets is worth the import of the parser.
        from markdown_it.helpers import parseLinkDestination

        at = match.end()
        found = parseLinkDestination(text, at, min(end, at + _LONGEST_DESTINATION))
        if found.ok and found.str:
            is_angled = text[at] == "<"
            yield Link((at + is_angled, found.pos - is_angled), found.str)


def html_links(text: str) -> Iterator[Link]:
    """The values of `href` and `src` attributes that have no scheme."""
    from html import unescape

    for match in re.finditer(_HTML_ADDRESS, text) if "<" in text and "=" in text else ():
        group = match.lastindex or 0
        if not re.match(_ABSOLUTE, match[group]):
            yield Link(match.span(group), unescape(match[group]))


@cache
def stock_parser() -> "MarkdownIt":
    """The full parser, with the extensions that GitHub has."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 120}).enable(["table", "strikethrough"])


def parse_blocks(text: str, references: dict[str, Any]) -> list[TextBlock]:
    """Fills `references` too. Inline syntax takes most of the time, so it is left to `parts_of`."""
    parser, blocks = stock_parser(), []
    text = text.replace("\0", "\ufffd")
    # Tokens take hundreds of bytes for each character, so a long text is parsed piece by piece.
    for start, end in pieces(text, _PIECE_CHARACTERS):
        if end - start > limits.BLOCK_CHARACTERS:
            raise LimitError(
                f"a paragraph, list or table is longer than {limits.BLOCK_CHARACTERS:,} characters,"
                " so its links can't be checked"
            )
        tokens: list[Token] = []
        parser.block.parse(text[start:end], parser, {"references": references}, tokens)
        for index, token in enumerate(tokens):
            if token.type in ("inline", "html_block"):
                is_heading = token.type == "inline" and tokens[index - 1].type == "heading_open"
                blocks.append(TextBlock("heading" if is_heading else token.type, token.content))
    return blocks


def parts_of(inline: str, references: dict[str, Any]) -> list["Token"]:
    return stock_parser().parseInline(inline, {"references": references})[0].children or []


def _destinations(text: str, with_unused: bool) -> set[str]:
    references: dict[str, Any] = {}
    blocks = parse_blocks(text, references)
    # `[^1]: text` is a footnote on GitHub, and a definition to this parser.
    footnotes = {one["href"] for label, one in references.items() if label[0] == "^"}
    defined = {one["href"] for one in references.values() if one["href"].startswith(_TAG)}
    found = defined.copy() if with_unused else set()
    sign = "[" if defined - found - footnotes else _TAG
    for block in blocks:
        is_wanted = block.type != "html_block" and sign in block.content
        pending = parts_of(block.content, references) if is_wanted else []
        while pending:
            token = pending.pop()
            pending += token.children or ()
            found.add(str(token.attrs.get("href") or token.attrs.get("src") or ""))
    return found - footnotes
