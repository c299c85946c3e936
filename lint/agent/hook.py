"""Sends an event to its handler. The engine loads only for a file that may be ours."""

from research_lint.lint.agent.event import Event
from research_lint.lint.config.request import Request
from research_lint.lint.core.convention import Registry
from research_lint.lint.core.paths import posix


def answer(registry: Registry, event: Event) -> int:
    """Print the reply, and return the exit status."""
    request = Request(registry, posix(event.cwd))
    if event.name in ("Stop", "SubagentStop") and not event.was_kept_going:
        from research_lint.lint.agent.stopping import on_stop

        return on_stop(request, event)
    if event.name in ("PreToolUse", "PostToolUse") and event.file:
        from research_lint.lint.agent.triage import may_be_ours

        if may_be_ours(request, event.file):
            from research_lint.lint.agent.writing import after_write, before_write

            return (
                before_write(request, event)
                if event.name == "PreToolUse"
                else after_write(request, event)
            )
    return 0
