import pytest
from PySide6.QtCore import Qt

from gui.pages.review.who_is_who import WhoIsWhoCard
from tests.casts import add_cast_novel
from tests.engine.characters.test_who_is_who import TEXT

KEEP_UP = WhoIsWhoCard.keep_up


@pytest.fixture
def page(project, open_window, monkeypatch):
    for title in ("One", "Two"):
        add_cast_novel(project, TEXT.replace("Vey", f"Vey{title.lower()}") + "<b>&", title, aliases=None)
    monkeypatch.setattr(WhoIsWhoCard, "keep_up", KEEP_UP)
    return open_window(project.path, "Review").workspace.page("Review")


def test_the_missing_one_is_pointed_out_blind_and_the_next_novel_is_ready(page, qtbot, press):
    who, first = page.who, page.novel
    qtbot.waitUntil(lambda: not page.project.cast.unsearched() and len(who._known) == 2, timeout=120_000)
    assert who.notice.text().endswith(f"last pages: Mr. Vey{first.title.lower()} (for 200 words).")
    assert not page.session.jobs and not who.table.isVisible()

    press("w")
    assert who.table.hasFocus() and "It was late when" in who.passages.text()
    press(Qt.Key.Key_Return)
    assert page.pane.reader.selection() == tuple(who.shown.missing[0].mentions[-1])
    press(Qt.Key.Key_Down)
    assert "Miss Quill</a>" in who.passages.text()

    qtbot.wait(750)
    page.verdicts["happy"].click()
    assert page.project.labels.mine()[first.id].mode == "blind"
    assert who.table.rows[0].name == f"Mr. Vey{page.novel.title.lower()}" and page.novel != first
    press("w")
    assert not who.table.isVisible() and page.pane.reader.hasFocus()
