"""`--statistics`: how often each rule was broken."""

from collections import Counter

from research_lint.lint.core.violation import Report
from research_lint.lint.reports.serialising import to_json
from research_lint.lint.reports.text import summary


def render_statistics(report: Report, *, as_json: bool) -> str:
    counts = Counter((violation.rule, violation.name) for violation in report.violations)
    fixable = Counter(violation.rule for violation in report.violations if violation.fix == "safe")
    rows = [(rule, name, count, fixable[rule]) for (rule, name), count in counts.most_common()]
    if as_json:
        keys = "rule", "name", "count", "fixable"
        return to_json([dict(zip(keys, row, strict=True)) for row in rows])
    lines = [
        f"{count:>6}  {rule:<4}{name:<22}{f'{safe} fixable' if safe else ''}".rstrip()
        for rule, name, count, safe in rows
    ]
    return "".join(f"{line}\n" for line in lines + summary(report))
