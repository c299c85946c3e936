"""Before and after an agent's write."""

import os

from research_lint.lint.agent.event import Change, Event, Reply
from research_lint.lint.agent.losses import loss_refusal
from research_lint.lint.agent.memory import Key, Memory, Write
from research_lint.lint.agent.survey import (
    Survey,
    is_about,
    is_error,
    is_missing_file,
    keys,
    new_and_old,
)
from research_lint.lint.agent.wording import advice, listed, reply
from research_lint.lint.config.request import Request
from research_lint.lint.core.errors import UsageError
from research_lint.lint.core.messages import plural
from research_lint.lint.core.violation import Violation

_MOST_OLD_SHOWN = 5


def before_write(request: Request, event: Event, changes: list[Change]) -> Reply | None:
    memory = Memory(event)
    before = {change.file: _violations_before(request, change) for change in changes}
    lines = []
    for change in changes:
        lines += loss_refusal(request, change)
        if not (change.deletes or os.path.lexists(change.file)):
            from research_lint.lint.agent.refusal import path_refusal

            lines += path_refusal(request, change.file, before[change.file])
    if not lines:
        for file, violations in before.items():
            memory.note_before(file, violations)
    return reply(lines, blocks=True)


def _violations_before(request: Request, change: Change) -> list[Key]:
    found = Survey(request, change.file).now()
    if change.source != change.file:
        # The violations in a file's text move with it.
        moved = Survey(request, change.source).now()
        found += [v._replace(path=change.file) for v in moved if v.line]
    return keys(found)


def after_write(request: Request, event: Event, changes: list[Change]) -> Reply | None:
    memory = Memory(event)
    lines: list[str] = []
    has_errors = False
    for file in filter(os.path.lexists, dict.fromkeys(change.file for change in changes)):
        before = memory.before(file)
        new, old = new_and_old(Survey(request, file).now(), before)
        # The section's other file may be the next write, so it is missed only at the stop.
        to_fix = [v for v in new if not is_missing_file(v)]
        has_errors = has_errors or any(map(is_error, to_fix))
        if errors := keys(filter(is_error, new)):
            distinct = set(errors)
            alike = [key for key in before if key in distinct]
            try:
                memory.note_write(Write(event.cwd, file, errors, alike))
            except UsageError:
                if not has_errors:  # Else the errors matter more than the record of them.
                    raise
        lines += _new_lines(file, to_fix)
        lines += _old_lines([v for v in old if is_about(v, file) and not is_missing_file(v)])
    return reply(lines, blocks=has_errors)


def _new_lines(file: str, new: list[Violation]) -> list[str]:
    if not new:
        return []
    errors_first = sorted(new, key=lambda violation: not is_error(violation))
    head = f"research-lint: {file} was written, with {plural(len(new), 'new violation')}."
    return [head, advice(new), *listed(errors_first)]


def _old_lines(old: list[Violation]) -> list[str]:
    if not old:
        return []
    head = f"research-lint: {plural(len(old), 'older violation')}, which you need not fix"
    some = f". The first {_MOST_OLD_SHOWN}" if len(old) > _MOST_OLD_SHOWN else ""
    return [f"{head}{some}:", *listed(old[:_MOST_OLD_SHOWN])]
