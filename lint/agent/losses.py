"""Refuses a write that would lose or alter stored text. An ignored log has no other copy."""

import os

from research_lint.lint.agent.event import Change
from research_lint.lint.agent.survey import Survey
from research_lint.lint.config.request import Request
from research_lint.lint.core.io import read_bytes


def loss_refusal(request: Request, change: Change) -> list[str]:
    """The lines that refuse the write. Empty if it may go ahead."""
    # A move that lands on another file replaces that one's text too.
    texts = {
        file: read_bytes(file).decode(errors="replace")
        for file in (change.source, change.file)
        if os.path.isfile(file)
    }
    new = change.edit(texts.get(change.source, "").replace("\r\n", "\n"))
    if new is None:
        return []
    return [line for file, old in texts.items() for line in _refusal(request, file, old, new)]


def _refusal(request: Request, file: str, old: str, new: str) -> list[str]:
    # A warning refuses too: it is a loss that may be meant, which the agent can say in a comment.
    losses = Survey(request, file).of_change(old.encode(), new.encode(errors="replace"))
    if not losses:
        return []
    no_place_for_comment = "the whole log would go. If that is meant, delete the file in a shell"
    return [
        f"research-lint refused this write: it would lose or alter text that is stored in {file}",
        "The file is unchanged. Read it, and add to it with a small edit or `research-lint log`. "
        "A change to stored text is meant only if the user asked for it.",
        *(f"{v.rule}: {v.message if v.line else no_place_for_comment}" for v in losses),
    ]
