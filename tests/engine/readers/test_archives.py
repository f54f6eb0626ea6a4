import io
import zipfile

import pytest

from engine.errors import Problem
from engine.readers.files import sources
from engine.readers.novel import read_novels
from tests.engine.readers.novel_samples import (
    PARAGRAPH,
    docx,
    epub,
    novel,
    page,
    read,
    tei,
    word_paragraph,
    zipped,
)


def contents(folder, data):
    (path := folder / "novels.zip").write_bytes(data)
    found = {}
    for source in sources([path]):
        try:
            found |= {name: document.text for name, document in read_novels(source, "en")}
        except Problem as problem:
            found[source.name] = str(problem)
    return found


def test_an_archive_is_read_like_a_folder(tmp_path):
    book = zipfile.ZipFile(io.BytesIO(epub({"one": page("<p>Four.</p>")})))
    files = {
        "all/vol10.txt": "Two.",
        "all/vol2.txt": "One.",
        "../x.docx": docx(word_paragraph("Three.")),
        "__MACOSX/all/._vol2.txt": "\0",
        "all/.DS_Store": "\0",
        **{f"more/Salt.epub/{name}": book.read(name) for name in book.namelist()},
    }
    assert list(contents(tmp_path, zipped(files)).items()) == [
        ("x.docx", "Three."), ("vol2.txt", "One."), ("vol10.txt", "Two."), ("Salt.epub", "Four."),
    ]  # fmt: skip
    assert [path.name for path in tmp_path.iterdir()] == ["novels.zip"]


def test_names_as_macos_writes_them(tmp_path):
    data = zipped({"Mu__hle.txt": "Rain."}).replace(b"Mu__hle", "Mu\u0308hle".encode())
    assert contents(tmp_path, data) == {"Mühle.txt": "Rain."}


def test_a_book_under_the_name_of_an_archive_is_one_novel(tmp_path):
    assert contents(tmp_path, epub({"one": page("<p>Rain.</p>")})) == {"novels.zip": "Rain."}


def test_each_file_that_is_no_novel_has_its_cause(tmp_path):
    found = contents(tmp_path, zipped({"a.zip": zipped({"b.txt": "Rain."}), "c.jpg": "x", "d.txt": ""}))
    assert "Unpack it" in found["a.zip"] and "kind of file" in found["c.jpg"] and "empty" in found["d.txt"]


def test_a_password_is_named(tmp_path):
    data = bytearray(zipped({"a.txt": "Rain."}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in contents(tmp_path, data)["a.txt"]


def stating(data, size):
    """The archive with another size stated for each file."""
    first, *entries = data.split(b"PK\x01\x02")
    return b"PK\x01\x02".join(
        [first, *(each[:20] + size.to_bytes(4, "little") + each[24:] for each in entries)]
    )


def test_bombs_are_refused_unopened(tmp_path):
    bomb = stating(zipped({"a.txt": "Rain.", "b.txt": "Wind."}), 60_000_000)
    assert "limit of 100 MB" in contents(tmp_path, bomb)["novels.zip"]
    assert (
        "10,000 files" in contents(tmp_path, zipped({f"{n}.txt": "" for n in range(10_001)}, 0))["novels.zip"]
    )
    with pytest.raises(Problem, match="limit of 100 MB"):
        read(tmp_path, stating(docx(""), 60_000_000), "a.docx")


def test_a_file_that_understates_its_size_is_refused(tmp_path):
    assert "damaged" in contents(tmp_path, stating(zipped({"a.txt": novel()}), 100))["a.txt"]


def test_an_archive_and_a_corpus_add_each_of_their_novels(project, tmp_path):
    texts = [tei(f"<p>{text}</p>").partition("?>")[2] for text in (PARAGRAPH, "", f"Rain. {PARAGRAPH[:99]}")]
    files = {"salt.txt": novel(), "corpus.xml": f"<teiCorpus>{''.join(texts)}</teiCorpus>"}
    (path := tmp_path / "novels.zip").write_bytes(zipped(files))
    report = project.novels.add([path], "en")
    assert [each.file for each in project.novels.all()] == ["corpus (1).xml", "corpus (3).xml", "salt.txt"]
    assert [name for name, _ in report.refused] == ["corpus (2).xml"]
