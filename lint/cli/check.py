"""`research-lint [check]`: report violations, and fix them on request."""

import argparse
import os
import sys

from research_lint.lint import __version__
from research_lint.lint.cli.options import (
    Parser,
    add_run_options,
    parse_run_options,
    print_report,
    record_baseline,
    refuse_together,
    request_from,
)
from research_lint.lint.config.request import Request
from research_lint.lint.config.selection import resolve
from research_lint.lint.core import limits
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.terminal import complain, printable
from research_lint.lint.engine.run import Run
from research_lint.lint.project.project import repository_of
from research_lint.rules import RULES

_OTHER_COMMANDS = """\
other commands:
  rule [ID | NAME]            list the rules, or explain one
  path CHAPTER SECTION TITLE  print a section's folder
  log FILE                    append the PROMPT ... ANSWER ... or CONTEXT ... on standard input
  sources TOPIC_DIR           write a topic's _sources.md from its branches
  verify [PATH ...]           look for each quote in its sources
  agent-hook                  answer one Claude Code hook event
  server                      run the language server

exit status: 0 if no error is left, 1 if one is, 2 for a wrong call, wrong settings or a crash"""


def main(argv: list[str]) -> int:
    options = _parse(argv)
    request = request_from(options)._replace(pre_commit=options.pre_commit)
    selected = resolve(options.select or ["ALL"], RULES, "--select")
    if all(rule.needs_sources for rule in RULES if rule.id in selected):
        raise UsageError("--select: only `research-lint verify` runs these rules")
    if options.stdin_filename is not None:
        return _check_stdin(request, options)
    if options.write_baseline:
        run = Run(RULES, request)
        run.check()
        own = {rule.id for rule in RULES if not rule.needs_sources}
        return record_baseline(options.write_baseline, run.in_projects, own)
    if options.diff:
        from research_lint.lint.fixing.run import diff

        patch, failures = diff(RULES, request, unsafe=options.unsafe_fixes)
        if patch and (root := repository_of(request.cwd)) not in (None, request.cwd):
            complain(f"apply this patch in {root}: git skips the paths outside its current folder")
        return _print_patch(patch, failures)
    if options.fix:
        from research_lint.lint.fixing.run import fix

        return print_report(fix(RULES, request, unsafe=options.unsafe_fixes), RULES, options)
    return print_report(Run(RULES, request).check(), RULES, options)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = Parser(
        "", "Check research notes: storage paths, Q&A logs and branch files.", _OTHER_COMMANDS
    )
    add = parser.add_argument
    add("--fix", action="store_true", help="apply the safe fixes, then report what is left")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, the unsafe ones too")
    add("--diff", action="store_true", help="write nothing, and print the fixes as a patch")
    add_run_options(parser)
    add("--stdin-filename", metavar="NAME", help="check standard input as the file NAME")
    add("--pre-commit", action="store_true", help="judge the commit in hand, as the hook does")
    add("--version", action="version", version=f"research-lint {__version__}")
    if "--pre-commit" in argv:
        # pre-commit puts no `--` before the file names.
        argv = [f"./{word}" if word[:1] == "-" and os.path.lexists(word) else word for word in argv]
    options = parse_run_options(parser, argv)
    if options.stdin_filename is not None and options.paths == ["-"]:
        options.paths = []
    refuse_together(
        options, "stdin_filename", "paths", "changed_since", "pre_commit", "write_baseline"
    )
    refuse_together(options, "write_baseline", "fix", "diff", "pre_commit")
    refuse_together(options, "pre_commit", "changed_since")
    return options


def _check_stdin(request: Request, options: argparse.Namespace) -> int:
    name = options.stdin_filename
    if not options.fix and not options.diff:
        data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        return print_report(Run(RULES, request).check_data(name, data), RULES, options)
    from research_lint.lint.fixing.patch import file_patch
    from research_lint.lint.fixing.run import fix_data

    data = sys.stdin.buffer.read()
    fixed, report = fix_data(RULES, request, name, data, unsafe=options.unsafe_fixes)
    if options.diff:
        return _print_patch(file_patch(name, name, data, fixed), report.failures)
    sys.stdout.buffer.write(fixed)
    return print_report(report, RULES, options, sys.stderr)


def _print_patch(patch: bytes, failures: tuple[str, ...]) -> int:
    if sys.stdout.isatty():
        lines = patch.decode(errors="surrogateescape").split("\n")
        sys.stdout.write("\n".join(printable(line.removesuffix("\r")) for line in lines))
    else:
        sys.stdout.buffer.write(patch)
    for failure in failures:
        complain(failure)
    return 1 if patch or failures else 0
