"""Fit the weights that tell names from nouns, for `tools/train_names.py`. It needs no gold names.

A whole novel shows beyond doubt what many of its words are. Those teach what stands around people, places
and nouns, and how they are spelt. The last step learns from short excerpts, in which little is beyond doubt.
"""

import zlib
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from engine.characters.detection.model import NounModel
from engine.characters.detection.nouns import Nouns, spelling_cues, surroundings
from engine.characters.detection.words import Words

PERSON, NOUN, PLACE, UNCLEAR = range(4)
# A random sample of the excerpts' unclear words, model-labelled: people's names, a blank line, and the rest.
LABELLED = Path(__file__).with_name("labelled_german_words.txt")
_EXCERPT, _EXCERPTS = 20_000, 4  # characters, and how many of each novel
_MOST_OF_A_WORD = 6
_STANDS_FOR = 16  # so many unclear words, for each that is labelled


def clear_cases(nouns: Nouns) -> NDArray[np.intp]:
    lexicon, counts, signs = nouns.words.lexicon, nouns.counts, nouns.signs()

    def listed(words: Container[str]) -> NDArray[np.bool_]:
        return np.array([key in words for key in nouns.keys], bool)

    is_title, everyday = nouns.words.title_keys[nouns.numbers], nouns.is_everyday
    acting = signs["addressed"] + signs["speaking"] + signs["after given"] / 2
    is_bare = signs["determined"] < 0.25 * counts
    is_small = nouns.words.count(~nouns.words.capital)[nouns.numbers] > counts / 2
    is_person = (acting >= np.where(everyday, 4, 2)) & (acting >= np.where(everyday, 0.1, 0.04) * counts)
    is_person &= (is_bare | (signs["addressed"] > 2)) & ~is_small & (signs["opening"] < counts)
    is_person |= listed(lexicon.given_names) & (~everyday | (counts >= 10) & is_bare) & ~is_small
    is_person |= listed(lexicon.well_known) & ~everyday
    is_place = ~everyday & (signs["placed"] >= np.maximum(2, 0.35 * counts)) & (acting == 0) & is_bare
    is_place |= listed(lexicon.not_people) & (signs["placed"] > 0) & is_bare
    is_noun = everyday & (acting < np.maximum(2, 0.03 * counts)) & ~listed(lexicon.given_names)
    is_noun &= ~listed(lexicon.well_known)
    is_described = signs["determined"] + signs["described"] > counts / 2
    is_noun |= nouns.like_noun & (np.char.str_len(nouns.keys) > 8) & (acting == 0) & is_described
    is_person &= ~listed(lexicon.not_people)
    return np.select([is_title, is_person, is_place, is_noun], [UNCLEAR, PERSON, PLACE, NOUN], UNCLEAR)


def _pairs(rows: list[list[str]], labels: list[int], fewest: int, c: float) -> dict[str, tuple[float, float]]:
    vectoriser = CountVectorizer(analyzer=list, binary=True, min_df=fewest)
    fitted = LogisticRegression(C=c, class_weight="balanced", fit_intercept=False, max_iter=150, tol=1e-3)
    person, noun, place = fitted.fit(vectoriser.fit_transform(rows), labels).coef_
    pairs = np.column_stack([person - noun, person - place]).round(2)
    cues = zip(vectoriser.get_feature_names_out(), pairs.tolist(), strict=True)
    return {cue: (a, b) for cue, (a, b) in cues if max(abs(a), abs(b)) >= 0.08}


def fit_contexts(books: list[tuple[Nouns, NDArray[np.intp]]]) -> dict[str, dict[str, tuple[float, float]]]:
    random, rows, labels = np.random.default_rng(0), list[list[str]](), list[int]()
    for nouns, cases in books:
        # The few names that fill a novel must not drown the many rare ones, nor the nouns the names.
        kept = np.array([3 * _MOST_OF_A_WORD, 0.25, _MOST_OF_A_WORD * 2, 0])[cases] / nouns.counts
        taken = np.flatnonzero(random.random(len(nouns.rows)) < kept[nouns.rows])
        around = surroundings(nouns.words, nouns.chosen[taken])
        columns = [[f"{place}\t{things[at]}" for at in found] for place, (things, found) in around.items()]
        rows += map(list, zip(*columns, strict=True))
        labels += cases[nouns.rows[taken]].tolist()
    contexts: defaultdict[str, dict[str, tuple[float, float]]] = defaultdict(dict)
    for cue, pair in _pairs(rows, labels, 12, 0.1).items():
        place, thing = cue.split("\t")
        contexts[place][thing] = pair
    return dict(contexts)


def fit_spellings(cases: dict[str, int]) -> dict[str, tuple[float, float]]:
    return _pairs([*map(spelling_cues, cases)], [*cases.values()], 4, 0.05)


def excerpts(words: Words) -> list[Words]:
    text, code = words.text, words.language.code
    starts = np.linspace(words.starts[0], words.ends[-1], _EXCERPTS + 2)[1:-1].astype(int).tolist()
    parts = [text[text.find(" ", start) : start + _EXCERPT].rpartition(" ")[0] for start in starts]
    return [Words(part, [(0, len(part))], code) for part in parts]


def fit_nouns(novels: list[tuple[str, Words]], everyday: frozenset[str]) -> NounModel:
    """`novels` have their authors, so that no word is judged by what its own author has taught."""
    books = [(nouns, clear_cases(nouns)) for _, words in novels for nouns in [Nouns(words, everyday)]]
    model = NounModel(fit_contexts(books), {}, {}, [])
    verdicts: defaultdict[str, dict[str, float]] = defaultdict(dict)
    spelt: dict[str, int] = {}
    for (author, _), (nouns, cases) in zip(novels, books, strict=True):
        odds = nouns.context_odds(model)
        means = np.min([np.bincount(nouns.rows, column) / (nouns.counts + 1) for column in odds.T], axis=0)
        said = np.choose(cases, [1, -1, -1, np.tanh(means)])
        for key, verdict, case in zip(nouns.keys, said.tolist(), cases.tolist(), strict=True):
            verdicts[key][author] = verdict
            if case != UNCLEAR:
                spelt[key] = min(case, spelt.get(key, case)) if key not in everyday else NOUN
    halves = [fit_spellings({key: case for key, case in spelt.items() if _half(key) != n}) for n in (0, 1)]
    people, others = (line.split() for line in LABELLED.read_text("utf-8").split("\n\n"))
    labelled = dict.fromkeys(people, PERSON) | dict.fromkeys(others, NOUN)
    rows, labels, weights = [], [], []
    for (author, words), (whole, cases) in zip(novels, books, strict=True):
        known = dict(zip(whole.keys, cases.tolist(), strict=True))
        for nouns in [whole, *(Nouns(part, everyday) for part in excerpts(words))]:
            own = np.array([labelled.get(key, known.get(key, UNCLEAR)) for key in nouns.keys])
            spellings = [nouns.spelling_odds(NounModel({}, half, {}, [])) for half in halves]
            spelling = np.where(np.array([[_half(key)] for key in nouns.keys]), spellings[1], spellings[0])
            known_as = np.array(
                [_reputation(verdicts.get(key, {}), key in everyday, author) for key in nouns.keys]
            )
            weight = np.where(nouns.counts > 1, 2, 1) * (own != UNCLEAR)
            if nouns is whole:
                weight *= nouns.counts >= 8
            weight = weight * [_STANDS_FOR if key in labelled else 1 for key in nouns.keys]
            rows.append(nouns.features(nouns.context_odds(model), spelling, known_as)[weight > 0])
            labels.append(own[weight > 0] == PERSON)
            weights.append(weight[weight > 0])
    fitted = LogisticRegression(C=0.1, solver="newton-cholesky")
    fitted.fit(np.vstack(rows), np.concatenate(labels), np.concatenate(weights))
    reputations = {key: _reputation(said, key in everyday) for key, said in sorted(verdicts.items())}
    reputations = {key: reputation for key, reputation in reputations.items() if reputation}
    name = np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()
    return NounModel(model.contexts, fit_spellings(spelt), reputations, name)


def _half(key: str) -> int:
    return zlib.crc32(key.encode()) % 2


def _reputation(said: dict[str, float], is_everyday: bool, without: str = "") -> float:
    """From -1 to 1. It is 0 where it would tell nothing new, which keeps the list short."""
    verdicts = [verdict for author, verdict in said.items() if author != without]
    reputation = round(sum(verdicts) / (len(verdicts) + 1), 1)
    return reputation if reputation >= 0.4 or (len(verdicts) > 1 and not is_everyday) else 0.0
