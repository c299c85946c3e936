"""Text as it is compared: characters that only look different get one spelling."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

# Plain text can't say all that a reader sees, so control characters stand for the rest.
SEAM = "\x01"
"""Between two HTML elements. The style sheet decides whether it shows as a space."""
RAISED = "\x02"
"""Before a superscript. A quote may have `^` there."""
LINE_END_HYPHEN = "\x03"
"""A hyphen at the end of a line, which may or may not belong to the word."""
# Python counts these two as white space.
PARAGRAPH = "\x1d"
"""Between two paragraphs."""
ITEM = "\x1e"
"""Between two list items, table cells or forced lines."""
BREAKS = PARAGRAPH + ITEM

# The C1 controls are the same marks from Windows-1252, in text that was once misread as Latin-1.
QUOTATION_MARKS = "'\"`´‘’‚‛“”„‟«»‹›′″ʼ「」『』\x91\x92\x93\x94"
HYPHENS = "-‐‑−"
DASHES = HYPHENS + "‒–—―\x96\x97"
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff"
"""The scripts that are written without spaces, for use in a character class."""

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿ]+")
_VARIANTS = re.compile("[ﬀ-ﬆĳĲµ…₀-₉！-～]")
_INVISIBLE = re.compile(
    "\xad\\s*|[\x81\x8d\x8f\x90\x9d\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff]"
)
_BULLETS = re.compile("[•◦▪‣¶]")
_BROKEN_WORD = re.compile(r"[-‐](?<=[^\W\d_].)[ \t]*\r?\n\s*(?=[^\W\d_])")
_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACING = re.compile(rf"[\s{SEAM}]{{2,}}|[^\S {BREAKS}]")
_WORD_START = re.compile(r"(?<=\w )\w")
_CHUNK_CHARACTERS = 64 * 1024


class Reading(NamedTuple):
    """One way to read a source, such as with or without its footnote marks."""

    text: str
    doubt: str = ""
    """Why a quote that is only in this reading can't count as found."""


class Content(NamedTuple):
    readings: Iterable[Reading]
    """The plainest comes first. The others are computed only if it lacks a quote."""
    doubt: Callable[[], str]
    """Why this may not be the page that the quote's writer saw. Asked only after a miss."""


def fold(text: str) -> str:
    """`text` with one character between words: a space, or one of `BREAKS`."""
    return "".join(map(_fold_chunk, _chunks(text))).strip()


def _chunks(text: str) -> Iterator[str]:
    """`re.sub` keeps a string for each match, which on a large page is many times its size."""
    start = 0
    while word := _WORD_START.search(text, start + _CHUNK_CHARACTERS):
        yield text[start : word.start()]
        start = word.start()
    yield text[start:]


def _fold_chunk(text: str) -> str:
    # NFKC alone would be shorter, but it turns 10² into 102.
    if not text.isascii():
        text = _BULLETS.sub(ITEM, _INVISIBLE.sub("", text))
        text = _SUPERSCRIPTS.sub(lambda match: "^" + _compatible(match), text)
        text = unicodedata.normalize("NFC", _VARIANTS.sub(_compatible, text))
    return _SPACING.sub(_widest_space, text)


def _compatible(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", match[0])


def _widest_space(match: re.Match[str]) -> str:
    run = match[0]
    if PARAGRAPH in run:
        return PARAGRAPH
    return ITEM if ITEM in run else " " if run.strip(SEAM) else SEAM


def mark_line_end_hyphens(text: str) -> str:
    return _BROKEN_WORD.sub(LINE_END_HYPHEN, text)


def mark_blank_lines(text: str) -> str:
    return _BLANK_LINE.sub(PARAGRAPH, text)


def as_shown(folded: str) -> str:
    """A piece of folded text without the control characters, for a person to read."""
    text = re.sub(f"(?<=[0-9]){SEAM}?{RAISED}{SEAM}?(?=[{HYPHENS}]?[0-9])", "^", folded)
    return re.sub(r"\s+", " ", re.sub(f"[{SEAM}{RAISED}{LINE_END_HYPHEN}]", "", text))


def is_word_character(character: str) -> bool:
    """Scripts that are written without spaces have no words to keep whole."""
    if character.isascii():
        return character.isalnum()
    return unicodedata.category(character)[0] in "LNM" and not _UNSPACED.match(character)


def is_scant(text: str, least: int = 150) -> bool:
    """Whether `text` has fewer than `least` letters and digits."""
    return re.match(rf"(?:[\W_]*+[^\W_]){{{least}}}", text) is None
