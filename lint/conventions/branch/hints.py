"""One quick search of the prose for the words that the wording rules need.

A rule tries its pattern only near its hints, so most files never have the pattern compiled.
"""

from typing import Literal

Topic = Literal["confidence", "level", "synthesis", "ranking", "dispute", "statement"]

_HINTS: dict[Topic, str] = {
    "confidence": "confidence",
    "level": "high, medium, low",
    "synthesis": (
        "tl, tldr, summary, takeaway, takeaways, conclusion, conclusions, recommendation, "
        "recommendations, questions, bottom line, synthesis"
    ),
    "ranking": (
        "important, importantly, significant, critical, notable, relevant, striking, top finding, "
        "main finding, key finding, biggest finding, headline finding, "
        "ordered, ranked, sorted, listed"
    ),
    "dispute": (
        "some sources, other sources, sources conflict, sources differ, others, "
        "disagree, disagrees, disagreed, dispute, disputes, contradict, contradicts"
    ),
    "statement": (
        "say, says, said, found, claim, claims, argue, argues, argued, state, states, suggest, "
        "suggests, report, reports, recommend, recommends, insist, insists, contend, contends, "
        "believe, advise, counter, counters, maintain, maintains, according, disagree, disagrees, "
        "disagreed"
    ),
}
_IN_EVERY_FILE = (b"finding", b"sources")
_LETTERS_ONLY = bytes(byte | 32 if 97 <= byte | 32 <= 122 else 32 for byte in range(256))

_BY_WORD: dict[bytes, list[tuple[Topic, bytes]]] = {}
for _topic, _phrases in _HINTS.items():
    for _phrase in _phrases.encode().split(b", "):
        _key = next(word for word in _phrase.split() if word not in _IN_EVERY_FILE)
        _BY_WORD.setdefault(_key, []).append((_topic, _phrase + b" "))
_WORDS = frozenset(_BY_WORD)


def find_hints(prose: str) -> dict[Topic, list[int]]:
    """The offsets of each topic's hints, in no order."""
    # One byte for each character: a-z in lower case, and a space for all else.
    letters = prose.encode("ascii", "replace").translate(_LETTERS_ONLY) + b" "
    found: dict[Topic, list[int]] = {}
    for word in _WORDS.intersection(letters.split()):
        for topic, phrase in _BY_WORD[word]:
            at = -1
            while (at := letters.find(phrase, at + 1)) >= 0:
                found.setdefault(topic, []).append(at)
    return found
