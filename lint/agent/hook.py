"""Sends an event to its handler. The engine loads only for a file that may be ours."""

from research_lint.lint.agent.event import Event, Reply
from research_lint.lint.agent.triage import may_be_ours
from research_lint.lint.config.request import Request
from research_lint.lint.core.convention import Registry
from research_lint.lint.core.paths import posix


def answer(registry: Registry, event: Event) -> Reply | None:
    request = Request(registry, posix(event.cwd))
    if event.is_stop:
        from research_lint.lint.agent.stopping import on_stop

        return on_stop(request, event)
    changes = [
        change
        for change in event.changes
        if any(may_be_ours(request, file) for file in {change.file, change.source})
    ]
    if not changes:
        return None
    from research_lint.lint.agent.writing import after_write, before_write

    return (before_write if event.name == "PreToolUse" else after_write)(request, event, changes)
