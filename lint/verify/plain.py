"""The text of a plain file. Hosts send Markdown, JSON and code as plain text, so it may be any."""

import json
import re
from collections.abc import Iterator

from research_lint.lint.markdown.rendering import rendered_blocks
from research_lint.lint.verify import limits
from research_lint.lint.verify.markup import without_rest, without_struck_text, without_tags
from research_lint.lint.verify.paging import without_running_lines
from research_lint.lint.verify.text import (
    ITEM,
    PARAGRAPH,
    Content,
    Reading,
    is_scant,
    mark_blank_lines,
    mark_line_end_hyphens,
)
from research_lint.lint.verify.walls import MOST_LETTERS_ON_A_WALL, wall_notice

_COMMENT_LEAD = re.compile(r"^[ \t]*+(?:#+:?|//[/!]?|\*|--|;+|>+)(?=\s)", re.M)
_STRING = re.compile(r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?')
# A notebook has a string for each line of its text.
_NEXT_LINE_STRING = re.compile(r'\\n",\s*"')


def read_plain(text: str, *, is_local: bool) -> Content:
    return Content(_readings(text), lambda: _doubt(text, is_local))


def _doubt(text: str, is_local: bool) -> str:
    # A short file in the project is the whole file. A short reply may be a server's error message.
    if is_scant(text, 1) if is_local else is_scant(text):
        return "it has next to no text"
    return wall_notice(text) if not is_local and is_scant(text, MOST_LETTERS_ON_A_WALL) else ""


def with_plain_strings(code: str) -> str:
    """JSON or a script, with no escapes or HTML tags left in its double-quoted strings."""
    return _STRING.sub(_plain_string, _NEXT_LINE_STRING.sub(r"\\n", code))


def _plain_string(string: re.Match[str]) -> str:
    if "\\" not in string[0] and "<" not in string[0] and "&" not in string[0]:
        return string[0]
    try:
        # JSON can spell half of a surrogate pair, which no output could encode.
        text = json.loads(string[0], strict=False).encode(errors="replace").decode()
    except ValueError:
        return string[0]
    return f'"{without_tags(mark_blank_lines(text))}"'


def _readings(text: str) -> Iterator[Reading]:
    text = without_struck_text(text)
    yield _reading(text)
    if re.match(r"\s*[\[{]", text):
        yield _reading(with_plain_strings(text))
    if re.match(r"\s*<", text):
        # Feeds hold their articles as escaped HTML.
        yield _reading(without_tags(without_tags(text)))
    uncommented = _COMMENT_LEAD.sub("", text)
    yield _reading(uncommented)
    if "\f" in text:
        yield _reading(without_running_lines(text.split("\f")))
    if len(text) <= limits.MARKUP_CHARACTERS:
        yield Reading(_rendered(text))
        # Markdown would take the indented text of reStructuredText and of docstrings for code.
        yield Reading(_rendered(re.sub(r"(?m)^[ \t]+", "", without_rest(uncommented))))


def _reading(text: str) -> Reading:
    return Reading(mark_blank_lines(mark_line_end_hyphens(text)))


def _rendered(markdown: str) -> str:
    return "".join(
        (ITEM if kind == "item" else PARAGRAPH)
        + mark_blank_lines(without_tags(text) if kind == "html" else text)
        for kind, text in rendered_blocks(markdown)
    )
