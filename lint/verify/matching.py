"""Decides whether a quote is in a text. Only presentation is forgiven: nothing here is fuzzy."""

import re
from collections.abc import Iterator
from functools import lru_cache

from research_lint.lint.core.spans import Span
from research_lint.lint.verify.quote import Parts
from research_lint.lint.verify.text import (
    DASHES,
    HYPHENS,
    LINE_END_HYPHEN,
    QUOTATION_MARKS,
    RAISED,
    SEAM,
    is_word_character,
)

_UNIT = re.compile(rf"( ?)([{DASHES}]+|[{QUOTATION_MARKS}]+|.)")
_INSIDE_A_WORD = f"[{SEAM}{RAISED}{LINE_END_HYPHEN}]*+"
_INSIDE_A_NUMBER = f"[{SEAM}{RAISED}]*+"
_BETWEEN_WORDS = f"[ `{SEAM}{RAISED}]++"
_SPACE_OR_NONE = f"[ {LINE_END_HYPHEN}]*+"
_BESIDE_PUNCTUATION = f"[ `{SEAM}{RAISED}]*"

# A match that has one of these at its edge is half of a word or of a number.
_JOINED_BEFORE = re.compile(
    rf"(?:[^\W_][{HYPHENS}_'’{LINE_END_HYPHEN}](?=[^\W_])|(?:\d[.,:–]|[{HYPHENS}]| \.)(?=\d))"
)
_JOINED_AFTER = re.compile(
    rf"(?<=[^\W_])(?:[{HYPHENS}_{LINE_END_HYPHEN}][^\W_]|['’]t\b)|(?<=\d)[.,:–^]\d"
)


def holds_quote(text: str, parts: Parts, *, spaces_are_guessed: bool = False) -> bool:
    """Whether `text` has the parts in order.

    A PDF stores where letters stand, and its reader guesses which gaps are spaces.
    """
    start = 0
    for part in parts:
        places = _places(part, text, start, spaces_are_guessed)
        place = next((span for span in places if _is_whole(text, *span)), None)
        if place is None:
            return False
        start = place[1]
    return True


def _places(part: str, text: str, start: int, spaces_are_guessed: bool) -> Iterator[Span]:
    while match := _pattern(part, spaces_are_guessed).search(text, start):
        yield match.span()
        start = match.start() + 1


def _is_whole(text: str, start: int, end: int) -> bool:
    for edge in (start, end):
        if 0 < edge < len(text) and all(map(is_word_character, text[edge - 1 : edge + 1])):
            return False
    joins = _JOINED_BEFORE.finditer(text, max(start - 2, 0), start + 1)
    return not any(join.end() == start for join in joins) and not _JOINED_AFTER.match(text, end)


@lru_cache(maxsize=1024)
def _pattern(part: str, spaces_are_guessed: bool) -> re.Pattern[str]:
    pieces: list[str] = []
    previous = ""
    may_change_case = True
    for space, unit in _UNIT.findall(part):
        if previous:
            pieces.append(_joint(previous[-1], unit[0], bool(space), spaces_are_guessed))
        if may_change_case and unit.isalpha():
            cases = {unit, unit.lower(), unit.upper()}
            pieces.append(f"(?:{'|'.join(map(re.escape, sorted(cases)))})")
        else:
            pieces.append(_unit(unit))
        may_change_case = may_change_case and not unit.isalnum()
        previous = unit
    return re.compile("".join(pieces))


def _joint(before: str, after: str, is_spaced: bool, spaces_are_guessed: bool) -> str:
    """A space matters only between two words: `now here` is not `nowhere`."""
    if not (is_word_character(before) and is_word_character(after)):
        return _BESIDE_PUNCTUATION
    if before.isdigit() and after.isdigit():
        return _BETWEEN_WORDS if is_spaced else _INSIDE_A_NUMBER
    if spaces_are_guessed:
        return _SPACE_OR_NONE
    return _BETWEEN_WORDS if is_spaced else _INSIDE_A_WORD


def _unit(unit: str) -> str:
    if unit[0] in DASHES:
        return f"[{DASHES}{LINE_END_HYPHEN}][{DASHES}{SEAM}]*"
    if unit[0] in QUOTATION_MARKS:
        return f"[{QUOTATION_MARKS}][{QUOTATION_MARKS}{SEAM}]*"
    return f"[{RAISED}^]" if unit == "^" else re.escape(unit)
