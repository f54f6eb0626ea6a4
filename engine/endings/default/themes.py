"""The lexicon of endings: words and phrases of death, parting, marriage, reunion and so on."""

import sys
import tomllib
from array import array
from collections import defaultdict
from enum import Flag, auto
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.text.form_table import FormTable
from engine.text.language import language
from engine.text.tokens import SPACE

UNHAPPY = (
    *("death", "burial", "violence", "grief", "parting", "ruin"),
    *("solitude", "resignation", "dread", "gloom", "afterlife"),
)
HAPPY = (
    *("marriage", "love", "family", "reunion", "prosperity"),
    *("joy", "cheer", "gratitude", "future", "epilogue"),
)
THEMES = UNHAPPY + HAPPY
SIGNS = np.array([-1] * len(UNHAPPY) + [1] * len(HAPPY))

Entry = tuple[int, int]  # a place in THEMES, and a strength from 1 to 3
NEUTRAL: Entry = (0, 0)
_SHORTEST_STEM = 3
_RECORD = np.dtype([(name, np.short) for name in ("theme", "strength", "roles", "number")])


class Role(Flag):
    """The lists of words that change how other words are read."""

    NEGATORS = auto()
    CONDITIONALS = auto()
    DETERMINERS = auto()
    NOT_NAMES = auto()

    def among(self, records: NDArray[np.void]) -> NDArray[np.bool_]:
        return records["roles"] & self.value > 0


def lexicon_file(code: str) -> Path:
    return language(code).folder / "ending-lexicon.toml"


class EndingLexicon:
    def __init__(self, code: str) -> None:
        self._language = language(code)
        self._words: dict[tuple[str, bool], Entry] = {}  # by folded spelling, and whether capitalised
        self._stems: dict[str, Entry] = {}
        self._numbers: dict[str, int] = {}  # of the words that occur in phrases, from 1
        self._phrases: dict[tuple[int, ...], Entry] = {}
        data = tomllib.loads(lexicon_file(code).read_text("utf-8"))
        for place, theme in enumerate(THEMES):
            for strength, entries in data["happy" if theme in HAPPY else "unhappy"][theme].items():
                self._add(entries, (place, int(strength)))
        lists = data["shifters"] | {"negators": " ".join(self._language.negators)}
        self._add(lists["neutral"], NEUTRAL)
        self._roles: defaultdict[str, int] = defaultdict(int)
        for role in Role:
            for word in lists[str(role.name).lower()].split():
                self._roles[self._language.fold(word)] |= role.value
        self._opens_phrase = np.zeros((len(self._numbers) + 1,) * 2, bool)
        self._opens_phrase[*zip(*(phrase[:2] for phrase in self._phrases), strict=True)] = True
        self._longest = max(map(len, self._phrases))
        self._packed = FormTable(self._pack)

    def _add(self, written: str, entry: Entry) -> None:
        for word in written.split():
            folded = self._language.fold(word)
            if "_" in word:
                choices = (map(self._number, part.split("|")) for part in word.split("_"))
                self._phrases |= dict.fromkeys(product(*choices), entry)
            elif word.endswith("*"):
                self._stems[folded[:-1]] = entry
            else:
                self._words[folded, word[0].isupper()] = entry
                self._words.setdefault((folded, not word[0].isupper()), entry)

    def _number(self, word: str) -> int:
        return self._numbers.setdefault(self._language.fold(word), len(self._numbers) + 1)

    def _pack(self, form: str) -> int:
        """A record's eight bytes as one number."""
        folded, capitalised = self._language.fold(form), form[0].isupper()
        stems = (folded[:length] for length in range(len(folded), _SHORTEST_STEM - 1, -1))
        entry = (
            self._words.get((folded, capitalised))
            or self._words.get((self._language.lemma(form), capitalised))
            or next((self._stems[stem] for stem in stems if stem in self._stems), NEUTRAL)
        )
        record = array("h", (*entry, self._roles.get(folded, 0), self._numbers.get(folded, 0)))
        return int.from_bytes(record, sys.byteorder, signed=True)

    def look_up(self, forms: list[str]) -> NDArray[np.void]:
        """Each form's `theme`, `strength` and `roles`, and its `number` if it occurs in phrases."""
        return self._packed(forms).view(_RECORD)

    def phrases(self, numbers: NDArray[np.short], pauses: NDArray[np.uint8]) -> list[tuple[int, int, Entry]]:
        """Each phrase's first word, the word after its last, and its entry. The longest match wins."""
        joined = pauses == SPACE
        words, is_joined = numbers.tolist(), joined.tolist()
        found, free = [], 0
        for first in np.flatnonzero(self._opens_phrase[numbers[:-1], numbers[1:]] & joined[:-1]).tolist():
            for end in range(min(first + self._longest, len(words)), first + 1, -1):
                entry = self._phrases.get(tuple(words[first:end]))
                if entry and first >= free and all(is_joined[first : end - 1]):
                    found.append((first, end, entry))
                    free = end
        return found


@cache
def ending_lexicon(code: str) -> EndingLexicon:
    return EndingLexicon(code)
