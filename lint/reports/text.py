"""The formats `text` and `concise`, and the summary that ends them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from research_lint.lint.core.messages import plural
from research_lint.lint.core.paths import is_markdown
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report, Violation

_COLOURS = {"error": "1;31", "warning": "1;33", "place": "1", "aside": "2"}
_EXPECTED = ": expected "
_FIX_NOTES = {"safe": " [fixable]", "unsafe": " [unsafe fix]", None: ""}


def render(report: Report, *, excerpts: bool, colour: bool) -> str:
    found = (lines_of(v, excerpts=excerpts, colour=colour) for v in _grouped(report.violations))
    return "".join(f"{line}\n" for line in chain(*found, summary(report)))


def lines_of(violation: Violation, *, excerpts: bool = False, colour: bool = False) -> list[str]:
    def paint(text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if colour and text else text

    label = paint(f"{violation.severity} {violation.rule}", violation.severity)
    name = f" ({violation.name})" if excerpts else ""
    lines = [
        f"{paint(printable(place(violation)), 'place')}: {label}{name}: "
        f"{printable(violation.message)}{paint(_FIX_NOTES[violation.fix], 'aside')}"
    ]
    if excerpts and violation.line:
        source, marks = _excerpt(violation)
        number = f"{violation.line:>5}"
        lines.append(f"{paint(f'{number} |', 'aside')} {source}".rstrip())
        gutter = paint(f"{'':{len(number)}} |", "aside")
        lines.append(f"{gutter} {paint(marks, violation.severity)}")
    return [*lines, ""] if excerpts else lines


def _grouped(violations: list[Violation]) -> Iterator[Violation]:
    """The violations of one path that one move fixes are shown as one."""

    def shared(violation: Violation) -> object:
        _, has_target, target = violation.message.rpartition(_EXPECTED)
        is_move = violation.fix and not violation.line and has_target
        return (violation.path, violation.severity, target) if is_move else id(violation)

    for _, same in groupby(violations, shared):
        *others, last = group = list(same)
        faults = "".join(f"{v.message.rpartition(_EXPECTED)[0]}; " for v in others)
        yield (
            last
            if not others
            else last._replace(
                rule=", ".join(v.rule for v in group),
                name=", ".join(v.name for v in group),
                message=faults + last.message,
                fix="safe" if all(v.fix == "safe" for v in group) else "unsafe",
            )
        )


def place(violation: Violation) -> str:
    if violation.line is None:
        return violation.path
    return f"{violation.path}:{violation.line}:{violation.column}"


def _excerpt(violation: Violation) -> tuple[str, str]:
    """The source line, and the line that marks the spot under it."""
    start = (violation.column or 1) - violation.excerpt_column
    end = (violation.end_column or 1) - violation.excerpt_column
    lead = "…" if violation.excerpt_column > 1 else ""

    def shown(text: str) -> str:
        return printable(f"|{lead}{text}".replace("\t", "    "))[1:]

    before, through = (_width(shown(violation.excerpt[:stop])) for stop in (start, end))
    return shown(violation.excerpt), " " * before + "^" * max(through - before, 1)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)


def summary(report: Report) -> list[str]:
    """What was fixed, any remarks, and last the line that says what was checked and found."""
    lines = [f"Moved {source} to {target}" for source, target in report.moved]
    lines += [
        f"Updated {'links' if is_markdown(path) else 'entries'} in {path}"
        for path in report.relinked
    ]
    fixed: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for violation in report.fixed:
        if violation.line:
            fixed[violation.path][violation.rule] += 1
    for path, counts in sorted(fixed.items()):
        rules = (rule if count == 1 else f"{rule} ({count})" for rule, count in counts.items())
        lines.append(f"Fixed {path}: {', '.join(rules)}")
    return [*map(printable, (*lines, *report.unchecked, *report.remarks)), _totals(report)]


def _totals(report: Report) -> str:
    counts = zip(report.checked.nouns, report.checked, strict=True)
    *most, last = [plural(n, noun.singular) for noun, n in counts if n] or ["0 research notes"]
    severities = Counter(violation.severity for violation in report.violations)
    fixes = Counter(violation.fix for violation in report.violations)
    found = [plural(severities[kind], kind) for kind in ("error", "warning") if severities[kind]]
    outcome = " and ".join(found) or "no violations"
    sentences = [
        f"Checked {', '.join(most)}{' and ' if most else ''}{last}: "
        + (f"{len(report.fixed)} fixed, {outcome} left." if report.fixed else f"{outcome}.")
    ]
    if fixes["safe"] and fixes["unsafe"]:
        sentences.append(
            f"--fix would fix {fixes['safe']}, and {fixes['unsafe']} more with --unsafe-fixes."
        )
    elif fixes["safe"]:
        sentences.append(f"--fix would fix {fixes['safe']}.")
    elif fixes["unsafe"]:
        sentences.append(f"--fix --unsafe-fixes would fix {fixes['unsafe']}.")
    if report.baselined:
        sentences.append(f"The baseline skipped {report.baselined}.")
    if stale := report.stale_baseline_entries:
        sentences.append(
            f"{plural(stale, 'baseline entry is', 'baseline entries are')} no longer needed."
        )
    return " ".join(sentences)
