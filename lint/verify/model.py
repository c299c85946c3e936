"""What was learnt about a quote. The rules read this, so it imports nothing from the extra."""

from typing import Literal, NamedTuple

from research_lint.lint.core.spans import Span

Format = Literal["html", "pdf", "text"]
Verdict = Literal["found", "not_found", "unverified"]


class SourceError(Exception):
    """A source can't be read. The message says why, to follow `S1: `."""


class Page(NamedTuple):
    """A source's bytes, from the web or from the project."""

    body: bytes
    format: Format
    charset: str | None = None
    is_local: bool = False
    doubt: str = ""
    """Why this may not be the page that was cited."""


class Search(NamedTuple):
    """The outcome of looking for one quote in one source."""

    found: bool = False
    doubt: str = ""
    """Why a miss proves nothing."""
    closest: str = ""
    """The most similar passage, as a word diff from the quote."""
    similarity: float = 0.0
    out_of_order: bool = False


class CheckedQuote(NamedTuple):
    span: Span
    text: str
    searches: dict[int, Search]
    """By the number of each source that is cited for it."""

    @property
    def verdict(self) -> Verdict:
        searches = self.searches.values()
        if any(search.found for search in searches):
            return "found"
        if not searches or any(search.doubt for search in searches):
            return "unverified"
        return "not_found"

    @property
    def identity(self) -> str:
        """A baseline entry holds while the quote's words do, wherever it moves."""
        return " ".join(self.text.split())

    @property
    def nearest(self) -> tuple[int, Search] | None:
        """The source that comes closest, if any comes close."""
        near = [item for item in self.searches.items() if item[1].closest or item[1].out_of_order]
        return max(near, key=lambda item: item[1].similarity, default=None)
