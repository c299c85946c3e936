"""Looks for quotes in one source's bytes."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import Flaws, Search
from research_lint.lint.core.spans import Span
from research_lint.lint.verify.closest import closest_passage
from research_lint.lint.verify.context import bracket_doubt, flaws_of
from research_lint.lint.verify.matching import places
from research_lint.lint.verify.model import Page
from research_lint.lint.verify.quote import Spelling, spellings
from research_lint.lint.verify.reading import read_page
from research_lint.lint.verify.text import PARAGRAPH, as_shown, fold

# A page that has this much of a quote is the one that was quoted, even if it looks like a wall.
_NEAR_COPY_SIMILARITY = 0.75
_LEAST_NEAR_COPY_CHARACTERS = 20
_MOST_PLACES = 1000
_PASSAGE_CHARACTERS = 300
_GARBLED = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")

_Finder = Callable[[str], Iterator[Span]]


class _Match(NamedTuple):
    spans: list[Span]
    flaws: Flaws
    doubt: str


def search_page(page: Page, quotes: list[str]) -> list[Search]:
    content = read_page(page)
    finder = partial(places, is_pdf=page.format == "pdf")
    pending = {quote: spellings(quote) for quote in quotes}
    searches: dict[str, Search] = {}
    misses: dict[str, Search] = {}
    seen: set[int] = set()
    for reading in content.readings:
        text, doubt = fold(reading.text), reading.doubt
        del reading  # On a large page, each copy of the text counts.
        find = partial(finder, text=text)
        for quote, ways in [] if hash(text) in seen else list(pending.items()):
            if match := _best_match(text, ways, find):
                why = doubt or match.doubt
                searches[quote] = Search(doubt=why) if why else _found(text, match)
                del pending[quote]
            elif not doubt:
                miss = _miss(text, ways, find)
                misses[quote] = max(misses.get(quote, miss), miss, key=_closeness)
        seen.add(hash(text))
        del text, find
        if not pending:
            break
    doubt = (page.doubt or content.doubt()) if pending else ""
    for quote in pending:
        miss = misses[quote]
        searches[quote] = miss if miss.is_near_copy else miss._replace(doubt=miss.doubt or doubt)
    return [searches[quote] for quote in quotes]


def _best_match(text: str, ways: list[Spelling], find: _Finder) -> _Match | None:
    """A quote misleads only if it does so at every place where the source has it."""
    best = None
    for spelling in ways:
        for spans in islice(_sequences(spelling, find), _MOST_PLACES):
            flaws = flaws_of(text, spelling, spans)
            if flaws is not None:
                match = _Match(spans, flaws, bracket_doubt(text, spelling, spans))
                if flaws.keys() <= {"too-short"} and not match.doubt:
                    return match
                best = min(best or match, match, key=_weight)
    return best


def _weight(match: _Match) -> tuple[bool, bool, bool, int]:
    _, flaws, doubt = match
    return "distant-parts" in flaws, "hidden-negation" in flaws, bool(doubt), len(flaws)


def _sequences(spelling: Spelling, find: _Finder) -> Iterator[list[Span]]:
    """Each place of the first part, with the nearest place after it of each further part."""
    first, *others = map(find, spelling.parts)
    latest: list[Span] = [(-1, -1)] * len(others)
    for span in first:
        spans = [span]
        for index, other in enumerate(others):
            while latest[index][0] < spans[-1][1]:
                if (following := next(other, None)) is None:
                    return
                latest[index] = following
            spans.append(latest[index])
        yield spans


def _found(text: str, match: _Match) -> Search:
    edges = [edge for span in match.spans for edge in span]
    before = text[max(edges[0] - _PASSAGE_CHARACTERS, 0) : edges[0]]
    after = text[edges[-1] : edges[-1] + _PASSAGE_CHARACTERS]
    passage = [_within_paragraph(before[::-1])[::-1]]
    for index in range(1, len(edges)):
        piece = text[edges[index - 1] : edges[index]]
        if index % 2 == 0 and len(piece) > 2 * _PASSAGE_CHARACTERS:
            piece = f"{piece[:_PASSAGE_CHARACTERS]} […] {piece[-_PASSAGE_CHARACTERS:]}"
        passage.append(piece)
    passage.append(_within_paragraph(after))
    return Search(found=True, flaws=match.flaws, passage=[as_shown(piece) for piece in passage])


def _within_paragraph(text: str) -> str:
    rest, end, _ = text.partition(PARAGRAPH)
    return rest if end or len(text) < _PASSAGE_CHARACTERS else f"{rest.rsplit(' ', 1)[0]}…"


def _miss(text: str, ways: list[Spelling], find: _Finder) -> Search:
    """Say what is wrong with a quote that isn't in the source."""
    misses = (_missing_part(text, way.parts, find) for way in ways if not way.is_edited)
    return max(misses, key=_closeness, default=Search())


def _closeness(miss: Search) -> tuple[float, int]:
    """Of two passages that have as much of the quote, the one that adds less is closer."""
    return miss.similarity, -len(miss.closest)


def _missing_part(text: str, parts: tuple[str, ...], find: _Finder) -> Search:
    absent = next((part for part in parts if not any(find(part))), None)
    if absent is None:
        return Search(similarity=1.0, out_of_order=True)
    similarity, marked, is_cut_off = closest_passage(absent, text)
    if any(map(_GARBLED.search, re.findall(r"\{\+.*?\+\}", marked))):
        doubt = "the closest passage has characters that can't be decoded"
        return Search(doubt=doubt, closest=marked, similarity=similarity)
    is_long = len(absent) >= _LEAST_NEAR_COPY_CHARACTERS
    is_near_copy = is_long and similarity >= _NEAR_COPY_SIMILARITY and not is_cut_off
    return Search(closest=marked, similarity=similarity, is_near_copy=is_near_copy)
