import pytest

from tests.engine.readers.novel_samples import PARAGRAPH, novel, prose, read


def titles(folder, text):
    document = read(folder, text)
    assert all(document.text.startswith(chapter.title[:2], chapter.start) for chapter in document.chapters)
    return [chapter.title for chapter in document.chapters]


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I. Salt", "CHAPTER II. Smoke", "CONCLUSION"],
        ["Chapter Twenty", "Chapter Twenty-One", "Chapter the Last"],
        ["Erstes Capitel", "Zweytes Capitel", "Ein und zwanzigstes Kapitel"],
        ["1. Kapitel", "2. Kapitel", "Epilog"],
        ["III", "IV", "XIV. Salt", "XV"],
        ["1. Salt", "2. Smoke", "3. Ashes"],
        ["SALT", "SMOKE", "ASHES"],
        ["CHAPITRE PREMIER", "CHAPITRE II", "ÉPILOGUE"],
        ["Première partie", "Deuxième partie", "Troisième partie"],
        ["CAPÍTULO PRIMERO", "CAPÍTULO II", "CAPÍTULO III"],
        ["Parte prima", "Parte seconda", "Parte terza"],
        ["CHAPTER L", "CHAPTER H.", "CHAPTER IlI."],
    ],
    ids=lambda headings: headings[0],
)
def test_styles_of_heading(tmp_path, headings):
    assert titles(tmp_path, novel(headings)) == headings


def test_contents_are_no_chapters(tmp_path):
    contents = "CONTENTS\n\nBOOK I\nCHAPTER I. Salt\nCHAPTER II. Smoke\n\n\n"
    text = contents + novel(["BOOK I\n\nCHAPTER I\n\nSalt", "CHAPTER II\nSMOKE"])
    assert titles(tmp_path, text) == ["BOOK I", "CHAPTER I. Salt", "CHAPTER II. SMOKE"]


def test_the_title_and_byline_are_no_chapters(tmp_path):
    names = ["By the Sea", "Smoke", "By Degrees"]
    body = "".join(f"<h2>{name}</h2>" + f"<p>{PARAGRAPH}</p>" * 3 for name in names)
    document = read(
        tmp_path, f"<html><body><h1>Salt</h1><h2>by Ann Kamm</h2>{body}</body></html>", "salt.html"
    )
    assert [chapter.title for chapter in document.chapters] == names


def test_sentences_are_no_headings(tmp_path):
    sentences = (
        "Part two of the plan failed.\n\nI went home.\n\nChapter and verse were given.\n\n12 boats sank."
    )
    text = f"{novel()}\n\n{sentences}\n\n{prose()}"
    assert titles(tmp_path, text) == ["CHAPTER I", "CHAPTER II", "CHAPTER III"]


def test_very_short_chapters(tmp_path):
    text = "Chapter 1\n\nShe left the town.\n\nChapter 2\n\nShe came back.\n\nChapter 3\n\nThey wed in May."
    assert titles(tmp_path, text) == ["Chapter 1", "Chapter 2", "Chapter 3"]
