"""Copilot CLI, for hooks that are set up under Claude Code's event names."""

import json

from research_lint.lint.agent.adapters import claude
from research_lint.lint.agent.edits import inserted, replaced, whole_text
from research_lint.lint.agent.event import Change, Event, Fields, Reply, text_field


def sent(fields: Fields) -> bool:
    arguments = fields.get("tool_input")
    return "timestamp" in fields or (isinstance(arguments, dict) and "path" in arguments)


def changes(cwd: str, fields: Fields) -> list[Change]:
    arguments = fields.get("tool_input")
    if fields.get("tool_name") not in ("Write", "Edit"):
        return []
    if isinstance(arguments, str):
        # With OpenAI's models, the editing tool is `apply_patch`.
        from research_lint.lint.agent.patches import read_patch

        return read_patch(cwd, arguments)
    if not (isinstance(arguments, dict) and "path" in arguments):
        return claude.changes(cwd, fields)
    name = text_field(arguments, "path", required=True)
    if arguments.get("command") == "view":
        return []
    if "file_text" in arguments:
        return [Change(cwd, name, whole_text(arguments["file_text"]))]
    old, new = arguments.get("old_str"), arguments.get("new_str", "")
    if isinstance(line := arguments.get("insert_line"), int):
        return [Change(cwd, name, lambda text: inserted(text, line, new))]
    return [Change(cwd, name, lambda text: replaced(text, old, new))]


def send(event: Event, reply: Reply) -> int:
    """Copilot CLI shows its model only JSON replies, and reads those only with status 0."""
    if event.name == "PostToolUse":
        # A block here would hide the tool's result, as if the write had failed.
        output: Fields = {"additionalContext": reply.text}
    elif event.name == "PreToolUse":
        output = {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
    else:
        output = claude.as_json(event, reply)
    print(json.dumps(output, ensure_ascii=False))
    return 0


def send_failure(message: str) -> None:
    print(json.dumps({"additionalContext": message}))
