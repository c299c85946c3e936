"""What the docs show is what the product does."""

import doctest
import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pytest

from research_lint.lint import api
from support import COMMAND, REPOSITORY, run, write_tree

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def test_the_library_examples(monkeypatch):
    monkeypatch.chdir(REPOSITORY / "examples/drift")
    outcome = doctest.testfile(str(REPOSITORY / "docs/library.md"), module_relative=False)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


@pytest.mark.parametrize(
    ("page", "example"), [("README.md", "drift"), ("docs/writers.md", "clean")]
)
def test_the_console_sessions(page, example):
    shutil.copytree(REPOSITORY / "examples" / example, ".", dirs_exist_ok=True)
    sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", (REPOSITORY / page).read_text()))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions)
    assert steps
    env = os.environ | {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in steps:
        assert (
            subprocess.run(command, shell=True, env=env, capture_output=True, text=True).stdout
            == shown
        )


def test_the_settings_example():
    settings = re.search(
        r"(?s)```toml\n(.*?)```", (REPOSITORY / "docs/configuration.md").read_text()
    )[1]
    baseline = '{"research-lint-baseline": 1}\n'
    write_tree(
        ".",
        {
            "docs/adr/template.md": "# {Title}\n",
            "pyproject.toml": settings,
            "research-lint-baseline.jsonl": baseline,
            "notes/qa/a.md": "",
        },
    )
    assert api.check_paths().checked.logs == 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_schema_is_current_and_agrees_with_the_settings_example():
    text = (REPOSITORY / "research-lint.schema.json").read_text()
    assert run("rule", "--schema").stdout == text
    example = re.search(
        r"(?s)```toml\n(.*?)```", (REPOSITORY / "docs/configuration.md").read_text()
    )
    settings, schema = tomllib.loads(example[1])["tool"]["research-lint"], json.loads(text)
    assert settings.keys() == schema["properties"].keys()
    jsonschema.validate(settings, schema)
    for wrong in ({"selct": []}, {"select": "L"}, {"severity": {"L1": "off"}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)
