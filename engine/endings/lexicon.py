"""An emotion lexicon, ready for looking words up."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.text.form_table import FormTable
from engine.text.language import language
from store.packing import pack, unpack

POLARITY = "polarity"


@dataclass(frozen=True)
class LexiconSource:
    """Enough for a worker to load a lexicon: an imported one's packed body, or else the built-in one."""

    name: str
    language: str
    hash: str
    body: bytes = field(default=b"", compare=False, repr=False)


def _built_in_file(code: str) -> Path:
    return language(code).folder / "emotions.tsv"


@cache
def built_in(code: str) -> LexiconSource | None:
    if not _built_in_file(code).is_file():
        return None
    digest = hashlib.sha256(_built_in_file(code).read_bytes()).hexdigest()
    return LexiconSource(f"Everafter {language(code).name} (model-labelled)", code, digest)


class EmotionLexicon:
    def __init__(
        self, code: str, dimensions: list[str], words: list[str], values: NDArray[np.float32]
    ) -> None:
        self._language = language(code)
        self._rows: dict[str, int] = {}
        rows = [self._rows.setdefault(self._language.fold(word), len(self._rows)) for word in words]
        # Spellings that fold into one word pool their emotions.
        highest, lowest = np.zeros((2, len(self._rows), len(dimensions)), np.float32)
        np.maximum.at(highest, rows, values)
        np.minimum.at(lowest, rows, values)
        self.dimensions, self.values = list(dimensions), highest + lowest
        if POLARITY not in dimensions and {"positive", "negative"} <= set(dimensions):
            positive, negative = (self.values[:, dimensions.index(name)] for name in ("positive", "negative"))
            self.dimensions.append(POLARITY)
            self.values = np.column_stack([self.values, positive - negative])
        self._rows_of = FormTable(self._find)

    def _find(self, form: str) -> int:
        row = self._rows.get(self._language.fold(form))
        return self._rows.get(self._language.lemma(form), -1) if row is None else row

    def rows(self, forms: list[str]) -> NDArray[np.int32]:
        """Each form's row of `values`, or -1."""
        return self._rows_of(forms).astype(np.int32)


def read_source(paths: Sequence[Path], code: str) -> LexiconSource:
    from engine.readers.lexicon_files import read_lexicon

    read = read_lexicon(paths, code)
    values = np.array(list(read.entries.values()), np.float32)
    body = pack({"dimensions": read.dimensions, "words": list(read.entries)}, {"values": values})
    return LexiconSource(
        " + ".join(path.name for path in paths), code, hashlib.sha256(body).hexdigest(), body
    )


@lru_cache(8)
def load(source: LexiconSource) -> EmotionLexicon:
    info, arrays = unpack(source.body or read_source([_built_in_file(source.language)], source.language).body)
    return EmotionLexicon(source.language, info["dimensions"], info["words"], arrays["values"])
