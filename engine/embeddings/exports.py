"""A word map's vectors and tables, for other programs."""

import re
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from typing import Any

from engine.embeddings.axis import Axis
from engine.embeddings.comparison import Comparison
from engine.embeddings.grouping import GroupingTest, Similarities, method
from engine.embeddings.model import WordMap
from engine.embeddings.silhouette import Study
from engine.embeddings.stability import Stability, seed_run

Rows = list[list[Any]]


def vector_names(word_map: WordMap) -> list[str]:
    """A name without spaces for each term, no two alike: `marriage`, `Tam_Vey_(Salt)`."""
    seen: Counter[str] = Counter()
    names = []
    for term in range(len(word_map)):
        name = re.sub(r"\s+", "_", word_map.full_name(term))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return names


def write_vectors(word_map: WordMap, path: Path) -> None:
    """In word2vec's binary format if the name ends in .bin, and otherwise in its text format."""
    binary = path.suffix.lower() == ".bin"
    numbers = " ".join(["%.6g"] * word_map.settings.dimensions)
    with path.open("wb") as file:
        file.write(f"{len(word_map)} {word_map.settings.dimensions}\n".encode())
        for name, vector in zip(vector_names(word_map), word_map.vectors, strict=True):
            values = vector.astype("<f4").tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
            file.write(name.encode() + b" " + values + b"\n")


def term_table(word_map: WordMap) -> Rows:
    header = ["name", "class", "count", "rare", "novels", "names_proposed"]
    header += ["tsne_x", "tsne_y", "pca_x", "pca_y"]
    return [header] + [
        [
            word_map.names[term],
            word_map.classes[term],
            int(word_map.counts[term]),
            bool(word_map.is_rare[term]),
            "; ".join(novel.title for novel in word_map.novels_of(term)),
            any(novel.proposed for novel in word_map.novels_of(term)) if term in word_map.characters else "",
            *(_rounded(value) for layout in (word_map.tsne, word_map.pca) for value in layout[term]),
        ]
        for term in range(len(word_map))
    ]


def neighbour_table(word_map: WordMap, stability: Stability | None = None) -> Rows:
    """Each term's ten nearest words, and each character's ten nearest characters as well."""
    names = [word_map.full_name(term) for term in range(len(word_map))]
    own, seeds = seed_run(word_map.units, word_map.is_character), len(stability.runs) if stability else 0
    rows: Rows = [["name", "kind", "rank", "neighbour", "cosine", "recurs_in_seeds", "other_seeds"]]
    for term, name in enumerate(names):
        kinds = {"word": own.words[term]} | (
            {"character": own.characters[term]} if term in word_map.characters else {}
        )
        for kind, others in kinds.items():
            cosines = word_map.units[others] @ word_map.units[term]
            for rank, other in enumerate(others.tolist()):
                recurs = stability.recurrence(term, other) if stability else ""
                rows.append([name, kind, rank + 1, names[other], _rounded(cosines[rank]), recurs, seeds])
    return rows


def similarity_table(word_map: WordMap, table: Similarities) -> Rows:
    names = [word_map.full_name(term) for term in table.terms]
    return [["character", "other", "cosine", "mean_over_seeds", "standard_deviation", "seeds"]] + [
        [
            names[one],
            names[other],
            _rounded(table.cosines[one, other]),
            _rounded(table.mean[one, other]),
            "" if table.spread is None else _rounded(table.spread[one, other]),
            table.seeds,
        ]
        for one in range(len(names))
        for other in range(one + 1, len(names))
    ]


def grouping_table(tests: list[GroupingTest]) -> Rows:
    header = ["grouped_by", "characters", "cosine_within", "cosine_between", "gap_by_chance", "p", "method"]
    rows = ([*astuple(test)[:6], method(test.by), *astuple(test)[6:]] for test in tests)
    return [[*header, "pairs_within", "pairs_between", "characters_in_pairs_within"], *rows]


def axis_table(word_map: WordMap, axis: Axis) -> Rows:
    ends = [", ".join(words) for words in axis.ends]
    return [["character", "mentions", "score", "lowest", "highest", "from", "to"]] + [
        [
            each.name,
            int(word_map.counts[each.term]),
            _rounded(each.score),
            *(map(_rounded, each.reach) if each.reach else ("", "")),
            *ends,
        ]
        for each in axis.ranking
    ]


def comparison_table(comparison: Comparison) -> Rows:
    overlap = f"overlap_of_{comparison.neighbourhood}_neighbours"
    return [["name", overlap, "count_first", "count_second", "near_only_first", "near_only_second"]] + [
        [shift.name, _rounded(shift.overlap), *shift.counts, *map(", ".join, shift.only)]
        for shift in comparison.shifts
    ]


def study_table(study: Study) -> Rows:
    header = ["architecture", "window", "min_count", "terms", "silhouette_cosine", "silhouette_euclidean"]
    return [header, *sorted(list(astuple(row)) for row in study.rows)]


def _rounded(value: float) -> float:
    return round(float(value), 4)
