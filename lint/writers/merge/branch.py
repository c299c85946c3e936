"""The lists of a branch file: its findings, conflicts and sources. Also its counts and claims."""

import re
from collections.abc import Sequence

from research_lint.lint.conventions.branch.claims import read_claims
from research_lint.lint.conventions.branch.model import (
    Branch,
    Claim,
    Conflict,
    Finding,
    SectionKind,
    Source,
)
from research_lint.lint.conventions.branch.template import COUNT_KEYS, NO_CONFLICTS
from research_lint.lint.conventions.branch.urls import is_url, url_identity
from research_lint.lint.core.rule import Edit
from research_lint.lint.core.spans import Span, between
from research_lint.lint.writers.merge.layout import (
    Item,
    Layout,
    Listing,
    ListKind,
    UnmergeableError,
    is_conflict,
    pick,
)
from research_lint.lint.writers.merge.mentions import renumber

FINDING = "Finding "
_NUMBERS = r"(?:(?<=Finding )|(?<=Conflict )|(?<=\bS))[0-9]+"
_CLAIMS = r"(?is)(.*claims?[\s_]supported[*_]*:[*_]*\s*)(.*)"


def _identity(branch: Branch, source: Source) -> str:
    return url_identity(source.url) if is_url(source.url) else branch.document[source.location]


def _citer_item(branch: Branch, citer: Finding | Conflict, span: Span, title: str) -> Item:
    document, known = branch.document, branch.sources_by_number
    words = re.sub(_NUMBERS, "", document[span].strip())
    cited = frozenset(_identity(branch, known[n]) for n in citer.cited if n in known)
    parts = [citer] if isinstance(citer, Finding) else citer.positions
    quotes = tuple(document[quote] for part in parts for quote in part.quotes)
    # The labels are in every finding, so they show no likeness.
    own_words = re.sub(r"###|Finding|Position|Sources:|\*\*\w+:\*\*|\[S\]", "", words)
    return Item(span, citer.number, ((words, cited), (title, quotes), title, quotes), own_words)


def _own_lines(branch: Branch, finding: Finding) -> Span:
    """Without a rule, a comment or one of the template's instructions that follows the finding."""
    start, document = finding.heading.start, branch.document
    end = document.line_at(start + len(branch.prose[start : finding.end].rstrip(" \t\n-")))[1]
    return start, max([end, *(last for _, last in between(document.comments, start, end))])


def _listings(branch: Branch) -> list[Listing]:
    findings = [
        _citer_item(branch, f, _own_lines(branch, f), branch.document[f.claim])
        for f in branch.findings
    ]
    conflicts = [_citer_item(branch, c, c.span, "") for c in branch.conflicts.entries]
    sources = [
        Item(s.span, s.number, (_identity(branch, s), s.title), s.title)
        for s in branch.sources.entries
    ]
    for label, items in ((FINDING, findings), ("S", sources)):
        numbers = [item.number for item in items]
        if None in numbers or len(set(numbers)) < len(numbers):
            raise UnmergeableError(f"a version lacks or repeats a number, as in `{label}1`")

    def end_of(kind: SectionKind) -> Span:
        section = branch.section(kind)
        return (section.end, section.end) if section else (0, 0)

    says_none = branch.conflicts.says_none
    return [
        Listing(findings, end_of("Findings")),
        Listing(conflicts, says_none or end_of("Conflicts")),
        Listing(sources, end_of("Sources")),
    ]


def _settle_counts(branches: Sequence[Branch | None]) -> list[list[Edit]]:
    """Each count gains what both sides added. Those that the body shows are checked later."""
    base, ours, theirs = (
        {_identity(branch, source) for source in branch.sources.entries} if branch else set()
        for branch in branches
    )
    shared = len(ours & theirs - base)
    edits: list[list[Edit]] = [[] for _ in branches]
    for key in ("sources_consulted", *COUNT_KEYS):
        fields = [b.frontmatter.only(key) if b and b.frontmatter else None for b in branches]
        old, one, other = (field.number if field else None for field in fields)
        if one is None or other is None:
            continue
        total = one + other - (old or 0) - (shared if key.startswith("sources") else 0)
        total = max(total, min(one, other) if key == "sources_consulted" else 0)
        for own, field in zip(edits, fields, strict=True):
            if field and field.number is not None:
                own.append(Edit(field.span, str(total)))
    return edits


def _combine_source(base: str | None, ours: str, theirs: str) -> str | None:
    """The claims of both sides, on an entry that is otherwise the same or changed by one side."""
    old, one, other = (re.fullmatch(_CLAIMS, text or "") for text in (base, ours, theirs))
    if not (one and other) or (base and (not old or is_conflict(old[1], one[1], other[1]))):
        return None
    start: str = pick(old and old[1], one[1], other[1])
    if old and not is_conflict(old[2], one[2], other[2]):
        return f"{start}{pick(old[2], one[2], other[2])}"
    before, mine, others = _claims(old[2] if old else ""), _claims(one[2]), _claims(other[2])
    kept = [c for c in mine | others if c not in before or (c in mine and c in others)]
    return start + (", ".join(sorted(kept, key=(mine | others).__getitem__)) or "none")


def _claims(field: str) -> dict[str, tuple[int, int]]:
    """Each claim with its remark, and its place in a list: findings, conflicts, other words."""
    found: dict[str, tuple[int, int]] = {}
    for written in re.split(r"[,;] +(?=Finding|Conflict)", field.strip().removesuffix(".")):
        claims = read_claims(written)
        is_bare_list = re.fullmatch(r"Findings?(?:[ ,0-9]|and)+", written)
        if is_bare_list and len(claims) > 1:
            found |= {str(claim): _place(claim) for claim in claims}
        elif claims or written.lower() not in ("", "none"):
            found[written] = _place(claims[0]) if claims else (2, 0)
    return found


def _place(claim: Claim) -> tuple[int, int]:
    return claim.kind == "Conflict", claim.number or 0


LAYOUT = Layout(
    (
        ListKind(FINDING, "\n\n"),
        ListKind("Conflict ", "\n", counts_up=True, when_empty=NO_CONFLICTS),
        ListKind("S", "\n", combine=_combine_source),
    ),
    _listings,
    renumber,
    _settle_counts,
)
