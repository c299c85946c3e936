"""A source's "Claims supported" names exactly the findings and conflicts that cite it.

The citation index is built from that field. `Findings 1, 3 and 5`, `Findings 1-3` and
`Conflict 2 (Position A)` all read. Conflicts are numbered by their order.

Fix: safe to add a claim, unless the end of a quote is in doubt. Unsafe to remove one. None while a
number or an ID repeats, or while the source names a finding that doesn't exist.

Bad:

```markdown
- **S1** [Caching](https://example.com/spec) - docs - Claims supported: Finding 1
```

Good:

```markdown
- **S1** [Caching](https://example.com/spec) - docs - Claims supported: Finding 1, Conflict (Position A)
```
"""  # noqa: E501

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from research_lint.lint.conventions.branch.claims import read_claims
from research_lint.lint.conventions.branch.model import Branch, Claim, Source
from research_lint.lint.conventions.branch.template import PLACEHOLDER
from research_lint.lint.core.rule import Fix, Problem, insert, replace
from research_lint.lint.core.spans import Span

# Ranges that overshoot by more than this are not spelt out: that would take quadratic time.
_MOST_OVERSHOOT = 50


def check(branch: Branch) -> Iterator[Problem]:
    citations = branch.citations
    judge = None
    for source in branch.sources.entries:
        cited = citations.get(source.number, [])
        if source.claims_span is None or list(source.claims) == cited:
            continue
        # A file's only conflict may be named with its number or without.
        if [
            c._replace(number=None) if c[:2] == ("Conflict", 1) else c for c in source.claims
        ] == cited:
            continue
        judge = judge or _Judge(branch)
        if source.number not in judge.repeated_ids:
            yield from judge.disagreement(source, source.claims_span, cited)


class _Judge:
    """Compares claims with citations. It skips claims that another violation makes uncertain."""

    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        firsts = {source.span for source in branch.sources_by_number.values()}
        self.repeated_ids = {s.number for s in branch.sources.entries if s.span not in firsts}
        self.numbers = {finding.number for finding in branch.findings}
        self.in_order = {
            "Finding": sorted(number for number in self.numbers if number is not None),
            "Conflict": [conflict.number for conflict in branch.conflicts.entries],
        }
        self.is_ambiguous = bool(self.repeated_ids) or len(self.numbers) < len(branch.findings)
        known = branch.sources_by_number.keys()
        self.unsure = {f.number for f in branch.findings if not f.cited or not f.cited <= known}
        self.mentioned = {(f.number, ref.number) for f in branch.findings for ref in f.mentions}
        self.times_mentioned = Counter(r.number for c in branch.citers for r in c.mentions)
        # Any finding that these sources name may be one whose heading or number is missing.
        self.cited_by_unnumbered = branch.stray_numbers.union(
            *(finding.cited for finding in branch.findings if finding.number is None)
        )
        self.unsure_conflicts = {
            conflict.number
            for conflict in branch.conflicts.entries
            if not all(side.cited and side.cited <= known for side in conflict.positions)
        }
        # Conflicts are numbered by their order, which is known up to the first unclear entry.
        unread = branch.conflicts.unread
        self.last_sure_conflict = min(
            (
                conflict.number - 1
                for conflict in branch.conflicts.entries
                if len(conflict.positions) < 2 or (unread and conflict.span > unread)
            ),
            default=len(branch.conflicts.entries),
        )
        self.conflicts_complete = branch.conflicts_complete

    def disagreement(self, source: Source, span: Span, cited: list[Claim]) -> Iterator[Problem]:
        if PLACEHOLDER.search(self.branch.document[source.span]):
            return
        in_ranges = sum(len(self._inside(claim)) for claim in source.claims)
        if in_ranges > self.times_mentioned[source.number] + _MOST_OVERSHOOT:
            message = (
                f"S{source.number} names a range that is far wider than where it is cited:"
                f" expected `Claims supported: {_listed(cited) or 'none'}`"
            )
            yield Problem(span, message, about=f"S{source.number} range")
            return
        named = list(dict.fromkeys(one for claim in source.claims for one in self._each(claim)))
        unknown = [claim for claim in named if self._names_nothing(claim, source)]
        missing = _unmatched(cited, named)
        extra = [claim for claim in _unmatched(named, cited) if self._is_judged(claim, source)]
        if not all(self._is_judged(claim, source) for claim in named if claim.kind == "Conflict"):
            missing = [claim for claim in missing if claim.kind == "Finding"]
        faults = [
            f"{lead} {_listed(claims)}{tail}"
            for lead, claims, tail in (
                ("names", unknown, ", which the file doesn't have"),
                ("names", extra, ", where it isn't cited"),
                ("leaves out", missing, ", where it is cited"),
            )
            if claims
        ]
        if not faults:
            return
        dropped = {*unknown, *extra}
        right = (
            _listed([claim for claim in named if claim not in dropped] + missing, most=10**9)
            or "none"
        )
        fix = None
        if not unknown and not self.is_ambiguous:
            fix = (
                replace(span, self._without(span, dropped, missing) or right, safe=False)
                if extra
                else self._addition(span, missing)
            )
        expected = right if len(right) < 200 else f"{right[:200]}…"
        message = (
            f"S{source.number} {', and '.join(faults)}: expected `Claims supported: {expected}`"
        )
        yield Problem(
            span, message, fix, about=f"S{source.number} {_listed([*unknown, *extra, *missing])}"
        )

    def _inside(self, claim: Claim) -> range:
        """The places in `in_order` between a range's ends. Gaps in the numbers are fine."""
        if claim.number is None or claim.through is None:
            return range(0)
        existing = self.in_order[claim.kind]
        return range(bisect_right(existing, claim.number), bisect_left(existing, claim.through))

    def _each(self, claim: Claim) -> list[Claim]:
        if claim.through is None:
            return [claim]
        inside = [self.in_order[claim.kind][place] for place in self._inside(claim)]
        return [
            Claim(claim.kind, n, claim.positions) for n in (claim.number, *inside, claim.through)
        ]

    def _names_nothing(self, claim: Claim, source: Source) -> bool:
        if claim.kind != "Finding" or claim.number in self.numbers:
            return False
        has_findings = self.branch.findings or self.branch.findings_complete
        return bool(has_findings) and source.number not in self.cited_by_unnumbered

    def _is_judged(self, claim: Claim, source: Source) -> bool:
        if claim.kind == "Conflict":
            if self.conflicts_complete and not self.unsure_conflicts:
                return True
            is_in_order = claim.number is not None and claim.number <= self.last_sure_conflict
            return is_in_order and claim.number not in self.unsure_conflicts
        is_mentioned = (claim.number, source.number) in self.mentioned
        return claim.number in self.numbers and claim.number not in self.unsure and not is_mentioned

    def _without(self, span: Span, dropped: set[Claim], missing: list[Claim]) -> str | None:
        """The corrected field, with its wording kept. None unless it is a list of single claims."""
        pieces = re.split(r"[,;] +(?=Finding|Conflict)", self.branch.document[span])
        read = [read_claims(piece) for piece in pieces]
        if any(len(claims) != 1 or claims[0].through for claims in read):
            return None
        kept = [piece for piece, (claim,) in zip(pieces, read, strict=True) if claim not in dropped]
        return ", ".join(kept + list(map(str, missing)))

    def _addition(self, span: Span, missing: list[Claim]) -> Fix | None:
        written, added = self.branch.document[span], _listed(missing, most=10**9)
        is_safe = not self.branch.rests_on_guess
        if re.fullmatch(r"(?i)[\W_]*+(?:none|n/a)?[\W_]*+", written):
            after_label = self.branch.document.skip_space_back(span[0])
            return replace((after_label, span[1]), f" {added}", safe=is_safe)
        if written.count("(") != written.count(")"):
            return None
        return insert(span[0] + len(written.rstrip(".,; ")), f", {added}", safe=is_safe)


def _unmatched(claims: Iterable[Claim], others: Iterable[Claim]) -> list[Claim]:
    """The claims that match none of `others`. A missing number or position matches any."""
    # The positions that are named for each number, where -1 is any number and "" any position.
    positions: defaultdict[tuple[str, int | None], set[str]] = defaultdict(set)
    for other in others:
        for number in (other.number, -1):
            positions[other.kind, number].update(other.positions or [""])

    def is_answered(claim: Claim) -> bool:
        numbers = (-1,) if claim.number is None else (claim.number, None)
        named = set().union(*(positions[claim.kind, number] for number in numbers))
        return bool(named & {"", *claim.positions} if claim.positions else named)

    return [claim for claim in claims if not is_answered(claim)]


def _listed(claims: list[Claim], most: int = 8) -> str:
    more = f" and {len(claims) - most} more" if len(claims) > most else ""
    return ", ".join(map(str, claims[:most])) + more
