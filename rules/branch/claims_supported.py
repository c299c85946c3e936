"""A source's "Claims supported" names exactly the findings and conflicts that cite it.

The citation index is built from that field. `Findings 1, 3 and 5`, `Findings 1-3` and
`Conflict 2 (Position A)` all read. Conflicts are numbered by their order.

Fix: safe to add a claim, unsafe to remove one. None while a number or an ID repeats, or while the
source names a finding that doesn't exist.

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
from collections import defaultdict
from collections.abc import Iterable, Iterator

from research_lint.lint.conventions.branch.claims import read_claims
from research_lint.lint.conventions.branch.model import Branch, Claim, Source
from research_lint.lint.conventions.branch.template import PLACEHOLDER
from research_lint.lint.core.rule import Fix, Problem, insert, replace
from research_lint.lint.core.spans import Span


def check(branch: Branch) -> Iterator[Problem]:
    citations = branch.citations
    judge = None
    for source in branch.sources.entries:
        cited = citations.get(source.number, [])
        if source.claims_span is None or list(source.claims) == cited:
            continue
        judge = judge or _Judge(branch)
        if source.number not in judge.repeated_ids:
            yield from judge.disagreement(source, source.claims_span, cited)


class _Judge:
    """Knows which claims can be held against a source, and which rest on another rule's fault."""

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
        self.all_numbered = branch.findings_complete and None not in self.numbers
        known = branch.sources_by_number.keys()
        self.unsure = {f.number for f in branch.findings if not f.cited or not f.cited <= known}
        self.mentioned = {(f.number, ref.number) for f in branch.findings for ref in f.mentions}
        self.conflicts_sure = branch.conflicts_complete and all(
            position.cited and position.cited <= known
            for conflict in branch.conflicts.entries
            for position in conflict.positions
        )

    def disagreement(self, source: Source, span: Span, cited: list[Claim]) -> Iterator[Problem]:
        if PLACEHOLDER.search(self.branch.document[source.span]):
            return
        named = list(dict.fromkeys(one for claim in source.claims for one in self._each(claim)))
        unknown = [claim for claim in named if self._names_nothing(claim)]
        missing = _unmatched(cited, named)
        extra = [claim for claim in _unmatched(named, cited) if self._is_judged(claim, source)]
        extra = [claim for claim in extra if claim not in unknown]
        if not self.conflicts_sure and any(claim.kind == "Conflict" for claim in named):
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

    def _each(self, claim: Claim) -> list[Claim]:
        """A range's ends, and what the file has between them: gaps in its numbers are fine."""
        if claim.number is None or claim.through is None:
            return [claim]
        existing = self.in_order[claim.kind]
        inside = existing[
            bisect_right(existing, claim.number) : bisect_left(existing, claim.through)
        ]
        return [
            Claim(claim.kind, n, claim.positions) for n in (claim.number, *inside, claim.through)
        ]

    def _names_nothing(self, claim: Claim) -> bool:
        return claim.kind == "Finding" and self.all_numbered and claim.number not in self.numbers

    def _is_judged(self, claim: Claim, source: Source) -> bool:
        if claim.kind == "Conflict":
            return self.conflicts_sure
        is_mentioned = (claim.number, source.number) in self.mentioned
        return claim.number in self.numbers and claim.number not in self.unsure and not is_mentioned

    def _without(self, span: Span, dropped: set[Claim], missing: list[Claim]) -> str | None:
        """The field with its other claims as they are written, if each stands by itself."""
        pieces = re.split(r"[,;] +(?=Finding|Conflict)", self.branch.document[span])
        read = [read_claims(piece) for piece in pieces]
        if any(len(claims) != 1 or claims[0].through for claims in read):
            return None
        kept = [piece for piece, (claim,) in zip(pieces, read, strict=True) if claim not in dropped]
        return ", ".join(kept + list(map(str, missing)))

    def _addition(self, span: Span, missing: list[Claim]) -> Fix | None:
        written, added = self.branch.document[span], _listed(missing, most=10**9)
        if re.fullmatch(r"(?i)[\W_]*(?:none|n/a)?[\W_]*", written):
            after_label = self.branch.document.skip_space_back(span[0])
            return replace((after_label, span[1]), f" {added}")
        if written.count("(") != written.count(")"):
            return None
        return insert(span[0] + len(written.rstrip(".,; ")), f", {added}")


def _unmatched(claims: Iterable[Claim], others: Iterable[Claim]) -> list[Claim]:
    """The claims that none of `others` answers. A missing number or position matches any."""
    by_name: defaultdict[tuple[str, int | None], list[Claim]] = defaultdict(list)
    for other in others:
        by_name[other.kind, other.number].append(other)
        by_name[other.kind, -1].append(other)
    return [
        claim
        for claim in claims
        if not any(
            not claim.positions
            or not other.positions
            or set(claim.positions) & set(other.positions)
            for number in ((-1,) if claim.number is None else (claim.number, None))
            for other in by_name.get((claim.kind, number), ())
        )
    ]


def _listed(claims: list[Claim], most: int = 8) -> str:
    more = f" and {len(claims) - most} more" if len(claims) > most else ""
    return ", ".join(map(str, claims[:most])) + more
