"""Finds the passage that a missing quote is most like, and marks where the two differ."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from research_lint.lint.verify.text import DASHES, QUOTATION_MARKS, UNSPACED, as_shown

_LEAST_SIMILARITY = 0.4
_MOST_ANCHORS = 40
_MOST_PLACES_PER_ANCHOR = 200
_CANDIDATES = 4
_SLACK_CHARACTERS = 60
_LONG_QUOTE_TOKENS = 300
_CONTEXT_TOKENS = 10
_MESSAGE_CHARACTERS = 400

_LETTERS = rf"[^\W{UNSPACED}]+"
_TOKEN = re.compile(rf" ?(?:{_LETTERS}(?:['’]{_LETTERS}|(?<=\d)[.,^]\d+)*|[{DASHES}]+|\S)")
_ANCHOR = re.compile(rf"[{UNSPACED}]{{2,3}}|{_LETTERS}")
_ONE_SPELLING = str.maketrans(dict.fromkeys(QUOTATION_MARKS, "'") | dict.fromkeys(DASHES, "-"))


class Closest(NamedTuple):
    similarity: float = 0.0
    marked: str = ""
    """As in `git diff --word-diff`: `[-only in the quote-]{+only in the source+}`."""
    is_cut_off: bool = False
    """Whether the source stops agreeing before the quote ends, as an excerpt would."""


def closest_passage(part: str, text: str) -> Closest:
    quoted = _TOKEN.findall(part)
    windows = (
        text[max(start - _SLACK_CHARACTERS, 0) : start + len(part) + 2 * _SLACK_CHARACTERS]
        for start in _likely_starts(part, text)
    )
    passages = (_compare(quoted, _TOKEN.findall(as_shown(window))) for window in windows)
    best = max(passages, key=lambda passage: passage.similarity, default=Closest())
    return best if best.similarity >= _LEAST_SIMILARITY else Closest()


def _likely_starts(part: str, text: str) -> list[int]:
    """Each word of `part` votes for where in `text` it starts. Rare words count most."""
    words = sorted(_ANCHOR.finditer(part), key=lambda word: -len(word[0]))
    votes: Counter[int] = Counter()
    for word in words[:_MOST_ANCHORS]:
        found = islice(re.finditer(re.escape(word[0]), text), _MOST_PLACES_PER_ANCHOR)
        starts = {(match.start() - word.start()) // _SLACK_CHARACTERS for match in found}
        for start in starts:
            votes[start] += _MOST_PLACES_PER_ANCHOR + _MOST_PLACES_PER_ANCHOR // len(starts)
    return [max(start, 0) * _SLACK_CHARACTERS for start, _ in votes.most_common(_CANDIDATES)]


def _key(token: str) -> str:
    return re.sub("-+", "-", token.strip().translate(_ONE_SPELLING))


def _compare(quoted: list[str], source: list[str]) -> Closest:
    wanted, present = [_key(token) for token in quoted], [_key(token) for token in source]
    recased = wanted[0][0].swapcase() + wanted[0][1:]
    if wanted[0] not in present and recased in present:
        wanted[0] = recased
    # Ignoring frequent tokens makes a worse diff, but a long quote would take cubic time.
    matcher = SequenceMatcher(None, wanted, present, autojunk=len(wanted) > _LONG_QUOTE_TOKENS)
    steps = matcher.get_opcodes()
    pieces = []
    for index, (kind, first, last, start, end) in enumerate(steps):
        if kind == "equal":
            pieces.append(_shortened(source[start:end]))
            continue
        # The window is wider than the quote, and what sticks out is no difference.
        if index == 0:
            start = max(start, end - (last - first))
        elif index == len(steps) - 1:
            end = min(end, start + (last - first))
        pieces.append(_difference("".join(quoted[first:last]), "".join(source[start:end])))
    blocks = matcher.get_matching_blocks()[:-1]
    if len(blocks) == 1 and blocks[0].size == len(wanted):
        pieces = [_joined_difference(quoted, source, blocks[0].b)]
    shared = sum(len("".join(wanted[first : first + size])) for first, _, size in blocks)
    # A word that matches by chance, further on, is no sign that the passage goes on.
    agreed = max((first + size for first, _, size in blocks if size > 1), default=0)
    is_cut_off = len(wanted) - agreed > 2 or (len(wanted) > agreed and steps[-1][0] == "delete")
    return Closest(shared / len("".join(wanted)), _within_limit("".join(pieces)), is_cut_off)


def _difference(old: str, new: str) -> str:
    space = " " if (new or old).startswith(" ") else ""
    return space + (old and f"[-{old.strip()}-]") + (new and f"{{+{new.strip()}+}}")


def _joined_difference(quoted: list[str], source: list[str], start: int) -> str:
    """Every token agrees, so the source joins more to the first or the last: `non-blocking`."""
    end = start + len(quoted)
    while start and not source[start].startswith(" ") and end - start < len(quoted) + 4:
        start -= 1
    while end < len(source) and not source[end].startswith(" ") and end - start < len(quoted) + 8:
        end += 1
    return _difference(_shortened(quoted), _shortened(source[start:end]))


def _shortened(tokens: list[str]) -> str:
    if len(tokens) > 2 * _CONTEXT_TOKENS + 2:
        tokens = [*tokens[:_CONTEXT_TOKENS], " …", *tokens[-_CONTEXT_TOKENS:]]
    return "".join(tokens)


def _within_limit(marked: str) -> str:
    """Cut a long passage so that its first difference is still shown."""
    marked = marked.strip()
    difference = re.search(r"\[-|\{\+", marked)
    if difference and (excess := difference.start() - _MESSAGE_CHARACTERS // 2) > 0:
        marked = f"…{marked[excess:]}"
    return marked if len(marked) <= _MESSAGE_CHARACTERS else f"{marked[:_MESSAGE_CHARACTERS]}…"
