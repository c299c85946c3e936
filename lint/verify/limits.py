"""What one source may cost. Sources are named in pull requests, so nothing is left open-ended."""

from research_lint.lint.verify.model import Format, SourceError

PDF_BYTES = 32 * 1024 * 1024
TEXT_BYTES = 12 * 1024 * 1024
HTML_TAGS = 500_000
MARKUP_CHARACTERS = 1024 * 1024
"""A longer plain file is not also read as Markdown and reStructuredText."""
SMALL_PAGE_BYTES = 1024 * 1024
"""Larger pages wait on disk, and are searched one at a time."""
REDIRECTS = 10
RETRIES = 2
SOURCES_AT_ONCE = 24
REQUESTS_PER_HOST = 4
PROBED_HOSTS = 3
WORKERS = 4
WORKER_BYTES = 208 * 1024 * 1024
SECONDS_PER_QUOTE = 0.5


def check_size(size: int, format: Format | None) -> None:
    """`format` is None while it isn't known yet."""
    limit = PDF_BYTES if format in ("pdf", None) else TEXT_BYTES
    if size > limit:
        raise SourceError(f"it is larger than {limit >> 20} MiB")
