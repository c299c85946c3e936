"""Reads a source's "Claims supported" field."""

import re
from functools import lru_cache
from typing import cast

from research_lint.lint.conventions.branch.model import Claim

_EXACT = re.compile(r"(Finding|Conflict)(?: ([0-9]{1,9}))?(?: \(Position ([A-Z])\))?")
_TOKEN = (
    r"(?P<finding>(?<![a-z])(?:findings?(?![a-z])|f(?=[0-9])))"
    r"|(?P<conflict>(?<![a-z])conflicts?(?![a-z]))"
    r"|\(?\bpositions? (?P<positions>[a-z]\b(?:(?:,| and| &|/) ?(?:position )?[a-z]\b)*)[^()]*?\)?"
    r"|\([^()]*\)"
    r"|(?P<first>[0-9]{1,9})(?:(?:[-–]| [-–] | to | through )(?:finding |f)?(?P<last>[0-9]{1,9}))?"
    r"|(?P<word>[^\W\d_]+)"
)


def read_claims(field: str) -> tuple[Claim, ...]:
    claims = tuple(map(_exact_claim, field.split(", ")))
    return cast("tuple[Claim, ...]", claims) if all(claims) else _read_loosely(field)


@lru_cache(maxsize=256)
def _exact_claim(words: str) -> Claim | None:
    match = _EXACT.fullmatch(words)
    if not match:
        return None
    number = int(match[2]) if match[2] else None
    if match[1] == "Conflict":
        return Claim("Conflict", number, match[3] or "")
    return None if number is None else Claim("Finding", number)


def _read_loosely(field: str) -> tuple[Claim, ...]:
    """Numbers count only while they follow `Finding` or `Conflict`, so those in a remark don't."""
    claims: list[Claim] = []
    kind: Claim | None = Claim("Finding", None)
    for token in re.finditer(_TOKEN, field.lower()):
        if token["finding"]:
            kind = Claim("Finding", None)
        elif token["conflict"]:
            kind = Claim("Conflict", None)
            claims.append(kind)
        elif token["positions"] and claims and claims[-1].kind == "Conflict":
            letters = "".join(re.findall(r"\b[a-z]\b", token["positions"])).upper()
            claims[-1] = claims[-1]._replace(positions=claims[-1].positions + letters)
        elif token["first"] and kind:
            if claims and claims[-1] == kind:
                claims.pop()
            last = int(token["last"]) if token["last"] else None
            claims.append(Claim(kind.kind, int(token["first"]), through=last))
        elif token["word"] and token["word"] != "and":
            kind = None
    return tuple(claims)
