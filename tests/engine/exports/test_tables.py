import networkx
import openpyxl
import pandas
import pytest

from engine.codebook.labels import ASSISTED, Label, Remarks
from engine.errors import Problem
from tests import teamwork
from tests.engine.exports.worked import TALE, add_book, marked_tale

AWKWARD = ["=SUM(A1)", "<b>Kim</b> & co", "#N/A", "1984", "-1", 'Salt; "Smoke",\nand Mühle 🌹', "@home"]


def read(path):
    return pandas.read_excel(path) if path.suffix == ".xlsx" else pandas.read_csv(path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_label_table_is_read_back_with_each_annotators_labels_and_notes(project, other, suffix):
    for number, title in enumerate(AWKWARD):
        details = {"title": title, "probability": "high", "label_source": "shelf"}
        novel, _ = (add_book(one, f"Story {number}.", f"{number}.txt", **details) for one in (project, other))
        project.people.introduce("Kim")
        project.labels.set(novel, "happy")
        project.labels.remark(novel, Remarks(title))
        project.people.introduce("Lee O'Hara")
        project.labels.set(novel, "unsure" if number % 2 else "not happy")
    report = project.exports.write(path := project.path.with_name(f"labels{suffix}"))

    assert "No gold label for 7 novels (“" in report.notes[0]
    assert read(path)["label"].isna().tolist() == [True] * 7
    assert other.labels.import_table(path).problems == []
    names = {person.id: person.name for person in other.people.all().values()}
    for number, novel in enumerate(other.novels.all()):
        given = {names[who]: label.label for who, label in other.labels.all()[novel.id].items()}
        assert given == {"Kim": "happy", "Lee O'Hara": "unsure" if number % 2 else "not happy"}
        assert [one.note for one in other.labels.remarks()[novel.id].values()] == [AWKWARD[number]]


@pytest.mark.parametrize("format", ["csv", "features", "jsonl", "dataset"])
def test_the_report_names_every_novel_without_a_gold_label(stocked, tmp_path, format):
    stocked.team.require_for_gold(2)
    teamwork.label(stocked, {0: "happy", 1: "happy", 2: "happy"})
    stocked.people.introduce("Lee")
    teamwork.label(stocked, {0: "happy", 1: "not happy"})
    stocked.novels.exclude([teamwork.novel(stocked, 3)], "a fragment")
    report = stocked.exports.write(tmp_path / "out", format)
    assert [(each.file, each.reason) for each in report.without_gold] == [
        ("novel01.txt", "the annotators disagree"),
        ("novel02.txt", "too few have given a label"),
        *((f"novel{number:02}.txt", "nobody has given a label") for number in range(4, 24)),
    ]
    assert "No gold label for 1 novel (“Novel 01”): the annotators disagree." in report.notes


def test_a_workbook_says_what_its_probability_is_of(labelled, tmp_path):
    labelled.exports.write(path := tmp_path / "labels.xlsx")
    [column] = [
        cells for cells in openpyxl.load_workbook(path).active.columns if cells[0].value == "probability"
    ]
    assert {cell.number_format for cell in column[1:]} == {'0%" happy"'}
    assert read(path)["probability"].astype(float).between(0, 1).all()


def test_text_stays_text_in_a_workbook(project, tmp_path):
    for number, title in enumerate([*AWKWARD, "Bell\x07s"]):
        add_book(project, f"Story {number}.", f"{number}.txt", title=title, year=1815)
    project.exports.write(tmp_path / "labels.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "labels.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [
        (one, "s") for one in [*AWKWARD, "Bell s"]
    ]
    assert (sheet["D2"].value, sheet.freeze_panes) == (1815, "A2")


def test_no_cell_of_a_csv_file_runs_as_a_formula(project, tmp_path):
    for number, title in enumerate(["=A1", " \t+A1", "'=A1", "'Tis"]):
        add_book(project, f"Story {number}.", f"{number}.txt", title=title)
    project.exports.write(path := tmp_path / "labels.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert read(path)["title"].tolist() == ["'=A1", "' \t+A1", "''=A1", "'Tis"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_cell_too_long_for_excel_is_cut_and_reported(project, tmp_path, suffix):
    project.labels.remark(add_book(project), Remarks("🌹" * 20_000))
    report = project.exports.write(path := tmp_path / f"labels{suffix}")
    note = read(path)["note: Kim"][0]
    assert note.endswith("🌹 […]") and 32_700 < len(note.encode("utf-16-le")) // 2 <= 32_767
    assert report.notes[-1] == "Cut short at a spreadsheet's limit of 32,767 characters: 1 cell."


def test_single_labels_tell_how_each_was_made(project, tmp_path):
    novel = add_book(project)
    project.labels.set(novel, "not happy")
    project.guideline.revise("Weddings count.")
    project.labels.set(novel, Label("happy", ASSISTED, "random", True, 0.8))
    project.labels.mark_evidence(novel, 40, 50)
    project.exports.write(path := tmp_path / "how.csv", "single-labels")
    wanted = {"annotator": "Kim", "label": "happy", "first_label": "not happy", "mode": "assisted"}
    wanted |= {"random_pick": True, "revised": True, "guideline": 2, "evidence": "40 to 50"}
    assert read(path).iloc[0][list(wanted)].to_dict() == wanted
    quoted = " ".join(project.novels.text(novel)[40:50].split())
    assert read(path).iloc[0]["quoted_evidence"] == f"“{quoted}”"
    project.exports.write(path, "single-labels", texts=False)
    assert quoted not in path.read_text("utf-8")


@pytest.mark.parametrize("model", ["default", "published"])
def test_the_feature_matrix_holds_what_the_model_is_trained_on(labelled, tmp_path, model):
    add_book(labelled, "Too short.")
    report = labelled.exports.write(path := tmp_path / "features.csv", "features", model=model)
    table, [task] = read(path).set_index("file"), labelled.endings.tasks(model)
    files = [labelled.novels.get(novel).file for novel in task.novels.tolist()]
    assert (table.loc[files].iloc[:, 5:].to_numpy("float32") == task.features).all()
    assert (table.loc[files, "label"] == "happy").tolist() == (task.answers == 0).tolist()
    assert model == "default" or any("joy" in column for column in table.columns)
    assert report.notes == ["Left out of the features: 1 novel that the model cannot judge."]


def test_predictions_stand_apart_from_labels_and_can_be_left_out(labelled, tmp_path):
    labelled.labels.withdraw(labelled.novels.all()[0].id)
    labelled.exports.write(path := tmp_path / "labels.csv", model="published")
    table = read(path)
    assert table["label"].isna().tolist() == [True] + [False] * 23
    predictions = labelled.endings.predictions("published")
    assert table["probability"].tolist() == [round(predictions[one.id], 4) for one in labelled.novels.all()]
    labelled.exports.write(path, predictions=False)
    assert not {"prediction", "probability"} & set(read(path).columns)


def test_the_cast_table_keeps_proposals_apart(project, tmp_path):
    marked_tale(project, done=False)
    project.exports.write(path := tmp_path / "cast.xlsx", "cast")
    assert read(path)[["character", "aliases", "mentions", "protagonist"]].to_numpy().tolist() == [
        ["Orla Quill", "Orla", 4, True],
        ["Tam Vey", "Tam; Mr. Tam Vey", 3, False],
    ]
    project.exports.write(path, "cast", include_proposed=True)
    ned = read(path).iloc[2]
    assert ned[["character", "status", "mentions", "proposed_mentions"]].tolist() == ["Ned", "proposed", 0, 1]


def test_networkx_reads_the_network_with_proposals_counted_apart(project, tmp_path):
    novel = marked_tale(project, done=False)
    project.cast.characters.rename(novel, "Tam Vey", '<Tam> "&" co')
    project.exports.write(path := tmp_path / "net.graphml")
    graph = networkx.read_graphml(path)
    assert list(graph.edges(data="weight")) == [("Orla Quill", '<Tam> "&" co', 4)]
    assert graph.nodes["Orla Quill"]["protagonist"] is True and graph.nodes["Orla Quill"]["mentions"] == 4
    project.exports.write(path, include_proposed=True)
    assert networkx.read_graphml(path).edges["Orla Quill", "Ned"] == {
        "weight": 1,
        "confirmed_weight": 0,
        "proposed_weight": 1,
    }


def test_namesakes_in_two_novels_stay_apart_in_one_network(project, tmp_path):
    marked_tale(project), marked_tale(project, "second.txt", TALE + " Buy more.")
    project.exports.write(path := tmp_path / "net.graphml")
    assert networkx.number_connected_components(networkx.read_graphml(path)) == 2


def test_a_table_of_names_needs_names(project, tmp_path):
    add_book(project)
    with pytest.raises(Problem, match="No names are confirmed"):
        project.exports.write(tmp_path / "cast.csv", "cast")
