"""Names and text come from a pull request's author, and stay text in every format."""

import json
import os
import re
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from junitparser import JUnitXml
from markdown_it import MarkdownIt
from sarif_pydantic import Sarif

from research_lint.lint.core.terminal import printable, well_formed
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.reports import FORMATS, render
from support import run
from support.workflow_commands import commands

RULES = ["R5", "L1", "L6"]
ACTED_ON = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202e\ufffd]")


def output(format):
    done = run("--format", format)
    assert (done.returncode, done.stderr) == (1, "")
    assert not ACTED_ON.search(done.stdout)
    return done.stdout


def files(name):
    """Where each of `RULES` is anchored."""
    return [f".research/sections/01-2-X{name}/research.md", f"{name}.md", f"{name}.md"]


def test_text(awkward):
    text = output("text")
    assert commands(text) == []
    assert text.count("\n") == 2 + 4 + 4 + 1
    assert f"{printable(awkward)}.md:30:8: error L6" in text


def test_concise(awkward):
    text = output("concise")
    assert commands(text) == []
    assert [re.search(r": error (\w+): ", line)[1] for line in text.split("\n")[:-2]] == RULES


def test_json(awkward):
    violations = json.loads(output("json"))["violations"]
    assert [v["rule"] for v in violations] == RULES
    assert (
        violations[1]["path"].encode()
        == os.fsencode(awkward).replace(b"af\xe9", rb"af\xe9") + b".md"
    )


def test_github(awkward):
    found = commands(output("github"))
    assert [(c.name, c.properties["title"][:2]) for c in found] == [("error", r) for r in RULES]
    assert not any("\n" in command.message for command in found)
    is_exact = awkward.replace("\n", "").replace("\r", "").isprintable() and "##[" not in awkward
    shown = awkward if is_exact else printable(f"-{awkward}")[1:]
    assert [command.properties["file"] for command in found] == files(shown)


def test_job_summary(awkward, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    output("github")
    html = MarkdownIt("gfm-like", {"linkify": False}).render((tmp_path / "summary").read_text())
    assert set(re.findall(r"<(\w+)", html)) == {"h3", "p", "table", "tr", "th", "td", "code"}
    rows = ElementTree.fromstring(f"<page>{html}</page>".replace("\uffff", "")).findall(".//tr")
    assert len(rows) == 1 + len(RULES)
    assert rows[3].findtext("td/code") == printable(f"{awkward}.md:30:8").replace("\uffff", "")


def test_gitlab(awkward):
    text = output("gitlab")
    assert commands(text) == []
    assert [issue["location"]["path"] for issue in json.loads(text)] == files(well_formed(awkward))


def test_sarif(awkward):
    text = output("sarif")
    assert commands(text) == []
    results = Sarif.model_validate_json(text).runs[0].results
    uris = [result.locations[0].physical_location.artifact_location.uri for result in results]
    assert all(re.fullmatch(r"([A-Za-z0-9._~/-]|%[0-9A-F]{2})+", uri) for uri in uris)
    assert [os.fsdecode(unquote_to_bytes(uri)) for uri in uris] == files(awkward)


def test_junit(awkward):
    text = output("junit")
    assert commands(text) == []
    (suite,) = JUnitXml.fromstring(text.encode())
    assert [case.name[:2] for case in suite if case.is_failure] == RULES
    assert list(suite)[1].classname == printable(f"{awkward}.md").replace("\uffff", "\\uffff")


PIECES = st.sampled_from(["\n", "\r", "::", "error", "##[", "%", "0A", ",", "<", "\x1b", "\udce9"])
TEXT = st.lists(PIECES | st.characters(codec="utf-8", exclude_characters="\0\ufffd"), min_size=1)


@pytest.mark.parametrize("format", FORMATS)
@given(name=TEXT.map("".join), message=TEXT.map("".join))
def test_any_name_and_message_stay_one_violation(format, name, message):
    violation = Violation(
        "L6", "qa-numbering", "error", f"{name}.md", message, None, 1, 1, 2, message
    )
    text = render(Report([violation], Checked()), (), format)
    encoded = text.encode()
    assert not ACTED_ON.search(text)
    assert len(commands(text)) == (format == "github")
    if format == "json":
        assert json.loads(encoded)["violations"][0]["message"] == well_formed(message)
    elif format == "junit":
        assert len(ElementTree.fromstring(encoded).findall(".//failure")) == 1
    elif format == "sarif":
        assert len(Sarif.model_validate_json(encoded).runs[0].results) == 1
    elif format == "gitlab":
        assert len(json.loads(encoded)) == 1
    else:
        assert text.count("\n") == (5 if format == "text" else 2)
