import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QInputDialog, QToolTip

from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import MapSettings
from gui.pages.wordmap.page import AXIS, DIFFERENCES, GROUPS, MAP, SIMILARITY
from gui.pages.wordmap.study import StudyDialog
from tests.word_maps import FARM, SEA, mapped_copy

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(open_window, tmp_path_factory, qtbot):
    page = open_window(mapped_copy(tmp_path_factory), "Word map").workspace.page("Word map")
    qtbot.waitUntil(lambda: page.chosen.count() == 2)  # A page waits while the file is locked.
    pick(page.chosen, 1)
    finish_jobs(qtbot, page)
    qtbot.wait(20)
    return page


def pick(box, value):
    assert box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def finish_jobs(qtbot, page):
    qtbot.waitUntil(lambda: not page.session.jobs, timeout=300_000)


def trigger(page, text):
    next(action for action in page.actions() if action.text().startswith(text)).trigger()


def pixel_of(canvas, term):
    return canvas.mapFromScene(canvas.view.mapViewToScene(QPointF(*canvas.scenery.points[term].tolist())))


def names(page, terms):
    return {page.maps[0].map.names[term] for term in terms}


def test_search_lists_neighbours_and_a_passage_opens_the_reader(page, qtbot):
    explorer, inspector = page.view(MAP), page.view(MAP).inspector
    qtbot.keyClicks(explorer.search, "SHIP")
    qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert inspector.title.text() == "ship"
    assert {row[0].name for row in inspector.words.rows[:5]} < set(SEA)
    assert inspector.words.columns[-1].shown(inspector.words.rows[0]).endswith("of 2")
    assert not inspector.warning.isVisible()

    inspector.tabs.setCurrentIndex(2)
    with qtbot.waitSignal(page.session.passage_wanted) as wanted:
        qtbot.mouseClick(inspector.passages.viewport(), LEFT, pos=QPoint(30, 10))
    novel, start, end = wanted.args
    assert page.project.novels.text(novel)[start:end] == "ship"

    inspector.passages.scrollToBottom()
    explorer.go_to(0, page.maps[0].map.term("curlew"))
    assert inspector.passages.verticalScrollBar().value() == 0
    assert inspector.warning.isVisible()
    qtbot.keyClick(explorer.search, Qt.Key.Key_Escape)
    assert explorer.terms == []


def test_enter_searches_the_map_that_is_shown_now(page, qtbot):
    explorer = page.view(MAP)
    explorer.search.setText("Orla")
    pick(page.chosen, 2)
    finish_jobs(qtbot, page)
    qtbot.keyClick(explorer.search, Qt.Key.Key_Return)
    assert explorer.terms == [page.maps[0].map.term("Orla")]
    explorer.search.setText("cow")
    qtbot.keyClick(explorer.search, Qt.Key.Key_Return)
    assert "not on this map" in page.window().statusBar().currentMessage()


def test_the_last_of_several_quick_choices_is_shown(page, qtbot):
    for saved in (2, 1, 2):
        pick(page.chosen, saved)
    finish_jobs(qtbot, page)
    assert [each.saved.id for each in page.view(MAP).maps] == [2]


def test_a_barely_trained_map_is_trained_again_for_longer(page, qtbot):
    page.project.maps.train(Dataset(author="Hale"), MapSettings(epochs=5), "Hasty")
    page.choose(page.project.maps.all()[-1].id)
    finish_jobs(qtbot, page)
    assert "needs longer training" in page.notice.text()
    trigger(page, "Train again")
    finish_jobs(qtbot, page)
    assert (page.maps[0].saved.name, page.maps[0].saved.settings.epochs) == ("Hasty (2)", 40)
    assert not page.notice.isVisible()


def test_hover_click_and_lasso(page, qtbot):
    canvas, word_map = page.view(MAP).canvases[0], page.maps[0].map
    canvas.grab()
    term, box = canvas.labels.placed[0]
    qtbot.mouseMove(canvas.viewport(), box.center().toPoint())
    qtbot.waitUntil(lambda: f"{word_map.counts[term]} times" in QToolTip.text())
    qtbot.mouseClick(canvas.viewport(), LEFT, pos=box.center().toPoint())
    assert page.view(MAP).terms == [term]

    qtbot.mouseClick(page.view(MAP).lasso, LEFT)
    width, height = canvas.width(), canvas.height()
    corners = [QPoint(1, 1), QPoint(width // 2, 1), QPoint(width // 2, height - 1), QPoint(1, height - 1)]
    qtbot.mousePress(canvas.viewport(), LEFT, pos=corners[0])
    for corner in corners[1:]:
        qtbot.wait(20)
        qtbot.mouseMove(canvas.viewport(), corner)
    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=corners[-1])
    expected = [term for term in range(len(word_map)) if pixel_of(canvas, term).x() < width // 2]
    assert 1 < len(expected) < len(word_map)
    assert page.view(MAP).inspector.lassoed.rows == expected


def test_labels_never_touch_at_any_zoom(page):
    canvas = page.view(MAP).canvases[0]
    for zoom in (1, 8, 0.05):
        canvas.view.scaleBy((zoom, zoom), QPointF(*canvas.scenery.points[0].tolist()))
        canvas.grab()
        boxes = [box for _, box in canvas.labels.placed]
        assert boxes
        assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))


def test_the_legend_filters_and_characters_can_be_shown_alone(page, qtbot):
    explorer, canvas = page.view(MAP), page.view(MAP).canvases[0]
    pick(explorer.colouring, "author")
    (hale,) = explorer.legend.findItems("Hale, Ben", Qt.MatchFlag.MatchExactly)
    explorer.legend.itemActivated.emit(hale)
    assert names(page, canvas.scenery.shown) == {
        *FARM,
        "Wenna",
        "Jory",
        "Perran",
        "Morwen",
        "Denzil",
        "Kerensa Day",
    }
    pick(explorer.colouring, "protagonist")
    explorer.legend.findItems("Other characters", Qt.MatchFlag.MatchExactly)[0].setCheckState(
        Qt.CheckState.Unchecked
    )
    pick(explorer.which, "all")
    finish_jobs(qtbot, page)
    assert names(page, canvas.scenery.shown) == {"Tam Vey", "Wenna", "Morwen"}
    pick(explorer.which, "words")
    pick(explorer.projection, "pca")
    assert np.array_equal(canvas.scenery.points, page.maps[0].map.pca)


def test_two_maps_share_a_selection_and_list_their_differences(page, qtbot):
    last = page.tabs.count() - 1
    assert page.tabs.tabText(last) == DIFFERENCES and not page.tabs.isTabVisible(last)
    pick(page.other, 2)
    finish_jobs(qtbot, page)
    left, right = (each.map for each in page.maps)
    page.view(MAP).go_to(1, right.term("Orla"))
    assert page.view(MAP).canvases[0].scenery.selected == [left.term("Orla")]
    assert "of the 10 nearest words" in page.view(MAP).inspector.overlap.text()
    page.view(MAP).go_to(0, left.term("cow"))
    assert page.view(MAP).canvases[1].scenery.selected == []
    assert "not on the right" in page.view(MAP).inspector.facts.text()

    table = page.show_view(DIFFERENCES).table
    finish_jobs(qtbot, page)
    table.opened.emit(shift := table.rows[0])
    assert page.view(MAP).isVisible()
    assert page.view(MAP).canvases[1].scenery.selected == [shift.terms[1]]

    assert page.show_view(DIFFERENCES).isVisible()
    pick(page.other, 0)
    finish_jobs(qtbot, page)
    assert page.view(MAP).isVisible() and not page.tabs.isTabVisible(last)


def test_each_grouping_has_an_answer_or_says_what_it_needs(page, qtbot):
    groups = page.show_view(GROUPS)
    finish_jobs(qtbot, page)
    answers = groups.answers
    assert [by for by, answer in answers.items() if "p = " in answer.figures.text()] == [
        "author",
        "novel",
        "role",
    ]
    assert "Give more characters a gender" in answers["gender"].figures.text()


def test_similar_characters(page):
    view = page.show_view(SIMILARITY)
    pick(view.which, "protagonists")
    model = view.cosines.model()
    assert model.rowCount() == 4
    assert "±" in model.index(0, 1).data()


def test_pictures_and_tables_are_saved_with_text_as_text(page, qtbot, choose_file, tmp_path):
    pick(page.view(MAP).colouring, "novel")
    page.view(MAP).go_to(0, page.maps[0].map.term("Orla"))
    for name, entry in [("map.svg", "Picture ("), ("map.png", "Picture ("), ("words.csv", "Words and")]:
        choose_file(tmp_path / name)
        trigger(page, entry)
        finish_jobs(qtbot, page)
    texts = " ".join(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert all(part in texts for part in ("<b>Kim</b> & co", "Orla", "seed 1"))
    assert QImage(str(tmp_path / "map.png")).width() == 3600
    assert QImage(str(tmp_path / "map.png")).pixelColor(0, 0).name() == "#ffffff"
    assert ",'=SUM(A1)," in (tmp_path / "words.csv").read_text("utf-8-sig")


def test_out_of_date_rename_and_delete(page, qtbot, messages, monkeypatch):
    assert not page.notice.isVisible()
    page.session.perform(lambda: page.project.novels.move_story(1, end=500))
    finish_jobs(qtbot, page)
    assert "the story bounds changed" in page.notice.text()
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<i>Mine</i>", True))
    trigger(page, "Rename")
    assert page.chosen.currentText() == "<i>Mine</i>"
    page.view(MAP).go_to(0, page.maps[0].map.term("cow"))
    messages.answers = ["Delete", "Delete"]
    trigger(page, "Delete")
    finish_jobs(qtbot, page)
    assert page.maps[0].saved.name == page.chosen.currentText() == "Marsh, window 2"
    trigger(page, "Delete")
    finish_jobs(qtbot, page)
    assert page.empty.isVisible()


def test_the_header_is_plain_and_the_settings_can_be_looked_up(page, messages):
    assert page.contents.whole == "34 words and 12 characters from 4 novels"
    trigger(page, "How it was made")
    assert "skip-gram, window 5 (SG-5) · words used at least 5 times · 12 epochs" in messages.pop()


def test_find_works_from_any_tab_and_every_tab_fits_a_small_window(page, qtbot):
    for title in (AXIS, SIMILARITY, GROUPS):
        page.show_view(title)
    needed = page.window().minimumSizeHint()
    assert needed.width() <= 960
    assert needed.height() <= 540
    qtbot.keyClick(page.tabs, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    assert page.view(MAP).search.hasFocus()


def test_a_map_is_trained_from_the_dialog_while_labelling_goes_on(page, qtbot, messages):
    page.manager.new_map()
    dialog = QApplication.activeModalWidget()
    pick(dialog.dataset.novels, "period")
    dialog.dataset.first_year.setValue(1900)
    dialog.confirm.click()
    assert "No novel fits" in messages[0]
    dialog.dataset.first_year.setValue(1850)
    pick(dialog.preset, "CBOW-2")
    dialog.confirm.click()
    assert page.session.jobs
    assert page.session.perform(lambda: page.project.labels.set(1, "happy"))
    finish_jobs(qtbot, page)
    assert page.chosen.currentText() == "Hale 1850–1890, CBOW, window 2"
    assert page.maps[0].map.authors == ["Hale, Ben"]


def test_the_study_is_among_the_experts_settings_and_runs_from_one_button(page, qtbot):
    page.manager.new_map()
    QApplication.activeModalWidget().study.click()
    study = page.findChild(StudyDialog).view
    assert QApplication.activeModalWidget() is None
    assert study.empty.isVisible()
    pick(study.dataset.novels, "author:Hale, Ben")
    study.run.click()
    assert not study.run.isEnabled()
    finish_jobs(qtbot, page)
    assert [len(curve.xData) for curve in study.plot.listDataItems()] == [6] * 4
    assert study.sensitivity.text().startswith("Window sensitivity: CBOW")


def test_characters_are_ranked_along_an_own_axis(page, qtbot, choose_file, tmp_path):
    view = page.show_view(AXIS)
    view.ends[0].setText("ship, sail")
    qtbot.keyClicks(view.ends[1], "unicorn")
    qtbot.keyClick(view.ends[1], Qt.Key.Key_Return)
    assert "“unicorn” is not on this map" in view.empty.advice.text()
    view.ends[1].setText("cow, unicorn")
    pick(view.which, "protagonists")
    assert "left out: unicorn" in view.note.text()
    assert [each.name[:7] for each in view.table.rows[:2]] == ["Tam Vey"] * 2
    choose_file(tmp_path / "axis.csv")
    view._save.click()
    finish_jobs(qtbot, page)
    assert len((tmp_path / "axis.csv").read_text("utf-8").splitlines()) == 5


def test_chosen_characters_get_their_own_layout_and_new_fields_need_no_training(page, qtbot):
    explorer, canvas, project = page.view(MAP), page.view(MAP).canvases[0], page.project
    pick(explorer.which, "most")
    finish_jobs(qtbot, page)
    canvas.grab()
    assert canvas.scenery.places is not None and len(canvas.labels.placed) == 12
    assert len({group.shape for group in canvas.scenery.groups if not group.background}) == 4

    for novel in (1, 2, 3, 4):
        for one, fate in zip(project.cast.of(novel).characters, ("dies", "marries"), strict=False):
            project.cast.characters.describe(novel, one.key, fields={"fate": fate})
    page.session.look_for_changes()
    finish_jobs(qtbot, page)
    assert not page.notice.isVisible()
    pick(explorer.colouring, "character:fate")
    assert [explorer.legend.item(at).text() for at in range(3)] == ["Dies", "Marries", "Unknown"]
    groups = page.show_view(GROUPS)
    finish_jobs(qtbot, page)
    assert "over 12 pairs of 8 characters" in groups.answers["character:fate"].figures.text()

    explorer.select(0, sorted(page.maps[0].map.characters)[:2])
    pick(explorer.which, "selected")
    finish_jobs(qtbot, page)
    assert len(canvas.scenery.shown) == 2
    explorer.go_to(0, page.maps[0].map.term("cow"))
    assert not explorer.characters_only
