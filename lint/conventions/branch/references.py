"""Reads S-IDs: on a Sources line in any spelling, and elsewhere as `[S1]`."""

import re

from research_lint.lint.conventions.branch.model import Reference
from research_lint.lint.core.spans import Span
from research_lint.lint.markdown.inline import mask

_MOST_IDS = 50  # Ranges are spelt out only so far, or a short line could fill the memory.
_N = "[0-9]{1,9}"
_MORE_NUMBERS = rf"(?:[ ,;&–-]+(?:and )?(?:[Ss]{_N}|[0-9]{{1,3}}\b))*+"
_LOCATOR = r"[,:; ][^\[\]\n]{1,60}"
# Formatters escape the brackets, and `\[S1\]` renders the same as `[S1]`.
_BRACKETED = re.compile(rf"\[([Ss]{_N}{_MORE_NUMBERS})(?:\\?\]|(?=[,:;]){_LOCATOR}\](?!\())")
_EXACT = re.compile(rf"[ \t]*+(?:\\?\[S{_N}\\?\][ \t,]*+)++")
_GROUP = (
    rf"(?:(?:\\?[\[(]){{1,2}}\^?[Ss]?[0-9]{{1,3}}{_MORE_NUMBERS}(?:\\?[\])]){{1,2}}"
    rf"|\\?\[S{_N}{_MORE_NUMBERS}(?:{_LOCATOR})?\\?\]|[Ss]{_N}\b)"
)
_REMARK = r"\((?![Ss]?[0-9])[^()\n]*\)"
_BARE_NUMBERS = r"[0-9]{1,3}(?:(?:, ?| and )[0-9]{1,3})*(?=[ \t.]*\Z)"
_LOOSE = rf"[\s*_-]*+({_GROUP}(?:(?:[ \t,;&*_–-]|and|to|{_REMARK})*+{_GROUP})*+|{_BARE_NUMBERS})"
_ASIDE = rf"{_REMARK}|\[S{_N}{_MORE_NUMBERS}({_LOCATOR})\]"
_NUMBER = rf"(?:(?<=[0-9\]])( ?[-–] ?| to ))?\\?\[?([Ss]?({_N}))"
_ANOTHER_ID = (
    rf"(?:{_REMARK}[ ,]*)?(?:[-–;&] ?|and |to )?"
    r"(?:\\?\[[Ss]?[0-9]{1,3}\b|S[0-9]+[ \t]*(?:[,(]|\Z))"
)


def spell(references: list[Reference]) -> str:
    return "".join(f"[S{reference.number}]" for reference in references)


def references_in(prose: str, start: int, end: int) -> list[Reference]:
    found: list[Reference] = []
    if (start := prose.find("[", start, end)) < 0:
        return found
    for group in _BRACKETED.finditer(prose, start, end):
        digits = group[1][1:]
        if digits.isdigit():
            found.append(Reference(int(digits), group.span()))
        else:
            found += _numbers(group[1], group.start(1), _MOST_IDS - len(found))
    return found


def read_id_list(prose: str, start: int, end: int) -> tuple[list[Reference], Span | None]:
    """The IDs that a Sources line cites, and their span if they are misspelt."""
    exact = _EXACT.match(prose, start, end)
    if exact and exact.end() == end:
        return references_in(prose, start, end), None
    loose = re.compile(_LOOSE).match(prose, start, end)
    if not loose or (exact and not re.compile(_ANOTHER_ID).match(prose, exact.end(), end)):
        return _outside_parentheses(prose, start, end), None
    asides = [aside.span(1 if aside[1] else 0) for aside in re.finditer(_ASIDE, loose[1])]
    references = _numbers(mask(loose[1], asides, " "), loose.start(1))
    is_exact = re.sub(rf"{_REMARK}|[\s,;&*_\\]|and", "", loose[1]) == spell(references)
    remark = _outside_parentheses(prose, loose.end(), end)
    return references + remark, None if is_exact else loose.span(1)


def _outside_parentheses(prose: str, start: int, end: int) -> list[Reference]:
    """An ID in a remark such as `(but see [S2])` is mentioned, not cited."""
    found = []
    for part in re.compile(r"\([^()]*\)|([^(]+)").finditer(prose, start, end):
        if part[1]:
            found += references_in(prose, *part.span())
    return found


def has_asides(ids: str) -> bool:
    """Whether a list of IDs has a page number or a remark among them."""
    return re.search(_ASIDE, ids) is not None


def _numbers(ids: str, start: int, most: int = _MOST_IDS) -> list[Reference]:
    """The IDs in `ids`, which stands at offset `start`."""
    found: list[Reference] = []
    for match in re.finditer(_NUMBER, ids):
        number, span = int(match[3]), (start + match.start(2), start + match.end(2))
        if match[1] and found and len(found) + number - found[-1].number <= most:
            found += [Reference(inner, span) for inner in range(found[-1].number + 1, number)]
        found.append(Reference(number, span))
    return found
