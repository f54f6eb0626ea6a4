"""Names, corrections and portraits in Bleak House, with every proposal still open."""

from collections.abc import Callable
from functools import partial

from engine.characters.detection import find_characters
from engine.characters.model import IN_BULK
from engine.characters.occurrences import occurrences
from engine.characters.portraits import Who
from engine.characters.who_is_who import who_is_who
from engine.project import Project
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, in_ms, median_and_slowest, seconds
from tools.benchmark.watching import Watched

_RUNS = 10


def measure(bench: Bench) -> Figures:
    with Project(bench.path, create=True) as project:
        [novel] = project.novels.add([bench.data / "twelve" / "texts" / "bleak-house.txt"]).added
        project.cast.find()
        book, text = project.novels.get(novel), project.novels.text(novel)
        times = [seconds(lambda: find_characters(text, book.story, book.language)) for _ in range(5)]
        yield "Find names, for 100,000 words", median_and_slowest([t * 100_000 / book.words for t in times])
        yield from _portraits(project, novel)
        yield from _corrections(project, novel)
    yield from _page(Watched(bench.path), novel)


def _portraits(project: Project, novel: int) -> Figures:
    names = [character.name for character in project.cast.of(novel).characters[:_RUNS]]
    first, *others = (seconds(lambda: project.portraits.of(Who(name)).words()) for name in names)  # noqa: B023
    yield "The first portrait, which loads the tagger", in_ms(first)
    yield "Another portrait", median_and_slowest(others)
    yield "Who is who", in_ms(seconds(partial(who_is_who, project, novel)))


def _corrections(project: Project, novel: int) -> Figures:
    """A correction to the commonest name has the most to decide again."""
    cast, review, times = project.cast.of(novel), project.cast.review, list[float]()
    first, second = cast.characters[:2]
    spans = cast.mentions_of(first.key, list(first.aliases)[:1]).spans()

    def correct(span: tuple[int, int]) -> None:
        before = project.cast.of(novel)
        project.cast.mentions.give(novel, [span], second.name)
        project.cast.lesson(before, project.cast.of(novel))

    corrections = [seconds(partial(correct, span)) for span in spans[:: 1 + len(spans) // _RUNS]]
    yield "Correction to new proposals", median_and_slowest(corrections)
    while len(times) < _RUNS and (check := review.next(novel)):
        answer = check.answers[-1 if check.kind == "same" else 0]
        times.append(seconds(answer.apply) + seconds(partial(review.next, novel)))
    yield "Answer to the next check", median_and_slowest(times)


def _page(watched: Watched, novel: int) -> Figures:
    yield "Block on opening the page", in_ms(watched.block(partial(watched.show, "Characters")))
    session, cast = watched.session, watched.session.project.cast
    first, second = cast.of(novel).characters[:2]
    spans = occurrences(cast.of(novel), "I", first.name).spans
    edits: dict[str, Callable[[], object]] = {
        "marking one mention": lambda: cast.mentions.give(novel, spans[:1], second.name),
        "marking every “I”": lambda: cast.mentions.give(novel, spans, first.name, IN_BULK),
        "merging the two main characters": lambda: cast.characters.merge(novel, [second.key], first.key),
    }
    for title, edit in edits.items():
        blocks = [
            watched.block(partial(session.perform, each)) for each in (edit, session.project.history.undo)
        ]
        yield f"Block on {title}, or undoing that", in_ms(max(blocks))
    watched.window.close()
