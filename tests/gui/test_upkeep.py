"""Backups, damage and displaced files, as the window meets them."""

import os
import shutil
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.project import Project
from gui import backing_up, upkeep
from tests import damage


def notice(window):
    return window.workspace.notices.notice.summary if window.workspace else ""


def restore_latest(qtbot, window):
    window.findChild(upkeep.RestoreDialog).confirm.click()
    qtbot.waitUntil(lambda: "Restored the backup" in notice(window), timeout=60_000)


def test_backups_are_made_while_working_and_on_closing(qtbot, open_window, stocked, monkeypatch):
    monkeypatch.setattr(backing_up, "_AFTER_OPENING", 0)
    window = open_window(stocked.path, "Review")
    qtbot.waitUntil(lambda: len(stocked.backups.all()) == 1, timeout=60_000)
    window.session.perform(lambda: window.session.project.labels.set(1, "happy"))
    window.close()
    for thread in threading.enumerate():
        if thread.name == "backup":
            thread.join()
    later, earlier = stocked.backups.all()
    assert later.edits == earlier.edits + 1


def test_a_backup_that_fails_is_mentioned(qtbot, open_window, stocked, monkeypatch, data_folder):
    monkeypatch.setattr(backing_up, "_AFTER_OPENING", 0)
    (data_folder / "backups").write_text("A file is in the way.")
    window = open_window(stocked.path)
    qtbot.waitUntil(lambda: "No automatic backup" in notice(window), timeout=60_000)


def test_opening_a_damaged_project_offers_its_backups(qtbot, open_window, labelled, messages):
    labelled.backups.make()
    labelled.close()
    damage.lose_the_end(labelled.path)
    window, messages.answers = open_window(), ["Choose a backup…"]
    assert not window.open_project(labelled.path) and "is damaged" in messages[0]
    restore_latest(qtbot, window)
    assert window.session.project.path == labelled.path and len(window.session.project.labels.gold()) == 24


def test_damage_that_shows_later_offers_them_too(qtbot, open_window, labelled, messages):
    labelled.backups.make()
    labelled.close()
    damage.lose_a_page(labelled.path, "origins")
    window, messages.answers = open_window(labelled.path), ["Choose a backup…"]
    upkeep.check(window.session)
    qtbot.waitUntil(lambda: bool(messages), timeout=60_000)
    restore_latest(qtbot, window)
    upkeep.check(window.session)
    qtbot.waitUntil(lambda: "The project is sound" in notice(window), timeout=60_000)


def test_an_open_project_is_taken_back_in_time(qtbot, open_window, stocked):
    stocked.backups.make()
    stocked.close()
    window = open_window(stocked.path)
    window.session.perform(lambda: window.session.project.labels.set(1, "happy"))
    upkeep.choose_backup(window)
    restore_latest(qtbot, window)
    assert window.session.project.labels.gold() == {}
    [aside] = stocked.path.parent.glob("* before restoring *")
    with Project(aside) as kept:
        assert aside.name in notice(window) and kept.labels.gold() == {1: "happy"}


@pytest.mark.skipif(os.name != "posix", reason="Windows guards open files")
@pytest.mark.parametrize("fate", ["replaced", "deleted"])
@pytest.mark.parametrize("then", ["label", "wait", "close"])
def test_no_label_is_lost_to_a_sync_client(qtbot, open_window, stocked, tmp_path, messages, fate, then):
    with Project(shutil.copy(stocked.path, tmp_path / "download"), annotator="Ann") as remote:
        remote.labels.set(24, "unsure")
    window = open_window(stocked.path, "Review")
    session, expected = window.session, {1: "happy"}
    session.perform(lambda: session.project.labels.set(1, "happy"))
    if fate == "replaced":
        remote.path.replace(stocked.path)
        expected[24] = "unsure"
    else:
        stocked.path.unlink()
    if then == "label":
        assert session.perform(lambda: session.project.labels.set(2, "not happy"))
        expected[2] = "not happy"
    elif then == "close":
        window.close()
    qtbot.waitUntil(lambda: fate in notice(window), timeout=60_000)
    assert window.session.project.path == stocked.path and window.session.project.labels.gold() == expected
    assert not messages


def test_a_damaged_text_takes_no_label_until_it_is_mended(qtbot, open_window, stocked, messages):
    stocked.backups.make()
    damage.flip_bit(stocked.path)
    stocked.review.open(2)
    window = open_window(stocked.path, "Review")
    page = window.workspace.page("Review")
    window.session.review(1)
    assert any("text of novel00.txt is damaged" in each.text() for each in page.findChildren(QLabel))
    qtbot.keyClick(window.windowHandle(), Qt.Key.Key_H)
    assert stocked.labels.gold() == {}
    upkeep.check(window.session)
    qtbot.waitUntil(lambda: "Mended 1" in notice(window), timeout=60_000)
    assert page.isEnabled() and page.pane.novel.id == 1 and not messages
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    qtbot.keyClick(window.windowHandle(), Qt.Key.Key_H)
    qtbot.waitUntil(lambda: stocked.labels.gold() == {1: "happy"})
