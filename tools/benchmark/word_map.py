"""From the twelve novels' files to a word map, and that map in the window."""

from functools import partial

from scipy.spatial import KDTree

from engine.embeddings.model import WordMap
from engine.embeddings.vectors import nearest
from engine.project import Project
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, PeakMemory, in_ms, in_seconds, median_and_slowest
from tools.benchmark.watching import Watched

_FRAMES = 60


def measure(bench: Bench) -> Figures:
    twelve = bench.data / "twelve"
    with PeakMemory(count_self=False) as memory:
        took = bench.command("add", twelve / "texts", "--metadata", twelve / "novels.csv")
        yield "Files to a word map", in_seconds(took + bench.command("embed"))
    yield "Memory of all processes", str(memory)
    with Project(bench.path) as project:
        word_map = project.maps.open(project.maps.all()[0].id)
    yield "Words on the map", f"{len(word_map):,}"
    yield "Nearest words that are also nearest in the picture", f"{_neighbours_kept(word_map):.1%}"
    watched = Watched(bench.path)
    yield "Block on opening the map", in_ms(watched.block(partial(watched.show, "Word map")))
    explorer = watched.show("Word map").view("Map")
    zoom = explorer.canvases[0].view.scaleBy
    zooms = [
        watched.painted(partial(zoom, [0.95 if at < _FRAMES / 2 else 1 / 0.95] * 2)) for at in range(_FRAMES)
    ]
    yield "A frame of zooming", median_and_slowest(zooms)
    choices = [watched.painted(partial(explorer.go_to, 0, term)) for term in range(_FRAMES)]
    yield "Choosing a word", median_and_slowest(choices)
    watched.window.close()


def _neighbours_kept(word_map: WordMap) -> float:
    """The share of each word's ten nearest by cosine that are also among its ten nearest in the plane."""
    in_plane = KDTree(word_map.tsne).query(word_map.tsne, 11)[1][:, 1:]
    return float((in_plane[:, :, None] == nearest(word_map.units, 10, 1)[0][:, None, :]).any(2).mean())
