"""Tell people's names from nouns and places, in a language that gives them all a capital.

Each word is judged once for the whole text, by its spelling, by what stands around it everywhere,
and by how other novels use it. Any change to the features needs `tools/train_nouns.py`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.model import NounModel, log_odds
from engine.text.tokens import code_points, is_one_of

if TYPE_CHECKING:
    from engine.characters.detection.words import Words

Numbers = NDArray[np.intp]
Values = NDArray[np.float64]

_SHORTEST_NOUN = 4
_PLAIN_NOUN = (-4.0, 0.0)
_MARKS = ",.-«"
_MARK_OF = {
    mark: kind for kind, marks in enumerate([",;:", ".!?…\n", "-", "\"'“”„‘’‚»«›‹"]) for mark in marks
}


def spelling_cues(word: str) -> list[str]:
    edged = f"^{word}$"
    tails = [edged[-length:] for length in (2, 5, 6, 7) if length <= len(edged)]
    inner = [edged[at : at + length] for length in (3, 4) for at in range(len(edged) - length + 1)]
    return [*tails, *inner, f"#{min(len(word), 14)}"]


def surroundings(words: Words, chosen: Numbers) -> dict[str, tuple[list[str], Numbers]]:
    """For each place near the chosen words: the things that can stand there, and which of them does."""
    lexicon, size = words.lexicon, len(words.keys)
    following = code_points(f"{words.text} ")[words.ends]
    marks = np.full(len(following), size + len(_MARKS))
    for mark, kind in _MARK_OF.items():
        marks[following == ord(mark)] = size + kind
    joined = np.roll(words.follows_on, -1) & (following != ord("-"))
    before = np.where(np.roll(joined, 1), np.roll(words.ids, 1), np.roll(marks, 1))
    after = np.where(joined, np.roll(words.ids, -1), marks)
    things = [*words.keys, *_MARKS, "–"]
    # A word that has no weight of its own still has a shape: `alten` and `grauen` end alike.
    is_noun = words.inner_capital_counts > words.count(~words.capital)
    shapes = [
        f"-{key[-2:]}"
        if not noun
        else "Given"
        if key in lexicon.given_names
        else "Title"
        if title
        else "Noun"
        for key, noun, title in zip(words.keys, is_noun.tolist(), words.title_keys.tolist(), strict=True)
    ]
    kinds, shape_of = np.unique([*shapes, *things[size:]], return_inverse=True)
    earlier, later = before[chosen - 1], after[(chosen + 1) % len(after)]
    earlier = np.where(before[chosen] < size, earlier, len(things) - 1)
    later = np.where(after[chosen] < size, later, np.roll(words.ids, -1)[chosen])
    places = {"before": before[chosen], "after": after[chosen], "earlier": earlier, "later": later}
    return {
        **{place: (things, found) for place, found in places.items()},
        **{f"shape {place}": (kinds.tolist(), shape_of[found]) for place, found in places.items()},
    }


class Nouns:
    """A text's words with capitals. `keys` are theirs; a case form, like `Steins`, counts for its stem."""

    def __init__(self, words: Words, everyday: frozenset[str]) -> None:
        self.words, self.everyday = words, everyday
        self.chosen = np.flatnonzero(words.capital & ~words.among(words.lexicon.function_words))
        capitals = np.bincount(words.ids[self.chosen], minlength=len(words.keys))
        self.stems = np.arange(len(words.keys))
        for number in np.flatnonzero(capitals).tolist():
            key = words.keys[number]
            if key[-1] == "s" or (key[-1] == "n" and key not in everyday):
                stems = [words.numbers.get(stem, number) for stem in words.lexicon.uninflected(key)]
                stem = max(stems, key=capitals.__getitem__, default=number)
                self.stems[number] = stem if 2 * capitals[stem] >= capitals[number] else number
        self.stems = self.stems[self.stems]
        self.numbers, self.rows = np.unique(self.stems[words.ids[self.chosen]], return_inverse=True)
        self.keys = [words.keys[number] for number in self.numbers.tolist()]
        self.counts = np.bincount(self.rows, minlength=len(self.keys))
        fold = words.language.fold
        self.is_everyday = np.array([key in everyday or fold(key) in everyday for key in self.keys], bool)
        rare = zip(self.keys, self.is_everyday.tolist(), strict=True)
        self.like_noun = np.array([not known and self._looks_like_noun(key) for key, known in rare], bool)

    def count(self, condition: NDArray[np.bool_]) -> Numbers:
        """For each key, how many of its words meet the condition."""
        return np.bincount(self.rows[condition[self.chosen]], minlength=len(self.keys))

    def signs(self) -> dict[str, Numbers]:
        """How often each key stands where it tells most."""
        words, lexicon = self.words, self.words.lexicon
        determined = words.after(words.among(lexicon.determiners))
        titles = words.title_keys[words.ids] & words.capital
        addresses = words.address_keys[words.ids] & words.capital & ~words.determined
        speaks = words.among(lexicon.speech_verbs)
        return {
            "addressed": self.count(words.after(addresses)),
            "titled": self.count(words.after(titles & ~addresses)),
            "noble": self.count(words.after(words.after(titles) & words.among(lexicon.particles))),
            "after given": self.count(words.after(words.among(lexicon.given_names) & words.capital)),
            "speaking": self.count(words.after(speaks)),
            "determined": self.count(determined),
            "described": self.count(words.determined & ~determined),
            "opening": self.count(words.opening),
            "placed": self.count(words.after(words.among(lexicon.place_prepositions))),
            "genitive": self.count((self.stems[words.ids] != words.ids) & ~words.determined),
        }

    def context_odds(self, model: NounModel) -> Values:
        """For each chosen word, the log odds of a person against a noun, and against a place."""
        odds = np.zeros((len(self.chosen), 2))
        for place, (things, found) in surroundings(self.words, self.chosen).items():
            seen, at = np.unique(found, return_inverse=True)
            weights = model.contexts[place]
            odds += np.array([weights.get(things[one], (0, 0)) for one in seen.tolist()]).reshape(-1, 2)[at]
        return odds

    def spelling_odds(self, model: NounModel) -> Values:
        """The same for each key. Everyday words go by their use alone, and most rare ones are plain nouns."""
        odds = np.zeros((len(self.keys), 2))
        words = self.words
        is_plain = self.like_noun & (self.counts == 1) & (self.count(words.determined) == 1)
        is_plain &= self.count(words.after(words.title_keys[words.ids])) == 0
        odds[is_plain] = _PLAIN_NOUN
        for row in np.flatnonzero(~self.is_everyday & ~is_plain).tolist():
            odds[row] = model.spelling_odds(spelling_cues(self.keys[row]))
        return odds

    def features(self, contexts: Values, spellings: Values, reputations: Values) -> Values:
        """One row for each key. Everyday words and rare ones have columns of their own."""
        lexicon, counts = self.words.lexicon, self.counts
        sums = np.column_stack([np.bincount(self.rows, odds, len(counts)) for odds in contexts.clip(-6, 6).T])
        means = sums / counts[:, None]
        weight = np.log(counts.clip(max=30))
        both = means + spellings
        small = self.words.count(~self.words.capital)[self.numbers]
        signs = self.signs()
        columns = np.column_stack(
            [
                np.ones(len(counts)),
                means / 2,
                means.min(1) / 2,
                means.clip(-3, 3) * weight[:, None] / 4,
                means.min(1).clip(-3, 3) * weight / 4,
                spellings.clip(-8, 8) / 3,
                both.min(1).clip(-8, 8) / 3,
                weight / 2,
                reputations,
                reputations > 0,
                small / (small + counts),
                signs["opening"] == counts,
                [key in lexicon.given_names for key in self.keys],
                self.like_noun,
                *(seen / counts for seen in signs.values()),
                *(
                    np.sqrt(signs[sign].clip(max=4))
                    for sign in ("addressed", "speaking", "noble", "genitive")
                ),
            ]
        )
        return np.hstack([columns * self.is_everyday[:, None], columns * ~self.is_everyday[:, None]])

    def _looks_like_noun(self, key: str) -> bool:
        """Whether a word is an inflected everyday one, a compound, or has the ending of a noun."""
        lexicon = self.words.lexicon
        stems = (key.removesuffix(ending) for ending in lexicon.inflections if key.endswith(ending))
        # A compound's first part has three letters or more.
        tails = (stem[cut:] for stem in stems for cut in (0, *range(3, len(stem) - _SHORTEST_NOUN + 1)))
        return lexicon.has_noun_ending(key) or not self.everyday.isdisjoint(tails)

    def name_odds(self, model: NounModel) -> Values:
        """For each of the text's keys, the log odds that with a capital it is a person's name."""
        odds = np.full(len(self.words.keys), -np.inf)
        if self.keys:
            reputations = np.array([model.reputations.get(key, 0.0) for key in self.keys])
            features = self.features(self.context_odds(model), self.spelling_odds(model), reputations)
            odds[self.numbers] = log_odds(model.name, features) + self._with_articles(reputations)
        return odds[self.stems]

    def _with_articles(self, reputations: Values) -> Values:
        """Log odds for names that take an article as nouns do, which the clear cases teach too little about.

        Such are `der alte Meier`, `die Resl` and `der Müllerhannes`. The numbers are set by judgement.
        """
        words, lexicon = self.words, self.words.lexicon
        article = words.among(lexicon.definite_articles)
        speaking = words.after(words.after(words.among(lexicon.speech_verbs)) & article)
        described = words.after(words.among(lexicon.personal_adjectives))
        following = code_points(f"{words.text} ")[words.ends]
        called = ~words.follows_on & is_one_of(following, ",!")
        indefinite = words.after(words.among(lexicon.articles - lexicon.definite_articles))
        is_rare = ~self.is_everyday & (reputations >= 0) & (self.count(indefinite) == 0)
        is_rare &= ~words.listed(lexicon.not_people)[self.numbers]
        is_active = is_rare & ~self.like_noun & (self.counts >= np.maximum(3, len(words.ids) / 20_000))
        is_active &= self.count(speaking | described | called) >= np.maximum(1, self.counts / 12)
        is_compound = is_rare.copy()
        is_compound[is_rare] = [self._ends_in_a_name(self.keys[row]) for row in np.flatnonzero(is_rare)]
        addressed = words.after(words.address_keys[words.ids] & words.capital & ~words.determined)
        is_surname = self.count(addressed) >= np.maximum(1, self.counts / 12)
        return 4.0 * is_active + 7.0 * is_compound + 4.0 * is_surname

    def _ends_in_a_name(self, key: str) -> bool:
        """`Müllerhannes` does, but `Bratpfanne` has a noun that is longer than its `Anne`."""
        lexicon = self.words.lexicon
        for cut in range(3, len(key) - _SHORTEST_NOUN + 1):
            if (tail := key[cut:]) in lexicon.given_names or tail in lexicon.surnames:
                return tail not in lexicon.not_people
            if tail in self.everyday:
                break
        return False
