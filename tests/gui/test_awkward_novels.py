"""Odd texts and titles, as the window shows them."""

import json
import re
import textwrap

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import MapSettings
from engine.readers.novel import read_novel
from gui.pages.wordmap.canvas import Canvas
from gui.reading.reader import Reader
from tests.engine.readers.novel_samples import LAST_LINE, PARAGRAPH, novel
from tests.stories import add_text


@pytest.fixture
def open_page(open_window, project):
    return lambda title: open_window(project.path, title).workspace.page(title)


def highlighted(reader):
    return sorted({mark.cursor.selectedText() for mark in reader.extraSelections()})


def test_a_name_after_an_emoji_is_marked_exported_and_shown_again(qtbot, project, open_page, tmp_path):
    add_text(project, "🌹 Orla wept.")
    reader = open_page("Characters").findChild(Reader)
    cursor = reader.document().find("Orla")
    reader.setTextCursor(cursor)
    reader.setFocus()
    QTest.keyClick(reader, Qt.Key.Key_G)
    qtbot.waitUntil(lambda: bool(QApplication.activeModalWidget()))
    QApplication.activeModalWidget().confirm.click()
    project.exports.write(path := tmp_path / "out.jsonl", predictions=False)
    assert [(one["start"], one["end"]) for one in json.loads(path.read_bytes())["mentions"]] == [(2, 6)]
    assert highlighted(open_page("Characters").findChild(Reader)) == ["Orla"]


def test_a_deleted_mention_is_gone_from_the_reader_after_reopening(project, open_page):
    book = add_text(project, "Orla wept. Quill slept. Lolly left.")
    project.cast.mentions.give(book, [(0, 4), (11, 16), (24, 29)], "Orla")
    reader = (page := open_page("Characters")).findChild(Reader)
    assert highlighted(reader) == ["Lolly", "Orla", "Quill"]
    reader.setFocus()
    QTest.keyClicks(reader, "nnx")
    page.window().close()
    assert highlighted(open_page("Characters").findChild(Reader)) == ["Lolly", "Orla"]


@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["blank lines", "none"])
def test_a_wrapped_text_is_set_in_paragraphs(project, open_page, gap):
    add_text(project, gap.join([textwrap.fill(PARAGRAPH, 70)] * 9))
    shown = open_page("Review").findChild(Reader).toPlainText()
    assert [re.sub(r"[^ -~]", "", paragraph) for paragraph in shown.split("\n")] == [PARAGRAPH] * 9


def test_what_is_not_story_is_greyed(project, open_page, tmp_path):
    start, end = (f"*** {edge} OF THE PROJECT GUTENBERG EBOOK SALT ***" for edge in ("START", "END"))
    text = f"Released.\n\n{start}\n\n{novel()}\n\n\nFOOTNOTES:\n\n[1] A boat.\n\n{end}\n\nDonate.\n"
    (file := tmp_path / "salt.txt").write_text(text, "utf-8")
    add_text(project, text, story=read_novel(file).story)
    document = open_page("Review").findChild(Reader).document()

    def is_grey(words):
        return document.find(words).charFormat().foreground().color().alphaF() < 1

    assert all(map(is_grey, ["Released", "START OF", "FOOTNOTES", "A boat", "Donate"]))
    assert not any(map(is_grey, ["CHAPTER I", LAST_LINE]))


@pytest.mark.parametrize(
    ("text", "language", "why"),
    [("Orla wept. " * 20, "en", "too short"), ("Quelle joie! " * 150, "fr", "too little text")],
    ids=["40 words", "French"],
)
def test_a_novel_that_the_model_cannot_judge_is_read_and_labelled(project, open_page, text, language, why):
    book = add_text(project, text, language=language)
    project.review.set_mode("assisted")
    page = open_page("Review")
    assert page.findChild(Reader).toPlainText().startswith(text[:20])
    assert any(why in label.text() for label in page.findChildren(QLabel) if label.isVisible())
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_H)
    assert project.labels.gold() == {book: "happy"}


@pytest.mark.parametrize("title", ["=SUM(A1)", "<b>Kim</b> & co"])
def test_the_library_and_its_tooltips_show_a_title_as_it_is(project, open_page, title):
    add_text(project, "Orla wept.", title=title)
    model = open_page("Library").table.model()
    cells = [model.index(0, column) for column in range(model.columnCount())]
    [cell] = [cell for cell in cells if cell.data() == title]
    assert QTextDocumentFragment.fromHtml(cell.data(Qt.ItemDataRole.ToolTipRole)).toPlainText() == title


@pytest.mark.parametrize("size", [30, 5])
def test_a_map_of_a_few_words_is_plotted(qtbot, project, open_page, size):
    words = [f"{first}{second}ing" for first in "bcdfgh" for second in "aeiou"][:size]
    add_text(project, f"{' '.join(words)}. " * 6)
    project.maps.train(Dataset(), MapSettings(dimensions=8))
    page = open_page("Word map")
    qtbot.waitUntil(lambda: bool(page.maps) and not page.session.jobs, timeout=60_000)
    [canvas] = [each for each in page.findChildren(Canvas) if each.isVisible()]
    assert len({tuple(point) for point in canvas.scenery.points.tolist()}) == size
