"""Spreads jobs over processes, once the first few show that it will pay."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from research_lint.lint.config.request import Request
from research_lint.lint.core.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Job = TypeVar("_Job")
_Outcome = TypeVar("_Outcome")

# Forking takes a few milliseconds. A spawned worker must start Python and import the parsers.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_WORTH_SECONDS = {"fork": 0.05, "spawn": 0.8}
_SAMPLE_SECONDS = 0.003
_MOST_PROCESSES = 8
_BATCH = 250


def map_files(
    work: Callable[[_Job], _Outcome], jobs: Sequence[_Job], request: Request
) -> list[_Outcome]:
    """`work` for each job, in order."""
    processors = _processors() if request.use_workers else 1
    outcomes: list[_Outcome] = []
    spent, sampled = 0.0, 0
    with Progress(len(jobs), "files", enabled=request.show_progress) as progress:
        for job in jobs:
            left = len(jobs) - len(outcomes)
            to_come = spent / sampled * left if spent > _SAMPLE_SECONDS else 0
            if min(processors, left) > 1 and to_come > _WORTH_SECONDS[_START_METHOD]:
                rest = jobs[len(outcomes) :]
                return outcomes + _in_workers(work, rest, min(processors, left), progress)
            started, modules = time.perf_counter(), len(sys.modules)
            outcomes.append(work(job))
            # A job that had to import a parser is slow only once, so it is no sample.
            if modules == len(sys.modules):
                spent, sampled = spent + time.perf_counter() - started, sampled + 1
            progress.advance()
    return outcomes


def _processors() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(count or 1, _MOST_PROCESSES)


def _in_workers(
    work: Callable[[_Job], _Outcome], jobs: Sequence[_Job], shares: int, progress: Progress
) -> list[_Outcome]:
    """Deal the jobs out in turn. This process takes the first share itself.

    A pool would balance better, but costs more to start and to feed than that saves.
    """
    import multiprocessing

    context: Any = multiprocessing.get_context(_START_METHOD)
    outcomes: list[Any] = [None] * len(jobs)
    workers = []
    try:
        for share in range(1, shares):
            receiver, sender = context.Pipe(duplex=False)
            worker = context.Process(target=_serve, args=(work, jobs[share::shares], sender))
            worker.start()
            sender.close()
            workers.append((worker, receiver))
        for index in range(0, len(jobs), shares):
            outcomes[index] = work(jobs[index])
            progress.advance(min(shares, len(jobs) - index))
        for share, (_, receiver) in enumerate(workers, 1):
            answers: list[Any] = []
            while batch := receiver.recv():
                if isinstance(batch, Exception):
                    raise batch
                answers += batch
            outcomes[share::shares] = answers
    finally:
        for worker, _ in workers:
            worker.kill()
            worker.join()
    return outcomes


def _serve(work: Callable[[_Job], _Outcome], jobs: Sequence[_Job], sender: "Connection") -> None:
    import multiprocessing
    import signal
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    try:
        outcomes = [work(job) for job in jobs]
        # In batches, so that neither side holds them twice. An empty one ends them.
        for start in range(0, len(outcomes) + _BATCH, _BATCH):
            sender.send(outcomes[start : start + _BATCH])
    except Exception as error:
        sender.send(error)
