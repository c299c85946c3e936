"""Gives a branch file's findings, conflicts and sources new numbers, wherever they are named."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from research_lint.lint.conventions.branch.model import Branch, Reference
from research_lint.lint.conventions.branch.references import references_in
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, holds
from research_lint.lint.writers.merge.layout import UnmergeableError

_N = r"[0-9]{1,9}(?![0-9]|\.[0-9])"
RANGE = r" ?[-–] ?| to | through "
RUN = rf"#?{_N}(?:(?:,? and |, ?| & | or |{RANGE})#?{_N})*+"
# After `Finding 2`, the 3 of `, 3 of the servers` is no finding. After `Findings 2` it would be.
_NAMED = (
    r"(?i)(?P<before>\bBranch [0-9.]{1,9}(?:'s|,|:)? )?(?<![^\W_])(?P<kind>Finding|Conflict)"
    rf"(?P<run>s {RUN}|[ \t]#?{_N}(?:[-–]{_N})?+)"
    r"(?=(?P<after> (?:in|of|from) (?:Branch\b|\[(?!S[0-9]))|[^\[\]\n]{0,200}+\]\((?!#))?)"
)
_CLAIM = rf"(?i)\b(?:(?P<kind>finding|conflict)s?\b|f(?=[0-9]))(?: ?(?P<run>{RUN}))?"
_BARE_IDS = r"(?:\(|(?i:\b(?:sources?|see|per|only) ))S[0-9]{1,9}\b(?:(?:, | and )S[0-9]{1,9}\b)*+"
_WIDEST_RANGE = 100

_Numbers = Mapping[int, int]


def renumber(branch: Branch, numbers: list[list[int]], merged: list[set[int]]) -> list[Edit]:
    olds = (
        [finding.number or 0 for finding in branch.findings],
        [conflict.number for conflict in branch.conflicts.entries],
        [source.number for source in branch.sources.entries],
    )
    findings, conflicts, sources = (
        dict(zip(old, new, strict=True)) for old, new in zip(olds, numbers, strict=True)
    )
    by_kind = {"finding": findings, "conflict": conflicts}
    # A file's only conflict may go without its number.
    lone_conflict = conflicts[1] if len(conflicts) == 1 and merged[1] != {conflicts[1]} else None
    edits = [
        *_in_prose(branch, by_kind),
        *_in_claims(branch, by_kind, lone_conflict),
        *_source_ids(branch, sources, merged[2]),
    ]
    for finding, new in zip(branch.findings, numbers[0], strict=True):
        number = finding.heading.start, finding.claim[0]
        edits += _run(branch.prose, number, {finding.number or 0: new})
    return list({edit.span[1]: edit for edit in edits}.values())


def _run(prose: str, span: Span, numbers: _Numbers) -> Iterator[Edit]:
    """Renumber a run such as `1, 3-5`. A range is spelt out if any number in it changes."""
    last = None
    for match in re.compile(rf"({RANGE})?#?([0-9]{{1,9}})").finditer(prose, *span):
        old, start = int(match[2]), match.start(2)
        olds = [old]
        if match[1] and last is not None and 0 < old - last <= _WIDEST_RANGE:
            inside = [n for n in range(last, old + 1) if n in numbers]
            if any(numbers[n] != n for n in inside):
                olds, start = [n for n in inside if last < n < old] + olds, match.start()
        if start < match.start(2) or numbers.get(old, old) != old:
            lead = ", " * (start < match.start(2))
            yield Edit((start, match.end()), lead + ", ".join(str(numbers.get(n, n)) for n in olds))
        last = old


def _in_prose(branch: Branch, by_kind: Mapping[str, _Numbers]) -> Iterator[Edit]:
    """`Finding 3` and `#finding-3-…`, but not another file's finding or a source's title."""
    prose, listed = branch.prose, [source.span for source in branch.sources.entries]
    for match in re.finditer(_NAMED, prose):
        if not (match["before"] or match["after"] or holds(listed, match.start())):
            yield from _run(prose, match.span("run"), by_kind[match["kind"].lower()])
    for match in re.finditer(r"\]\(#finding-([0-9]{1,9})-", prose):
        yield from _run(prose, match.span(1), by_kind["finding"])


def _in_claims(
    branch: Branch, by_kind: Mapping[str, _Numbers], lone_conflict: int | None
) -> Iterator[Edit]:
    for source in branch.sources.entries:
        for match in re.compile(_CLAIM).finditer(branch.prose, *source.claims_span or (0, 0)):
            kind = (match["kind"] or "finding").lower()
            if match["run"]:
                yield from _run(branch.prose, match.span("run"), by_kind[kind])
            elif kind == "conflict" and lone_conflict:
                yield Edit(match.span(), f"{match[0]} {lone_conflict}")


def _source_ids(branch: Branch, numbers: _Numbers, merged: set[int]) -> Iterator[Edit]:
    # Where the IDs of a range share one span, the last of them is the one that is written there.
    written: dict[Span, list[int]] = defaultdict(list)
    for number, span in sorted(set(_references(branch))):
        if number not in numbers and number in merged:
            raise UnmergeableError(f"one side cites S{number}, which only the other side lists")
        if digits := re.compile("[0-9]+").search(branch.prose, *span):
            written[digits.span()].append(number)
    previous_end = 0
    for (start, end), olds in sorted(written.items()):
        olds = list(dict.fromkeys(olds))
        is_range = len(olds) > 1 and any(numbers.get(n, n) != n for n in (olds[0] - 1, *olds))
        if is_range:
            joiner = "][S" if "]" in branch.prose[previous_end:start] else ", S"
            yield Edit((previous_end, end), "".join(f"{joiner}{numbers.get(n, n)}" for n in olds))
        elif numbers.get(olds[-1], olds[-1]) != olds[-1]:
            yield Edit((start, end), str(numbers[olds[-1]]))
        previous_end = end


def _references(branch: Branch) -> Iterator[Reference]:
    prose, titles = branch.prose, [source.location for source in branch.sources.entries]
    yield from (r for r in references_in(prose, 0, len(prose)) if not holds(titles, r.span[0]))
    yield from (Reference(source.number, source.id_span) for source in branch.sources.entries)
    spans = [(f.heading.start, f.end) for f in branch.findings]
    spans += [conflict.span for conflict in branch.conflicts.entries]
    for citer, span in zip(branch.citers, spans, strict=True):
        yield from citer.mentions
        # Without brackets, `S3` may be Amazon's. It counts only as `see S3` where S3 is cited.
        cited = citer.cited
        for run in re.compile(_BARE_IDS).finditer(prose, *span):
            bare = re.compile("S([0-9]+)").finditer(prose, *run.span())
            yield from (Reference(int(id[1]), id.span()) for id in bare if int(id[1]) in cited)
