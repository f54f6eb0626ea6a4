import io
import sys
import zipfile
from pathlib import Path

import pytest

from engine.errors import Problem
from engine.readers.files import novel_files
from engine.readers.novel import read_novel
from tests.engine.readers.novel_samples import ABSATZ, PARAGRAPH, epub, novel, page, read, story, tei

FRENCH = "Il était une fois une jeune fille qui vivait dans la forêt avec sa mère, et elle ne sortait jamais."


def test_plain_text_is_kept_whole(tmp_path):
    text = f"\n\n  🌹 Orla wept.\n{novel()}\n\n"
    document = read(tmp_path, text.replace("\n", "\r\n"))
    assert document.text == text
    assert story(document) == text.strip()


def test_a_very_short_text_is_all_story(tmp_path):
    document = read(tmp_path, PARAGRAPH, "harbour.txt")
    assert story(document) == PARAGRAPH
    assert document.metadata == {"title": "Harbour", "language": "en"}


@pytest.mark.parametrize(
    ("text", "code"), [(PARAGRAPH, "en"), (ABSATZ, "de"), (FRENCH, "fr"), ("1 2 3", "und")]
)
def test_language_is_detected(tmp_path, text, code):
    assert read(tmp_path, text).metadata["language"] == code


def test_given_language_wins_over_header_and_header_over_text(tmp_path):
    text = f"Title: Salt\nLanguage: French\n\n{PARAGRAPH}"
    assert read(tmp_path, text).metadata["language"] == "fr"
    assert read(tmp_path, text, language="de").metadata["language"] == "de"


def test_a_header_does_not_make_a_german_novel_english(tmp_path):
    book = epub({"one": page(f"<p>{ABSATZ}</p>" * 10)}, "<dc:language>en</dc:language>")
    assert read(tmp_path, book, "novel.epub").metadata["language"] == "de"


@pytest.mark.parametrize(
    "saved",
    [
        novel().replace("\n\n", "\u2029").replace("\n", "\u2028"),
        novel().replace("harbour", "har\xadbour"),
    ],
    ids=["separators", "soft hyphens"],
)
def test_an_editors_invisible_characters_change_nothing(tmp_path, saved):
    assert read(tmp_path, saved).text == novel()


def test_a_chapter_may_start_a_new_page(tmp_path):
    document = read(tmp_path, novel().replace("CHAPTER", "\fCHAPTER"))
    assert [chapter.title for chapter in document.chapters] == ["CHAPTER I", "CHAPTER II", "CHAPTER III"]


@pytest.mark.parametrize("name", ["a.txt", "a.xml", "a.html"])
@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff<!DOCTYPE html><p>{PARAGRAPH}",
        page(f"<p>{PARAGRAPH}</p>"),
        tei(f"<p>{PARAGRAPH}<note>Ed.</note></p>"),
        epub({"one": page(f"<p>{PARAGRAPH}</p>")}),
    ],
    ids=["html", "xhtml", "tei", "epub"],
)
def test_the_contents_count_for_more_than_the_extension(tmp_path, name, content):
    assert read(tmp_path, content, name).text == PARAGRAPH


def test_plain_text_under_a_web_pages_name_keeps_its_paragraphs(tmp_path):
    assert read(tmp_path, novel(), "a.html").text == novel()


def test_an_epub_that_is_a_folder_is_one_novel(tmp_path):
    book = epub({"one": page(f"<p>{PARAGRAPH}</p>"), "two": page("<p>They wed.</p>")})
    zipfile.ZipFile(io.BytesIO(book)).extractall(tmp_path / "Salt.epub")
    [file] = novel_files([tmp_path])
    assert read_novel(file).text == f"{PARAGRAPH}\n\nThey wed."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.TXT", PARAGRAPH),
        ("A.XML", tei(f"<p>{PARAGRAPH}</p>")),
        ("A.HTM", f"<p>{PARAGRAPH}"),
        ("A.EPUB", epub({"one": page(f"<p>{PARAGRAPH}</p>")})),
    ],
    ids=lambda value: value[:6] if isinstance(value, str) else "",
)
def test_upper_case_extensions(tmp_path, name, content):
    assert story(read(tmp_path, content, name)) == PARAGRAPH


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("salt.txt", b"", "empty"),
        ("salt.txt", b"\xef\xbb\xbf \r\n", "no text"),
        ("salt.pdf", b"%PDF-1.7", "PDF"),
        ("salt.txt", b"%PDF-1.7", "PDF"),
        ("salt.docx", b"PK\x03\x04", "Word document is damaged"),
        ("salt.txt", b"{\\rtf1 Orla}", "word processor"),
        ("salt.azw3", b"BOOKMOBI", "Kindle"),
        ("salt.zip", b"PK\x03\x04", "ZIP archive is damaged"),
        ("salt.jpg", b"\xff\xd8", "kind of file"),
        ("salt.txt", bytes(range(256)) * 9, "not text"),
        ("salt.txt", bytes(2000), "binary data"),
        ("salt.xml", b"<TEI><text>", "XML is broken"),
        ("salt.xml", b"<shop/>", "not a TEI"),
        ("salt.xml", tei("<hi>" * 300 + "x" + "</hi>" * 300), "256 levels"),
        ("salt.html", "<div>" * 300 + "Orla wept.", "256 levels"),
        ("salt.html", "<html><body><img src='a.png'></body></html>", "no text"),
        ("salt.epub", b"Orla wept.", "damaged"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_refusals_name_the_cause_but_not_the_file(tmp_path, name, content, cause):
    with pytest.raises(Problem, match=cause) as refusal:
        read(tmp_path, content, name)
    assert "salt" not in str(refusal.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Problem, match="does not exist"):
        read_novel(tmp_path / "gone.txt")


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(Problem, match="100 MB"):
        read_novel(tmp_path / "huge.txt")


def test_folders_are_walked_in_natural_order_without_hidden_files(tmp_path):
    folder = tmp_path / ".library"
    wanted = ["a.pdf", "more/b.txt", "Name_vol1.txt", "name_vol2.txt", "Name_vol10.txt"]
    for name in [*wanted, ".DS_Store", ".git/c.txt", "Thumbs.db", "more/._b.txt"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    files = novel_files([folder, folder / "a.pdf", Path("gone.txt")])
    assert files == [*(folder / name for name in wanted), Path("gone.txt")]


@pytest.mark.skipif(sys.platform == "win32", reason="Links take a privilege there")
def test_a_linked_folder_is_read_and_a_loop_is_not_followed(tmp_path):
    for name in ("library", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "elsewhere" / "a.txt").touch()
    (tmp_path / "library" / "more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(tmp_path / "library")
    assert novel_files([tmp_path / "library"]) == [tmp_path / "library" / "more" / "a.txt"]
