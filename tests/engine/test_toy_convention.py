"""A convention and its rule that exist only in this file work through the whole engine."""

import os
import re
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig

from research_lint.lint.cli.registry import REGISTRY
from research_lint.lint.config.request import Request
from research_lint.lint.core.convention import Convention, Model, Registry
from research_lint.lint.core.rule import Problem, Rule, replace
from research_lint.lint.core.setting import globs_setting
from research_lint.lint.core.violation import Noun
from research_lint.lint.engine.baseline import write_baseline
from research_lint.lint.engine.run import check as run_check
from research_lint.lint.engine.run import check_projects
from research_lint.lint.fixing.run import fix
from research_lint.lint.markdown.document import Document
from research_lint.lint.reports.text import summary


class Recipe(Model):
    kind = "recipe"

    def __init__(self, text):
        self.document = Document(text)


def check(recipe):
    for unit in re.finditer(r"\bgrammes\b", recipe.document.text):
        yield Problem(unit.span(), "expected `g`", replace(unit.span(), "g"))


RECIPE = Convention(
    "recipe",
    Noun("recipes", "recipe"),
    read=lambda file, text, is_known: Recipe(text),
    matches_path=lambda file: file.is_named_by("recipes"),
    matches_bytes=lambda data: data.startswith(b"# Recipe"),
    settings=(globs_setting("recipes", "These files are recipes."),),
    folders=(".kitchen",),
)
TOY = Registry(
    (*REGISTRY.conventions, RECIPE),
    (*REGISTRY.rules, Rule("X1", "short-units", "recipe", __name__)),
)
TEXT = "# Recipe\n\n500 grammes of flour\n"


def request(**options):
    return Request(TOY, os.getcwd(), **options)


def places(**options):
    return [(v.rule, v.path, v.line) for v in run_check(request(**options)).violations]


def test_it_is_discovered_by_its_bytes_its_setting_and_in_its_ignored_folder(repository):
    Path(".kitchen").mkdir()
    for name, text in {
        ".gitignore": ".kitchen/",
        ".research-lint.toml": 'recipes = ["named.md"]',
        ".kitchen/bread.md": TEXT,
        "named.md": "5 grammes",
        "other.md": "5 grammes",
    }.items():
        Path(name).write_text(text)
    assert places() == [("X1", ".kitchen/bread.md", 3), ("X1", "named.md", 1)]
    report = run_check(request())
    assert report.checked.recipes == 2
    assert summary(report)[-1].startswith("Checked 2 recipes: 2 errors.")


def test_it_is_suppressed():
    Path("a.md").write_text(f"{TEXT}\n<!-- research-lint: ignore short-units -->\n5 grammes\n")
    assert places() == [("X1", "a.md", 3)]


def test_it_is_baselined():
    Path("a.md").write_text(TEXT)
    write_baseline("known.jsonl", [(s, r.violations) for s, r in check_projects(request())])
    Path("a.md").write_text(f"{TEXT}5 grammes of salt\n")
    assert places(baseline=os.path.abspath("known.jsonl")) == [("X1", "a.md", 4)]


def test_it_is_fixed_outside_verbatim_text():
    code = "\n```\n5 grammes\n```\n"
    Path("a.md").write_text(TEXT + code)
    assert len(fix(request(), unsafe=False).fixed) == 1
    assert Path("a.md").read_text() == TEXT.replace("grammes", "g") + code


@pytest.mark.asyncio
async def test_the_server_shows_it(project):
    client = await ClientServerConfig([sys.executable, __file__]).start()
    await client.initialize_session(types.InitializeParams(types.ClientCapabilities()))
    uri = (project / "a.md").as_uri()
    item = types.TextDocumentItem(uri, "markdown", 1, TEXT)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    await client.shutdown_session()
    await client.stop()
    assert [(d.code, d.range.start.line) for d in client.diagnostics[uri]] == [("X1", 2)]


if __name__ == "__main__":
    from research_lint.lint.lsp.server import create_server

    create_server(TOY).start_io()
