"""The text that an HTML page shows."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_lint.lint.verify import limits
from research_lint.lint.verify.model import SourceError
from research_lint.lint.verify.plain import with_plain_strings
from research_lint.lint.verify.text import (
    ITEM,
    PARAGRAPH,
    RAISED,
    SEAM,
    Content,
    Reading,
    is_scant,
    mark_blank_lines,
)
from research_lint.lint.verify.walls import (
    MOST_LETTERS_ON_A_WALL,
    paywall_notice,
    wall_notice,
    wall_title,
)

_NEVER_SHOWN = frozenset(["script", "style", "iframe", "noembed", "noframes", "annotation"])
_STRUCK = frozenset(["del", "s", "strike"])
_PARAGRAPHS = (
    "address article aside blockquote caption center details dialog div dl fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend main menu nav ol p pre section summary "
    "table title ul"
)
_ITEMS = "dd dt li option td th tr"
# These may cut a word in two, as in `<b>un</b>safe`, and the halves are not words.
_TYPEFACES = "b em font i mark strong u wbr"
_TYPEFACE_EDGE = "\x04"
_LINE_BREAK_EDGE = "\x05"
_EDGES = {
    tag: edge
    for tags, edge in ((_PARAGRAPHS, PARAGRAPH), (_ITEMS, ITEM), (_TYPEFACES, _TYPEFACE_EDGE))
    for tag in tags.split()
} | {"br": _LINE_BREAK_EDGE}
# Two `<br>` in a row end a paragraph. Each has an edge before it and one after it.
_EMPTY_LINE = re.compile(rf"{_LINE_BREAK_EDGE * 2}\s*+{_LINE_BREAK_EDGE * 2}")
_PIECES_PER_CHUNK = 10_000
_FRAME = frozenset(["nav", "header", "footer", "aside", "title", "noscript", "button", "select"])
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_RAISING_STYLE = re.compile(r"(?i)vertical-align\s*:\s*super")
_NOTE_MARK = re.compile(r"\s*\[[^\[\]]{1,30}\]\s*")
_BARE_NOTE_MARK = re.compile(r"[\d\s,–*†‡-]{1,20}")
# A raised number after a short name or a number other than a year is an exponent: 10², km².
_BEFORE_A_NOTE_MARK = re.compile(r"(?:[^\W\d]{4}|\b(?:19|20)\d\d|[.,;:”\"])\s*\Z")
_EMPTY_APP = ", ".join(f"#{name}:empty" for name in ("root", "app", "__next", "__nuxt"))
_NOT_FREE = re.compile(r'(?i)"isAccessibleForFree"\s*:\s*"?false')


def read_html(html: bytes) -> Content:
    """`html` is in UTF-8."""
    if html.count(b"<") > limits.HTML_TAGS:
        raise SourceError(f"it has more than {limits.HTML_TAGS:,} tags")
    page = LexborHTMLParser(html)
    return Content(_readings(page), lambda: _doubt(page))


def _readings(page: LexborHTMLParser) -> Iterator[Reading]:
    yield Reading(_text(page, _is_hidden))
    yield Reading(_text(page, lambda node: _is_hidden(node) or _is_aside(node)))
    yield Reading(_text(page, _is_hidden, _generated_text))
    # A closed tab or a part that a script reveals looks the same as text that nobody ever sees.
    yield Reading(_text(page, lambda node: False), "the quote is only in a hidden part of the page")
    scripts = "\n".join(script.text() for script in page.css("script"))
    yield Reading(
        with_plain_strings(scripts), "the quote is only in the data of the page's scripts"
    )


def _doubt(page: LexborHTMLParser) -> str:
    for heading in filter(None, map(page.css_first, ("title", "h1"))):
        if notice := wall_title(heading.text()):
            return notice
    main = _text(page, lambda node: node.tag in _FRAME or _is_hidden(node))
    if is_scant(main, MOST_LETTERS_ON_A_WALL):
        if page.css_first("input[type=password i]"):
            return "the page looks like a login wall"
        if is_scant(main) or page.css_first(_EMPTY_APP):
            return "the page has next to no text: a script may build it, or it may need a login"
        if notice := wall_notice(_text(page, _is_hidden)):
            return notice
    if any(_NOT_FREE.search(data.text()) for data in page.css("script[type$=json]")):
        return "the page says that it is behind a paywall"
    return paywall_notice(main)


def _style(node: LexborNode) -> str:
    return node.attrs.get("style") or ""


def _is_hidden(node: LexborNode) -> bool:
    if node.tag == "template":
        return "shadowrootmode" not in node.attrs  # A declarative shadow root is shown.
    return "hidden" in node.attrs or bool(_HIDING_STYLE.search(_style(node)))


def _is_aside(node: LexborNode) -> bool:
    """What a person leaves out when quoting: a footnote's mark, a ruby reading, a decoration."""
    if node.tag in ("sup", "a") and _NOTE_MARK.fullmatch(node.text()):
        return True
    if node.tag == "sup":
        is_link = node.css_first("a") or (node.parent is not None and node.parent.tag == "a")
        follows_prose = node.prev and _BEFORE_A_NOTE_MARK.search(node.prev.text()[-10:])
        return bool(is_link or (follows_prose and _BARE_NOTE_MARK.fullmatch(node.text())))
    return node.tag in ("rt", "rp") or node.attrs.get("aria-hidden") == "true"


def _generated_text(node: LexborNode) -> tuple[str, str]:
    """What a browser shows before and after an element, though it is in no text node."""
    if node.tag == "q":
        return '"', '"'
    return (node.attrs.get("alt") or "") if node.tag == "img" else "", ""


def _text(
    page: LexborHTMLParser,
    leave_out: Callable[[LexborNode], bool],
    generated: Callable[[LexborNode], tuple[str, str]] = lambda node: ("", ""),
) -> str:
    chunks: list[str] = []
    pieces: list[str] = []
    # A stack, since pages nest deeper than Python recurses. The flag is true inside `<pre>`.
    pending: list[tuple[LexborNode | str | None, bool]] = [(page.root, False)]
    while pending:
        node, in_pre = pending.pop()
        if not isinstance(node, LexborNode):
            pieces.append(node or "")
            # Many short strings take several times the memory of one long one.
            if len(pieces) > _PIECES_PER_CHUNK and node == PARAGRAPH:
                chunks.append(_joined(pieces))
                pieces = []
            continue
        if following := node.next:
            pending.append((following, in_pre))
        if node.is_text_node:
            text = node.text_content or ""
            pieces.append(mark_blank_lines(text) if in_pre else text)
        elif node.is_element_node and (tag := node.tag or "") not in _NEVER_SHOWN:
            edge, style = _EDGES.get(tag, SEAM), _style(node)
            if tag in _STRUCK or "line-through" in style or leave_out(node):
                pieces.append(edge)
                continue
            before, after = generated(node)
            is_raised = tag == "sup" or (style and _RAISING_STYLE.search(style))
            pieces.append((RAISED if is_raised else edge) + before)
            parent = node.template_fragments()[0] if tag == "template" else node
            pending += (after + edge, False), (parent.first_child, in_pre or tag == "pre")
    return "".join([*chunks, _joined(pieces)])


def _joined(pieces: list[str]) -> str:
    # A capital starts a new word, as in `<b>Note</b>This`.
    text = re.sub(f"{_TYPEFACE_EDGE}(?=[A-Z])", SEAM, "".join(pieces)).replace(_TYPEFACE_EDGE, "")
    return _EMPTY_LINE.sub(PARAGRAPH, text).replace(_LINE_BREAK_EDGE, ITEM)
