import csv
from functools import partialmethod

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage

from engine.codebook.labels import HAPPY, NOT_HAPPY
from engine.endings.settings import Settings
from engine.insights.experiments import Experiments
from engine.sample import fill_with_sample
from gui.pages.model.charts import Chart
from gui.pages.model.earlier import EarlierDialog
from gui.pages.model.page import STUDIES, VIEWS
from tests.stories import add_text


@pytest.fixture
def open_model(open_window, qtbot):
    def open_on(project):
        project.endings.train()
        window = open_window(project.path, "Model")
        qtbot.waitUntil(lambda: not window.session.jobs, timeout=60_000)
        return window.workspace.page("Model")

    return open_on


STUDY, REPLAY, ARCS = "Repeat the published study", "Compare queue orders", "Emotion arcs"


def view_of(page, title):
    if title == ARCS:
        page.session.page_wanted.emit("Results")
        return page.window().workspace.page("Results").show_view(ARCS)
    page.session.page_wanted.emit("Model")
    return page.show_view(title) if title in VIEWS else page.open_study(title)


def choose(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def advice(view):
    return view.empty.advice.text() if view.empty.isVisible() else None


def finish(qtbot, view):
    qtbot.waitUntil(lambda: not view.session.jobs, timeout=180_000)


def test_an_empty_project_points_to_the_library(project, open_model):
    page = open_model(project)
    assert page.empty.isVisible()
    assert "Add novels" in page.empty.advice.text()


def test_without_labels_each_view_says_what_to_do(stocked, open_model):
    page = open_model(stocked)
    assert "5 each of" in advice(page.show_view("Accuracy"))
    assert "blind mode" in page.show_view("Progress").basis.text()
    assert "Label at least" in advice(view_of(page, ARCS))
    for title in (STUDY, REPLAY):
        assert "Label more novels" in advice(view_of(page, title))


def test_one_class_by_one_author_shows_what_it_can(stocked, open_model):
    for novel in stocked.novels.all()[0:3:2]:
        stocked.labels.set(novel.id, HAPPY)
    page = open_model(stocked)
    view = page.show_view("Accuracy")
    assert view.headline.text() == "Right on 2 of 2 labelled novels"
    assert "Too few labels" in view.summary.text()
    assert view.classes.cells[NOT_HAPPY, "recall"].text() == "no cases"
    assert advice(view_of(page, ARCS)) is None


def test_a_language_without_a_lexicon_has_advice(labelled, open_model):
    labelled.labels.set(add_text(labelled, "Il était une fois. " * 100, language="fr"), HAPPY)
    page = open_model(labelled)
    choose(page.subject.language, "fr")
    for title in (*VIEWS, STUDY, REPLAY):
        assert ("no emotion lexicon" if title == STUDY else "too little text") in advice(view_of(page, title))
    arcs = view_of(page, ARCS)
    choose(arcs.subject.language, "fr")
    assert "no emotion lexicon" in advice(arcs)


def test_a_cell_lists_its_novels_and_opens_them(labelled, open_model, qtbot):
    novel = labelled.novels.all()[1]
    labelled.labels.set(novel.id, HAPPY)
    page = open_model(labelled)
    confusion = page.show_view("Accuracy").confusion
    qtbot.mouseClick(confusion.cells[HAPPY, NOT_HAPPY], Qt.MouseButton.LeftButton)
    assert confusion.cells[HAPPY, NOT_HAPPY].text() == "1 differs"
    assert confusion.table.rows == [novel]
    confusion.table.select({novel.id})
    confusion.table.setFocus()
    qtbot.keyClick(confusion.table, Qt.Key.Key_Return)
    assert page.window().workspace.page("Review").novel == novel


def test_a_colleagues_novels_are_not_listed(labelled, open_model):
    labelled.people.introduce("Bo")
    confusion = open_model(labelled).show_view("Accuracy").confusion
    confusion.choose((HAPPY, HAPPY))
    assert confusion.table.rows == []
    assert "12 that only colleagues have labelled" in confusion.remark.text()


def test_an_earlier_models_settings_can_be_taken_up_again(labelled, open_model, choose_file, tmp_path, qtbot):
    labelled.endings.train()
    labelled.endings.configure(Settings("published"))
    view = open_model(labelled).open_study("Earlier models")
    view.table.select({view.table.rows[-1].id})
    view.look_up.click()
    dialog = view.session.window.findChild(EarlierDialog)
    choose_file(tmp_path / "then.csv")
    dialog.save.click()
    qtbot.waitUntil(lambda: not view.session.jobs)
    assert len((tmp_path / "then.csv").read_text("utf-8-sig").splitlines()) == 25
    dialog.restore.click()
    assert labelled.endings.settings() == Settings()


def test_an_unreadable_lexicon_is_reported_and_not_compared_again(
    labelled, open_model, qtbot, choose_file, messages, tmp_path
):
    view = open_model(labelled).open_study(STUDY)
    choose_file(tmp_path / "missing.csv")
    view.compare.click()
    finish(qtbot, view)
    assert "missing.csv" in messages.pop()
    view.first_start.click()
    view.session.jobs[0].cancel()
    finish(qtbot, view)
    assert not messages


def test_a_cancelled_study_can_be_started_again(labelled, open_model, qtbot):
    view = open_model(labelled).open_study(STUDY)
    view.first_start.click()
    assert not view.first_start.isEnabled()
    view.session.jobs[0].cancel()
    finish(qtbot, view)
    assert view.first_start.isEnabled()
    assert view.first_start.isVisible()


def test_lines_keep_their_weight_in_a_picture_for_print(labelled, open_model, qtbot, choose_file, tmp_path):
    view = view_of(open_model(labelled), ARCS)
    view.chart.wipe()
    view.chart.line([0, 1], [0, 0], "#ff0000")
    choose_file(tmp_path / "line.png")
    view.chart.save_as()
    finish(qtbot, view)
    picture = QImage(str(tmp_path / "line.png"))
    across = [picture.pixelColor(picture.width() * 3 // 5, y).name() for y in range(picture.height())]
    assert across.count("#ff0000") >= 5


def test_the_sample_fills_every_view_and_every_plot_saves(
    project, open_model, qtbot, monkeypatch, choose_file, tmp_path
):
    for job in ("study", "replay"):
        monkeypatch.setattr(Experiments, job, partialmethod(getattr(Experiments, job), repeats=1))
    fill_with_sample(project)
    page = open_model(project)
    for title in (ARCS, *VIEWS, *STUDIES):
        view = view_of(page, title)
        if title in (STUDY, REPLAY):
            view.activateWindow()
            qtbot.waitUntil(view.isActiveWindow)
            view.first_start.setFocus()
            qtbot.keyClick(view.first_start, Qt.Key.Key_Space)
            finish(qtbot, view)
            assert view.start.hasFocus()
        if title == "Progress":
            qtbot.waitUntil(lambda view=view: not view.worker.is_busy, timeout=60_000)
        assert advice(view) is None
        assert page.window().minimumSizeHint().boundedTo(QSize(960, 540)) == page.window().minimumSizeHint()
        for chart in view.findChildren(Chart):
            assert chart.isVisible()
            for suffix in ("png", "svg", "csv"):
                choose_file(tmp_path / f"plot.{suffix}")
                chart.save_as()
            finish(qtbot, view)
            assert QImage(str(tmp_path / "plot.png")).width() > chart.width()
            assert "<path" in (tmp_path / "plot.svg").read_text("utf-8")
            header, *rows = csv.reader((tmp_path / "plot.csv").read_text("utf-8-sig").splitlines())
            assert rows
            assert {len(row) for row in rows} == {len(header)}

    assert "changed since" not in view.status.text()
    view.session.perform(lambda: view.project.labels.set(project.novels.find("Ninety Days").id, "not happy"))
    assert "changed since" in view.status.text()
