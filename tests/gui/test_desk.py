"""The labelling desk, driven through the real window."""

import csv
import sqlite3
from itertools import pairwise

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel

from engine.exports.formats import FORMATS
from gui.dialogs.history import HistoryDialog
from gui.widgets import tooltip
from tests.stories import add_text

Key = Qt.Key


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    buttons, modifiers = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(50, 50), Qt.DropAction.CopyAction, data, buttons, modifiers))


def cells(table, title):
    column = next(column for column in table.columns if column.title == title)
    return [column.shown(row) for row in table.rows]


def test_import_label_restart_and_export(qtbot, open_window, settle, press, choose_file, corpus, tmp_path):
    window = open_window(training=True)
    choose_file(path := tmp_path / "mine.everafter")
    drop(window, corpus / "novels", corpus / "novels.csv")
    qtbot.waitUntil(
        lambda: bool(window.workspace and window.workspace.notices.offer.isVisible()), timeout=60_000
    )
    assert window.workspace.notices.summary.text().startswith("Added 24 novels.")
    qtbot.keyClicks(window.workspace.introduction.name, "Kim\r")
    press(Key.Key_2, modifier=Qt.KeyboardModifier.ControlModifier)
    page, given = window.workspace.page("Review"), {}
    for _ in range(18):
        first, last = page.pane.reader.in_view()
        happy = "married" in page.pane.reader.text[first:last]
        given[page.novel.file] = "happy" if happy else "not happy"
        press(Key.Key_H if happy else Key.Key_N)
    settle(window)
    qtbot.waitUntil(lambda: page.model.record.text() == "Right on 15 of your 15 labels.")
    assert window.workspace.progress.text() == "18 of 24 labelled"
    stopped_at = page.novel.file
    window.close()

    window = open_window(path, "Review")
    assert window.workspace.page("Review").novel.file == stopped_at
    assert len(window.session.project.endings.predictions()) == 24
    choose_file(exported := tmp_path / "labels.csv")
    press(Key.Key_E, modifier=Qt.KeyboardModifier.ControlModifier)
    dialog = QApplication.activeModalWidget()
    dialog.formats.setCurrentRow(list(FORMATS).index("csv"))
    qtbot.waitUntil(lambda: dialog.is_up_to_date, timeout=60_000)
    dialog.confirm.click()
    settle(window)
    with exported.open(encoding="utf-8-sig", newline="") as file:
        assert {row["file"]: row["label"] for row in csv.DictReader(file) if row["label"]} == given
    assert all((label == "happy") == (int(file[5:7]) % 2 == 0) for file, label in given.items())


def test_blind_hides_and_assisted_shows_and_enter_accepts(open_window, labelled, press, messages):
    novel = labelled.novels.all()[0].id
    labelled.labels.withdraw(novel)
    labelled.endings.train()
    window = open_window(labelled.path)
    library = window.workspace.page("Library").table
    assert [bool(text) for text in cells(library, "Ending: suggestion")] == [False] + [True] * 23
    assert library.rows[0].arc is None

    window.workspace.show_page("Review")
    page = window.workspace.page("Review")
    press(Key.Key_Return)
    assert page.novel.id == novel and page.pane.map.arc is None and not page.suggestion.verdict.isVisible()
    page.queue.modes["assisted"].click()
    assert "counts as assisted" in messages[0] and page.pane.map.arc is None
    messages.answers = ["Show suggestions"]
    page.queue.modes["assisted"].click()
    assert page.pane.map.arc is not None and page.suggestion.verdict.text().startswith("Happy")
    press(Key.Key_Return)
    assert (labelled.labels.mine()[novel].label, labelled.labels.mine()[novel].mode) == ("happy", "assisted")
    assert page.empty.isVisible()
    press(Key.Key_B)
    assert page.novel.id == novel and page.verdicts["happy"].isChecked()


def test_typing_labels_nothing_and_a_note_survives_closing(qtbot, open_window, stocked, press):
    stocked.review.set_mode("assisted")
    window = open_window(stocked.path, "Review")
    page = window.workspace.page("Review")
    novel = page.novel.id
    press(Key.Key_F, modifier=Qt.KeyboardModifier.ControlModifier)
    press(*"then", Key.Key_Return)
    assert page.pane.reader.text[slice(*page.pane.reader.selection())] == "Then"
    press(Key.Key_Escape, Key.Key_T, *"unhappy sons")
    window.close()
    assert stocked.labels.all() == {} and stocked.labels.my_remarks(novel).note == "unhappy sons"


def test_undo_brings_the_novel_back_and_history_rewinds(open_window, stocked, press):
    window = open_window(stocked.path, "Review")
    page = window.workspace.page("Review")
    press(Key.Key_S, Key.Key_H)
    second = page.novel.id
    press(Key.Key_U)
    press(Key.Key_Z, modifier=Qt.KeyboardModifier.ControlModifier)
    assert page.novel.id == second and len(stocked.labels.mine()) == 1
    press(Key.Key_N)
    history = HistoryDialog(window.session)
    history.table.selectRow(2)
    history.rewind.click()
    assert stocked.labels.mine() == {} and len(stocked.novels.all()) == 24


def test_a_lock_offers_retry_and_nothing_is_shown_as_saved(open_window, stocked, press, messages):
    window = open_window(stocked.path, "Review")
    page = window.workspace.page("Review")
    novel, other = page.novel.id, sqlite3.connect(stocked.path)
    other.execute("BEGIN EXCLUSIVE")
    page.verdicts["happy"].click()
    assert "in use by another program" in messages[0]
    assert page.novel.id == novel and not page.verdicts["happy"].isChecked()
    messages.answers = [lambda: other.close() or "Retry"]
    press(Key.Key_H)
    assert stocked.labels.gold() == {novel: "happy"} and page.novel.id != novel


def test_a_page_waits_for_a_locked_file_and_says_why(open_window, stocked, qtbot, monkeypatch):
    monkeypatch.setattr("gui.session._LONG_LOCK", 0)
    window = open_window(stocked.path)
    page, other = window.workspace.page("Review"), sqlite3.connect(stocked.path)
    other.execute("BEGIN EXCLUSIVE")
    window.workspace.show_page("Review")
    qtbot.waitUntil(lambda: "in use by another program" in window.statusBar().currentMessage())
    assert page.novel is None
    other.close()
    qtbot.waitUntil(lambda: page.novel is not None)


def test_a_selection_is_stored_in_code_points_and_shown_again(qtbot, open_window, project, press):
    novel = add_text(project, "🌹 Orla wept.\n\nBuy our books.")
    reader = open_window(project.path, "Review").workspace.page("Review").pane.reader
    assert reader.find(" Orla ", reader.document().FindFlag.FindBackward)
    press(Key.Key_E, Key.Key_BracketRight)
    assert project.labels.evidence(novel) == {1: [(2, 6)]}
    assert project.novels.get(novel).story == [(0, 12)]
    again = open_window(project.path, "Review").workspace.page("Review").pane.reader
    assert [mark.cursor.selectedText() for mark in again.extraSelections()] == ["Orla"]


def test_a_long_novel_scrolls_without_a_jump_and_the_map_jumps(qtbot, open_window, project, press):
    text = "\n\n".join(f"Paragraph {n} 🌹 goes on, _quietly_, for a while. " * 6 for n in range(400))
    add_text(project, text)
    pane = open_window(project.path, "Review").workspace.page("Review").pane
    views = [pane.reader.in_view()]
    assert views[0][1] == len(text)
    for _ in range(40):
        press(Key.Key_PageUp)
        views.append(pane.reader.in_view())
    assert all(new[0] < old[0] <= new[1] for old, new in pairwise(views))
    qtbot.mouseClick(pane.map, Qt.MouseButton.LeftButton, pos=pane.map.rect().center())
    first, last = pane.reader.in_view()
    assert first < len(text) / 2 < last


def test_the_library_sorts_filters_searches_and_feeds_the_queue(qtbot, open_window, stocked):
    window = open_window(stocked.path)
    page = window.workspace.page("Library")
    page.table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    page.filter.setText("WRITERB romance")
    assert cells(page.table, "Year") == ["1820", "1816", "1812"]
    page.search.setText("were married")
    qtbot.waitUntil(lambda: page.hits.summary.text().startswith("12 hits in 12 novels."))
    page.hits.table.opened.emit(page.hits.table.rows[0])
    assert window.workspace.passage.pane.reader.extraSelections()[0].cursor.selectedText() == "were married"
    page.hits.place.setCurrentIndex(2)
    page.hits.place.activated.emit(2)
    qtbot.waitUntil(lambda: page.hits.summary.text().startswith("Nothing found"))
    page.review.click()
    assert [stocked.novels.get(novel).year for novel in stocked.review.queue()] == [1820, 1816, 1812]


def test_markup_in_a_title_stays_text(open_window, project, press):
    add_text(project, "Orla wept.", title="<b>Kim</b> & co")
    window = open_window(project.path, "Review")
    assert window.workspace.page("Review").title.text() == "<b>Kim</b> & co"
    press(Key.Key_H, Key.Key_B)
    assert "<b>Kim</b> && co" in window.menus.undo.text()
    showing = [label for label in window.findChildren(QLabel) if "Kim</b>" in label.text()]
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in showing) and showing
    assert "<b>" not in tooltip("<b>Kim</b>")


def test_another_windows_edit_appears(qtbot, open_window, stocked):
    window = open_window(stocked.path)
    stocked.labels.set(stocked.novels.all()[0].id, "unsure")
    qtbot.waitUntil(lambda: cells(window.workspace.page("Library").table, "Ending")[0] == "unsure")


def test_a_file_that_is_no_project_is_refused_and_the_open_one_stays(open_window, stocked, corpus, messages):
    window = open_window(stocked.path)
    assert not window.open_project(corpus / "novels.csv")
    assert "not an Everafter project" in messages[0] and window.session.project.path == stocked.path


def test_a_suggestion_once_seen_makes_the_label_assisted(qtbot, open_window, stocked, press):
    stocked.endings.train()
    stocked.review.set_mode("assisted")
    window = open_window(stocked.path)
    window.resize(1280, 420)
    qtbot.wait(50)
    stocked.review.set_mode("blind")
    in_view, *_, out_of_view = (
        novel for novel in stocked.novels.by_id() if novel != stocked.review.desk().novel
    )
    for novel in (stocked.review.desk().novel, in_view, out_of_view):
        stocked.review.label("happy", novel)
    modes = {novel: label.mode for novel, label in stocked.labels.mine().items()}
    assert modes.pop(out_of_view) == "blind" and list(modes.values()) == ["assisted"] * 2


def test_keys_act_on_what_is_in_view_and_undo_keeps_an_earlier_note(open_window, stocked, press):
    page = open_window(stocked.path, "Review").workspace.page("Review")
    press(Key.Key_T, *"sad", Key.Key_Escape, Key.Key_Home, Key.Key_Space, Key.Key_Space, Key.Key_E)
    [(start, end)], (first, last) = stocked.labels.evidence(page.novel.id)[1], page.pane.reader.in_view()
    assert first < end and start < last
    press(Key.Key_Z, modifier=Qt.KeyboardModifier.ControlModifier)
    assert (
        stocked.labels.evidence(page.novel.id) == {}
        and stocked.labels.my_remarks(page.novel.id).note == "sad"
    )


def test_a_key_that_repeats_is_kept_from_the_shortcuts(open_window, stocked):
    window = open_window(stocked.path, "Review")

    def is_taken_for_a_repeat(released, pressed):
        for kind, moment in ((QEvent.Type.KeyRelease, released), (QEvent.Type.ShortcutOverride, pressed)):
            event = QKeyEvent(kind, Key.Key_H, Qt.KeyboardModifier.NoModifier, "h")
            event.setTimestamp(moment)
            event.ignore()
            QApplication.sendEvent(window.windowHandle(), event)
        return event.isAccepted()

    assert is_taken_for_a_repeat(500, 500) and not is_taken_for_a_repeat(600, 640)


def test_what_one_person_saw_in_the_library_does_not_count_against_the_next(open_window, stocked, qtbot):
    stocked.labels.set(1, "happy")
    stocked.endings.train()
    window = open_window(stocked.path)
    session, table = window.session, window.workspace.page("Library").table
    for edit in (
        lambda: session.project.people.introduce("Bo"),
        lambda: session.project.labels.set(2, "happy"),
    ):
        table.grab()
        qtbot.wait(20)
        session.perform(edit)
    table.grab()
    qtbot.wait(20)
    session.project.review.label("not happy", 1)
    assert session.project.labels.mine()[1].mode == "blind"
