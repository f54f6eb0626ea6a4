"""A language model in a process of its own, which Cancel ends at once and which frees the memory after."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import psutil

from engine.errors import Problem
from engine.jobs import Workers, cores
from engine.reading.excerpts import Excerpt, Judged, judge
from engine.reading.prompts import Prompt
from engine.reading.sources import Source, first_line, gigabytes

if TYPE_CHECKING:
    from engine.reading.runtime import LanguageModel

# Between a processor with AVX-512 and one with only AVX2, which is several times slower.
_CORE_SECONDS_A_BYTE = 4e-9
_MEMORY_A_BYTE, _MEMORY_BESIDES = 0.7, 0.8e9


def seconds_a_reading(source: Source) -> float:
    return 1 + _CORE_SECONDS_A_BYTE * source.size / cores()


def check_memory(source: Source) -> None:
    needed, free = _MEMORY_A_BYTE * source.size + _MEMORY_BESIDES, psutil.virtual_memory().available
    if free < needed:
        raise Problem(
            f"There is too little memory for {source.name}: it needs {gigabytes(needed)}, and "
            f"{gigabytes(free)} are free. Close other programs, or choose a smaller model."
        )


class Reader:
    def __init__(self, source: Source, report: Callable[[], None]) -> None:
        """`report` is called while the model works, and may cancel."""
        self._source, self._worker = source, Workers(lambda *_: report(), shared=False)

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()

    def load(self) -> None:
        self._worker.finish(self._worker.submit(_load, self._source, cores()))

    def judge(self, excerpts: list[Excerpt], asked: list[Prompt]) -> list[Judged]:
        return self._worker.finish(self._worker.submit(_judge, self._source, excerpts, asked))


def _load(source: Source, threads: int) -> None:
    # Labelling comes first.
    with suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    # PyTorch would keep a routine for each length of text that it has met, at a gigabyte in all.
    os.environ.update(ONEDNN_PRIMITIVE_CACHE_CAPACITY="32", LRU_CACHE_CAPACITY="32")
    try:
        import torch
        import transformers  # noqa: F401
    except (ImportError, OSError) as error:
        raise Problem(f"The libraries for close reading do not start ({first_line(error)}).") from None
    torch.set_num_threads(threads)
    # A model that cannot answer should say so before any novel is prepared.
    _judge(source, [Excerpt(0, "The end.")], [Prompt("", "Yes or no?", "", (("Yes",), ("No",)))])


@cache
def _model(source: Source) -> LanguageModel:
    from engine.reading.runtime import LanguageModel

    return LanguageModel(source.folder)


def _judge(source: Source, excerpts: list[Excerpt], asked: list[Prompt]) -> list[Judged]:
    try:
        return judge(_model(source), excerpts, asked)
    except Exception as error:  # each of the library's hundreds of architectures fails in its own way
        if isinstance(error, MemoryError) or "memory" in str(error).lower():
            raise MemoryError from None
        raise Problem(
            f"{source.name} cannot be used: {first_line(error)}. "
            "Choose an instruction-tuned model that writes text."
        ) from None
