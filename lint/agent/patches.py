"""Reads the patches of the `apply_patch` tool, which OpenAI's models write files with."""

import re
from collections.abc import Callable
from functools import partial

from research_lint.lint.agent.edits import in_ascii, whole_text
from research_lint.lint.agent.event import Change

_FILE = r"(?m)^\*\*\* (Add|Delete|Update) File: (.*)\n?(?:\*\*\* Move to: (.*)\n?)?"
_END_OF_FILE = "*** End of File"
# The tool looks for a hunk's lines in each of these forms in turn.
_FORMS: tuple[Callable[[str], str], ...] = (
    str,
    str.rstrip,
    str.strip,
    lambda line: in_ascii(line).strip(),
)


def read_patch(cwd: str, patch: str) -> list[Change]:
    body = patch.replace("\r\n", "\n").rsplit("\n*** End Patch", 1)[0]
    parts = re.split(_FILE, body)[1:]
    changes = []
    for action, name, target, hunks in zip(*[iter(parts)] * 4, strict=True):
        name, lines = name.strip(), hunks.rstrip("\n").split("\n") if hunks else []
        if action == "Update":
            changes.append(Change(cwd, (target or name).strip(), partial(_updated, lines), name))
        elif action == "Add":
            changes.append(Change(cwd, name, whole_text("".join(f"{x[1:]}\n" for x in lines))))
        else:
            changes.append(Change(cwd, name, whole_text(""), deletes=True))
    return changes


def _updated(patch: list[str], text: str) -> str | None:
    lines = text.removesuffix("\n").split("\n")
    result: list[str] = []
    appended: list[str] = []
    done = position = 0
    for anchor, hunk in _hunks(patch):
        if anchor:
            if (found := _find(lines, [anchor], position)) is None:
                return None
            position = found + 1
        old, new = ([x[1:] for x in hunk if x[:1] in ("", " ", sign)] for sign in "-+")
        if not old:
            appended += new
            continue
        start = max(position, len(lines) - len(old)) if _END_OF_FILE in hunk else position
        if (found := _find(lines, old, start)) is None and not old[-1]:
            # A blank last line may stand for the file's final line break.
            old, new = old[:-1], new[:-1] if new[-1:] == [""] else new
            found = _find(lines, old, start)
        if found is None:
            return None
        result += lines[done:found] + new
        done = position = found + len(old)
    return "".join(f"{line}\n" for line in (*result, *lines[done:], *appended))


def _hunks(patch: list[str]) -> list[tuple[str, list[str]]]:
    """Each hunk's lines, after the text of its `@@` line: a line of the file that precedes it."""
    hunks: list[tuple[str, list[str]]] = [("", [])]
    for line in patch:
        if line.startswith("@@"):
            hunks.append((line[3:], []))
        else:
            hunks[-1][1].append(line)
    return hunks


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    for form in _FORMS:
        shaped = list(map(form, wanted))
        for at in range(start, len(lines) - len(wanted) + 1):
            if all(form(lines[at + offset]) == line for offset, line in enumerate(shaped)):
                return at
    return None
