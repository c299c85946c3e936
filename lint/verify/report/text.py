"""The report for a terminal."""

from collections.abc import Iterator

from research_lint.lint.core.messages import plural
from research_lint.lint.core.terminal import printable
from research_lint.lint.verify.report import wording
from research_lint.lint.verify.report.model import BranchFile, Quote, Topic, standings


def render(topics: list[Topic]) -> str:
    return "\n".join("".join(f"{printable(line)}\n" for line in _topic(t)) for t in topics)


def _topic(topic: Topic) -> Iterator[str]:
    counts = standings(topic)
    listed = ", ".join(f"{count} {standing}" for standing, count in counts.items() if count)
    yield f"{topic.title} ({topic.path})"
    if topic.query:
        yield f"Question: {topic.query}"
    yield (
        f"{plural(sum(counts.values()), 'finding')}{f': {listed}' if listed else ''}."
        f" {plural(len(topic.conflicts), 'conflict')}. {wording.freshness(topic)}."
    )
    yield from (f"Left out: {omission}" for omission in topic.omissions)
    for file in topic.branches:
        yield from _branch_file(file)
    for conflict in topic.conflicts:
        yield from ("", f"Conflict ({conflict.path}:{conflict.line})")
        for letter, quotes in conflict.positions.items():
            for quote in quotes:
                yield from _quote(quote, f"  {letter}: ")
        if not conflict.positions:
            yield f"  {conflict.text}"
    if advice := wording.advice(topic):
        yield from ("", advice)


def _branch_file(file: BranchFile) -> Iterator[str]:
    yield from ("", f"{file.title} ({file.path})")
    for finding in file.findings:
        yield from ("", f"  [{finding.standing}] {wording.name_of(finding)}: {finding.claim}")
        for quote in finding.quotes:
            yield from _quote(quote, "    Quote: ")
        if not finding.quotes:
            yield "    Quote: none"
        if finding.unquoted_numbers:
            yield f"    In no quote: {', '.join(finding.unquoted_numbers)}"
        yield f"    Sources: {', '.join(finding.sources) or 'none'}. Gate: {wording.gate(finding)}"
        for one in finding.verifications:
            yield f"    Verifier: {wording.verdict_of(one)}. {one.explanation}".rstrip()
    yield from [""] if file.sources else ()
    for source in file.sources:
        dead = f" [gone: {source.dead}]" if source.dead else ""
        yield (
            f"  {source.id} {source.title} ({source.type or 'no type'}) {source.url}".rstrip()
            + dead
        )


def _quote(quote: Quote, label: str) -> Iterator[str]:
    indent = " " * len(label)
    yield f'{label}"{quote.text}"'
    yield indent + wording.outcome(quote)
    if quote.closest:
        yield f"{indent}Closest: {quote.closest}"
