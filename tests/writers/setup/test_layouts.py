"""Edits of YAML and JSON keep what was there, in any layout."""

import json
import re
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from research_lint.lint.writers.setup.json_text import with_item
from support import BRANCH_PATH, LOG, run, write_tree

CONFIG = ".pre-commit-config.yaml"
LOGS = {"q&a (old)/auth.md": LOG, "docs/auth.md": LOG, "docs/guide.md": "Text.\n"}
PROTECTED = ["q&a (old)/later.md", "docs/auth.md", BRANCH_PATH, f"package/{BRANCH_PATH}"]
HEAD = "repos:\n- repo: local\n  hooks:\n  - id: mdformat\n"

LAYOUTS = {
    "indented": "repos:\n  - repo: a\n    hooks:\n      - id: mdformat # Why.\n        args: [x]",
    "wide": "repos:\n-   repo: a\n    hooks:\n    -   name: x\n        id: mdformat\n",
    "key after": f"---\n{HEAD}  # - id: off\n\n# About CI.\nci:\n  skip: []\n",
    "flow hook": "repos:\n- repo: a\n  hooks: [{id: mdformat}, {id: other}]\n",
    "all flow": '{"repos": [{"repo": "a", "hooks": [{"id": "mdformat", "exclude": "^old/"}]}]}',
    "plain": f"{HEAD}    exclude: ^old/  # Why.\n",
    "quoted": f'{HEAD}    exclude: "^old\\\\b"\n',
    "empty": f"{HEAD}    exclude: ''\n",
    "verbose": f"{HEAD}    exclude: |\n      (?x)^(\n        old/.*\n      )$\n      # Why.\n\n",
    "folded": f"{HEAD}    exclude: >-\n      (?x)\n      ^old/\n    args: []\n",
    "block": f"{HEAD}    exclude: >-\n      ^old/\n    args: []\n",
    "alias": "x: &args [a]\nrepos:\n- repo: a\n  hooks:\n  - id: mdformat\n    args: *args\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_the_hook_and_the_exclusion_are_added(project, text):
    write_tree(project, {CONFIG: text} | LOGS)
    done = run("init")
    assert done.returncode == 0, done.stderr
    new = Path(CONFIG).read_text()
    before, after = yaml.safe_load(text), yaml.safe_load(new)
    assert after["repos"].pop()["hooks"] == [{"id": "research-lint"}]
    old_pattern, pattern = (c["repos"][0]["hooks"][0].pop("exclude", "") for c in (before, after))
    assert after == before
    excluded = [p for p in (*PROTECTED, "docs/guide.md", "old/a.md") if re.search(pattern, p)]
    assert excluded == PROTECTED + ["old/a.md"] * bool(old_pattern)
    assert re.findall("# .*", new) == re.findall("# .*", text)
    assert "# About CI.\nci:" in new or "About" not in text
    assert "already set up" in run("init").stdout


@pytest.mark.parametrize(
    "text", ["", "# Soon.", "repos:", "repos: []  # Soon.\nci: {}\n", "fail_fast: true\n"]
)
def test_the_hook_is_added_where_there_is_none(project, text):
    write_tree(project, {CONFIG: text})
    assert run("init").returncode == 0
    new = Path(CONFIG).read_text()
    assert [repo["hooks"] for repo in yaml.safe_load(new)["repos"]] == [[{"id": "research-lint"}]]
    assert ("# Soon." in new) == ("# Soon." in text)


def test_an_exclusion_that_another_hook_shares_is_left(project):
    text = f"{HEAD}    exclude: &old ^old/\n  - id: other\n    exclude: *old\n"
    write_tree(project, {CONFIG: text})
    assert "Left for you to do: exclude logs and branch files from `mdformat`" in run("init").stderr
    assert Path(CONFIG).read_text().startswith(text)


_VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"{}[],: \n', max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text("a}", max_size=2), inner),
    max_leaves=4,
)
_HOOKS = st.fixed_dictionaries({}, optional={"x": _VALUES, "Stop": st.lists(_VALUES, max_size=2)})


@given(
    st.fixed_dictionaries({}, optional={"a": _VALUES, "hooks": _HOOKS, "z": _VALUES}),
    st.sampled_from([None, 2, 4, "\t"]),
)
def test_json_gains_the_item_and_loses_nothing(settings, indent):
    text = json.dumps(settings, indent=indent)
    new = with_item(text, ["hooks", "Stop"], {"ours": [1]}, unless="ours")
    settings.setdefault("hooks", {}).setdefault("Stop", []).append({"ours": [1]})
    assert json.loads(new) == settings
    if indent and text != "{}":
        assert new == json.dumps(settings, indent=indent)
    assert with_item(new, ["hooks", "Stop"], {"ours": [1]}, unless="ours") == new
