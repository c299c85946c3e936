"""Finds a note that was saved as a chat reply: inside a code fence, perhaps with chat around it."""

import re
from typing import NamedTuple

from research_lint.lint.core.rule import Edit, Fix, Problem
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.outline import read_outline

FRONTMATTER_OPENER = re.compile(
    r"\s*?^---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*+[ \t]*[\"']?\w[^:\n]*:)", re.M
)
FRONTMATTER_CLOSER = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")

_HEADING_OR_FENCE = re.compile(
    r"^(?:#+[ \t]|(?P<run>```++|~~~++)[ \t]*(?P<info>\w*)[ \t]*\n)", re.M
)
_TITLE = r"\s*+(?<=\n)# "
_NOTE_HEADING = r"\n#+[ \t]+(?:Findings?\b|Q&A|Q[0-9])"


class Wrapper(NamedTuple):
    before: Span
    """The chat before the note, and the fence's opening line."""
    after: Span
    """The closing line, if there is one, and the chat after it."""
    opener: Span
    has_chat: bool

    def problem(self, text: str, expected: str, about: str) -> Problem:
        """What a rule reports. `expected` names what the note should start with."""
        edits, (start, end) = [Edit(self.before, "")], self.after
        if start < end:
            edits.append(Edit((start if text.endswith("\n") else start - 1, end), ""))
        fix = Fix(tuple(edits), safe=not self.has_chat)
        found = "the whole file is inside a code fence"
        if self.has_chat:
            found = "the note is inside a code fence, with other text around it"
        return Problem(self.opener, f"{found}: expected {expected} first", fix, about)


def find_wrapper(text: str) -> Wrapper | None:
    """The file's first fence, if it comes before any heading and holds a whole note."""
    if FRONTMATTER_OPENER.match(text):
        return None
    opener = _HEADING_OR_FENCE.search(text)
    if not opener or not opener["run"]:
        return None
    run, start = opener["run"], opener.end()
    if FRONTMATTER_OPENER.match(text, start):
        yaml_end = FRONTMATTER_CLOSER.search(text, start)
        if yaml_end and text[yaml_end.end() :].lstrip().startswith(run):
            return None  # The fence holds only the frontmatter.
    elif opener["info"].lower() not in ("", "markdown", "md", "text") or not re.compile(
        _TITLE
    ).match(text, start):
        return None
    end, chat_start = _closing_line(text, start, run)
    if re.compile(_NOTE_HEADING).search(text, chat_start):
        return None  # The note goes on after the fence.
    has_chat = bool(text[: opener.start()].strip() or text[chat_start:].strip())
    return Wrapper((0, start), (end, len(text)), (opener.start(), start - 1), has_chat)


def _closing_line(text: str, start: int, run: str) -> Span:
    """The note may have fences as long as the wrapper's, so the first closer may be theirs."""
    closer = re.compile(rf"^ {{0,3}}{run}{run[0]}*[ \t]*$", re.M)
    # Read by itself, the note pairs its own fences, and the wrapper's closer opens one more.
    for block in reversed(read_outline(text, (start, len(text))).blocks):
        line = closer.match(text, block.start) if block.kind == "fence" else None
        if line and (not block.closed or f"\n{run}" in text[line.end() : block.end - len(run) - 1]):
            return line.span()
    last_line = closer.match(text, text.rstrip().rfind("\n") + 1)
    return last_line.span() if last_line else (len(text), len(text))
