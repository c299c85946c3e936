"""Reads the Sources list. Titles hold brackets and dashes, so an entry is read from both ends."""

import re
from collections.abc import Iterator

from research_lint.lint.conventions.branch.claims import read_claims
from research_lint.lint.conventions.branch.model import Source, Sources
from research_lint.lint.conventions.branch.quotes import QUOTE_LABEL
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.markdown.document import Document
from research_lint.lint.markdown.inline import TEXT_LINE

_ID = (
    r"[ \t]*(?P<bullet>(?:[-*+]|[0-9]+[.)])[ \t]+)?"
    r"(?P<id>[*_]*+(?:\\?\[)?(?:[Ss]|(?<=\[))(?P<number>[0-9]{1,9})(?![^\W_])"
    r"(?:\\?\])?[:.]?(?:[*_]++[:.]?)?)"
    r"(?!\()(?P<gap>[ \t]*(?:[-–—][ \t]+)?)"
)
_NUMBERED = r"(?P<bullet>)(?P<id>(?P<number>[0-9]{1,9})[.)])(?P<gap>[ \t]+)"
_BULLET = r"[ \t]*(?:[-*+]|[0-9]+[.)])[ \t]"
_CLAIMS = r"(?:[Cc]laims?[\s_][Ss]upported[*_]*:?|[Ss]upports[*_]*:|[Cc]laims[*_]*:)[*_]*"
_DASH = r"\s++(?:\\?--?|–|—)\s++"
_EXACT = re.compile(
    r"[ \t]*+[-*+][ \t]++(?P<id>(?P<em>\*\*|__)S(?P<number>[1-9][0-9]{0,8}|0)(?P=em))[^\S\n]++"
    r"(?![-–—]\s)(?P<location>"
    r"\[(?P<title>[^\]]*+)\]\((?P<url>[!-'*-;=-\\^-~]*+)\)|\S++(?:\s++\S++)*?)"
    rf"{_DASH}(?P<type>[^\W\d_][\w-]{{0,30}}+(?: [a-z]++){{0,2}})(?:\s*\([^()]*\))?"
    rf"{_DASH}Claims\ssupported:(?![*_])\s*+(?P<claims>.*)",
    re.S,
)
_LINK = (
    r"(?s)\[(?P<title>.*)\]\((?P<url><[^<>\n]*>|(?:[^\s()]++|\([^\s()]*\))*+)(?:\s+[\"\0][^)]*)?\)"
)
_SEPARATOR = " \t\n-–—|,;:*"
_TYPE_AT_END = (
    r"(?i)(?:\A|\s[-–—|]+\s|[,;—|]|\s(?=[(\[]))[\s*_`(\[-]*+(?:type[*_]*:[\s*_`]*)?"
    r"(?P<type>[a-z][a-z /-]{0,30}?)[*_`)\]]*(?P<remark>\s*\([^()]*\))?\.?\Z"
)
_BARE_URL = r"(?P<before>[<(`]?)(?P<url>https?://(?:[^\s<>`()\[\]]|\([^\s()]*\))++)"
_TYPE_SPELLINGS = {"doc": "docs", "documentation": "docs", "blogs": "blog", "blog post": "blog"}


def read_sources(document: Document, prose: str, start: int, end: int) -> Sources:
    text, entries, unread = document.text, [], []
    for span in _items(document, prose, start, end):
        if source := _read_entry(text, prose, span):
            entries.append(source)
        elif _looks_like_a_source(text[span[0] : span[1]]):
            unread.append(span)
    return Sources(entries, unread, found=True)


def _looks_like_a_source(item: str) -> bool:
    if re.fullmatch(r"(?i)[\W_]*(?:none|n/a|no sources\b.*)[\W_]*", item):
        return False
    return bool(
        re.match(_BULLET, item) or item.lstrip()[0] in "|`~" or re.search(r"://|\bS[0-9]", item)
    )


def _items(document: Document, prose: str, start: int, end: int) -> Iterator[Span]:
    """Each entry with the lines that continue it. A table is one item."""
    first = last = -1
    for line in TEXT_LINE.finditer(prose, start, end):
        at = line.start()
        if (
            first < 0
            or line[0].startswith("- ")
            or not line[0].strip("- ")
            or document.in_code(at)
            or re.compile(QUOTE_LABEL).match(prose, at - 1)
            or re.compile(_ID).match(prose, at)
        ):
            continues = False
        else:
            continues = prose[at] in " \t" or (at == last + 1 and not re.match(_BULLET, line[0]))
        if not continues:
            if first >= 0:
                yield first, last
            first = at
        last = at + len(line[0].rstrip())
    if first >= 0:
        yield first, last


def _read_entry(text: str, prose: str, span: Span) -> Source | None:
    """An entry in the exact form, else in any spelling that can be understood."""
    if exact := _EXACT.fullmatch(text, *span):
        _, _, number, location, title, url, kind, claims = exact.groups()
        link = location
        if url is None:
            title, url, link = _read_location(location, kind)
        if link == location and kind == _spelt(kind):
            _, id_span, _, _, at, _, _, type_span, claims_span = exact.regs
            named = read_claims(claims)
            return Source(
                int(number),
                span,
                id_span,
                at,
                title,
                url,
                kind,
                type_span,
                named,
                claims_span,
                None,
            )
    return _read_loosely(text, prose, span)


def _read_loosely(text: str, prose: str, span: Span) -> Source | None:
    start, end = span
    opening = re.compile(_ID).match(prose, start, end) or re.compile(_NUMBERED).match(
        prose, start, end
    )
    if not opening:
        return None
    number = int(opening["number"])
    # The last one, since a title may hold the same words.
    *_, label = None, *re.compile(_CLAIMS).finditer(text, opening.end(), end)
    claims_span = trim(text, label.end(), end) if label else None
    claims = text[claims_span[0] : claims_span[1]] if claims_span else ""
    location, type_span, remark = _split_loosely(
        text, opening.end(), label.start() if label else end
    )
    kind = _spelt(text[type_span[0] : type_span[1]]) if type_span else ""
    title, url, link = _read_location(text[location[0] : location[1]], kind)
    bullet = opening["bullet"][0] if (opening["bullet"] or "0")[0] in "-*+" else "-"
    fields = link, kind + remark, f"Claims supported: {claims}".rstrip()
    respelt = f"{bullet} **S{number}** {' - '.join(fields)}"
    is_respelt = label and kind and respelt != text[start:end]
    return Source(
        number,
        span,
        opening.span("id"),
        location,
        title,
        url,
        kind,
        type_span,
        read_claims(claims),
        claims_span,
        respelt if is_respelt else None,
    )


def _spelt(written_type: str) -> str:
    kind = written_type.lower()
    return _TYPE_SPELLINGS.get(kind, kind)


def _split_loosely(text: str, start: int, end: int) -> tuple[Span, Span | None, str]:
    """The location, the type and the remark after it."""
    end = start + len(text[start:end].rstrip(_SEPARATOR))
    tail = max(start, end - 200)
    if link := re.compile(_LINK).match(text, start, end):
        tail = max(tail, link.end())
    found = re.search(_TYPE_AT_END, text[tail:end])
    if not found or (found.start() == 0 and not (link and tail == link.end())):
        return (start, end), None, ""
    location = start, start + len(text[start : tail + found.start()].rstrip(_SEPARATOR))
    return location, (tail + found.start("type"), tail + found.end("type")), found["remark"] or ""


def _read_location(written: str, source_type: str) -> tuple[str, str, str]:
    """The title, the URL or path, and the location as it should be written.

    Where a link can't be made without a guess, the title is empty and the location stays.
    """
    if "](" in written and (link := re.compile(_LINK).match(written, max(written.find("["), 0))):
        return link["title"], link["url"].removeprefix("<").removesuffix(">"), written
    bare = re.search(_BARE_URL, written)
    if not bare:
        return written, "", written
    title, url = written[: bare.start()].rstrip(_SEPARATOR), bare["url"].rstrip(".,;")
    wrapping = bare["before"] + written[bare.end("url") :]
    is_clear = wrapping in ("", "<>", "()", "``") and url == bare["url"] and "[" not in title
    if source_type == "local":
        return title, url, written
    return (title, url, f"[{title}]({url})") if title and is_clear else ("", url, written)
