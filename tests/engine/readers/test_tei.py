import pytest

from engine.errors import Problem
from engine.text.paragraphs import flow
from tests.engine.readers.novel_samples import PARAGRAPH, read, story, tei

HEADER = """<fileDesc>
<titleStmt><title>Salt and Smoke : ELTeC edition</title><author>Vey, Orla (1850-1920)</author></titleStmt>
<publicationStmt><date when="2021-04-09"/>
<availability><licence target="https://creativecommons.org/licenses/by/4.0/"/></availability>
</publicationStmt>
<sourceDesc><bibl type="digitalSource"><title>Harbour Archive</title><date>2001</date></bibl>
<bibl type="printSource"><date>1910</date></bibl>
<bibl type="firstEdition"><date>1897</date></bibl></sourceDesc>
</fileDesc><profileDesc><langUsage><language ident="ger"/></langUsage>
<textDesc><authorGender xmlns="urn:eltec" key="F"/></textDesc></profileDesc>"""


def read_tei(folder, *parts, **named):
    return read(folder, tei(*parts, **named), "novel.xml")


def test_notes_are_no_text_and_front_and_back_no_story(tmp_path):
    document = read_tei(
        tmp_path,
        "<p>They wed<note>Editor died.</note> in May.</p>",
        front="<front><p>For Tam.</p></front>",
        back="<back><p>Buy more.</p></back>",
    )
    assert document.text == "For Tam.\n\nThey wed in May.\n\nBuy more."
    assert story(document) == "They wed in May."


def test_header(tmp_path):
    assert read_tei(tmp_path, f"<p>{PARAGRAPH}</p>", HEADER).metadata == {
        "title": "Salt and Smoke",
        "author": "Vey, Orla",
        "year": 1897,
        "language": "de",
        "gender": "F",
        "source": "Harbour Archive 2001",
        "licence": "https://creativecommons.org/licenses/by/4.0/",
    }


def test_the_date_of_the_file_is_never_the_year(tmp_path):
    header = HEADER.replace("<date>1910</date>", "").replace("<date>1897</date>", "")
    assert "year" not in read_tei(tmp_path, f"<p>{PARAGRAPH}</p>", header).metadata


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Die <choice><orig>Thür</orig><reg>Tür</reg></choice>.", "Die Tür."),
        ("Haus<choice>\n <sic>tür</sic>\n <corr>tor</corr>\n</choice>e", "Haustore"),
        ('Früh\n  <lb break="no"/>\n ling', "Frühling"),
        ('Früh-<lb break="no"/>ling', "Frühling"),
        ('Früh<pb break="no"/><fw>12</fw><lb break="no"/>ling', "Frühling"),
        ("im<lb/>Mai", "im Mai"),
        ("Früh-<lb/>\nling im Ha¬<lb/>\nfen", "Frühling im Hafen"),
        ("<hi>Früh</hi>-<lb/>\n<fw>ling</fw><lb/>\n<pb/>\nling", "Frühling"),
        ("Nord-<lb/>\nSee, Haus-<lb/>\nund Hoftür -<lb/>ja", "Nord-See, Haus- und Hoftür - ja"),
        ("im <app><rdg>Juni</rdg> <lem>Mai</lem></app>", "im Mai"),
        ("im <app><rdg>Mai</rdg> <rdg>Juni</rdg></app>", "im Mai"),
        ("im <?editor look?><choice><?editor here?><orig>May</orig></choice>", "im May"),
        ("Früh\xadling <!-- sic --> im\n   <hi>Mai</hi>.", "Frühling im Mai."),
        ("Mu\u0308he und Glu<hi>\u0308</hi>ck", "Mühe und Glück"),
        ('im Mai<ref target="#n1">1</ref>.', "im Mai."),
        ("<l>Eins</l><l>Zwei</l>", "Eins\nZwei"),
    ],
)
def test_one_reading(tmp_path, markup, text):
    assert read_tei(tmp_path, f"<p>{markup}</p>", HEADER).text == text


def test_marked_names_keep_their_offsets(tmp_path):
    people = '<listPerson><person xml:id="ov"><persName><forename>Orla</forename><surname>Vey</surname>'
    document = read_tei(
        tmp_path,
        "<p>🌹 Mu\u0308de,\n   said<note>So <persName>Kim</persName>.</note>"
        '<persName ref="#ov"> Orla </persName>to'
        '</p><p><persName key="tam">Tam</persName> and <persName>Ren\u0065\u0301</persName>.</p>',
        f"{HEADER}{people}</persName></person></listPerson>",
    )
    marked = [(document.text[name.start : name.end], name.character) for name in document.names]
    assert marked == [("Orla", "Orla Vey"), ("Tam", "tam"), ("René", "René")]


def test_chapters_and_a_division_of_notes(tmp_path):
    body = "".join(
        f'<div type="{kind}"><head>{number}</head><head>Salt</head><p>{PARAGRAPH}</p></div>'
        for kind, number in [("chapter", "I"), ("chapter", "II."), ("notes", "III")]
    )
    document = read_tei(tmp_path, body)
    assert [chapter.title for chapter in document.chapters] == ["I. Salt", "II. Salt"]
    assert document.text[document.chapters[1].start : document.story[1]] == f"II.\n\nSalt\n\n{PARAGRAPH}"


def test_a_scanned_advertisement_in_the_last_paragraph(tmp_path):
    last = "Sie gingen heim.“<pb/>Verlag von A. Kamm in Bern. Salz. 2. Auflage. Gebunden Fr. 7."
    assert story(read_tei(tmp_path, f"<p>{PARAGRAPH}</p><p>{last}</p>")).endswith("Sie gingen heim.“")


def test_paragraphs_never_flow_together(tmp_path):
    document = read_tei(
        tmp_path, "<p>and the boats came in over the bar while she waited there with Mr.</p>" * 50
    )
    assert flow(document.text) == document.text


def test_entities_load_nothing(tmp_path):
    (tmp_path / "other.txt").write_text("OUTSIDE", "utf-8")
    outside = f'<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    doctype = f'?><!DOCTYPE TEI [{outside}<!ENTITY mdash "&#x2014;">]>'
    source = tei("<p>They wed&mdash;in May &other;</p>", HEADER).replace("?>", doctype, 1)
    assert read(tmp_path, source, "novel.xml").text == "They wed—in May &other;"


def test_a_corpus_is_refused_where_one_novel_is_wanted(tmp_path):
    with pytest.raises(Problem, match=r"holds 2 texts"):
        read(tmp_path, "<teiCorpus><TEI/><TEI/></teiCorpus>", "corpus.xml")


def test_a_text_as_textgrid_saves_it(tmp_path):
    header = (
        "<fileDesc><notesStmt><note>Entstanden 1890. Erstdruck: Berlin (Kamm) 1896.</note></notesStmt>"
        '<sourceDesc><biblFull><date when="1973"/></biblFull></sourceDesc></fileDesc>'
    )
    text = tei("<div><desc><title>1</title></desc><p>Sie gingen heim.</p></div>", header).partition("?>")[2]
    document = read(tmp_path, f"<teiCorpus><teiCorpus>{text}</teiCorpus></teiCorpus>", "novel.xml", "de")
    assert (document.text, document.metadata["year"]) == ("Sie gingen heim.", 1896)


@pytest.mark.parametrize(
    ("body", "back"),
    [
        ("", '<back><div type="epilogue"><p>She died.</p></div><div><p>Buy more.</p></div></back>'),
        ("<floatingText><body><p>Dear Tam,</p></body><back><p>She died.</p></back></floatingText>", ""),
    ],
    ids=["epilogue", "letter"],
)
def test_an_ending_marked_as_back_matter_is_story(tmp_path, body, back):
    assert story(read_tei(tmp_path, f"<p>{PARAGRAPH}</p>{body}", back=back)).endswith("She died.")


def test_a_dtd_is_not_read_and_its_usual_entities_still_are(tmp_path):
    (dtd := tmp_path / "tei.dtd").write_text('<!ENTITY uuml "OUTSIDE">', "utf-8")
    source = tei("<p>M&uuml;he</p>", "<titleStmt><title>Die M&uuml;hle</title></titleStmt>")
    source = source.replace("?>", f'?><!DOCTYPE TEI SYSTEM "{dtd.as_uri()}">', 1)
    document = read(tmp_path, source, "novel.xml", "de")
    assert (document.text, document.metadata["title"]) == ("Mühe", "Die Mühle")


def test_entities_that_multiply_are_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    source = tei("<p>&e9;</p>").replace("?>", f'?><!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>', 1)
    with pytest.raises(Problem, match="limit"):
        read(tmp_path, source, "novel.xml")


def test_a_text_whose_ending_is_in_another_file_is_refused(tmp_path):
    with pytest.raises(Problem, match="other files"):
        read_tei(tmp_path, '<p>Rain.</p><include xmlns="http://www.w3.org/2001/XInclude" href="end.xml"/>')
