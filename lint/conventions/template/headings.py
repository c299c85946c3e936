"""Matches a note's headings to the sections of its template."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from research_lint.lint.core.paths import composed
from research_lint.lint.markdown.outline import Block

_MOST_COMPARED = 200
_LONGEST = 300
# Numbers, emoji and emphasis before the name, and remarks, comments and anchors after it.
_BEFORE = re.compile(r"(?:<a [^<>]*+>(?:</a>)?|[^\w`(\[{<]|_|[0-9]{1,2}(?:\.[0-9]+)*[.)]?(?=\s))*+")
_AFTER_REVERSED = re.compile(
    r"(?:[)）][^()（）]*+[(（]|>--.*?--!<|\}[^{}#]*+#\{|[^\w`)\]}>+#]|_)*+"
)
_REMARK = re.compile(r"\(([^()]++)\)")
_SUBTITLE = re.compile(r"[:：]|\s[-–—]\s")


class Match(NamedTuple):
    heading: Block
    misspelt: str = ""
    """What the heading has in place of the section's name, if that differs."""
    is_sure: bool = True
    """False where it may be the name of another section."""


@lru_cache(maxsize=1024)
def name_in(heading: str) -> str:
    """A heading without its number, its decoration and remarks such as `*(mandatory)*`."""
    name = _BEFORE.sub("", heading[:_LONGEST], 1)
    return _AFTER_REVERSED.sub("", name[::-1], 1)[::-1] or heading[:_LONGEST]


def _title(name: str) -> str:
    """`Phase 0`, of `Phase 0: Research`."""
    return name_in(_SUBTITLE.split(name, 1)[0])


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    """Equal for names that read the same on the page."""
    return " ".join(re.sub(r"[\\*_`]", "", composed(name).replace("&amp;", "&")).split()).replace(
        "’", "'"
    )


def _letters(name: str) -> str:
    """Equal for names that differ only in case, punctuation, word breaks and plurals."""
    words = re.findall(r"[^\W_]+[+#]*", plain(name).casefold().replace("&", " and "))
    return "".join(word.removesuffix("s") for word in words)


class Sections:
    """The names of a template's required sections, in order, and how notes may write them."""

    def __init__(self, names: Iterable[str], level: int, other_headings: Iterable[str]) -> None:
        self.names, self.level = [*dict.fromkeys(names)], level
        self._exact = {plain(name): name for name in self.names}
        self._loose = {_letters(name): name for name in self.names}
        self._others = {plain(name) for name in other_headings}.difference(self._exact)
        titles = Counter(_title(name) for name in (*self._exact, *self._others))
        self._titles = {
            _title(p): name for p, name in self._exact.items() if titles[_title(p)] == 1
        }

    def match(self, headings: Sequence[Block]) -> dict[str, Match]:
        """The heading of each section that the note has."""
        found: dict[str, Match] = {}
        # The right level comes first, since a subsection may have the name of a section.
        own_level = [heading for heading in headings if heading.level == self.level]
        others = (heading for heading in headings if heading.level != self.level)
        unmatched = self._match_names(own_level, found)
        unmatched = [m for m in unmatched if not self._match_in_part(m, found)]
        if len(found) < len(self.names):
            self._match_near_misses(unmatched + self._match_names(others, found), found)
        return found

    def _match_names(self, headings: Iterable[Block], found: dict[str, Match]) -> list[Match]:
        """Returns the headings that are none of the template's."""
        unmatched = []
        for heading in headings:
            written = plain(name_in(heading.text))
            if name := self._exact.get(written):
                found.setdefault(name, Match(heading))
            elif written not in self._others:
                unmatched.append(Match(heading, name_in(heading.text)))
        return unmatched

    def _match_in_part(self, match: Match, found: dict[str, Match]) -> bool:
        """A heading may have its own subtitle, or be a translation with the name in brackets."""
        remarks = map(self._exact.get, _REMARK.findall(match.heading.text[:_LONGEST]))
        name = self._titles.get(_title(plain(match.misspelt))) or next(filter(None, remarks), None)
        if name:
            found.setdefault(name, Match(match.heading))
        return bool(name)

    def _match_near_misses(self, unmatched: list[Match], found: dict[str, Match]) -> None:
        similar: dict[str, Match] = {}
        for match in unmatched:
            if name := self._loose.get(letters := _letters(match.misspelt)):
                found.setdefault(name, match)
            elif match.heading.level == self.level:
                similar.setdefault(letters, match)
        candidates = list(islice(similar, _MOST_COMPARED))
        for letters, name in self._loose.items():
            if name not in found and candidates:
                from difflib import get_close_matches

                for near in get_close_matches(letters, candidates, n=1, cutoff=0.8):
                    candidates.remove(near)
                    found[name] = similar[near]._replace(is_sure=_is_typo(near, letters))


def _is_typo(found: str, expected: str) -> bool:
    """One letter added, dropped or swapped. A changed one may make another word: `Content`."""
    short, long = sorted((found, expected), key=len)
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    before, rest = long[:at], long[at:]
    slips = before + rest[1:], before + rest[1::-1] + rest[2:]
    return (
        short in slips and rest[:1].isalpha() and len(short) > 4 and (at > 0 or short != slips[0])
    )
