"""Join titles, initials, particles and capitalised words into the phrases that may be names."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.lexicon import Lexicon, Title
from engine.characters.detection.names import Name, parse_name
from engine.characters.detection.words import NameWords, Words
from engine.text.scans import whole_words
from engine.text.tokens import code_points, lower_case

_MOST_WORDS = 12
_FAMILIAR = 10
# A surname that is plainly the family's so often, and in such a share of its bare uses, mostly means it.
_FEWEST_FOR_A_CLAN, _SHARE_FOR_A_CLAN = 5, 0.25


@dataclass(slots=True)
class Candidate:
    """`first` and `last` index the story's words; `start` and `end` are offsets in the text."""

    first: int
    last: int
    start: int
    end: int
    spelling: str
    name: Name


def find_candidates(words: Words, parts: NameWords) -> list[Candidate]:
    joiner = _Joiner(words, parts)
    names: dict[str, Name] = {}
    candidates = []
    for run in joiner.runs():
        for phrase in joiner.phrases(run):
            start, end = words.starts.item(phrase[0]), words.ends.item(phrase[-1])
            spelling = " ".join(whole_words(words.text[start:end]).split())
            if spelling not in names:
                names[spelling] = parse_name(spelling, words.lexicon)
            if names[spelling].words or words.lexicon.capitals_mark_names:
                candidates.append(Candidate(phrase[0], phrase[-1], start, end, spelling, names[spelling]))
    # In a novel with a Mr. King, a `King` without an article is he.
    surnames = {name.words[-1] for name in names.values() if name.words} & words.lexicon.title_surnames
    for candidate in candidates:
        word = candidate.spelling.lower()
        if word in surnames and words.key(candidate.first - 1) not in words.lexicon.articles:
            candidate.name = Name(None, (word,))
    return candidates


class _Joiner:
    def __init__(self, words: Words, parts: NameWords) -> None:
        self.words, self.parts, self.lexicon = words, parts, words.lexicon
        self.letters = words.capital & (words.ends - words.starts == 1) & ~words.among(["i"])
        # A letter that keeps speaking, as in `sagte K.`, is a whole name.
        alone = self.letters & ~np.roll(parts.possible, -1)
        speaking = words.count(words.after(words.among(self.lexicon.speech_verbs)) & alone)
        self.letters &= (speaking < np.maximum(5, words.count(self.letters) / 20))[words.ids] | parts.titles
        self.carries_name = words.capital & ~self.letters & (parts.possible | parts.titles)
        self.particles = words.among(self.lexicon.particles)
        self.epithets = words.among(self.lexicon.epithets)
        marked = np.flatnonzero(
            (words.capital & ~words.opening)[:-1] & words.capital[1:] & words.follows_on[1:]
        )
        self.pairs = Counter(zip(words.ids[marked].tolist(), words.ids[marked + 1].tolist(), strict=True))
        titled = words.after(parts.titles & ~words.determined)
        after_given = words.after(words.among(self.lexicon.given_names))
        self.as_surname = words.count(titled | after_given | words.after(titled & self.particles))
        self.estates = {particle: self._estates(particle) for particle in self.lexicon.weak_particles}

    def _estates(self, particle: str) -> NDArray[np.bool_]:
        """For each key, whether it ends a name after this everyday particle: `Herr von Stein`."""
        words, parts = self.words, self.parts
        places, capitals = words.among([particle]), words.count(words.capital)
        titled = words.count(words.after(words.after(parts.titles & ~words.determined) & places))
        named = words.count(words.after(words.after(parts.possible | parts.titles) & places))
        return (titled > parts.everyday * capitals / 10) | (named >= np.maximum(2, 0.3 * capitals))

    def title(self, word: int) -> Title | None:
        return self.lexicon.title(self.words.key(word)) if self.parts.titles[word] else None

    def runs(self) -> list[list[int]]:
        """Unbroken rows of words that can be in a name."""
        named = self.parts.possible | self.parts.titles | self.letters
        links = self.particles & (np.roll(named, -1) | np.roll(self.particles, -1) & np.roll(named, -2))

        # `Stow-on-the-Wold` is one word.
        codes = code_points(f" {self.words.text}  ")
        inner = (codes[self.words.starts] == ord("-")) & (codes[self.words.ends + 1] == ord("-"))
        links |= inner & (self.words.after(named) | np.roll(named, -1)) & ~self.words.capital
        runs: list[list[int]] = []
        for word in np.flatnonzero(named | links).tolist():
            if runs and runs[-1][-1] == word - 1 and self._is_tied_to_next(word - 1):
                runs[-1].append(word)
            else:
                runs.append([word])
        return runs

    def _is_tied_to_next(self, word: int) -> bool:
        gap = self.words.gap(word)
        if gap in (" ", "-"):
            return True
        if gap[:1] == "." and (self.letters[word] or self.words.key(word) in self.lexicon.abbreviations):
            gap = gap[1:] or " "
        if not gap.isspace() or "\n" not in gap:
            return gap.isspace()
        # A line end that was not taken for wrapping may still fall inside a name.
        is_unfinished = self.words.marked[word] and self.words.key(word) in self.lexicon.given_names
        is_known = self.pairs[self.words.ids[word], self.words.ids[word + 1]] > 0
        return gap.count("\n") == 1 and bool(self.parts.titles[word] or is_unfinished or is_known)

    def phrases(self, run: list[int]) -> list[list[int]]:
        phrases = [[run[0]]]
        for before, word in pairwise(run):
            if len(phrases[-1]) < _MOST_WORDS and self._continues(phrases[-1], before, word, word == run[-1]):
                phrases[-1].append(word)
            elif not self._is_stray_opener(phrases[-1]):
                phrases.append([word])
            else:
                phrases[-1] = [word]
        return [phrase for phrase in map(self._trimmed, phrases) if phrase]

    def _continues(self, phrase: list[int], before: int, word: int, is_last: bool) -> bool:
        key, titles = self.words.key(word), self.parts.titles
        if self.words.gap(before) == "-":
            return True
        if self.particles[word] and not is_last:
            return self._particle_joins(before, word)
        if titles[word] and not self.letters[word]:
            is_surname = is_last and key in self.lexicon.title_surnames and not self._is_stray_opener(phrase)
            # In `die Tochter Frau Veys` the name begins at `Frau`.
            kinds = [title.kind if (title := self.title(each)) else "" for each in (before, word)]
            is_another = kinds[0] == "kin" and kinds[1] in ("plain", "married", "unmarried")
            return is_surname or (bool(titles[phrase].all()) and not is_another)
        if title := self.title(before):
            return title.kind != "kin" or self._is_relative(title, word)
        if self.particles[before] or self.letters[before]:
            return True
        return not self._is_stray_opener(phrase) and not self._are_two_names(phrase, before, word)

    def _stem(self, word: int) -> str:
        """The name of which a word is an inflected form, or the word itself."""
        key, marked, numbers = self.words.key(word), self.words.marked_counts, self.words.numbers
        stems = [stem for stem in self.lexicon.uninflected(key) if stem in numbers]
        return max([*stems, key], key=lambda one: marked[numbers[one]])

    def _is_relative(self, title: Title, word: int) -> bool:
        """`Bruder Karl` is Karl, but `der Bruder Annas` is not Anna. `Aunt Thomas` is an aunt."""
        if self.lexicon.capitals_mark_names:
            return True
        stem = self._stem(word)
        is_owner = stem != self.words.key(word) and self.words.determined[word - 1]
        return self.lexicon.given_names.get(stem, title.gender) == title.gender and not is_owner

    def _are_two_names(self, phrase: list[int], before: int, word: int) -> bool:
        """Whether two words only happen to meet: `she told Mrs. Vey Tom was ill`, `da sah Anna Karl an`."""
        lexicon, ids, marked = self.lexicon, self.words.ids, self.words.marked_counts
        first, second, given = self.words.key(before), self._stem(word), lexicon.given_names
        if len(second) == 1 and not self.letters[word]:
            return first not in given
        is_usual = self.pairs[ids[before], ids[word]] > (1 if lexicon.capitals_mark_names else 2)
        is_owner = (
            first.endswith("s") and marked[self.words.numbers[self._stem(before)]] > marked[ids[before]]
        )
        if first == second or is_owner or is_usual:
            return bool(first == second or is_owner)
        is_familiar = marked[self.words.numbers[second]] >= _FAMILIAR
        if not lexicon.capitals_mark_names and self._are_subject_and_object(phrase, second):
            return True
        if first in given:
            if lexicon.capitals_mark_names or second not in given:
                return False
            return bool(is_familiar) or given[first] != given[second]
        if second in given and (
            is_familiar or first in lexicon.not_people or not lexicon.capitals_mark_names
        ):
            return len(phrase) > 1 or first not in lexicon.thing_words
        if not is_familiar or len(phrase) > 1:
            return False
        if not lexicon.capitals_mark_names and not 1 < marked[ids[before]] < _FAMILIAR:
            return True
        is_other = first in lexicon.not_people or self.parts.addressed[ids[before]] > 2
        return bool(is_other and not self.parts.addressed[ids[word]])

    def _are_subject_and_object(self, phrase: list[int], second: str) -> bool:
        """Two familiar names meet inside a clause, and the second is hardly ever used as a surname."""
        marked, number = self.words.marked_counts, self.words.numbers[second]
        return bool(
            self.words.follows_on[phrase[0]]
            and min(marked[self.words.ids[phrase[-1]]], marked[number]) >= _FAMILIAR
            and self.as_surname[number] < 3 + marked[number] / 30
        )

    def _particle_joins(self, before: int, particle: int) -> bool:
        key, title = self.words.key(particle), self.title(before)
        if key in self.lexicon.estate_particles:
            return title is not None and title.kind == "noble"
        if key in self.lexicon.weak_particles:
            estate = particle + 1
            return (
                bool(self.estates[key][self.words.ids[estate]])
                and self.words.key(estate) not in self.lexicon.given_names
            )
        return True

    def _is_stray_opener(self, phrase: list[int]) -> bool:
        """Whether a word has its capital for some other reason: `Poor Tom`, `Will Tom come?`"""
        word, ids = phrase[0], self.words.ids
        if len(phrase) > 1 or self.parts.titles[word]:
            return False
        if self.epithets[word]:
            return True
        marked, following = self.words.marked_counts, ids[word + 1]
        together, is_given = (
            self.pairs[ids[word], following],
            self.words.key(word) in self.lexicon.given_names,
        )
        is_everyday, is_familiar = self.parts.everyday[ids[word]], marked[following] >= 20
        if not self.words.opening[word] or together:
            is_alone = marked[ids[word]] > together + 1 or self.words.key(word) in self.lexicon.thing_words
            return bool(is_everyday and is_familiar and together <= 2 and not (is_given or is_alone))
        if is_given:
            return bool(self.words.unmarked_counts[ids[word]] > 3 * marked[ids[word]] + 3)
        return bool(is_everyday or (is_familiar and not marked[ids[word]]))

    def _trimmed(self, phrase: list[int]) -> list[int]:
        """Without what cannot end or begin a name, and empty if only initials are left."""
        while phrase and not self.words.capital[phrase[-1]]:
            phrase = phrase[:-1]
        while phrase and self._cannot_begin(phrase[0]):
            phrase = phrase[1:]
        return phrase if any(map(self.carries_name.item, phrase)) else []

    def _cannot_begin(self, word: int) -> bool:
        if self.letters[word]:
            return not self.words.text.startswith(".", self.words.ends[word])
        if not (self.words.capital[word] or self.parts.titles[word]):
            return self.words.key(word) not in self.lexicon.leading_particles
        return self.words.key(word) in self.lexicon.function_words


def remove_endings(candidates: list[Candidate], words: Words) -> None:
    """Trace inflected names (`Karls`, `Mariens`, `the Bennets`) to the plain ones, or to families."""
    lexicon = words.lexicon
    named = [candidate for candidate in candidates if candidate.name.words]
    counts = Counter(word for candidate in named for word in candidate.name.words)
    surnames = {c.name.words[-1] for c in named if c.name.title or len(c.name.words) > 1}
    plain = {word: _uninflected(word, counts, lexicon) for word in counts}
    plurals = {
        name + ending: name for name in sorted(surnames) for ending in lexicon.plural_endings if name[2:]
    }

    def is_family(candidate: Candidate, last: str) -> bool:
        has_article = words.keys[words.ids[candidate.first - 1]] == lexicon.family_article
        if lexicon.case_endings:
            # Mostly a genitive: `die Frau Karls`.
            return has_article and not candidate.name.title and plurals[last] not in lexicon.given_names
        return has_article or not (last in surnames or last in lexicon.given_names)

    for candidate in named:
        title, (*others, last), _ = candidate.name
        if last in plurals and is_family(candidate, last):
            candidate.name = Name(title, (*others, plurals[last]), is_family=True)
        elif plain[last] != last:
            candidate.name = Name(title, (*others, plain[last]))


def mark_families(mentions: list[Candidate], words: Words) -> None:
    """`die Familie Vey`, `the Vey family` and `a Vey` are not Mr. Vey."""
    lexicon = words.lexicon
    surnames = {one.name.words[-1] for one in mentions if len(one.name.words) > (not one.name.title)}
    is_beside = words.after(words.among(lexicon.before_families))
    is_beside |= np.roll(words.among(lexicon.after_families), -1) & (
        np.roll(words.starts, -1) == words.ends + 1
    )
    for mention in mentions:
        if is_beside[mention.first] and mention.name == Name(None, (word := lower_case(mention.spelling),)):
            mention.name = Name(None, (word,), word in surnames and word not in lexicon.given_names)
    _mark_clans(mentions, words)


def _mark_clans(mentions: list[Candidate], words: Words) -> None:
    """Where a novel keeps saying `a Vey`, `the Vey chin` is the family's too. `Old Vey` is still one man."""
    lexicon = words.lexicon
    bare = [one for one in mentions if one.name.words == (lower_case(one.spelling),)]
    uses, as_family = (
        Counter(one.name.words for one in bare),
        Counter(one.name.words for one in bare if one.name.is_family),
    )
    clans = {
        name
        for name, count in as_family.items()
        if count >= max(_FEWEST_FOR_A_CLAN, _SHARE_FOR_A_CLAN * uses[name])
    }
    if not clans:
        return
    speech, goes_on = words.among(lexicon.speech_verbs), np.roll(words.follows_on, -1)
    is_called = ~words.follows_on & ~goes_on
    is_one = is_called | words.after(words.among(lexicon.epithets) | speech) | (np.roll(speech, -1) & goes_on)
    for mention in bare:
        if mention.name.words in clans and not is_one[mention.first]:
            mention.name = Name(None, mention.name.words, True)


def _uninflected(word: str, counts: Counter[str], lexicon: Lexicon) -> str:
    stem = max(lexicon.uninflected(word), key=counts.__getitem__, default=word)
    # A plain s is a genitive far more often than part of the name.
    enough = counts[word] / 2 if word == stem + "s" else counts[word] + 1
    if stem in lexicon.given_names:
        enough = counts[word] / 8
    return stem if counts[stem] >= enough else word
