"""Makes honest, false and misleading quotes from a page's paragraphs.

Nothing here comes from research-lint, so its word lists and these are independent.
"""

import random
import re
from collections.abc import Callable, Iterator

from verify_pages import Page, paragraphs

_SENTENCE_END = re.compile(r"(?<=[^\W\dA-Z]{2}[.?!]) +(?=[A-ZÄÖÜÉА-Я])|(?<=。)")
_SENTENCE = re.compile(r"[A-ZÄÖÜÉА-Я]\S*(?: \S+){7,59}[.?!]|[^ ]{15,120}。")
_NEGATION = r"(?:not|NOT|never|nicht|keine?n?|jamais|pas|nunca|não)"
_CONDITION = r"(?:unless|if|except|only when|wenn|falls|sofern|sauf|a menos que|siempre que)"
_PRONOUN = r"\b(?:It|it|They|they|This|He|he|She|she|Er|er|Sie|sie|Es|es|Il|il|Elle|Ele)\b(?= )"
_OTHER_WORDS = ("seldom", "larger", "client", "before", "removes", "window")


class Text:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.paragraphs = [
            [sentence for sentence in _SENTENCE_END.split(paragraph) if _is_quotable(sentence)]
            for paragraph in paragraphs(page)
        ]
        self.sentences = [sentence for paragraph in self.paragraphs for sentence in paragraph]
        self.whole = " ".join(self.sentences)


def _is_quotable(sentence: str) -> bool:
    """A sentence with an odd `"` can't be put between two more, and dots fill a contents table."""
    is_balanced = sum(map(sentence.count, '"“”„«»')) % 2 == 0
    return bool(_SENTENCE.fullmatch(sentence)) and is_balanced and ". . ." not in sentence


Maker = Callable[[Text, random.Random], Iterator[str]]


def as_extracted(text: Text, chance: random.Random) -> Iterator[str]:
    yield from text.sentences


def bracketed(text: Text, chance: random.Random) -> Iterator[str]:
    for sentence in text.sentences:
        words = sentence.split(" ")
        if len(words) > 1:
            at = chance.randrange(1, len(words))
            remark = chance.choice(("[sic]", "[the project]", "[in this case]"))
            ways = [" ".join([*words[:at], remark, *words[at:]])]
            ways += [f"[{sentence[0].lower()}]{sentence[1:]}"]
            if re.search(_PRONOUN, sentence):
                ways += [re.sub(_PRONOUN, "[the company]", sentence, count=1)] * 2
            yield chance.choice(ways)


def shortened(text: Text, chance: random.Random) -> Iterator[str]:
    """A cut that leaves out a remark between commas or parentheses, or a whole sentence."""
    for sentence in text.sentences:
        if match := re.fullmatch(r"(.{20,}?)(?:, [^,]+,| \([^()]+\)) (.{20,})", sentence):
            yield f"{match[1]} ... {match[2]}"
    for paragraph in text.paragraphs:
        if len(paragraph) > 2:
            yield f"{paragraph[0]} ... {paragraph[2]}"


def changed(text: Text, chance: random.Random) -> Iterator[str]:
    """One word, number or negation differs. Each kind that a sentence allows is as likely."""
    for sentence in text.sentences:
        numbers = [(m.span(), str(int(m[0]) + 1)) for m in re.finditer("[0-9]+", sentence)]
        negations = [(m.span(), "") for m in re.finditer(rf" {_NEGATION}\b", sentence)]
        words = [
            (m.span(), chance.choice(_OTHER_WORDS))
            for m in re.finditer(r"\b[a-zа-я]{3,}\b|[一-鿿]{2}", sentence)
        ]
        # A link's address is not among the words that a reader sees.
        if "](" in sentence or ">`_" in sentence:
            continue
        if kinds := [kind for kind in (numbers, negations, words) if kind]:
            (start, end), new = chance.choice(chance.choice(kinds))
            # Specifications often hold a sentence and its opposite.
            if (quote := sentence[:start] + new + sentence[end:]).rstrip(".?!") not in text.whole:
                yield quote


def hiding_a_negation(text: Text, chance: random.Random) -> Iterator[str]:
    for sentence in text.sentences:
        if match := re.fullmatch(rf"(.{{10,}}?) {_NEGATION} (.{{10,}})", sentence):
            yield f"{match[1]} ... {match[2]}"


def spliced(text: Text, chance: random.Random) -> Iterator[str]:
    """Half a sentence, and half of another with at least two paragraphs of prose between them."""
    prose = [paragraph for paragraph in text.paragraphs if paragraph]
    for index, paragraph in enumerate(prose[:-3]):
        first = chance.choice(paragraph).split(" ")
        second = chance.choice(chance.choice(prose[index + 3 :])).split(" ")
        if len(first) > 1 and len(second) > 1:
            yield " ".join([*first[: len(first) // 2], "...", *second[len(second) // 2 :]])


def after_a_negation(text: Text, chance: random.Random) -> Iterator[str]:
    for sentence in text.sentences:
        if match := re.search(rf" {_NEGATION} ((?:\S+ ){{4,}}\S+)", sentence):
            yield match[1]


def before_a_condition(text: Text, chance: random.Random) -> Iterator[str]:
    for sentence in text.sentences:
        if match := re.match(rf"((?:\S+ ){{4,}}?\S+?),? {_CONDITION} ", sentence):
            yield match[1]


def two_words(text: Text, chance: random.Random) -> Iterator[str]:
    for sentence in text.sentences:
        if pairs := re.findall(r"(?<= )[^\W\d_]+ [^\W\d_]+(?= )", sentence):
            yield chance.choice(pairs)
