"""A page from the web, between its arrival and its search."""

from tempfile import SpooledTemporaryFile

from research_lint.lint.verify import limits
from research_lint.lint.verify.model import Format, Page


class Download:
    """A large body waits on disk, so memory doesn't grow with the number of sources in flight."""

    def __init__(self, format: Format | None, charset: str | None) -> None:
        self.format = format
        self.charset = charset
        self.size = 0
        self.doubt = ""
        """Why this may not be the page that was cited."""
        self.permissions: frozenset[str] = frozenset()
        """The `--allow-host` hosts and the proxy that it took to fetch it."""
        self._file = SpooledTemporaryFile(limits.SMALL_PAGE_BYTES)  # noqa: SIM115

    def append(self, chunk: bytes) -> None:
        self.size += len(chunk)
        limits.check_size(self.size, self.format)
        self._file.write(chunk)

    def read(self, start: int, count: int) -> bytes:
        self._file.seek(max(start, 0))
        return self._file.read(count)

    def page(self) -> Page:
        return Page(self.read(0, self.size), self.format or "text", self.charset, doubt=self.doubt)

    def close(self) -> None:
        self._file.close()
