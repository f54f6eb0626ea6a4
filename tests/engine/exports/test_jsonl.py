import pandas
import pytest

from engine.exports import column_types
from engine.project import Project
from tests.engine.exports.worked import TALE, add_book, exported, marked_tale, spans


def test_a_line_has_the_promised_fields(project):
    novel = marked_tale(project)
    project.labels.set(novel, "happy")
    [line] = exported(project)
    wanted = {
        "format": 1,
        "file": "tale.txt",
        "title": "Tale",
        "author": "Vey, Ann",
        "year": 1850,
        "language": "en",
    }
    wanted |= {
        "text": TALE,
        "story": [23, len(TALE) - 16],
        "label": "happy",
        "prediction": None,
        "names_done": True,
    }
    assert wanted.items() <= line.items()
    assert {"annotator": "Kim", "label": "happy", "mode": "blind"}.items() <= line["labels"][0].items()
    assert [(one["name"], one["aliases"]) for one in line["cast"]] == [
        ("Orla Quill", ["Orla"]),
        ("Tam Vey", ["Tam", "Mr. Tam Vey"]),
    ]
    first = {"start": 36, "end": 40, "character": "Orla Quill", "status": "confirmed", "annotator": "Kim"}
    assert first.items() <= line["mentions"][0].items()
    assert [one["pronoun"] for one in line["mentions"]].count(True) == 1


def test_proposals_appear_only_when_asked_for_and_are_marked(project):
    marked_tale(project, done=False)
    [line] = exported(project)
    assert "Ned" not in str(line["cast"]) + str(line["mentions"]) + line["record"]
    [line] = exported(project, include_proposed=True)
    [ned] = [one for one in line["mentions"] if one["status"] == "proposed"]
    assert ([(ned["start"], ned["end"])], ned["annotator"]) == (spans(TALE, "Ned"), "")
    assert [one["status"] for one in line["cast"]] == ["confirmed", "confirmed", "proposed"]


def test_proposals_are_said_to_be_left_out_only_while_some_are_open(project, tmp_path):
    novel = marked_tale(project, done=False)
    assert "nobody has confirmed" in str(project.exports.write(tmp_path / "open.jsonl").notes)
    project.cast.mentions.mark_done(novel, accept_rest=True)
    assert "nobody has confirmed" not in str(project.exports.write(tmp_path / "done.jsonl").notes)


def test_joined_volumes_are_one_line_with_the_ranges_between_excluded(project):
    project.novels.join([add_book(project), add_book(project, TALE + "!", "two.txt")])
    [line] = exported(project)
    [(start, end)] = line["excluded"]
    assert line["text"][start:end] == "\n\nAdvertisement.\n\nFront matter by Orla.\n\n"
    assert line["story"] == [23, len(line["text"]) - 17]


def test_a_labelled_novels_prediction_does_not_follow_its_own_label(labelled):
    before = exported(labelled, model="published")[0]
    labelled.labels.set(labelled.novels.all()[0].id, "not happy")
    after = exported(labelled, model="published")[0]
    assert (before["label"], after["label"]) == ("happy", "not happy")
    assert after["prediction"] == before["prediction"] and after["prediction"]["label"] == "happy"


def test_pandas_reads_texts_with_unusual_line_ends(project, tmp_path):
    text = "One\u2028two\u2029three\x85four\x0cfive\x1csix 🌹"
    add_book(project, text), add_book(project)
    assert len(exported(project)) == 2
    assert pandas.read_json(tmp_path / "out.jsonl", lines=True)["text"].tolist() == [text, TALE]


@pytest.mark.parametrize("beginning", [4000, 10**6])
def test_the_beginning_of_a_long_file_shows_every_type(project, monkeypatch, beginning):
    monkeypatch.setattr(column_types, "_BEGINNING", beginning)
    for number in range(20):
        add_book(project, f"Story {number}.", f"{number}.txt")
    project.labels.set(marked_tale(project), "happy")
    lines = exported(project)
    files = [f"{number}.txt" for number in range(20)]
    assert [line["file"] for line in lines] == (
        ["tale.txt", *files] if beginning == 4000 else [*files, "tale.txt"]
    )
    assert len({tuple(line) for line in lines}) == 1


def test_types_are_declared_as_a_dataset_card_does():
    lines = [
        {"year": None, "done": [], "labels": []},
        {"year": 1, "done": [[0, 1]], "labels": [{"by": "2020-01-01"}]},
    ]
    types = set().union(*map(column_types.types_in, lines))
    assert column_types.features(types, ["year", "done", "labels"]) == [
        {"name": "year", "dtype": "int64"},
        {"name": "done", "list": {"list": "int64"}},
        {"name": "labels", "list": [{"name": "by", "dtype": "string"}]},
    ]


def test_an_export_shows_one_moment_and_keeps_nobody_from_editing(labelled):
    before, novels = exported(labelled), labelled.novels.all()

    def edit(done, total, doing):
        if (done, doing) == (1, "Exporting"):
            with Project(labelled.path, annotator="Lee", patience=0) as window:
                window.labels.set(novels[5].id, "unsure")
                window.labels.mark_evidence(novels[6].id, 20, 60)
                window.cast.mentions.give(novels[7].id, [(17, 21)], "Orla")
                window.novels.remove([novels[8].id])

    assert exported(labelled, progress=edit) == before
    assert len(exported(labelled)) == len(before) - 1


def test_a_text_is_escaped_as_json_would_have_it(project):
    text = 'A \\ "b"\t\\n \x1f\x7f\x85 \u2028\u2029 é🌹\nend'
    add_book(project, text)
    [line] = exported(project)
    assert line["text"] == text
