"""What must hold in each export, whichever it is."""

import csv
import json

import networkx
import openpyxl
import pytest
from lxml import etree

from engine.exports.formats import FORMATS
from engine.project import Project
from tests.engine.exports.worked import add_book, spans

FILES = {name: f"{name}{format.suffixes[0]}" for name, format in FORMATS.items() if format.suffixes}


def export(project, name, file=None):
    project.exports.write(path := project.path.with_name(file or FILES[name]), name, predictions=False)
    return path


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_mentions(project, wanted, replaced):
    """`wanted` pairs each mention's words with its character, and `replaced` is the text with those names."""
    line = json.loads(export(project, "jsonl").read_text("utf-8"))
    assert [(line["text"][one["start"] : one["end"]], one["character"]) for one in line["mentions"]] == wanted
    marks = etree.parse(export(project, "tei")).iterfind("{*}text//{*}persName")
    assert [mark.text for mark in marks] == [words for words, _ in wanted]
    tokens = [row.split("\t") for row in export(project, "conll").read_text("utf-8").splitlines()]
    tagged = [(row[0], row[1], row[2]) for row in tokens if row[-1].endswith("PER")]
    assert tagged == [
        (word, character.replace(" ", "_"), "I-PER" if place else "B-PER")
        for words, character in wanted
        for place, word in enumerate(words.split())
    ]
    characters = [character for _, character in wanted]
    counts = {character: characters.count(character) for character in characters}
    assert {row["character"]: int(row["mentions"]) for row in csv_rows(export(project, "cast"))} == counts
    assert dict(networkx.read_graphml(export(project, "graphml")).nodes(data="mentions")) == counts
    assert export(project, "text").read_text("utf-8").strip() == replaced


def test_a_deleted_mention_is_in_no_export(project):
    novel = add_book(project, text := "Orla wept. Orla slept. Orla left.")
    project.cast.mentions.give(novel, spans(text, "Orla"), "Quill")
    project.cast.mentions.mark_done(novel)
    with Project(project.path) as again:
        again.cast.mentions.remove(novel, spans(text, "Orla")[1:2])
    with Project(project.path) as again:
        assert_mentions(again, [("Orla", "Quill")] * 2, "Quill wept. Orla slept. Quill left.")


def test_a_selection_with_a_stray_space_gives_the_same_mentions_in_every_format(project):
    novel = add_book(project, text := '"Orla\'s  here," said Tam Vey.')
    project.cast.mentions.give(novel, spans(text, "Orla"), "Quill")
    project.cast.mentions.give(novel, spans(text, " Tam Vey"), "Thomas Vey")
    project.cast.mentions.mark_done(novel)
    wanted = [("Orla", "Quill"), ("Tam Vey", "Thomas Vey")]
    assert_mentions(project, wanted, '"Quill\'s  here," said Thomas Vey.')


def worked_on(project, title="Salt"):
    novel = add_book(project, text := "Orla met Tam in joy. " * 60, title=title)
    project.labels.set(novel, "happy")
    for name in ("Orla", "Tam"):
        project.cast.mentions.give(novel, spans(text, name), name)
    project.cast.mentions.mark_done(novel)


@pytest.mark.parametrize("title", ["=SUM(A1)", "<b>Kim</b> & co"])
def test_a_title_stays_text(project, title):
    worked_on(project, title)
    for name in ("csv", "single-labels", "features", "cast"):
        guarded = f"'{title}" if title.startswith("=") else title
        assert {row["title"] for row in csv_rows(export(project, name))} == {guarded}, name
    for name in ("xlsx", "single-labels", "features", "cast"):
        sheet = openpyxl.load_workbook(export(project, name, f"{name}.xlsx")).active
        assert {cell.data_type for row in sheet for cell in row if cell.value == title} == {"s"}, name
    assert json.loads(export(project, "jsonl").read_text("utf-8"))["title"] == title
    assert etree.parse(export(project, "tei")).findtext(".//{*}title") == title
    assert title in etree.parse(export(project, "graphml")).getroot().itertext()


def test_an_awkward_folder_takes_every_export_and_no_stray_file(tmp_path):
    (folder := tmp_path / "Bücher 小説" / "#1 100% o'brien").mkdir(parents=True)
    with Project(folder / "p.everafter", create=True, annotator="Kim") as project:
        worked_on(project)
        project.tags.add(project.tags.create("death"), project.novels.all()[0].id, 0, 20)
        for name in FILES:
            assert export(project, name).stat().st_size
        project.exports.write(folder / "dataset", "dataset", predictions=False)
    assert {path.name for path in folder.iterdir()} == {"p.everafter", "dataset", *FILES.values()}
    assert [*tmp_path.iterdir(), *folder.parent.iterdir()] == [folder.parent, folder]
