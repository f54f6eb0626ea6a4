import pytest

from engine.errors import Problem
from tests.engine.readers.novel_samples import (
    PARAGRAPH,
    docx,
    novel,
    odt,
    read,
    story,
    word_paragraph,
    zipped,
)


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        ("<w:r><w:t>Or</w:t></w:r>\n <w:r><w:t>la</w:t><w:tab/><w:t>wept.</w:t></w:r>", "Orla\twept."),
        (
            "<w:del><w:r><w:delText>died</w:delText></w:r></w:del><w:ins><w:r><w:t>wed</w:t></w:r></w:ins>",
            "wed",
        ),
        ("<w:moveFrom><w:r><w:t>No.</w:t></w:r></w:moveFrom><w:r><w:t>Yes.</w:t></w:r>", "Yes."),
        (
            '<w:r><w:t>wed</w:t></w:r><w:r><w:footnoteReference w:customMarkFollows="1"/><w:t>*</w:t></w:r>',
            "wed",
        ),
        (
            "<w:r><w:t>wed</w:t><w:footnoteReference/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>x</w:t></w:r>",
            "wed",
        ),
        (
            "<w:r><w:instrText>PAGE</w:instrText><w:t>sea</w:t><w:noBreakHyphen/><w:t>salt</w:t></w:r>",
            "sea-salt",
        ),
        ("<w:r><w:t>wed</w:t><w:pict><w:p><w:r><w:t>A caption</w:t></w:r></w:p></w:pict></w:r>", "wed"),
        (
            "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>One</w:t><w:br/><w:t>Two</w:t></w:r>",
            "One\nTwo",
        ),
    ],
    ids=range(8),
)
def test_words_running_text(tmp_path, runs, text):
    assert read(tmp_path, docx(f"<w:p>{runs}</w:p>"), "novel.docx", "en").text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('Or<text:span>la</text:span><text:s text:c="2"/>wept.<text:line-break/>So.', "Orla  wept.\nSo."),
        (
            "wed<text:note><text:note-citation>1</text:note-citation><text:p>Died.</text:p></text:note>.",
            "wed.",
        ),
        ("wed<office:annotation><text:p>Really?</text:p></office:annotation> in\n May", "wed in May"),
        ("hap<text:soft-page-break/>py<draw:frame><text:p>A caption</text:p></draw:frame>", "happy"),
    ],
    ids=range(4),
)
def test_libreoffices_running_text(tmp_path, markup, text):
    deleted = "<text:tracked-changes><text:p>She died.</text:p></text:tracked-changes>"
    assert read(tmp_path, odt(f"{deleted}<text:p>{markup}</text:p>"), "novel.odt", "en").text == text


def test_headings_are_chapters_and_the_contents_no_story(tmp_path):
    styles = '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    names = ["Salt", "Smoke"]
    word = "".join(word_paragraph(name, "berschrift1") + word_paragraph(PARAGRAPH) for name in names)
    writer = "".join(f"<text:h>{name}</text:h><text:p>{PARAGRAPH}</text:p>" for name in names)
    for name, content in [
        ("a.docx", docx(word + word_paragraph("Salt 1", "TOC1"), styles)),
        ("a.odt", odt(f"{writer}<text:table-of-content><text:p>Salt 1</text:p></text:table-of-content>")),
    ]:
        document = read(tmp_path, content, name)
        assert [chapter.title for chapter in document.chapters] == names
        assert story(document) == f"Salt\n\n{PARAGRAPH}\n\nSmoke\n\n{PARAGRAPH}"


def test_plain_text_saved_by_a_word_processor_stays_the_same(tmp_path):
    lines = novel().split("\n")
    word = read(tmp_path, docx("".join(map(word_paragraph, lines))), "novel.docx")
    writer = read(tmp_path, odt("".join(f"<text:p>{line}</text:p>" for line in lines)), "novel.odt")
    assert word == writer == read(tmp_path, novel())


@pytest.mark.parametrize(
    ("title", "creator", "details"),
    [("Salt", "Orla Vey", ("Salt", "Orla Vey")), ("Microsoft Word - a.doc", "Kim Lee", ("Smoke", None))],
)
def test_properties_count_only_if_they_tell_of_the_novel(tmp_path, title, creator, details):
    properties = f"<title>{title}</title><creator>{creator}</creator>"
    metadata = read(
        tmp_path, docx(word_paragraph("Orla Vey wrote this."), "", properties), "Smoke.docx", "en"
    ).metadata
    assert (metadata["title"], metadata.get("author")) == details


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.odt", odt("", "<encryption-data/>"), "password"),
        ("a.docx", b"\xd0\xcf\x11\xe0 Orla", "password"),
        ("a.docx", docx("<w:altChunk/>"), "save it again"),
        ("a.docx", docx(""), "no text"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<a/>", "content.xml": "<a/>"}), "spreadsheet"),
    ],
    ids=range(5),
)
def test_refusals(tmp_path, name, content, cause):
    with pytest.raises(Problem, match=cause):
        read(tmp_path, content, name)
