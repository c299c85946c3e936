"""Reads what the logger is given: `PROMPT … ANSWER …`, or `CONTEXT url`."""

import re
from typing import NamedTuple

from research_lint.lint.core.errors import UsageError

_AFTER_KEYWORD = r"(?::|(?=\s|\Z))[ \t]?"


class Exchange(NamedTuple):
    prompt: str
    answer: str


class Context(NamedTuple):
    source: str


def read_submission(text: str, prompt: str | None = None) -> Exchange | Context:
    """With `prompt`, `text` is the answer alone, and has no keywords."""
    # Line ends that are all CRLF are the sender's system's, not the text's own.
    if text.count("\n") == text.count("\r\n"):
        text = text.replace("\r\n", "\n")
    if prompt is not None:
        return _exchange(prompt, text)
    keyword = re.match(rf"\s*(PROMPT|CONTEXT){_AFTER_KEYWORD}", text)
    if not keyword:
        raise UsageError("expected `PROMPT … ANSWER …` or `CONTEXT url` on standard input")
    rest = text[keyword.end() :]
    if keyword[1] == "CONTEXT":
        source = rest.strip()
        if not source.strip("` \t") or "\n" in source or "\r" in source:
            raise UsageError("expected one URL or path after CONTEXT, on one line")
        return Context(source)
    dividers = list(re.finditer(rf"\nANSWER{_AFTER_KEYWORD}", rest))
    if not dividers:
        raise UsageError("no ANSWER: expected it at the start of a line, after the prompt")
    if len(dividers) > 1:
        raise UsageError(
            f"{len(dividers)} lines start with ANSWER, so it is unclear where the prompt ends."
            " Pass the prompt with --prompt, and only the answer on standard input"
        )
    return _exchange(rest[: dividers[0].start()], rest[dividers[0].end() :])


def _exchange(prompt: str, answer: str) -> Exchange:
    exchange = Exchange(without_blank_ends(prompt), without_blank_ends(answer))
    for part, words in exchange._asdict().items():
        if not words.strip():
            raise UsageError(f"the {part} is empty")
    return exchange


def without_blank_ends(text: str) -> str:
    """`text` without blank lines before and after it. Its own lines keep their spaces."""
    first, last = len(text) - len(text.lstrip(" \t\r\n")), len(text.rstrip(" \t\r\n"))
    start = max(text.rfind("\n", 0, first), text.rfind("\r", 0, first)) + 1
    return text[start:last] + re.split("[\r\n]", text[last:], maxsplit=1)[0]
