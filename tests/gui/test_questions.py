"""The codebook, and the review of its questions, through the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.codebook.labels import Remarks
from engine.project import Project
from gui.dialogs.blind import finish_blind
from gui.dialogs.codebook import CodebookDialog
from tests.teamwork import handed_to

Key = Qt.Key


@pytest.fixture
def review(open_window, stocked):
    return open_window(stocked.path, "Review").workspace.page("Review")


def choose_from(line, caption):
    line.menu.aboutToShow.emit()
    next(one for one in line.menu.actions() if one.text() == caption).trigger()


def test_a_question_is_written_in_the_codebook_and_its_answers_are_merged(qtbot, review, stocked, messages):
    dialog = CodebookDialog(review.session)
    dialog.additions[0].trigger()
    form = dialog.form
    form.add_answer.click()
    for line, name in zip(form.lines, ["wed", "engaged", "alone"], strict=True):
        line.name.setText(name)
    form.lines[0].words.setText("bride, altar")
    form.guideline.setPlainText("Promises count.")
    dialog.list.setCurrentRow(0)
    assert "needs a name" in messages[0] and dialog.list.currentRow() == 1
    form.name.setText("Fate & love")
    dialog.list.setCurrentRow(0)
    question = stocked.codebook.get("fate & love")
    assert (question.ids, question.answers[0].words) == (["wed", "engaged", "alone"], ("altar", "bride"))
    assert stocked.guideline.of(question).current().text == "Promises count."

    stocked.labels.of(question).set(1, "engaged")
    dialog.list.setCurrentRow(1)
    choose_from(form.lines[1], "Merge into “wed”")
    form.lines[0].name.setText("united")
    dialog.confirm.click()
    labels = stocked.labels.of(question)
    assert labels.question.name_of(labels.gold()[1]) == "united"


def test_all_questions_are_answered_by_key_each_at_its_place(review, stocked, press):
    review.session.perform(lambda: review.project.codebook.add_ready_made("narration"))
    novel, reader = review.novel, review.pane.reader
    assert reader.in_view()[1] >= novel.story[-1][1]
    press(Key.Key_H)
    assert review.novel == novel and reader.in_view()[0] <= novel.story[0][0]
    assert review.answers.tabs.tabText(0) == "Ending: happy" and "narrates" in review.answers.wording.text()
    press(Key.Key_Escape, Key.Key_T, *"Letters.", Key.Key_Escape, Key.Key_E, Key.Key_1)
    narration = stocked.labels.of("narration")
    assert (narration.gold(), narration.my_remarks(novel.id).note) == ({novel.id: "first"}, "Letters.")
    assert narration.evidence(novel.id) and not stocked.labels.evidence(novel.id)
    assert review.novel != novel and list(review.verdicts) == ["happy", "not happy", "unsure"]
    press(Key.Key_Q)
    assert review.question.name == "narration"


def test_a_slip_mended_by_going_back_shows_nothing_and_is_the_first_blind_label(review, stocked, press):
    stocked.endings.train()
    novel = review.novel.id
    press(Key.Key_N, Key.Key_B)
    assert review.novel.id == novel and review.pane.map.arc is None and not stocked.review.suggestions()
    press(Key.Key_H)
    first = stocked.labels.first_blind()[novel][1]
    assert (first.label, first.mode, first.random_pick, first.revised) == ("happy", "blind", True, False)
    for page in ("Library", "Review"):
        review.session.page_wanted.emit(page)
    press(Key.Key_B, Key.Key_U)
    assert stocked.labels.first_blind()[novel][1] == first and stocked.labels.mine()[novel].revised


@pytest.mark.parametrize("note", ["Hush, no wedding", "she dies", "Unhappy sons", "A nun", "hunt ends"])
def test_a_burst_of_typing_labels_nothing_and_becomes_the_note(
    qtbot, review, stocked, press, monkeypatch, note
):
    monkeypatch.setattr("gui.pages.review.stray_typing._PAUSE", 60_000)
    press(Key.Key_N, Key.Key_Escape)
    novel, before = review.novel.id, stocked.labels.gold()
    for letter in note:
        press(letter)
        QApplication.processEvents()
    review.session.flush()
    assert stocked.labels.gold() == before and stocked.labels.all_evidence() == {}
    assert (review.novel.id, stocked.labels.remarks()) == (novel, {novel: {1: Remarks(note)}})


def test_a_novel_whose_suggestion_was_seen_says_so(review, messages):
    messages.answers = ["Show suggestions"]
    review.queue.switch_mode()
    review.queue.switch_mode()
    assert "will count as assisted" in review.caveats.text()
    messages.answers = ["I have finished labelling blind"]
    finish_blind(review.session)
    assert "You have finished" in review.caveats.text()


@pytest.fixture
def library(open_window, stocked):
    fields = [{"gender": "male", "genre": "Sea story"}, {"gender": "female", "genre": 'A "tale"'}]
    stocked.novels.describe({novel: fields[novel % 2] for novel in range(1, 7)})
    stocked.labels.of(stocked.codebook.ask("big wedding", "ending")).set(3, "yes")
    stocked.cast.mentions.mark_done(5)
    return open_window(stocked.path).workspace.page("Library")


def test_the_library_filters_by_word_field_and_range(library):
    years = {row.novel.id: row.novel.year for row in library.table.rows}
    for typed, novels in {
        "male": [2, 4, 6],
        "*male": [1, 2, 3, 4, 5, 6],
        "Gender:male gender:FEMALE": [1, 2, 3, 4, 5, 6],
        "genre:sea": [],
        f"genre:“sea story” {years[4]}-": [4, 6],
        f"{years[2]}–{years[4]}": [2, 3, 4],
        f"gender:none year:-{years[8]}": [7, 8],
        '"big wedding":yes': [3],
        "names:done": [5],
        "colour:red": [],
    }.items():
        library.filter.setText(typed)
        assert [row.novel.id for row in library.table.rows] == novels, typed
    assert "There is no field “colour”" in library.count.text()


def test_the_library_offers_values_and_remembers_its_columns(library, open_window, stocked):
    def entries(menu):
        menu.aboutToShow.emit()
        return {one.text(): one for one in menu.actions()}

    genres = entries(library.by_field.menu())["Genre"]
    entries(genres.menu())['A "tale"  (3)'].trigger()
    assert [row.novel.id for row in library.table.rows] == [1, 3, 5]

    def hidden(table):
        return {one.title for at, one in enumerate(table.columns) if table.isColumnHidden(at)}

    assert {"File", "Language", "Scan quality"} <= hidden(library.table)
    assert not {"Words", "Genre", "Names done"} & hidden(library.table)
    expected = hidden(library.table) ^ {"Words", "File"}
    for title in ("Words", "File"):
        entries(library.columns.menu())[title].trigger()
    table = open_window(stocked.path).workspace.page("Library").table
    assert hidden(table) == expected
    assert next(one for one in table.columns if one.title == "Big wedding").shown(table.rows[2]) == "yes"


def test_a_colleagues_outcome_passage_is_not_highlighted_for_a_blind_reader(open_window, stocked, press):
    novel = stocked.review.desk().novel
    end = stocked.novels.get(novel).story[-1][1]
    with Project(stocked.path, annotator="Ann") as ann:
        ann.endings.mark_ending(novel, (end - 200, end))
    page = open_window(stocked.path, "Review").workspace.page("Review")
    assert not page.pane.reader.extraSelections()
    press(Key.Key_H, Key.Key_B)
    assert page.novel.id == novel and not page.pane.reader.extraSelections()
    page.session.review(novel)
    assert page.pane.reader.extraSelections()


def test_a_hand_out_opens_on_its_task_and_stays_blind(qtbot, open_window, stocked):
    stocked.codebook.add_ready_made("death")
    with handed_to(stocked, "Ann", [1, 2]) as ann:
        window = open_window()
        window.open_project(ann.path)
    qtbot.waitUntil(lambda: window.workspace.page("Review").isVisible())
    assert "answer 2 questions about 2 novels" in window.workspace.task.summary.text()
    assert not window.workspace.page("Review").queue.modes["assisted"].isEnabled()


def test_characters_follows_the_novel_under_review(review, stocked, press):
    workspace = review.session.window.workspace
    for _ in range(2):
        workspace.show_page("Characters")
        assert review.novel.title in workspace.page("Characters").novels.currentText()
        workspace.show_page("Review")
        press(Key.Key_H)
