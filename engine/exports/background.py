"""Let a second core write the marked texts while the export goes on with the other files."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.jobs import result_of, start_workers

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

# For fewer, starting a process takes longer than it saves.
FEWEST_NOVELS = 20
_MOST_WAITING = 16


def _append(path: Path, render: Callable[..., bytes], *inputs: Any) -> None:
    with path.open("ab") as file:
        file.write(render(*inputs))


class Background:
    def __init__(self) -> None:
        self._is_worth_it = False
        self._worker: ProcessPoolExecutor | None = None
        self._waiting = deque[Future[None]]()

    @contextmanager
    def working(self, novels: int) -> Iterator[None]:
        """At the block's end, all is written."""
        self._is_worth_it = novels >= FEWEST_NOVELS
        try:
            yield
            self.wait()
        finally:
            if self._worker:
                self._worker.shutdown(kill_workers=True)

    def append(self, path: Path, render: Callable[..., bytes], *inputs: Any) -> None:
        """Add `render(*inputs)` to the file, after all that was appended before."""
        if not self._is_worth_it:
            _append(path, render, *inputs)
            return
        self._worker = self._worker or start_workers(1)
        self._waiting.append(self._worker.submit(_append, path, render, *inputs))
        self.wait(_MOST_WAITING)

    def wait(self, until_left: int = 0) -> None:
        while len(self._waiting) > until_left:
            result_of(self._waiting.popleft())
