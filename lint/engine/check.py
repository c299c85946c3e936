"""Runs the rules on one file, and filters what they find by suppressions and the baseline."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from research_lint.lint.config.profile import Profile
from research_lint.lint.core import limits
from research_lint.lint.core.convention import File, History, Model, Note, Unreadable
from research_lint.lint.core.errors import LimitError
from research_lint.lint.core.rule import Fix, Problem, Rule
from research_lint.lint.core.spans import Span, trim
from research_lint.lint.core.violation import Checked, Report, Violation
from research_lint.lint.engine.baseline import Baselines, Known, split_known
from research_lint.lint.engine.load import Loaded, Loader, Lookup, RecordedLookups, readable
from research_lint.lint.engine.placing import other_identities, to_violation
from research_lint.lint.project.project import Project, Version, read_version

# Bounds both the violations that are tried under other headings, and the headings for each.
_MOST_IDENTITIES = 50


class Checker(Loader):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.baselines = Baselines(project)
        registry = project.request.registry
        nouns, counted_as = registry.nouns, {c.name: c.counted_as for c in registry.conventions}
        self.nothing = Report([], Checked.of(nouns, [0] * len(nouns)))
        self._counts = {
            kind: Checked.of(nouns, (int(noun == own) for noun in nouns))
            for kind, own in counted_as.items()
        }

    def check_file(self, path: str) -> tuple[Report, set[Lookup]]:
        """The report, and the lookups of other files that it rests on."""
        try:
            file = self.file(path, lookups := RecordedLookups(self))
            loaded = (
                self.load(file) if self.project.tree.kind(path) or not self._was(path) else None
            )
            if loaded is None and not self._was(path):
                return self.nothing, lookups.asked
            report = self.report(file, loaded, self.violations(file, loaded))
        except Exception as error:
            error.add_note(f"on {path}")
            raise
        if report.violations:
            report = report._replace(
                violations=[v._replace(change=None) for v in report.violations]
            )
        return report, lookups.asked

    def _was(self, path: str) -> bool:
        return self.project.tree.origin(path) in self.project.earlier

    def violations(self, file: File, loaded: Loaded) -> list[Violation]:
        """All that no comment suppresses, with their fixes. Some may be in the baseline."""
        profile = self.project.profile(file.path)
        try:
            return self._violations(file, loaded, profile)
        except LimitError as error:
            # Reported even where that rule is off, since the file must not pass unchecked.
            rules = (r for r in self.project.profiles.rules if r.subject == "unreadable")
            return _of_unreadable(file, Unreadable(file.path, str(error), True), rules)

    def _violations(self, file: File, loaded: Loaded, profile: Profile) -> list[Violation]:
        if not isinstance(loaded, Unreadable):
            return self._run_rules(file, loaded, profile)
        found = _of_unreadable(file, loaded, profile.get("unreadable", ()))
        # A fault that the team has chosen to live with must not hide what else is in the file.
        if loaded.model and not split_known(found, self.baselines.skipped(file.path))[0]:
            found += map(Violation.without_fix, self._run_rules(file, loaded.model, profile))
        return found

    def report(
        self, file: File, loaded: Loaded, violations: list[Violation], known: Known | None = None
    ) -> Report:
        """Apply the baseline, or else the entries in `known`."""
        new, old = violations, list[Violation]()
        if violations:
            new, old = split_known(
                new, self.baselines.skipped(file.path) if known is None else known
            )
        if old:
            new = _without_fixes(new, [violation.change for violation in old])
        if not isinstance(loaded, Unreadable):
            return Report(
                new, self._counts[loaded.kind] if loaded else self.nothing.checked, len(old)
            )
        report = Report(new, self.nothing.checked, len(old))
        if loaded.is_ours and not any(v.identity == "unreadable" for v in new):
            extent = "not checked in full" if loaded.model else "not checked"
            remark = f"{self.project.shown(file.path)} was {extent}: {loaded.reason}"
            return report._replace(unchecked=(remark,))
        return report

    def _run_rules(self, file: File, model: Model | None, profile: Profile) -> list[Violation]:
        problems: list[tuple[Rule, Problem]] = []
        ran: list[Rule] = []
        for rules, subjects, is_complete in self._subjects(file, model, profile):
            for subject in subjects:
                for rule in rules:
                    for problem in rule.check(subject):
                        problems.append((rule, problem))
                        if len(problems) > limits.VIOLATIONS:
                            raise LimitError(
                                f"more than {limits.VIOLATIONS:,} violations, such as {rule.id}:"
                                " split the file"
                            )
            ran += rules if is_complete else ()
        if model is None:
            return [to_violation(rule, problem, file.path) for rule, problem in problems]
        suppressed: list[Fix | None] = []
        if "research-lint:" in model.document.text:
            from research_lint.lint.engine.suppressions import suppress

            auditors, rules = profile.get("suppressions", ()), self.project.request.registry.rules
            problems, suppressed = suppress(model, problems, ran, auditors, rules)
        if not problems:
            return []
        units = model.units()
        found = [to_violation(*pair, file.path, model.document, units) for pair in problems]
        if known := self.baselines.skipped(file.path):
            found = _as_recorded(model, found, known)
        return _keeping_verbatim_text(model, _without_fixes(found, suppressed))

    def _subjects(
        self, file: File, model: Model | None, profile: Profile
    ) -> Iterable[tuple[Sequence[Rule], Sequence[Any], bool]]:
        """Rules, the things that they check, and whether those are all that there are."""
        if "history" in profile and (history := self._history(file, model)):
            # A comment that this change doesn't need may be there for the next one.
            yield profile["history"], [history], False
        if model:
            note = Note(file, model)
            yield profile.get(model.kind, ()), [model], True
            yield profile.get("any", ()), [note], True
            for name, find in self.project.request.subjects.items():
                if name in profile:
                    yield profile[name], *find(note)

    def _history(self, file: File, model: Model | None) -> History | None:
        def model_of(version: Version | None) -> Model | None:
            try:
                return (
                    None if version is None else readable(self.parse(file, read_version(version)))
                )
            except OSError:
                return None

        earlier = self.project.earlier.get(self.project.tree.origin(file.path))
        models = [found for found in map(model_of, earlier.parents) if found] if earlier else []
        return (
            History(file, model, models, model_of(earlier.ancestor)) if earlier and models else None
        )


def _of_unreadable(file: File, unreadable: Unreadable, rules: Iterable[Rule]) -> list[Violation]:
    document = unreadable.model.document if unreadable.model else None
    found = ((rule, problem) for rule in rules for problem in rule.check(unreadable))
    return [to_violation(rule, problem, file.path, document) for rule, problem in found]


def _as_recorded(model: Model, found: list[Violation], known: Known) -> list[Violation]:
    """Give a violation the identity that an otherwise unused baseline entry knows it by."""
    unused = Counter(known) - Counter((v.rule, v.fingerprint) for v in found)
    rules = {rule for rule, _ in unused}
    new = [v for v in split_known(found, known)[0] if v.rule in rules]
    renamed = {}
    for violation in new[:_MOST_IDENTITIES]:
        for identity in islice(other_identities(model, violation), _MOST_IDENTITIES):
            other = violation._replace(identity=identity)
            if unused[other.rule, other.fingerprint] > 0:
                unused[other.rule, other.fingerprint] -= 1
                renamed[id(violation)] = other
                break
    return [renamed.get(id(violation), violation) for violation in found]


def _without_fixes(violations: list[Violation], fixes: Iterable[Fix | None]) -> list[Violation]:
    """One fix may serve several violations. It is withheld if any of them is to be left alone."""
    withheld = {id(fix) for fix in fixes if fix}
    return [v.without_fix() if id(v.change) in withheld else v for v in violations]


def _keeping_verbatim_text(model: Model, violations: list[Violation]) -> list[Violation]:
    """Withhold each fix that edits verbatim text. One that may do so becomes unsafe."""
    fixes = {id(v.change): v.change for v in violations if v.change and not v.change.restores}
    if not fixes:
        return violations
    text, all_fixes = model.document.text, list(fixes.values())
    violations = _without_fixes(violations, _editing(text, model.verbatim(), all_fixes))
    doubtful = _editing(text, model.maybe_verbatim(), all_fixes)
    unsafe = {id(fix): fix._replace(safe=False) for fix in doubtful}
    return [
        v._replace(fix="unsafe", change=unsafe[id(v.change)]) if id(v.change) in unsafe else v
        for v in violations
    ]


def _editing(text: str, texts: list[Span], fixes: list[Fix]) -> list[Fix]:
    """The fixes with an edit inside one of `texts`, or that would add to the end of one."""
    spans = [(start, end) for start, end in (trim(text, *span) for span in texts) if start < end]

    def is_inside(start: int, end: int) -> bool:
        index = bisect_left(spans, (end, -1))
        return index > 0 and spans[index - 1][1] + (start == end) > start

    return [fix for fix in fixes if any(is_inside(*span) for span, _ in fix.edits)]
