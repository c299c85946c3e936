"""The sentences that the text and the HTML share."""

from research_lint.lint.verify.report.findings import FLAWS
from research_lint.lint.verify.report.model import Finding, Quote, Standing, Topic, Verification

MEANINGS: dict[Standing, str] = {
    "supported": "Enough sources, and every quote was found",
    "unchecked": "Enough sources, but a quote isn't checked yet",
    "weak": "Thin evidence, or a claim beyond its quote",
    "disputed": "Refuted, misquoted or misleadingly cut",
}


def freshness(topic: Topic) -> str:
    if topic.is_stale is None:
        return "No valid stale_after date"
    return f"{'Stale after' if topic.is_stale else 'Fresh until'} {topic.stale_after}"


def name_of(finding: Finding) -> str:
    return "Finding" if finding.number is None else f"Finding {finding.number}"


def gate(finding: Finding) -> str:
    return f"{'cleared' if finding.clears_gate else 'not cleared'}, {finding.gate}"


def verdict_of(verification: Verification) -> str:
    return (verification.verdict or "unclear").lower().replace("_", " ")


def outcome(quote: Quote) -> str:
    cited = ", ".join(quote.sources)
    if quote.verdict == "not_found":
        missed = (id for id, verdict in quote.sources.items() if verdict == "not_found")
        return f"Not found in {', '.join(missed)}"
    if quote.verdict == "unverified":
        return f"Not checked{f' in {cited}' if cited else ''}: {quote.doubt}"
    when = f" on {quote.found_on}" if quote.found_on else ""
    flaws = " and ".join(FLAWS[flaw] for flaw in quote.flaws)
    return f"Found in {quote.found_in}{when}{f', but it {flaws}' if flaws else ''}"


def advice(topic: Topic) -> str | None:
    quotes = (q for file in topic.branches for finding in file.findings for q in finding.quotes)
    if any(quote.verdict == "unverified" for quote in quotes):
        return "To check the remaining quotes against their sources, run `research-lint verify`."
    return None
