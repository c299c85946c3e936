"""The format `gitlab`: a Code Quality report."""

from collections.abc import Sequence

from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import well_formed
from research_lint.lint.core.violation import Report
from research_lint.lint.reports.placing import Placed, placed
from research_lint.lint.reports.serialising import to_json

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report, rules: Sequence[Rule]) -> str:
    return to_json([_issue(item) for item in placed(report.violations)])


def _issue(item: Placed) -> dict[str, object]:
    return {
        "description": f"{item.title}: {item.message}",
        "check_name": item.violation.rule,
        "fingerprint": item.fingerprint,
        "severity": _SEVERITIES[item.violation.severity],
        "location": {"path": well_formed(item.file), "lines": {"begin": item.line}},
    }
