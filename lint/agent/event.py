"""The parts of a Claude Code hook event that the hook uses."""

import json
import os

from research_lint.lint.core.errors import UsageError

_WRITING_TOOLS = ("Write", "Edit", "MultiEdit")


class Event:
    """A plain class, since importing `typing` would slow every write of every file."""

    def __init__(self, fields: dict[str, object]) -> None:
        self.name = _text(fields, "hook_event_name", required=True)
        self.cwd = os.path.abspath(_text(fields, "cwd"))
        self.agent = _text(fields, "session_id"), _text(fields, "agent_id")
        """A subagent has its parent's session, and an ID of its own."""
        self.tool_use = _text(fields, "tool_use_id")
        self.was_kept_going = bool(fields.get("stop_hook_active"))
        self.file = ""
        """The absolute path that the tool writes. Empty for any other tool or event."""
        if fields.get("tool_name") in _WRITING_TOOLS:
            name = _text(fields.get("tool_input"), "file_path", required=True)
            self.file = os.path.normpath(os.path.join(self.cwd, name)).replace(os.sep, "/")


def read_event(data: bytes) -> Event:
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the hook event is not JSON: {error}") from error
    if not isinstance(fields, dict):
        raise UsageError("the hook event is not a JSON object")
    return Event(fields)


def _text(fields: object, key: str, *, required: bool = False) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    if value in (None, "") and not required:
        return ""
    if not isinstance(value, str) or not value or "\0" in value:
        raise UsageError(f"the hook event has no usable `{key}`")
    return value
