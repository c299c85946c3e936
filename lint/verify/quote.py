"""The ways in which a quote may be meant: with or without markup, cuts and editorial brackets."""

import re
from typing import NamedTuple

from research_lint.lint.markdown.rendering import inline_text
from research_lint.lint.verify.markup import without_rest, without_struck_text
from research_lint.lint.verify.text import QUOTATION_MARKS, UNSPACED, as_shown, fold

ENDINGS = "s|es|ies|e|d|ed|ied|y|ing|n|en|ly"
ANY_ENDING = "\x04"
"""Stands for a changed ending, as in `keep[s]`. The source may have any of `ENDINGS`, or none."""
ANY_CASE = "\x05"
"""Stands before a letter whose case was changed, as in `[t]he`."""

_MARKS = re.compile(f"[{ANY_ENDING}{ANY_CASE}]")
_CUT = r"\[ ?\.(?: ?\.){2,} ?\]|\( ?\.\.\. ?\)|\.(?: ?\.){2,}"
_BRACKET = rf"(?<![^\W{UNSPACED}])\[[^\[\]]{{1,80}}\](?![^\W{UNSPACED}]|\()(?:['’]s\b)?"
_CHANGED_ENDING = re.compile(rf"(?<=[^\W\d_]{{3}})\[(?:{ENDINGS})?\](?!\w)")
_CHANGED_CASE = re.compile(r"(?<!\w)\[([^\W\d_])\](?=\w| )")
_LINE_MARKUP = re.compile(r"\n[ \t>]*(?:(?:[-*+]|[0-9]{1,3}[.)]|#{1,6})[ \t]+)?| \| ")
_CLOSING = " .,;:!?。、" + QUOTATION_MARKS
# An unspaced script has about two characters to a word.
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W_{UNSPACED}]+(?:['’]\w+)?")
_LEAST_WORDS = 3


class Gap(NamedTuple):
    """What a quote has in place of the source's words."""

    is_cut: bool = False
    remark: str = ""
    """The editorial brackets, with their text."""


class Spelling(NamedTuple):
    parts: tuple[str, ...]
    """The runs of words that must be in the source."""
    gaps: tuple[Gap, ...]
    """One before each part, and one after the last."""

    @property
    def is_edited(self) -> bool:
        return any(gap.remark for gap in self.gaps) or any(map(_MARKS.search, self.parts))

    @property
    def is_too_short(self) -> bool:
        return len(_WORD.findall(" ".join(self.parts))) < _LEAST_WORDS


def spellings(quote: str) -> list[Spelling]:
    """Each distinct way to read `quote`. The most literal come first."""
    inline = without_struck_text(_LINE_MARKUP.sub(" ", quote))
    variants = (
        quote,
        re.sub(r"\n[ \t>]*", " ", quote),
        inline_text(inline),
        inline_text(inline, keep_underscores=True),
        inline_text(without_rest(inline)),
    )
    texts = [_MARKS.sub("", as_shown(fold(text))) for text in dict.fromkeys(variants)]
    literal = [_split(text, _CUT) for text in texts]
    recased = [_CHANGED_CASE.sub(rf"{ANY_CASE}\1", text) for text in texts]
    edited = [_split(text, _CUT) for text in recased] + [
        _split(_CHANGED_ENDING.sub(ANY_ENDING, text), f"{_CUT}|{_BRACKET}") for text in recased
    ]
    return [spelling for spelling in dict.fromkeys(literal + edited) if spelling.parts]


def _split(text: str, separator: str) -> Spelling:
    parts: list[str] = []
    gaps = [Gap()]
    for index, piece in enumerate(re.split(f"({separator})", text)):
        if index % 2:
            is_cut = re.fullmatch(_CUT, piece) is not None
            remark = gaps[-1].remark + ("" if is_cut else piece)
            gaps[-1] = Gap(gaps[-1].is_cut or is_cut, remark)
        elif re.search(r"\w", piece):
            # After a gap, a full stop ends the words that were left out. `.NET` keeps its own.
            parts.append(re.sub(r"\A[.,;:]? ", "", piece).rstrip(_CLOSING))
            gaps.append(Gap())
    return Spelling(tuple(parts), tuple(gaps))
