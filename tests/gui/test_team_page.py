import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from engine.codebook.labels import Remarks
from engine.project import Project
from gui.jobs import JobBar
from gui.pages.team.handout import HandOutDialog
from gui.pages.team.merge import merge_files
from tests.teamwork import copy_of, handed_to, label, labels_of, novel, spans_of


def shown(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


@pytest.fixture
def dialog(qtbot):
    def wait():
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=30_000)
        return QApplication.activeModalWidget()

    return wait


@pytest.fixture
def bo(stocked):
    """Differs from Kim on two endings, three mentions, the bounds and a year."""
    label(stocked, {0: "happy", 1: "not happy", 2: "happy", 3: "not happy"})
    with handed_to(stocked, "<b>Bo</b>") as opened:
        label(opened, {0: "not happy", 1: "happy", 2: "happy", 3: "not happy"})
        opened.labels.remark(novel(opened, 0), Remarks("He <i>drowns</i>."))
        opened.labels.mark_evidence(novel(opened, 0), 12, 33)
        opened.novels.describe({novel(opened, 0): {"year": 1901}})
        for project, name, end in ((stocked, "Tam", 3000), (opened, "Thomas", 2000)):
            book = novel(project, 0)
            project.novels.move_story(book, end=end)
            project.cast.mentions.give(book, spans_of(project, book, "Tam")[:3], name)
        yield opened


def filled(qtbot, window):
    page = window.workspace.page("Team")
    qtbot.waitUntil(lambda: page.empty.isVisible() or page.tabs.isVisible())
    qtbot.waitUntil(lambda: not window.session.jobs)
    return page


@pytest.fixture
def open_queue(open_window, qtbot):
    def open_on(project):
        window = open_window(project.path, "Team")
        page = filled(qtbot, window)
        page.tabs.setCurrentIndex(1)
        qtbot.waitUntil(lambda: page.adjudication.case.disagreement is not None)
        page.setFocus()
        return window, page, page.adjudication

    return open_on


def test_alone_the_page_says_what_to_do_next(labelled, open_window, qtbot):
    page = filled(qtbot, open_window(labelled.path, "Team"))
    assert page.empty.isVisible()
    assert "Hand out a copy" in shown(page)


def test_handing_out_shares(stocked, open_window, choose_file, settle, messages, tmp_path, qtbot):
    window = open_window(stocked.path, "Team")
    form = HandOutDialog(window.session)
    form.open()
    assert not form.overlap.isEnabled()
    form.colleagues.setPlainText("Ann\nann")
    assert "same name" in form.outcome.text()
    assert not form.confirm.isEnabled()
    form.colleagues.setPlainText("Ann\n\nBo\n")
    form.overlap.setValue(50)
    form.chapters.setValue(2)
    assert "Ann gets 18, Bo gets 18" in form.outcome.text()
    choose_file(tmp_path)
    form.confirm.click()
    settle(window)
    saved = QApplication.activeModalWidget()
    assert [(file.name, len(novels)) for file, novels in saved.table.rows][1] == (
        "stocked for Bo.everafter",
        18,
    )
    qtbot.waitUntil(lambda: not window.findChildren(JobBar))
    saved.reject()
    card = window.workspace.page("Team").handed_out
    assert [[column.shown(each) for column in card.table.columns[::2]] for each in card.table.rows] == [
        ["Ann", "Not yet"],
        ["Bo", "Not yet"],
    ]
    card.table.selectRow(0)
    messages.answers.append("Remove")
    card.forget.click()
    assert [each.colleague for each in card.table.rows] == ["Bo"]
    page = filled(qtbot, open_window(tmp_path / "stocked for Bo.everafter", "Team"))
    assert "label the ending of 18 novels and mark the names in 2 chapters" in shown(page)


def test_merging_after_a_preview(stocked, bo, open_window, choose_file, dialog, settle, messages, qtbot):
    window = open_window(stocked.path)
    choose_file(bo.path)
    merge_files(window.session)
    [work] = dialog().table.rows
    assert work.summary.startswith("4 new labels")
    assert len(labels_of(stocked)) == 4
    dialog().confirm.click()
    settle(window)
    page = filled(qtbot, window)
    assert [member.name for member in page.people.table.rows] == ["<b>Bo</b>", "Kim"]
    assert page.answers.raw.text().startswith("50%")
    assert page.tabs.tabText(1) == "Disagreements (5)"
    page.answers.copy.click()
    assert "Cohen's kappa 0.00" in QApplication.clipboard().text()
    page.gold.needed.setValue(3)
    assert page.gold.counts["too few labels"].text() == "2"

    merge_files(window.session, [bo.path, stocked.path])
    assert "nothing new" in shown(dialog())
    dialog().reject()
    settle(window)
    assert "this very project" in messages[-1]
    window.menus.undo.trigger()
    window.menus.undo.trigger()
    assert [member.name for member in page.people.table.rows] == ["Kim"]
    assert page.handed_out.table.rows[0].merged_at is None


def test_the_preview_asks_whether_a_copy_is_the_same_persons(stocked, open_window, dialog, settle):
    with copy_of(stocked, "copy") as copy:
        label(stocked, {0: "happy"})
        label(copy, {0: "unsure"})
    window = open_window(stocked.path)
    merge_files(window.session, [copy.path])
    box = dialog().answers["Kim"]
    assert (box.currentData(), dialog().table.rows[0].summary) == (True, "1 changed label")
    box.setCurrentIndex(0)
    box.activated.emit(0)
    settle(window)
    assert dialog().table.rows[0].summary == "1 new label"
    dialog().confirm.click()
    settle(window)
    assert sorted(labels_of(stocked).values()) == ["happy", "unsure"]


def test_changes_are_listed_before_a_merge_and_accepted_one_by_one_or_together(
    stocked, open_window, dialog, settle, qtbot, choose_file, tmp_path
):
    with handed_to(stocked, "Ann") as ann:
        ann.novels.describe({novel(ann, number): {"year": 1700} for number in range(3)})
        ann.guideline.revise("<b>Weddings</b> count.")
    theirs = open_window(ann.path, "Team")
    choose_file(tmp_path / "back.everafter")
    filled(qtbot, theirs)._take_part[2].click()
    settle(theirs)
    dialog().reject()

    window = open_window(stocked.path)
    merge_files(window.session, [tmp_path / "back.everafter"])
    assert "Ann offers to change the year of “Novel 00”: 1800 → 1700" in dialog().offers.rows
    dialog().confirm.click()
    settle(window)
    card = filled(qtbot, window).offers
    for decide in (card.decline, card.accept):
        card.table.selectRow(1)
        decide.click()
    assert [stocked.novels.get(novel(stocked, number)).year for number in range(3)] == [1800, 1700, 1808]
    card.accept_all.click()
    assert stocked.guideline.current().text == "<b>Weddings</b> count."
    assert stocked.novels.get(novel(stocked, 2)).year == 1700 and not card.isVisible()


def test_the_whole_queue_is_settled_from_the_keyboard(stocked, bo, open_queue, qtbot):
    stocked.team.merge(bo.path)
    _, _, queue = open_queue(stocked)
    case, book = queue.case, novel(stocked, 0)

    def press(keys):
        for key in keys:
            qtbot.keyClick(QApplication.focusWidget(), key)

    assert case.sides[0].note.text() == "He <i>drowns</i>."
    case.sides[0].links[0].click()
    assert case.pane.reader.in_view()[0] <= 12
    press("sbnh")
    assert [stocked.labels.gold()[novel(stocked, number)] for number in (0, 1)] == ["not happy", "happy"]
    press("h1")
    assert stocked.novels.get(book).story[0][1] == 3000
    case.value.setText("1850")
    case.value.returnPressed.emit()
    assert stocked.novels.get(book).year == 1850
    case.scope.setCurrentIndex(1)
    press("m0")
    case.one_character.click()
    mentions = spans_of(stocked, book, "Tam")
    assert stocked.cast.of(book).confirmed.spans() == [mentions[0], mentions[2]]
    assert "Everything is settled" in shown(queue)

    queue.filter.setCurrentIndex(queue.filter.findData("settled"))
    queue.filter.activated.emit(0)
    case.reopen.click()
    assert book not in stocked.labels.gold()


def test_an_adjudicator_sees_no_label_until_choosing_to(stocked, bo, open_queue, qtbot):
    stocked.team.merge(bo.path)
    stocked.people.introduce("Cy")
    window, page, queue = open_queue(stocked)
    assert "drowns" not in shown(page)
    assert not queue.case.sides
    assert not queue.case.pane.reader.extraSelections()
    for key in "h1":
        qtbot.keyClick(QApplication.focusWidget(), key)
    assert not stocked.team.disagreements(settled=True)
    queue.case.reveal.click()
    assert [side.reading.text() for side in queue.case.sides] == ["Not happy", "Happy"]
    queue.table.selectRow(1)
    queue.case.label_first.click()
    assert window.workspace.page("Review").novel.id == novel(stocked, 1)


def test_annotators_are_renamed_and_united(stocked, bo, open_window, dialog, qtbot):
    stocked.team.merge(bo.path)
    people = filled(qtbot, open_window(stocked.path, "Team")).people
    people.rename.click()
    dialog().findChild(QLineEdit).setText("Bo")
    dialog().confirm.click()
    assert [member.name for member in people.table.rows] == ["Bo", "Kim"]
    people.unite.click()
    dialog().confirm.click()
    assert {name for _, name in labels_of(stocked)} == {"Kim"}


def test_a_ruling_in_another_window_leaves_this_queue(stocked, bo, open_queue, qtbot):
    stocked.team.merge(bo.path)
    _, _, queue = open_queue(stocked)
    with Project(stocked.path) as other:
        other.team.settle(other.team.disagreements()[0], "happy")
    qtbot.waitUntil(lambda: len(queue.table.rows) == 4)
    assert queue.case.title.whole == "Novel 01"


def test_agreement_and_names_are_worked_out_by_a_job(stocked, bo, open_window, qtbot):
    for number in (1, 2):
        for project, name in ((stocked, "Tam"), (bo, "Thomas")):
            book = novel(project, number)
            project.cast.mentions.give(book, spans_of(project, book, "Tam")[:1], name)
            project.cast.mentions.mark_done(book)
    stocked.team.merge(bo.path)
    page = filled(qtbot, open_window(stocked.path, "Team"))
    qtbot.waitUntil(lambda: page.tabs.tabText(1) == "Disagreements (7)")
    assert [scores.span_f1 for _, scores in page.names.table.rows] == [1]
    assert page.answers.novels.text() == "4 novels"


def test_the_page_fits_a_small_window_in_every_view(stocked, bo, open_queue):
    stocked.team.merge(bo.path)
    _, page, queue = open_queue(stocked)
    for place in range(len(queue.table.rows)):
        queue.table.selectRow(place)
        QApplication.processEvents()
        assert page.minimumSizeHint().width() <= 960 and page.minimumSizeHint().height() <= 450


def test_tab_leads_from_a_disagreement_to_the_list_and_the_overview(stocked, bo, open_queue, qtbot):
    stocked.team.merge(bo.path)
    _, page, queue = open_queue(stocked)
    assert queue.case.pane.reader.hasFocus()
    reached = set()
    for _ in range(30):
        qtbot.keyClick(QApplication.focusWidget(), "\t")
        reached.add(QApplication.focusWidget())
    assert {page.tabs, queue.filter, queue.table, queue.case.answers.buttons["happy"]} <= reached


def test_a_click_on_the_tab_hands_the_keys_to_the_disagreement(stocked, bo, open_window, qtbot):
    stocked.team.merge(bo.path)
    page = filled(qtbot, open_window(stocked.path, "Team"))
    page.tabs.setFocus()
    qtbot.mouseClick(page.tabs, Qt.MouseButton.LeftButton, pos=page.tabs.tabRect(1).center())
    qtbot.waitUntil(page.adjudication.case.pane.reader.hasFocus)


def test_a_label_copied_from_a_colleague_after_an_undo_is_not_independent(stocked, open_queue):
    with handed_to(stocked, "Bo") as bo:
        label(bo, {0: "not happy"})
    stocked.team.merge(bo.path)
    book, me = novel(stocked, 0), stocked.people.me().id
    stocked.review.label("happy", book)
    assert me in stocked.labels.first_blind()[book]
    open_queue(stocked)
    stocked.history.undo()
    stocked.review.label("not happy", book)
    assert me not in stocked.labels.first_blind()[book]
