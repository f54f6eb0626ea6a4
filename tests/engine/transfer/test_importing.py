"""Files as people have them, from the disk into a project."""

import json
import os
import random
import subprocess
import sys

import pytest

from engine.library.volumes import in_volume_order, shared_title
from engine.project import Project
from tests.engine.readers.novel_samples import PARAGRAPH, epub, page, prose
from tests.engine.readers.workbooks import workbook
from tests.stories import add_text, make_story


def save(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_line_ends_and_encodings_make_no_second_novel(project, tmp_path):
    text = "Rain.\nWind.\nOrla left. The café’s door – it shut."
    files = {
        f"{encoding} {len(line_end)}{ord(line_end[0])}.txt": text.replace("\n", line_end).encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
        for line_end in ("\n", "\r\n", "\r")
    }
    report = project.novels.add([save(tmp_path / "twins", files)], "en")
    assert [project.novels.text(novel) for novel in report.added] == [text]
    assert len(report.duplicates) == 11
    assert [(hit.start, hit.end) for hits in project.novels.search("Orla") for hit in hits] == [(12, 16)]


def test_each_bad_file_is_listed_with_its_cause_and_the_rest_is_added(everafter, tmp_path):
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="book/one.xhtml"/></encryption>'}
    files = {
        "broken.xml": "<TEI><text>",
        "empty.txt": "",
        "good.txt": PARAGRAPH,
        "locked.epub": epub({"one": page("x")}, extra=lock),
        "scan.pdf": "%PDF-1.4\n",
        "very good.epub": epub({"one": page("<p>They wed.</p>")}),
        ".DS_Store": b"\0\0\0\1Bud1",
    }
    ran = everafter("add", tmp_path / "p", save(tmp_path / "mixed", files), "--language", "en")
    assert (ran.exit_code, ran.stdout) == (0, "Added 2 novels. Refused 4 files.\n")
    causes = ["broken.xml: The XML is broken", "empty.txt: The file is empty"]
    causes += ["locked.epub: The EPUB is locked", "scan.pdf: The PDF is damaged"]
    assert all(line.startswith(cause) for line, cause in zip(ran.stderr.splitlines(), causes, strict=True))


def test_a_twin_and_another_edition_are_recognised(project, tmp_path):
    story = make_story(random.Random(5), True)
    files = {"a.txt": story, "b.txt": story, "c.txt": story.upper().replace(",", ";")}
    report = project.novels.add([save(tmp_path / "editions", files)])
    assert report.duplicates == [("b.txt", "The same text is in the project already, as a.txt.")]
    assert report.editions == [("c.txt", "Added; it is another edition or a part of a.txt.")]
    first, second = project.novels.all()
    assert first.work == second.work


def test_a_stray_table_among_dropped_novels_stops_none(project, tmp_path):
    folder = save(tmp_path / "dropped", {"salt.txt": PARAGRAPH, "costs.csv": "item,price\nink,3"})
    report = project.novels.add(list(folder.iterdir()), metadata=folder / "costs.csv")
    [(file, cause)] = report.refused
    assert len(report.added) == 1 and file == "costs.csv" and "no column headed" in cause


def test_a_second_table_fills_the_same_field_whatever_its_case(project, tmp_path):
    add_text(project, "One.", "a.txt"), add_text(project, "Two.", "b.txt")
    save(
        tmp_path, {"one.csv": "file,genre\na,saga", "two.xlsx": workbook([["FILE", "GENRE"], ["b", "idyll"]])}
    )
    for table in ("one.csv", "two.xlsx"):
        project.novels.add([], metadata=tmp_path / table)
    assert [novel.fields for novel in project.novels.all()] == [{"genre": "saga"}, {"genre": "idyll"}]


@pytest.mark.parametrize(
    "numbers",
    [("vol1", "vol2", "vol3"), ("Band IV", "Band V", "Band IX"), ("part one", "part two", "part three")],
)
def test_volumes_are_put_in_order(project, numbers):
    for number in sorted(numbers, reverse=True):
        add_text(project, f"{number}.", f"Name_{number}.txt")
    ordered = in_volume_order(project.novels.all())
    assert [novel.file for novel in ordered] == [f"Name_{number}.txt" for number in numbers]
    assert shared_title(ordered) == "Name"


def test_a_number_that_every_volume_has_stays_in_the_title(project):
    for number in (1, 2):
        add_text(project, f"{number}.", f"{number}.txt", title="Henry VIII")
    assert shared_title(project.novels.all()) == "Henry VIII"


@pytest.mark.parametrize("gap", ["\n\n", "\n"], ids=["blank lines", "none"])
def test_a_name_that_is_wrapped_is_one_mention(project, gap):
    wrapped = "It was late, and the rain had not yet stopped, when she looked up at Mr.\nDarcy and smiled."
    text = gap.join([prose(1), wrapped] * 4)
    novel = add_text(project, text)
    project.cast.find([novel])
    mentions = [text[start:end] for start, end in project.cast.of(novel).mentions.spans()]
    assert [mention for mention in mentions if mention != "Orla"] == ["Mr.\nDarcy"] * 4


def test_authors_are_merged_and_novels_without_one_are_pointed_out_with_the_score(labelled):
    first, *_, last = labelled.novels.all()
    labelled.authors.assign([last.author_spelling], first.author)
    assert sum(novel.author == first.author for novel in labelled.novels.all()) == 6
    labelled.novels.describe({first.id: {"author": "Anonymous"}})
    assert "No author is known for 1 labelled novel" in " ".join(labelled.endings.evaluate()["notes"])


def test_a_table_of_novels_does_not_become_the_lexicon(everafter, stocked, corpus):
    ran = everafter("lexicon", stocked.path, corpus / "novels.csv", "--language", "en")
    assert ran.exit_code == 1 and "not a lexicon" in ran.stderr
    assert stocked.lexicons.imported() == {}


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere file names are always Unicode")
def test_the_command_line_in_an_ascii_locale(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "main", *map(str, arguments)]
        ran = subprocess.run(
            command, capture_output=True, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    files = {
        "Mu\u0308hle 小説.txt": PARAGRAPH,
        "Übersicht.csv": "file,title,label\nMühle 小説.txt,Die Mühle,glücklich\nFehlt 小,,sad",
        "Wörter.csv": "word,joy\nsun,1",
    }
    novel, table, lexicon = (save(tmp_path / "Bücher", files) / name for name in files)
    path = novel.with_name("prüfen.everafter")
    assert json.loads(run("add", path, novel, "--metadata", table, "--json"))["described"] == 1
    run("labels", path, table, "--annotator", "Zoë")
    run("lexicon", path, lexicon, "--language", "en")
    with Project(path) as project:
        [added] = project.novels.all()
        assert (added.file, added.title) == ("Mühle 小説.txt", "Die Mühle")
        assert project.labels.all()[added.id][project.people.named("Zoë").id].label == "happy"
        assert project.lexicons.source("en").name == "Wörter.csv"
