"""Runs the rules on one model, and turns their problems into violations."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from research_lint.lint.conventions.kinds import Unreadable
from research_lint.lint.core.rule import Fix, Problem, Rule
from research_lint.lint.core.spans import Span
from research_lint.lint.core.violation import Violation
from research_lint.lint.engine.job import NOT_OURS, Job, Known, Profile, Result
from research_lint.lint.engine.load import read_file

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch
    from research_lint.lint.conventions.log.model import Log
    from research_lint.lint.markdown.document import Document

_EXCERPT_WIDTH = 160

_Check = Callable[[Any], Iterable[Problem]]
_CHECKS: dict[tuple[str, str], list[tuple[Rule, _Check]]] = {}


class Found(NamedTuple):
    violation: Violation
    fix: Fix | None


class Outcome(NamedTuple):
    """What is left to report, and how many violations the baseline passed over."""

    found: list[Found]
    baselined: int = 0


def check_file(job: Job) -> Result:
    try:
        return result_of(job, read_file(job))
    except Exception as error:
        error.add_note(f"on {job.path}")
        raise


def result_of(job: Job, model: "Log | Branch | Unreadable | None") -> Result:
    if model is None:
        return NOT_OURS
    found, baselined = check_model(job, model)
    kind = None if isinstance(model, Unreadable) else model.kind
    return Result(kind, tuple(violation for violation, _ in found), baselined)


def check_model(job: Job, model: "Log | Branch | Unreadable") -> Outcome:
    if isinstance(model, Unreadable):
        rules = [rule for rule in job.profile.rules if rule.subject == "unreadable"]
        found = [
            Found(to_violation(rule, problem, job.path, model.document), None)
            for rule in rules
            for problem in rule.check(model)
        ]
        kept, known = split_known(found, job.known)
        return Outcome(kept, len(known))
    checks = _checks(job.profile, model.kind)
    problems = [(rule, problem) for rule, check in checks for problem in check(model)]
    return filter_problems(job, model, problems, [rule for rule, _ in checks])


def _checks(profile: Profile, subject: str) -> list[tuple[Rule, _Check]]:
    key = profile.key, subject
    if key not in _CHECKS:
        _CHECKS[key] = [(rule, rule.check) for rule in profile.rules if rule.subject == subject]
    return _CHECKS[key]


def filter_problems(
    job: Job, model: "Log | Branch", problems: list[tuple[Rule, Problem]], ran: list[Rule]
) -> Outcome:
    """Apply suppression comments and the baseline to what the rules in `ran` found."""
    document = model.document
    silenced: list[Fix | None] = []
    if "research-lint:" in document.text:
        problems, silenced = _suppress(job, model, problems, ran)
    if not problems:
        return Outcome([])
    units = model.units()
    found = [
        Found(to_violation(rule, problem, job.path, document, units), problem.fix)
        for rule, problem in problems
    ]
    found, known = split_known(found, job.known)
    # One fix may mend several violations. It is withheld if one of them is to be left alone.
    withheld = {id(fix) for fix in silenced + [fix for _, fix in known] if fix}
    fixes = {id(fix): fix for _, fix in found if fix}
    withheld |= _inside(model, model.verbatim() if fixes else [], fixes)
    doubtful = _inside(model, model.maybe_verbatim() if fixes else [], fixes) - withheld
    unsafe = {key: fixes[key]._replace(safe=False) for key in doubtful}
    found = [
        Found(v._replace(fix="unsafe"), unsafe[id(fix)]) if id(fix) in unsafe else Found(v, fix)
        for v, fix in found
    ]
    found = [without_fix(item) if id(item.fix) in withheld else item for item in found]
    return Outcome(found, len(known))


def _inside(model: "Log | Branch", texts: list[Span], fixes: dict[int, Fix]) -> set[int]:
    """The fixes with an edit inside a verbatim text, or that would add to its end."""
    from research_lint.lint.core.spans import trim

    trimmed = (trim(model.document.text, *span) for span in texts)
    spans = [(start, end) for start, end in trimmed if start < end]

    def is_inside(start: int, end: int) -> bool:
        index = bisect_left(spans, (end, -1))
        return index > 0 and spans[index - 1][1] + (start == end) > start

    return {key for key, fix in fixes.items() if any(is_inside(*span) for span, _ in fix.edits)}


def _suppress(
    job: Job, model: "Log | Branch", problems: list[tuple[Rule, Problem]], ran: list[Rule]
) -> tuple[list[tuple[Rule, Problem]], list[Fix | None]]:
    from research_lint.lint.engine.suppressions import Audit, Suppressions

    registry = job.profile.registry
    suppressions = Suppressions(model.document, model.units(), model.verbatim(), registry)
    kept: list[tuple[Rule, Problem]] = []
    silenced = []

    def sort(rule: Rule, problem: Problem) -> None:
        if not isinstance(problem.at, str) and suppressions.cover(rule.id, problem.at[0]):
            silenced.append(problem.fix)
        else:
            kept.append((rule, problem))

    for rule, problem in problems:
        sort(rule, problem)
    audit = Audit(model.document, suppressions.comments, frozenset(rule.id for rule in ran))
    for rule in job.profile.rules:
        if rule.subject == "suppressions":
            for problem in rule.check(audit):
                sort(rule, problem)
    return kept, silenced


def split_known(found: list[Found], known: Known) -> tuple[list[Found], list[Found]]:
    """The new violations, and those in the baseline. Each entry passes over one."""
    if not known:
        return found, []
    left = Counter(known)
    new: list[Found] = []
    old: list[Found] = []
    for item in found:
        entry = item.violation.rule, item.violation.fingerprint
        left[entry] -= 1
        (old if left[entry] >= 0 else new).append(item)
    return new, old


def without_fix(item: Found) -> Found:
    return Found(item.violation._replace(fix=None), None)


def to_violation(
    rule: Rule,
    problem: Problem,
    path: str,
    document: "Document | None" = None,
    units: list[Span] | None = None,
) -> Violation:
    severity = "warning" if problem.doubtful else rule.severity
    violation = Violation(
        rule.id, rule.name, severity, path, problem.message, identity=problem.about
    )
    if problem.fix:
        violation = violation._replace(fix="safe" if problem.fix.safe else "unsafe")
    if isinstance(problem.at, str) or document is None:
        return violation
    (start, end), (line_start, line_end) = problem.at, document.line_at(problem.at[0])
    end = min(end, line_end)
    first = line_start if start - line_start < _EXCERPT_WIDTH - 40 else start - 40
    excerpt = document.text[first : min(line_end, first + _EXCERPT_WIDTH)]
    return violation._replace(
        line=document.line_number(start),
        column=start - line_start + 1,
        end_column=end - line_start + 1,
        excerpt=excerpt,
        excerpt_column=first - line_start + 1,
        identity=problem.about or _identity(document, start, units or []),
    )


def _identity(document: "Document", offset: int, units: list[Span]) -> str:
    """The words of the line, and of the first line of the entry or finding that holds it."""
    offsets = [offset]
    index = bisect_right(units, (offset + 1, -1))
    if index and offset < units[index - 1][1]:
        offsets.insert(0, units[index - 1][0])
    lines = (document.line_at(at) for at in offsets)
    return "\n".join(" ".join(document.text[a : min(b, a + 500)].split()) for a, b in lines)
