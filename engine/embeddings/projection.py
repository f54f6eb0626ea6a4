"""Lay vectors out in the plane."""

import numpy as np

from engine.embeddings.vectors import Vectors, nearest, unit_length
from engine.jobs import Progress, quietly

# Iterations, with the factor on the attraction between neighbours.
_PHASES, _PHASES_OF_MANY = [(50, 12), (250, 1)], [(40, 12), (160, 1)]
# The weakest ties hold a tenth of the attraction. Without them a layout is quicker, and settles sooner.
_TIES_DROPPED = 0.6
_REPORT_EVERY = 25
# Below this many points, Barnes-Hut is faster than interpolation on a grid.
_GRID_FROM = 1800
_FEWEST_FOR_CLUSTERS, _PERPLEXITY_OF_FEW = 12, 20


def layouts(
    vectors: Vectors, perplexity: float, threads: int = 1, progress: Progress = quietly
) -> tuple[Vectors, Vectors]:
    """The PCA layout, and the t-SNE layout that starts from it."""
    units = unit_length(vectors)
    start = _pca(units)
    return start, _tsne(units, start, perplexity, threads, progress)


def layouts_of_few(vectors: Vectors) -> tuple[Vectors, Vectors]:
    """The same for some characters by themselves. A handful has no clusters to find, and stays as in PCA."""
    if len(vectors) < 3:
        return (line := np.array([[0, 0], [1, 0]], np.float32)[: len(vectors)]), line
    if len(vectors) < _FEWEST_FOR_CLUSTERS:
        return (start := _pca(unit_length(vectors))), start
    return layouts(vectors, min(len(vectors) / 4, _PERPLEXITY_OF_FEW))


def _pca(units: Vectors) -> Vectors:
    from sklearn.decomposition import PCA

    return PCA(2, svd_solver="covariance_eigh").fit_transform(units).astype(np.float32)


def _tsne(units: Vectors, start: Vectors, perplexity: float, threads: int, progress: Progress) -> Vectors:
    """t-SNE by cosine, from the layout `start`. Nothing in it is random."""
    from openTSNE import TSNEEmbedding
    from openTSNE.affinity import PerplexityBasedNN
    from openTSNE.initialization import rescale
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    progress(0, 0, "Finding each word's neighbours")
    neighbours, cosines = nearest(units, int(3 * perplexity), threads)
    distances = np.sqrt(np.maximum(2 - 2 * cosines.astype(np.float64), 0))
    affinities = PerplexityBasedNN(
        knn_index=PrecomputedNeighbors(neighbours, distances),
        perplexity=min(perplexity, neighbours.shape[1] / 3),
    )
    is_large = len(units) >= _GRID_FROM
    if is_large:
        ties = affinities.P
        ties.data[ties.data < np.quantile(ties.data, _TIES_DROPPED)] = 0
        ties.eliminate_zeros()
        ties.data /= ties.sum()
    layout = TSNEEmbedding(
        rescale(start.astype(np.float64)),
        affinities,
        negative_gradient_method="fft" if is_large else "bh",
        # A coarser grid than openTSNE's own saves time and keeps nearly as many neighbours.
        min_num_intervals=20,
        ints_in_interval=1.25,
    )
    phases = _PHASES_OF_MANY if is_large else _PHASES
    done, total = 0, sum(iterations for iterations, _ in phases)

    def report(iteration: int, error: float, embedding: Vectors) -> None:
        progress(done + iteration, total, "Laying out the map")

    # On one thread: openTSNE's threads wait for each other so often that a busy machine makes them crawl.
    for iterations, exaggeration in phases:
        layout.optimize(
            iterations,
            inplace=True,
            exaggeration=exaggeration,
            callbacks=report,
            callbacks_every_iters=_REPORT_EVERY,
        )
        done += iterations
    return np.array(layout, np.float32)
