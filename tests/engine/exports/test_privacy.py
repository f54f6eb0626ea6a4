"""What an export holds back of questions, tags and characters."""

import pytest

from engine.codebook.labels import Remarks
from engine.project import Project
from tests.engine.exports.worked import TALE, exported, marked_tale
from tests.teamwork import handed_to, label, labels_of, novel


def published(project, **options):
    folder = project.path.with_name("dataset")
    project.exports.write(folder, "dataset", predictions=False, **options)
    return {path.name: path.read_text("utf-8") for path in folder.rglob("*.*") if path.suffix != ".xlsx"}


def test_what_was_taken_out_of_the_codebook_is_in_no_export_or_hand_out(project):
    book = marked_tale(project)
    project.labels.of(project.codebook.ask("regretted question", "novel")).set(book, "yes")
    project.labels.of("regretted question").remark(book, Remarks("A regretted note."))
    project.guideline.of("regretted question").revise("A regretted guideline.")
    project.tags.add(project.tags.create("regretted tag", "regretted"), book, 40, 60, "A regretted comment.")
    project.codebook.keep_word("ending", "regretted", "happy")
    project.codebook.keep_word("ending", "wedding", "happy")
    project.codebook.forget_word("ending", "regretted")
    for name in ("regretted question", "regretted tag"):
        project.codebook.remove(name)
    [line] = exported(project, predictions=False)
    assert "regretted" not in str(line) and "wedding" in line["record"]
    with handed_to(project, "Ann") as ann:
        assert b"regretted" not in ann.path.read_bytes()


def test_no_name_goes_out_in_a_question_or_a_characters_field(project):
    project.people.introduce("Okonkwo")
    book = marked_tale(project)
    project.labels.of(project.codebook.ask("fate", "novel", "Is it sad by Okonkwo's rule?")).set(book, "yes")
    key = project.cast.of(book).characters[0].key
    project.cast.characters.describe(book, key, fields={"type by Okonkwo": "ask Okonkwo"})
    assert [name for name, content in published(project).items() if "okonkwo" in content.lower()] == []


def test_a_question_quotes_no_withheld_text(project):
    quotation = "where the old miller kept his bees"
    assert quotation in TALE
    question = project.codebook.ask("idyll", "novel", f"Is it like “{quotation}”?")
    project.labels.of(question).set(marked_tale(project), "yes")
    assert [name for name, content in published(project, texts=False).items() if quotation in content] == []


@pytest.mark.parametrize("suffix", [".xml", ".conll", ".txt"])
def test_a_text_that_is_said_to_be_left_out_is(project, tmp_path, suffix):
    project.novels.describe({marked_tale(project): {"licence": "All rights reserved"}})
    marked_tale(project, "free.txt", TALE.replace("bees", "doves"))
    project.exports.write(path := tmp_path / f"out{suffix}", reserved_texts=False)
    assert "doves" in path.read_text("utf-8") and "bees" not in path.read_text("utf-8")


def test_a_datasheet_tells_who_tagged_passages_and_how_far_they_agree(project):
    book, tag = marked_tale(project, done=False), project.tags.create("mill")
    for name in ("Kim", "Okonkwo"):
        with handed_to(project, f"{name} Ade") as colleague:
            colleague.tags.add(tag, colleague.novels.all()[0].id, 40, 80)
        project.team.merge(colleague.path)
    assert len(project.tags.in_novel(book, everybody=True)) == 2
    sheet = published(project)["datasheet.md"]
    assert "Passages answered" in sheet and "both answered 1 passage" in sheet and "Okonkwo" not in sheet
    assert "endings" not in sheet


def test_ones_own_anonymous_table_is_no_second_reader(stocked, tmp_path):
    label(stocked, {0: "happy", 1: "not happy"})
    stocked.exports.write(table := tmp_path / "labels.csv", anonymous=True, predictions=False)
    label(stocked, {1: "unsure"})
    report = stocked.labels.import_table(table)
    assert labels_of(stocked) == {(0, "Kim"): "happy", (1, "Kim"): "unsure"}
    assert any("Kim" in problem for problem in report.problems)

    table.write_text("file,label: annotator 1\nnovel00.txt,not happy\nnovel01.txt,not happy\n")
    stocked.labels.import_table(table)
    assert labels_of(stocked)[0, "annotator 1"] == "not happy"


def test_a_later_anonymous_dataset_shows_at_once(stocked, tmp_path):
    with Project(tmp_path / "reader.everafter", create=True, annotator="Bo") as reader:
        for answer, notes in (("happy", False), ("not happy", False), ("not happy", True)):
            if not notes:
                label(stocked, {0: answer})
                stocked.labels.remark(novel(stocked, 0), Remarks("At the mill."))
            path = tmp_path / f"{answer} {notes}.jsonl"
            stocked.exports.write(
                path, anonymous=True, notes=notes, predictions=False, novels=[novel(stocked, 0)]
            )
            reader.novels.add([path])
            [by] = reader.labels.remarks().values()
            assert list(reader.labels.gold().values()) == [answer]
            assert [remarks.note for remarks in by.values()] == ["At the mill." * notes]
