"""Reads each source once, many at a time, and searches it for every quote that cites it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.core.progress import Progress
from research_lint.lint.verify import limits
from research_lint.lint.verify.citations import Nowhere, Place
from research_lint.lint.verify.local import LocalFile, read_file
from research_lint.lint.verify.model import Access, SourceError
from research_lint.lint.verify.pool import Pool


class Gathered(NamedTuple):
    searches: dict[tuple[Place, str], Search]
    gone: dict[Place, str]
    """The places that no longer exist, each with the reason to think so."""
    unread: set[Place]
    """The other places that could not be read."""
    was_web_reached: bool


def gather(wanted: dict[Place, set[str]], access: Access) -> Gathered:
    """`wanted` has the quotes to look for in each place. One with none is only checked to exist."""
    with Progress(len(wanted), "sources", enabled=access.show_progress) as progress:
        return asyncio.run(_gather(wanted, access, progress))


async def _gather(wanted: dict[Place, set[str]], access: Access, progress: Progress) -> Gathered:
    # Name look-ups run in threads, and one that queued for a thread would use up its time.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * limits.SOURCES_AT_ONCE))
    pool, web = Pool(access.seconds), None
    if not access.is_offline:
        from research_lint.lint.verify.web import Web

        web = Web(access, pool)
    local_files = asyncio.Semaphore(limits.SOURCES_AT_ONCE)
    searches: dict[tuple[Place, str], Search] = {}
    errors: dict[Place, SourceError] = {}

    async def search(place: Place, quotes: list[str]) -> list[Search]:
        if isinstance(place, Nowhere):
            raise SourceError(*place)
        if isinstance(place, LocalFile):
            async with local_files, pool.room_for(place.size):
                return await pool.search(await asyncio.to_thread(read_file, place), quotes)
        if web is None:
            raise SourceError("the lock has no record of the quote there", "offline")
        return await web.search(place, quotes)

    async def record(place: Place, quotes: list[str]) -> None:
        try:
            outcomes = await search(place, quotes)
        except SourceError as error:
            # A new error, since the traceback of this one would keep the page in memory.
            errors[place] = SourceError(str(error), error.failure)
            outcomes = [error.search] * len(quotes)
        searches.update(zip(((place, quote) for quote in quotes), outcomes, strict=True))
        progress.advance()

    try:
        async with asyncio.TaskGroup() as tasks:
            for place, quotes in wanted.items():
                tasks.create_task(record(place, sorted(quotes)))
        fatal = {"gone"}
        has_unknown_host = any(error.failure == "unknown-host" for error in errors.values())
        if web and has_unknown_host and await web.names_resolve():
            fatal.add("unknown-host")
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    finally:
        await pool.close()
        if web:
            await web.close()
    gone = {place: str(error) for place, error in errors.items() if error.failure in fatal}
    return Gathered(searches, gone, errors.keys() - gone.keys(), bool(web and web.was_reached))
