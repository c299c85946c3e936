"""How sources may be reached, what they give, and how reading one fails."""

from typing import Literal, NamedTuple

from research_lint.lint.conventions.branch.evidence import Failure, Search

Format = Literal["html", "pdf", "text"]


class SourceError(Exception):
    """A source can't be read. The message says why, and is shown after `S1: `."""

    def __init__(self, message: str, failure: Failure = "unreadable") -> None:
        super().__init__(message)
        self.failure = failure

    @property
    def search(self) -> Search:
        """The outcome of looking for any quote in that source."""
        return Search(doubt=str(self), failure=self.failure)


class Access(NamedTuple):
    """How sources may be reached."""

    allowed_hosts: frozenset[str] = frozenset()
    seconds: float = 30.0
    use_cache: bool = True
    show_progress: bool = False
    is_offline: bool = False
    proxy: str = ""

    @property
    def permissions(self) -> frozenset[str]:
        """What lets this run read pages that a run with no options can't."""
        return self.allowed_hosts | ({"(proxy)"} if self.proxy else set())


class Page(NamedTuple):
    """A source's bytes, from the web or from the project."""

    body: bytes
    format: Format
    charset: str | None = None
    is_local: bool = False
    doubt: str = ""
    """Why this may not be the page that was cited."""
