import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.codebook.labels import ASSISTED, BLIND
from tests.teamwork import label, novel


@pytest.fixture
def open_results(open_window, settle):
    def open_on(project):
        window = open_window(project.path, "Results")
        settle(window)
        page = window.workspace.page("Results")
        return window, page, page.views["Answers"]

    return open_on


@pytest.fixture
def choose(settle):
    def choose(box, caption):
        box.setCurrentIndex(box.findText(caption))
        box.activated.emit(box.currentIndex())
        settle(box.window())

    return choose


def test_an_empty_project_says_what_to_do(project, open_results):
    _, page, view = open_results(project)
    assert view.empty.isVisible() and "Add novels" in view.empty.advice.text()
    assert not page.show_view("Novel by novel").rule.isEnabled()


def test_periods_are_compared_copied_saved_and_remembered(
    labelled, open_results, choose, choose_file, settle, tmp_path
):
    window, page, view = open_results(labelled)
    view.grouping.years.setText("1800-1850, 1850-")
    choose(view.grouping.first, "own periods")
    assert "overlap" in view.empty.advice.text() and view.empty.isVisible()
    view.grouping.years.setText("<b>early</b> -1849, 1850-")
    view.grouping.years.editingFinished.emit()
    settle(window)
    view.copy.click()
    assert "54% for “<b>early</b>”" in QApplication.clipboard().text()
    assert "is +8 percentage points" in view.sentence.text()
    choose(view.grouping.second, "genre")
    assert [dot.series for dot in view.figure.content.dots] == ["romance", "sea tale", "sea tale"]
    assert page.minimumSizeHint().width() <= 960 and page.minimumSizeHint().height() <= 450

    for name in ("figure.png", "figure.svg", "figure.csv"):
        choose_file(tmp_path / name)
        view.save.click()
        settle(window)
    picture = QImage(str(tmp_path / "figure.png"))
    assert picture.allGray() and picture.pixelColor(0, 0).name() == "#ffffff"
    drawing = (tmp_path / "figure.svg").read_text("utf-8")
    assert all(
        words in drawing for words in ("by period and genre", "50% of 12 novels", "sea tale", "8 authors")
    )
    rows = list(csv.DictReader((tmp_path / "figure.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[2]["period"], rows[2]["together novels"]) == ("from 1850", "11")
    assert open_results(labelled)[2].shares.fields == ["period", "genre"]


def test_a_click_leads_to_the_novels_and_any_of_them_takes_a_ruling(labelled, open_results, qtbot, settle):
    window, page, view = open_results(labelled)
    qtbot.mouseClick(view.figure, Qt.MouseButton.LeftButton, pos=view.figure.place_of(1).center())
    listed = page.views["Novel by novel"]
    assert listed.isVisible() and [each.novel.year for each in listed.table.rows] == [1812, 1816]
    listed.table.selectRow(0)
    listed.rule.click()
    case = QApplication.activeModalWidget().case
    assert "main characters' situation" in case.guideline.text()
    case.answers.reason.setText("She is at peace.")
    case.answers.buttons["happy"].click()
    assert QApplication.activeModalWidget() is None
    shown = [column.shown(listed.table.rows[0]) for column in listed.table.columns]
    assert shown[3:] == ["happy", "not happy", "She is at peace."]
    page.show_view("Answers")
    settle(window)
    assert view.shares.groups[1].together.value == 1


def test_the_result_is_withheld_until_one_chooses_to_see_all(stocked, corpus, open_results, messages, settle):
    stocked.labels.import_table(corpus / "novels.csv", "Ann")
    label(stocked, {0: "happy"})
    window, page, view = open_results(stocked)
    assert view.empty.isVisible() and not view.figure.isVisible() and "23 novels" in view.empty.advice.text()
    listed = page.show_view("Novel by novel")
    cells = {
        each.novel.id: [one.shown(each) for one in listed.table.columns[3:]] for each in listed.table.rows
    }
    assert cells[novel(stocked, 0)] == ["happy", "happy", "happy", ""]
    assert cells[novel(stocked, 1)] == ["(hidden)", "(hidden)", "", ""]
    page.show_view("Answers")
    messages.answers.append("I have finished labelling blind")
    view.finish.click()
    settle(window)
    assert view.figure.isVisible() and sum(group.labelled.total for group in view.table.rows) == 24


def test_leaving_assisted_mode_takes_the_suggestions_out_of_small_groups(stocked, open_results, settle):
    stocked.endings.train()
    stocked.review.set_mode(ASSISTED)
    window, _, view = open_results(stocked)
    assert view.figure.isVisible() and all(dot.dashed for dot in view.figure.content.dots)
    view.session.perform(lambda: view.project.review.set_mode(BLIND))
    settle(window)
    assert len(view.shares.shown) <= 1


def test_vouching_for_a_sample_covers_only_its_labels_and_the_queue_opens(
    stocked, open_results, choose, settle
):
    label(stocked, {number: ["happy", "not happy"][number % 2] for number in range(6)})
    window, _, view = open_results(stocked)
    choose(view.grouping.first, "(nothing)")
    view.at_random.click()
    view.session.perform(lambda: label(view.project, {6: "happy"}))
    view.corpus_only.click()
    settle(window)
    [group] = view.shares.groups
    assert (group.basis, group.picks, group.labelled.total) == ("sampled", 6, 7)
    view.queue.click()
    assert window.workspace.title == "Review" and stocked.review.queue() == group.to_label
