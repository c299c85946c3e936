"""Adds our hook to a coding agent's settings."""

import json
import shutil
from functools import partial

from research_lint.lint.writers.setup.json_text import with_item
from research_lint.lint.writers.setup.plan import Plan

AGENTS = {
    "claude": ".claude/settings.json",
    "copilot": ".github/hooks/research-lint.json",
    "codex": ".codex/hooks.json",
}
_COMMAND = "research-lint agent-hook"
# Copilot CLI denies a write on any other status, even that of a missing command. Unlike `||`,
# this form also works in PowerShell.
_HOOK = {"type": "command", "command": f"{_COMMAND}; exit 0"}


def add_agents(plan: Plan, names: list[str]) -> None:
    for name in names:
        plan.edit(AGENTS[name], "check research as the agent writes it", partial(_with_hooks, name))
    if names and not shutil.which("research-lint"):
        plan.remarks.append("The agent's hooks do nothing until `research-lint` is on its PATH.")


def _with_hooks(agent: str, text: str) -> str:
    if not text.strip():
        text = '{\n  "version": 1\n}\n' if agent == "copilot" else "{}\n"
    text = text.replace(json.dumps(_COMMAND), json.dumps(_HOOK["command"]))
    tools = {"matcher": "apply_patch" if agent == "codex" else "Write|Edit"}
    for event in ("PreToolUse", "PostToolUse", "Stop", "SubagentStop"):
        entry = (tools if "Tool" in event else {}) | (
            _HOOK if agent == "copilot" else {"hooks": [_HOOK]}
        )
        text = with_item(text, ["hooks", event], entry, unless=_COMMAND)
    return text
