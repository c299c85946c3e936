"""The formats `text` and `concise`, and the summary that ends them."""

from collections import Counter, defaultdict

from research_lint.lint.core.messages import plural
from research_lint.lint.core.terminal import printable
from research_lint.lint.core.violation import Report, Violation

_COLOURS = {"error": "1;31", "warning": "1;33", "place": "1", "aside": "2"}
_FIX_NOTES = {"safe": " [fixable]", "unsafe": " [unsafe fix]", None: ""}


def render(report: Report, *, excerpts: bool, colour: bool) -> str:
    def paint(text: str, role: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if colour and text else text

    lines = []
    for violation in report.violations:
        label = paint(f"{violation.severity} {violation.rule}", violation.severity)
        name = f" ({violation.name})" if excerpts else ""
        lines.append(
            f"{paint(printable(place(violation)), 'place')}: {label}{name}: "
            f"{printable(violation.message)}{paint(_FIX_NOTES[violation.fix], 'aside')}"
        )
        if excerpts and violation.line:
            source, marks = _excerpt(violation)
            number = f"{violation.line:>5}"
            lines.append(f"{paint(f'{number} |', 'aside')} {source}".rstrip())
            gutter = paint(f"{'':{len(number)}} |", "aside")
            lines.append(f"{gutter} {paint(marks, violation.severity)}")
        if excerpts:
            lines.append("")
    return "".join(f"{line}\n" for line in lines + summary(report))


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
    """What was fixed, any notes, and last the line that says what was checked and found."""
    lines = [f"Moved {source} to {target}" for source, target in report.moved]
    lines += [f"Updated links in {path}" for path in report.relinked]
    fixed: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for violation in report.fixed:
        if violation.line:
            fixed[violation.path][violation.rule] += 1
    for path, counts in sorted(fixed.items()):
        rules = (rule if count == 1 else f"{rule} ({count})" for rule, count in counts.items())
        lines.append(f"Fixed {path}: {', '.join(rules)}")
    return [*map(printable, lines), *report.notes, _totals(report)]


def _totals(report: Report) -> str:
    sections, logs, branches = report.checked
    severities = Counter(violation.severity for violation in report.violations)
    fixes = Counter(violation.fix for violation in report.violations)
    found = [plural(severities[kind], kind) for kind in ("error", "warning") if severities[kind]]
    outcome = " and ".join(found) or "no violations"
    sentences = [
        f"Checked {plural(sections, 'section')}, {plural(logs, 'log')} and "
        f"{plural(branches, 'branch', 'branches')}: "
        + (f"{len(report.fixed)} fixed, {outcome} left." if report.fixed else f"{outcome}.")
    ]
    if fixes["safe"] and fixes["unsafe"]:
        sentences.append(
            f"--fix would mend {fixes['safe']}, and {fixes['unsafe']} more with --unsafe-fixes."
        )
    elif fixes["safe"]:
        sentences.append(f"--fix would mend {fixes['safe']}.")
    elif fixes["unsafe"]:
        sentences.append(f"--fix --unsafe-fixes would mend {fixes['unsafe']}.")
    if report.baselined:
        sentences.append(f"The baseline passed over {report.baselined}.")
    if stale := report.stale_baseline_entries:
        sentences.append(
            f"{plural(stale, 'baseline entry is', 'baseline entries are')} no longer needed."
        )
    return " ".join(sentences)
