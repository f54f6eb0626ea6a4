"""Time the word map against the plain pipeline, from the twelve files to an SG-5 map at minimum count 5.

    python -m tools.benchmark_map DATA [--without-plain]

DATA holds twelve/ and tagger/nltk-english.json.gz. Run it on an otherwise idle machine.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from scipy.spatial import KDTree

from engine.embeddings.dataset import Dataset
from engine.embeddings.maps import SavedMap
from engine.embeddings.model import WordMap
from engine.embeddings.projection import layouts
from engine.embeddings.settings import MapSettings
from engine.embeddings.vectors import Vectors, nearest, unit_length
from engine.jobs import cores
from engine.project import Project
from engine.text.tagging import load_tagger
from tools.measuring import PeakMemory, command, plain_lemmas, plain_sentences

POINTS = 30_000
FRAMES = 120


@contextmanager
def timed(step: str, seconds: dict[str, float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[step] = time.perf_counter() - start
    click.echo(f"  {step:<44}{seconds[step]:6.1f} s")


def plain_pipeline(data: Path, seconds: dict[str, float]) -> tuple[Vectors, Vectors]:
    """Its unit vectors and layout. The time for importing its libraries is not counted."""
    from gensim.models import Word2Vec
    from sklearn.manifold import TSNE

    plain_lemmas(plain_sentences("Loaded."))
    with timed("NLTK tokenising", seconds):
        texts = [file.read_text("utf-8") for file in sorted((data / "twelve" / "texts").iterdir())]
        sentences = [sentence for text in texts for sentence in plain_sentences(text)]
    with timed("lemmatising each token", seconds):
        plain_lemmas(sentences)
    with timed("tagging each token", seconds):
        load_tagger(data / "tagger" / "nltk-english.json.gz").tag_sents(sentences)
    with timed("word2vec", seconds):
        words = [[word.lower() for word in sentence if word[0].isalnum()] for sentence in sentences]
        model = Word2Vec(words, sg=1, vector_size=300, window=5, min_count=5, workers=cores())
    with timed("scikit-learn's t-SNE", seconds):
        units = unit_length(model.wv.vectors)
        layout = TSNE(init="pca", random_state=1, n_jobs=cores()).fit_transform(units)
    return units, layout


def neighbours_kept(units: Vectors, layout: Vectors) -> float:
    """The share of each word's ten nearest by cosine that are also among its ten nearest in the plane."""
    in_plane = KDTree(layout).query(layout, 11)[1][:, 1:]
    return float((in_plane[:, :, None] == nearest(units, 10, cores())[0][:, None, :]).any(2).mean())


def enlarged(word_map: WordMap) -> WordMap:
    """The map with copies of its words, scattered a little, until it has 30,000 points."""
    chance, size = np.random.default_rng(1), len(word_map)
    copies = chance.choice(np.flatnonzero(~word_map.is_character), POINTS - size)
    terms = np.r_[np.arange(size), copies]
    return replace(
        word_map,
        keys=[*word_map.keys, *map(str, range(len(copies)))],
        names=[word_map.names[term] for term in terms],
        classes=[word_map.classes[term] for term in terms],
        counts=word_map.counts[terms],
        vectors=word_map.vectors[terms],
        tsne=word_map.tsne[terms] + chance.normal(size=(POINTS, 2)).astype(np.float32),
        place_edges=np.pad(word_map.place_edges, (0, len(copies)), "edge"),
    )


def time_viewer(path: Path) -> None:
    from PySide6.QtWidgets import QApplication, QWidget

    from gui import theme
    from gui.pages.wordmap.explorer import Explorer
    from gui.pages.wordmap.opening import OpenMap
    from gui.session import Session

    app = QApplication(["benchmark", "-platform", "offscreen"])
    theme.apply(app)
    window = QWidget()
    session = Session(path, window)
    start = time.perf_counter()
    word_map = session.project.maps.open(session.project.maps.all()[0].id)
    click.echo(f"Reading the stored map: {1000 * (time.perf_counter() - start):.0f} ms")
    explorer = Explorer(session, lambda: None)
    explorer.resize(1600, 900)
    explorer.show_maps([OpenMap(SavedMap(0, "", 0, Dataset(), MapSettings(), {}), enlarged(word_map), None)])
    explorer.show()
    app.processEvents()
    view = explorer.canvases[0].view

    def report(what: str, step: Callable[[int], object], paint: bool = True) -> None:
        times = []
        for frame in range(FRAMES):
            start = time.perf_counter()
            step(frame)
            if paint:
                app.processEvents()
            times.append(1000 * (time.perf_counter() - start))
        click.echo(
            f"  {what:<44}{np.median(times):6.1f} ms, 95th percentile {np.percentile(times, 95):.1f} ms"
        )

    click.echo(f"Viewer with {POINTS:,} points, 1600 × 900, drawn without a graphics card")
    report("a frame of panning", lambda frame: view.translateBy(x=0.3 if frame % 40 < 20 else -0.3))
    report("a frame of zooming", lambda frame: view.scaleBy([0.95 if frame % 60 < 30 else 1 / 0.95] * 2))
    report("nearest neighbours", explorer.maps[0].map.neighbours, paint=False)
    report("selecting: lists filled, map redrawn", lambda term: explorer.go_to(0, term))
    session.close()


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--without-plain", is_flag=True, help="Leave out the plain pipeline, which takes minutes.")
def main(data: Path, without_plain: bool) -> None:
    ours, plain = dict[str, float](), dict[str, float]()
    with TemporaryDirectory() as folder:
        path, twelve = Path(folder) / "twelve.everafter", data / "twelve"
        click.echo(f"Everafter, on {cores()} cores")
        with PeakMemory(count_self=False) as memory:
            with timed("everafter add", ours):
                command("add", path, twelve / "texts", "--metadata", twelve / "novels.csv")
            with timed("everafter embed, finding names too", ours):
                command("embed", path)
        with Project(path) as project:
            word_map = project.maps.open(project.maps.all()[0].id)
        click.echo(f"  {len(word_map):,} points; at most {memory.megabytes:.0f} MB in all processes")
        time_viewer(path)
    if without_plain:
        return

    click.echo("Plain pipeline")
    units, layout = plain_pipeline(data, plain)
    slow, fast = sum(plain.values()), sum(ours.values())
    click.echo(
        f"Plain {slow:.1f} s for {len(units):,} words, ours {fast:.1f} s: {slow / fast:.2f} times as fast"
    )
    theirs = neighbours_kept(units, layout)
    click.echo(f"Ten nearest neighbours kept by scikit-learn's t-SNE: {theirs:.1%}")
    for what, kept in [
        ("on the same vectors", neighbours_kept(units, layouts(units, MapSettings.perplexity, cores())[1])),
        ("on its own map", neighbours_kept(word_map.units, word_map.tsne)),
    ]:
        click.echo(f"  by Everafter {what}: {kept:.1%}, which is {kept / theirs:.1%} as many")


if __name__ == "__main__":
    main()
