"""One adapter for each agent: it reads that agent's tool calls, and writes replies in its format.

The event shows which agent sent it. The settings can't, since Copilot CLI reads Claude Code's too.
"""

import json
from types import ModuleType

from research_lint.lint.agent.adapters import claude, codex, copilot
from research_lint.lint.agent.event import Event
from research_lint.lint.core.errors import UsageError


def read_event(data: bytes) -> tuple[Event, ModuleType]:
    """The event and its adapter, a module with `changes`, `send` and `send_failure`."""
    try:
        fields = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the hook event is not JSON: {error}") from error
    if not isinstance(fields, dict):
        raise UsageError("the hook event is not a JSON object")
    adapter = copilot if copilot.sent(fields) else codex if codex.sent(fields) else claude
    return Event(fields, adapter.changes), adapter
