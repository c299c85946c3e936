"""Reads each source once, many at a time, and searches it for every quote that cites it."""

import asyncio
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from yarl import URL

from research_lint.lint.core.progress import Progress
from research_lint.lint.verify import limits
from research_lint.lint.verify.citations import Citation, LocalFile, Nowhere, Place
from research_lint.lint.verify.fetching import Fetcher
from research_lint.lint.verify.local import read_file
from research_lint.lint.verify.model import Search, SourceError
from research_lint.lint.verify.page_cache import PageCache
from research_lint.lint.verify.pool import Pool

Searches = dict[tuple[Place, str], Search]


class Access(NamedTuple):
    """How sources may be reached."""

    allowed_hosts: frozenset[str]
    seconds: float
    use_cache: bool
    show_progress: bool


def gather(citations: list[Citation], access: Access) -> Searches:
    wanted: defaultdict[Place, set[str]] = defaultdict(set)
    for citation in citations:
        for place in citation.places.values():
            wanted[place].update((citation.text, citation.longest))
    with Progress(len(wanted), "sources", enabled=access.show_progress) as progress:
        return asyncio.run(_gather(wanted, access, progress))


async def _gather(wanted: dict[Place, set[str]], access: Access, progress: Progress) -> Searches:
    # Name look-ups run in threads, and one that queued for a thread would use up its time.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * limits.SOURCES_AT_ONCE))
    reader = _Reader(access)
    searches: Searches = {}

    async def search(place: Place, quotes: list[str]) -> None:
        outcomes = await reader.search(place, quotes)
        searches.update(zip(((place, quote) for quote in quotes), outcomes, strict=True))
        progress.advance()

    try:
        async with asyncio.TaskGroup() as tasks:
            for place, quotes in wanted.items():
                tasks.create_task(search(place, sorted(quotes)))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        await reader.close()
    return searches


class _Reader:
    def __init__(self, access: Access) -> None:
        self._fetcher = Fetcher(access.allowed_hosts, access.seconds)
        self._pool = Pool(access.seconds)
        self._cache = PageCache(access.allowed_hosts) if access.use_cache else None
        self._in_memory = asyncio.Semaphore(limits.SOURCES_AT_ONCE)
        # Without these, one slow host's sources would take all the room while they queue.
        self._shares: defaultdict[str | None, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(limits.REQUESTS_PER_HOST)
        )

    async def close(self) -> None:
        await self._fetcher.close()
        await self._pool.close()
        if self._cache:
            self._cache.drop_expired()

    async def search(self, place: Place, quotes: list[str]) -> list[Search]:
        if isinstance(place, Nowhere):
            return [Search(doubt=place.reason)] * len(quotes)
        host = None if isinstance(place, LocalFile) else place.raw_host
        try:
            async with self._shares[host], self._in_memory:
                if isinstance(place, LocalFile):
                    page = await asyncio.to_thread(read_file, *place)
                    return await self._pool.search(page, quotes)
                return await self._search_web(place, quotes)
        except SourceError as error:
            return [Search(doubt=str(error))] * len(quotes)

    async def _search_web(self, url: URL, quotes: list[str]) -> list[Search]:
        if self._cache and (cached := await asyncio.to_thread(self._cache.get, str(url))):
            searches = await self._pool.search(cached.page, quotes)
            if all(search.found or (cached.is_recent and not search.doubt) for search in searches):
                return searches
        fetched = await self._fetcher.fetch(url)
        searches = await self._pool.search(fetched.page, quotes)
        if self._cache and not fetched.page.doubt and not any(search.doubt for search in searches):
            await asyncio.to_thread(self._cache.put, str(url), fetched)
        return searches
