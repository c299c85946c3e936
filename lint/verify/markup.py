"""Removes markup that is found in quotes and in plain files alike."""

import html
import re

from research_lint.lint.verify.text import ITEM, PARAGRAPH, RAISED, SEAM

_STRUCK = re.compile(r"(?<!~)~~(?=\S)[^~]{1,1000}(?<=\S)~~(?!~)|<(del|s|strike)>[^<]*</\1>")
_TAG = re.compile(r"<(/?[A-Za-z][\w:.-]*+)[^<>]*>|<!\[CDATA\[|\]\]>")
_MARK_FOR_TAG = {"p": PARAGRAPH, "t": PARAGRAPH, "li": ITEM, "td": ITEM, "br": ITEM, "sup": RAISED}
_REST = re.compile(
    r"(?::[a-z:]{1,20}:)?(?<!`)`(?P<label>[^`<>]{1,200}?)\s<[^`<>]{1,500}>`_{0,2}"
    r"|:[a-z:]{1,20}:`(?:~(?:\w+\.)*|!)?(?P<target>[^`]{1,200})`"
    r"|(?<!`)`(?P<reference>[^`]{1,200})`__?(?!\w)"
    r"|:(?P<colon>:)(?=\s|\Z)"
    r"| ?\[(?:#\w*|\*|[0-9]+)\]_"
)


def without_struck_text(text: str) -> str:
    return _STRUCK.sub(" ", text)


def without_tags(text: str) -> str:
    """For XML and for scraps of HTML. Whole pages go to a real parser."""
    text = _TAG.sub(lambda tag: _MARK_FOR_TAG.get(tag[1], SEAM), without_struck_text(text))
    return html.unescape(text)


def without_rest(text: str) -> str:
    """Without the roles, links and footnote marks of reStructuredText."""
    return _REST.sub(lambda match: match[match.lastgroup] if match.lastgroup else "", text)
