"""A trained word map. Words and characters are its *terms*, numbered from the most frequent down."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.corpus import word_key
from engine.embeddings.settings import ARCHITECTURE_NAMES, AUTOMATIC, SPELLINGS, MapSettings
from engine.embeddings.sources import MapCharacter, MapNovel
from engine.embeddings.vectors import Vectors, unit_length
from engine.errors import Problem
from engine.wording import counted

# A vector that rests on fewer occurrences than this says more about its rarity than about its use.
RARE_WORD = 20
RARE_CHARACTER = 50
# The mean cosine between all terms.
_ALIKE = 0.85


@dataclass(frozen=True)
class Neighbour:
    term: int
    name: str
    cosine: float


@dataclass(frozen=True)
class Place:
    novel: MapNovel
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class WordMap:
    settings: MapSettings
    language: str
    novels: list[MapNovel]
    tokens: int
    keys: list[str]
    names: list[str]
    classes: list[str]
    characters: dict[int, MapCharacter]
    silhouette: float | None
    counts: NDArray[np.intp]
    vectors: Vectors
    tsne: Vectors
    pca: Vectors
    # The position in `novels`, and in `authors`, of the one that a term is typical of; -1 if it is shared.
    typical_novels: NDArray[np.int32]
    typical_authors: NDArray[np.int32]
    # Rows of novel position, start and end. A term's rows run from its edge to the next.
    place_rows: NDArray[np.int32]
    place_edges: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.keys)

    def prepare(self) -> None:
        """Work out now what is otherwise worked out on first use."""
        for name, member in vars(WordMap).items():
            if isinstance(member, cached_property):
                getattr(self, name)

    @cached_property
    def units(self) -> Vectors:
        return unit_length(self.vectors)

    @property
    def unreviewed(self) -> list[MapNovel]:
        """The novels whose characters rest on proposed names."""
        return [novel for novel in self.novels if novel.proposed]

    @cached_property
    def terms_by_key(self) -> dict[str, int]:
        return {key: term for term, key in enumerate(self.keys)}

    @cached_property
    def is_character(self) -> NDArray[np.bool_]:
        return np.isin(np.arange(len(self)), list(self.characters))

    @cached_property
    def is_rare(self) -> NDArray[np.bool_]:
        return self.counts < np.where(self.is_character, RARE_CHARACTER, RARE_WORD)

    @cached_property
    def is_undertrained(self) -> bool:
        """Whether the vectors still point much the same way, as all do early in training."""
        centre = self.units.mean(0)
        return float(centre @ centre) > _ALIKE and self.advised_epochs > self.settings.epochs

    @property
    def advised_epochs(self) -> int:
        return replace(self.settings, epochs=AUTOMATIC).suited_to(self.tokens).epochs

    @cached_property
    def labels(self) -> list[str]:
        """The names, with a word of the title for characters who share theirs: `Holmes (Hound)`."""
        labels, namesakes = list(self.names), Counter(self.names[term] for term in self.characters)
        for term in self.characters:
            if namesakes[labels[term]] > 1 and len(novels := self.novels_of(term)) == 1:
                words = novels[0].title.split()
                labels[term] += f" ({next((word for word in words if len(word) > 3), novels[0].title)})"
        return labels

    @cached_property
    def traits(self) -> list[str]:
        """The project's own fields that tell some of the characters from others."""
        names = sorted({name for character in self.characters.values() for name in character.traits})
        values = {name: {one.traits.get(name) for one in self.characters.values()} for name in names}
        return [name for name in names if len(values[name]) > 1]

    @cached_property
    def authors(self) -> list[str]:
        return authors_of(self.novels)

    @cached_property
    def _cosines(self) -> Callable[[int], Vectors]:
        """Of a term with all. The last are kept, since a selection asks for several lists of neighbours."""
        units = self.units
        return lru_cache(1)(lambda term: units @ units[term])

    @cached_property
    def _novels_by_id(self) -> dict[int, MapNovel]:
        return {novel.id: novel for novel in self.novels}

    @cached_property
    def _folded_names(self) -> list[str]:
        """A character's has its aliases too, so that `Lizzy` finds Elizabeth."""
        names = list(self.names)
        for term, character in self.characters.items():
            names[term] = " ".join([character.name, *character.aliases])
        return [name.casefold().replace("’", "'") for name in names]

    def key_of(self, word: str) -> str:
        return word_key(self.language, self.settings.spelling)(word)

    def novels_of(self, term: int) -> list[MapNovel]:
        """The novels of a character; none for a word."""
        ids = self.characters[term].novels if term in self.characters else ()
        return [self._novels_by_id[novel] for novel in ids]

    def full_name(self, term: int) -> str:
        """A word, or a character with its novel: `Sherlock Holmes (A Study in Scarlet)`."""
        novels = self.novels_of(term)
        where = novels[0].title if len(novels) == 1 else f"{len(novels)} novels"
        return f"{self.names[term]} ({where})" if novels else self.names[term]

    def search(self, text: str, limit: int = 50) -> list[int]:
        """The terms that contain the text: whole names and words first, then by frequency."""
        wanted = " ".join(text.split()).casefold().replace("’", "'")
        if not wanted:
            return []
        key = self.key_of(text.strip())
        ranks = {
            term: (f" {wanted} " not in f" {name} ") + (f" {wanted}" not in f" {name}")
            for term, name in enumerate(self._folded_names)
            if wanted in name
        }
        if wanted.endswith(")"):
            ranks |= {term: 0 for term in self.characters if self.full_name(term).casefold() == wanted}
        if key in self.terms_by_key:
            ranks[self.terms_by_key[key]] = 0
        return sorted(ranks, key=lambda term: (ranks[term], term))[:limit]

    def term(self, name: str) -> int:
        """The term for a word in any spelling, or for a character's name, full name or alias."""
        named = [term for term in self.characters if name in (self.names[term], self.full_name(term))]
        if not named and name[:1].isupper():
            named = [term for term, character in self.characters.items() if name in character.aliases]
        if len(named) > 1:
            raise Problem(f"“{name}” may be {' or '.join(map(self.full_name, named))}. Give one of these.")
        key = self.key_of(name)
        if not named and key not in self.terms_by_key:
            raise Problem(
                f"“{name}” is not on this map. Check the spelling, or train a map with rarer words."
            )
        return named[0] if named else self.terms_by_key[key]

    def neighbours(self, term: int | str, count: int = 10, characters: bool = False) -> list[Neighbour]:
        """The nearest words, or the nearest characters, by cosine in the full space."""
        term = self.term(term) if isinstance(term, str) else term
        cosines = self._cosines(term)
        others = np.flatnonzero((self.is_character == characters) & (np.arange(len(self)) != term))
        best = others[np.argsort(-cosines[others])[:count]].tolist()
        return [Neighbour(other, self.full_name(other), float(cosines[other])) for other in best]

    def places(self, term: int | str) -> list[Place]:
        """Where a term occurs; of a frequent one, a sample spread evenly over the novels."""
        term = self.term(term) if isinstance(term, str) else term
        rows = self.place_rows[self.place_edges[term] : self.place_edges[term + 1]]
        return [Place(self.novels[novel], start, end) for novel, start, end in rows.tolist()]

    @property
    def contents(self) -> str:
        words, characters = len(self) - len(self.characters), len(self.characters)
        return (
            f"{counted(words, 'word')} and {counted(characters, 'character')} "
            f"from {counted(len(self.novels), 'novel')}"
        )

    @property
    def description(self) -> str:
        """What a reader needs to cite the map."""
        settings = self.settings
        parts = [
            self.contents,
            f"{ARCHITECTURE_NAMES[settings.architecture]}, window {settings.window} ({settings.short_name})",
            f"words used at least {counted(settings.min_count, 'time')}",
            counted(settings.epochs, "epoch"),
            *(
                f"{name.replace('_', ' ')} {getattr(settings, name)}"
                for name in ("dimensions", "negative", "sample", "learning_rate", "perplexity")
                if getattr(settings, name) != getattr(MapSettings, name)
            ),
            f"seed {settings.seed}" + (", repeatable" if settings.repeatable else ""),
            SPELLINGS[settings.spelling].lower(),
            "marked pronouns count" if settings.pronouns else "",
            "linked figures" if settings.link_figures else "",
            "" if self.silhouette is None else f"silhouette {self.silhouette:.3f} by cosine",
        ]
        return " · ".join(filter(None, parts))

    def summary(self) -> dict[str, Any]:
        return {
            "words": len(self) - len(self.characters),
            "characters": len(self.characters),
            "silhouette": self.silhouette,
            "distance": "cosine",
            "language": self.language,
            "novels": len(self.novels),
            "tokens": self.tokens,
            "proposed_casts": [novel.title for novel in self.unreviewed],
            "settings": asdict(self.settings),
        }

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """Whatever is not an array goes into one more, as JSON."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
        rest = {name: value for name, value in values.items() if name not in arrays}
        return arrays | {"json": np.frombuffer(json.dumps(rest, default=asdict).encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "WordMap":
        values: dict[str, Any] = dict(arrays)
        values |= json.loads(values.pop("json").tobytes())
        values["settings"] = MapSettings(**values["settings"])
        values["novels"] = [MapNovel(**novel) for novel in values["novels"]]
        values["characters"] = {
            int(term): MapCharacter(
                **character | {name: tuple(character[name]) for name in ("novels", "aliases")}
            )
            for term, character in values["characters"].items()
        }
        return cls(**values)


def authors_of(novels: list[MapNovel]) -> list[str]:
    return list(dict.fromkeys(novel.author for novel in novels))
