"""The options that `check` and `verify` share, and how their reports are printed."""

import argparse
import os
import sys
from collections.abc import Container, Sequence
from typing import NoReturn, TextIO

from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import posix
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import complain, printable, wants_colour
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.reports import FORMATS, render


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"research-lint {command}".strip(),
            description=description,
            epilog=epilog,
            allow_abbrev=False,
            # With a width given, argparse doesn't import shutil to ask for one.
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, 2, 28, 96),
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`")


def parse_run_options(parser: Parser, argv: list[str]) -> argparse.Namespace:
    """Paths and options in any order, and only paths after `--`."""
    cut = argv.index("--") if "--" in argv else len(argv)
    options = parser.parse_intermixed_args(argv[:cut])
    options.paths += argv[cut + 1 :]
    refuse_together(options, "write_baseline", "changed_since", "baseline")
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


def add_run_options(parser: Parser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: the current folder)")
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
    add("--baseline", metavar="FILE", help="pass over the violations recorded in FILE")
    add("--write-baseline", metavar="FILE", help="record today's violations in FILE")
    add("--no-baseline", action="store_true", help="pass over nothing, whatever the settings say")
    add("--config", metavar="FILE", help="use these settings for every file")
    add("--no-cache", action="store_true", help="neither read nor write the cache")


def request_from(options: argparse.Namespace) -> Request:
    if options.statistics and options.format not in ("text", "concise", "json"):
        raise UsageError("--statistics goes with the formats text, concise and json")
    return Request(
        cwd=posix(os.getcwd()),
        paths=options.paths,
        select=options.select,
        ignore=options.ignore or (),
        config=options.config and os.path.abspath(options.config),
        baseline=options.baseline and os.path.abspath(options.baseline),
        no_baseline=options.no_baseline or bool(options.write_baseline),
        changed_since=options.changed_since,
        use_cache=not options.no_cache,
        use_workers=True,
        show_progress=True,
    )


def record_baseline(file: str, violations: list[Violation], rules: Container[str]) -> int:
    from research_lint.lint.engine.baseline import write_baseline

    count = write_baseline(file, violations, rules)
    print(printable(f"Recorded {plural(count, 'violation')} in {file}."))
    return 0


def print_report(
    report: Report, rules: Sequence[Rule], options: argparse.Namespace, stream: TextIO | None = None
) -> int:
    """Print the report in the chosen format, and return the exit status."""
    stream = stream or sys.stdout
    stream.write(
        render(
            report,
            rules,
            options.format,
            statistics=options.statistics,
            colour=wants_colour(stream),
        )
    )
    stream.flush()
    if options.format not in ("text", "concise", "github") and not (
        options.format == "json" and report.quotes
    ):
        sys.stderr.writelines(f"{note}\n" for note in report.notes)
    for failure in report.failures:
        complain(failure)
    return 0 if report.passes(strict=options.strict) else 1
