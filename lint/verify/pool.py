"""Hands pages to worker processes, so that a page that hangs or crashes a parser fails alone."""

import asyncio
import contextlib
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process

from research_lint.lint.conventions.branch.evidence import Search
from research_lint.lint.verify import limits
from research_lint.lint.verify.model import Page, SourceError

# Without -P, a file in the project being checked could stand in for one of the worker's modules.
_COMMAND = sys.executable, "-P", "-m", "research_lint.lint.verify.worker"
# A short --timeout is meant for slow hosts, and a worker needs time to start on a busy machine.
_LEAST_SECONDS = 5.0
_CHUNK_BYTES = 256 * 1024


class Pool:
    def __init__(self, seconds: float) -> None:
        self._seconds = max(seconds, _LEAST_SECONDS)
        self._turns = asyncio.Semaphore(min(os.cpu_count() or 1, limits.WORKERS))
        self._idle: list[Process] = []
        self._large_page = asyncio.Lock()

    def room_for(self, size: int) -> contextlib.AbstractAsyncContextManager[None]:
        """Hold this while a page of `size` bytes is in memory."""
        return self._large_page if size > limits.SMALL_PAGE_BYTES else contextlib.nullcontext()

    async def search(self, page: Page, quotes: list[str]) -> list[Search]:
        if not quotes:
            return []
        seconds = self._seconds + limits.SECONDS_PER_QUOTE * len(quotes)
        async with self._turns:
            worker = self._idle.pop() if self._idle else await _start()
            answer = b""
            try:
                answer = await asyncio.wait_for(_ask(worker, page, quotes), seconds)
            except TimeoutError as error:
                raise SourceError(f"reading it took more than {seconds:.0f} s") from error
            finally:
                # A process keeps much of the memory that a large page made it take.
                if answer and len(page.body) <= limits.SMALL_PAGE_BYTES:
                    self._idle.append(worker)
                else:
                    await _stop(worker)
        if not answer:
            most = limits.WORKER_BYTES >> 20
            raise SourceError(f"the parser crashed on it, or needed over {most} MiB of memory")
        return [Search(*fields) for fields in json.loads(answer)]

    async def close(self) -> None:
        while self._idle:
            await _stop(self._idle.pop())


async def _start() -> Process:
    errors = None if os.environ.get("RESEARCH_LINT_DEBUG") else DEVNULL
    return await asyncio.create_subprocess_exec(
        *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=errors, limit=sys.maxsize
    )


async def _ask(worker: Process, page: Page, quotes: list[str]) -> bytes:
    """Empty if the worker died."""
    assert worker.stdin and worker.stdout
    worker.stdin.write(f"{json.dumps([len(page.body), page[1:], quotes])}\n".encode())
    with contextlib.suppress(ConnectionError):
        # In pieces, since the pipe's buffer would hold a second copy of the whole page.
        for start in range(0, len(page.body), _CHUNK_BYTES):
            worker.stdin.write(page.body[start : start + _CHUNK_BYTES])
            await worker.stdin.drain()
    answer = await worker.stdout.readline()
    if not answer.endswith(b"\n"):
        await worker.wait()
        return b""
    return answer


async def _stop(worker: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        worker.kill()
    await worker.wait()
