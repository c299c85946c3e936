"""What `verify` learnt about a branch file's quotes and sources. The rules V1 to V5 read this."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from research_lint.lint.core.spans import Span

if TYPE_CHECKING:
    from research_lint.lint.conventions.branch.model import Branch

Verdict = Literal["found", "not_found", "unverified"]
Failure = Literal["unreadable", "gone", "unknown-host", "unreachable", "offline"]
"""Why a source wasn't read. An unknown host counts as gone once other names are seen to resolve."""

# The lock stores these names, so they must not change between releases.
Flaw = Literal[
    "hidden-negation",
    "distant-parts",
    "after-negation",
    "before-negation",
    "before-condition",
    "too-short",
]
Flaws = dict[Flaw, str]
"""How a quote that was found may mislead, each with the source's word for it, if known."""
CUT_FLAWS: frozenset[Flaw] = frozenset(["hidden-negation", "distant-parts"])


class Search(NamedTuple):
    """The outcome of looking for one quote in one source."""

    found: bool = False
    doubt: str = ""
    """Why it proves nothing that the quote wasn't found."""
    closest: str = ""
    """The most similar passage, as a word diff from the quote."""
    similarity: float = 0.0
    out_of_order: bool = False
    is_near_copy: bool = False
    """Whether the closest passage is plainly the one that was quoted."""
    flaws: Flaws = {}  # noqa: RUF012 (never changed)
    passage: list[str] = []  # noqa: RUF012 (never changed)
    """The source's text around a found quote. The pieces at odd indexes are the quoted ones."""
    failure: Failure | None = None
    found_on: str = ""
    """The date on which the lock or an earlier run saw the quote in this source."""


class CheckedQuote(NamedTuple):
    span: Span
    text: str
    searches: dict[int, Search]
    """By the number of each source that is cited for it."""
    named: int | None = None
    """The one source that its Quote line says it is from."""
    is_in_remark: bool = False
    """It stands in a remark after the quote, where it may be a title: a miss proves nothing."""

    @property
    def verdict(self) -> Verdict:
        searches = list(self.searches.values())
        if self.named is not None and any(search.found for search in searches):
            searches = [self.searches[self.named]]
        if any(search.found for search in searches):
            return "found"
        if self.is_in_remark or not searches:
            return "unverified"
        if any(search.found_on or search.failure == "offline" for search in searches):
            return "unverified"
        is_misquoted = any(search.is_near_copy for search in searches)
        return "unverified" if any(s.doubt for s in searches) and not is_misquoted else "not_found"

    @property
    def identity(self) -> str:
        """A baseline entry holds while the quote's words do, wherever it moves."""
        return " ".join(self.text.split())

    @property
    def finders(self) -> list[int]:
        """The sources that have the quote."""
        return [number for number, search in self.searches.items() if search.found]

    @property
    def fairest(self) -> tuple[int, Search] | None:
        """Of the sources that have a found quote, the one in which it misleads least."""
        if self.verdict != "found":
            return None
        numbers = self.finders if self.named is None else [self.named]
        return min(
            ((number, self.searches[number]) for number in numbers),
            key=lambda item: (len(CUT_FLAWS & item[1].flaws.keys()), len(item[1].flaws)),
        )

    @property
    def nearest(self) -> tuple[int, Search] | None:
        """The source that comes closest, if any comes close."""
        near = [item for item in self.searches.items() if item[1].closest or item[1].out_of_order]
        return max(near, key=lambda item: item[1].similarity, default=None)


class DeadSource(NamedTuple):
    reason: str
    found_on: str = ""
    """The latest date on which the lock saw a quote in it."""


class CheckedBranch(NamedTuple):
    """What the rules V1 to V5 are given."""

    branch: "Branch"
    quotes: list[CheckedQuote]
    dead: dict[int, DeadSource]
    """By the number of each cited source that is gone."""
    is_settled: bool
    """False while a source can't be read: then no suppression can be called unused."""
