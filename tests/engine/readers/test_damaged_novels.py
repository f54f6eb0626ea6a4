"""A damaged file may be refused, but what is read from it must be sound."""

import unicodedata
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import Problem
from engine.readers.files import sources
from engine.readers.novel import read_novels
from engine.text.paragraphs import flow
from tests.engine.readers.novel_samples import (
    PARAGRAPH,
    docx,
    epub,
    novel,
    odt,
    page,
    read,
    tei,
    word_paragraph,
    zipped,
)
from tools.printing import pdf, printed

BODY = f"<h2>I</h2><p>{PARAGRAPH}<br/>Mühe</p><h2>II</h2><pre>{PARAGRAPH}</pre>"
SAMPLES = {
    "a.txt": f"Salt\n\nby Orla Vey\n\n{novel()}\n\nTHE END\n\nNOTES\n\n[1] A boat.".encode(),
    "a.xml": tei(f"<div><head>I</head><p><persName>Orla</persName> {PARAGRAPH}</p></div>").encode(),
    "a.html": page(BODY).encode(),
    "a.epub": epub({"one": page(BODY)}),
    "stored.epub": epub({"one": page(BODY)}, compression=zipfile.ZIP_STORED),
    "words.xml": tei("<p>" + "".join(f"<w>{word}</w>" for word in PARAGRAPH.split()) + "</p>").encode(),
    "a.docx": docx(
        word_paragraph("I", "Heading1") + word_paragraph(PARAGRAPH), compression=zipfile.ZIP_STORED
    ),
    "a.odt": odt(f"<text:h>I</text:h><text:p>{PARAGRAPH}<text:s/></text:p>"),
    "a.pdf": pdf(printed(["CHAPTER I", *[PARAGRAPH] * 5], lines=8), packed=False),
}
LINES = [
    *("", " ", "_", "[", "]", "* * *", "I", "II.", "1", "2 A boat.", "²", "by", "von", "\x0c", "..."),
    *("CHAPTER I", "Chapter 2", "BOOK ONE", "Epilogue", "THE END", "NOTES", "CONTENTS", "PREFACE"),
    *("[1] A boat.", "Druck von A", "Title: ", PARAGRAPH),
    *("*** START OF THE PROJECT GUTENBERG EBOOK", "*** END OF THE PROJECT GUTENBERG EBOOK"),
]
PIECES = [
    *("", " ", "\n", "-", "u", "\u0308", "Orla", "<lb/>", '<lb break="no"/>', "<note>x</note>", "<choice/>"),
    *("<persName> Tam </persName>", "<persName>a-</persName>", "<persName/>"),
    *("<div><head>I</head></div>", "<p/>"),
]
seeded = settings(derandomize=True, max_examples=120, deadline=None)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def check(folder, content, name):
    try:
        document = read(folder, content, name, "en")
    except Problem as refusal:
        assert "\n" not in str(refusal)
        return
    text, (start, end) = document.text, document.story
    assert 0 <= start < end <= len(text)
    assert unicodedata.is_normalized("NFC", text) and "\r" not in text
    assert document.metadata["title"]
    starts = [chapter.start for chapter in document.chapters]
    assert starts == sorted(starts) and all(start <= place < end for place in starts)
    assert all(0 <= name.start < name.end <= len(text) for name in document.names)
    assert flow(text).replace("\n", " ") == text.replace("\n", " ")


DAMAGES = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 30), st.binary(max_size=4)), min_size=1, max_size=3
)


def damaged(data, damages):
    for place, length, junk in damages:
        start = int(place * len(data))
        data = data[:start] + junk + data[start + (len(junk) if length % 2 else length) :]
    return data


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(DAMAGES)
def test_damaged_bytes(folder, name, damages):
    check(folder, damaged(SAMPLES[name], damages), name)


@seeded
@given(DAMAGES)
def test_a_damaged_archive_gives_whole_novels_or_refusals(folder, damages):
    (path := folder / "a.zip").write_bytes(damaged(zipped({"a.txt": novel(), "b/c.txt": novel()}), damages))
    for source in sources([path]):
        with suppress(Problem):
            assert [document.text for _, document in read_novels(source, "en")] == [novel()]


@seeded
@given(
    st.lists(
        st.lists(
            st.tuples(st.sampled_from(LINES), *[st.integers(0, 400)] * 2, st.integers(0, 30)), max_size=8
        ),
        min_size=1,
        max_size=4,
    )
)
def test_any_lines_anywhere_on_a_page(folder, pages):
    check(folder, pdf(pages), "a.pdf")


@seeded
@given(st.lists(st.sampled_from(LINES), max_size=25), st.sampled_from(["a", "_", "A_B_1877", "1_", " "]))
def test_any_order_of_lines(folder, lines, stem):
    check(folder, "\n".join(lines), f"{stem}.txt")


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_order_of_markup(folder, pieces):
    check(folder, tei(f"<p>{''.join(pieces)}</p>"), "a.xml")


@pytest.mark.parametrize(
    "piece", [" ", "a", "A. ", "1", "[", "*", "\n", "I\n", "THE END\n", "\n[1] a", "Verlag von A. "], ids=repr
)
def test_one_thing_repeated_without_end(folder, piece):
    """At this length, work that grows with the square of it would hang."""
    repeated = piece * (200_000 // len(piece))
    check(folder, f"{novel()}\n\nNOTES\n{repeated}x", "a.txt")
    header = f"<titleStmt><title>x{repeated}x</title><author>x{repeated}x</author></titleStmt>"
    check(folder, tei(f"<p>{PARAGRAPH}</p>", header), "a.xml")
