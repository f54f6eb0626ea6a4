import io
import zipfile

import pytest

from engine.errors import Problem
from engine.readers.novel import read_novel
from tests.engine.readers.novel_samples import LAST_LINE, PARAGRAPH, epub, page, read, story, zipped

NAV = page('<nav><a href="part%201.xhtml">Salt</a> <a href="part%202.xhtml#top">Smoke</a></nav>')
METADATA = (
    "<dc:title>Salt</dc:title><dc:creator>Orla Vey</dc:creator><dc:language>en-GB</dc:language>"
    "<dc:date>2018-12-05</dc:date><dc:rights>CC0</dc:rights>"
)
CHAPTERS = {
    "part 1": page(f"<h2>I</h2><h3>Salt</h3><p>{PARAGRAPH}</p>"),
    "part 2": page(f"<h2>II</h2><p>{LAST_LINE}</p>"),
}


def read_epub(folder, *parts, **named):
    return read(folder, epub(*parts, **named), "novel.epub")


def encrypting(path):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'}


@pytest.mark.parametrize("kind", ["backmatter", ""])
def test_spine_order_without_navigation_and_colophon(tmp_path, kind):
    colophon = page("<h2>Colophon</h2><p>This ebook is free. Salt was published in 1897.</p>", kind)
    document = read_epub(tmp_path, {"nav": NAV, **CHAPTERS, "last": colophon}, METADATA)
    assert story(document) == f"I\n\nSalt\n\n{PARAGRAPH}\n\nII\n\n{LAST_LINE}"
    assert [chapter.title for chapter in document.chapters] == ["I. Salt", "II"]
    assert document.text.endswith("1897.")
    assert document.metadata.get("year") == (1897 if kind else None)


def test_an_untitled_colophon_is_known_by_its_file_name(tmp_path):
    document = read_epub(tmp_path, {**CHAPTERS, "colophon": page("<p>This book was set by volunteers.</p>")})
    assert story(document).endswith(LAST_LINE)


def test_metadata_leaves_out_the_date_of_the_e_book(tmp_path):
    metadata = read_epub(tmp_path, CHAPTERS, METADATA).metadata
    assert metadata == {"title": "Salt", "author": "Orla Vey", "language": "en", "licence": "CC0"}


def test_an_epilogue_in_the_back_matter_is_story(tmp_path):
    epilogue = page('<section epub:type="epilogue"><p>She lived long.</p></section>', "backmatter")
    assert story(read_epub(tmp_path, {**CHAPTERS, "after": epilogue})).endswith("She lived long.")


def test_pages_without_headings_take_their_titles_from_the_navigation(tmp_path):
    text = page(f"<p>{PARAGRAPH}&nbsp;</p>")
    document = read_epub(tmp_path, {"part 1": text, "part 2": text, "nav": NAV})
    assert [chapter.title for chapter in document.chapters] == ["Salt", "Smoke"]
    assert story(document) == f"{PARAGRAPH}\n\n{PARAGRAPH}"


def test_a_locked_book_is_refused_but_not_a_locked_font(tmp_path):
    assert story(read_epub(tmp_path, CHAPTERS, extra=encrypting("book/font.otf"))).endswith(LAST_LINE)
    with pytest.raises(Problem, match="DRM"):
        read_epub(tmp_path, CHAPTERS, extra=encrypting("book/part%201.xhtml"))


def test_a_book_that_unpacks_past_the_limit_is_refused(tmp_path):
    with pytest.raises(Problem, match="100 MB"):
        read_epub(tmp_path, CHAPTERS, extra={"filler": bytes(100_000_001)})


def test_a_book_of_too_many_parts_is_refused(tmp_path):
    with pytest.raises(Problem, match="10,000 parts"):
        read_epub(tmp_path, {str(number): "" for number in range(10_001)})


def test_a_book_that_a_shop_locked_in_its_own_way_is_refused(tmp_path):
    with pytest.raises(Problem, match="DRM"):
        read_epub(tmp_path, {"one": bytes(range(256))}, extra={"rights.xml": "<kdrm/>"})


def test_a_book_as_calibre_converts_it(tmp_path):
    titles = ["Chapter I", "Chapter II", "Chapter III"]
    chapters = [[title, *[PARAGRAPH] * 8] for title in titles]
    pages = {"titlepage": page("<svg><text>Cover</text></svg>")}
    for number, paragraphs in enumerate([*chapters, ["Table of Contents", *titles]]):
        pages[f"index_split_00{number}"] = page("".join(f"<p>{one}</p><p>\xa0</p>" for one in paragraphs))
    details = "<dc:title>Salt</dc:title><dc:creator>Unknown</dc:creator><dc:date>0101-01-01</dc:date>"
    document = read_epub(tmp_path, pages, details)
    assert story(document) == "\n\n".join("\n\n".join(paragraphs) for paragraphs in chapters)
    assert [chapter.title for chapter in document.chapters] == titles
    assert document.metadata == {"title": "Salt", "language": "en"}


def test_a_page_is_found_however_its_name_is_composed(tmp_path):
    packed = epub({"Mühle": page(f"<p>{LAST_LINE}</p>")})
    with zipfile.ZipFile(io.BytesIO(packed)) as book, zipfile.ZipFile(tmp_path / "mac.epub", "w") as copy:
        for name in book.namelist():
            copy.writestr(name.replace("ü", "U\u0308"), book.read(name))
    assert read_novel(tmp_path / "mac.epub").text == LAST_LINE


def repacked(book, old, new):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        return zipped({name: archive.read(name).decode().replace(old, new) for name in archive.namelist()})


def test_what_interrupts_the_story_is_set_behind_it(tmp_path):
    pages = {
        "one": page('<p>Rain.</p><aside epub:type="footnote"><p>She dies.</p></aside><p>Wind.</p>'),
        "extra": page("<p>A first draft.</p>"),
        "two": page("<p>They wed.</p>"),
        "thanks": page("<p>Made by volunteers.</p>"),
        "nav": page(
            '<nav epub:type="landmarks"><a epub:type="bodymatter" href="one.xhtml">Begin</a>'
            '<a epub:type="colophon" href="thanks.xhtml">About</a></nav>'
        ),
    }
    document = read(
        tmp_path, repacked(epub(pages), 'idref="extra"', 'idref="extra" linear="no"'), "a.epub", "en"
    )
    assert story(document) == "Rain.\n\nWind.\n\nThey wed."
    assert document.text.endswith("She dies.\n\nA first draft.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("<spine>", '<spine><itemref idref="coverpage"/>'),
        ("<container>", '<container><rootfile full-path="a.pdf" media-type="application/pdf"/>'),
    ],
)
def test_harmless_faults_of_the_package(tmp_path, old, new):
    book = repacked(epub({"one": page("<p>They wed.</p>")}), old, new)
    assert read(tmp_path, book, "a.epub", "en").text == "They wed."


def test_the_package_says_who_wrote_what(tmp_path):
    metadata = (
        '<dc:title>A Series</dc:title><dc:title id="t">Salt</dc:title>'
        '<meta refines="#t" property="title-type">main</meta><dc:creator id="a">Kim Lee</dc:creator>'
        '<meta refines="#a" property="role">trl</meta><dc:creator>Orla Vey</dc:creator>'
    )
    pages = {"one": page("<p>From Project Gutenberg’s shelves, read by volunteers.</p>")}
    details = read(tmp_path, epub(pages, metadata), "a.epub", "en").metadata
    assert (details["title"], details["author"]) == ("Salt", "Orla Vey")
