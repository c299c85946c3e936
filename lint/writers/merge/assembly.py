"""Cuts each version into pieces, chooses among them, and joins the chosen ones."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research_lint.lint.core.convention import Model
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, between
from research_lint.lint.fixing.edits import apply_edits
from research_lint.lint.fixing.guard import texts_at
from research_lint.lint.writers.merge import slots
from research_lint.lint.writers.merge.layout import (
    BASE,
    OURS,
    THEIRS,
    Layout,
    Listing,
    ListKind,
    UnmergeableError,
    is_conflict,
    pick,
)
from research_lint.lint.writers.merge.leftovers import leftovers
from research_lint.lint.writers.merge.slots import Slot

_BOM = "\ufeff"
_CUT = "\ud800"  # No text that was decoded from UTF-8 has a surrogate.
_GLUE = re.compile(r"(?:[ \t]*\n(?: {0,3}(?:[-*_][ \t]*+){3,}+\n)?)*+")
_FIRST_ID = 1_000_000


class Version(NamedTuple):
    text: str
    """As it was saved, with its BOM and line ends."""
    model: Model | None
    """None for the base of a file that both sides added."""


class Variant(NamedTuple):
    text: str
    verbatim: list[str]
    """What a reader must find in it, if the pieces still mean what they meant."""


class Assembly(NamedTuple):
    variants: list[Variant]
    """One if there is no conflict. Otherwise three, which differ only in what conflicts."""
    renumbered: dict[str, dict[int, int]]
    """By the label of a list, the new number of each of their items that got one."""
    remarks: list[str]
    has_lost_edit: bool
    """Whether one side deleted an item that the other edited."""


class _Piece(NamedTuple):
    glue: str
    """The blank lines and the separator before an item."""
    text: str
    verbatim: list[str]
    is_first: bool = True


_Three = list[_Piece | None]
_Cut = list[list[list[_Piece]]]
"""The pieces, by version and by part. Odd parts are the lists, and even parts the text around."""


def assemble(layout: Layout, versions: Sequence[Version]) -> Assembly:
    return _Assembler(layout, versions).run()


class _Assembler:
    def __init__(self, layout: Layout, versions: Sequence[Version]) -> None:
        self._layout, self._versions = layout, versions
        nothing = [Listing([], (0, 0))] * len(layout.kinds)
        self._listings = [layout.listings(v.model) if v.model else nothing for v in versions]
        self._lists = [[one.items for one in three] for three in zip(*self._listings, strict=True)]
        self._slots = [slots.match(lists) for lists in self._lists]
        self._settled = layout.settle([version.model for version in versions])
        self._line_end: str = pick(*(_line_end(version.text) for version in versions))
        self._remarks: list[str] = []
        self._has_lost_edit = False
        self._updated: list[Span] = []

    def run(self) -> Assembly:
        # With one ID for each slot in place of the numbers, a new number is not an edit.
        ids = [{slot: n for n, slot in enumerate(each, _FIRST_ID)} for each in self._slots]
        plain = self._cut(ids, self._slots, as_saved=False)
        kept = [
            [slot for slot in each if not _is_deleted(_texts(_at(plain, 2 * n + 1, slot)))]
            for n, each in enumerate(self._slots)
        ]
        numbers = [
            slots.number(self._lists[n], self._slots[n], kept[n], counts_up=kind.counts_up)
            for n, kind in enumerate(self._layout.kinds)
        ]
        saved = self._cut(numbers, kept, as_saved=True)
        parts: list[list[_Three]] = []
        for part in range(len(plain[OURS])):
            kind = self._layout.kinds[part // 2] if part % 2 else None
            each = kept[part // 2] if kind else [(0 if plain[BASE][part] else None, 0, 0)]
            parts.append(
                [self._choose(kind, _at(plain, part, s), _at(saved, part, s)) for s in each]
            )
        is_clean = all(base is ours is theirs for part in parts for base, ours, theirs in part)
        variants = [self._join(parts, saved, side) for side in ([OURS] if is_clean else range(3))]
        renumbered = self._renumbered(numbers, kept)
        if theirs := self._versions[THEIRS].model:
            known = f"{self._versions[BASE].text}\n{self._versions[OURS].text}"
            left = leftovers(theirs.document, theirs.verbatim(), known, renumbered, self._updated)
            self._remarks += (f"check the old number on their line {n}: {text}" for n, text in left)
        return Assembly(variants, renumbered, self._remarks, self._has_lost_edit)

    def _cut(
        self, numbers: list[dict[Slot, int]], kept: list[list[Slot]], *, as_saved: bool
    ) -> _Cut:
        """Each version's pieces, with the new numbers."""
        merged = [{of[slot] for slot in each} for of, each in zip(numbers, kept, strict=True)]
        found = []
        for side, (text, model) in enumerate(self._versions):
            if model is None:
                found.append([list[_Piece]() for _ in range(2 * len(numbers) + 1)])
                continue
            own = [
                [n for _, n in sorted((s[side] or 0, of[s]) for s in of if s[side] is not None)]
                for of in numbers
            ]
            edits = [*self._layout.renumber(model, own, merged), *self._settled[side]]
            if as_saved and side == THEIRS:
                self._updated = [edit.span for edit in edits]
            if not as_saved:
                text = model.document.text
            elif _line_end(text) != self._line_end:
                text = model.document.text.replace("\n", self._line_end)
            found.append(_pieces(text.removeprefix(_BOM), model, self._listings[side], edits))
        return found

    def _choose(self, kind: ListKind | None, plain: _Three, saved: _Three) -> _Three:
        """The piece for each variant."""
        base, ours, theirs = texts = _texts(plain)
        if not is_conflict(*texts):
            return [saved[THEIRS if ours == base else OURS]] * 3
        one, other = saved[OURS], saved[THEIRS]
        if ours is None or theirs is None or one is None or other is None:
            self._has_lost_edit = True
            return saved
        if kind and (text := kind.combine(_texts(saved)[BASE], one.text, other.text)) is not None:
            if base is None and not set(_words(other.text)) <= set(_words(text)):
                self._remarks.append(f"both sides added this, and ours was kept: {other.text}")
            return [one._replace(text=text)] * 3
        if base is None:
            # Two new files may differ in a final separator or the like.
            short, long = sorted((OURS, THEIRS), key=lambda side: len(texts[side] or ""))
            if f"{texts[long]}\n".startswith(f"{(texts[short] or '').rstrip()}\n"):
                return [saved[long]] * 3
        return saved

    def _join(self, parts: list[list[_Three]], saved: _Cut, side: int) -> Variant:
        chosen: list[_Piece] = []
        for n, part in enumerate(parts):
            pieces = [piece for three in part if (piece := three[side])]
            chosen += self._glued(n // 2, pieces, [cut[n] for cut in saved]) if n % 2 else pieces
        bom = _BOM * pick(*(version.text.startswith(_BOM) for version in self._versions))
        text = bom + "".join(piece.glue + piece.text for piece in chosen)
        return Variant(text, [words for piece in chosen for words in piece.verbatim])

    def _glued(self, n: int, pieces: list[_Piece], lists: list[list[_Piece]]) -> list[_Piece]:
        """List `n` with the right glue, which is different before a first item."""
        kind = self._layout.kinds[n]
        sides = [side for side in (OURS, THEIRS, BASE) if lists[side]]
        if not sides:
            return []
        if not pieces:
            stand_ins = (lists[side] for side in sides if not self._lists[n][side])
            pieces = next(stand_ins, [_Piece("", kind.when_empty, [])] if kind.when_empty else [])
        joiner = kind.joiner.replace("\n", self._line_end)
        later = [piece._replace(glue=joiner) if piece.is_first else piece for piece in pieces[1:]]
        return [pieces[0]._replace(glue=lists[sides[0]][0].glue), *later] if pieces else []

    def _renumbered(
        self, numbers: list[dict[Slot, int]], kept: list[list[Slot]]
    ) -> dict[str, dict[int, int]]:
        found = {}
        for n, kind in enumerate(self._layout.kinds):
            theirs = self._lists[n][THEIRS]
            pairs = (
                (theirs[at].number, numbers[n][s]) for s in kept[n] if (at := s[THEIRS]) is not None
            )
            found[kind.label] = {old: new for old, new in pairs if old and old != new}
        return found


def _line_end(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _at(cut: _Cut, part: int, slot: Slot) -> _Three:
    return [None if n is None else parts[part][n] for n, parts in zip(slot, cut, strict=True)]


def _texts(pieces: _Three) -> list[str | None]:
    return [piece.text if piece else None for piece in pieces]


def _is_deleted(texts: list[str | None]) -> bool:
    return not is_conflict(*texts) and pick(*texts) is None


def _pieces(
    text: str, model: Model, listings: list[Listing], edits: list[Edit]
) -> list[list[_Piece]]:
    """`text` after `edits`, cut at the bounds of the items."""
    bounds = list(_bounds(model, listings))
    offsets = [offset for _, *three in bounds for offset in three[:2]]
    if offsets != sorted(offsets):
        raise UnmergeableError("its sections are out of order")
    cuts = [Edit((offset, offset), _CUT) for offset in offsets]
    strings = iter(apply_edits(text, [*cuts, *edits]).split(_CUT)[1:])
    verbatim = model.verbatim()
    parts: list[list[_Piece]] = [[] for _ in range(2 * len(listings) + 1)]
    for part, _, start, end in bounds:
        texts = texts_at(model, between(verbatim, start, end))
        parts[part].append(_Piece(next(strings), next(strings), texts, not parts[part]))
    return parts


def _bounds(model: Model, listings: list[Listing]) -> Iterator[tuple[int, int, int, int]]:
    """For each piece: its part, where its glue starts, where its text starts, and its end.

    A piece ends with a line, before the line end. What stands between two items, such as a
    comment, belongs to the second.
    """
    document, done = model.document, 0

    def end_of_text(offset: int) -> int:
        return document.line_at(document.skip_space_back(offset))[1]

    for n, (items, empty) in enumerate(listings):
        spans = [item.span for item in items] or ([empty] if empty[0] < empty[1] else [])
        first = document.block_before(spans[0][0])[1] if spans else empty[0]
        end = max(done, end_of_text(first))
        yield 2 * n, done, done, end
        done = end
        for start, stop in spans:
            glue = _GLUE.match(document.text, done, max(start, done))
            end = end_of_text(stop)
            yield 2 * n + 1, done, glue.end() if glue else done, end
            done = end
    yield 2 * len(listings), done, done, len(document.text)
