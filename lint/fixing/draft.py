"""A note on its way through edits, with the baseline entries and anchors that must follow them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from research_lint.lint.core.convention import File, Model
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.violation import Report, Violation
from research_lint.lint.engine.baseline import Known, split_known
from research_lint.lint.engine.check import Checker
from research_lint.lint.fixing.edits import shift
from research_lint.lint.fixing.guard import guarded
from research_lint.lint.markdown.anchors import anchors


class Draft(NamedTuple):
    checker: Checker
    file: File
    data: bytes
    model: Model
    violations: list[Violation]
    """Those in the baseline too."""
    known: Known
    """The file's baseline entries, as they stand after the edits so far."""
    headings: dict[str, int] | None = None
    """For each anchor of the original text, the offset of its heading now. None until an edit."""

    @property
    def report(self) -> Report:
        known = () if self.checker.project.request.no_baseline else self.known
        return self.checker.report(self.file, self.model, self.violations, known)

    @property
    def renamed_anchors(self) -> dict[str, str]:
        document = self.model.document
        now = anchors(document) if self.headings else {}
        pairs = (
            (old, now.get(document.line_at(at)[0])) for old, at in (self.headings or {}).items()
        )
        return {old: new for old, new in pairs if new and new != old}

    def edited(
        self, edits: Sequence[Edit], *, keeps_doubt: bool = False, restores: bool = False
    ) -> "Draft | None":
        """None if the guard refuses the edits."""
        checker, file, before = self.checker, self.file, (self.data, self.model)
        after = guarded(
            checker,
            file,
            before,
            edits,
            expected="any" if restores else "same",
            keeps_doubt=keeps_doubt,
        )
        if after is None:
            return None
        moved, headings = shift(edits), self.headings
        if headings is None:
            headings = {anchor: at for at, anchor in anchors(self.model.document).items()}
        headings = {anchor: moved(at) for anchor, at in headings.items()}
        violations = checker.violations(file, after[1])
        draft = Draft(checker, file, *after, violations, self.known, headings)
        return draft._replace(known=self._known_in(draft, moved)) if self.known else draft

    def _known_in(self, new: "Draft", moved: Callable[[int], int]) -> Known:
        """An entry follows its violation, whose fingerprint changes with its line or heading."""
        by_place = defaultdict(list)
        for violation in new.violations:
            by_place[violation.rule, violation.line].append(violation)
        known, line_starts = Counter(self.known), self.model.document.line_starts
        for old in split_known(self.violations, self.known)[1]:
            offset = line_starts[old.line - 1] + (old.column or 1) - 1 if old.line else None
            line = None if offset is None else new.model.document.line_number(moved(offset))
            if alike := by_place[old.rule, line]:
                same = max(
                    alike, key=lambda v: (v.identity == old.identity, v.message == old.message)
                )
                alike.remove(same)
                known[old.rule, old.fingerprint] -= 1
                known[old.rule, same.fingerprint] += 1
        return tuple(sorted(known.elements()))
