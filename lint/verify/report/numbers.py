"""Finds the numbers in a claim that none of its quotes has."""

import re
from collections.abc import Iterable, Iterator

from research_lint.lint.core.spans import Span

# Digits that follow a letter are part of a name, as in `S3`, `HTTP/2` or `SHA-256`.
_NUMBER = r"(?<![A-Za-z0-9])(?<![A-Za-z][/-])(?<![0-9][.,])[0-9]++(?:[.,][0-9]++)*+"
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"


def _value(number: str) -> str:
    """The same for `1,000` and `1000`, and for `2.50` and `2,5`."""
    plain = re.sub(r"[.,](?=[0-9]{3}(?![0-9]))(?<!\A0[.,])", "", number).replace(",", ".")
    return plain.rstrip("0").rstrip(".") if plain.count(".") == 1 else plain


def numbers_in(claim: str) -> Iterator[tuple[Span, str]]:
    return ((number.span(), number[0]) for number in re.finditer(_NUMBER, claim))


def unquoted_numbers(claim: str, quotes: Iterable[str]) -> list[str]:
    text = "\n".join(quotes).lower()
    quoted = set(map(_value, re.findall(r"[0-9]++(?:[.,][0-9]++)*+", text)))
    words = set(re.findall("[a-z]+", text))
    quoted.update(str(value) for value, word in enumerate(_WORDS.split()) if word in words)
    return list(dict.fromkeys(n for _, n in numbers_in(claim) if _value(n) not in quoted))
