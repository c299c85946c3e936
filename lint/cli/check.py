"""`research-lint [check]`: report violations, and fix them on request."""

import argparse
import sys

from research_lint.lint import __version__
from research_lint.lint.cli.options import (
    parse_run_options,
    print_report,
    record_baseline,
    refuse_together,
    request_from,
)
from research_lint.lint.cli.parser import Parser
from research_lint.lint.config.request import Request
from research_lint.lint.config.selection import resolve
from research_lint.lint.core import limits
from research_lint.lint.core.errors import UsageError
from research_lint.lint.engine.run import check, check_projects

_OTHER_COMMANDS = """\
other commands:
  rule [ID | NAME]            list the rules, or explain one
  path CHAPTER SECTION TITLE  print a section's folder
  log FILE                    append the PROMPT ... ANSWER ... or CONTEXT ... on standard input
  sources TOPIC_DIR           write a topic's _sources.md from its branches
  verify [PATH ...]           look for each quote in its sources
  report [PATH ...]           show the evidence for each topic's findings
  merge [PATH ...]            resolve conflicted notes, keeping both sides' additions
  init                        set up this repository
  agent-hook                  answer one hook event of a coding agent
  server                      run the language server

exit status: 0 if no error is left, 1 if one is, 2 for a wrong call, wrong settings or a crash"""


def main(argv: list[str]) -> int:
    options = _parse(argv)
    request = request_from(options)
    rules = request.registry.rules
    selected = resolve(options.select or ["ALL"], rules, "--select")
    if not any(rule.command == "check" for rule in rules if rule.id in selected):
        raise UsageError("--select: only `research-lint verify` runs these rules")
    if options.stdin_filename is not None:
        return _check_stdin(request, options)
    if options.write_baseline:
        return record_baseline(options.write_baseline, check_projects(request))
    if options.fix or options.diff:
        from research_lint.lint.cli.fix import fix_or_diff

        return fix_or_diff(request, options)
    return print_report(check(request), options)


def _check_stdin(request: Request, options: argparse.Namespace) -> int:
    if options.fix or options.diff:
        from research_lint.lint.cli.fix import fix_stdin

        return fix_stdin(request, options)
    texts = {options.stdin_filename: sys.stdin.buffer.read(limits.FILE_BYTES + 1)}
    return print_report(check(request._replace(texts=texts)), options)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        "", "Check research notes: storage paths, Q&A logs and branch files.", _OTHER_COMMANDS
    )
    add = parser.add_argument
    add("--stdin-filename", metavar="NAME", help="check standard input as the file NAME")
    add("--version", action="version", version=f"research-lint {__version__}")
    options = parse_run_options(parser, argv)
    if options.stdin_filename is not None and options.paths == ["-"]:
        options.paths = []
    refuse_together(
        options, "stdin_filename", "paths", "changed_since", "pre_commit", "write_baseline"
    )
    return options
