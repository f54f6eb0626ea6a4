"""The dialogs around the desk, and what every page must have."""

import sys

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

from engine.codebook.labels import Remarks
from engine.project import Project
from gui import importing, launch, preferences, theme, upkeep
from gui.dialogs.authors import AuthorsDialog
from gui.dialogs.guideline import GuidelineDialog
from gui.dialogs.lexicons import LexiconsDialog
from gui.dialogs.manual import ManualDialog
from gui.dialogs.settings import SettingsDialog
from gui.dialogs.shortcuts import ShortcutsDialog
from gui.pages.library.dialogs import DetailsDialog, ExcludeDialog, JoinDialog
from gui.table import Table
from gui.workspace import PAGES


def test_novels_are_described_excluded_and_joined(open_window, stocked, messages):
    session, (first, second, third, *_) = open_window(stocked.path).session, stocked.novels.all()
    details = DetailsDialog(session, [first, second])
    details.fields["year"].setText("soon")
    details.confirm.click()
    assert "not a year" in messages[0]
    details.fields["year"].setText("1847")
    details.new_name.setText("Shelf")
    details.new_value.setText("A")
    details.confirm.click()
    assert [(novel.title, novel.year, novel.fields["Shelf"]) for novel in stocked.novels.all()[:2]] == [
        ("Novel 00", 1847, "A"),
        ("Novel 01", 1847, "A"),
    ]
    exclude = ExcludeDialog(session, [third])
    exclude.reason.setCurrentText("a fragment")
    exclude.confirm.click()
    JoinDialog(session, [second, first]).confirm.click()
    assert [volume.id for volume in stocked.novels.get(first.id).volumes] == [first.id, second.id]
    assert stocked.labels.progress() == (0, 22)


def test_authors_guideline_settings_and_lexicon(
    open_window, settle, stocked, choose_file, messages, tmp_path
):
    window = open_window(stocked.path)
    authors = AuthorsDialog(window.session)
    authors.table.selectAll()
    authors.assign.click()
    guideline = GuidelineDialog(window.session)
    guideline.editor.setPlainText("Only weddings count.")
    guideline.confirm.click()
    settings = SettingsDialog(window.session)
    settings.negation.setChecked(False)
    settings.confirm.click()
    (lexicon := tmp_path / "mine.csv").write_text("word;polarity\njoy;1\ngrief;-1\n")
    choose_file(lexicon)
    LexiconsDialog(window.session).add.click()
    settle(window)
    assert len(stocked.authors.spellings()) == 1 and stocked.guideline.current().number == 2
    assert not stocked.endings.settings().negation
    assert stocked.lexicons.source("en").name == "mine.csv" and "Imported 2 words" in messages[-1]


def test_a_refused_file_is_listed_and_a_tables_labels_are_offered(
    open_window, settle, stocked, corpus, tmp_path
):
    (scan := tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4")
    window = open_window(stocked.path)
    importing.add_paths(window.session, [scan, corpus / "novels.csv"])
    settle(window)
    window.workspace.notices.details.click()
    [(kind, remark)] = QApplication.activeModalWidget().findChild(Table).rows
    assert kind == "Refused" and "scan.pdf" in remark and stocked.labels.all() == {}
    window.workspace.notices.offer.click()
    settle(window)
    assert stocked.labels.progress() == (24, 24)


def test_a_table_replaces_a_label_or_note_only_when_asked_to(open_window, settle, stocked, tmp_path):
    stocked.labels.set(1, "unsure")
    stocked.labels.remark(2, Remarks("My own."))
    rows = "file,label,note\nnovel00.txt,happy,\nnovel01.txt,happy,Theirs.\nnovel02.txt,happy,\n"
    (table := tmp_path / "labels.csv").write_text(rows, "utf-8")
    window = open_window(stocked.path)
    importing.add_labels(window.session, table)
    settle(window)
    assert (
        stocked.labels.gold() == {1: "unsure", 3: "happy"} and stocked.labels.my_remarks(2).note == "My own."
    )
    assert "Left out 2 rows" in window.workspace.notices.summary.text()
    window.workspace.notices.offer.click()
    settle(window)
    assert stocked.labels.gold() == {1: "happy", 2: "happy", 3: "happy"}
    assert stocked.labels.my_remarks(2).note == "Theirs."


def test_back_up_and_the_recent_list(open_window, settle, labelled, choose_file, tmp_path):
    window = open_window(labelled.path)
    choose_file(backup := tmp_path / "backup.everafter")
    upkeep.back_up(window.session)
    settle(window)
    with Project(backup) as copy:
        assert copy.labels.gold() == labelled.labels.gold()
    window.close_project()
    next(
        each for each in window.centralWidget().findChildren(QAbstractButton) if each.text() == "stocked"
    ).click()
    assert window.session.project.path == labelled.path


def test_every_page_of_the_sample_names_its_controls_and_fits_in_the_dark(open_window, settle, qtbot):
    window = open_window()
    window.centralWidget().sample.click()
    settle(window)
    assert window.workspace.progress.text() == "11 of 16 labelled"
    project = window.session.project
    assert len(project.labels.of("marriage").mine()) == 11 and project.tags.count("death scene") == 4
    preferences.put("appearance", "Dark")
    window.restyle()
    for title in PAGES:
        window.workspace.show_page(title)
        settle(window)
        assert (window.width(), window.height()) == (1280, 720), title
        assert missed_by_tab(window.workspace.page(title), qtbot) == [], title
    assert theme.colours() is theme.DARK
    captioned = {label.buddy() for label in window.findChildren(QLabel)}
    nameless = [
        control
        for kind in (QLineEdit, QPlainTextEdit, QComboBox, QAbstractSpinBox, QAbstractItemView)
        for control in window.workspace.findChildren(kind)
        if not (control.accessibleName() or control in captioned or is_part_of_a_control(control))
    ]
    assert nameless == []
    sheet = ShortcutsDialog(window)
    qtbot.waitUntil(lambda: "Team" in {line[0] for line in sheet.table.rows})
    assert {("Review", "Happy", "H"), ("Everywhere", "Quit", "Ctrl+Q")} <= set(sheet.table.rows)
    preferences.put("appearance", "Light")
    window.restyle()


def test_the_manual_opens_at_the_page_in_view_and_follows_its_links(open_window, stocked):
    manual = ManualDialog(open_window(stocked.path), "Team")
    assert "Merge" in manual.browser.toPlainText()
    manual.browser.setSource(QUrl("guide.md"))
    assert (
        manual.contents.currentData() == "guide.md"
        and "You need no programming" in manual.browser.toPlainText()
    )


def test_a_link_to_a_heading_of_the_manual_scrolls_there(open_window, stocked):
    manual = ManualDialog(open_window(stocked.path), "Library")
    manual.show()
    manual.browser.setSource(QUrl("formats.md#lexicons"))
    assert manual.browser.cursorForPosition(QPoint(30, 10)).block().text() == "Lexicons"


def test_a_change_of_appearance_waits_for_an_open_dialog(open_window, stocked, qtbot):
    window = open_window(stocked.path, "Characters")
    dialog, before = DetailsDialog(window.session, stocked.novels.all()[:1]), window.workspace
    dialog.open()
    window.restyle()
    assert window.workspace is before
    dialog.reject()
    qtbot.waitUntil(lambda: window.workspace is not before)
    assert window.workspace.title == "Characters"


def missed_by_tab(page, qtbot):
    stops = [
        each
        for each in page.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    reached = set()
    for _ in range(2 * len(stops) + 10):
        reached.add(page.window().focusWidget())
        qtbot.keyClick(page.window().focusWidget(), Qt.Key.Key_Tab)
    return [each for each in stops if each not in reached and not each.focusProxy()]


def is_part_of_a_control(widget: QWidget):
    in_popup = widget.window().windowType() == Qt.WindowType.Popup
    return (
        in_popup
        or isinstance(widget, QHeaderView)
        or isinstance(widget.parent(), QComboBox | QAbstractSpinBox)
    )


def test_an_unexpected_error_offers_its_details_and_work_goes_on(open_window, stocked, monkeypatch):
    window, details = open_window(stocked.path, "Review"), []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: details.append(box.detailedText()))
    try:
        window.session.perform(lambda: 1 / 0)
    except ZeroDivisionError:
        launch.report_error(*sys.exc_info())
    assert "ZeroDivisionError" in details[0]
    window.workspace.page("Review").verdicts["happy"].click()
    assert stocked.labels.progress() == (1, 24)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there does Qt rely on the system's libraries")
def test_missing_libraries_are_named_instead_of_aborting(monkeypatch):
    monkeypatch.setitem(launch._ALWAYS, "libnowhere.so.1", "libnowhere1")
    assert "sudo apt install libnowhere1" in launch.launch()


def test_joining_says_what_becomes_of_the_answers_to_any_question(open_window, stocked):
    first, second = stocked.novels.all()[:2]
    letter = stocked.codebook.ask("letter", "opening", "Does it open with a letter?", ["yes", "no"])
    for novel in (first, second):
        stocked.labels.of(letter).set(novel.id, "yes")
    advice = JoinDialog(open_window(stocked.path).session, [first, second])._advice.text()
    assert "1 earlier volume are set aside" in advice and "Answer “letter” again" in advice
