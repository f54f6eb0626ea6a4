import getpass
import hashlib
import re
import zipfile
from collections import Counter

import pandas
import pytest

from engine.codebook.labels import Remarks
from engine.errors import Cancelled, Problem
from engine.exports.formats import FORMATS
from engine.exports.splits import split
from engine.project import Project
from tests.engine.exports.worked import TALE, add_book, marked_tale, propose, read_lines, spans

PASSAGE = "where the old miller kept his bees"


def contents(folder):
    """Everything that can be read in the folder, the files' names included."""
    found = []
    for path in (path for path in folder.rglob("*") if path.is_file()):
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                found += [book.read(name).decode() for name in book.namelist()]
        else:
            found += [path.name, path.read_text("utf-8")]
    return "\n".join(found)


def test_the_folder_holds_every_format_with_true_counts_and_checksums(labelled, tmp_path):
    marked_tale(labelled)
    labelled.novels.exclude([add_book(labelled, "A fragment.", "part.txt")], "a fragment")
    add_book(labelled, "By nobody.", "anon.txt", title="<b>A | B</b>")
    report = labelled.exports.write(folder := tmp_path / "dataset", "dataset", seed=0, anonymous=False)

    assert report.novels == 26 and report.notes[1] == "Left out: 1 excluded novel."
    assert "No author is known for 1 novel (“<b>A | B</b>”)" in report.notes[2]
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert {"labels.xlsx", "features.csv", "cast.csv", "tei/tale.xml", "networks/tale.graphml"} < files
    sums = dict(line.split("  ")[::-1] for line in (folder / "SHA256SUMS").read_text("utf-8").splitlines())
    assert sums == {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in files - {"SHA256SUMS"}
    }
    table = pandas.read_csv(folder / "labels.csv")
    assert table.dropna(subset="author").groupby("author")["split"].nunique().max() == 1
    for name, rows in table.groupby("split"):
        assert [line["file"] for line in read_lines(folder / f"{name}.jsonl")] == rows["file"].tolist()
    sheet = (folder / "datasheet.md").read_text("utf-8")
    for pattern in [
        r"Gold label: happy \|.*\| 12 \|\n",
        r"Confirmed mentions \|.*\| 7 \|\n",
        r"\| Kim \| 0 \| 0 \| 24 \| 7 \|",
    ]:
        assert re.search(pattern, sheet)
    assert "main characters' situation" in sheet and sums["train.jsonl"] in sheet
    assert r"| \<b\>A \| B\</b\> |" in sheet


def test_a_dataset_of_labels_alone_does_not_list_novels_as_lacking_names(labelled, tmp_path):
    report = labelled.exports.write(tmp_path / "labels", "dataset")
    assert not [note for note in report.notes if note.startswith("Left out of")]
    marked_tale(labelled)
    report = labelled.exports.write(tmp_path / "with names", "dataset")
    assert "Left out of casts: 24 novels without confirmed names." in report.notes


def test_a_dataset_of_proposed_names_alone_has_no_guideline_for_endings(project, tmp_path):
    propose(project, add_book(project), "Ned")
    project.exports.write(tmp_path / "names", "dataset", include_proposed=True)
    sheet = (tmp_path / "names" / "datasheet.md").read_text("utf-8")
    assert "Proposed mentions" in sheet and "## Guideline" not in sheet


def test_splits_are_seeded_and_balanced_whatever_the_order_of_import(labelled):
    novels, gold = labelled.novels.all(), labelled.labels.gold()
    by_seed = [split(novels, novels, gold, (50, 25, 25), seed) for seed in range(5)]
    assert by_seed[0] == split(novels[::-1], novels[::-1], gold, (50, 25, 25), 0) != by_seed[1]
    for sides in by_seed:
        assert Counter(sides.values()) == {"train": 12, "validation": 6, "test": 6}
        assert Counter(sides[novel] for novel in gold if gold[novel] == "happy")["test"] == 3
    assert set(split(novels[:6], novels, gold, (80, 10, 10), 0).values()) == {"train", "test"}


def test_an_edition_under_another_name_stays_with_its_work(stocked):
    first = stocked.novels.all()[0]
    twin = add_book(stocked, stocked.novels.text(first.id) + "Finis.", "twin.txt", author="Pen Name")
    novels = stocked.novels.all()
    for seed in range(10):
        sides = split(novels, novels, {}, (1, 1, 1), seed)
        assert sides[twin] == sides[first.id]


def test_without_texts_no_passage_remains_anywhere(project, tmp_path):
    novel = marked_tale(project)
    key = project.cast.mentions.give(novel, spans(TALE, PASSAGE), PASSAGE)
    project.cast.characters.describe(novel, key, protagonist=True, note=PASSAGE)
    project.cast.characters.split(novel, key, [PASSAGE], "The miller")
    project.labels.set(novel, "happy")
    project.labels.remark(novel, Remarks(PASSAGE, PASSAGE))
    project.guideline.revise(f"Endings like {PASSAGE.upper()} are happy.")
    project.novels.describe({novel: {"motto": PASSAGE, "first line": PASSAGE}})
    project.novels.describe({novel: {"motto": ""}})
    project.exports.write(tmp_path / "with", "dataset", anonymous=False, notes=True)
    project.exports.write(tmp_path / "without", "dataset", texts=False, include_proposed=True)
    for words in ("miller kept", "wept", "chapter ii"):
        assert words in contents(tmp_path / "with").lower()
        assert words not in contents(tmp_path / "without").lower()
    assert r"Endings like \[…\] are happy." in contents(tmp_path / "without")
    with pytest.raises(Problem, match="the text itself"):
        project.exports.write(tmp_path / "tale.xml", texts=False)


def test_without_names_nothing_identifies_an_annotator(project, tmp_path):
    project.people.introduce("Quentin Zabel")
    novel = marked_tale(project, "tale_zabel.txt")
    project.guideline.revise("Ask Quentin, or write to qz@example.org.")
    details = {
        "source": r"C:\Users\qzab\Novels\tale.txt",
        "checked by Zabel": "quentin",
        "scan": "/home/qzab/a.pdf",
    }
    project.novels.describe({novel: details | {"title": "Tale"}})
    for name, label in [("Quentin Zabel", "happy"), ("xavi", "not happy")]:
        project.people.introduce(name)
        project.labels.set(novel, label)
        project.labels.remark(novel, Remarks("signed, the dean"))
    project.cast.mentions.give(novel, spans(TALE, "Tam")[-1:], "Orla Quill")
    for disagreement in project.team.disagreements():
        project.team.settle(disagreement, disagreement.sides[0])
    secrets = ["quentin", "zabel", "xavi", "qzab", "example.org", "the dean"]
    secrets += [person.uuid for person in project.people.all().values() if person.name != "Kim"]
    secrets += [str(project.store.decisions.rows([kind])[0].made_at)[:9] for kind in ("label", "mention")]
    project.exports.write(tmp_path / "with", "dataset", anonymous=False, notes=True)
    project.exports.write(tmp_path / "without", "dataset", anonymous=True)

    assert all(secret in contents(tmp_path / "with").lower() for secret in secrets)
    shown = contents(tmp_path / "without").lower()
    assert [secret for secret in [*secrets, str(tmp_path), f'"{getpass.getuser()}"'] if secret in shown] == []
    assert "annotator 1 and annotator 2" in shown or "annotator 2 and annotator 1" in shown
    with Project(tmp_path / "reader.everafter", create=True) as reader:
        [arrived] = reader.novels.add([tmp_path / "without" / "novels.jsonl"]).added
        assert reader.labels.gold()[arrived] == project.labels.gold()[novel]
        assert reader.cast.of(arrived).confirmed.spans() == project.cast.of(novel).confirmed.spans()


def test_nothing_of_the_users_is_replaced(project, tmp_path):
    marked_tale(project)
    (source := tmp_path / "source of tale.txt").write_text("mine", "utf-8")
    (tmp_path / "papers").mkdir()
    (paper := tmp_path / "papers" / "thesis.txt").write_text("mine", "utf-8")
    before = sorted(tmp_path.rglob("*"))
    for target, name in [
        (source, "text"),
        (project.path, "jsonl"),
        (paper.parent, "dataset"),
        (paper.parent, "csv"),
        (paper, "dataset"),
    ]:
        with pytest.raises(Problem, match=target.name):
            project.exports.write(target, name)
    assert sorted(tmp_path.rglob("*")) == before
    assert source.read_text("utf-8") == paper.read_text("utf-8") == "mine"
    (tmp_path / "empty").mkdir()
    project.exports.write(tmp_path / "empty", "dataset")
    assert (tmp_path / "empty" / "datasheet.md").exists()


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_a_cancelled_export_leaves_no_trace_and_a_read_only_project_exports(labelled, tmp_path, format):
    def cancel(done, total, doing):
        if done and doing == "Exporting":
            raise Cancelled

    labelled.tags.add(labelled.tags.create("death"), marked_tale(labelled), 20, 60)
    (folder := tmp_path / "Bücher 小説 #1 100% o'brien").mkdir()
    target, stored = folder / f"out{''.join(format.suffixes[:1])}", labelled.path.read_bytes()
    with Project(labelled.path, read_only=True) as project:
        with pytest.raises(Cancelled):
            project.exports.write(target, format.name, progress=cancel)
        assert list(folder.iterdir()) == []
        assert project.exports.write(target, format.name).novels
    assert list(folder.iterdir()) == [target] and labelled.path.read_bytes() == stored
