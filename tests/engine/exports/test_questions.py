"""Every question is exported like the ending, and comes back."""

import json

import pandas
import pytest

from engine.codebook.labels import Remarks
from engine.project import Project
from tests.engine.exports.worked import exported, marked_tale, write_lines
from tests.stories import add_text
from tests.teamwork import handed_to, novel


def ask(project):
    answers = {"wedding": ["married"], "funeral": ["buried"], "neither": []}
    return project.codebook.ask("rite", "ending", "How does it close?", answers=answers)


@pytest.fixture
def asked(stocked):
    rite = stocked.labels.of(ask(stocked))
    for number, answer in enumerate(["wedding", "funeral", "unsure"]):
        rite.set(novel(stocked, number), answer)
    rite.remark(novel(stocked, 0), Remarks("At the mill."))
    stocked.codebook.change_answer("rite", "funeral", name="burial")
    return stocked


def test_a_line_has_the_answers_and_their_probabilities_in_order(asked):
    first, second, _, unlabelled, *_ = (line["answers"][0] for line in exported(asked))
    assert (first["question"], first["label"], second["label"]) == ("rite", "wedding", "burial")
    assert [(one["annotator"], one["note"]) for one in first["labels"]] == [("Kim", "At the mill.")]
    chances = unlabelled["prediction"]["probabilities"]
    assert (unlabelled["label"], unlabelled["prediction"]["label"]) == (None, "burial")
    assert len(chances) == 3 and max(chances) == chances[1] and sum(chances) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("name", ["labels.xlsx", "labels.csv", "edited.jsonl"])
def test_answers_come_back_from_a_table_or_an_edited_line(asked, tmp_path, name):
    asked.exports.write(path := tmp_path / name, predictions=False)
    with Project(tmp_path / "other.everafter", create=True, annotator="Noa") as other:
        other.codebook.change_answer(ask(other), "funeral", name="burial")
        if path.suffix == ".jsonl":
            write_lines(
                path, *(json.loads(line) | {"seal": ""} for line in path.read_text("utf-8").splitlines())
            )
            other.novels.add([path])
        else:
            for book in asked.novels.all():
                add_text(other, asked.novels.text(book.id), book.file, title=book.title)
            other.codebook.import_table(path)
        rite, kim = other.labels.of("rite"), other.people.find("Kim").id
        assert [rite.all()[novel(other, number)][kim].label for number in range(3)] == [
            "wedding",
            "funeral",
            "unsure",
        ]
        assert rite.remarks()[novel(other, 0)][kim].note == "At the mill." and not other.labels.all()


def test_answers_to_an_unknown_question_are_reported(project, tmp_path):
    line = {"text": "Orla wept.", "answers": [{"question": "rite", "label": "wedding"}]}
    [remark] = project.novels.add([write_lines(tmp_path / "in.jsonl", line)]).table_problems
    assert "“rite” are not in the codebook" in remark


def test_a_further_answer_to_the_ending_leaves_the_old_fields_as_they_were(stocked):
    stocked.codebook.ask("ending", answers=["bittersweet"])
    stocked.codebook.change_answer("ending", "bittersweet", counts_as="happy")
    stocked.labels.set(novel(stocked, 0), "bittersweet")
    line = exported(stocked, predictions=False)[0]
    assert (line["label"], line["labels"][0]["label"], line["answers"][0]["label"]) == (
        "happy",
        "happy",
        "bittersweet",
    )


def test_a_dataset_describes_the_questions_that_were_answered(asked, tmp_path):
    asked.guideline.of("rite").revise("1. Count weddings.\n---\n- Not betrothals.")
    asked.exports.write(tmp_path / "out", "dataset", predictions=False)
    sheet = (tmp_path / "out" / "datasheet.md").read_text("utf-8")
    assert "> 1\\. Count weddings.\n>\n> \\---\n>\n> \\- Not betrothals." in sheet
    assert "Gold label for “rite”: burial" in sheet and "An ending is happy" not in sheet
    assert set(pandas.read_csv(tmp_path / "out" / "single-labels.csv")["question"]) == {"rite"}


def test_a_dataset_holds_names_notes_and_reserved_texts_only_when_chosen(asked, tmp_path, everafter):
    licences = ["© 2021 Orla Vey. All rights reserved.", "Public domain; no copyright."]
    asked.novels.describe({novel(asked, number): {"licence": each} for number, each in enumerate(licences)})
    secrets = ["Kim", "At the mill.", asked.novels.text(novel(asked, 0))[12:200]]

    def published(name, *options):
        result = everafter(
            "export", asked.path, tmp_path / name, "--format", "dataset", "--no-predictions", *options
        )
        assert result.exit_code == 0
        return "".join(
            path.read_text("utf-8") for path in (tmp_path / name).iterdir() if path.suffix != ".xlsx"
        )

    plain = published("plain")
    assert [secret for secret in secrets if secret in plain] == []
    assert asked.novels.text(novel(asked, 1))[12:200] in plain
    chosen = published("chosen", "--with-names", "--with-notes", "--with-reserved-texts")
    assert [secret for secret in secrets if secret in chosen] == secrets


def test_anonymity_takes_the_name_and_not_the_words_in_it(project):
    book = add_text(
        project, "Orla wept.", source="A sample, from Sample reader and Okonkwo", genre="Sample tale"
    )
    for name in ("Sample reader", "Ada Okonkwo"):
        project.people.introduce(name)
        project.labels.set(book, "happy")
    [line] = exported(project, anonymous=True, predictions=False)
    assert line["metadata"]["genre"] == "Sample tale"
    assert [word for word in line["metadata"]["source"].split() if not word.isdigit()] == [
        *("A", "sample,", "from", "annotator", "and", "annotator")
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_labels_return_to_annotators_with_awkward_names(stocked, tmp_path, suffix):
    names = ["@kim", "Source", "_x0041_"]
    for name in names:
        stocked.people.introduce(name)
        stocked.labels.set(novel(stocked, 0), "happy")
    stocked.exports.write(path := tmp_path / f"labels{suffix}", predictions=False)
    with Project(tmp_path / "other.everafter", create=True, annotator="Kim") as other:
        book = add_text(other, stocked.novels.text(novel(stocked, 0)), "novel00.txt", title="Novel 00")
        other.labels.import_table(path)
        assert {other.people.all()[who].name for who in other.labels.all()[book]} == set(names)


def test_a_blind_hand_out_exports_no_predictions(stocked):
    with handed_to(stocked, "Ann") as ann:
        assert {line["prediction"] for line in exported(ann)} == {None}


def test_a_dataset_of_names_says_whose_it_is_and_nothing_of_endings(project, tmp_path):
    marked_tale(project)
    add_text(project, "Nobody is named here.", "unnamed.txt")
    credits = {
        "title": "Millers",
        "creators": "The Mill Project",
        "licence": "CC BY 4.0",
        "citation": "Mill 2027",
    }
    report = project.exports.write(folder := tmp_path / "out", "dataset", **credits)
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert files == {
        *("README.md", "datasheet.md", "novels.jsonl", "novels.conll", "cast.csv"),
        *("networks/tale.graphml", "tei/tale.xml", "named-texts/tale.txt"),
    }
    assert any("“unnamed”" in note and "networks" in note for note in report.notes)
    sheet = (folder / "datasheet.md").read_text("utf-8")
    assert all(said in sheet for said in credits.values()) and "gold label" not in sheet.lower()
