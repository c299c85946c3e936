"""Adds `notes`, `templates` and a baseline to the settings at the repository's root."""

from collections.abc import Callable
from typing import Any

import tomlkit

from research_lint.lint.config.request import Request
from research_lint.lint.config.settings import OWN_FILE, PYPROJECT, read_table
from research_lint.lint.core.messages import plural, some_of
from research_lint.lint.core.paths import parent
from research_lint.lint.engine import baseline
from research_lint.lint.writers.setup.plan import Plan, UnsafeEditError
from research_lint.lint.writers.setup.research import Research, violations_under

_BASELINE = "research-lint-baseline.jsonl"


def settings_file(plan: Plan) -> str:
    if plan.exists(OWN_FILE) or not plan.exists(PYPROJECT):
        return OWN_FILE
    table = read_table(plan.project.absolute(PYPROJECT), plan.project.read)
    return OWN_FILE if table is None else PYPROJECT


def add_research(plan: Plan, research: Research) -> None:
    def add_notes(table: Any) -> None:
        table.setdefault("notes", [])
        notes = table["notes"]
        # Put first, so that a later `!pattern` of the user's still takes files back.
        for glob in reversed([glob for glob in research.notes if glob not in notes]):
            notes.insert(0, glob)

    def add_templates(table: Any) -> None:
        # Inline, since a table with a header can't follow every layout of our own table.
        table.setdefault("templates", tomlkit.inline_table())
        for glob, template in research.templates.items():
            table["templates"].setdefault(glob, template)

    if research.notes:
        _edit(plan, f"add {some_of(research.notes)} to `notes`", add_notes)
    if research.templates:
        pairs = (f"{glob} = {template}" for glob, template in research.templates.items())
        _edit(plan, f"add {some_of(pairs)} to `templates`", add_templates)


def add_baseline(plan: Plan, request: Request) -> None:
    """Record today's violations, if there is an error among them."""
    settings = settings_file(plan)
    planned = {settings: plan.files[settings].new} if settings in plan.files else {}
    found, of_root = [], plan.project.settings("")
    for violation in violations_under(request, planned):
        if plan.project.settings(parent(violation.path)) is of_root:
            found.append(violation)
        elif violation.severity == "error":
            why = UnsafeEditError("it has errors, and is under other settings than the root's")
            plan.skip(violation.path, "fix them, or give those settings a baseline", why)
    if not any(violation.severity == "error" for violation in found):
        return
    named = of_root.values["baseline"]
    path = plan.project.path_of(named) if named else _BASELINE
    purpose = f"record {plural(len(found), 'old violation')}, so that only new ones fail"
    if path is None:
        plan.skip(named, purpose, UnsafeEditError("it is outside the repository"))
        return

    def record(text: str) -> str:
        if text and not named:
            raise UnsafeEditError("it exists, and the `baseline` setting doesn't name it")
        old = list(baseline.parse(path, text)) if text else []
        return baseline.serialise(old + [(v.path, v.rule, v.fingerprint) for v in found]).decode()

    if plan.edit(path, purpose, record) and not named:
        _edit(plan, f"set `baseline` to {path}", lambda table: table.update(baseline=path))
        plan.remarks.append("`research-lint --no-baseline` shows the old violations.")


def _edit(plan: Plan, purpose: str, change: Callable[[Any], None]) -> None:
    def edited(text: str) -> str:
        try:
            document = tomlkit.parse(text)
            expected = document.unwrap()
            for root in (document, expected):
                change(root.get("tool", {}).get("research-lint", root))
            if tomlkit.parse(new := document.as_string()).unwrap() == expected:
                return new
        except (tomlkit.exceptions.TOMLKitError, ValueError):
            pass
        raise UnsafeEditError("its layout can't be kept")

    plan.edit(settings_file(plan), purpose, edited)
