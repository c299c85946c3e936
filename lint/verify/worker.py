"""The process that parses and searches pages. It answers requests until its input ends.

A request is a line of JSON and then the page's bytes. An answer is a line of JSON.
"""

import contextlib
import json
import signal
import sys

from research_lint.lint.verify import limits
from research_lint.lint.verify.model import Page, SourceError
from research_lint.lint.verify.searching import search_page


def _confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    if sys.platform != "win32":
        import resource

        # macOS refuses the limit, as does a system that has a lower one already.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main() -> None:
    _confine()
    while header := sys.stdin.buffer.readline():
        size, fields, quotes = json.loads(header)
        page = Page(sys.stdin.buffer.read(size), *fields)
        try:
            searches = search_page(page, quotes)
        except SourceError as error:
            searches = [error.search] * len(quotes)
        print(json.dumps(searches), flush=True)


if __name__ == "__main__":
    main()
