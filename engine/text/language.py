"""What differs between languages. A language is a folder of data in `resources/`."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.errors import Problem
from engine.resources import RESOURCES, by_language
from engine.text.table_words import meanings, plain
from engine.text.tokens import LINE_END, PUNCTUATION, STOP, Tokens, lower_case

# ISO 639's code for a language that could not be told.
UNDETERMINED = "und"
REMEMBERED_FORMS = 500_000


def _lower(form: str) -> str:
    return lower_case(unicodedata.normalize("NFC", form))


def is_known(code: str) -> bool:
    return code not in ("", UNDETERMINED)


def _name_of(code: str) -> str:
    listed = by_language("tables.toml")["en"]["languages"].get(code)
    return listed.partition(",")[0].title() if listed else code if is_known(code) else "Unknown language"


class Language:
    """A language without a folder works too: it has no negators, abbreviations or old spellings."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.folder = RESOURCES / (code if code.isalpha() else "no language")
        file = self.folder / "language.toml"
        data = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
        self.name: str = data.get("name") or _name_of(code)
        self.negators = frozenset(data.get("negators", "").split())
        self.abbreviations = frozenset(data.get("abbreviations", "").split())
        self._clitic = re.compile(data.get("clitic", "$"))
        self._respellings = [(re.compile(old), new) for old, new in data.get("respellings", [])]
        # Most words need no respelling, and one search tells that faster than all the rules.
        self._is_old = re.compile("|".join(old.pattern for old, _ in self._respellings)).search
        self.capital_nouns: bool = data.get("capital_nouns", False)
        self.lemma = lru_cache(REMEMBERED_FORMS)(self._lemma)
        self.fold = lru_cache(REMEMBERED_FORMS)(self._fold)

    def _respell(self, word: str) -> str:
        for old, new in self._respellings if self._is_old(word) else ():
            word = old.sub(new, word)
        return word

    def _fold(self, form: str) -> str:
        """A key that a word's spellings share, whatever their case or age: `THÜR` and `Tür`."""
        return self._respell(_lower(form)).casefold()

    def knows(self, word: str) -> bool:
        """Whether the dictionary has this form."""
        lookup = _dictionary(self.code)
        return bool(lookup and lookup(word, self.code))

    def _lemma(self, form: str) -> str:
        """The folded dictionary form: `Thränen` gives `träne`."""
        word = self._clitic.sub("", _lower(form)) or form
        capital = self.capital_nouns and form[0].isupper()
        if lookup := _dictionary(self.code):
            known = lookup(word.capitalize() if capital else word, self.code)
            if known is None and (modern := self._respell(word)) != word:
                known = lookup(modern.capitalize() if capital else modern, self.code)
            word = known or word
        return self.fold(word)

    def negating(self, forms: list[str]) -> NDArray[np.bool_]:
        lowered = lower_case(" ".join(forms)).split(" ")
        return np.fromiter(map(self.negators.__contains__, lowered), bool, len(forms))

    def pauses(self, tokens: Tokens) -> NDArray[np.uint8]:
        """The words' pauses, less the full stops of abbreviations and initials.

        A sentence ends where the result is at least STOP.
        """
        pauses, stops = tokens.pauses.copy(), np.flatnonzero(tokens.pauses[:-1] == STOP)
        goes_on = tokens.passing(lambda form: form[0].islower(), stops + 1)
        pauses[stops[goes_on]] = PUNCTUATION
        pauses[stops[tokens.passing(self._is_shortened, stops)]] = 0
        pauses[-1:] = LINE_END
        return pauses

    def _is_shortened(self, form: str) -> bool:
        return form.lower() in self.abbreviations or (len(form) == 1 and form.isupper() and form != "I")


def checked_code(given: str) -> str:
    """Common languages may also be given by name, or by their three-letter codes."""
    code = meanings("languages").get(plain(given), given.strip().lower())
    if not re.fullmatch("[a-z]{2,3}", code):
        raise Problem(f"“{given}” is not a language code. Give one such as en, de or fr.")
    return code


@cache
def language(code: str) -> Language:
    return Language(code)


@cache
def _dictionary(code: str) -> Callable[[str, str], str | None] | None:
    """Look-up alone: simplemma's guesses at unknown words are slow, and turn names into words."""
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return DictionaryLookupStrategy().get_lemma if code in SUPPORTED_LANGUAGES else None
