"""The passages of many novels, with the terms of each: a few hundred bytes a passage."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.library.novel import Novel
from engine.passages.labels import Span, is_same_passage, position
from engine.passages.terms import TERMS, Terms
from store.packing import Arrays

_ONES = np.ones(1 << 20, np.float32)


class NovelPassages:
    """One novel's, as `engine.passages.terms.describe` made them."""

    def __init__(self, arrays: Arrays) -> None:
        self.starts, self.ends = arrays["spans"].T
        self.lengths = arrays["lengths"]
        self._terms, self._bounds = arrays["terms"], arrays["bounds"]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def matrix(self) -> csr_array:
        """A row for each passage, with a 1 for each of its terms. All novels share those ones."""
        count = len(self._terms)
        ones = _ONES[:count] if count <= len(_ONES) else np.ones(count, np.float32)
        made = csr_array((len(self), TERMS), dtype=np.float32)
        made.data, made.indices, made.indptr = ones, self._terms, self._bounds  # the constructor would copy
        return made

    def terms(self, passage: int) -> NDArray[np.int32]:
        return self._terms[self._bounds[passage] : self._bounds[passage + 1]]

    def meant_by(self, span: Span) -> list[int]:
        """The passages that are the same as a span, by the rule of `is_same_passage`."""
        near = range(self.ends.searchsorted(span[0], "right"), self.starts.searchsorted(span[1]))
        return [at for at in near if is_same_passage((int(self.starts[at]), int(self.ends[at])), span)]


class Index:
    """Numbers the passages of all its novels in a row. It never changes, so any thread may read it."""

    def __init__(
        self, key: str, novels: Sequence[Novel], parts: Sequence[NovelPassages], terms: dict[str, Terms]
    ) -> None:
        self.key, self.novels, self.parts, self.terms = key, novels, parts, terms
        self.firsts = np.cumsum([0, *map(len, parts)])
        self.place_of = {novel.id: place for place, novel in enumerate(novels)}

    def __len__(self) -> int:
        return int(self.firsts[-1])

    def __iter__(self) -> Iterator[tuple[Novel, NovelPassages, slice]]:
        return ((novel, self.parts[at], self.numbers(at)) for at, novel in enumerate(self.novels))

    def numbers(self, place: int) -> slice:
        return slice(int(self.firsts[place]), int(self.firsts[place + 1]))

    def locate(self, number: int) -> tuple[int, int]:
        """The place of a passage's novel, and its own place in that novel."""
        place = int(self.firsts.searchsorted(number, "right")) - 1
        return place, number - int(self.firsts[place])

    def languages_of(self, numbers: NDArray[np.intp]) -> NDArray[np.str_]:
        codes = np.array([novel.language for novel in self.novels], str)
        return codes[self.firsts.searchsorted(numbers, "right") - 1]

    def joined(self, arrays: Sequence[NDArray[Any]], dtype: type) -> NDArray[Any]:
        return np.concatenate([np.zeros(0, dtype), *arrays], dtype=dtype)

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        """How far into its story the middle of each passage is, from 0 to 1."""
        middles = [position(novel, (part.starts + part.ends) // 2) for novel, part, _ in self]
        return self.joined(middles, np.float32)

    def within(self, novels: Sequence[int] | None, part: tuple[float, float]) -> NDArray[np.bool_]:
        chosen = np.isin([novel.id for novel in self.novels], novels or [], invert=novels is None)
        inside = np.repeat(chosen, np.diff(self.firsts))
        return inside if part == (0, 1) else inside & (self.positions >= part[0]) & (self.positions < part[1])
