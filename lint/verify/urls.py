"""The address that is requested for a cited URL. Nothing here touches the network."""

import re
import string
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

from research_lint.lint.verify.model import SourceError

# Browsers escape these and all that isn't ASCII. The rest is sent as it was written.
_SENT_AS_WRITTEN = re.sub('["<>`]', "", string.punctuation)
_GITHUB_FILE = re.compile(r"(?i)https?://(?:www\.)?github\.com/([^/?]+/[^/?]+)/blob/([^?]+)")


def web_address(text: str, base: str = "") -> str:
    """An http or https URL with no user name, password or fragment. The lock stores this."""
    try:
        url = urlsplit(urljoin(base, text.strip()))
        if url.scheme not in ("http", "https"):
            raise SourceError(f"only http and https are fetched, not {url.scheme[:20]}")
        path, query = (quote(part, _SENT_AS_WRITTEN, errors="surrogateescape") for part in url[2:4])
    except ValueError as error:
        raise SourceError("its URL is malformed") from error
    return urlunsplit((url.scheme, url.netloc.rpartition("@")[2], path or "/", query, ""))


def raw_file_address(url: str) -> str | None:
    """GitHub's page for a file has the file's text only in a script."""
    match = _GITHUB_FILE.match(url)
    return match and f"https://raw.githubusercontent.com/{match[1]}/{match[2]}"
