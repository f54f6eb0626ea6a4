"""Word vectors: words that are used alike lie close together, so that one example teaches about many."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.resources import by_language
from engine.text.form_table import FormTable
from engine.text.language import language
from engine.text.tokens import SIGNS, Tokens, lower_case
from store.packing import pack, unpack

Rows = NDArray[np.int32]

DIMENSIONS = 128
_LARGEST_VOCABULARY = 30_000
_PIECE = 5000  # words; gensim reads no more than 10,000 at a time
_TYPED_WORD = re.compile(rf"[{SIGNS}]|[^\s{SIGNS}-]+")
_SHORTEST_PART, _SHORTEST_COMPOUND = 5, 9  # letters


class Vectors:
    """A row for each lemma, the commonest first. They know their words' forms, so need no lemmatiser."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self.key = hashlib.sha256(packed).hexdigest()[:24]
        info, self._arrays = unpack(packed)
        self.code: str = info["language"]
        self.words: list[str] = info["words"]  # each in its commonest form
        self._forms: str = info["forms"]
        self._has_compounds = by_language("language.toml").get(self.code, {}).get("compounds", False)
        self._rows_of = FormTable(self.row)
        counts = self._arrays["counts"]
        # The word's share of all words, and the share of the novels that have it.
        self.frequency: NDArray[np.float64] = counts / counts.sum()
        self.spread: NDArray[np.float64] = self._arrays["novels"] / info["novels"]

    def __reduce__(self) -> tuple[Callable[..., "Vectors"], tuple[object]]:
        """A worker has the shipped ones already, and keeps the last few that it was sent."""
        is_own = not is_shipped(self.code) or self is not shipped(self.code)
        return (_unpacked, (self.packed,)) if is_own else (shipped, (self.code,))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def values(self) -> NDArray[np.float32]:
        """Of length 1, and centred: the product of two unrelated words is near 0."""
        return _unit(self._arrays["values"].astype(np.float32))

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(self._forms.split(), self._arrays["rows"].tolist(), strict=True))

    def row(self, form: str) -> int:
        """-1 for a word that is not known. An unknown compound counts as its longest known part."""
        known = self._row_of
        if form in known:
            return known[form]
        if (word := lower_case(form)) in known:
            return known[word]
        word = language(self.code).fold(word)
        if word in known or not self._has_compounds or len(word) < _SHORTEST_COMPOUND:
            return known.get(word, -1)
        parts = (
            part for cut in range(3, len(word) - _SHORTEST_PART + 1) for part in (word[cut:], word[:-cut])
        )
        return next((known[part] for part in parts if part in known), -1)

    def rows(self, forms: Sequence[str]) -> Rows:
        return self._rows_of(forms).astype(np.int32)

    def known(self, words: Iterable[str]) -> Rows:
        """The distinct rows of the words that somebody typed. A phrase counts as its words."""
        parts = _TYPED_WORD.findall(" ".join(words))
        # Typed in haste, “braut” means the common noun rather than a rare verb.
        meanings = [{self.row(part), self.row(part[0].upper() + part[1:])} - {-1} for part in parts]
        return np.unique(np.array([min(rows) for rows in meanings if rows], np.int32))

    def native(self, words: Sequence[str]) -> list[str]:
        """Those of this language, from a list that may serve two: beside “Tod”, “Grab” is not English."""
        kept = [word for word in words if len(self.known([word]))]
        unknown = [word for word in words if word not in kept]
        for code in by_language("language.toml") if len(unknown) > 1 else ():
            if code != self.code and is_shipped(code) and len((other := shipped(code)).known(unknown)) > 1:
                kept = [word for word in kept if self._share(word) >= other._share(word)]
        return kept

    def _share(self, word: str) -> float:
        return float(self.frequency[self.known([word])].max(initial=0))

    def related(self, words: Iterable[str], count: int = 12, but: Iterable[str] = ()) -> list[str]:
        """The words that are used most like these, the closest first."""
        if not len(rows := self.known(words)):
            return []
        each = self.values @ self.values[rows].T
        # Near to one and not far from the others. Of two that are as near, the commoner is of more use.
        nearness = each.max(axis=1) + each.mean(axis=1) + 0.05 * np.log(self.spread)
        nearness[np.r_[rows, self.known(but)]] = -np.inf
        return [self.words[row] for row in np.argsort(-nearness)[:count] if np.isfinite(nearness[row])]


def vectors_file(code: str) -> Path:
    return language(code).folder / "vectors.bin"


@cache
def is_shipped(code: str) -> bool:
    return vectors_file(code).is_file()


@cache
def shipped(code: str) -> Vectors:
    return Vectors(vectors_file(code).read_bytes())


@lru_cache(4)
def _unpacked(packed: bytes) -> Vectors:
    return Vectors(packed)


class Corpus:
    """Stories as lemmas, with the counts that vectors keep."""

    def __init__(self, code: str, stories: Iterable[Tokens]) -> None:
        self.code = code
        self.stories: list[list[str]] = []
        self.forms: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self.novels: Counter[str] = Counter()
        for story in stories:
            lemmas = np.array(list(map(language(code).lemma, story.forms)), object)[story.ids].tolist()
            self.stories.append(lemmas)
            self.forms.update(dict(zip(story.forms, np.bincount(story.ids).tolist(), strict=False)))
            self.counts.update(lemmas)
            self.novels.update(set(lemmas))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """A word of one or two novels is mostly a name. A small corpus cannot afford to be so strict."""
        fewest_novels = min(3, 1 + len(self.stories) // 5)
        fewest = min(10, 2 + self.counts.total() // 500_000)
        kept = [
            (word, count)
            for word, count in self.counts.most_common()
            if count >= fewest and self.novels[word] >= fewest_novels and word.isalpha()
        ]
        return dict(kept[:_LARGEST_VOCABULARY])

    def fit(self, epochs: int) -> NDArray[np.float32]:
        """Skip-gram with a wide window and few common words, which groups words by topic."""
        from gensim.models import Word2Vec

        pieces = [story[at : at + _PIECE] for story in self.stories for at in range(0, len(story), _PIECE)]
        pieces = [pieces[at] for at in np.random.default_rng(0).permutation(len(pieces))]
        # With one thread, the same novels always give the same vectors.
        model = Word2Vec(vector_size=DIMENSIONS, sg=1, window=10, sample=1e-4, min_count=1, workers=1, seed=0)
        model.build_vocab_from_freq(self.vocabulary)
        model.train(pieces, total_examples=len(pieces), epochs=epochs)
        return model.wv[list(self.vocabulary)]

    def packed(self, fitted: NDArray[np.float32]) -> bytes:
        """What `Vectors` reads. Seven bits a number are plenty."""
        row_of, lemma_of = {word: row for row, word in enumerate(self.vocabulary)}, language(self.code).lemma
        found = [
            (form, row_of[lemma])
            for form, count in self.forms.most_common()
            if count and (lemma := lemma_of(form)) in row_of
        ]
        forms = row_of | {lower_case(form): row for form, row in reversed(found)}
        forms |= {form: row for form, row in found if form in forms}
        # Capitals matter only where they tell two words apart, as in “Liebe” and “liebe”.
        forms |= {form: row for form, row in found if forms[lower_case(form)] != row}
        commonest = {row: form for form, row in reversed(found)}
        values = _unit(fitted)
        values = _unit(values - values.mean(axis=0))
        order = sorted(forms, key=lambda form: (forms[form], form))
        info = {
            "language": self.code,
            "novels": len(self.stories),
            "words": [commonest[row] for row in row_of.values()],
            "forms": " ".join(order),
        }
        arrays = {
            "values": np.round(values * 63 / np.abs(values).max(axis=1, keepdims=True)).astype(np.int8),
            "rows": np.array([forms[form] for form in order], np.uint16),
            "counts": np.array(list(self.vocabulary.values()), np.int32),
            "novels": np.array([self.novels[word] for word in row_of], np.int32),
        }
        return pack(info, arrays)


def _unit(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return values / np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)
