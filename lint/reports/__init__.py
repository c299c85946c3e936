"""The output formats. Each is a module with `render(report, rules) -> str`, loaded on demand."""

import sys
from collections.abc import Sequence

from research_lint.lint.core.rule import Rule
from research_lint.lint.core.violation import Report
from research_lint.lint.reports import text

FORMATS = ("text", "concise", "json", "github", "gitlab", "sarif", "junit")


def render(
    report: Report,
    rules: Sequence[Rule],
    format: str,
    *,
    statistics: bool = False,
    colour: bool = False,
    strict: bool = False,
) -> str:
    if statistics:
        from research_lint.lint.reports.statistics import render_statistics

        return render_statistics(report, as_json=format == "json")
    if format in ("text", "concise"):
        return text.render(report, excerpts=format == "text", colour=colour)
    if format == "junit" and strict:
        # Services take their verdict from this format, so what fails the run must fail a case.
        report = report._replace(
            violations=[violation._replace(severity="error") for violation in report.violations]
        )
    __import__(module := f"{__name__}.{format}")
    rendered: str = sys.modules[module].render(report, rules)
    return rendered
