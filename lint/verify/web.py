"""Searches web sources: in the page cache where that settles it, and else on the network."""

import asyncio
from collections import defaultdict
from contextlib import closing, suppress
from urllib.parse import urlsplit

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.verify import limits
from research_lint.lint.verify.fetching import Fetcher
from research_lint.lint.verify.model import Access, SourceError
from research_lint.lint.verify.page_cache import PageCache
from research_lint.lint.verify.pool import Pool


class Web:
    def __init__(self, access: Access, pool: Pool) -> None:
        self._fetcher = Fetcher(access)
        self._pool = pool
        self._cache = PageCache(access.permissions) if access.use_cache else None
        self._from_cache: list[str] = []
        self._in_flight = asyncio.Semaphore(limits.SOURCES_AT_ONCE)
        # Without these, one slow host's sources would take every place while they queue.
        self._shares: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(limits.REQUESTS_PER_HOST)
        )

    async def close(self) -> None:
        await self._fetcher.close()
        if self._cache:
            self._cache.drop_expired()

    @property
    def was_reached(self) -> bool:
        return bool(self._fetcher.answered or self._from_cache)

    async def names_resolve(self) -> bool:
        """If the other pages came from the cache, ask their hosts: a cache changes no verdict."""
        by_host = {urlsplit(url).netloc: url for url in sorted(self._from_cache)}
        for url in list(by_host.values())[: limits.PROBED_HOSTS]:
            if not self._fetcher.names_resolve:
                with suppress(SourceError):
                    (await self._fetcher.fetch(url)).close()
        return self._fetcher.names_resolve

    async def search(self, url: str, quotes: list[str]) -> list[Search]:
        async with self._shares[urlsplit(url).netloc], self._in_flight:
            searches = await self._search_cache(url, quotes)
            return await self._search_network(url, quotes) if searches is None else searches

    async def _search_cache(self, url: str, quotes: list[str]) -> list[Search] | None:
        if not self._cache or not (cached := await asyncio.to_thread(self._cache.get, url)):
            return None
        with closing(cached.download) as download:
            async with self._pool.room_for(download.size):
                searches = await self._pool.search(download.page(), quotes)
        if not all(search.found or (cached.is_recent and not search.doubt) for search in searches):
            return None
        self._from_cache.append(url)
        return searches

    async def _search_network(self, url: str, quotes: list[str]) -> list[Search]:
        with closing(await self._fetcher.fetch(url)) as download:
            async with self._pool.room_for(download.size):
                page = download.page()
                searches = await self._pool.search(page, quotes)
                # With no quote to look for, nothing has shown that the page is not a wall.
                is_sound = searches and not page.doubt and not any(s.doubt for s in searches)
                if self._cache and is_sound:
                    await asyncio.to_thread(self._cache.put, url, page, download.permissions)
        return searches
