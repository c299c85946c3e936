"""The options `--fix` and `--diff`, and what they print."""

import argparse
import os
import sys

from research_lint.lint.cli.options import print_problems, print_report
from research_lint.lint.config.request import Request
from research_lint.lint.core.terminal import complain, printable, shell_word
from research_lint.lint.core.violation import Report
from research_lint.lint.fixing.run import can_move, diff, fix, fix_data
from research_lint.lint.fixing.text import Choice
from research_lint.lint.project.project import repository_of


def fix_or_diff(request: Request, options: argparse.Namespace) -> int:
    unsafe = options.unsafe_fixes
    if options.diff:
        patch, report = diff(request, unsafe=unsafe)
        if patch and (root := repository_of(request.cwd)) not in (None, request.cwd):
            complain(f"apply this patch in {root}: git skips the paths outside its current folder")
        return print_patch(patch, report)
    report = fix(request, unsafe=unsafe)
    advice = () if can_move(request) else _move_command(report, request, unsafe)
    return print_report(report._replace(remarks=(*report.remarks, *advice)), options)


def fix_stdin(request: Request, options: argparse.Namespace) -> int:
    name, data = options.stdin_filename, sys.stdin.buffer.read()
    fixed, report = fix_data(request, name, data, Choice(options.unsafe_fixes))
    if options.diff:
        from research_lint.lint.fixing.patch import file_patch

        return print_patch(file_patch(name, name, data, fixed), report)
    sys.stdout.buffer.write(fixed)
    sys.stdout.flush()
    return print_report(report, options, sys.stderr)


def print_patch(patch: bytes, report: Report) -> int:
    if sys.stdout.isatty():
        lines = patch.decode(errors="surrogateescape").split("\n")
        sys.stdout.write("\n".join(printable(line.removesuffix("\r")) for line in lines))
    else:
        sys.stdout.buffer.write(patch)
    print_problems(report, with_remarks=True)
    return 1 if patch or report.failures else 0


def _move_command(report: Report, request: Request, unsafe: bool) -> tuple[str, ...]:
    paths = dict.fromkeys(
        v.path for v in report.violations if v.line is None and v.is_fixable(unsafe=unsafe)
    )
    if not paths:
        return ()
    # pre-commit installs the command where the user's shell doesn't look.
    words = [os.path.abspath(sys.argv[0]), "--fix", *(["--unsafe-fixes"] if unsafe else [])]
    if request.select:
        words += ["--select", ",".join(request.select)]
    if request.ignore:
        words += ["--ignore", ",".join(request.ignore)]
    for option, file in (("--config", request.config), ("--baseline", request.baseline)):
        words += [option, file] if file else []
    command = " ".join(map(shell_word, [*words, "--", *paths]))
    return (
        "A git hook moves nothing, since that could lose unstaged edits. To do the moves, run:",
        f"  {command}",
    )
