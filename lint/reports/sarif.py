"""The format `sarif`: SARIF 2.1.0, with all that GitHub's code scanning requires."""

import os
import re
from collections.abc import Sequence
from urllib.parse import quote

from research_lint.lint import __version__
from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import complain
from research_lint.lint.core.violation import Report
from research_lint.lint.reports.placing import Placed, placed
from research_lint.lint.reports.serialising import to_json

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub's code scanning rejects a whole run that has more.
_MOST_RESULTS = 25_000


def render(report: Report, rules: Sequence[Rule]) -> str:
    driver = {"name": "research-lint", "version": __version__, "rules": [*map(_descriptor, rules)]}
    items = placed(report.violations)
    kept = sorted(items, key=lambda item: item.violation.severity != "error")[:_MOST_RESULTS]
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_result(item) for item in (kept if len(kept) < len(items) else items)],
    }
    if len(kept) < len(items):
        text = (
            f"This report holds {len(kept):,} of {len(items):,} violations, errors first,"
            " because code scanning takes no more."
        )
        notice = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}]
        complain(text)
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _descriptor(rule: Rule) -> dict[str, object]:
    opening = " ".join(rule.page.split("\n\n")[:2]).replace("\n", " ")
    return {
        "id": rule.id,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": opening},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(item: Placed) -> dict[str, object]:
    violation = item.violation
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(item.file))},
        "region": {
            "startLine": item.line,
            "startColumn": violation.column or 1,
            "endLine": item.line,
            "endColumn": violation.end_column or 1,
        },
    }
    return {
        "ruleId": violation.rule,
        "level": violation.severity,
        "message": {"text": _literal(item.message)},
        "locations": [{"physicalLocation": location}],
        # Code scanning reads no other key.
        "partialFingerprints": {"primaryLocationLineHash": item.fingerprint},
    }


def _literal(message: str) -> str:
    """In a SARIF message, `{0}` is a placeholder and `[text](target)` a link."""
    if "](" in message:
        message = re.sub(r"[][\\]", r"\\\g<0>", message)
    return message.replace("{", "{{").replace("}", "}}")
