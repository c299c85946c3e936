"""The format `json`."""

from collections.abc import Sequence

from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import well_formed
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.reports.serialising import to_json


def render(report: Report, rules: Sequence[Rule]) -> str:
    document: dict[str, object] = {
        "violations": [_violation(violation) for violation in report.violations],
        "checked": report.checked._asdict(),
    }
    if report.fixed:
        document["fixed"] = [_violation(violation) for violation in report.fixed]
        document["moved"] = [
            {"from": well_formed(a), "to": well_formed(b)} for a, b in report.moved
        ]
        document["relinked"] = list(map(well_formed, report.relinked))
    if report.baselined or report.stale_baseline_entries:
        document["baseline"] = {
            "passed_over": report.baselined,
            "unneeded": report.stale_baseline_entries,
        }
    if report.quotes:
        document["quotes"] = report.quotes
    return to_json(document)


def _violation(violation: Violation) -> dict[str, object]:
    return {
        "rule": violation.rule,
        "name": violation.name,
        "severity": violation.severity,
        "path": well_formed(violation.path),
        "line": violation.line,
        "column": violation.column,
        "message": well_formed(violation.message),
        "fix": violation.fix,
    }
