"""Add the four ready-made questions to a project, and answer all five in the window."""

from dataclasses import replace
from functools import partial

from engine.codebook.questions import Question
from engine.codebook.sharing import ready_made
from engine.learning.review import ALL_QUESTIONS
from tools.benchmark.bench import Bench
from tools.benchmark.measuring import Figures, PeakMemory, in_ms, median_and_slowest, seconds
from tools.benchmark.watching import Watched
from tools.driving import settle, wait_until

_ANSWERS = 20


def measure(bench: Bench) -> Figures:
    watched = Watched(bench.built(), "Review")
    page, session, project = watched.page, watched.session, watched.session.project
    codes, asked, shown, suggested = project.insights.languages(), [], [], []

    def ask(question: Question) -> None:
        session.perform(partial(project.codebook.save, question))
        wait_until(lambda: all(map(project.models.of(question.id).outcome, codes)))
        assert project.models.predictions(question.id)

    def answer(place: int) -> None:
        earlier = project.models.last_change
        shown.append(watched.painted(page.verdicts[page.question.ids[place]].click))
        wait_until(lambda: project.models.last_change is not earlier)

    def work() -> None:
        for question in (entry.question for entry in ready_made()):
            name = f"new {question.name}"
            asked.append(seconds(partial(ask, replace(question, id=name, name=name))))
            settle(watched.window)
        session.perform(lambda: project.review.start("uncertain", question=ALL_QUESTIONS))
        for number in range(_ANSWERS):
            settle(watched.window)
            suggested.append(seconds(partial(answer, number // 5 % 2)))

    session.perform(lambda: project.review.set_mode("assisted"))
    with PeakMemory() as memory:
        block = watched.block(work)
    watched.window.close()
    yield "New question to suggestions in every language", median_and_slowest(asked)
    yield "Answer to the next question or novel, painted", median_and_slowest(shown)
    yield "Answer to new suggestions, stored", median_and_slowest(suggested)
    yield "Longest block", in_ms(block)
    yield "Memory of all processes", str(memory)
