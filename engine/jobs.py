"""Long work: progress, Cancel, and worker processes.

A job is an ordinary function with a `progress` argument. It calls `progress(done, total, doing)`
several times a second, and the callback cancels the job by raising `Cancelled`.
"""

from __future__ import annotations

import atexit
import gc
import itertools
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from engine.errors import Cancelled, Problem
from store.imports import import_without_pandas

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int, str], None]

# Beyond this, memory grows faster than speed.
MOST_WORKERS = 8
_MOST_IDLE_POOLS, _IDLE_SECONDS = 3, 5
# Python would otherwise take a `tokenize.py` in the current folder for its own module.
_SAFE_PATH = "PYTHONSAFEPATH"
_WORKER_ENVIRONMENT = {
    _SAFE_PATH: "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # On Linux, each large array would otherwise get fresh pages from the system, at a tenth of all the time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    # loky restarts a worker that grows by 300 MB, which two languages' dictionaries rightly do.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",
}


def quietly(done: int, total: int, doing: str) -> None:
    """The progress callback for callers who do not want one."""


def cores() -> int:
    from loky import cpu_count

    return min(cpu_count(), MOST_WORKERS)


class Workers:
    """Worker processes, which start on first use and again after a crash. One does its work in turn.

    Closing them, as Cancel does, ends unfinished work at once. Otherwise they wait a while for the next
    job, of any project: what a worker remembers must be keyed by content. Those that are not `shared`
    start afresh and end with their job, so they may hold much memory or lower their priority.
    """

    def __init__(self, progress: Progress = quietly, count: int = 1, shared: bool = True) -> None:
        self._progress, self._count, self._is_shared = progress, count, shared
        self._pool: _Pool | None = None
        self._unfinished = list[Future]()
        self._folder: TemporaryDirectory[str] | None = None
        self._turn, self._has_patient_work = 0, False

    @property
    def is_started(self) -> bool:
        return self._pool is not None

    def submit(self, work: Callable[..., Result], *inputs: object) -> Future[Result]:
        """Begin `work(*inputs)`. Read it with `finish`, or with `result_of` once it is done."""
        if self._has_patient_work:
            with suppress(OSError):
                self._file(f"after turn {self._turn}").touch()
            self._turn, self._has_patient_work = self._turn + 1, False
        return self._queue(work, *inputs)

    def submit_patiently(self, job: Callable[..., Result], *inputs: object) -> Future[Result]:
        """For a job that takes `progress` by name. A later `submit` ends it with `Cancelled`."""
        self._has_patient_work = True
        progress = partial(_give_way, self._file(f"after turn {self._turn}"))
        return self._queue(partial(job, progress=progress), *inputs)

    def _file(self, name: str) -> Path:
        """A file is the one channel that reaches a running worker alike on every system."""
        self._folder = self._folder or TemporaryDirectory(prefix="everafter-", ignore_cleanup_errors=True)
        return Path(self._folder.name, name)

    def _queue(self, work: Callable[..., Result], *inputs: object) -> Future[Result]:
        self._pool = self._pool or (_Pool.take if self._is_shared else _Pool)(self._count)
        try:
            future = self._pool.executor.submit(work, *inputs)
        except BrokenExecutor:
            self._pool.end()
            self._pool = _Pool(self._count)
            future = self._pool.executor.submit(work, *inputs)
        self._unfinished = [*(each for each in self._unfinished if not each.done()), future]
        return future

    def load(self, *modules: str) -> None:
        """Have slow imports done while the worker would be idle."""
        self.submit(_load, modules)

    def start(self, job: Callable[..., Result], *inputs: object) -> Future[Result]:
        """`submit` for a job that takes `progress` by name. `finish` passes its reports on."""
        return self.submit(partial(job, progress=partial(_report, self._file("progress"))), *inputs)

    def finish(self, started: Future[Result]) -> Result:
        return _await(started, lambda: self._progress(*self._last_report()))

    def run(self, job: Callable[..., Result], *inputs: object) -> Result:
        return self.finish(self.start(job, *inputs))

    def _last_report(self) -> tuple[int, int, str]:
        if self._folder:
            with suppress(FileNotFoundError, IndexError):
                line = self._file("progress").read_text("utf-8", "replace").split("\n")[-2]
                done, total, doing = line.split(" ", 2)
                return int(done), int(total), doing
        return 0, 0, "Starting"

    def close(self) -> None:
        if self._pool and self._is_shared and all(future.done() for future in self._unfinished):
            self._pool.rest()
        elif self._pool:
            self._pool.end()
        if self._folder:
            self._folder.cleanup()
        self._pool, self._unfinished, self._folder = None, [], None
        self._has_patient_work = False

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], total: int, progress: Progress, doing: str
) -> Generator[Result, None, None]:
    """`work(item)` for each item, in order, on all cores. Items are drawn only shortly before their turn."""
    if total == 0:
        return
    count = min(cores(), total)
    with Workers(count=count) as workers:
        futures = (workers.submit(work, item) for item in items)
        running = deque(itertools.islice(futures, 4 * count))
        done = 0
        while running:
            yield _await(running.popleft(), partial(progress, done, total, doing))
            running.extend(itertools.islice(futures, 1))
            done += 1
        progress(total, total, doing)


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


def _await(future: Future[Result], report: Callable[[], None]) -> Result:
    while True:
        report()
        if wait([future], timeout=0.1).done:
            return result_of(future)


class _Pool:
    """Starting a process and loading its libraries takes seconds, so idle ones are used again."""

    def __init__(self, count: int) -> None:
        # Unlike multiprocessing, loky does not run the caller's script again in each worker.
        from loky import ProcessPoolExecutor

        self._suits = (count, Path.cwd())
        self._timer: threading.Timer | None = None
        with _lock:
            _start_trackers()
        self.executor: ProcessPoolExecutor = ProcessPoolExecutor(
            max_workers=count, env=_WORKER_ENVIRONMENT, initializer=_serve, initargs=[os.getpid()]
        )

    @staticmethod
    def take(count: int) -> _Pool:
        for pool in _idle[::-1]:
            if pool._suits == (count, Path.cwd()) and pool._claim():
                return pool
        return _Pool(count)

    def rest(self) -> None:
        self._timer = threading.Timer(_IDLE_SECONDS, self._end_if_idle)
        self._timer.daemon = True
        _idle.append(self)
        self._timer.start()
        for pool in _idle[:-_MOST_IDLE_POOLS]:
            pool._end_if_idle()

    def end(self) -> None:
        self.executor.shutdown(kill_workers=True)

    def _claim(self) -> bool:
        with _lock:
            if self not in _idle:
                return False
            _idle.remove(self)
        if self._timer:
            self._timer.cancel()
        return True

    def _end_if_idle(self) -> None:
        if self._claim():
            self.end()


_idle, _lock = list[_Pool](), threading.Lock()


@cache
def _start_trackers() -> None:
    """loky's two helper processes get this process's environment, not the workers'."""
    from multiprocessing import resource_tracker as standard_tracker

    from loky.backend import resource_tracker

    was_set = _SAFE_PATH in os.environ
    os.environ.setdefault(_SAFE_PATH, "1")
    try:
        resource_tracker.ensure_running()
        if os.name == "posix":
            standard_tracker.ensure_running()
    finally:
        if not was_set:
            del os.environ[_SAFE_PATH]


def _serve(parent: int) -> None:
    """A worker leaves Ctrl+C to the program, and ends with it at once, even if the program is killed."""
    import psutil

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            program = psutil.Process(parent)
            while program.is_running() and program.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        os._exit(1)

    # The collector would otherwise walk the dictionaries' millions of words again and again.
    gc.set_threshold(50_000, 20, 100)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.stderr is None:
        # On Windows, a program without a terminal has no output, and loky's workers fail without one.
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    atexit.register(os._exit, 0)
    threading.Thread(target=watch, daemon=True).start()


def _load(modules: tuple[str, ...]) -> None:
    for module in modules:
        import_without_pandas(module)


def _give_way(sign: Path, done: int, total: int, doing: str) -> None:
    if sign.exists():
        raise Cancelled


def _report(reports: Path, done: int, total: int, doing: str) -> None:
    # A full disk must not stop the job.
    with suppress(OSError), reports.open("a", encoding="utf-8") as file:
        file.write(f"{done} {total} {doing}\n")
