"""The table of violations on the summary page of a GitHub Actions job."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape
from itertools import accumulate

from research_lint.lint.core.errors import UsageError, reason
from research_lint.lint.core.messages import plural
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report
from research_lint.lint.reports.placing import Placed, placed
from research_lint.lint.reports.text import place, summary

# GitHub drops the whole of a step's summary when it is larger.
_MOST_BYTES = 1024 * 1024

# An HTML block: Markdown is not read in it, as long as it has no blank line.
_TABLE = "<table>\n<tr><th>Place</th><th>Rule</th><th>Message</th></tr>\n{}</table>\n\n"


def append_job_summary(file: str, report: Report) -> None:
    """A step shows only 10 annotations of each severity, so the summary lists them all."""
    items, totals = placed(report.violations), summary(report)[-1]
    try:
        with open(file, "ab") as stream:
            stream.write(_page(items, totals, room=_MOST_BYTES - stream.tell()))
    except OSError as error:
        raise UsageError(f"can't write the job summary {file}: {reason(error)}") from error


def _page(items: Sequence[Placed], totals: str, room: int) -> bytes:
    """As much as fits in `room` bytes, errors first."""
    rows = [_row(item) for item in sorted(items, key=lambda i: i.violation.severity != "error")]
    head = f"\n### research-lint\n\n{totals}\n\n"
    frame = head + _TABLE + _left_out(len(rows))
    sizes = list(accumulate(len(row.encode()) for row in rows))
    count = bisect_right(sizes, room - len(frame.encode()))
    table = _TABLE.format("".join(rows[:count])) if count else ""
    page = (head + table + _left_out(len(rows) - count)).encode()
    return page if len(page) <= room else b""


def _left_out(count: int) -> str:
    return f"{plural(count, 'violation')} didn't fit here. The log lists all.\n" if count else ""


def _row(item: Placed) -> str:
    violation = item.violation
    cells = (
        _code(place(violation)),
        f"{violation.severity} {item.title}",
        _code(violation.message),
    )
    return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>\n"


def _code(text: str) -> str:
    """Outside code, GitHub would still make links of `@name` and `#1`, and emoji of `:x:`."""
    return f"<code>{escape(printable(text), quote=False)}</code>"
