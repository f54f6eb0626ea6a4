from tests.misread import STORY, add_misread


def test_the_window_offers_to_replace_a_misread_text(
    project, open_window, qtbot, messages, choose_file, tmp_path
):
    add_misread(project, "run together")
    (moved := tmp_path / "moved").mkdir()
    (tmp_path / "a.xml").rename(moved / "a.xml")
    notices = open_window(project.path).workspace.notices

    def replace(answer, outcome):
        messages.answers.append(answer)
        notices.offer.click()
        qtbot.waitUntil(lambda: outcome in notices.summary.text(), timeout=60_000)

    qtbot.waitUntil(notices.isVisible, timeout=60_000)
    assert notices.notice.lines == [("Misread", "a.xml: Its words are run together.")]
    replace("Read the files again", "1 text is still misread")
    choose_file(moved)
    replace("Choose their folder…", "Replaced 1 text")
    assert [project.novels.text(novel.id) for novel in project.novels.all()] == [STORY]


def test_a_text_that_is_kept_is_pointed_out_no_more(project, open_window, qtbot, messages):
    add_misread(project, "garbled")
    notices = open_window(project.path).workspace.notices
    qtbot.waitUntil(notices.isVisible, timeout=60_000)
    messages.answers.append("Keep the texts as they are")
    notices.offer.click()
    assert not project.novels.misread.may_exist()
