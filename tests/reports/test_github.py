import re

import pytest

from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.reports import render
from research_lint.lint.reports.job_summary import append_job_summary
from support import run
from support.workflow_commands import commands

MEBIBYTE = 1024 * 1024


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    return tmp_path / "summary"


def test_annotations(drift):
    done = run("--format", "github")
    folder, line, warning, totals = done.stdout.splitlines()
    assert done.returncode == 1
    assert folder.startswith(
        "::error file=.research/sections/1-2-core/research.md,line=1,title=R3 (chapter-padding)"
        "::.research/sections/1-2-core: "
    )
    assert line == (
        "::error file=notes/auth.md,line=30,col=5,endColumn=7,title=L6 (qa-numbering)"
        "::notes/auth.md:30:5: expected Q2, found Q3"
    )
    assert warning.startswith("::warning file=notes/old.md,line=1,")
    assert totals.startswith("Checked 1 section, 2 logs and 2 notes: 2 errors and 1 warning.")


def test_the_summary_is_added_to_and_lists_everything(drift, summary):
    summary.write_text("Earlier words")
    run("--format", "github")
    page = summary.read_text()
    assert page.startswith("Earlier words\n### research-lint\n\nChecked 1 section")
    assert re.findall(r"<td>(\w+ \w+)", page) == ["error R3", "error L6", "warning E2"]


def test_a_clean_summary_says_what_was_checked(summary):
    assert run("--format", "github").returncode == 0
    assert summary.read_text().strip() == (
        "### research-lint\n\nChecked 0 research notes: no violations."
    )


@pytest.mark.parametrize("used", [0, MEBIBYTE - 5000])
def test_a_long_summary_is_cut_to_fit_and_keeps_the_errors(summary, used):
    summary.write_text("x" * used)
    warning = Violation("B10", "unused-source", "warning", "a.md", "調<" * 200)
    error = Violation("L6", "qa-numbering", "error", "z.md", "the last one")
    report = Report([warning] * 1000 + [error], Checked())
    log = render(report, (), "github")
    append_job_summary(str(summary), report)
    page = summary.read_text()
    assert MEBIBYTE - 2000 < summary.stat().st_size <= MEBIBYTE
    assert "the last one" in page
    left_out = int(re.search(r"</table>\n\n(\d+) violations didn't fit", page)[1])
    assert page.count("<tr><td>") + left_out == len(commands(log)) == 1001


def test_a_full_summary_is_left_alone(drift, summary):
    summary.write_text("x" * (MEBIBYTE - 10))
    run("--format", "github")
    assert summary.stat().st_size == MEBIBYTE - 10


def test_an_unwritable_summary_costs_no_annotation(drift, summary):
    summary.mkdir()
    done = run("--format", "github")
    assert (done.returncode, len(commands(done.stdout))) == (2, 3)
    assert "can't write the job summary" in done.stderr
