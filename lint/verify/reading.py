"""Decodes a source's bytes, and hands them to the reader for their format."""

import re

from research_lint.lint.verify.model import Page, SourceError
from research_lint.lint.verify.plain import read_plain
from research_lint.lint.verify.text import Content

_DECLARED_CHARSET = re.compile(
    rb"""(?i)<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)"""
)
# The HTML standard looks at 1,024 bytes, but browsers also obey a later declaration.
_DECLARATION_BYTES = 64 * 1024
_MOST_UNDECODED_SHARE = 0.05


def read_page(page: Page) -> Content:
    try:
        if page.format == "pdf":
            # Loading PDFium takes longer than reading most web pages.
            from research_lint.lint.verify.pdf import read_pdf

            return read_pdf(page.body)
        text = _decode(page)
        is_garbled = text.count("\ufffd") > len(text) * _MOST_UNDECODED_SHARE
        if page.format == "html":
            from research_lint.lint.verify.html import read_html

            # The parser needs the room: on a large page, each copy counts.
            html, text = text.encode(), ""
            content = read_html(html)
        else:
            content = read_plain(text, is_local=page.is_local)
    except ModuleNotFoundError as error:
        raise SourceError(f"reading {page.format.upper()} needs the extra `verify`") from error
    if is_garbled:
        return content._replace(doubt=lambda: "much of its text can't be decoded")
    return content


def _decode(page: Page) -> str:
    if page.is_local and page.format == "text":
        try:
            return page.body.decode("utf-8-sig")
        except UnicodeError as error:
            raise SourceError("it can't be read as utf-8 text") from error

    import webencodings  # type: ignore[import-untyped]

    encoding = webencodings.lookup(page.charset or "")
    may_declare = page.format == "html" or page.body.startswith(b"<?xml")
    declared = may_declare and _DECLARED_CHARSET.search(page.body, 0, _DECLARATION_BYTES)
    # A page whose declaration can be read as ASCII is not in UTF-16, whatever that says.
    if not encoding and declared and not declared[1].lower().startswith(b"utf-16"):
        encoding = webencodings.lookup(declared[1].decode())
    text: str = webencodings.decode(page.body, encoding or webencodings.UTF8)[0]
    return text
