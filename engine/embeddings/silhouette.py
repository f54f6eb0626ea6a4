"""The silhouette study: how well word classes hold together in each model of a grid of 24."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.classes import clusters
from engine.embeddings.settings import ARCHITECTURES, PRESETS, STUDY_EPOCHS, MapSettings
from engine.embeddings.vectors import FEWEST_WORDS, Sentences, Vectors, train_with_gensim, unit_length

MIN_COUNTS = (1, 3, 5, 10, 50, 100)
DISTANCES = {"cosine": "Cosine", "euclidean": "Euclidean"}
MODELS = len(PRESETS) * len(MIN_COUNTS)
_EUCLIDEAN_SAMPLE = 4000


@dataclass(frozen=True)
class GridRow:
    """One model's scores. A silhouette is None where too few words or classes reach the minimum count."""

    architecture: str
    window: int
    min_count: int
    terms: int
    cosine: float | None
    euclidean: float | None

    @property
    def short_name(self) -> str:
        return MapSettings(self.architecture, self.window).short_name


@dataclass(frozen=True)
class Study:
    rows: list[GridRow]
    # The novels or their characters have changed since it was run.
    out_of_date: bool = False

    @property
    def complete(self) -> bool:
        return len(self.rows) == MODELS

    def curve(self, model: str, distance: str = "cosine") -> dict[int, float]:
        """The silhouette by minimum count, for a model such as "SG-5"."""
        scores = {row.min_count: getattr(row, distance) for row in self.rows if row.short_name == model}
        return {count: score for count, score in sorted(scores.items()) if score is not None}

    def sensitivity(self, distance: str = "cosine") -> dict[str, float]:
        """For CBOW and SG: |silhouette at window 2 − at window 5|, averaged over the minimum counts."""
        result = {}
        for name in ARCHITECTURES.values():
            narrow, wide = self.curve(f"{name}-2", distance), self.curve(f"{name}-5", distance)
            if shared := narrow.keys() & wide.keys():
                result[name] = float(np.mean([abs(narrow[count] - wide[count]) for count in shared]))
        return result


def grid(settings: MapSettings) -> list[MapSettings]:
    """The study's 24 models, slowest first so that the cores finish together."""
    settings = replace(settings, epochs=settings.epochs or STUDY_EPOCHS)
    return [
        replace(settings, architecture=preset.architecture, window=preset.window, min_count=min_count)
        for preset in PRESETS.values()
        for min_count in MIN_COUNTS
    ]


def score_model(sentences: Sentences, classes: list[str], settings: MapSettings) -> GridRow:
    """Train one model of the grid, with the study's own library, and keep nothing but its scores."""
    size = int((sentences.counts >= settings.min_count).sum())
    cosine = euclidean = None
    if size >= FEWEST_WORDS:
        vectors, groups = train_with_gensim(sentences, settings), clusters(classes[:size])
        cosine, euclidean = cosine_silhouette(vectors, groups), euclidean_silhouette(vectors, groups)
    return GridRow(settings.architecture, settings.window, settings.min_count, size, cosine, euclidean)


def cosine_silhouette(vectors: Vectors, groups: NDArray[np.intp]) -> float | None:
    """The mean silhouette of the vectors whose group is not -1."""
    scores = cosine_silhouettes(vectors[groups >= 0], groups[groups >= 0])
    return None if scores is None else float(scores.mean())


def cosine_silhouettes(vectors: Vectors, groups: NDArray[np.intp]) -> NDArray[np.float64] | None:
    """Each vector's silhouette. Exact without comparing all pairs: a group's sum gives the mean cosine."""
    if not _has_silhouette(groups):
        return None
    units = unit_length(vectors).astype(np.float64)
    members = groups[:, None] == np.unique(groups)
    sizes = members.sum(0)
    distances = sizes - units @ (units.T @ members)
    own_size = members @ sizes
    own = distances[members] / np.maximum(own_size - 1, 1)
    other = np.where(members, np.inf, distances / sizes).min(1)
    return np.where(own_size > 1, (other - own) / np.maximum(np.maximum(own, other), 1e-12), 0)


def euclidean_silhouette(vectors: Vectors, groups: NDArray[np.intp]) -> float | None:
    """The same by Euclidean distance, which needs all pairs and so is taken on a fixed sample."""
    from sklearn.metrics import silhouette_score

    chosen = np.random.default_rng(0).permutation(np.flatnonzero(groups >= 0))[:_EUCLIDEAN_SAMPLE]
    return (
        float(silhouette_score(vectors[chosen], groups[chosen])) if _has_silhouette(groups[chosen]) else None
    )


def _has_silhouette(groups: NDArray[np.intp]) -> bool:
    return 2 <= len(np.unique(groups)) < len(groups)
