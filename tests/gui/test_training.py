"""Live training, in a real window with real workers."""

import os
import threading
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from engine.codebook.labels import ASSISTED
from engine.codebook.questions import HAPPY, NOT_HAPPY
from gui import trainer
from gui.dialogs.words import WordsDialog
from tests.asking import SETTINGS, add_settings
from tests.stories import add_text

_LONG = 60_000  # milliseconds


def is_current(project):
    return all(one.is_trained(task, scored=True) for one in project.models.all() for task in one.tasks())


def click(links, text):
    links.linkActivated.emit(str([link.text for link in links.links].index(text)))


@pytest.fixture
def window(stocked, open_window, settle):
    opened = open_window(stocked.path, "Review", training=True)
    settle(opened)
    return opened


@pytest.fixture
def asked(project, open_window, settle):
    """The Review page at a question with three answers and no words, and each novel's true answer."""
    truth = add_settings(project)
    project.codebook.ask("setting", "novel", answers=list(SETTINGS))
    project.review.start("random", question="setting")
    window = open_window(project.path, "Review", training=True)
    settle(window)
    return window.workspace.page("Review"), truth


def test_a_result_that_a_label_has_overtaken_is_dropped(window, settle, qtbot):
    project, first = window.session.project, window.session.project.novels.all()[0].id
    window.session.perform(lambda: project.labels.set(first, HAPPY))
    window.trainer._advance()
    assert window.trainer._predictor.is_busy
    overtaken, kept = project.endings.tasks()[0].key, []
    window.session.changed.connect(lambda _: kept.append(project.models.of().outcome("en").key))
    window.session.perform(lambda: project.labels.set(first, NOT_HAPPY))
    settle(window)
    assert is_current(project) and overtaken not in kept
    assert [
        row.then for model in project.insights.history("en") for row in project.insights.labels_of(model)
    ] == [NOT_HAPPY]


def test_a_score_that_gave_way_to_other_work_is_finished_afterwards(window, settle, qtbot):
    session, project = window.session, window.session.project
    session.perform(lambda: project.labels.set(project.novels.all()[0].id, HAPPY))
    [task] = project.endings.tasks()
    session.process.submit(time.sleep, 0.3)  # so that the score cannot be done before it is asked to stop
    window.trainer._start(window.trainer._scorer, task, scored=True)
    with qtbot.waitSignal(window.trainer._scorer.finished, timeout=_LONG) as finished:
        session.process.submit(abs, 0)
    assert finished.args[0].result().info["scored"]
    settle(window)
    assert is_current(project)


def test_training_is_tried_again_after_its_worker_has_died(window, settle, monkeypatch, qtbot):
    project, said, worker = window.session.project, [], window.trainer._predictor
    monkeypatch.setattr(trainer, "_AFTER_FAILURE", 20)
    window.session.announced.connect(said.append)
    run, jobs = worker.run, iter([(os._exit, 1)])
    monkeypatch.setattr(worker, "run", lambda *work: run(*next(jobs, work)))
    window.session.perform(lambda: project.labels.set(project.novels.all()[0].id, HAPPY))
    settle(window)
    assert any("stopped unexpectedly" in each for each in said) and is_current(project)


def test_training_waits_while_novels_pour_in_but_not_for_other_jobs(window, settle, qtbot):
    session, project, release = window.session, window.session.project, threading.Event()
    session.run("A long job", lambda *_: release.wait(120))
    try:
        session.perform(lambda: project.codebook.ask("grief", "novel", answers={"yes": ["grief"]}))
        qtbot.waitUntil(lambda: len(project.models.predictions("grief")) == 24, timeout=_LONG)
        qtbot.waitUntil(lambda: is_current(project), timeout=_LONG)
        session.perform(lambda: add_text(project, "The cart stood in the yard, to their joy. " * 40))
        qtbot.wait(200)
        assert not window.trainer._predictor.is_busy and not is_current(project)
    finally:
        release.set()
    settle(window)
    assert len(project.models.predictions("grief")) == len(project.endings.predictions()) == 25


def test_a_cancelled_reading_is_not_started_again_until_something_changes(window, settle):
    session, project = window.session, window.session.project
    session.job_started.connect(cancel := lambda job: job.cancel())
    session.perform(lambda: project.codebook.ask("grief", "novel", answers={"yes": ["grief"]}))
    settle(window)
    assert project.models.predictions("grief") == {}
    session.job_started.disconnect(cancel)
    session.perform(lambda: project.codebook.keep_word("grief", "tears", "yes"))
    settle(window)
    assert len(project.models.predictions("grief")) == 24


def test_words_are_typed_offered_and_struck_out(asked, settle, qtbot):
    page, truth = asked
    window, book = page.window(), page.project.codebook
    page.session.perform(lambda: page.project.review.set_mode(ASSISTED))
    assert "typical words" in page.suggestion.remark.text()
    qtbot.waitUntil(page.model.is_idle)
    page.model.teach.click()
    dialog = window.findChild(WordsDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    for answer, typed in {"sea": "boat, <b>xqzt", "farm": "cows"}.items():
        qtbot.keyClicks(dialog.lists[answer].entry, typed)
        qtbot.keyClick(dialog.lists[answer].entry, Qt.Key.Key_Return)
    settle(window)
    assert dialog.isVisible() and "<b>xqzt" in dialog.lists["sea"].unknown.text()
    assert "&lt;b&gt;xqzt" in dialog.lists["sea"].words.text()
    offered = dialog.lists["sea"].related.links[0].text
    click(dialog.lists["sea"].related, offered)
    qtbot.keyClicks(dialog.lists["town"].entry, "streets shops")
    dialog.reject()
    assert [set(one.words) for one in book.get("setting").answers] == [
        {"boat", "<b>xqzt", offered},
        {"cows"},
        {"streets", "shops"},
    ]

    settle(window)
    qtbot.waitUntil(page.model.is_idle)
    assert page.suggestion.acceptable == truth[page.novel.id]
    word = page.model.leaning.links[0].text
    click(page.model.leaning, word)
    menu = page.model.leaning.findChild(QMenu)
    menu.actions()[1].trigger()
    menu.close()
    settle(window)
    qtbot.waitUntil(page.model.is_idle)
    assert book.get("setting").struck == (word,)
    assert word not in [link.text for link in page.model.leaning.links]

    explanation = page.suggestion.explanation
    qtbot.waitUntil(lambda: explanation.isVisible() and explanation.is_idle(), timeout=_LONG)
    assert f"Towards {truth[page.novel.id]}:" in explanation.sides[True].text()
    click(explanation.sides[True], "\xa0×")
    assert len(book.get("setting").struck) == 2


def test_each_answer_says_what_it_changed_and_gives_nothing_away(asked, settle, qtbot):
    page, truth = asked
    project, said = page.project, []

    def suggestions():
        found = project.models.predictions("setting")
        return {
            novel: row.index(max(row))
            for novel, row in found.items()
            if novel not in project.labels.of("setting").mine()
        }

    for count in range(1, 8):
        before = suggestions()
        page.verdicts[truth[page.novel.id]].click()
        settle(page.window())
        qtbot.waitUntil(page.model.is_idle)
        if before:
            said.append(sum(before[novel] != now for novel, now in suggestions().items()))
            assert page.model.change.text().startswith(f"{said[-1] or 'No'} suggestion")
        assert not page.suggestion.verdict.isVisible()
        assert page.model.record.text().endswith("of your 5 labels.") == (count >= 5)
    assert any(said)

    page.session.perform(
        lambda: [project.labels.of("setting").set(one, truth[one]) for one in list(suggestions())[3:]]
    )
    settle(page.window())
    qtbot.waitUntil(page.model.is_idle)
    assert not page.model.change.isVisible()


def test_the_model_page_shows_each_question(project, open_window, qtbot):
    truth = add_settings(project)
    project.codebook.ask("setting", "novel", answers=list(SETTINGS))
    for novel, answer in truth.items():
        project.labels.of("setting").set(novel, answer)
    project.models.train()
    window = open_window(project.path, "Model")
    qtbot.waitUntil(lambda: not window.session.jobs, timeout=_LONG)
    page = window.workspace.page("Model")
    page.subject.question.setCurrentIndex(page.subject.question.findData("setting"))
    page.subject.question.activated.emit(page.subject.question.currentIndex())
    assert not page.studies["Repeat the published study"].isVisible()
    accuracy = page.show_view("Accuracy")
    assert accuracy.headline.text() == "Right on 30 of 30 labelled novels"
    assert accuracy.confusion.cells["farm", "farm"].text() == "10"
    progress = page.show_view("Progress")
    qtbot.waitUntil(lambda: len(progress.chart.table) > 1, timeout=_LONG)
    assert progress.chart.table[-1][1:3] == (1, pytest.approx(1 / 3))
    window.session.perform(lambda: page.project.codebook.remove("setting"))
    assert progress.question.name == "ending" and len(progress.chart.table) == 1
