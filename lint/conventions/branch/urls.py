"""Where a source is: its URL or its path, and when two URLs name one source."""

import re
from functools import lru_cache

from research_lint.lint.core.spans import Span

_TRACKING = r"(?i)utm_\w*|fbclid|gclid|dclid|msclkid|igshid|mc_[ce]id|_hs(?:enc|mi)|ref_src"
_PATH = (
    r"(?P<title>[^`\n]{1,200}?(?: \(|: | [-–—] ))??(?P<tick>`?)(?P<path>[\w.@][\w.@+/-]*+)"
    r"(?::L?[0-9][0-9L:,–-]*+|#L[0-9][0-9L-]*+)?(?P=tick)(?P<rest>\)?\Z|[,:;] | [(–—-]| lines? )"
)


def path_in(text: str, location: Span) -> Span | None:
    """The relative path that a `local` source gives in place of a link. None for a description."""
    match = re.compile(_PATH).match(text, *location)
    if not match:
        return None
    path = match["path"]
    has_extension = re.search(r"\.[A-Za-z][A-Za-z0-9]{0,9}\Z", path) is not None
    if match["title"] or match["rest"]:
        # Among other words, `Node.js` and `and/or` are words too.
        is_path = has_extension and ("/" in path or (bool(match["tick"]) and not match["title"]))
    else:
        is_path = has_extension or path.endswith("/") or ("/" in path and bool(match["tick"]))
    return match.span("path") if is_path else None


def is_url(text: str) -> bool:
    scheme, colon, rest = text.partition(":")
    if rest.startswith("//"):
        return scheme.isalpha() and len(rest) > 2
    return bool(colon and rest) and scheme.lower() in ("doi", "arxiv", "urn")


def url_identity(url: str) -> str:
    """`url` without its scheme, `www.`, fragment, tracking parameters and final slash."""
    address, _, query = url.partition("#")[0].partition("?")
    host, _, path = address.split("://", 1)[-1].partition("/")
    identity = f"{host.lower().removeprefix('www.')}/{path}".rstrip("/")
    kept = query and [pair for pair in query.split("&") if pair and not _is_tracking(pair)]
    return f"{identity}?{'&'.join(kept)}" if kept else identity


def _is_tracking(pair: str) -> bool:
    return re.fullmatch(_TRACKING, pair.partition("=")[0]) is not None


@lru_cache(maxsize=4)
def urls_in(text: str) -> frozenset[str]:
    """The identity of every URL in a Markdown text, with and without trailing punctuation."""
    found = set()
    for match in re.finditer(
        r"(?<=<)\w+://[^<>\n]+|(?:://|\b(?i:doi|arxiv|urn):)(?:\\\||[^\s<>|`\"])+", text
    ):
        whole = match[0].replace("\\|", "|")
        for url in whole.split("](")[:2]:
            for _ in range(4):
                found.add(url_identity(url))
                if not url.endswith(tuple(").,;*]")):
                    break
                url = url[:-1]
    return frozenset(found)
