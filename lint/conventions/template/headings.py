"""Matches a note's headings to the sections of its template."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from research_lint.lint.core.paths import composed
from research_lint.lint.markdown.outline import Block

_MOST_COMPARED = 200
_LONGEST = 300
# Numbers, emoji and emphasis before the name, and remarks, comments and anchors after it.
_BEFORE = re.compile(r"(?:<a [^<>]*+>(?:</a>)?|[^\w`(\[{<]|_|[0-9]{1,2}(?:\.[0-9]+)*[.)]?(?=\s))*+")
_AFTER = re.compile(r"(?:[^\w`)\]}>+#]|_|[(（][^()（）]*+[)）]|<!--.*?-->|\{#[^{}]*+\})*+\Z")
_SUBTITLE = re.compile(r"[:：]|\s[-–—]\s")


class Match(NamedTuple):
    heading: Block
    written: str
    """The part of the heading that stands for the section's name."""
    is_sure: bool = True
    """False where it may be the name of another section."""


def name_in(heading: str) -> str:
    """A heading without its number, its decoration and remarks such as `*(mandatory)*`."""
    before = _BEFORE.match(heading := heading[:_LONGEST])
    name = heading[before.end() if before else 0 :]
    after = _AFTER.search(name, 1)
    return name[: after.start() if after else None] or heading


def plain(name: str) -> str:
    """Equal for names that read the same on the page."""
    return " ".join(re.sub(r"[\\*_`]", "", composed(name).replace("&amp;", "&")).split()).replace(
        "’", "'"
    )


def _letters(name: str) -> str:
    """Equal for names that differ only in case, punctuation, word breaks and plurals."""
    words = re.findall(r"[^\W_]+[+#]*", plain(name).casefold().replace("&", " and "))
    return "".join(word.removesuffix("s") for word in words)


def match_sections(
    headings: Sequence[Block], wanted: Sequence[str], level: int, others: Iterable[str]
) -> dict[str, Match]:
    """The heading of each wanted section that the note has. `others` are not wanted."""
    found: dict[str, Match] = {}
    exact, loose = {plain(name): name for name in wanted}, {_letters(name): name for name in wanted}
    taken = {plain(name) for name in others}
    unmatched = []
    # The right level comes first, since a subsection may have the name of a section.
    for heading in sorted(headings, key=lambda heading: abs(heading.level - level)):
        if heading.level != level and len(found) == len(wanted):
            return found
        written = name_in(heading.text)
        short = name_in(_SUBTITLE.split(written, 1)[0])
        if name := exact.get(plain(written)) or exact.get(plain(written := short)):
            found.setdefault(name, Match(heading, written))
        elif plain(written := name_in(heading.text)) not in taken:
            unmatched.append(Match(heading, written))
    similar: dict[str, Match] = {}
    for match in unmatched if len(found) < len(wanted) else ():
        if name := loose.get(letters := _letters(match.written)):
            found.setdefault(name, match)
        elif match.heading.level == level:
            similar.setdefault(letters, match)
    candidates = list(islice(similar, _MOST_COMPARED))
    for letters, name in loose.items():
        if name not in found and candidates:
            from difflib import get_close_matches

            for near in get_close_matches(letters, candidates, n=1, cutoff=0.8):
                candidates.remove(near)
                found[name] = similar[near]._replace(is_sure=_is_typo(near, letters))
    return found


def _is_typo(found: str, expected: str) -> bool:
    """One letter added, dropped or swapped. A changed one may make another word: `Content`."""
    short, long = sorted((found, expected), key=len)
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    before, rest = long[:at], long[at:]
    slips = before + rest[1:], before + rest[1::-1] + rest[2:]
    return (
        short in slips and rest[:1].isalpha() and len(short) > 4 and (at > 0 or short != slips[0])
    )
