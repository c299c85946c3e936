"""Codex. Its events and replies are Claude Code's, but it writes files with `apply_patch`."""

from research_lint.lint.agent.adapters.claude import send, send_failure
from research_lint.lint.agent.event import Change, Fields, text_field

__all__ = ["changes", "send", "send_failure", "sent"]


def sent(fields: Fields) -> bool:
    return fields.get("tool_name") == "apply_patch"


def changes(cwd: str, fields: Fields) -> list[Change]:
    from research_lint.lint.agent.patches import read_patch

    return read_patch(cwd, text_field(fields.get("tool_input"), "command", required=True))
