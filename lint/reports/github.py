"""The format `github`: annotations for GitHub Actions."""

from collections.abc import Sequence

from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report
from research_lint.lint.reports.placing import Placed, placed
from research_lint.lint.reports.text import place, summary

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, rules: Sequence[Rule]) -> str:
    lines = [*map(_annotation, placed(report.violations)), *summary(report)]
    return "".join(f"{line}\n" for line in lines)


def command(name: str, message: str, **properties: object) -> str:
    """One workflow command. The runner gives a newline in a file's name back to that name."""
    pairs = (f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {printable(','.join(pairs))}::{printable(message).translate(_IN_MESSAGE)}"


def _annotation(item: Placed) -> str:
    violation = item.violation
    columns = {"col": violation.column, "endColumn": violation.end_column} if violation.line else {}
    return command(
        violation.severity,
        f"{place(violation)}: {violation.message}",  # The job's log shows only this part.
        file=item.file,
        line=item.line,
        **columns,
        title=item.title,
    )
