"""`research-lint report`: show the evidence for each topic's findings."""

import os
import sys
from datetime import date

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import request_here
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import posix
from research_lint.lint.core.terminal import complain
from research_lint.lint.reports.serialising import to_json
from research_lint.lint.verify.report import html, text
from research_lint.lint.verify.report.model import as_data
from research_lint.lint.verify.report.topics import topics_of


def main(argv: list[str]) -> int:
    parser = Parser("report", "Show what can be relied on in each topic. It uses no network.")
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: the current folder)")
    add("--format", choices=("text", "json", "html"), default="text", help="default: text")
    add("--config", metavar="FILE", help="use these settings for every file")
    add("--no-cache", action="store_true", help="use only the lock and local sources")
    options = parser.parse_intermixed_args(argv)
    request = request_here()._replace(
        paths=options.paths,
        config=options.config and posix(os.path.abspath(options.config)),
        use_cache=not options.no_cache,
    )
    today = date.today()
    topics = list(topics_of(request, today))
    if not topics:
        raise UsageError(f"no topic or branch file in {', '.join(options.paths) or 'this folder'}")
    if options.format == "json":
        sys.stdout.write(to_json({"date": today.isoformat(), "topics": as_data(topics)}))
    elif options.format == "html":
        sys.stdout.write(html.render(topics, today.isoformat()))
    else:
        sys.stdout.write(text.render(topics))
    if any(topic.omissions for topic in topics):
        complain("the report leaves out what it couldn't read: run `research-lint` for the details")
        return 1
    return 0
