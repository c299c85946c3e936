"""Puts the searches, the lock and the cache together into what is known about each branch file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import (
    CheckedBranch,
    CheckedQuote,
    DeadSource,
    Search,
)
from research_lint.lint.conventions.branch.model import Branch
from research_lint.lint.project.project import Project
from research_lint.lint.verify.citations import Citation, Citations, Place, citations
from research_lint.lint.verify.gathering import Gathered, gather
from research_lint.lint.verify.lock import Key
from research_lint.lint.verify.locking import ProjectLock, lock_key, open_lock, today, web_quotes
from research_lint.lint.verify.model import Access
from research_lint.lint.verify.page_cache import SearchCache

_INNER_MARK = "it has the words up to an inner quotation mark, but not the rest of the line"
# In the cache, the outcome for this empty quote says whether the page itself is gone.
_PAGE = ""


class Checked(NamedTuple):
    branches: list[CheckedBranch]
    seen: dict[Key, Search]
    """The outcome for each quote in each web page that was read, and was not a wall."""
    is_cut_off: bool
    """Whether a quote needed the web, and no host could be reached."""


def check_branches(
    files: list[Citations], locks: Mapping[str, ProjectLock], access: Access
) -> Checked:
    """`locks` is by the root of each project."""
    gathered = gather(_wanted(files), access)
    seen = {
        lock_key(url, citation): search
        for url, citation in web_quotes(files)
        if not (search := _search(gathered, url, citation)).doubt
    }
    if access.use_cache:
        _remember(seen | _page_states(files, gathered))
    branches = _assemble(files, gathered, locks, {})
    is_cut_off = not gathered.was_web_reached and any(
        search.failure in ("unreachable", "unknown-host")
        for branch in branches
        for quote in branch.quotes
        if quote.verdict != "found"
        for search in quote.searches.values()
    )
    return Checked(branches, seen, is_cut_off)


def recorded_evidence(
    branches: Iterable[tuple[Project, str, Branch]], *, use_cache: bool = True
) -> list[CheckedBranch]:
    """What is known with no network: from local sources, the lock and the cache."""
    files = [citations(*branch) for branch in branches]
    wanted = _wanted(files)
    locks = {root: open_lock(root) for root in {file.root for file in files}}
    remembered = {
        Key(url, quote): search
        for url in wanted
        if use_cache and isinstance(url, str)
        for quote, search in SearchCache().get(url).items()
    }
    gathered = gather(wanted, Access(is_offline=True))
    for (url, _), search in remembered.items():
        if search.failure == "gone":
            gathered.gone[url] = search.doubt
            gathered.searches.update({(url, quote): search for quote in wanted[url]})
    return _assemble(files, gathered, locks, remembered)


def _wanted(files: list[Citations]) -> dict[Place, set[str]]:
    wanted: dict[Place, set[str]] = {p: set() for file in files for p in file.places.values()}
    for file in files:
        for citation in file.quotes:
            for place in citation.places.values():
                wanted[place].update((citation.text, citation.longest))
    return wanted


def _page_states(files: list[Citations], gathered: Gathered) -> dict[Key, Search]:
    """Whether each web source is gone. One that couldn't be read keeps its earlier state."""
    places = {place for file in files for place in file.places.values()} - gathered.unread
    gone = {place: Search(doubt=why, failure="gone") for place, why in gathered.gone.items()}
    return {Key(url, _PAGE): gone.get(url, Search()) for url in places if isinstance(url, str)}


def _remember(seen: dict[Key, Search]) -> None:
    by_url: defaultdict[str, dict[str, Search]] = defaultdict(dict)
    for (url, quote), search in seen.items():
        by_url[url][quote] = search._replace(found_on=today() if search.found else "")
    searches = SearchCache()
    searches.drop_expired()
    for url, outcomes in by_url.items():
        searches.put(url, outcomes)


def _search(gathered: Gathered, place: Place, citation: Citation) -> Search:
    search, whole = (gathered.searches[place, text] for text in (citation.text, citation.longest))
    if search.found and not whole.found:
        return whole._replace(doubt=_INNER_MARK, is_near_copy=False)
    return whole if search.found else search


def _assemble(
    files: list[Citations],
    gathered: Gathered,
    locks: Mapping[str, ProjectLock],
    remembered: dict[Key, Search],
) -> list[CheckedBranch]:
    def search(root: str, place: Place, citation: Citation) -> Search:
        found = _search(gathered, place, citation)
        if not isinstance(place, str):
            return found
        key = lock_key(place, citation)
        return _with_lock(remembered.get(key, found), locks[root], key)

    @cache
    def last_dates(root: str) -> dict[Place, str]:
        return dict(sorted((key.url, entry.date) for key, entry in locks[root].believed.items()))

    branches = []
    for root, branch, cited, places in files:
        quotes = [
            CheckedQuote(
                citation.span,
                citation.text,
                {n: search(root, place, citation) for n, place in citation.places.items()},
                citation.named,
                citation.is_in_remark,
            )
            for citation in cited
        ]
        dead = {
            number: DeadSource(gathered.gone[place], last_dates(root).get(place, ""))
            for number, place in places.items()
            if place in gathered.gone
        }
        is_settled = gathered.unread.isdisjoint(places.values()) and all(
            quote.verdict != "unverified" for quote in quotes
        )
        branches.append(CheckedBranch(branch, quotes, dead, is_settled))
    return branches


def _with_lock(search: Search, lock: ProjectLock, key: Key) -> Search:
    """Pages change and die, and that doesn't make a quote that was once there a fabrication."""
    entry = lock.believed.get(key)
    if entry is None and key in lock.written and search.failure == "offline":
        doubt = "this change itself adds the lock's entry, so only the page can confirm it"
        return search._replace(doubt=doubt)
    if entry is None or search.found:
        return search
    if search.failure == "offline":
        return Search(found=True, flaws=dict.fromkeys(entry.flaws, ""), found_on=entry.date)
    cause = search.doubt or "it no longer has the quote"
    doubt = f"{cause}, but the quote was found there on {entry.date}"
    return search._replace(doubt=doubt, found_on=entry.date)
