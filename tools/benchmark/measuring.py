"""Time and memory, and how they are written."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import psutil

Figures = Iterator[tuple[str, str]]  # what was measured, and the result with its unit

counts_processor_time = False


def clock() -> float:
    if not counts_processor_time:
        return time.perf_counter()
    me = psutil.Process()
    total = time.process_time() + sum(me.cpu_times()[2:4])
    for child in me.children(recursive=True):
        with suppress(psutil.Error):
            total += sum(child.cpu_times()[:4])
    return total


def seconds(work: Callable[[], object]) -> float:
    start = clock()
    work()
    return clock() - start


def in_seconds(took: float) -> str:
    return f"{took:.{2 if took < 1 else 1 if took < 100 else 0}f} s"


def in_ms(took: float) -> str:
    return f"{1000 * took:,.0f} ms"


def median_and_slowest(times: Sequence[float]) -> str:
    return f"{1000 * statistics.median(times):,.0f} ({1000 * max(times):,.0f}) ms"


class PeakMemory:
    """The most that this process and all its children held at once, inside the block."""

    def __init__(self, count_self: bool = True) -> None:
        self._bytes, self._count_self = 0, count_self
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def __str__(self) -> str:
        return f"{self._bytes / 1e6:,.0f} MB"

    def _watch(self) -> None:
        me = psutil.Process()
        while not self._stop.wait(0.25):
            with suppress(psutil.Error):
                processes = me.children(recursive=True) + [me] * self._count_self
                self._bytes = max(self._bytes, sum(each.memory_info().rss for each in processes))

    def __enter__(self) -> "PeakMemory":
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._watcher.join()
