import csv
import json

import pytest
from lxml import etree

from engine.project import Project
from tests.stories import add_text

TEXT = "CHAPTER I\n\n" + "It rained on the road. " * 30 + "\n\n=She died <alone> & cold.\n\nThey wept.\n"
START, END = TEXT.index("=She"), len(TEXT) - 1


@pytest.fixture
def tagged(project):
    book = add_text(project, TEXT)
    project.tags.create("death & <dying>")
    project.tags.add("death & <dying>", book, START, END, "Kim's secret")
    project.tags.write("Answer", project.tags.get("death & <dying>"), [(book, (11, 300), "no", "check")])
    return project


def said(project):
    names = project.people.all()
    return [
        (each.span, each.label, names[each.annotator].name, each.comment)
        for each in project.tags.in_novel(project.novels.all()[0].id, everybody=True)
    ]


def test_the_table_quotes_the_words_unless_the_texts_are_left_out(tagged, tmp_path):
    tagged.exports.write(tmp_path / "with.csv", "passages")
    (row,) = csv.DictReader((tmp_path / "with.csv").read_text("utf-8-sig").splitlines())
    assert row["text"].endswith("She died <alone> & cold. They wept.") and not row["text"].startswith("=")
    assert (row["question"], row["annotator"], row["comment"]) == ("death & <dying>", "Kim", "Kim's secret")
    tagged.exports.write(tmp_path / "dataset", "dataset", texts=False, anonymous=True)
    files = {path.name: path.read_bytes() for path in (tmp_path / "dataset").rglob("*.*")}
    assert b"annotator 1" in files["passages.csv"] and b"| 1 | 0 | 1 |" in files["datasheet.md"]
    assert not any(word in content for content in files.values() for word in (b"Kim", b"secret", b"wept"))


def test_tei_has_each_passage_under_its_tag(tagged, tmp_path):
    tagged.exports.write(tmp_path / "tags.xml")
    root = etree.parse(tmp_path / "tags.xml")
    (passage,) = root.findall(".//{*}back/{*}div")
    assert [each.text for each in passage.findall("{*}p")] == ["=She died <alone> & cold.", "They wept."]
    assert root.xpath(f"string(//*[@xml:id='{passage.get('ana')[1:]}']/*/*)") == "death & <dying>"


@pytest.mark.parametrize("with_record", [True, False])
def test_json_lines_bring_tags_into_another_project(tagged, tmp_path, with_record):
    tagged.exports.write(tmp_path / "all.jsonl")
    line = json.loads((tmp_path / "all.jsonl").read_text("utf-8"))
    wanted = {"question": "death & <dying>", "start": START, "end": END, "label": "yes", "annotator": "Kim"}
    assert wanted.items() <= line["passages"][1].items()
    if not with_record:
        (tmp_path / "all.jsonl").write_text(
            json.dumps({key: line[key] for key in ("text", "passages")}), "utf-8"
        )
    with Project(tmp_path / "new.everafter", create=True, annotator="Lee") as other:
        for _ in range(2):
            other.novels.add([tmp_path / "all.jsonl"])
            assert said(other) == said(tagged)
