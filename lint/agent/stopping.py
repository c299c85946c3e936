"""When an agent stops: hold it back once, for the errors that its own writes left."""

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from research_lint.lint.agent.event import Event, Reply
from research_lint.lint.agent.memory import Key, Memory, Write
from research_lint.lint.config.request import Request
from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import posix

if TYPE_CHECKING:
    from research_lint.lint.core.violation import Violation


def on_stop(request: Request, event: Event) -> Reply | None:
    memory = Memory(event)
    was_held_back, writes = memory.was_held_back(), memory.take_writes()
    if was_held_back or not writes or not (errors := _errors_left(request, writes)):
        return None
    from research_lint.lint.agent.wording import advice, listed, reply

    memory.note_held_back()
    lines = [
        f"research-lint: the research that you wrote has {plural(len(errors), 'error')}. "
        "Fix what you can before you stop.",
        "Only your last message reaches whoever gave you this task. So then give your whole final "
        "answer again, in full, and add any errors that are left.",
    ]
    return reply([*lines, advice(errors), *listed(errors)], blocks=True)


def _errors_left(request: Request, writes: Collection[Write]) -> list["Violation"]:
    from research_lint.lint.agent.survey import Survey, is_error, key, new_and_old

    older: dict[Key, int] = {}
    for write in writes:
        alike = Counter(write.alike)
        for error in write.errors:
            older[error] = min(alike[error], older.get(error, alike[error]))
    # The two files of a section share its folder's violations.
    found = {
        violation: None
        for cwd, file in sorted({(write.cwd, write.file) for write in writes})
        for violation in Survey(request._replace(cwd=posix(cwd)), file).now()
        if is_error(violation) and key(violation) in older
    }
    return new_and_old(list(found), list(Counter(older).elements()))[0]
