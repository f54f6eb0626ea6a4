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


@pytest.mark.parametrize("between", ["", "\n  ", " "], ids=["touching", "one a line", "spaced"])
@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("“ I do n't know , ” said Orla 's son ( aged 9 ) .", "“I don't know,” said Orla's son (aged 9)."),
        (
            '" Go ! " he said . " The boys \' boat ca n’t wait . "',
            '"Go!" he said. "The boys\' boat can’t wait."',
        ),
        ("Er rief : » Wenn 's geht , ja ! « Sie ging .", "Er rief: »Wenn's geht, ja!« Sie ging."),
        ("„ Nein , “ sagte er , „ nie . “", "„Nein,“ sagte er, „nie.“"),
        ("« C' est l' amour » , dit - il .", "«C'est l'amour», dit-il."),
    ],
    ids=range(5),
)
def test_a_tag_for_each_word(tmp_path, between, tokens, text):
    tags = [f"<w>{each}</w>" if each[-1].isalnum() else f"<pc>{each}</pc>" for each in tokens.split()]
    assert read_tei(tmp_path, f"<p>{between}<s>{between.join(tags)}</s></p>", HEADER).text == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<w join="right">can</w> <w>not</w> <w>go</w> <pc join="both">–</pc> <w>no</w>', "cannot go–no"),
        ("<w>I</w> <w>can</w><w>not</w> <w>go</w> <w>there</w><pc>.</pc>", "I cannot go there."),
        ("<w>I </w><w>can</w><w>not </w><w>go </w><w>there</w><c>.</c>", "I cannot go there."),
        (
            "<w>I</w><c> </c><w>can</w><w>not</w><c> </c><w>go</w><c> </c><w>on</w><pc>.</pc>",
            "I cannot go on.",
        ),
        (
            "<s><w>Ja</w><note><w>Anm</w></note><pc>.</pc></s><s><w>Früh<lb break='no'/>ling</w></s>",
            "Ja. Frühling",
        ),
        ("a<gap/>b c<gap unit='chars'/>d<stage>aside</stage>e", "a b cd aside e"),
        ("<app><note>MS</note><rdg>x</rdg><rdgGrp><lem>glad</lem><rdg>sad</rdg></rdgGrp></app>", "glad"),
        ("Tr<subst>\n<del>ue</del>\n<add>ü</add>\n</subst>b", "Trüb"),
        (
            'See <ref target="#c2">II</ref>, <ref target="#a">her.</ref><ref target="#n">[*]</ref>',
            "See II, her.",
        ),
    ],
    ids=range(9),
)
def test_spacing_and_readings(tmp_path, markup, text):
    assert read_tei(tmp_path, f"<p>{markup}</p>", HEADER).text == text


def test_people_however_they_are_marked(tmp_path):
    people = '<listPerson><person xml:id="o"><persName>Orla Vey</persName></person></listPerson>'
    marks = [
        '<rs type="PERS"><w>Tam</w><w>Reed</w></rs>',
        '<name type="person" ref="cast.xml#o"><w>Orla</w></name>',
        '<persName ref="#o #t"><w>Veys</w></persName>', '<rs type="LOC"><w>Bern</w></rs>',
        '<rs type="person"><w>somebody</w></rs>', '<rs type="person" ref="#o"><w>she</w></rs>',
    ]  # fmt: skip
    document = read_tei(tmp_path, f"<p>{'<w>and</w>'.join(marks)}</p>", HEADER + people)
    marked = [(document.text[name.start : name.end], name.character) for name in document.names]
    assert marked == [("Tam Reed", "Tam Reed"), ("Orla", "Orla Vey"), ("she", "Orla Vey")]


def test_own_entities_are_expanded_and_others_stay_whole(tmp_path):
    doctype = '?><!DOCTYPE TEI SYSTEM "a.dtd" [<!ENTITY o "Orla"><!ENTITY ov "<hi>&o;</hi> V&eacute;y">]>'
    source = tei("<p>&ov; &notes; &copyright;</p>", HEADER).replace("?>", doctype, 1)
    assert read(tmp_path, source, "novel.xml").text == "Orla Véy &notes; &copyright;"


@pytest.mark.parametrize("wrapped", ["<text><group>{}</group></text>", "<TEI>{}</TEI>"])
def test_each_volumes_front_and_back_matter_lies_outside_the_story(tmp_path, wrapped):
    volumes = "".join(
        f"<text><front>Title {n}</front><body><p>{PARAGRAPH}</p></body><back>Buy {n}</back></text>"
        for n in (1, 2)
    )
    document = read(tmp_path, f"<TEI><teiHeader/>{wrapped.format(volumes)}</TEI>", "novel.xml")
    assert story(document) == f"{PARAGRAPH}\n\n{PARAGRAPH}"
    assert all(f"{word} {n}" in document.text for word in ("Title", "Buy") for n in (1, 2))


def test_a_year_in_the_words_of_a_source(tmp_path):
    header = "<sourceDesc><bibl>Scanned in 2004.</bibl><bibl>Vey: Salz, Bern 1897.</bibl></sourceDesc>"
    assert read_tei(tmp_path, f"<p>{PARAGRAPH}</p>", header).metadata["year"] == 1897
