import pandas
import pytest

from engine.codebook.labels import ASSISTED, Remarks
from engine.exports.formats import FORMATS
from gui.dialogs.export import ExportDialog
from gui.dialogs.exported import ExportedDialog
from tests.engine.exports.worked import marked_tale, read_lines


@pytest.fixture
def open_dialog(open_window, qtbot):
    def open_on(project, selection=None):
        window = open_window(project.path)
        if selection:
            window.session.library_selection = lambda: selection
        dialog = ExportDialog(window.session)
        dialog.open()
        return window, dialog

    return open_on


@pytest.fixture
def preview(qtbot):
    """Chooses a format, and gives all the text that its preview shows."""

    def show(dialog, name):
        dialog.formats.setCurrentRow(list(FORMATS).index(name))
        qtbot.waitUntil(lambda: dialog.is_up_to_date, timeout=60_000)
        pane = dialog.preview
        if pane.currentWidget() is pane.table:
            return pandas.DataFrame(pane.table.rows, columns=[column.title for column in pane.table.columns])
        return (
            pane.message.advice.text()
            if pane.currentWidget() is pane.message
            else pane.currentWidget().toPlainText()
        )

    return show


def finish(qtbot, window, dialog):
    dialog.confirm.click()
    qtbot.waitUntil(lambda: not window.session.jobs, timeout=60_000)


def test_the_preview_shows_what_is_then_written(labelled, open_dialog, preview, choose_file, qtbot, tmp_path):
    window, dialog = open_dialog(labelled, [novel.id for novel in labelled.novels.all()[:5]])
    dialog.options.scope.setCurrentIndex(1)
    shown = preview(dialog, "csv")
    choose_file(tmp_path / "labels.csv")
    finish(qtbot, window, dialog)
    assert len(shown) == 5 and shown.equals(pandas.read_csv(tmp_path / "labels.csv", dtype=str).fillna(""))
    assert "labels.csv" in window.findChild(ExportedDialog).place.text()


def test_a_blind_preview_gives_no_ending_away(stocked, open_dialog, preview):
    first, second = (novel.id for novel in stocked.novels.all()[:2])
    stocked.people.introduce("Lee")
    for novel in (first, second):
        stocked.labels.set(novel, "not happy")
        stocked.labels.remark(novel, Remarks(f"drowned {novel}"))
    stocked.people.introduce("Kim")
    stocked.labels.set(second, "not happy")
    _, dialog = open_dialog(stocked)

    table = preview(dialog, "xlsx")
    for column in ("label", "label: Lee", "note: Lee", "prediction", "probability"):
        assert table.index[table[column] != ""].tolist() == [1]
    assert "hides" in dialog.notes.text()
    assert preview(dialog, "single-labels")["file"].unique().tolist() == ["novel01.txt"]
    assert set(preview(dialog, "features").iloc[0, 5:]) == {""}
    line = preview(dialog, "jsonl")
    assert "novel00.txt" in line and not any(word in line for word in ("happy", "Lee", "drowned"))
    assert "Hidden in this preview" in preview(dialog, "dataset")

    stocked.review.set_mode(ASSISTED)
    table = preview(dialog, "csv")
    assert table["prediction"][0] != "" and table["label: Lee"][0] == ""


def test_a_format_with_nothing_to_hold_says_what_to_do(stocked, open_dialog, preview):
    _, dialog = open_dialog(stocked)
    assert "Characters page" in preview(dialog, "tei") and not dialog.confirm.isEnabled()
    marked_tale(stocked)
    assert "Orla\tOrla_Quill\tB-PER" in preview(dialog, "conll") and dialog.confirm.isEnabled()
    assert "24 novels with no chapter marked as done" in dialog.notes.text()


def test_a_dataset_gets_a_new_folder_and_its_privacy_is_remembered(
    labelled, open_dialog, preview, choose_file, qtbot, tmp_path
):
    (tmp_path / "dataset").mkdir()
    window, dialog = open_dialog(labelled)
    preview(dialog, "dataset")
    dialog.options.switches["texts"].click()
    dialog.options.credits["title"].setText("Millers")
    choose_file(tmp_path)
    finish(qtbot, window, dialog)
    line = read_lines(tmp_path / "dataset 2" / "novels.jsonl")[0]
    assert (line["text"], line["labels"][0]["annotator"]) == (None, "annotator 1")
    again = ExportDialog(window.session)
    assert again.format.name == "dataset"
    assert {"texts": False, "anonymous": True, "title": "Millers"}.items() <= again.options.chosen().items()
    again.reject()


def test_the_report_lists_the_novels_without_gold(
    labelled, open_dialog, preview, choose_file, qtbot, tmp_path
):
    labelled.labels.withdraw(labelled.novels.all()[2].id)
    window, dialog = open_dialog(labelled)
    preview(dialog, "csv")
    choose_file(tmp_path / "labels.csv")
    finish(qtbot, window, dialog)
    assert [each.file for each in window.findChild(ExportedDialog).table.rows] == ["novel02.txt"]


def test_cancel_keeps_the_older_file(labelled, open_dialog, preview, choose_file, qtbot, tmp_path):
    (path := tmp_path / "out.jsonl").write_text("older", "utf-8")
    window, dialog = open_dialog(labelled)
    preview(dialog, "jsonl")
    choose_file(path)
    window.session.job_started.connect(lambda job: job.cancel())
    with qtbot.waitSignal(
        window.session.announced, check_params_cb=lambda text: "nothing was written" in text
    ):
        dialog.confirm.click()
    assert path.read_text("utf-8") == "older"
