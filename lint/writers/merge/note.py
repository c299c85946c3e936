"""Merges three versions of one file, and checks the result before anyone may write it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from research_lint.lint.conventions.branch.marks import SOURCE_INDEX
from research_lint.lint.core.convention import Model, Unreadable
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.paths import base_name
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import model_in
from research_lint.lint.fixing.guard import guarded
from research_lint.lint.fixing.text import Choice, fix_file
from research_lint.lint.writers.merge import branch, index, log
from research_lint.lint.writers.merge.assembly import Version, assemble
from research_lint.lint.writers.merge.layout import BASE, OURS, THEIRS, Layout, UnmergeableError

RECOMPUTED = ("B2", "B9")
"""The rules whose safe fixes put the counts and claims right. The checker must run no other."""

_LAYOUTS = {"log": log.LAYOUT, "branch": branch.LAYOUT, "index": index.LAYOUT}
_NAMES = "the common ancestor", "our version", "their version"

LineMerge = Callable[[Sequence[bytes]], tuple[bytes, bool]]


class Merged(NamedTuple):
    data: bytes
    is_clean: bool
    """If not, `data` has markers around what both sides changed."""
    renumbered: Mapping[str, Mapping[int, int]]
    remarks: list[str]

    def summary(self) -> list[str]:
        moves = []
        for label, numbers in self.renumbered.items():
            # Neighbours that moved by the same amount are named as a range.
            places = enumerate(sorted(numbers.items()))
            for _, run in groupby(places, lambda at: (at[1][0] - at[0], at[1][1] - at[0])):
                (old, new), *rest = (pair for _, pair in run)
                last = [f"-{number}" for number in rest[-1]] if rest else ["", ""]
                moves.append(f"{label}{old}{last[0]} is now {label}{new}{last[1]}")
        return ([f"their {', '.join(moves)}"] if moves else []) + self.remarks


def merge_note(
    checker: Checker, path: str, texts: Sequence[bytes], merge_lines: LineMerge
) -> Merged | None:
    """None if the file is no log, branch file or index. Raises UnmergeableError.

    `texts` are the base, ours and theirs. The base is empty if both sides added the file.
    """
    read = _read(checker, path, texts)
    if read is None:
        return None
    layout, versions, ours = read
    variants, renumbered, remarks, has_lost_edit = assemble(layout, versions)
    file, data = checker.file(path), [variant.text.encode() for variant in variants]
    checks = (
        list(zip(data, variants, strict=True))[-2:] if not isinstance(ours, index.Index) else []
    )
    for merged, variant in checks:
        if not guarded(checker, file, (merged, ours), (), expected=variant.verbatim):
            raise UnmergeableError("joining the two sides would change a prompt, answer or quote")
    if len(data) > 1 and any(b"\0" in text for text in data):
        raise UnmergeableError("both sides changed the same text, in a file that git calls binary")
    # Two edits to one answer or finding still merge if they are lines apart.
    merged, is_clean = merge_lines(data) if len(data) > 1 else (data[0], True)
    is_clean = is_clean and not has_lost_edit
    if is_clean and ours.kind == "branch":
        merged = (fix_file(checker, Choice(), (path, merged)).texts or (merged,))[-1]
    return Merged(merged, is_clean, renumbered, remarks)


def _read(
    checker: Checker, path: str, texts: Sequence[bytes]
) -> tuple[Layout, list[Version], Model] | None:
    if checker.project.is_excluded(path):
        return None
    loaded = [_parse(checker, path, data) if data else None for data in texts]
    models = list(map(model_in, loaded))
    kinds = [model.kind if model and model.kind in _LAYOUTS else None for model in models]
    for name, one in zip(_NAMES, loaded, strict=True):
        if isinstance(one, Unreadable) and (one.is_ours or any(kinds)):
            raise UnmergeableError(f"{name} can't be read: {one.reason.partition(': ')[0]}")
    ours, kind = models[OURS], kinds[OURS]
    if not (ours and kind and kind == kinds[THEIRS]):
        return None
    if kinds[BASE] != kind:
        models[BASE] = None
    versions = [Version(data.decode(), model) for data, model in zip(texts, models, strict=True)]
    return _LAYOUTS[kind], versions, ours


def _parse(checker: Checker, path: str, data: bytes) -> Model | Unreadable | None:
    loaded = checker.parse(checker.file(path), data)
    if base_name(path) != SOURCE_INDEX or isinstance(loaded, Unreadable):
        return loaded
    try:
        model = index.Index(data.decode())
    except LimitError as error:
        return Unreadable(path, str(error), True)
    return model if model.table else None
