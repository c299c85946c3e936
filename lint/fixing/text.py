"""Fixes one file's text. The guard chooses the fixes: a batch that it refuses is split."""

from collections import Counter
from collections.abc import Collection
from hashlib import blake2b
from typing import NamedTuple

from research_lint.lint.core.rule import Fix
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.engine.baseline import Known
from research_lint.lint.engine.check import Checker
from research_lint.lint.engine.load import Lookup, RecordedLookups, readable
from research_lint.lint.fixing.draft import Draft
from research_lint.lint.fixing.edits import compatible

# Each refusal costs a parse. Past this many bytes of them, the remaining fixes count as refused.
_MOST_REFUSED_BYTES = 32 * 1024 * 1024

Key = tuple[str, str, str]


def key(violation: Violation) -> Key:
    """Names a violation in a way that edits to other lines don't change."""
    return violation.rule, violation.message, violation.identity


class Choice(NamedTuple):
    """Which fixes to apply."""

    unsafe: bool = False
    only: tuple[Key, int | None] | None = None
    """The one violation to fix and its line, as for an editor's quick fix."""

    def admits(self, violation: Violation) -> bool:
        is_chosen = self.only in (None, (key(violation), violation.line))
        return is_chosen and violation.is_fixable(unsafe=self.unsafe)


class FixedText(NamedTuple):
    report: Report
    """What was fixed, and what is left."""
    lookups: Collection[Lookup]
    refused: Collection[Key] = ()
    texts: tuple[bytes, bytes] | None = None
    """The old and the new text, if they differ."""
    anchors: dict[str, str] = {}  # noqa: RUF012
    """The new name of each anchor that changed."""
    known: Known = ()


def fix_file(checker: Checker, choice: Choice, task: tuple[str, bytes | None]) -> FixedText:
    """`task` is a path, and the text to start from if that is not the project's."""
    path, data = task
    file = checker.file(path, lookups := RecordedLookups(checker))
    try:
        data = checker.project.tree.read(path) if data is None else data
    except OSError:
        return FixedText(*checker.check_file(path))
    loaded = checker.parse(file, data)
    violations = checker.violations(file, loaded)
    if not (model := readable(loaded)):
        return FixedText(checker.report(file, loaded, violations), lookups.asked)
    fixer = _Fixer(
        Draft(checker, file, data, model, violations, checker.baselines.recorded(path)), choice
    )
    del loaded, model, violations  # A large file's model is better freed once it is replaced.
    fixer.run()
    draft, report = fixer.draft, fixer.draft.report
    left = [violation._replace(change=None) for violation in report.violations]
    report = report._replace(violations=left, fixed=tuple(fixer.fixed))
    texts = None if draft.data == data else (data, draft.data)
    return FixedText(
        report, lookups.asked, fixer.refused, texts, draft.renamed_anchors, draft.known
    )


class _Fixer:
    def __init__(self, draft: Draft, choice: Choice) -> None:
        self.draft = draft
        self.fixed: list[Violation] = []
        self.refused: set[Key] = set()
        self._choice = choice
        self._seen: set[bytes] = set()
        self._refused_bytes = 0

    def run(self) -> None:
        """A refused fix gets another try after other fixes, so a second run has nothing to do."""
        while True:
            count = len(self.fixed)
            self.refused.clear()
            while batch := self._next_batch():
                self._try(batch)
            if not self.refused or len(self.fixed) == count:
                return

    def _next_batch(self) -> list[tuple[Fix, list[Violation]]]:
        """Fixes that don't overlap, each with the violations that it is for."""
        offered: dict[int, tuple[Fix, list[Violation]]] = {}
        for violation in self.draft.report.violations if self.draft.violations else ():
            if (fix := violation.change) and self._choice.admits(violation):
                offered.setdefault(id(fix), (fix, []))[1].append(violation)
        fixes = [fix for fix, found in offered.values() if self.refused.isdisjoint(map(key, found))]
        if not fixes:
            return []
        # The safe fixes go first, since they may leave an unsafe one nothing to do.
        first = min(map(_stage, fixes))
        fixes = [fix for fix in fixes if _stage(fix) == first]
        return [offered[id(fix)] for fix in compatible(fixes, len(self.draft.model.document.text))]

    def _try(self, batch: list[tuple[Fix, list[Violation]]]) -> bool:
        """Apply the batch, or else the first part of it that passes. False if no part does."""
        can_try = self._refused_bytes < _MOST_REFUSED_BYTES
        if can_try and (draft := self._after(batch)):
            self.draft = draft
            # Nothing shows a fixed line, and a large run would hold them all.
            slim = (v._replace(excerpt="", identity="", change=None) for _, vs in batch for v in vs)
            self.fixed += slim
            return True
        self._refused_bytes += len(self.draft.data)
        if can_try and (half := len(batch) // 2):
            return self._try(batch[:half]) or self._try(batch[half:])
        self.refused.update(key(violation) for _, found in batch for violation in found)
        return False

    def _after(self, batch: list[tuple[Fix, list[Violation]]]) -> Draft | None:
        """None if the guard refuses, if a fix leaves its violation, or if a text comes back."""
        old = self.draft
        edits = [edit for fix, _ in batch for edit in fix.edits]
        new = old.edited(edits, keeps_doubt=not self._choice.unsafe, restores=batch[0][0].restores)
        if new is None or not new.violations:
            return new
        before, after = (Counter(key(v)[:2] for v in draft.violations) for draft in (old, new))
        gone = before - after
        self._seen.add(blake2b(old.data).digest())
        is_progress = all(any(key(v)[:2] in gone for v in found) for _, found in batch)
        return new if is_progress and blake2b(new.data).digest() not in self._seen else None


def _stage(fix: Fix) -> tuple[bool, bool]:
    return not fix.safe, not fix.restores
