"""A question with three answers and a scale, from the codebook to the export, by three people's windows."""

import json

import pytest
from PySide6.QtWidgets import QApplication

from engine.exports.formats import FORMATS
from gui.dialogs.codebook import CodebookDialog
from gui.dialogs.export import ExportDialog
from gui.pages.team.handout import HandOutDialog
from gui.pages.team.merge import merge_files

QUESTIONS = {"fate": ["wed", "alone", "dead"], "closure": ["open", "half", "shut"]}
# By novel: the first four are romances, and the others sea tales.
ANN = {"fate": "wed wed wed alone dead dead alone wed", "closure": "shut shut half shut open half open open"}
BO = {"fate": "wed wed wed dead dead dead alone wed", "closure": "shut shut half shut open half open half"}
NUMBERS = [0, 3, 6, 9, 12, 15, 18, 21]


@pytest.fixture
def dialog(qtbot):
    def wait():
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=30_000)
        return QApplication.activeModalWidget()

    return wait


def choose(box, caption):
    box.setCurrentIndex(box.findText(caption))
    box.activated.emit(box.currentIndex())


def write_codebook(session):
    dialog = CodebookDialog(session)
    for name, answers in QUESTIONS.items():
        dialog.additions[0].trigger()
        dialog.form.name.setText(name)
        dialog.form.add_answer.click()
        for line, answer in zip(dialog.form.lines, answers, strict=True):
            line.name.setText(answer)
        dialog.form.scale.setChecked(name == "closure")
        dialog.form.guideline.setPlainText(f"Judge the {name} by the last chapter.")
        dialog.list.setCurrentRow(0)
    dialog.confirm.click()


def answer_everything(window, answers):
    review = window.workspace.page("Review")
    while review.novel:
        place = NUMBERS.index(int(review.novel.file[5:7]))
        given = answers.get(review.question.name, "happy " * len(NUMBERS))
        review.answers.buttons[given.split()[place]].click()
    window.close_project()


def test_a_study(stocked, open_window, dialog, choose_file, settle, messages, press, qtbot, tmp_path):
    stocked.novels.remove([book.id for book in stocked.novels.all() if int(book.file[5:7]) not in NUMBERS])
    kim = open_window(stocked.path)
    write_codebook(kim.session)
    form = HandOutDialog(kim.session)
    form.open()
    form.colleagues.setPlainText("Ann\nBo")
    form.overlap.setValue(100)
    choose_file(tmp_path)
    form.confirm.click()
    settle(kim)
    dialog().reject()

    for name, answers in (("Ann", ANN), ("Bo", BO)):
        file = tmp_path / f"stocked for {name}.everafter"
        answer_everything(open_window(file, "Review"), answers)
        merge_files(kim.session, [file])
        dialog().confirm.click()
        settle(kim)

    kim.activateWindow()
    kim.workspace.show_page("Team")
    team = kim.workspace.page("Team")
    qtbot.waitUntil(lambda: team.tabs.isVisible() and kim.isActiveWindow())
    choose(team.question, "Closure")
    qtbot.waitUntil(lambda: "Closure" in team.answers.heading.whole)
    assert team.answers.raw.text().startswith("88%") and "weighted" in team.answers.table.columns[3].title
    assert team.answers.confusion.rows[0] == ("open", [2, 1, 0, 0])
    assert (team.gold.counts["gold"].text(), team.tabs.tabText(1)) == ("7", "Disagreements (2)")

    team.tabs.setCurrentIndex(1)
    case = team.adjudication.case
    for question, sides, key in (("closure", ["Open", "Half"], "1"), ("fate", ["Alone", "Dead"], "3")):
        qtbot.waitUntil(lambda: bool(case.disagreement and case.disagreement.is_hidden))
        case.reveal.click()
        qtbot.waitUntil(lambda: bool(case.sides))
        assert [side.reading.text() for side in case.sides] == sides
        assert case.guideline.text() == f"Judge the {question} by the last chapter."
        press("t", *"See the end.", "\r", key)
    assert [each.reason for each in stocked.team.disagreements(settled=True)] == ["See the end."] * 2

    kim.workspace.show_page("Results")
    results = kim.workspace.page("Results").views["Answers"]
    choose(results.question, "Fate")
    choose(results.grouping.first, "genre")
    choose(results.answer, "every answer")
    settle(kim)
    assert "Withheld" in results.empty.title.text()
    messages.answers.append("I have finished labelling blind")
    results.finish.click()
    settle(kim)
    assert [dot.estimate.value for dot in results.figure.content.dots] == [0.75, 0, 0.25, 0.25, 0.25, 0.5]
    choose(results.question, "Closure")
    settle(kim)
    assert "2.75 for “romance”" in results.sentence.text() and "is +1.50 (" in results.sentence.text()

    export = ExportDialog(kim.session)
    export.open()
    choose_file(tmp_path / "study.jsonl")
    export.formats.setCurrentRow(list(FORMATS).index("jsonl"))
    export.confirm.click()
    settle(kim)
    dialog().reject()
    lines = {
        line["file"]: line for line in map(json.loads, (tmp_path / "study.jsonl").read_bytes().splitlines())
    }
    answers = {each["question"]: each for each in lines["novel09.txt"]["answers"]}
    assert (answers["fate"]["label"], answers["closure"]["label"]) == ("dead", "shut")
    assert {each["annotator"]: each["label"] for each in answers["fate"]["labels"]} == {
        "Ann": "alone",
        "Bo": "dead",
    }
    assert not messages[1:]
