import pytest
from PySide6.QtWidgets import QCheckBox

from engine.codebook.labels import ASSISTED
from engine.reading import sources
from gui.dialogs.close_reading import CloseReadingDialog
from tests import stand_in


@pytest.fixture
def model(monkeypatch, tmp_path):
    return stand_in.install(monkeypatch, tmp_path / "small")


def start(window, model, choose_file):
    (dialog := CloseReadingDialog(window.session)).open()
    choose_file(model.folder)
    dialog._choose_folder()
    dialog.confirm.click()


def test_it_asks_reads_and_explains_except_when_blind(
    stocked, model, open_window, settle, messages, choose_file
):
    window = open_window(stocked.path, "Review", training=True)
    start(window, model, choose_file)
    settle(window)
    assert "Reading 24 novels takes about" in messages[-1] and not model.texts

    messages.answers = ["Read"]
    start(window, model, choose_file)
    settle(window)
    page, project = window.workspace.page("Review"), window.session.project
    sways = page.suggestion.sways
    assert len(model.texts) == 24 and not sways.isVisible()

    window.session.perform(lambda: project.review.set_mode(ASSISTED))
    side = "happy" if int(page.novel.file[5:7]) % 2 == 0 else "not happy"
    assert sways.isVisible() and f"towards {side}" in sways.text()
    sways.linkActivated.emit("0")
    assert page.pane.reader.selection()[1] == page.novel.story[-1][1]

    (dialog := CloseReadingDialog(window.session)).open()
    assert "24 novels read by small" in dialog.read.text()
    dialog.findChild(QCheckBox).click()
    assert not sways.isVisible()


def test_without_the_libraries_it_says_how_to_get_them(stocked, open_window, monkeypatch):
    monkeypatch.setattr(sources, "_LIBRARIES", ("a_library_that_is_missing",))
    (dialog := CloseReadingDialog(open_window(stocked.path).session)).open()
    assert "--extra reading" in dialog.obstacle.text() and not dialog.model.isVisible()
