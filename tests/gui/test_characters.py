import re
import sqlite3
import sys
from contextlib import closing

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QWidget

from engine.characters.model import INSPECTED, WAYS
from engine.characters.sections import SAMPLE
from engine.project import Project
from tests.casts import add_cast_novel, add_family_novel, counts, span
from tests.stories import add_text

Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def novel(project):
    return add_cast_novel(project)


@pytest.fixture
def open_page(project, open_window):
    return lambda: open_window(project.path, "Characters").workspace.page("Characters")


@pytest.fixture
def page(novel, open_page):
    return open_page()


def show_view(qtbot, page, title):
    page.show_view(title)
    qtbot.waitUntil(lambda: title in page.views and not page.session.jobs, timeout=60_000)
    await_check(qtbot, page)


def await_check(qtbot, page):
    qtbot.waitUntil(lambda: not page.views["Checks"].is_waiting, timeout=60_000)


@pytest.fixture
def dialog(qtbot):
    """Waits for the open dialog to have the focus."""

    def active():
        qtbot.waitUntil(
            lambda: bool((opened := QApplication.activeModalWidget()) and opened.isActiveWindow())
        )
        return QApplication.activeModalWidget()

    return active


def press(*keys, modifier=Modifier.NoModifier):
    for key in keys:
        if isinstance(key, str):
            QTest.keyClicks(QApplication.focusWidget(), key, modifier)
        else:
            QTest.keyClick(QApplication.focusWidget(), key, modifier)


def choose(page, *keys):
    page.casting.choose(list(keys))
    page.panel.enter()


def test_empty_states_say_what_to_do(project, open_page, qtbot):
    page = open_page()
    assert page.empty.isVisible()
    press(Key.Key_D, modifier=Modifier.ControlModifier)
    assert QApplication.activeModalWidget() is None
    add_text(project, "Il était une fois un roi et une reine.", language="fr")
    page.session.look_for_changes()
    assert "cannot be found in this language" in page.panel.advice.text()
    assert not page.panel.start.isVisible()
    for view in ("Concordance", "Checks", "Network"):
        show_view(qtbot, page, view)
        assert page.views[view].empty.isVisible()


def test_the_button_finds_names(project, open_page, qtbot):
    add_text(project, "It was late when Mr. Vey came in. “Sit down,” said Mr. Vey, and he smiled. " * 20)
    page = open_page()
    press(Key.Key_F6, Key.Key_Space)
    qtbot.waitUntil(lambda: bool(page.panel.table.rows), timeout=60_000)
    assert page.panel.table.rows[0].aliases == {"Mr. Vey": 40}
    press("na")
    assert len(page.casting.cast.confirmed) == 1


def test_letters_that_choose_no_novel_leave_its_title_in_the_box(page):
    press(Key.Key_L, modifier=Modifier.ControlModifier)
    press("zzz", Key.Key_Escape)
    assert page.novels.currentText() == "The Coin" and page.text.reader.hasFocus()


@pytest.fixture
def family(project, open_page, qtbot):
    """The page with a novel whose hero has a son of his name, at its first check."""
    add_family_novel(project)
    page = open_page()
    show_view(qtbot, page, "Checks")
    qtbot.waitUntil(lambda: page.views["Checks"].prompt is not None, timeout=60_000)
    return page


def skip_to(view, kind):
    while view.prompt.kind != kind:
        press("s")
    return view.prompt


def test_passages_that_differ_are_answered_one_by_one_in_one_step(family, dialog):
    view = family.views["Checks"]
    prompt = skip_to(view, "who")
    press("d1g")
    dialog()
    press("Artie", Key.Key_Return)
    assert view.question.text() == "Who is it in passage 3 of 5?" and not len(family.casting.cast.confirmed)
    next(each for each in view.answers if "Artie" in each.text()).click()
    view.setFocus()
    family.window().activateWindow()
    for caption in ("Skip (S)", "Not a person (X)"):
        next(each for each in view.findChildren(QAbstractButton) if each.text() == caption).click()
    cast = family.casting.cast
    assert cast.confirmed.spans() == prompt.passages[:3] and cast.get("Artie").confirmed == 2
    assert not len(cast.mentions.at(prompt.passages[4:5]))
    family.session.perform(family.project.history.undo)
    assert not len(family.casting.cast.confirmed)


def test_the_digits_of_a_check_do_not_follow_who_has_the_name_now(family, qtbot):
    view, edits, novel = family.views["Checks"], family.project.cast.mentions, family.casting.novel
    named = family.casting.cast.mentions_of("Arthur Vey", ["Arthur"]).spans()
    family.casting.edit(lambda: edits.give(novel, named[:1], "Arthur Vey"))
    family.casting.edit(lambda: edits.give(novel, named[3::8], "Artie"))
    await_check(qtbot, family)
    while (view.prompt.kind, view.prompt.character) != ("who", "Artie"):
        press("s")
    assert [each.text() for each in view.answers[:2]] == ["Arthur Vey (1)", "Artie (2)"]


def test_ctrl_k_finds_a_character_and_is_no_key_of_the_window(page):
    press(Key.Key_K, modifier=Modifier.ControlModifier)
    assert page.panel.search.hasFocus()


def test_see_all_shows_just_what_was_asked_about_and_the_concordance_searches_it(family):
    prompt = skip_to(family.views["Checks"], "who")
    press("c")
    view = family.concordance
    assert [(line.start, line.end) for line in view.table.rows] == prompt.stake
    view.show_choice()
    view.search.setText("hoop LITTLE")
    assert view.table.rows and all("hoop" in line.before + line.after for line in view.table.rows)
    view.search.clear()
    family.casting.edit(lambda: family.project.cast.characters.accept(family.casting.novel, ["Orla"]))
    view.shown.setCurrentText("Accepted in bulk")
    view.show_cast()
    assert {line.owner.name for line in view.table.rows} == {"Orla"}


def test_a_correction_says_what_moved_and_the_cast_keeps_its_order_keys_and_colours(project, family):
    casting, novel = family.casting, family.casting.novel
    order, digits = [one.key for one in family.panel.table.rows], dict(casting.digits)
    colours = {key: casting.colour(key) for key in order}
    little = [(match.start() + 7, match.end()) for match in re.finditer("little Arthur", casting.cast.text)]
    casting.edit(lambda: family.project.cast.mentions.give(novel, little[:1], "Artie"))
    assert family.lesson.isVisible() and "Artie" in family.lesson.summary.whole
    family.lesson.moved.click()
    assert set(little[1:]) <= {(line.start, line.end) for line in family.concordance.table.rows}
    casting.edit(
        lambda: family.project.cast.mentions.give(novel, casting.cast.mentions.spans()[:150], order[-1])
    )
    assert [one.key for one in family.panel.table.rows if one.key in order] == order
    other = add_cast_novel(project)
    family.open_novel(other)
    family.open_novel(novel)
    assert digits.items() <= casting.digits.items() and colours == {key: casting.colour(key) for key in order}


def test_the_page_follows_the_novel_under_review(project, novel, page):
    sequel = add_cast_novel(project, "Orla came back from the sea at last.", "Zed")
    page.session.look_for_changes()
    page.window().workspace.show_page("Library")
    page.session.review(sequel)
    page.window().workspace.show_page("Characters")
    assert page.casting.novel == sequel
    page.open_novel(novel)
    page.hide()
    page.show()
    assert page.casting.novel == novel


def test_ticking_narrator_offers_the_pronouns_and_they_do_not_count_as_progress(project, novel, page, dialog):
    choose(page, "Lolly")
    page.panel.details.narrator.click()
    narration = dialog()
    assert narration.confirm.text() == "Mark 2 pronouns"
    narration.confirm.click()
    assert counts(project, novel)["Lolly"] == (4, 2) and "0% confirmed" in page.progress.text()
    assert page.panel.table.columns[2].shown(page.casting.cast.get("Lolly")) == "2"


def test_kind_and_own_fields_are_set_among_the_details(project, novel, page, dialog):
    choose(page, "Lolly")
    details = page.panel.details
    details.kind.setCurrentText("animal")
    details.kind.activated.emit(details.kind.currentIndex())
    details.fields.click()
    fields = dialog()
    fields.new_name.setText("fate")
    fields.new_value.setText("<b>sold")
    fields.confirm.click()
    lolly = project.cast.of(novel).get("Lolly")
    assert (lolly.kind, lolly.fields, details.own.whole) == ("animal", {"fate": "<b>sold"}, "fate: <b>sold")


def test_unmarked_words_and_roles_are_added_or_dismissed_by_key(project, open_page, qtbot):
    text = "Then Orla saw Zebulon, and my aunt saw Harbury. " * 4 + "So Zebulon left."
    novel = add_cast_novel(project, text)
    page = open_page()
    show_view(qtbot, page, "Unmarked")
    view = page.views["Unmarked"]
    qtbot.waitUntil(lambda: bool(view.table.rows) and view.table.hasFocus(), timeout=60_000)
    assert [one.wording for one in view.table.rows] == ["Zebulon", "Harbury", "my aunt"]
    press("axa")
    assert view.empty.isVisible() and project.cast.of(novel).get("my aunt").kind == "role"
    assert counts(project, novel) == {"Zebulon": (5, 0), "Orla Quill": (4, 0), "my aunt": (4, 0)}


def test_an_audit_by_key(project, novel, page, dialog):
    page.casting.audit_wanted.emit()
    audit = dialog()
    press("nnb" + "y" * 10 + "100")
    assert audit.item is None and "10 named the right character" in audit.result_in_words.text()
    assert project.cast.audit.result([novel]).recall.value == 11 / 12


def test_keys_accept_reassign_and_remove_mentions_in_the_text(project, novel, page):
    press("na")
    assert page.text.reader.selection() == span("Tam\nVey")
    press("1nnx")
    assert counts(project, novel) == {
        "Orla Quill": (6, 2),
        "Lolly": (2, 0),
        "Dover": (1, 0),
        "Tam Vey": (1, 0),
    }
    assert "20% confirmed" in page.progress.text()
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    assert page.casting.cast.get("Dover").count == 2


def test_a_click_after_an_emoji_selects_the_mention_and_its_character(page):
    reader = page.text.reader
    page.text.select(*span("wrote"))
    QTest.mouseClick(
        reader.viewport(), Qt.MouseButton.LeftButton, pos=reader.point_at(span("Dover", 1)[0] + 2)
    )
    assert (reader.selection(), page.casting.chosen) == (span("Dover", 1), ["Dover"])
    assert page.text.status.whole == "Dover · proposed"


def test_edges_move_by_key_and_by_selection(page):
    page.text.select(*span("Miss Quill"))
    press(Key.Key_Right, modifier=Modifier.AltModifier)
    assert page.casting.cast.confirmed.spans() == [span("Quill")]
    page.text.select(*span("said Miss Quill"))
    press("e")
    assert page.casting.cast.confirmed.spans() == [span("said Miss Quill")]


def test_a_narrators_i_is_counted_first_and_then_marked(project, novel, page, dialog):
    page.text.select(span("I saw")[0], span("I saw")[0] + 2)
    press(Key.Key_G, modifier=Modifier.ShiftModifier)
    give = dialog()
    press("<b>Kim</b> & co")
    assert give.confirm.text() == "Mark 3 mentions"
    give.unquoted.click()
    assert (give.confirm.text(), "1 inside quotation" in give.summary.text()) == ("Mark 2 mentions", True)
    give.some.click()
    assert give.confirm.text() == "Mark 1 mention"
    give.everywhere.click()
    press(Key.Key_Return)
    assert counts(project, novel)["<b>Kim</b> & co"] == (2, 2)


def test_type_ahead_finds_a_character_by_an_alias(project, novel, page, dialog):
    page.text.select(*span("The old man"))
    press("g")
    dialog()
    press("miss q", Key.Key_Return)
    assert page.casting.cast.get("Orla Quill").aliases["The old man"] == 1


def test_keys_work_down_the_cast(project, novel, page, dialog):
    press(Key.Key_F6, "ax")
    assert page.casting.chosen == ["Lolly"]
    press("m")
    dialog()
    press("orla", Key.Key_Return)
    assert counts(project, novel) == {"Orla Quill": (7, 5), "Tam Vey": (2, 0)}
    page.panel.buttons["Split…"].click()
    split = dialog()
    press(Key.Key_Down, Key.Key_Space)
    split.confirm.click()
    assert counts(project, novel)["Lolly"] == (2, 0)
    next(each for each in page.actions() if each.text().startswith("Rejected")).trigger()
    dialog().confirm.click()
    assert counts(project, novel)["Dover"] == (2, 0)


def test_rejecting_confirmed_mentions_asks_first(project, novel, page, messages):
    choose(page, "Dover")
    press("a")
    choose(page, "Dover")
    press("x")
    assert (messages, counts(project, novel)["Dover"]) == (
        ["This also removes 2 confirmed mentions."],
        (2, 2),
    )


def test_digits_and_colours_stay_with_their_characters(project, novel, page, open_page):
    colour = page.casting.colour("Tam Vey")
    choose(page, "Tam Vey")
    press("1")
    page.casting.edit(lambda: page.project.cast.characters.merge(novel, ["Dover", "Lolly"], "Tam Vey"))
    assert page.casting.colour("Tam Vey") == colour
    assert open_page().casting.with_digit(1).name == "Tam Vey"


def test_details_are_saved_even_if_the_window_closes_while_typing(project, novel, page, dialog):
    choose(page, "Lolly")
    press(Key.Key_F2, "Laura", Key.Key_Return)
    details = page.panel.details
    details.protagonist.click()
    details.note.setFocus()
    press("A cousin")
    page.window().close()
    laura = project.cast.of(novel).get("Lolly")
    assert (laura.name, laura.protagonist, laura.note, laura.confirmed) == ("Laura", True, "A cousin", 0)


def test_renaming_to_a_taken_name_offers_a_merge(project, novel, page, messages):
    messages.answers = ["Merge"]
    choose(page, "Lolly")
    press(Key.Key_F2, "orla quill", Key.Key_Return)
    assert counts(project, novel)["Orla Quill"] == (7, 0)


def test_linking_a_figure(project, novel, page, dialog):
    choose(page, "Tam Vey")
    page.panel.details.figure.click()
    dialog().confirm.click()
    assert project.cast.figures() == {"Tam Vey": [(novel, "Tam Vey")]}


def test_the_concordance_reassigns_and_removes_in_bulk(project, novel, page):
    choose(page, "Orla Quill")
    press("c")
    view = page.views["Concordance"]
    view.alias.setCurrentIndex(view.alias.findData("Orla"))
    view.show_cast()
    assert [line.match for line in view.table.rows] == ["Orla"] * 3
    view.table.selectRow(0)
    press(Key.Key_Down, modifier=Modifier.ShiftModifier)
    press(str(page.casting.digits["Lolly"]), "x")
    assert (counts(project, novel)["Lolly"], counts(project, novel)["Orla Quill"]) == ((5, 2), (2, 0))
    assert {WAYS[way] for way in page.casting.cast.confirmed.ways} == {INSPECTED}
    view.table.selectRow(0)
    press(Key.Key_Return)
    assert page.text.isVisible() and page.text.reader.selection() == span("Miss Quill")


def test_checks_are_answered_skipped_and_undone_by_key(family, qtbot):
    view = family.views["Checks"]
    first = view.prompt.key
    assert "may be wrong" in view.outlook.whole
    press("11")  # The second comes before the next check is shown, and must not answer it.
    await_check(qtbot, family)
    assert view.prompt.key != first
    press(Key.Key_Z, modifier=Modifier.ControlModifier)
    await_check(qtbot, family)
    assert view.prompt.key == first
    press("s" * 20)
    assert view.empty.title.text().startswith("No check is left") and not len(family.casting.cast.confirmed)
    next(each for each in view.findChildren(QAbstractButton) if "Skipped" in each.text()).click()
    assert view.prompt.key == first


def test_no_key_answers_a_check_on_the_novel_that_was_left(project, family, qtbot):
    novel, sequel = family.casting.novel, add_cast_novel(project, "Orla came back, and Quill too.", "Zed")
    family.open_novel(sequel)
    press("1")
    qtbot.waitUntil(lambda: not family.session.jobs, timeout=60_000)
    assert not any(len(project.cast.of(each).confirmed) for each in (novel, sequel))
    assert family.project.history.next_undo().name.startswith("Add")


def test_marking_the_novel_as_done(project, novel, page, dialog):
    press(Key.Key_D, modifier=Modifier.ControlModifier | Modifier.ShiftModifier)
    done = dialog()
    assert "11 open proposals" in done.open_proposals.text()
    done.confirm.click()
    assert project.cast.of(novel).is_done and page.progress.text() == "Done ✓  11 mentions"


def test_importing_a_cast_list(project, novel, page, dialog, choose_file, tmp_path, qtbot):
    (tmp_path / "cast.csv").write_text("name,aliases\nLaura,Lolly\n", "utf-8")
    choose_file(tmp_path / "cast.csv")
    next(each for each in page.actions() if each.text().startswith("Import")).trigger()
    dialog().confirm.click()
    qtbot.waitUntil(lambda: page.casting.cast.named("Laura") is not None)


def test_the_page_opens_on_the_novel_under_review_and_tells_editions_apart(project, novel, open_page):
    other = add_text(project, "Another edition.", "a.txt", title="The Coin")
    project.novels.exclude([other], "a duplicate")
    page = open_page()
    assert page.casting.novel == novel
    assert [page.novels.itemText(at) for at in (0, 1)] == [
        "The Coin · The Coin.txt",
        "The Coin · a.txt · excluded",
    ]


def test_the_concordance_of_everybody_says_whose_each_mention_is(page):
    page.show_view("Concordance")
    table = page.views["Concordance"].table
    assert not table.isColumnHidden(2)
    assert [table.model().index(at, 2).data() for at in (0, 1)] == ["Orla Quill", "Tam Vey"]


def test_the_network_does_not_take_the_tab_back_once_it_is_loaded(page, qtbot, monkeypatch):
    monkeypatch.delitem(sys.modules, "gui.pages.characters.network", raising=False)
    page.show_view("Network")
    assert "Network" not in page.views
    page.show_view("Text")
    qtbot.waitUntil(lambda: "Network" in page.views, timeout=60_000)
    assert page.text.isVisible()


def test_a_click_on_an_edge_shows_its_passages(page, tmp_path, choose_file, qtbot):
    show_view(qtbot, page, "Network")
    view = page.views["Network"]
    QApplication.processEvents()
    edge = view.edges[-1]
    middle = QPointF(*view.curve(edge)[30])
    point = view.plot.mapFromScene(view.plot.getViewBox().mapViewToScene(middle))
    QTest.mouseClick(view.plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert view.pair.currentIndex() > 0
    assert [(line.start, line.end) for line in view.passages.rows] == view.network.passages(*edge)
    choose_file(tmp_path / "edges.csv")
    view.plot.save_as()
    qtbot.waitUntil(lambda: not page.session.jobs)
    assert "Orla Quill" in (tmp_path / "edges.csv").read_text("utf-8")


def test_a_dispute_is_settled_from_the_text(project, novel, page):
    project.cast.mentions.accept(novel, [span("Lolly")])
    with Project(project.path, annotator="Bo") as bo:
        bo.cast.mentions.give(novel, [span("Lolly")], "Orla Quill")
    page.session.look_for_changes()
    assert "1 disputed" in page.progress.text()
    page.text.select(*span("Lolly"))
    menu = QMenu()
    page.text.reader.menu_opening.emit(menu, span("Lolly")[0])
    next(each for each in menu.actions() if each.text().startswith("Settle as Bo")).trigger()
    assert counts(project, novel)["Orla Quill"][1] == 1


def test_a_sample_opens_at_its_chapter_and_says_so(project, novel, open_page):
    project.store.state.set(SAMPLE, {project.novels.get(novel).last.hash: [span("CHAPTER III")]})
    page = open_page()
    assert "CHAPTER III" in page.notice.text() and not page.panel.table.rows
    assert page.text.reader.caret() == span("CHAPTER III")[0]


def test_the_page_follows_the_removal_of_its_novel(project, novel, page):
    sequel = add_cast_novel(project, "Tam came back from the sea at last.", "Zed")
    project.novels.remove([novel])
    page.session.look_for_changes()
    assert (page.casting.novel, page.text.reader.text[:8]) == (sequel, "Tam came")


def test_a_locked_file_leaves_the_page_alive_and_nothing_shown_as_saved(
    project, novel, page, messages, qtbot
):
    with closing(sqlite3.connect(project.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        press("na")
        assert "in use" in messages[0] and not len(page.casting.cast.confirmed)
        page.show_view("Checks")
    qtbot.waitUntil(lambda: "Looking" not in page.views["Checks"].empty.advice.text(), timeout=60_000)


def test_every_view_fits_a_small_window(page, qtbot):
    choose(page, "Orla Quill")
    for view in ("Concordance", "Checks", "Network", "Unmarked"):
        show_view(qtbot, page, view)
    least = page.minimumSizeHint()
    assert least.width() <= 960 and least.height() <= 440  # The window's own bars take the rest of 540.


def test_every_control_has_a_name(page, qtbot):
    for view in ("Concordance", "Checks", "Network", "Unmarked"):
        show_view(qtbot, page, view)
    controls = [each for each in page.findChildren(QWidget) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    own = [each for each in controls if each.window() is page.window() and each.parent() not in controls]
    unnamed = [each for each in own if not each.accessibleName() and not each.isHidden()]
    assert [each for each in unnamed if not (isinstance(each, QAbstractButton) and each.text())] == []
