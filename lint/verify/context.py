"""Judges a quote that was found by the source's words in its gaps and at its ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from research_lint.lint.conventions.branch.evidence import Flaw, Flaws
from research_lint.lint.core.spans import Span
from research_lint.lint.verify.languages import CONTRAST, Words, words_for
from research_lint.lint.verify.quote import ENDINGS, Gap, Spelling
from research_lint.lint.verify.text import BREAKS, PARAGRAPH, UNSPACED, as_shown

_NEARBY_CHARACTERS = 200
# More than two long paragraphs. This is the only measure where a source doesn't mark paragraphs.
_DISTANT_CHARACTERS = 3000
_MOST_EXTRA_WORDS = 3
_BRACKET = re.compile(r"\[[^\[\]]*\]")
_CLAUSE_END = re.compile(rf"[.,:](?!\d)|[;!?()—。、{BREAKS}]| [-–]+ |{CONTRAST}")
_SENTENCE_END = re.compile(r"\w\W{0,2}[.!?。](?:\W|\Z)|。")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_EDITORS_NOTE = re.compile(r"(?i)\[(?:sic\W*|[^][]*\b(?:emphasis|omitted)\b[^][]*|[\W\d]*)\]")
_BEFORE_A_CONDITION = " ,;()—–、\"'`”’»-"


def flaws_of(text: str, spelling: Spelling, spans: list[Span]) -> Flaws | None:
    """How the parts at `spans` may mislead. None if a bracket is more than editorial there."""
    (before, *skipped, after), words = _surroundings(text, spans)
    first, *inner, last = spelling.gaps
    flaws: Flaws = {"too-short": ""} if spelling.is_too_short else {}
    for found in (
        *(_gap_flaws(gap, source, words) for gap, source in zip(inner, skipped, strict=True)),
        _end_flaws(first, before, words, is_start=True),
        _end_flaws(last, after, words, is_start=False),
    ):
        if found is None:
            return None
        flaws |= found
    following = as_shown(re.split(f"[{BREAKS}]", after)[0]).lstrip(_BEFORE_A_CONDITION)
    if condition := words.condition.match(following):
        flaws["before-condition"] = condition[0]
    return flaws


def bracket_doubt(text: str, spelling: Spelling, spans: list[Span]) -> str:
    """Why a bracket may change the meaning, where only a reader can tell. Else empty."""
    if not any(gap.remark for gap in spelling.gaps):
        return ""
    sources, words = _surroundings(text, spans)
    for index, (gap, source) in enumerate(zip(spelling.gaps, sources, strict=True)):
        remark, source = _without_shared_brackets(gap.remark, source)
        # At an end, a bracket may replace any number of words. One likely reading is enough.
        if index == 0:
            readings = [_last_words(_clauses(source)[-1], count) for count in (1, 2, 3)]
        elif index == len(spans):
            readings = [_first_words(_clauses(source)[0], count) for count in (1, 2, 3)]
            if _EDITORS_NOTE.fullmatch(remark) or words.common.fullmatch(readings[0].strip()):
                continue
        else:
            readings = [as_shown(source)]
        if remark and not gap.is_cut and not any(_may_replace(remark, r, words) for r in readings):
            return f"it has `{readings[0].strip()}` where the quote has `{remark}`"
    return ""


def _may_replace(remark: str, replaced: str, words: Words) -> bool:
    """Whether brackets only explain a pronoun or a name, or inflect a word."""
    own = {stem for word in re.findall(r"\w+", remark) for stem in _stems(word)}
    rest = words.pronoun.sub(" ", words.negation.sub(" ", replaced))
    lost = [word for word in re.findall(r"\w+", rest) if own.isdisjoint(_stems(word))]
    # `[the author]` may stand for `Smith`, and `[Smith]` for `the author`.
    if words.pronoun.match(remark, 1):
        return all(word.istitle() for word in lost)
    return not lost or bool(words.pronoun.match(replaced.strip()) and not remark.islower())


def _stems(word: str) -> set[str]:
    word = re.sub(r"(.)\1", r"\1", word.lower())
    return {word, *(word.removesuffix(ending) for ending in ENDINGS.split("|"))}


def _surroundings(text: str, spans: list[Span]) -> tuple[list[str], Words]:
    """The source's text at each of a quote's gaps, and the words of its language."""
    start, end = spans[0][0], spans[-1][1]
    before = text[max(start - _NEARBY_CHARACTERS, 0) : start]
    skipped = (text[a : min(b, a + _DISTANT_CHARACTERS)] for (_, a), (b, _) in pairwise(spans))
    words = words_for(before + text[start : spans[0][1] + _NEARBY_CHARACTERS])
    return [before, *skipped, text[end : end + _NEARBY_CHARACTERS]], words


def _gap_flaws(gap: Gap, skipped: str, words: Words) -> Flaws | None:
    remark, source = _without_shared_brackets(gap.remark, skipped)
    replaced = as_shown(source)
    if not gap.is_cut:
        # Brackets that are the source's own stand for nothing else.
        most = len(_WORD.findall(remark)) + _MOST_EXTRA_WORDS if remark else 0
        is_small = sum(any(map(str.isalnum, word)) for word in _WORD.findall(replaced)) <= most
        keeps_limits = _limits(replaced, words) <= _limits(remark, words)
        return (
            {}
            if is_small and keeps_limits and _is_editorial(remark, replaced, replaced, words)
            else None
        )
    if not _is_editorial(remark, "", replaced, words):
        return None
    if _is_distant(skipped):
        return {"distant-parts": ""}
    negation = "" if words.negation.search(remark) else _hidden_negation(skipped, words)
    return {"hidden-negation": negation} if negation else {}


def _end_flaws(gap: Gap, nearby: str, words: Words, *, is_start: bool) -> Flaws | None:
    remark, source = _without_shared_brackets(gap.remark, nearby)
    flaw: Flaw
    if is_start:
        # A negation governs the next few words, as in `not true that`.
        clause = _clauses(source)[-1]
        nearest, negation = _last_words(clause, 1), _last_negation(clause, 3, words)
        flaw = "after-negation"
    else:
        clause = _clauses(source)[0]
        nearest, negation = _first_words(clause, 1), _first_negation(clause, 1, words)
        flaw = "before-negation"
    if remark and not _is_editorial(remark, "" if gap.is_cut else nearest, clause, words):
        return None
    if not negation or words.negation.search(remark):
        return {}
    return {"hidden-negation" if gap.is_cut or remark else flaw: negation}


def _clauses(folded: str) -> list[str]:
    return [as_shown(clause) for clause in _CLAUSE_END.split(folded)]


def _without_shared_brackets(remark: str, source: str) -> tuple[str, str]:
    """Brackets that the source has too, such as `[RFC9110]`, are its words and no remark."""
    for bracket in _BRACKET.findall(remark):
        for own in _BRACKET.findall(source):
            if as_shown(own).replace(" ", "") == bracket.replace(" ", ""):
                remark, source = remark.replace(bracket, "", 1), source.replace(own, " ", 1)
                break
    return remark, source


def _is_editorial(remark: str, at_least: str, at_most: str, words: Words) -> bool:
    """Whether brackets keep each negation and number, add no limit, and replace no other brackets.

    At a quote's ends nobody can tell how much of the source they replace, so there are two bounds.
    """
    facts = _facts(at_least, words), _facts(remark, words), _facts(at_most, words)
    if not _limits(remark, words) <= _limits(at_most, words):
        return False
    return facts[0] <= facts[1] <= facts[2] and not {"[", "]"} & set(at_least)


def _limits(text: str, words: Words) -> set[str]:
    return set(map(str.lower, words.limit.findall(text)))


def _facts(text: str, words: Words) -> set[str]:
    return {*_NUMBER.findall(text), *(["negation"] if words.negation.search(text) else [])}


def _is_distant(skipped: str) -> bool:
    """Whether a whole paragraph is skipped. Headings, captions and code don't count as one."""
    whole = skipped.split(PARAGRAPH)[1:-1]
    is_prose = (len(_WORD.findall(p)) > 3 and _SENTENCE_END.search(p) for p in whole)
    return len(skipped) >= _DISTANT_CHARACTERS or any(is_prose)


def _hidden_negation(skipped: str, words: Words) -> str:
    """A negation in a clause that is left out whole says nothing about the quoted words."""
    clauses = _clauses(skipped)
    if len(clauses) == 1:
        return _first_negation(clauses[0], len(skipped), words)
    return _first_negation(clauses[0], 2, words) or _last_negation(clauses[-1], 6, words)


def _first_words(clause: str, count: int) -> str:
    ends = [word.end() for word in _WORD.finditer(clause)][:count]
    return clause[: ends[-1]] if ends else ""


def _last_words(clause: str, count: int) -> str:
    starts = [word.start() for word in _WORD.finditer(clause)][-count:]
    return clause[starts[0] :] if starts else ""


def _first_negation(clause: str, reach: int, words: Words) -> str:
    """A negation that starts in the first `reach` words of `clause`."""
    return next(_negations(clause, 0, len(_first_words(clause, reach)), words), "")


def _last_negation(clause: str, reach: int, words: Words) -> str:
    start = len(clause) - len(_last_words(clause, reach))
    return next(_negations(clause, start, len(clause), words), "")


def _negations(clause: str, start: int, end: int, words: Words) -> Iterator[str]:
    return (match[0] for match in words.negation.finditer(clause, start) if match.start() < end)
