"""Which words of a novel can be part of a name, judged by how the whole novel writes them."""

import re
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.lexicon import lexicon
from engine.characters.detection.model import Model
from engine.characters.detection.nouns import Nouns
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import LINE_END, SPACE, STOP, code_points, is_one_of, lower_case, tokenise

_CLITIC = re.compile(r"['’](?:s|ll|d|ve|re|m)$", re.IGNORECASE)
_CASE_CLITIC = re.compile(r"['’]n?s?$")
_CAPITAL_AFTER_PARTICLE = re.compile(r"[dl]['’][A-ZÀ-Þ]")
_OPENERS = "\"'“‘„‚»«›‹([—–:"
_QUOTES = "\"'“”‘’»«"
_CLEAR = 3.0  # log odds


class Words:
    """The story's words. A key is a word in lower case without `'s`; `ids` index `keys`.

    A word is *marked* where its capital needs explaining, and *unmarked* where it is in lower case or,
    in a language that gives every noun a capital, follows a determiner.
    """

    def __init__(self, text: str, story: list[tuple[int, int]], code: str) -> None:
        self.lexicon, self.language = lexicon(code), language(code)
        self.text = flow(text)
        tokens = tokenise(self.text).within(story)
        clitic = _CASE_CLITIC if self.lexicon.case_endings else _CLITIC
        bare = [form if form.isalnum() else clitic.sub("", form) for form in tokens.forms]
        self.numbers: dict[str, int] = {}
        of_form = [self.numbers.setdefault(lower_case(form), len(self.numbers)) for form in bare]
        self.keys = list(self.numbers)
        self.ids = np.array(of_form, np.intp)[tokens.ids]
        self.starts = tokens.starts
        clitics = [len(form) - len(kept) for form, kept in zip(tokens.forms, bare, strict=True)]
        self.ends = tokens.ends - np.array(clitics, np.intp)[tokens.ids]
        self.pauses = self.language.pauses(tokens)
        for _, end in story:
            self.pauses[: np.searchsorted(tokens.ends, end, "right")][-1:] = LINE_END
        self.capital = np.array([_is_capital(form) for form in bare], bool)[tokens.ids]
        self.shouted = np.array([len(form) > 1 and form.isupper() for form in bare], bool)[tokens.ids]
        self.follows_on = np.roll(self.pauses == SPACE, 1)
        self.opening = self._openings() | self._headings() | self.shouted
        self.determined = self._determined()
        self.marked = self.capital & ~self.opening & ~self.determined
        self.inner_capital_counts = self.count(self.capital & ~self.opening)
        self.marked_counts = self.count(self.marked)
        self.unmarked_counts = self.count(~self.capital | self.determined)
        self.title_keys = self.capitals_where(self.lexicon.title)
        self.address_keys = self.title_keys.copy()
        for number in np.flatnonzero(self.title_keys).tolist():
            title = self.lexicon.title(self.keys[number])
            self.address_keys[number] = bool(title and title.is_address)

    def key(self, word: int) -> str:
        return self.keys[self.ids.item(word)]

    def gap(self, word: int) -> str:
        """What stands between a word and the next."""
        return self.text[self.ends.item(word) : self.starts.item(word + 1)]

    def count(self, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        """For each key, how many of the chosen words have it."""
        return np.bincount(self.ids[chosen], minlength=len(self.keys))

    def among(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """For each word, whether it is one of these."""
        return self.listed(keys)[self.ids]

    def listed(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """For each key, whether it is one of these."""
        chosen = np.zeros(len(self.keys), bool)
        chosen[[self.numbers[key] for key in keys if key in self.numbers]] = True
        return chosen

    def capitals_where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each key, whether it is ever written with a capital and passes the test."""
        passed = np.zeros(len(self.keys), bool)
        numbers = np.flatnonzero(self.count(self.capital))
        passed[numbers] = [bool(test(self.keys[number])) for number in numbers.tolist()]
        return passed

    def after(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The words that directly follow the chosen ones."""
        return np.roll(chosen, 1) & self.follows_on

    def _openings(self) -> NDArray[np.bool_]:
        codes = code_points(f"  {self.text}")
        last, last_but_one = codes[self.starts + 1], codes[self.starts]
        dashed = (last == ord("-")) & (last_but_one == ord("-"))
        spaced = (last == ord(" ")) & is_one_of(last_but_one, ":—–")
        stressed = (last == ord("_")) & is_one_of(last_but_one, _OPENERS)
        return np.roll(self.pauses >= STOP, 1) | is_one_of(last, _OPENERS) | dashed | spaced | stressed

    def _headings(self) -> NDArray[np.bool_]:
        """The words of lines in which every word that matters has a capital."""
        line = np.cumsum(np.roll(self.pauses == LINE_END, 1))
        small = ~self.capital & ~self.among(self.lexicon.function_words)
        small &= np.array([key.isalpha() for key in self.keys], bool)[self.ids]
        # A short line of speech is no heading.
        last_words = np.flatnonzero(self.pauses == LINE_END)
        small[last_words[is_one_of(code_points(f"{self.text}  ")[self.ends[last_words] + 1], _QUOTES)]] = True
        return (np.bincount(line, small) == 0)[line]

    def _determined(self) -> NDArray[np.bool_]:
        direct = self.after(self.among(self.lexicon.determiners))
        adjectives = direct & ~self.capital
        return direct | self.after(adjectives | (self.after(adjectives) & ~self.capital))


def _is_capital(form: str) -> bool:
    return form[0].isupper() or (form[1:2] in "'’" and bool(_CAPITAL_AFTER_PARTICLE.match(form)))


class NameWords:
    """For each word of the story, whether it is a title and whether it may be a name's own word."""

    def __init__(self, words: Words, model: Model) -> None:
        known, everyday = words.lexicon, model.everyday
        self.everyday = words.capitals_where(
            lambda key: key in everyday or words.language.fold(key) in everyday
        )
        is_title = words.title_keys[words.ids]
        self.titles = is_title & words.capital | words.among(known.lower_case_titles)
        addressed = words.after(words.address_keys[words.ids] & self.titles & ~words.determined)
        if model.nouns:
            self.odds = Nouns(words, everyday).name_odds(model.nouns)
            famous = words.listed(known.well_known | known.surnames)
            self.odds[famous] = self.odds[famous].clip(min=_CLEAR)
            self.odds[words.listed(known.not_people)] -= 2 * _CLEAR
            possible = self._among_nouns(words, addressed)
        else:
            possible = self._by_capitals(words) | addressed
        # Dialect and contractions: `Thank'ee`, but not `O'Hara`.
        slurred = words.capitals_where(lambda key: "'" in key and key[:2] not in ("o'", "d'", "m'", "l'"))
        possible &= ~slurred[words.ids] | addressed
        possible |= words.among(known.abbreviations & known.thing_words)
        self.addressed = words.count(addressed)
        self.possible = possible & words.capital & ~is_title & ~words.among(known.function_words)

    def _by_capitals(self, words: Words) -> NDArray[np.bool_]:
        marked, unmarked = words.marked_counts, words.unmarked_counts
        self.everyday |= unmarked > marked
        given = words.capitals_where(words.lexicon.given_names.__contains__)
        established = (marked >= np.maximum(2, 0.15 * unmarked)) | (given & (marked >= unmarked))
        opens_with_verb = np.roll(words.among(words.lexicon.after_verbs) & words.follows_on, -1)
        return words.marked | ~self.everyday[words.ids] | (established[words.ids] & ~opens_with_verb)

    def _among_nouns(self, words: Words, addressed: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """A noun that is a name too, like `Stein`, is the noun after a determiner."""
        known, odds = words.lexicon, self.odds[words.ids]
        given = words.among(known.given_names) & words.capital
        everyday = self.everyday[words.ids] & ~given & ~words.among(known.well_known | known.surnames)
        is_noun = everyday & (
            words.after(words.among(known.determiners)) | words.determined & (odds < _CLEAR)
        )
        is_noun &= ~words.after(words.among(known.personal_adjectives))
        titles = words.after(self.titles)
        noble = words.after(words.after(self.titles | given) & words.among(known.particles))
        after_given = words.after(given & (odds > 0))
        after_given &= ~everyday | (words.count(after_given) > 1)[words.ids]
        # What stands before a word can make a name of it in this place.
        places = [
            addressed,
            noble & (~everyday | (words.count(noble) > 1)[words.ids]),
            noble,
            after_given,
            titles,
        ]
        bonus = np.select(places, [6.0, 9.0, 3.0, 3.0, 2.0])
        possible = (odds > 0) & ~is_noun | (odds + bonus > 0) & (bonus > 0)
        # `Bois-Laurier` is one name, and the `Anna-Kirche` is nobody.
        codes = code_points(f"{words.text} ")
        leads = (codes[words.ends] == ord("-")) & np.roll(words.follows_on & words.capital, -1)
        possible &= ~(leads & np.roll(everyday & ~possible, -1))
        return possible | leads & np.roll(possible, -1) | np.roll(leads & possible, 1)
