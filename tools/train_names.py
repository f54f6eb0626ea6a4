"""Fit the numbers behind name detection and write them to resources/<language>/.

Usage: python -m tools.train_names DATA LANGUAGE [--without AUTHOR ...]

The everyday words, the cues and the same-person weights are learnt from DATA/novels, which has no
gold names: the lists in names.toml label the clear cases. The person weights are fitted on LitBank
(DATA/names). Another language borrows them, unless its nouns have capitals: see `train_nouns.py`.
"""

import argparse
import csv
import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from engine.characters.detection.candidates import Candidate, find_candidates, remove_endings
from engine.characters.detection.cooccurrence import Company
from engine.characters.detection.lexicon import FEMALE, Lexicon
from engine.characters.detection.model import WEIGHTS_FILE, WORDS_FILE, Model, Weights, model
from engine.characters.detection.names import Name, likeness
from engine.characters.detection.usage import Usage, neighbours, person_features, spelling_cues
from engine.characters.detection.words import NameWords, Words
from engine.readers.novel import read_novel
from engine.text.language import language
from tools.names_gold import GoldNovel, gold_novels
from tools.train_nouns import fit_nouns

FEWEST_AUTHORS = 3
Rows = tuple[NDArray[np.float64], NDArray[np.bool_]]


@dataclass
class Book:
    author: str
    words: Words
    candidates: list[Candidate]


def read_books(data: Path, code: str, without: list[str]) -> Iterator[Book]:
    with (data / "novels" / f"{code}.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["author"].split(",")[0] not in without]
    for row in rows:
        novel = read_novel(data / "novels" / code / row["file"], code)
        yield Book(row["author"], Words(novel.text, [novel.story], code), [])


def everyday_words(books: list[Book]) -> frozenset[str]:
    """The words that several authors write in lower case or, as German nouns, after a determiner."""
    lexicon = books[0].words.lexicon
    users, plain_users = defaultdict(set), defaultdict(set)
    for book in books:
        words = book.words
        for key, marked, unmarked in zip(
            words.keys, words.marked_counts.tolist(), words.unmarked_counts.tolist(), strict=True
        ):
            users[key].add(book.author)
            if unmarked and unmarked >= marked / 2:
                plain_users[key].add(book.author)
    many = len({book.author for book in books}) / 2
    return frozenset(
        key
        for key, plain in plain_users.items()
        if key.isalpha() and len(plain) >= FEWEST_AUTHORS
        if len(plain) >= len(users[key]) / 2
        or (not lexicon.capitals_mark_names and len(users[key]) > many and key not in lexicon.given_names)
    )


def candidates_of(words: Words, parts: NameWords) -> list[Candidate]:
    candidates = find_candidates(words, parts)
    remove_endings(candidates, words)
    return [candidate for candidate in candidates if candidate.name.words]


def clear_cases(book: Book, everyday: frozenset[str]) -> dict[tuple[str, ...], bool]:
    """The phrases of which the lists and the titles tell whether they name a person."""
    lexicon = book.words.lexicon
    counts = Counter(c.name.words for c in book.candidates)
    titled = Counter(c.name.words[-1] for c in book.candidates if c.name.title)
    addressed = Counter(c.name.words[-1] for c in book.candidates if c.name.title and c.name.title.is_address)
    cases = {}
    for own, count in counts.items():
        is_thing = own[-1] in lexicon.not_people or (len(own) > 1 and own[-1] in lexicon.thing_words)
        is_everyday = count < 5 and all(word in everyday for word in own)
        is_given = own[0] in lexicon.given_names and own[0] not in everyday
        if not is_thing and (is_given or addressed[own[-1]] >= max(2, count / 10)):
            cases[own] = True
        elif (is_thing or is_everyday) and not titled[own[-1]] and own[0] not in lexicon.given_names:
            cases[own] = False
    return cases


def fit_cues(books: list[Book], everyday: frozenset[str]) -> dict[str, float]:
    contexts, context_labels, endings = [], [], {}
    for book in books:
        cases, taken = clear_cases(book, everyday), Counter[tuple[str, ...]]()
        for candidate in book.candidates:
            title, own, is_family = candidate.name
            if own in cases and not title and not is_family:
                taken[own] += 1
                # The few names that fill a novel must not drown the many rare ones.
                if taken[own] <= 8 or math.isqrt(taken[own]) ** 2 == taken[own]:
                    contexts.append(neighbours(candidate, book.words)[0])
                    context_labels.append(cases[own])
                    endings[own[-1]] = cases[own]
    return _weights(contexts, context_labels) | _weights([*map(spelling_cues, endings)], [*endings.values()])


def _weights(rows: list[list[str]], labels: list[bool]) -> dict[str, float]:
    counts = Counter(cue for row in rows for cue in row)
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform({cue: 1 for cue in row if counts[cue] >= 8} for row in rows)
    fitted = LogisticRegression(C=0.3, class_weight="balanced", fit_intercept=False, max_iter=300)
    weights = fitted.fit(matrix, labels).coef_[0]
    return {
        cue: round(w, 2) for cue, w in zip(vectoriser.feature_names_, weights, strict=True) if abs(w) > 0.08
    }


def reputations(books: list[Book], fitted: Model) -> dict[str, float]:
    verdicts: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for book in books:
        usage = Usage(book.candidates, book.words, fitted)
        for own in usage.counts:
            named = usage.addressed[own[-1]] or usage.in_full_name[own[-1]]
            if len(own) == 1 or named:
                verdicts[own[-1]][book.author] = 1.0 if named else math.tanh(usage.mean_cue(own))
    return {
        word: round(sum(said.values()) / (len(said) + 1), 1)
        for word, said in sorted(verdicts.items())
        if len(said) >= 3
    }


def clear_pairs(counts: Counter[Name], lexicon: Lexicon) -> Iterator[tuple[Name, Name, bool]]:
    """Pairs of names whose spelling tells whether they are one person's."""
    frequent = [name for name, count in counts.most_common(100) if count >= 3 and not name.is_family]
    bearers = {name: _bearer(name, counts, lexicon) for name in frequent}
    for one, other in combinations(frequent, 2):
        a, b = bearers[one], bearers[other]
        are_bare = not (one.title or other.title or one.words[1:] or other.words[1:])
        if are_bare and lexicon.is_nickname(one.words[0], other.words[0]):
            if not (a and b and a[1] != b[1]):
                yield one, other, True
        elif a and b and (a == b or a[0] == "wife" or not likeness(a[0], b[0], lexicon)):
            # Any woman of the book may be, or become, its Mrs. So-and-so.
            may_be_wife = "wife" in (a[0], b[0]) and FEMALE in map(lexicon.given_names.get, (a[0], b[0]))
            if not may_be_wife:
                yield one, other, a == b


def _bearer(name: Name, counts: Counter[Name], lexicon: Lexicon) -> tuple[str, str] | None:
    """The given name and surname of the only person in the novel whom a name can mean."""
    word, gender = name.words[0], name.title.gender if name.title else ""
    if name.kind == "married":
        return None if name.words[1:] else ("wife", word)
    full = {
        other.words for other in counts if len(other.words) == 2 and other.words[0] in lexicon.given_names
    }
    if name.words[1:]:
        return (word, name.words[1]) if name.words in full and counts[name] >= 8 else None
    if word in lexicon.given_names:
        fitting = [(a, b) for a, b in full if a == word and gender in ("", lexicon.given_names[a])]
        return fitting[0] if len(fitting) == 1 and name.kind in ("", "unmarried", "young") else None
    fitting = [
        (a, b) for a, b in full if b == word and (lexicon.given_names[a] == FEMALE) == (gender == FEMALE)
    ]
    if len(fitting) != 1:
        return None
    # A Mr. may be the father of the only man whose given name is told, unless that man goes by his surname.
    by_surname = counts[Name(None, (word,))] >= counts[Name(None, fitting[0][:1])] / 2
    return fitting[0] if name.kind == "unmarried" or (by_surname and gender != FEMALE) else None


def fit_same_person(books: list[Book]) -> Weights:
    rows, labels = [], []
    for book in books:
        counts = Counter(candidate.name for candidate in book.candidates)
        numbers = {name: number for number, name in enumerate(counts)}
        pairs = [(numbers[a], numbers[b], same) for a, b, same in clear_pairs(counts, book.words.lexicon)]
        if pairs:
            starts, ends, groups = np.array([(c.start, c.end, numbers[c.name]) for c in book.candidates]).T
            ones, others, same = np.array(pairs).T
            rows.append(
                Company(book.words.text, starts, ends, book.words.lexicon).features(groups, ones, others)
            )
            labels.append(same.astype(bool))
    features, same = np.vstack(rows), np.concatenate(labels)
    print(f"{same.sum()} pairs of one person's names, {(~same).sum()} of two people's")
    # Balanced classes make the result a likelihood ratio, to which the names add their own odds.
    return _plain(LogisticRegression(C=0.05, class_weight="balanced", max_iter=1000).fit(features, same))


def _plain(fitted: LogisticRegression) -> Weights:
    return np.append(fitted.coef_[0], fitted.intercept_).round(3).tolist()


def litbank_rows(gold: GoldNovel, fitted: Model) -> Rows:
    """The candidates inside a novel's annotated sample, and whether each overlaps a gold mention."""
    words = Words(gold.text, [gold.story], "en")
    parts = NameWords(words, fitted)
    candidates = candidates_of(words, parts)
    features = person_features(candidates, words, parts, Usage(candidates, words, fitted), fitted)
    start, end = gold.sample or (0, 0)
    inside = [n for n, candidate in enumerate(candidates) if start <= candidate.start < end]
    named = [
        any(a < candidates[n].end and candidates[n].start < b for a, b, _ in gold.mentions) for n in inside
    ]
    return features[inside], np.array(named, bool)


def fit_person(samples: list[Rows]) -> Weights:
    features, named = (
        np.vstack([rows for rows, _ in samples]),
        np.concatenate([named for _, named in samples]),
    )
    return _plain(LogisticRegression(C=0.5, max_iter=1000).fit(features, named))


def fit_without_gold(books: list[Book]) -> Model:
    everyday = everyday_words(books)
    fitted = Model(everyday, {}, {}, [], [])
    if not books[0].words.lexicon.capitals_mark_names:
        fitted = replace(fitted, nouns=fit_nouns([(book.author, book.words) for book in books], everyday))
    for book in books:
        book.candidates = candidates_of(book.words, NameWords(book.words, fitted))
    fitted = replace(fitted, same_person=fit_same_person(books))
    if fitted.nouns:
        return fitted
    fitted = replace(fitted, cues=fit_cues(books, everyday))
    return replace(fitted, reputations=reputations(books, fitted))


def save(fitted: Model, code: str) -> None:
    folder, weights = language(code).folder, asdict(fitted)
    (folder / WORDS_FILE).write_text("\n".join(sorted(weights.pop("everyday"))) + "\n", "utf-8")
    (folder / WEIGHTS_FILE).write_text(
        json.dumps(weights, ensure_ascii=False, separators=(",", ":")), "utf-8"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("language")
    parser.add_argument("--without", nargs="*", default=[], help="surnames of authors to leave out")
    options = parser.parse_args()
    fitted = fit_without_gold(list(read_books(options.data, options.language, options.without)))
    if options.language == "en":
        samples = [litbank_rows(gold, fitted) for gold in gold_novels(options.data) if gold.sample]
        fitted = replace(fitted, person=fit_person(samples))
    elif not fitted.nouns:
        fitted = replace(fitted, person=model("en").person)
    save(fitted, options.language)


if __name__ == "__main__":
    main()
