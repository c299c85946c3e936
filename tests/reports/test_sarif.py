import json
from unittest.mock import ANY

import pytest

from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.reports import render
from research_lint.rules import RULES
from support import run


def sarif_run():
    document = json.loads(run("--format", "sarif").stdout)
    assert document["version"] == "2.1.0"
    (only,) = document["runs"]
    return only


def test_results(drift):
    report = sarif_run()
    folder, line, warning = report["results"]
    assert report["columnKind"] == "unicodeCodePoints"
    region = {"startLine": 30, "startColumn": 5, "endLine": 30, "endColumn": 7}
    location = {"artifactLocation": {"uri": "notes/auth.md"}, "region": region}
    assert line == {
        "ruleId": "L6",
        "level": "error",
        "message": {"text": "expected Q2, found Q3"},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"primaryLocationLineHash": ANY},
    }
    assert folder["locations"][0]["physicalLocation"]["region"] == dict.fromkeys(region, 1)
    assert warning["level"] == "warning"


def test_every_rule_is_described_within_the_limits_of_code_scanning():
    report = sarif_run()
    descriptors = report["tool"]["driver"]["rules"]
    assert report["results"] == []
    assert [descriptor["id"] for descriptor in descriptors] == [rule.id for rule in RULES]
    for descriptor in descriptors:
        assert 0 < len(descriptor["shortDescription"]["text"]) <= 1024
        assert 0 < len(descriptor["fullDescription"]["text"]) <= 1024
        assert descriptor["help"]["text"]


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("found {0}", "found {{0}}"),
        ("found [S1] [S2]", "found [S1] [S2]"),
        (r"found \[Title](url)", r"found \\\[Title\](url)"),
    ],
)
def test_a_message_holds_no_placeholder_or_link(message, text):
    report = Report([Violation("B19", "placeholder", "error", "a.md", message)], Checked())
    (result,) = json.loads(render(report, (), "sarif"))["runs"][0]["results"]
    assert result["message"] == {"text": text}


def test_a_report_past_code_scanning_s_limit_is_cut_and_says_so(capsys):
    warning = Violation("B10", "unused-source", "warning", "a.md", "unused")
    report = Report([*[warning] * 25_000, warning._replace(severity="error")], Checked())
    (run,) = json.loads(render(report, (), "sarif"))["runs"]
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    assert "25,000 of 25,001" in str(run["invocations"])
    assert "25,000 of 25,001" in capsys.readouterr().err
