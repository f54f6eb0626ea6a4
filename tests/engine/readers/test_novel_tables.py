import pytest

from engine.errors import Problem
from engine.readers.novel_matching import Known
from engine.readers.novel_tables import TableLabel
from tests.engine.readers.ending_tables import read_labels, read_metadata

NOVELS = [
    Known(1, ("emma.txt",), "Emma", "Austen, Jane", 1815),
    Known(2, ("Mühle_vol1.xml", "Mühle_vol2.xml"), "Die Mühle: ein Roman", "", None),
    Known(3, ("a.txt",), "Home", "Vey, Tam", 1850),
    Known(4, ("0042.txt",), "Home", "Reed, Orla", 1860),
]


@pytest.fixture
def table(tmp_path):
    def save(text):
        (tmp_path / "list.csv").write_text(text, "utf-8")
        return tmp_path / "list.csv"

    return save


def found(result):
    return [(label.novel, label.label, label.annotator) for label in result.labels]


@pytest.mark.parametrize(
    ("row", "novel"),
    [
        ("C:\\Texte\\EMMA.TXT;;;", 1),
        ("texts/emma;;;", 1),
        ("a.docx;;;", 3),
        ("Mu\u0308hle_vol2.txt;;;", 2),
        ("42;;;", 4),
        ("my-copy.epub;EMMA;J. Austen;", 1),
        (";Muehle, Die;;", 2),
        (";Emma: A Novel;;", 1),
        (";Home;Orla Reed;", 4),
        (";Home;;1850", 3),
    ],
)
def test_a_row_finds_its_novel(table, row, novel):
    assert found(read_labels(table(f"Datei;Titel;Autor;Jahr;Ende\n{row};ja"), NOVELS)) == [
        (novel, "happy", None)
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Home;;;1", "matches 2 novels"),
        ("Home;Orla Reed;1850;1", "matches 2 novels"),
        ("Emmy;;;1", "matches no novel"),
        ("Die Mühle: Zweite Folge;;;1", "matches no novel"),
        ("Emma;Charlotte Brontë;;1", "is by Austen, Jane"),
        (";;;1", "names no novel"),
        ("Emma;;;hapy", "“hapy” under “label” is not a label"),
        ("Emma;;;happy?", "not a label"),
        ("Emma;;;-1", "not a label"),
        ("Emma;;;1;0", "more cells than the header"),
    ],
)
def test_a_doubtful_row_is_reported_with_its_number(table, row, cause):
    result = read_labels(table(f"title;author;year;label\n\n{row}"), NOVELS)
    (problem,) = result.problems
    assert problem.startswith("list.csv, row 3: ") and cause in problem
    assert result.labels == []


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("happy", ["Happy", "yes", "1", "1,0", "TRUE", "ja", "WAHR", "glücklich"]),
        ("not happy", ["not happy", "not_happy", "no", "0", "FALSE", "nein", "sad", "unhappy"]),
        ("unsure", ["unsure", "?", "unklar", "don’t know"]),
        (None, ["", "NA", "-"]),
    ],
)
def test_spellings_of_labels(table, label, cells):
    for cell in cells:
        result = read_labels(table(f"title;label\nEmma;{cell}"), NOVELS)
        assert (found(result), result.problems) == ([(1, label, None)] if label else [], [])


def test_only_contradicting_rows_are_left_out(table):
    text = "file,label,annotator,note\nemma,1,Kim,weds\nemma,yes,kim,\nemma,0,Lee,\na,1,Lee,\na,0,Lee,"
    result = read_labels(table(text), NOVELS)
    assert result.labels == [TableLabel(1, "happy", "Kim", "weds"), TableLabel(1, "not happy", "Lee", "")]
    assert result.problems == ["list.csv, rows 5 and 6: “Home” has different labels by Lee. Keep one."]


@pytest.mark.parametrize(
    "header", ["label kim,label lee", "Label: kim,label_lee", "label (kim),lee label", "kim,lee"]
)
def test_a_column_per_annotator(table, header):
    path = table(f"file,{header}\nemma,happy,sad\na,?,")
    assert found(read_labels(path, NOVELS)) == [
        (1, "happy", "kim"),
        (1, "not happy", "lee"),
        (3, "unsure", "kim"),
    ]
    metadata = read_metadata(path, NOVELS)
    assert metadata.has_labels and metadata.fields == {}


def test_annotators_columns_replace_the_gold_label_and_suggestions_are_ignored(table):
    path = table(
        "file,label,label: kim,note: kim,prediction,probability\nemma,happy,sad,dies,happy,1\na,1,,,,"
    )
    result = read_labels(path, NOVELS)
    assert result.labels == [TableLabel(1, "not happy", "kim", "dies")]
    assert [problem[:15] for problem in result.problems] == ["list.csv, row 3"]
    assert read_metadata(path, NOVELS).fields == {}


def test_columns_about_a_label_are_no_annotators(table):
    path = table("file,label,label_confidence,ending length\nemma,sad,1,3000")
    assert found(read_labels(path, NOVELS)) == [(1, "not happy", None)]


def test_a_yes_or_no_column_is_not_silently_an_annotator(table):
    path = table("file,illustrated,suggestion\nemma,yes,happy")
    metadata = read_metadata(path, NOVELS)
    assert (metadata.fields, metadata.has_labels) == ({1: {"illustrated": "yes"}}, False)
    with pytest.raises(Problem, match=r"no column of labels.*“illustrated”"):
        read_labels(path, NOVELS)

    result = read_labels(table("file,kim,illustrated\nemma,sad,1"), NOVELS)
    assert found(result) == [(1, "not happy", "kim")] and "“illustrated”" in result.problems[0]

    result = read_labels(table("file,kim,lee\nemma,1,0"), NOVELS)
    assert len(result.labels) == 2 and "read as annotators" in result.problems[0]


def test_metadata_keeps_the_users_fields_but_no_label(table):
    header = "Datei;Verfasser;Jahr;Sprache;Lizenz;Genre;Date;label;note"
    result = read_metadata(table(f"{header}\nemma;Austen, J.;c. 1816;;CC0;Satire;2020;1;weds"), NOVELS)
    assert result.fields == {
        1: {"author": "Austen, J.", "year": 1816, "licence": "CC0", "Genre": "Satire", "Date": "2020"}
    }
    assert result.has_labels and result.problems == []


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        *[("year", cell, 1871) for cell in ["1871.0", "1,871", "1871-72", "23.12.1871", "[1871?]"]],
        *[("language", cell, "en") for cell in ["English", "en-GB", "ENG", "English (UK)"]],
        *[("language", cell, "de") for cell in ["deutsch", "ger", "de_CH"]],
        ("language", "Französisch", "fr"),
    ],
)
def test_years_and_languages(table, column, cell, value):
    assert read_metadata(table(f"file;{column}\nemma;{cell}"), NOVELS).fields == {1: {column: value}}


def test_a_bad_or_contradicted_cell_costs_only_itself(table):
    text = (
        "file,year,language,genre,place\nMühle_vol1,soon,German/English,saga,Ulm\nMühle_vol2,n.d.,,saga,Bern"
    )
    result = read_metadata(table(text), NOVELS)
    assert result.fields == {2: {"genre": "saga"}}
    assert [problem.split(":")[0] for problem in result.problems] == [
        "list.csv, row 2",
        "list.csv, row 2",
        "list.csv, rows 2 and 3",
    ]


def test_another_files_row_does_not_take_over_a_novel_by_its_title(table):
    result = read_metadata(table("file,title,year\nother.txt,Emma,1860\nemma.txt,Emma,1815"), NOVELS)
    assert result.fields == {1: {"title": "Emma", "year": 1815}} and len(result.problems) == 1


def test_a_file_name_does_not_become_a_title(table):
    assert read_metadata(table("novel,genre\n0042.txt,saga"), NOVELS).fields == {4: {"genre": "saga"}}


@pytest.mark.parametrize(
    ("date", "fields"),
    [("1877", {"year": 1877}), ("3.4.1877", {"year": 1877}), ("2024-03-01", {"Datum": "2024-03-01"})],
)
def test_a_date_is_the_year_unless_it_is_a_day_of_work(table, date, fields):
    read = read_metadata(table(f"file;Datum;author\nemma.txt;{date};Vey,Orla"), NOVELS)
    assert read.fields == {1: fields | {"author": "Vey, Orla"}}
