import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from engine.passages.labels import NO
from engine.project import Project
from tests.scenes import add_novels, read_on, scene_of

KEY, CTRL, ALT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def books(project):
    return add_novels(project)


@pytest.fixture
def type_in(qtbot):
    """Fills the open dialog's boxes, and confirms it."""

    def fill(*texts):
        dialog = QApplication.activeModalWidget()
        for box, text in zip(dialog.findChildren(QLineEdit), texts, strict=True):
            box.setText(text)
        dialog.confirm.click()

    return fill


def test_a_selection_is_tagged_by_key_commented_on_and_untagged(
    project, books, open_window, press, qtbot, type_in
):
    project.tags.create("death")
    project.tags.create("dinner")
    window = open_window(project.path, "Review")
    pane = window.workspace.page("Review").pane

    def tag(key):
        press(KEY.Key_T, modifier=CTRL)
        qtbot.keyClick(pane.tags.menu, key)
        qtbot.waitUntil(pane.reader.hasFocus)

    pane.reader.select(100, 300)
    tag(KEY.Key_D)
    pane.reader.select(200, 400)
    tag(KEY.Key_I)
    assert [(each.tag, each.span[0] // 100) for each in project.tags.in_novel(pane.novel.id)] == [
        ("death", 1),
        ("dinner", 2),
    ]
    assert project.labels.mine() == {} and len(pane.reader.extraSelections()) == 2
    press(KEY.Key_C, modifier=CTRL | SHIFT)
    type_in("Cold mutton.")
    assert project.tags.given("dinner")[0].comment == "Cold mutton."
    window.activateWindow()
    qtbot.waitUntil(pane.reader.hasFocus)
    tag(KEY.Key_I)
    assert project.tags.given("dinner") == [] and len(pane.reader.extraSelections()) == 1


def test_a_search_is_started_answered_and_taken_back(project, books, open_window, press, qtbot, type_in):
    window = open_window(project.path, "Passages")
    page = window.workspace.page("Passages")
    finding = page.finding

    def wait():
        qtbot.waitUntil(lambda: finding.found is not None and not finding.is_busy, timeout=60_000)
        return finding.found

    page.focusWidget().click()
    type_in("death", "corpse, dying")
    window.activateWindow()
    first = wait()
    assert scene_of(project, first) == "death" and "spoke for it" in finding.reason.whole
    press(KEY.Key_Right, modifier=ALT)
    press(KEY.Key_Y, KEY.Key_Y)
    second = wait()
    (given,) = project.tags.given("death")
    assert first.start < given.start < first.start + 80 and given.end == first.end
    assert "1 found in 1 read, of 40 passages" in finding.progress.counts.text()

    press(KEY.Key_N)
    wait()
    press(KEY.Key_B)
    assert wait() == second
    press(KEY.Key_Y)
    assert wait() != second and project.tags.given("death", NO) == []
    window.session.perform(window.session.project.history.undo)
    window.session.perform(window.session.project.history.undo)
    qtbot.waitUntil(lambda: wait() == second)

    finding.start.last.setValue(50)
    qtbot.waitUntil(lambda: "of 20 passages" in finding.progress.counts.text())
    assert scene_of(project, wait()) != "death"

    press(KEY.Key_2, modifier=ALT)
    assert [each.span for each in page.tagged.table.rows] == [given.span]
    press(KEY.Key_Delete)
    assert project.tags.given("death") == []


def test_hits_are_tagged_in_bulk(project, books, open_window, qtbot):
    project.tags.create("meal")
    hits = open_window(project.path).workspace.page("Library").hits
    hits.search("pudding")
    qtbot.waitUntil(lambda: "Double-click" in hits.summary.text())
    hits.tag.menu().aboutToShow.emit()
    hits.tag.menu().actions()[1].trigger()
    qtbot.waitUntil(lambda: project.tags.count("meal") == len(hits.table.rows) > 1)


def test_results_draw_finds_apart_from_estimates(project, books, open_window, qtbot):
    project.tags.create("death", "corpse")
    read_on(project, project.passages.search("death", check_every=1), 25)
    view = open_window(project.path, "Results").workspace.page("Results").show_view("Tagged passages")
    view.grouping.refresh([])
    view.mark_stale()
    qtbot.waitUntil(lambda: view.rates is not None and not view.rates.by, timeout=60_000)
    assert [dot.series.split()[0] for dot in view.groups.content.dots] == ["found", "estimated"]


def test_a_disputed_passage_is_settled_on_the_team_page(project, books, open_window, press, qtbot):
    project.tags.create("death", "corpse")
    (found,) = read_on(project, project.passages.search("death"), 1)
    with Project(project.path, annotator="Lee") as lee:
        lee.passages.search("death").answer(found, False)
    page = open_window(project.path, "Team").workspace.page("Team")
    qtbot.waitUntil(lambda: page.tabs.tabText(1) == "Disagreements (1)" and page.tags.table.rows != [])
    page.tabs.setCurrentIndex(1)
    reader = page.adjudication.case.pane.reader
    qtbot.waitUntil(lambda: reader.text != "")
    reader.setFocus()
    first, last = reader.in_view()
    assert first <= found.start <= last
    press(KEY.Key_Y)
    assert [each.ruling for each in project.team.disagreements(settled=True)] == ["Yes"]
