from junitparser import JUnitXml

from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.reports import render
from support import run, write_tree


def suite():
    (only,) = JUnitXml.fromstring(run("--format", "junit").stdout.encode())
    return only


def test_an_error_fails_and_a_warning_is_skipped(drift):
    report = suite()
    folder, line, warning = report
    assert (report.tests, report.failures, report.errors, report.skipped) == (3, 2, 0, 1)
    assert (folder.classname, folder.is_failure) == (".research/sections/1-2-core", True)
    assert line.result[0].text == "notes/auth.md:30:5: expected Q2, found Q3"
    assert warning.is_skipped


def test_cases_in_one_place_have_different_names(repository):
    write_tree(repository, {".research/init/.gitkeep": ""})
    first, second = suite()
    assert first.classname == second.classname
    assert first.name != second.name


def test_a_clean_report_has_one_passing_case():
    (case,) = suite()
    assert case.is_passed


def test_whatever_fails_the_run_fails_a_case():
    warning = Violation("B12", "lone-source", "warning", "note.md", "one source")
    report = Report([warning], Checked(), failures=("not written",), unchecked=("not read",))
    (only,) = JUnitXml.fromstring(render(report, (), "junit", strict=True).encode())
    assert (only.tests, only.failures, only.errors, only.skipped) == (3, 1, 1, 1)
    assert [case.result[0].message for case in only] == ["one source", "not written", "not read"]
