"""Weighs one branch file's findings: the gate, the quotes and the verifiers' verdicts."""

from collections.abc import Iterator, Mapping

from research_lint.lint.conventions.branch import model as read
from research_lint.lint.conventions.branch.evidence import (
    CUT_FLAWS,
    CheckedBranch,
    CheckedQuote,
    Flaw,
)
from research_lint.lint.conventions.branch.template import MARK
from research_lint.lint.conventions.branch.urls import url_identity
from research_lint.lint.markdown.rendering import unescape
from research_lint.lint.verify.report.model import (
    STANDINGS,
    Finding,
    Quote,
    Source,
    Standing,
    Verification,
)
from research_lint.lint.verify.report.numbers import unquoted_numbers

FLAWS: dict[Flaw, str] = {
    "hidden-negation": "cuts out a negation",
    "distant-parts": "joins distant passages",
    "after-negation": "starts just after a negation",
    "before-negation": "stops just before a negation",
    "before-condition": "stops just before a condition",
    "too-short": "is too short to show anything",
}
_VERDICTS: dict[str | None, tuple[Standing, str]] = {
    "REFUTED": ("disputed", "A verifier refuted it."),
    "PARTIALLY_TRUE": ("weak", "A verifier found it only partly true."),
    "UNVERIFIABLE": ("weak", "A verifier could not confirm it."),
    None: ("weak", "A verifier's verdict is unclear."),
}


def one_line(markdown: str) -> str:
    return " ".join(unescape(markdown).split())


def sources_of(checked: CheckedBranch) -> list[Source]:
    branch = checked.branch
    return [
        Source(
            f"S{number}",
            one_line(source.title or source.url),
            unescape(source.url),
            branch.type_of(source) or source.type,
            branch.type_of(source) in branch.primary_types,
            checked.dead[number].reason if number in checked.dead else None,
        )
        for number, source in sorted(branch.sources_by_number.items())
    ]


def quote_of(quote: CheckedQuote) -> Quote:
    verdict, fairest, nearest = quote.verdict, quote.fairest, quote.nearest
    doubts = (
        "it is in neither the lock nor the cache" if search.failure == "offline" else search.doubt
        for search in quote.searches.values()
    )
    # Each source by itself, as if the quote cited no other.
    alone = {n: CheckedQuote(quote.span, quote.text, {n: s}) for n, s in quote.searches.items()}
    return Quote(
        one_line(quote.text),
        verdict,
        {f"S{number}": checked.verdict for number, checked in alone.items()},
        f"S{fairest[0]}" if fairest else None,
        fairest[1].found_on or None if fairest else None,
        list(fairest[1].flaws) if fairest else [],
        fairest[1].passage if fairest else [],
        nearest[1].closest or None if nearest and verdict == "not_found" else None,
        next(filter(None, doubts), "it has no source") if verdict == "unverified" else None,
    )


def findings_of(
    checked: CheckedBranch, verifications: Mapping[int, list[Verification]]
) -> Iterator[Finding]:
    """`verifications` is by the number of the finding."""
    document = checked.branch.document
    by_span = {quote.span: quote for quote in checked.quotes}
    for written in checked.branch.findings:
        claim = one_line(document[written.claim])
        quotes = [quote_of(by_span[span]) for span in written.quotes]
        finding = Finding(
            written.number,
            document.line_number(written.heading.start),
            claim,
            "supported",
            [],
            *_gate(checked, written),
            [f"S{number}" for number in sorted(written.cited)],
            quotes,
            unquoted_numbers(claim, (quote.text for quote in quotes)) if quotes else [],
            verifications.get(written.number or 0, []),
        )
        doubts = sorted(dict.fromkeys(_doubts(finding)), key=lambda d: -STANDINGS.index(d[0]))
        if doubts:
            finding = finding._replace(standing=doubts[0][0], reasons=[why for _, why in doubts])
        yield finding


def _gate(checked: CheckedBranch, finding: read.Finding) -> tuple[bool, str]:
    """Only the sources that are listed and not known to be gone count."""
    branch = checked.branch
    live = [n for n in finding.cited if n in branch.sources_by_number and n not in checked.dead]
    sources = [branch.sources_by_number[number] for number in live]
    distinct = len({url_identity(source.url) or source.number for source in sources})
    if finding.mark:
        return False, f"marked {MARK}"
    if distinct > 1:
        return True, f"{distinct} sources"
    if any(branch.type_of(source) in branch.primary_types for source in sources):
        return True, "one primary source"
    return False, "one source, which is not primary" if sources else "no source that exists"


def _doubts(finding: Finding) -> Iterator[tuple[Standing, str]]:
    for verification in finding.verifications:
        if verification.verdict in _VERDICTS:
            yield _VERDICTS[verification.verdict]
    if not finding.clears_gate:
        yield "weak", f"It is below the evidence gate: {finding.gate}."
    if not finding.quotes:
        yield "weak", "It has no quote."
    for quote in finding.quotes:
        if quote.verdict == "not_found":
            yield "disputed", "A quote is not in its source."
        elif quote.verdict == "unverified":
            yield "unchecked", "A quote has not been checked against its source."
        for flaw in quote.flaws:
            yield "disputed" if flaw in CUT_FLAWS else "weak", f"A quote {FLAWS[flaw]}."
    if finding.unquoted_numbers:
        yield "weak", f"No quote has the claim's {', '.join(finding.unquoted_numbers)}."
