"""`research-lint sources`: write a topic's `_sources.md` from its branch files."""

import os

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import request_here
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.terminal import complain, printable
from research_lint.lint.writers.sources import UnclearSourcesError, write_source_index


def main(argv: list[str]) -> int:
    parser = Parser("sources", "Write the table in a topic's _sources.md from its branch files.")
    parser.add_argument("topic", metavar="TOPIC_DIR")
    topic = parser.parse_args(argv).topic
    if not os.path.isdir(topic):
        raise UsageError(f"no such folder: {topic}")
    request = request_here()._replace(paths=[topic], use_workers=True, show_progress=True)
    try:
        for line in write_source_index(request, topic):
            print(printable(line))
    except UnclearSourcesError as error:
        for place in error.args:
            print(printable(place))
        complain("nothing was written: every claim needs a known source, so fix these first")
        return 1
    return 0
