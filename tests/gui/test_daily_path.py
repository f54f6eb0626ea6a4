"""What a newcomer meets first: adding novels, reviewing them, and the way out."""

import csv

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui import importing
from gui.dialogs.export import ExportDialog
from gui.notice import Notice
from gui.workspace import PAGES
from tests.teamwork import handed_to


def test_a_table_in_the_folder_is_offered_and_export_appears_with_the_novels(
    project, corpus, open_window, settle, tmp_path
):
    folder = tmp_path / "folder"
    folder.mkdir()
    text = min(corpus.rglob("*.txt"))
    (folder / "tale.txt").write_bytes(text.read_bytes())
    (folder / "details.csv").write_text("file,genre\ntale.txt,idyll\n")
    window = open_window(project.path)
    workspace = window.workspace
    assert not workspace.way_out.isVisible()
    importing.add_paths(window.session, [folder])
    settle(window)
    assert workspace.notices.summary.text() == "Added 1 novel. The folder also holds a table, details.csv."
    assert "genre" not in project.novels.all()[0].fields
    workspace.notices.offer.click()
    settle(window)
    assert project.novels.all()[0].fields["genre"] == "idyll"
    workspace.way_out.click()
    assert isinstance(QApplication.activeModalWidget(), ExportDialog)
    QApplication.activeModalWidget().reject()


def test_a_hand_out_keeps_its_task_in_view_until_it_is_sent_back(
    stocked, open_window, press, choose_file, settle, tmp_path
):
    with handed_to(stocked, "Ann", [1, 2]) as ann:
        window = open_window(ann.path, "Review")
    workspace = window.workspace
    window.session.noticed.emit(Notice("Something else."))
    press(Qt.Key.Key_H)
    assert workspace.task.isVisible() and "ending of 1 novel" in workspace.task.summary.text()
    press(Qt.Key.Key_N)
    assert "Send back at the top right" in workspace.page("Review").empty.advice.text()
    workspace.show_page("Results")
    assert workspace.title == "Results" and workspace.page("Results").isVisible()
    choose_file(tmp_path / "back.everafter")
    workspace.way_out.click()
    settle(window)
    QApplication.activeModalWidget().reject()
    stocked.team.merge(tmp_path / "back.everafter")
    assert sorted(stocked.labels.gold().values()) == ["happy", "not happy"]

    stocked.team.hand_out(tmp_path / "again.everafter", stocked.team.share_out(["Ann"]))
    window = open_window(stocked.path, "Team")
    settle(window)
    table = window.workspace.page("Team").handed_out.table
    assert [one.shown(table.rows[-1]) for one in table.columns[2:]] == [
        "Not yet",
        "2 of 24 from earlier work",
    ]


def test_search_hits_are_saved(stocked, open_window, choose_file, settle, qtbot, tmp_path):
    window = open_window(stocked.path)
    hits = window.workspace.page("Library").hits
    hits.search("the")
    qtbot.waitUntil(lambda: "…" not in hits.summary.text())
    choose_file(tmp_path / "hits.csv")
    hits.save.click()
    settle(window)
    rows = list(csv.DictReader((tmp_path / "hits.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == len(hits.table.rows) > 0
    assert {row["hit"].lower() for row in rows} == {"the"}


def test_results_make_no_guess_before_the_first_blind_label(stocked, open_window, settle):
    stocked.endings.train()
    stocked.results.keep_choices(fields=[])
    window = open_window(stocked.path, "Results")
    settle(window)
    view = window.workspace.page("Results").views["Answers"]
    assert view.empty.isVisible() and view.empty.title.text() == "Nothing to count yet"


def test_a_full_codebook_fits_a_small_screen(labelled, open_window, settle):
    labelled.codebook.ask("ending", answers={"bittersweet": []})
    labelled.codebook.add_ready_made("marriage")
    labelled.tags.create("deathbed", "dying")
    window = open_window(labelled.path)
    window.resize(960, 540)
    for title in PAGES.keys() - {"Characters", "Word map"}:
        window.workspace.show_page(title)
        settle(window)
        assert (window.width(), window.height()) == (960, 540), title
