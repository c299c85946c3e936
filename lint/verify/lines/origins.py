"""Finds the commit that wrote each of a note's references, as `git blame` does for its lines.

Unlike in `git blame`, an edit that only updates one reference leaves the others on that line with
their old commit. Otherwise a fix would hide the warnings beside it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from research_lint.lint.conventions.line_references.reader import Reference, references_in
from research_lint.lint.markdown.document import normalise
from research_lint.lint.verify.lines.alignment import align
from research_lint.lint.verify.lines.history import Revision, Version

Place = tuple[int, int]
"""A line of a note, and a reference's index in that line."""


class Origin(NamedTuple):
    revision: Revision
    is_update: bool
    """The commit only updated the reference, so it describes the code as that commit left it."""


class _Line(NamedTuple):
    outline: str
    """The words without what a fix may change, so that a fix doesn't alter which lines pair up."""
    targets: list[object]


class _Text:
    def __init__(self, text: str) -> None:
        self.lines = list(map(_read_line, normalise(text).split("\n")))
        self.outlines = [line.outline for line in self.lines]

    @cached_property
    def alike(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, line in enumerate(self.lines):
            if line.targets:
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
            for place, (line, index) in followed.items():
                if line in partners:
                    before = old.lines[partners[line]].targets[index : index + 1]
                    if before == [new.lines[line].targets[index]]:
                        inherited[place] = partners[line], index
                    else:
                        updated.add(place)
            if inherited:
                pending.append((old, inherited, source))
                followed = {place: at for place, at in followed.items() if place not in inherited}
        if revision:
            origins |= {place: Origin(revision, place in updated) for place in followed}
    return origins


@lru_cache(maxsize=1 << 14)
def _read_line(line: str) -> _Line:
    references = references_in(line)
    targets: list[object] = [(one.target.path, one.target.lines) for one in references]
    return _Line(" ".join(_outline(line, references).split()), targets)


def _outline(line: str, references: Sequence[Reference]) -> str:
    """A lone reference keeps its path, which tells the lines of a list apart."""
    pieces, done = [], 0
    for mention in (mention for reference in references for mention in reference.mentions):
        start, end = mention.span
        pieces.append(line[done : start + (len(mention.path) if len(references) == 1 else 0)])
        done = end
    return "\0".join([*pieces, line[done:]])
