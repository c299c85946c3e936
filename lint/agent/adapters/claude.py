"""Claude Code."""

import json
import sys

from research_lint.lint.agent.edits import replaced, whole_text
from research_lint.lint.agent.event import Change, Event, Fields, Reply, text_field

_BLOCKED = 2


def changes(cwd: str, fields: Fields) -> list[Change]:
    tool, arguments = fields.get("tool_name"), fields.get("tool_input")
    if tool not in ("Write", "Edit", "MultiEdit"):
        return []
    name = text_field(arguments, "file_path", required=True)
    assert isinstance(arguments, dict)

    def edit(text: str | None) -> str | None:
        for step in arguments.get("edits") or [arguments]:
            old, new = step.get("old_string"), step.get("new_string")
            text = replaced(text, old, new, everywhere=bool(step.get("replace_all")))
        return text

    return [Change(cwd, name, whole_text(arguments.get("content")) if tool == "Write" else edit)]


def as_json(event: Event, reply: Reply) -> Fields:
    output = {"hookEventName": event.name}
    if not reply.blocks:
        return {"hookSpecificOutput": output | {"additionalContext": reply.text}}
    if event.name == "PreToolUse":
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
        return {"hookSpecificOutput": output | denial}
    return {"decision": "block", "reason": reply.text}


def send(event: Event, reply: Reply) -> int:
    """A block is sent in both forms, so it works whether or not the settings pass the status on."""
    print(json.dumps(as_json(event, reply), ensure_ascii=False))
    if reply.blocks:
        sys.stderr.write(reply.text)
    return _BLOCKED if reply.blocks else 0


def send_failure(message: str) -> None:
    print(json.dumps({"systemMessage": message}))
