"""The text of a reply, kept short enough that no agent cuts it."""

import json
from collections.abc import Sequence

from research_lint.lint.agent.event import Reply
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Violation
from research_lint.lint.reports.text import lines_of

# Claude Code cuts a reply at 10,000 characters, and Copilot CLI at 10 KB.
_MOST_BYTES = 9_500
_MOST_BYTES_IN_A_LINE = 2_000


def reply(lines: Sequence[str], *, blocks: bool) -> Reply | None:
    return Reply(_fitted(lines), blocks=blocks) if lines else None


def listed(violations: Sequence[Violation]) -> list[str]:
    """One line each, as in the `concise` format."""
    return [line for violation in violations for line in lines_of(violation)]


def advice(violations: Sequence[Violation]) -> str:
    words = "Leave prompts, answers and quotes as they are, and make up no source or quote."
    if any(violation.fix == "safe" for violation in violations):
        words += " `research-lint --fix FILE` fixes what is marked [fixable]."
    return f"{words} `research-lint rule ID` explains a rule."


def _fitted(lines: Sequence[str]) -> str:
    text, size = "", 0
    for index, line in enumerate(lines):
        data = printable(line).encode()
        cut = "…" if len(data) > _MOST_BYTES_IN_A_LINE else ""
        line = f"{data[:_MOST_BYTES_IN_A_LINE].decode(errors='ignore')}{cut}\n"
        size += len(json.dumps(line, ensure_ascii=False).encode())
        if size > _MOST_BYTES:
            return f"{text}… and {len(lines) - index} more: `research-lint FILE` lists them all.\n"
        text += line
    return text
