"""Long work: progress, Cancel, and worker processes.

A job is an ordinary function with a `progress` argument. It calls `progress(done, total, doing)`
several times a second, and the callback cancels the job by raising `Cancelled`.
"""

from __future__ import annotations

import itertools
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from engine.errors import Problem

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int, str], None]

# Beyond this, memory grows faster than speed.
MOST_WORKERS = 8
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # loky restarts a worker that grows by 300 MB, which two languages' dictionaries rightly do.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}


def quietly(done: int, total: int, doing: str) -> None:
    """The progress callback for callers who do not want one."""


def cores() -> int:
    from loky import cpu_count

    return min(cpu_count(), MOST_WORKERS)


def start_workers(count: int) -> ProcessPoolExecutor:
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        max_workers=count, env=_WORKER_ENVIRONMENT, initializer=_end_with, initargs=[os.getpid()]
    )


def _end_with(parent: int) -> None:
    """A worker would otherwise wait for ever after the program is killed."""

    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            program = psutil.Process(parent)
            while program.is_running() and program.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def result_of(future: Future[Result]) -> Result:
    """A worker's result, with a plain message if the worker died."""
    try:
        return future.result()
    except MemoryError as error:
        raise Problem(
            "There is too little memory for this. Close other programs or choose fewer novels."
        ) from error
    except BrokenExecutor as error:
        raise Problem(
            "A background process stopped unexpectedly, perhaps for lack of memory. "
            "Nothing in the project is lost; try again."
        ) from error


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], total: int, progress: Progress, doing: str
) -> Generator[Result, None, None]:
    """`work(item)` for each item, in order, on all cores. Items are drawn only shortly before their turn."""
    if total == 0:
        return
    count = min(cores(), total)
    workers = start_workers(count)
    futures = (workers.submit(work, item) for item in items)
    try:
        running = deque(itertools.islice(futures, 4 * count))
        done = 0
        while running:
            progress(done, total, doing)
            if wait([running[0]], timeout=0.1).done:
                yield result_of(running.popleft())
                running.extend(itertools.islice(futures, 1))
                done += 1
        progress(total, total, doing)
    finally:
        workers.shutdown(kill_workers=True)
