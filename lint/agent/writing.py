"""Before and after an agent's write."""

import os

from research_lint.lint.agent import reply
from research_lint.lint.agent.event import Event
from research_lint.lint.agent.memory import Memory, Write
from research_lint.lint.agent.survey import (
    Survey,
    is_about,
    is_error,
    is_missing_file,
    keys,
    new_and_old,
)
from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.violation import Violation

_MOST_OLD_SHOWN = 5


def before_write(request: Request, event: Event) -> int:
    before = keys(Survey(request, event.file).now())
    if not os.path.lexists(event.file):
        from research_lint.lint.agent.refusal import refusal

        if lines := refusal(request, event.file, before):
            return reply.block(lines)
    Memory(event).note_before(before)
    return 0


def after_write(request: Request, event: Event) -> int:
    memory = Memory(event)
    before = memory.take_before()
    if not os.path.lexists(event.file):
        return 0
    new, old = new_and_old(Survey(request, event.file).now(), before)
    # The section's other file may be the next write, so it is held against the agent only later.
    to_mend = [v for v in new if not is_missing_file(v)]
    must_mend = any(map(is_error, to_mend))
    if errors := keys(filter(is_error, new)):
        distinct = set(errors)
        try:
            memory.note_write(
                Write(event.cwd, event.file, errors, [key for key in before if key in distinct])
            )
        except UsageError:
            if not must_mend:  # Else the errors matter more than the record of them.
                raise
    lines = _new_lines(event.file, to_mend)
    lines += _old_lines([v for v in old if is_about(v, event.file) and not is_missing_file(v)])
    if must_mend:
        return reply.block(lines)
    return reply.inform(lines) if lines else 0


def _new_lines(file: str, new: list[Violation]) -> list[str]:
    if not new:
        return []
    errors_first = sorted(new, key=lambda violation: not is_error(violation))
    head = f"research-lint: {file} was written, with {plural(len(new), 'new violation')}."
    return [head, reply.advice(new), *reply.listed(errors_first)]


def _old_lines(old: list[Violation]) -> list[str]:
    if not old:
        return []
    head = f"research-lint: {plural(len(old), 'older violation')}, which you need not mend"
    some = f". The first {_MOST_OLD_SHOWN}" if len(old) > _MOST_OLD_SHOWN else ""
    return [f"{head}{some}:", *reply.listed(old[:_MOST_OLD_SHOWN])]
