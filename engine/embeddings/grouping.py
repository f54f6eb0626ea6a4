"""Characters in numbers: how similar they are, and whether they group by author, role or any field."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.characters.traits import OF_CHARACTER, OF_NOVEL
from engine.embeddings.model import WordMap
from engine.embeddings.stability import Stability
from engine.embeddings.vectors import Vectors
from engine.errors import Problem

# Each shuffle keeps what would explain the result anyway: one novel's characters share scenes.
GROUPINGS = {
    "author": "Pairs from different novels; whole novels are shuffled between the authors.",
    "novel": "Pairs by the same author; characters are shuffled between that author's novels.",
    "role": "Pairs of protagonists against pairs of a protagonist and another character, from different "
    "novels; roles are shuffled within each novel.",
    "gender": "Pairs from different novels; genders are shuffled within each novel.",
}
_OWN_GROUPINGS = {
    OF_CHARACTER: "Pairs from different novels; the field's values are shuffled within each novel.",
    OF_NOVEL: "Pairs by different authors; the field's values are shuffled between whole novels, or between "
    "authors if each has only one value.",
}
PERMUTATIONS = 999
MOST_CHARACTERS = 600


@dataclass(frozen=True, eq=False)
class Similarities:
    """Cosines between characters: on the map itself, and their mean and standard deviation over all seeds."""

    terms: list[int]
    cosines: Vectors
    mean: Vectors
    spread: Vectors | None
    seeds: int


@dataclass(frozen=True)
class GroupingTest:
    """Mean cosines within and between groups, the shuffles' mean gap, and the share with one as wide."""

    by: str
    characters: int
    within: float
    between: float
    gap_by_chance: float
    p: float
    # How many pairs each mean rests on, and how many of the characters make those within groups.
    pairs_within: int
    pairs_between: int
    grouped: int


def method(by: str) -> str:
    if found := GROUPINGS.get(by) or _OWN_GROUPINGS.get(by[: by.find(":") + 1]):
        return found
    raise Problem(f"Group by {', '.join(GROUPINGS)}, {OF_CHARACTER}FIELD or {OF_NOVEL}FIELD, not by “{by}”.")


def well_attested(word_map: WordMap) -> list[int]:
    """The most often named characters, less the rarely named ones."""
    return [term for term in sorted(word_map.characters) if not word_map.is_rare[term]][:MOST_CHARACTERS]


def similarities(
    word_map: WordMap, terms: list[int] | None = None, stability: Stability | None = None
) -> Similarities:
    terms = sorted(word_map.characters)[:MOST_CHARACTERS] if terms is None else terms
    rows = np.searchsorted(sorted(word_map.characters), terms)
    runs = [word_map.units[terms], *(run.cast_units[rows] for run in (stability.runs if stability else []))]
    cosines = np.array([units @ units.T for units in runs])
    spread = cosines.std(0, ddof=1) if len(runs) > 1 else None
    return Similarities(terms, cosines[0], cosines.mean(0), spread, len(runs))


def grouping_test(word_map: WordMap, by: str, stability: Stability | None = None) -> GroupingTest | None:
    """A permutation test, on the mean cosines over the seeds. None if there are no two groups to compare.

    `by` is one of GROUPINGS or of the map's `traits`.
    Rarely named characters are left out, and so are figures who are linked across novels.
    """
    method(by)
    cast = word_map.characters
    values = {
        term: _value(word_map, term, by) for term in well_attested(word_map) if len(cast[term].novels) == 1
    }
    terms = [term for term, value in values.items() if value]
    if not terms:
        return None
    cosines = similarities(word_map, terms, stability).mean
    books = [word_map.novels_of(term)[0] for term in terms]
    novels, authors = _numbered([book.id for book in books]), _numbered([book.author for book in books])
    labels = _numbered([values[term] for term in terms])
    is_of_novels = by == "author" or by.startswith(OF_NOVEL)
    blocks = authors if by == "novel" else novels
    if by == "novel":
        pairs = np.equal.outer(authors, authors)
    elif by.startswith(OF_NOVEL):
        authors = _numbered([book.author or f"\t{book.id}" for book in books])
        pairs = np.not_equal.outer(authors, authors)
        blocks = authors if (pairs | np.equal.outer(labels, labels)).all() else novels
    else:
        # A single novel has no pairs from different novels, and nothing to confound its own.
        pairs = np.not_equal.outer(novels, novels) | (novels.max() == 0)
    np.fill_diagonal(pairs, False)
    if by == "novel":
        cosines = _levelled(cosines, pairs, authors)
    # Columns for the groups whose members should be alike. "Not a protagonist" is no role.
    groups = np.array([1]) if by == "role" else np.unique(labels)
    tables = np.stack([cosines * pairs, pairs], dtype=np.float64)

    def means(labelled: NDArray[np.intp]) -> NDArray[np.float64]:
        members = labelled[:, None] == groups
        to_groups = tables @ members
        inside, outside = to_groups[:, members].sum(1), to_groups[:, ~members].sum(1)
        return np.array([total / count if count else np.nan for total, count in (inside, outside)])

    within, between = means(labels)
    if np.isnan(within - between):
        return None
    random = np.random.default_rng(0)
    shuffle = _shuffled_blocks if is_of_novels else _shuffled_in
    shuffles = (shuffle(labels, blocks, random) for _ in range(PERMUTATIONS))
    gaps = np.array([np.subtract(*means(shuffled)) for shuffled in shuffles])
    gaps = gaps[~np.isnan(gaps)]
    p = (int((gaps >= within - between - 1e-9).sum()) + 1) / (len(gaps) + 1)
    is_member = np.isin(labels, groups)
    inside = pairs & np.equal.outer(labels, labels) & is_member
    across = pairs & np.not_equal.outer(labels, labels)
    counts = int(inside.sum()) // 2, int(across.sum()) // 2, int(inside.any(1).sum())
    return GroupingTest(by, len(terms), float(within), float(between), float(gaps.mean()), p, *counts)


def _value(word_map: WordMap, term: int, by: str) -> str:
    character, novel = word_map.characters[term], word_map.novels_of(term)[0]
    role = "protagonist" if character.protagonist else "other"
    usual = {"author": novel.author, "novel": f"{novel.id:012}", "role": role, "gender": character.gender}
    return (character.traits | usual).get(by, "")


def _levelled(cosines: Vectors, pairs: NDArray[np.bool_], authors: NDArray[np.intp]) -> Vectors:
    """With each author's mean moved to the common one. Otherwise an author with large casts that are little
    alike would pull the mean within novels below that between them."""
    levelled = cosines.copy()
    for author in np.unique(authors[pairs.any(1)]):
        own = pairs & (authors == author)
        levelled[own] += cosines[pairs].mean() - cosines[own].mean()
    return levelled


def grouping_tests(word_map: WordMap, stability: Stability | None = None) -> list[GroupingTest]:
    return [test for by in (*GROUPINGS, *word_map.traits) if (test := grouping_test(word_map, by, stability))]


def _numbered(values: list[int] | list[str]) -> NDArray[np.intp]:
    return np.unique(values, return_inverse=True)[1]


def _shuffled_in(
    labels: NDArray[np.intp], blocks: NDArray[np.intp], random: np.random.Generator
) -> NDArray[np.intp]:
    shuffled = np.empty_like(labels)
    shuffled[np.argsort(blocks, kind="stable")] = labels[np.lexsort((random.random(len(labels)), blocks))]
    return shuffled


def _shuffled_blocks(
    labels: NDArray[np.intp], blocks: NDArray[np.intp], random: np.random.Generator
) -> NDArray[np.intp]:
    return random.permutation(labels[np.unique(blocks, return_index=True)[1]])[blocks]
