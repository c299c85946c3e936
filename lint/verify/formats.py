"""Which reader a source gets, by its media type, its name or its first bytes."""

import re
from pathlib import PurePosixPath

from research_lint.lint.verify.model import Format, SourceError

_BY_MEDIA_TYPE: dict[str, Format] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
}
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](?:json|xml|toml|yaml|javascript)")
_BY_SUFFIX: dict[str, Format] = {".html": "html", ".htm": "html", ".xhtml": "html", ".pdf": "pdf"}
_HTML_START = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|!--|[a-z][a-z0-9]*[\s>])")


def format_of_file(path: str) -> Format:
    return _BY_SUFFIX.get(PurePosixPath(path).suffix.lower(), "text")


def format_of_media_type(media_type: str) -> Format | None:
    """None where the type says nothing: it is missing, or the one that file hosts always send."""
    if media_type in _BY_MEDIA_TYPE:
        return _BY_MEDIA_TYPE[media_type]
    if _TEXT_TYPE.fullmatch(media_type):
        return "text"
    if media_type.endswith("/octet-stream"):
        return None
    raise SourceError(f"its type, {media_type[:60]}, can't be read")


def format_of_bytes(start: bytes) -> Format:
    if start.startswith(b"%PDF-"):
        return "pdf"
    if b"\0" in start:
        raise SourceError("it is a binary file")
    return "html" if _HTML_START.match(start) else "text"
