"""From files to a project that is ready for work."""

from pathlib import Path

from engine.readers.novel import read_novel
from engine.text.paragraphs import flow
from tools.benchmark.bench import Bench
from tools.benchmark.corpora import ROOT
from tools.benchmark.measuring import Figures, PeakMemory, in_seconds
from tools.printing import pdf, printed

_PAGES = 400
_ALL_READY = """
import sys
from engine.project import Project
path, table, *texts = sys.argv[1:]
with Project(path, create=True) as project:
    project.novels.add(texts, metadata=table)
    project.cast.find()
"""
_AND_MORE = """\
    project.models.train()
    project.passages.index()
    assert project.models.predictions()
"""


def measure(bench: Bench) -> Figures:
    texts, table, _ = bench.corpus
    with PeakMemory(count_self=False) as memory:
        yield "Import the English novels", in_seconds(bench.command("add", texts[0]))
    yield "Memory of all processes for that", str(memory)
    bench.path.unlink()
    is_new = bench.checkout == ROOT
    took = bench.python("-c", _ALL_READY + _AND_MORE * is_new, bench.path, table, *texts)
    yield "All novels with casts, suggestions and passage search (older: with casts)", in_seconds(took)
    bench.path.unlink()
    if is_new:
        yield f"Import a PDF of {_PAGES} pages", in_seconds(bench.command("add", _printed_novel(bench)))


def _printed_novel(bench: Bench) -> Path:
    text = flow(read_novel(bench.data / "twelve" / "texts" / "bleak-house.txt").text)
    (file := bench.scratch / "novel.pdf").write_bytes(pdf(printed(text.split("\n"))[:_PAGES]))
    return file
