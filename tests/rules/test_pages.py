"""Each rule's page is also its test: the bad example breaks that rule, and the good one none."""

import re

import pytest

from research_lint.lint import api
from research_lint.rules import RULES
from support import BRANCH, BRANCH_PATH, LOG, LOG_PATH, REPOSITORY, read_tree, run, swap, write_tree
from support.topics import TOPIC_FILES

NOTE_PATH = ".craft/research/http-caching/review.md"
INDEX = "".join(f"- <{url}>\n" for url in re.findall(r"https://[^)]+", BRANCH))


def example(rule, heading):
    return re.search(rf"(?ms)^{heading}:\n\n(`+)\w+\n(.*?)^\1$", rule.page)[2]


def rules_broken(folder, files):
    write_tree(folder, files)
    return {violation.rule for violation in api.check_paths(folder).violations}


# The examples of `verify` need a server, and run with its tests.
@pytest.mark.parametrize(
    "rule",
    [r for r in RULES if r.command == "check" and r.subject != "history"],
    ids=lambda r: r.id,
)
def test_examples(rule, monkeypatch, project):
    bad, good = example(rule, "Bad"), example(rule, "Good")
    if rule.subject == "storage":
        trees = [dict.fromkeys(text.splitlines(), "Notes.\n") for text in (bad, good)]
    elif rule.id[0] == "N":
        trees = [{NOTE_PATH: text} for text in (bad, good)]
    elif rule.id[0] == "T":
        files, path = read_tree(REPOSITORY / "examples/template"), "research/cache-lifetime.md"
        trees = [files | {path: swap(files[path].decode(), good, bad)}, files]
    elif rule.id[0] == "P":
        path = next(path for path, text in TOPIC_FILES.items() if good in text)
        trees = [TOPIC_FILES | {path: swap(TOPIC_FILES[path], good, bad)}, TOPIC_FILES]
    else:
        path, sample = (BRANCH_PATH, BRANCH) if rule.id[0] == "B" else (LOG_PATH, LOG)
        index = {path.replace("01-validators", "_sources"): INDEX} if rule.id == "B20" else {}
        trees = [{path: text} | index for text in (swap(sample, good, bad), sample)]
    # Taking a source or a mark out, or putting one in, also makes a count or a claim wrong.
    follows = {"B10": {"B2"}, "B11": {"B2"}, "B12": {"B9"}}.get(rule.id, set())
    assert rules_broken("bad", trees[0]) == {rule.id} | follows
    assert rules_broken("good", trees[1]) == set()


def test_the_manual_is_current():
    assert run("rule", "--all").stdout == (REPOSITORY / "docs/rules.md").read_text()


def test_the_registry_lists_every_rule_module():
    modules = (REPOSITORY / "rules").glob("*/[!_]*.py")
    assert {f"research_lint.rules.{m.parent.name}.{m.stem}" for m in modules} == {
        r.module_name for r in RULES
    }


@pytest.mark.parametrize("name", ["B9", "b9", "claims-supported"])
def test_one_rule_is_explained(name):
    page = run("rule", name).stdout
    assert page.startswith("## B9 claims-supported\n")
    assert "Bad:" in page


def test_all_rules_are_listed():
    assert [line.split()[0] for line in run("rule").stdout.splitlines()] == [
        rule.id for rule in RULES
    ]
