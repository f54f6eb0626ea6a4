import csv
import datetime
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import Problem
from engine.readers.lexicon_files import read_lexicon
from engine.readers.novel_matching import Known
from engine.readers.rows import MAX_MEGABYTES, MAX_ROWS, read_sheets
from engine.readers.tables import read_table
from tests.engine.readers.ending_tables import read_labels, read_metadata
from tests.engine.readers.workbooks import workbook


def read_rows(path):
    return next(read_sheets(path))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "list.csv"

    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        'title;ending\r\n"Salt; Smoke";Happy\r\nMühle, Die;sad'.encode("cp1252"),
        "title\tending\nSalt; Smoke\tHappy\nMühle, Die\tsad\n".encode("utf-16"),
        'Endings, so far\n\n Title ; ENDING \n;\n"Salt; Smoke";Happy\n\nMühle, Die;sad\n'.encode("utf-8-sig"),
        'sep=,\rtitle, ending\rSalt; Smoke, Happy\r"Mu\u0308hle, Die", sad\r',
        "title|ending\nSalt; Smoke|Happy\ntitle|ending\nMühle, Die|sad",
        workbook(
            [["Read me"]],
            [
                ["Novel"],
                [],
                [None, " Title", "Ending "],
                [None, "Salt; Smoke", "Happy"],
                [],
                [1, "Mühle, Die", "sad"],
            ],
        ),
        'Tabelle 1\r\n"title";"ending";;\r\n"Salt; Smoke";WAHR;;\r\n"Mühle, Die";FALSCH;;\r\n;;;\r\n',
    ],
    ids=["windows", "tsv", "padded", "hint", "repeated header", "xlsx", "German Excel"],
)
def test_a_table_gives_the_same_labels_however_it_is_saved(saved, content):
    novels = [Known(1, ("a.txt",), "Salt; Smoke", "", None), Known(2, ("b.txt",), "Die Mühle", "", None)]
    table = read_labels(saved(content), novels)
    assert [(label.novel, label.label) for label in table.labels] == [(1, "happy"), (2, "not happy")]
    assert table.problems == []


def test_rows_are_numbered_as_in_a_spreadsheet(saved):
    assert read_rows(saved('a,b\n\n"two\nlines", c \n,\nd,e')) == [
        (1, ["a", "b"]),
        (3, ["two\nlines", "c"]),
        (5, ["d", "e"]),
    ]
    assert read_rows(saved(workbook([[], ["a"], [], ["b"]]))) == [(2, ["a"]), (4, ["b"])]


def test_workbook_values_read_as_they_are_shown(saved):
    cells = [1815.0, True, 0.1 + 0.2, datetime.datetime(1815, 12, 23), "Tam\xa0Vey\u200b"]
    assert read_rows(saved(workbook([cells])))[0].cells == ["1815", "TRUE", "0.3", "1815-12-23", "Tam Vey"]


def test_only_a_formula_guard_is_taken_off(saved):
    row = read_rows(saved("'=SUM(A1),'-1,'Tis Pity,''=x"))[0]
    assert row.cells == ["=SUM(A1)", "-1", "'Tis Pity", "'=x"]


@pytest.mark.parametrize(
    "text",
    [
        "Title\ntitle,genre\nWork,novel",
        ",title,genre\n0,Work,novel",
        "Title,Mine\nno,title,year,genre\n1,Work,,novel",
    ],
)
def test_neither_a_title_row_nor_a_novel_passes_for_the_header(saved, text):
    (row,) = read_table(saved(text), ["title", "work"]).rows
    assert (row.cells["title"], row.cells["genre"]) == ("Work", "novel")


def test_key_columns_take_the_callers_spelling_and_a_single_column_is_not_split(saved):
    assert read_table(saved("NAME\nVey, Tam"), ["name"]).rows[0].cells == {"name": "Vey, Tam"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("a,b", "no column headed “title”"),
        ("title," + ",".join(map(str, range(1000))), "1,000 columns"),
        ("title,label" + "," * 10_000 + "\nEmma" * 500, "5,000,000 cells"),
        ("title,Title\na,b", "two columns headed"),
        ('title,label\nEmma,1\n"Salt,0\n"Mühle, Die",1', "quotation mark in or after row 3"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old Excel file"),
        (b"%PDF-1.4 title", "not a table"),
        (workbook([["title"]])[:500], "damaged"),
        ("\n" * (MAX_ROWS + 1), "500,000 rows"),
        ("title\n" + "x" * 200_000, "too long"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "file",
)
def test_a_refusal_names_the_file_and_the_cause(saved, content, cause):
    with pytest.raises(Problem, match=f"^list.csv .*{cause}"):
        read_table(saved(content), ["title"])


def test_missing_and_oversized_files_are_refused(saved, tmp_path):
    with pytest.raises(Problem, match=r"^gone\.csv cannot be read"):
        read_rows(tmp_path / "gone.csv")
    big = bytes(MAX_MEGABYTES * 1_000_000 + 1)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", big)
    for content in big, packed.getvalue():
        with pytest.raises(Problem, match="30 MB"):
            read_rows(saved(content))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('abü ,;|\t"\n', max_size=8), min_size=2, max_size=2), max_size=5),
    st.sampled_from(",;\t|"),
)
def test_what_a_csv_writer_saves_is_read_back(saved, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["title", "note"], *rows])
    expected = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    table = read_table(saved(text.getvalue().encode("utf-8-sig")), ["title"])
    assert [list(row.cells.values()) for row in table.rows] == expected


SAMPLES = [
    b'file,title,year,language,label: kim,note\nemma.txt,"Emma, A Novel",1815,en,happy,\n',
    b"joy\tjoy\t1\r\njoy\tfear\t0\r\ngrim\tfear\t1\r\n",
    b"Mut|NN\t0.5\tMutes,Mute\nWut|NN\t-0.5\n",
    b"word;joy;fear\nglad;0,5;0\ngrim;0;1\n",
    workbook([["title", "label"], ["Emma", 1]]),
]
DAMAGE = st.one_of(st.binary(max_size=3), st.sampled_from([b'"', b"\t", b"\n", b",", b";", b"|", b"#"]))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), DAMAGE), max_size=4))
def test_a_damaged_file_is_read_or_refused_by_name(saved, data, damage):
    for where, lost, inserted in damage:
        place = int(where * len(data))
        data = data[:place] + inserted + data[place + lost :]
    path, novels = saved(data), [Known(1, ("emma.txt",), "Emma", "Austen, Jane", 1815)]
    for read in read_labels, read_metadata, lambda path, _: read_lexicon([path]):
        try:
            messages = getattr(read(path, novels), "problems", [])
        except Problem as problem:
            messages = [str(problem)]
        assert all(message.startswith("list.csv") for message in messages)
