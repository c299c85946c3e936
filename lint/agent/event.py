"""A hook event, in a form that is the same for every agent.

This module and the adapters run around every write of every file, so they don't import `typing`.
"""

import os
from collections.abc import Callable

from research_lint.lint.core.errors import UsageError

Fields = dict[str, object]
Edit = Callable[[str], str | None]
"""Gives the text that a tool would leave, from the file's text. None if that can't be told."""


class Change:
    """What a tool call does to one file. The paths are absolute, with `/`."""

    def __init__(
        self, cwd: str, name: str, edit: Edit, moved_from: str = "", *, deletes: bool = False
    ) -> None:
        self.file, self.source = (
            os.path.normpath(os.path.join(cwd, path)).replace(os.sep, "/")
            for path in (name, moved_from or name)
        )
        self.edit = edit
        """It applies to the text of `source`, which differs from `file` only in a move."""
        self.deletes = deletes


class Event:
    def __init__(self, fields: Fields, read_changes: Callable[[str, Fields], list[Change]]) -> None:
        self.fields = fields
        self.name = text_field(fields, "hook_event_name", required=True)
        self.cwd = os.path.abspath(text_field(fields, "cwd"))
        self.agent = text_field(fields, "session_id"), text_field(fields, "agent_id")
        self.call = fields.get("tool_use_id") or fields.get("tool_input")
        """The same before and after one tool call. Copilot CLI gives its calls no ID."""
        self.follows_blocked_stop = bool(fields.get("stop_hook_active"))
        """Any hook's block sets this, not only ours."""
        self.is_stop = self.name in ("Stop", "SubagentStop")
        is_tool_call = self.name in ("PreToolUse", "PostToolUse")
        self.changes = read_changes(self.cwd, fields) if is_tool_call else []

    def may_concern_research(self) -> bool:
        """Rules out most writes before the conventions load, which would add half to the time.

        A file that isn't Markdown matters only in a research folder, and those are all hidden.
        """
        files = (file.lower() for change in self.changes for file in (change.file, change.source))
        return self.is_stop or any(f.endswith((".md", ".markdown")) or "/." in f for f in files)


class Reply:
    """What the hook tells the agent. An adapter puts it into that agent's format."""

    def __init__(self, text: str, *, blocks: bool) -> None:
        self.text = text
        self.blocks = blocks


def text_field(fields: object, key: str, *, required: bool = False) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    if value in (None, "") and not required:
        return ""
    if not isinstance(value, str) or not value or "\0" in value:
        raise UsageError(f"the hook event has no usable `{key}`")
    return value
