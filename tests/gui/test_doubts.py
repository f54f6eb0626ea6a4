from PySide6.QtCore import Qt

from tests.doubtful import AFTER, STORY, add_doubtful
from tests.engine.readers.novel_samples import novel


def reviewing(open_window, project):
    id = add_doubtful(project)
    window = open_window(project.path, "Review")
    return id, window, window.workspace.page("Review").doubts


def test_one_key_takes_the_other_place(open_window, project, press, qtbot):
    id, window, bar = reviewing(open_window, project)
    assert bar.isVisible() and "would then end 39 words earlier" in bar.sentence.text()
    press(Qt.Key.Key_Slash)
    qtbot.waitUntil(bar.isHidden)
    assert project.novels.get(id).story == [(0, len(STORY))]
    window.session.perform(window.session.project.history.undo)
    qtbot.waitUntil(bar.isVisible)
    press(Qt.Key.Key_Equal)
    qtbot.waitUntil(bar.isHidden)
    assert project.novels.get(id).story == [(0, len(STORY + AFTER))]


def test_the_key_changes_nothing_out_of_sight(open_window, project, press):
    id, _, bar = reviewing(open_window, project)
    press(Qt.Key.Key_Home)
    assert bar.sentence.text() == "It is not sure where this story ends."
    press(Qt.Key.Key_Slash)
    assert bar.other.isVisible()
    assert project.novels.get(id).story == [(0, len(STORY + AFTER))]


def test_the_library_lists_doubts_and_poor_scans(open_window, project, tmp_path, qtbot):
    doubtful = add_doubtful(project)
    (tmp_path / "scan.txt").write_text(
        f"{novel()} Tbe wqs hrrbovr gu1ls cOld rnornlng vvxth sxhe qvite bvt wjth tbxt fcr."
    )
    (scan,) = project.novels.add([tmp_path / "scan.txt"], "en").added
    page = open_window(project.path).workspace.page("Library")
    for name, expected in [("Start or end in doubt", doubtful), ("Poor scans", scan)]:
        page.shown.setCurrentText(name)
        page.shown.activated.emit(page.shown.currentIndex())
        assert [row.novel.id for row in page.table.rows] == [expected]


def test_an_older_projects_texts_are_inspected_on_opening(open_window, project, qtbot):
    id = add_doubtful(project)
    project.store.db.run("DELETE FROM cache WHERE kind = 'inspection'")
    inspections = open_window(project.path).session.project.novels.inspections
    qtbot.waitUntil(lambda: id in inspections.cleanliness(), timeout=60_000)
