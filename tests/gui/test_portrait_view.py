from xml.etree import ElementTree

import pytest

from tests.casts import add_cast_novel
from tests.engine.characters.test_portraits import NAMES, ORLA, TAM
from tests.gui.test_wordmap import finish_jobs, pick


@pytest.fixture
def page(project, open_window):
    text = f"CHAPTER I\n\n{(ORLA + TAM) * 30}\n\nCHAPTER II\n\n{(ORLA + 'Lolly was there. ') * 9}"
    first = add_cast_novel(project, text, "<b>A & co", NAMES)
    add_cast_novel(project, "Lolly sang. " * 20, "Songs", {"Lolly": ["Lolly"]})
    page = open_window(project.path, "Characters").workspace.page("Characters")
    page.open_novel(first)
    return page


def shown(page, qtbot, title):
    page.show_view(title)
    qtbot.waitUntil(lambda: title in page.views, timeout=60_000)
    finish_jobs(qtbot, page)
    return page.views[title]


def test_a_portrait_follows_the_cast_and_reaches_into_another_novel(page, qtbot, choose_file, tmp_path):
    view = shown(page, qtbot, "Portrait")
    assert view.heads[0].whole == "More near Orla Quill"
    page.casting.choose(["Lolly"])
    page.casting.choose(["Tam"])
    pick(view.word_class, "adjective")
    finish_jobs(qtbot, page)
    assert [[word.word for word in table.rows] for table in view.tables] == [["humble"], ["proud"]]
    view.tables[0].select({"humble"})
    finish_jobs(qtbot, page)
    assert [hit.match for hit in view.passages.rows] == ["humble"] * 30

    pick(view.word_class, "")
    pick(view.second.where, str(page.project.novels.find("Songs").id))
    finish_jobs(qtbot, page)
    assert (view.heads[1].whole, view.tables[1].rows[0].word) == ("More near Lolly in Songs", "sang")
    choose_file(tmp_path / "portrait.csv")
    view._save.click()
    finish_jobs(qtbot, page)
    assert "humble,adjective,30,0" in (tmp_path / "portrait.csv").read_text("utf-8")

    pick(view.first.who, "men")
    finish_jobs(qtbot, page)
    assert view.empty.isVisible() and "no words for “men" in view.empty.advice.text()


def test_the_network_of_some_chapters_is_measured_and_saved_undimmed(page, qtbot, choose_file, tmp_path):
    view = shown(page, qtbot, "Network")
    view.lists.setCurrentIndex(1)
    finish_jobs(qtbot, page)
    assert (view.centralities.rows[0].character.name, view.centralities.rows[0].meetings) == (
        "Orla Quill",
        76,
    )

    def saved():
        choose_file(tmp_path / "network.svg")
        view.plot.save_as()
        finish_jobs(qtbot, page)
        return (tmp_path / "network.svg").read_text("utf-8")

    plain = saved()
    page.casting.choose(["Lolly"])
    assert saved() == plain
    pick(view.first, 1)
    finish_jobs(qtbot, page)
    assert {one.character.name for one in view.centralities.rows} == {"Orla Quill", "Lolly"}
    words = " ".join(" ".join(ElementTree.fromstring(saved()).itertext()).split())
    assert all(part in words for part in ("<b>A & co, CHAPTER II.", "named 9 times", "17 meetings"))
