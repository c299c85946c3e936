"""The options that `check` and `verify` share, and how their reports are printed."""

import argparse
import os
import sys
from typing import TextIO

from research_lint.lint.cli.parser import Parser
from research_lint.lint.cli.registry import REGISTRY, request_here
from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import posix
from research_lint.lint.core.terminal import complain, printable, wants_colour
from research_lint.lint.core.violation import Report
from research_lint.lint.project.scope import Scope
from research_lint.lint.reports import FORMATS, render


def parse_run_options(parser: Parser, argv: list[str]) -> argparse.Namespace:
    """Add the shared options and parse: paths and options in any order, only paths after `--`."""
    _add_run_options(parser)
    if "--pre-commit" in argv:
        # pre-commit puts no `--` before the file names.
        argv = [f"./{word}" if word[:1] == "-" and os.path.lexists(word) else word for word in argv]
    cut = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_intermixed_args(argv[:cut])
    options.paths += argv[cut + 1 :]
    refuse_together(
        options, "write_baseline", "changed_since", "baseline", "fix", "diff", "pre_commit"
    )
    refuse_together(options, "pre_commit", "changed_since")
    return options


def refuse_together(options: argparse.Namespace, first: str, *others: str) -> None:
    for other in others:
        if getattr(options, first) and getattr(options, other):
            names = ("PATH" if name == "paths" else f"--{name}" for name in (first, other))
            raise UsageError(" can't be combined with ".join(names).replace("_", "-"))


def _names(value: str) -> list[str]:
    names = value.replace(",", " ").split()
    if not names:
        raise argparse.ArgumentTypeError("expected rule IDs, names or family letters")
    return names


def _add_run_options(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: the current folder)")
    add("--fix", action="store_true", help="apply the safe fixes, then report what is left")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, the unsafe ones too")
    add("--diff", action="store_true", help="write nothing, and print the fixes as a patch")
    add(
        "--select",
        type=_names,
        action="extend",
        metavar="RULES",
        help="run only these IDs, names or family letters",
    )
    add("--ignore", type=_names, action="extend", metavar="RULES", help="don't run these")
    add("--format", choices=FORMATS, default="text", metavar="FORMAT", help=", ".join(FORMATS))
    add("--statistics", action="store_true", help="count the violations of each rule")
    add("--strict", action="store_true", help="let warnings fail the run too")
    add("--changed-since", metavar="REF", help="only what changed since the merge base with REF")
    add("--pre-commit", action="store_true", help="judge the commit in hand, as the hook does")
    add("--baseline", metavar="FILE", help="skip the violations recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record today's violations in FILE")
    add("--no-baseline", action="store_true", help="skip nothing, whatever the settings say")
    add("--notes", action="append", metavar="GLOB", help="check this Markdown as research notes")
    add("--config", metavar="FILE", help="use these settings for every file")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def request_from(options: argparse.Namespace) -> Request:
    if options.statistics and options.format not in ("text", "concise", "json"):
        raise UsageError("--statistics goes with the formats text, concise and json")
    return request_here()._replace(
        paths=options.paths,
        select=options.select,
        ignore=options.ignore or (),
        config=options.config and posix(os.path.abspath(options.config)),
        baseline=options.baseline and posix(os.path.abspath(options.baseline)),
        more_globs={"notes": options.notes} if options.notes else {},
        no_baseline=options.no_baseline or bool(options.write_baseline),
        changed_since=options.changed_since,
        pre_commit=options.pre_commit,
        use_cache=not options.no_cache,
        use_workers=True,
        show_progress=True,
    )


def record_baseline(file: str, projects: list[tuple[Scope, Report]]) -> int:
    from research_lint.lint.engine.baseline import write_baseline

    recorded, dropped = write_baseline(file, [(s, report.violations) for s, report in projects])
    gone = f" Dropped {plural(dropped, 'entry', 'entries')} no longer needed." if dropped else ""
    print(printable(f"Recorded {plural(recorded, 'violation')} in {file}.{gone}"))
    return 0


def print_report(report: Report, options: argparse.Namespace, stream: TextIO | None = None) -> int:
    """Print the report in the chosen format, and return the exit status."""
    stream, format = stream or sys.stdout, options.format
    colour = wants_colour(stream)
    style = {"statistics": options.statistics, "colour": colour, "strict": options.strict}
    stream.write(render(report, REGISTRY.rules, format, **style))
    stream.flush()
    if format == "github" and (file := os.environ.get("GITHUB_STEP_SUMMARY")):
        from research_lint.lint.reports.job_summary import append_job_summary

        append_job_summary(file, report)
    has_summary = format in ("text", "concise", "github")
    print_problems(
        report, with_remarks=not has_summary and not (format == "json" and report.quotes)
    )
    return 0 if report.passes(strict=options.strict) else 1


def print_problems(report: Report, *, with_remarks: bool) -> None:
    """On standard error, what the chosen output has no place for."""
    for remark in (*report.unchecked, *report.remarks) if with_remarks else ():
        print(printable(remark), file=sys.stderr)
    for failure in report.failures:
        complain(failure)
