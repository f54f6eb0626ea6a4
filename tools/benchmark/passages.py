"""Get the novels ready for the passage search, and search them for deaths."""

import gc
import re
from functools import partial

from engine.passages.labels import NO, SEARCH, YES
from engine.project import Project
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, PeakMemory, in_seconds, median_and_slowest, seconds
from tools.passage_trials import WORDS

_ANSWERS, _EARLIER = 100, 3000
# Stands in for a reader.
_YES = re.compile(r"\b(died|dying|corpse|coffin|starb|gestorben|Leiche|Sarg)\b")


def measure(bench: Bench) -> Figures:
    path, words = bench.built(), " ".join(word for tags in WORDS.values() for word in tags["death"])
    with PeakMemory() as memory:
        with Project(path) as project:
            yield "Ready to search, the first time", in_seconds(seconds(project.passages.index))
            yield "Passages", f"{len(project.passages.index()):,}"
        del project
        gc.collect()
        with Project(path) as project:
            yield "Ready on a later day", in_seconds(seconds(project.passages.index))
            tag = project.tags.create("benchmark", words).id
            yield "Answer to the next passage", _answer(project, tag)
            if len(project.passages.index()) > 2 * _EARLIER:
                _add_answers(project, tag)
                yield f"The same after {_EARLIER:,} answers", _answer(project, tag)
    yield "Memory of all processes", str(memory)


def _answer(project: Project, tag: str) -> str:
    search, times = project.passages.search(tag, check_every=5), list[float]()
    while len(times) < _ANSWERS and (found := search.next()):
        has_tag = bool(_YES.search(project.novels.text(found.novel)[found.start : found.end]))
        times.append(seconds(partial(search.answer, found, has_tag)) + seconds(search.next))
    return median_and_slowest(times)


def _add_answers(project: Project, tag: str) -> None:
    """Enough of both kinds to fill the model."""
    index, rows = project.passages.index(), []
    for turn, number in enumerate(range(0, len(index), len(index) // _EARLIER)):
        place, at = index.locate(number)
        span = int(index.parts[place].starts[at]), int(index.parts[place].ends[at])
        rows.append((index.novels[place].id, span, NO if turn % 3 else YES, SEARCH))
    project.tags.write("Answer at random", project.tags.get(tag), rows)
