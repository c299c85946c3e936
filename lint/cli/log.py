"""`research-lint log`: append a prompt and its answer, or a context source, to a log."""

import os
import sys

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import request_here
from research_lint.lint.conventions.log.submission import read_submission
from research_lint.lint.core import limits
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.paths import is_markdown
from research_lint.lint.core.terminal import printable
from research_lint.lint.writers.log import append_to_log

_FORMS = """\
standard input is one of:
  PROMPT <text>
  ANSWER <text>

  CONTEXT <url or path>"""


def main(argv: list[str]) -> int:
    parser = Parser("log", "Append what is on standard input to a Q&A log.", _FORMS)
    parser.add_argument("file", metavar="FILE", help="created if need be, with .md added")
    parser.add_argument("--prompt", metavar="TEXT", help="standard input is then the answer alone")
    options = parser.parse_args(argv)
    name = options.file
    if not os.path.basename(name):
        raise UsageError(f"{name or 'FILE'} is a folder: expected the log's name")
    name = name if is_markdown(name) else f"{name}.md"
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"the entry is larger than {limits.FILE_BYTES >> 20} MiB")
    try:
        (options.prompt or "").encode()
        submission = read_submission(data.decode("utf-8-sig"), options.prompt)
    except UnicodeError as error:
        raise UsageError("the entry is not UTF-8") from error
    added, remarks = append_to_log(request_here(), name, submission)
    for line in (f"Added {added} to {name}", *remarks):
        print(printable(line))
    return 0
