"""The format `junit`: a test case for each violation. An error fails, and a warning is skipped."""

from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from research_lint.lint.core.rule import Rule
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report
from research_lint.lint.reports.placing import Placed, placed
from research_lint.lint.reports.text import place, summary

_OUTCOMES = {"error": "failure", "warning": "skipped"}


def render(report: Report, rules: Sequence[Rule]) -> str:
    cases = [
        *map(_case, placed(report.violations)),
        *(_problem("error", message) for message in report.failures),
        *(_problem("skipped", message) for message in report.unchecked),
    ]
    outcomes = Counter(case[0].tag for case in cases)
    # Some readers take a report with no test in it for a broken build.
    cases = cases or [_passing_case()]
    totals = {
        "name": "research-lint",
        "tests": str(len(cases)),
        "failures": str(outcomes["failure"]),
        "errors": str(outcomes["error"]),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(outcomes["skipped"]))
    suite.extend(cases)
    SubElement(suite, "system-out").text = summary(report)[-1]
    indent(root)
    # XML can't hold these two, even as character references.
    text = tostring(root, "unicode").replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _passing_case() -> Element:
    return Element("testcase", classname="research-lint", name="no violations")


def _problem(outcome: str, message: str) -> Element:
    """A case for something that the run could not do or check."""
    case = Element("testcase", classname="research-lint", name=printable(message))
    SubElement(case, outcome, message=printable(message))
    return case


def _case(item: Placed) -> Element:
    violation = item.violation
    case = Element(
        "testcase",
        classname=printable(violation.path),
        # Readers merge cases of one name, and follow a case from run to run by it.
        name=f"{item.title} {item.fingerprint[:12]}",
        file=printable(item.file),
        line=str(item.line),
    )
    outcome = SubElement(case, _OUTCOMES[violation.severity], message=item.message)
    outcome.text = printable(f"{place(violation)}: {violation.message}")
    return case
