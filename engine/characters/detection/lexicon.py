"""The titles, given names and other words that a language's `names.toml` lists."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from engine.characters.words import can_find
from engine.errors import Problem
from engine.text.language import REMEMBERED_FORMS, language

FEMALE, MALE = "female", "male"


@dataclass(frozen=True)
class Title:
    """`kind` is plain (Mr.), married, unmarried, young (Master), knight (Sir), noble, rank or kin."""

    word: str
    kind: str
    gender: str

    @property
    def is_address(self) -> bool:
        """Whether this is a form of address that is hardly ever anything else."""
        return self.kind in ("plain", "married", "unmarried")


class Lexicon:
    def __init__(self, data: dict[str, Any]) -> None:
        def words(key: str) -> frozenset[str]:
            return frozenset(data[key].split())

        def endings(key: str) -> tuple[str, ...]:
            return tuple(data[key].split())

        self.capitals_mark_names: bool = data["capitals_mark_names"]
        self.nobles_keep_titles: bool = data["nobles_keep_titles"]
        self.family_article: str = data["family_article"]
        self.determiners = words("determiners")
        self.place_prepositions = words("place_prepositions")
        self.before_families, self.after_families = words("before_families"), words("after_families")
        self.side_kin = words("side_kin")
        self.articles = words("articles")
        self.definite_articles = words("definite_articles")
        self.personal_adjectives = words("personal_adjectives")
        self.surnames = words("surnames")
        self.conjunctions = words("conjunctions")
        self.weak_particles = words("weak_particles")
        self.estate_particles = words("estate_particles")
        self.particles = words("particles") | self.weak_particles | self.estate_particles
        self.leading_particles = words("leading_particles")
        self.abbreviations = words("abbreviations")
        self.epithets = words("epithets")
        self.speech_verbs = words("speech_verbs")
        self.function_words = words("function_words")
        self.after_verbs = words("after_verbs")
        self.thing_words = words("thing_words")
        self.not_people = words("not_people")
        self.well_known = words("well_known")

        self.inflections = ("", *endings("inflections"))
        self._noun_endings = tuple(end + more for end in endings("noun_endings") for more in self.inflections)
        self.title_surnames = words("title_surnames")
        self.lower_case_titles = words("lower_case_titles")
        self.plural_endings = endings("plural_endings")
        self.case_endings = [ending.partition("/")[::2] for ending in endings("case_endings")]
        self.pet_endings = endings("pet_endings")
        self.diminutives = endings("diminutives")
        self._respellings = [pair.split("/") for pair in endings("respellings")]
        genders = (FEMALE, MALE)
        self.gender_endings = {gender: endings(f"{gender}_endings") for gender in genders}
        self.pronouns = {word: gender for gender in genders for word in words(f"{gender}_pronouns")}
        self.given_names = {word: gender for gender in genders for word in words(f"{gender}_names")}
        self._compound_title = re.compile(data["compound_titles"].strip() or "(?!)")
        self._titles = {
            spelling: Title(spellings.split("/")[0], kind, gender if gender in genders else "")
            for kind, by_gender in data["titles"].items()
            for gender, titles in by_gender.items()
            for spellings in titles.split()
            for spelling in spellings.split("/")
        }
        self._variants: defaultdict[str, set[str]] = defaultdict(set)
        self._formal: defaultdict[str, set[str]] = defaultdict(set)
        for line in data["nicknames"].strip().splitlines():
            formal, *short = line.split()
            for name in formal.split("/"):
                self._variants[name].update(short)
            for name in short:
                self._formal[name].add(formal)
                self._variants[name].update(formal.split("/"))
        self.title = lru_cache(REMEMBERED_FORMS)(self._title)

    def _title(self, word: str) -> Title | None:
        if word in self._titles or word in self.given_names or not self._compound_title.fullmatch(word):
            return self._titles.get(word)
        return Title(word, "rank", "")

    def has_noun_ending(self, word: str) -> bool:
        return len(word) > 5 and word.endswith(self._noun_endings)

    def uninflected(self, word: str) -> list[str]:
        """The names of which a word could be a case: `Annens` may come from `Anna`."""
        if word in self.given_names:
            return []
        stems = [word.removesuffix(end) + lost for end, lost in self.case_endings if word.endswith(end)]
        return [stem for stem in stems if len(stem) > 2]

    def respelt(self, name: str) -> str:
        name += "$"
        for old, new in self._respellings:
            name = name.replace(old, new)
        return name

    def nicknames(self, given_names: set[str]) -> set[str]:
        """The short forms of full names, and the full forms of short ones."""
        return {variant for name in given_names for variant in self._variants.get(name, ())}

    def is_nickname(self, one: str, other: str) -> bool:
        """Whether two given names may be one person's: Lizzy and Elizabeth, or Lizzy and Eliza."""
        return other in self._variants.get(one, ()) or not self._formal.get(one, set()).isdisjoint(
            self._formal.get(other, ())
        )


@cache
def lexicon(code: str) -> Lexicon:
    if not can_find(code):
        raise Problem(
            f"Everafter cannot propose names in this novel's language ({language(code).name}). "
            "Correct the language if it is wrong, or select the names in the text and mark them."
        )
    return Lexicon(tomllib.loads((language(code).folder / "names.toml").read_text("utf-8")))
