"""Finds the commit that wrote each of a note's references, as `git blame` does for its lines.

Unlike in `git blame`, only an edit to the line's words counts. A formatter, a fix, or an update of
another reference on the line doesn't show that anyone has checked this one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from research_lint.lint.conventions.line_references.reader import Reference, references_in
from research_lint.lint.markdown.document import normalise
from research_lint.lint.verify.lines.alignment import align
from research_lint.lint.verify.lines.history import Revision, Version

Place = tuple[int, int]
"""A line of a note, and a reference's index in that line."""

_REFERENCE = "\0"
# Only the last alternative is a word. The others match what tools rewrite.
_WORD = re.compile(
    r"\]\([^()\s]*+|(?<![\w.-])[\w.-]*+/[\w./#%-]*+"  # Addresses and paths.
    r"|^[\s>|]*+[0-9]++ *+[.)|]|\b(?:[QS]|Finding |Conflict )[0-9]++"  # Numbering.
    r"|([^\W_]++)"
)
# These keep the time linear in a note that repeats one reference, or has very long lines.
_MOST_CANDIDATES = 50
_MOST_WORDS = 200


class Origin(NamedTuple):
    revision: Revision
    is_update: bool
    """The commit only updated the reference, so it describes the code as that commit left it."""
    written: Reference
    """As that commit has it, with a path that fits the note's place at the time."""


class _Line(NamedTuple):
    outline: str
    """The words without what a fix may change, so that a fix doesn't alter which lines pair up."""
    words: list[str]
    """Each reference is one word, `_REFERENCE`."""
    references: list[Reference]


class _Text:
    def __init__(self, text: str) -> None:
        self.lines = list(map(_read_line, normalise(text).split("\n")))
        self.outlines = [line.outline for line in self.lines]

    @cached_property
    def alike(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, line in enumerate(self.lines):
            if line.references:
                found[line.outline].append(number)
        return found

    def partners(self, old: "_Text") -> dict[int, int]:
        """For the lines with references, the same line in `old`."""
        pairs = {}
        if any(len(old.alike.get(key, own)) != len(own) for key, own in self.alike.items()):
            pairs = align(self.outlines, old.outlines)
        for outline, own in self.alike.items():
            if len(theirs := old.alike.get(outline, ())) == len(own):
                pairs.update(zip(own, theirs, strict=True))
        return pairs

    @cached_property
    def words(self) -> list[str]:
        return [word for line in self.lines for word in line.words]

    def references(self) -> Iterator[tuple[Place, Reference, int, range]]:
        """Each with its index in `words`, and the indexes of its line's words."""
        start = 0
        for number, (_, words, references) in enumerate(self.lines):
            line = range(start, start := start + len(words))
            indexes = (at for at in line if self.words[at] == _REFERENCE)
            for index, at in enumerate(indexes if references else ()):
                yield (number, index), references[index], at, line

    def rewrapped(self, old: "_Text", partners: Mapping[int, int]) -> dict[Place, Place]:
        """The references on lines without a partner, where only the line breaks have moved."""
        taken, free, pairs = set(partners.values()), defaultdict(list), {}
        for place, reference, at, line in old.references():
            if place[0] not in taken:
                free[_target(reference)].append((place, at, line))
        for place, reference, at, line in self.references():
            candidates = [] if place[0] in partners else free[_target(reference)]
            for index, (old_place, old_at, old_line) in enumerate(candidates[:_MOST_CANDIDATES]):
                back = min(max(at - line.start, old_at - old_line.start), _MOST_WORDS)
                on = min(max(line.stop - at, old_line.stop - old_at), _MOST_WORDS)
                if self.words[at - back : at + on] == old.words[old_at - back : old_at + on]:
                    pairs[place] = old_place
                    del candidates[index]
                    break
        return pairs

    def reference(self, place: Place) -> Reference:
        return self.lines[place[0]].references[place[1]]


def find_origins(
    text: str,
    places: Iterable[Place],
    committed: Sequence[Version],
    revisions: Mapping[str, Sequence[Revision]],
    read: Callable[[str], bytes],
) -> dict[Place, Origin]:
    """`committed` is the note in each head. A reference that none of them has gets no origin."""
    origins: dict[Place, Origin] = {}
    pending: list[tuple[_Text, dict[Place, Place], Revision | None]] = [
        (_Text(text), {place: place for place in places}, None)
    ]
    while pending:
        new, followed, revision = pending.pop()
        updated = set()
        for version in filter(None, revision.earlier if revision else committed):
            older = (r for r in revisions[version.path] if not revision or r.order > revision.order)
            if not (source := next((r for r in older if r.blob == version.blob), None)):
                continue
            old = _Text(read(version.blob).decode(errors="replace"))
            partners, inherited = new.partners(old), {}
            is_paired = all(line in partners for line, _ in followed.values())
            rewrapped = {} if is_paired else new.rewrapped(old, partners)
            for place, (line, index) in followed.items():
                before = (
                    (partners[line], index) if line in partners else rewrapped.get((line, index))
                )
                if before and _target(old.reference(before)) == _target(
                    new.reference((line, index))
                ):
                    inherited[place] = before
                elif before:
                    updated.add(place)
            if inherited:
                pending.append((old, inherited, source))
                followed = {place: at for place, at in followed.items() if place not in inherited}
        if revision:
            origins |= {
                place: Origin(revision, place in updated, new.reference(at))
                for place, at in followed.items()
            }
    return origins


@lru_cache(maxsize=1 << 14)
def _read_line(line: str) -> _Line:
    references = references_in(line)
    words, done = [], 0
    for reference in references:
        for mention in reference.mentions:
            words += _words(line, done, mention.span[0])
            done = mention.span[1]
        words.append(_REFERENCE)
    words += _words(line, done, len(line))
    # A lone reference keeps its path, which tells the lines of a list apart.
    path = _target(references[0])[0] if len(references) == 1 else ""
    return _Line(" ".join([*words, path]), words, references)


def _words(line: str, start: int, end: int) -> list[str]:
    return [word for word in _WORD.findall(line, start, end) if word]


def _target(reference: Reference) -> tuple[str, tuple[tuple[int, int], ...]]:
    """What it points at. When a note moves to another depth, its links gain or lose a `../`."""
    return re.sub(r"^(?:\.\.?/)+", "", reference.target.path), tuple(reference.target.lines)
