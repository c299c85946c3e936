"""Reads the body of a successful HTTP reply."""

import re
import zlib
from collections.abc import AsyncIterator
from html import unescape

import aiohttp

from research_lint.lint.verify import limits
from research_lint.lint.verify.download import Download
from research_lint.lint.verify.formats import format_of_bytes, format_of_media_type
from research_lint.lint.verify.model import SourceError

BROKEN = "the reply was broken or cut short"

_CHUNK_BYTES = 64 * 1024
_HEAD_BYTES = 16 * 1024
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
# Browsers that run scripts obey no refresh inside these.
_INERT = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(noscript|script)\b.*?(?:</\1|\Z)")
_META_REFRESH = re.compile(r"""(?i)<meta\s(?=[^<>]*http-equiv\s*=\s*["']?refresh)[^<>]*""")
_CONTENT = re.compile(r"""(?i)\scontent\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))""")
# With a longer delay, the page is meant to be read and not to send its reader on.
_REFRESH = re.compile(r"""(?i)\s*(?:10|[0-9])(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""")


async def read_body(reply: aiohttp.ClientResponse) -> Download:
    download = Download(format_of_media_type(reply.content_type), reply.charset)
    try:
        limits.check_size(reply.content_length or 0, download.format)
        async for chunk in _decompressed(reply):
            download.append(chunk)
        download.format = download.format or format_of_bytes(download.read(0, 1024))
        limits.check_size(download.size, download.format)
        if _is_cut_short(reply, download):
            download.doubt = "the reply may have been cut short"
    except BaseException:
        download.close()
        raise
    return download


async def _decompressed(reply: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    """aiohttp's own decompression doesn't know `x-gzip`."""
    encoding = reply.headers.get("Content-Encoding", "").lower()
    unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
    # Servers put all sorts of things in this header, such as `utf-8`. Browsers ignore those.
    is_packed = encoding in ("gzip", "x-gzip", "deflate", "br", "zstd")
    async for chunk in reply.content.iter_chunked(_CHUNK_BYTES):
        if not is_packed:
            yield chunk
            continue
        try:
            while unpacked := unpacker.decompress(chunk, _CHUNK_BYTES):
                yield unpacked
                chunk = unpacker.unconsumed_tail
        except zlib.error as error:
            raise SourceError(BROKEN) from error
        if unpacker.unused_data:
            raise SourceError(BROKEN)
    if is_packed and not unpacker.eof:
        raise SourceError(BROKEN)


def _is_cut_short(reply: aiohttp.ClientResponse, download: Download) -> bool:
    """A reply that states no length just ends. Only the page's own tags show if it ended early."""
    if download.format != "html" or {"content-length", "transfer-encoding"} & {
        name.lower() for name in reply.headers
    }:
        return False
    head, tail = (download.read(at, _HEAD_BYTES) for at in (0, download.size - _HEAD_BYTES))
    opens = re.search(rb"(?i)<(?:!doctype|html|body)\b", head)
    return bool(opens) and not re.search(rb"(?i)</(?:html|body)>", tail)


def refresh_target(reply: aiohttp.ClientResponse, download: Download) -> str | None:
    """Where a `Refresh` header or a `<meta http-equiv=refresh>` sends the reader."""
    refresh = reply.headers.get("Refresh", "")
    if not refresh and download.format == "html":
        head = _INERT.sub("", download.read(0, _HEAD_BYTES).decode(errors="replace"))
        if (meta := _META_REFRESH.search(head)) and (content := _CONTENT.search(meta[0])):
            refresh = unescape("".join(content.groups("")))
    target = _REFRESH.match(refresh)
    return target and target[1]
