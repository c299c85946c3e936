"""Finds a run of words in a text. Only presentation is forgiven: nothing here is fuzzy."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from research_lint.lint.core.spans import Span
from research_lint.lint.verify.quote import ANY_CASE, ANY_ENDING, ENDINGS
from research_lint.lint.verify.text import (
    BREAKS,
    DASHES,
    HYPHENS,
    LINE_END_HYPHEN,
    QUOTATION_MARKS,
    RAISED,
    SEAM,
    is_word_character,
)

# A run of dashes or of quotation marks is one unit, so that its pattern never backtracks.
_DASH, _MARK = f"[{DASHES}]", f"[{QUOTATION_MARKS}]"
_UNIT = re.compile(rf"( ?)({ANY_CASE}?)({_DASH}(?: ?{_DASH})*|{_MARK}(?: ?{_MARK})*|.)")
_LIST_MARKER = re.compile(r"((?:\A| )(?:[-–*+·]|[0-9]{1,3}[.)]|#{1,6}) )")
_INSIDE_A_WORD = f"[{SEAM}{RAISED}{LINE_END_HYPHEN}]*+"
_INSIDE_A_NUMBER = f"{SEAM}*+"
_BETWEEN_WORDS = rf"[\s`{SEAM}{RAISED}]++"
_ACCENTS = "´¨¸˘˚˝˜¯ˆˇ"
_PDF_JOINT = rf"[\s{RAISED}{LINE_END_HYPHEN}{_ACCENTS}]*"
_BESIDE_PUNCTUATION = rf"[\s`{SEAM}{RAISED}]*"
_BEFORE_A_SIGN = rf"[\s`{SEAM}]*"

# A match that has one of these at its edge is half of a word or of a number.
_EXPONENT = f"(?:\\^|{SEAM}?{RAISED}{SEAM}?)"
_JOINED_BEFORE = re.compile(
    rf"[^\W_][{HYPHENS}_'’{LINE_END_HYPHEN}](?=[^\W_])"
    rf"|(?:\d[.,:–]|\d{_EXPONENT}|[{HYPHENS}]|\s\.)(?=\d)"
)
_JOINED_AFTER = re.compile(
    rf"(?<=[^\W_])(?:[{HYPHENS}_{LINE_END_HYPHEN}][^\W_]|['’]t\b)"
    rf"|(?<=\d)(?:[.,:–]|{_EXPONENT}[{HYPHENS}]?)\d"
)


def places(part: str, text: str, *, is_pdf: bool = False) -> Iterator[Span]:
    """Each place where `text` has the words of `part`, whole.

    A PDF stores only where characters stand. Its reader guesses which gaps are spaces, and gives
    the accents that TeX draws separately near their letters and not on them.
    """
    pattern = _pattern(part, is_pdf)
    start = 0
    while match := pattern.search(text, start):
        if _is_whole(text, *match.span()):
            yield match.span()
        start = match.start() + 1


def _is_whole(text: str, start: int, end: int) -> bool:
    for edge in (start, end):
        if 0 < edge < len(text) and all(map(is_word_character, text[edge - 1 : edge + 1])):
            return False
    joins = (_JOINED_BEFORE.match(text, at, start + 1) for at in range(max(start - 4, 0), start))
    is_joined = any(join and join.end() == start for join in joins)
    return not is_joined and not _JOINED_AFTER.match(text, end)


@lru_cache(maxsize=256)
def _pattern(part: str, is_pdf: bool) -> re.Pattern[str]:
    """A list marker is either in the text too, or stands where the text starts a new item."""
    pieces: list[str] = []
    for index, piece in enumerate(_LIST_MARKER.split(part)):
        is_first = not any(pieces)
        may_change_case = index == 0 or (index == 2 and not pieces[0])
        words = _words(piece.strip(), is_pdf, may_change_case)
        if index % 2 == 0:
            pieces.append(words)
        elif is_first:
            pieces.append(f"(?:{words}{_BESIDE_PUNCTUATION}|(?<![^{BREAKS}]))")
        else:
            before = _BETWEEN_WORDS if piece[1].isdigit() else _BEFORE_A_SIGN
            pieces.append(f"(?:{before}{words}|[{BREAKS}]){_BESIDE_PUNCTUATION}")
    return re.compile("".join(pieces))


def _words(words: str, is_pdf: bool, may_change_case: bool) -> str:
    pieces: list[str] = []
    previous = ""
    for space, any_case, unit in _UNIT.findall(words):
        if unit == ANY_ENDING:
            pieces.append(f"(?:{ENDINGS}|)(?!\\w)")
            continue
        if previous:
            pieces.append(_joint(previous[-1], unit[0], bool(space), is_pdf))
        forms = {unit, unit.lower(), unit.upper()} if may_change_case or any_case else {unit}
        if is_pdf and (base := unicodedata.normalize("NFD", unit)[0]).isascii() and base.isalpha():
            forms.add(base)
        pieces.append(f"(?:{'|'.join(sorted(forms))})" if len(forms) > 1 else _unit(unit))
        may_change_case = may_change_case and not unit.isalnum()
        previous = unit
    return "".join(pieces)


def _joint(before: str, after: str, is_spaced: bool, is_pdf: bool) -> str:
    """What may stand between two characters. A space matters only between two words."""
    if before.isdigit() and after in DASHES:
        return _BEFORE_A_SIGN  # `10-6` is not ten to the minus six.
    if not (is_word_character(before) and is_word_character(after)):
        return rf"[\s`{RAISED}{_ACCENTS}]*" if is_pdf else _BESIDE_PUNCTUATION
    if before.isdigit() and after.isdigit():
        return _BETWEEN_WORDS if is_spaced else _INSIDE_A_NUMBER
    if is_pdf:
        return _PDF_JOINT
    return _BETWEEN_WORDS if is_spaced else _INSIDE_A_WORD


def _unit(unit: str) -> str:
    between = rf"[\s{SEAM}]?" if " " in unit else f"{SEAM}?"
    if unit[0] in DASHES:
        return f"[{DASHES}{LINE_END_HYPHEN}](?:{between}{_DASH})*+"
    if unit[0] in QUOTATION_MARKS:
        return f"{_MARK}(?:{between}{_MARK})*+"
    return f"[{RAISED}^]" if unit == "^" else re.escape(unit)
