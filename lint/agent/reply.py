"""Words for the agent, in the two channels that reach it, and short enough not to be cut."""

import json
import sys
from collections.abc import Sequence

from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Violation
from research_lint.lint.reports.text import lines_of

_BLOCK = 2
# Claude Code cuts at 10,000 characters. No way of counting them gives more than the bytes do.
_MOST_BYTES = 9_500
_MOST_BYTES_IN_A_LINE = 2_000


def block(lines: Sequence[str]) -> int:
    sys.stderr.write(_fitted(lines))
    return _BLOCK


def inform(lines: Sequence[str]) -> int:
    """After a write, add to the agent's context without calling the write a failure."""
    output = {"hookEventName": "PostToolUse", "additionalContext": _fitted(lines)}
    print(json.dumps({"hookSpecificOutput": output}, ensure_ascii=False))
    return 0


def listed(violations: Sequence[Violation]) -> list[str]:
    """One line each, as in the `concise` format."""
    return [line for violation in violations for line in lines_of(violation)]


def advice(violations: Sequence[Violation]) -> str:
    words = "Leave prompts, answers and quotes as they are, and make up no source or quote."
    if any(violation.fix == "safe" for violation in violations):
        words += " `research-lint --fix FILE` mends what is marked [fixable]."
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
