"""Which words of a novel can be part of a name, judged by how the whole novel writes them."""

import re
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.lexicon import Lexicon, lexicon
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import LINE_END, SPACE, STOP, code_points, lower_case, tokenise

_CLITIC = re.compile(r"['’](?:s|ll|d|ve|re|m)$", re.IGNORECASE)
_CAPITAL_AFTER_PARTICLE = re.compile(r"[dl]['’][A-ZÀ-Þ]")
_OPENERS = code_points("\"'“‘„‚»«›‹([—–:")
_QUOTES = code_points("\"'“”‘’»«")
_SHORTEST_NOUN = 4


class Words:
    """The story's words. A key is a word in lower case without `'s`; `ids` index `keys`.

    A word is *marked* where its capital needs explaining, and *unmarked* where it is in lower case or,
    in a language that gives every noun a capital, follows a determiner.
    """

    def __init__(self, text: str, story: list[tuple[int, int]], code: str) -> None:
        self.lexicon, self.language = lexicon(code), language(code)
        self.text = flow(text)
        tokens = tokenise(self.text).within(story)
        bare = [form if form.isalnum() else _CLITIC.sub("", form) for form in tokens.forms]
        self.numbers: dict[str, int] = {}
        of_form = [self.numbers.setdefault(lower_case(form), len(self.numbers)) for form in bare]
        self.keys = list(self.numbers)
        self.ids = np.array(of_form, np.intp)[tokens.ids]
        self.starts = tokens.starts
        self.ends = tokens.starts + np.array([len(form) for form in bare], np.intp)[tokens.ids]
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

    def count(self, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        """For each key, how many of the chosen words have it."""
        return np.bincount(self.ids[chosen], minlength=len(self.keys))

    def among(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """For each word, whether it is one of these."""
        chosen = np.zeros(len(self.keys), bool)
        chosen[[self.numbers[key] for key in keys if key in self.numbers]] = True
        return chosen[self.ids]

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
        spaced = (last == ord(" ")) & np.isin(last_but_one, code_points(":—–"))
        stressed = (last == ord("_")) & np.isin(last_but_one, _OPENERS)
        return np.roll(self.pauses >= STOP, 1) | np.isin(last, _OPENERS) | dashed | spaced | stressed

    def _headings(self) -> NDArray[np.bool_]:
        """The words of lines in which every word that matters has a capital."""
        line = np.cumsum(np.roll(self.pauses == LINE_END, 1))
        small = ~self.capital & ~self.among(self.lexicon.function_words)
        small &= np.array([key.isalpha() for key in self.keys], bool)[self.ids]
        # A short line of speech is no heading.
        last_words = np.flatnonzero(self.pauses == LINE_END)
        small[last_words[np.isin(code_points(f"{self.text}  ")[self.ends[last_words] + 1], _QUOTES)]] = True
        return (np.bincount(line, small) == 0)[line]

    def _determined(self) -> NDArray[np.bool_]:
        direct = self.after(self.among(self.lexicon.determiners))
        adjectives = direct & ~self.capital
        return direct | self.after(adjectives | (self.after(adjectives) & ~self.capital))


def _is_capital(form: str) -> bool:
    return form[0].isupper() or (form[1:2] in "'’" and bool(_CAPITAL_AFTER_PARTICLE.match(form)))


def _looks_like_noun(key: str, known: Lexicon, everyday: frozenset[str]) -> bool:
    """Whether a word is an inflected everyday one, a compound, or has the ending of a noun."""
    stems = [key.removesuffix(ending) for ending in known.inflections if key.endswith(ending)]
    # A compound's first part has three letters or more.
    tails = [
        stem[cut:] for stem in stems for cut in (0, *range(3, len(stem))) if len(stem) - cut >= _SHORTEST_NOUN
    ]
    return known.has_noun_ending(key) or not everyday.isdisjoint(tails)


class NameWords:
    """For each word of the story, whether it is a title and whether it may be a name's own word."""

    def __init__(self, words: Words, everyday: frozenset[str]) -> None:
        known = words.lexicon
        self.everyday = words.capitals_where(
            lambda key: key in everyday or words.language.fold(key) in everyday
        )
        is_title = words.capitals_where(known.title)[words.ids]
        self.titles = is_title & words.capital | words.among(known.lower_case_titles)
        addresses = words.capitals_where(lambda key: (title := known.title(key)) and title.is_address)
        addressed = words.after(addresses[words.ids] & self.titles & ~words.determined)
        if known.capitals_mark_names:
            possible = self._by_capitals(words) | addressed
        else:
            possible = self._among_nouns(words, everyday, addressed)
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

    def _among_nouns(
        self, words: Words, everyday: frozenset[str], addressed: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """An everyday noun is a name only in a novel that keeps using it as one, like `Stein`."""
        known = words.lexicon
        marked, unmarked = words.marked_counts, words.unmarked_counts
        given = words.capitals_where(known.given_names.__contains__)
        titled = words.count(words.after(self.titles & ~words.determined))
        with_particle = words.after(
            words.after(self.titles & ~words.determined) & words.among(known.particles)
        )
        speaking = words.count(words.after(words.among(known.speech_verbs)))
        after_given = words.after(given[words.ids] & words.capital)
        noble = words.count(with_particle) * (words.count(with_particle) >= 0.3 * marked)
        signs = titled + 2 * noble + speaking + words.count(after_given) / 2
        established = (marked >= unmarked) & (signs >= np.where(given, 1, np.maximum(2, 0.08 * marked)))
        compound = ~given & words.capitals_where(
            lambda key: key not in everyday and _looks_like_noun(key, known, everyday)
        )
        named = (marked >= np.maximum(3, 3 * unmarked)) | established
        # The genitive of a name, like `Steins`, goes with the name.
        stems = np.array(
            [words.numbers.get(key[:-1], -1) if key[-1] == "s" else -1 for key in words.keys], np.intp
        )
        established |= (
            (stems >= 0) & (established | (given | named) & ~self.everyday)[stems] & (marked >= unmarked)
        )
        named |= established
        rare = ~self.everyday & (~compound | named)
        surnames = addressed & (words.count(addressed) >= np.minimum(2, marked + unmarked))[words.ids]
        surnames |= (
            after_given & (words.count(after_given) >= np.maximum(2, 0.3 * (marked + unmarked)))[words.ids]
        )
        surnames |= with_particle & ~self.everyday[words.ids]
        surnames |= (after_given | words.after(self.titles)) & ~(self.everyday | compound)[words.ids]
        self.everyday |= compound & ~named
        return rare[words.ids] | (established[words.ids] & ~words.determined) | surnames
