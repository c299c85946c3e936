"""Keeps formatters away from logs and branch files, whose stored text they would rewrite."""

import re
from collections.abc import Mapping
from functools import partial

from research_lint.lint.conventions.branch import BRANCH
from research_lint.lint.conventions.branch.marks import CRAFT_FOLDER
from research_lint.lint.conventions.log import LOG
from research_lint.lint.core.globs import Globs
from research_lint.lint.core.messages import some_of
from research_lint.lint.writers.setup import pre_commit
from research_lint.lint.writers.setup.places import Place, places
from research_lint.lint.writers.setup.plan import Plan, with_lines

_PURPOSE = "exclude logs and branch files"
_CRAFT = CRAFT_FOLDER.lstrip("/")
_TOPICS = Place(f"**/{_CRAFT}", f"(^|/){re.escape(_CRAFT)}", [f"{_CRAFT}topic/01-branch.md"])
# Each ignore file, with the word that shows its tool in a file's name or in a list of tools.
_IGNORE_FILES = {".prettierignore": "prettier", ".markdownlintignore": "markdownlint(?!-cli2)"}
_REWRITING_HOOKS = (
    r"mdformat|trailing-whitespace|markdownlint-cli2|rumdl|dprint|deno.fmt|mdsmith|pymarkdown"
    r"|remark|oxfmt|smartquotes|remove-tabs|typos"
)
_OTHER_SETTINGS = r"\.?(?:mdformat\.toml|rumdl\.toml|dprint\.jsonc?|markdownlint-cli2\..*)"


def exclude_research(plan: Plan, kinds: Mapping[str, str | None]) -> None:
    stored = {path for path, kind in kinds.items() if kind in (LOG.name, BRANCH.name)}
    protected = [_TOPICS, *places({p for p in stored if CRAFT_FOLDER not in f"/{p}"}, kinds)]
    names = sorted(plan.project.tree.entries(""))
    tools = " ".join([*names, plan.text("package.json"), plan.text(pre_commit.CONFIG)])
    for file, tool in _IGNORE_FILES.items():
        if re.search(tool, tools):
            plan.edit(file, _PURPOSE, partial(_ignoring, protected))
    for at, hook in pre_commit.hooks(plan):
        if re.search(_REWRITING_HOOKS, f"{hook.get('id')} {hook.get('entry')}"):
            pre_commit.exclude_from(plan, at, str(hook.get("id")), protected)
    for name in names:
        if re.fullmatch(_OTHER_SETTINGS, name) and _CRAFT.rstrip("/") not in plan.text(name):
            globs = some_of(place.glob for place in protected)
            plan.remarks.append(f"For runs outside pre-commit, exclude these in {name}: {globs}")


def _ignoring(protected: list[Place], text: str) -> str:
    ignored = Globs(text.split("\n"))
    globs = [p.glob for p in protected if not all(ignored.matches(f"/{f}") for f in p.files)]
    comment = "# Stored prompts, answers and quotes must stay as they are (research-lint)."
    return with_lines(text, [comment, *globs]) if globs else text
