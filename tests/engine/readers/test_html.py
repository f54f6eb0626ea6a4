import pytest

from tests.engine.readers.novel_samples import ABSATZ, LAST_LINE, PARAGRAPH, read, story


def test_a_gutenberg_page(tmp_path):
    document = read(
        tmp_path,
        f"""<html lang="en"><head><title>Salt, by Orla Vey</title><style>p {{}}</style></head><body>
        <pre>Release Date: May 1, 2008 [EBook #7]\n\n*** START OF THIS PROJECT GUTENBERG EBOOK SALT ***</pre>
        <h1>SALT</h1><h2>CONTENTS</h2><p><a href="#1">CHAPTER I</a></p><p><a href="#2">CHAPTER II</a></p>
        <h2>CHAPTER I</h2><p>{PARAGRAPH}</p><h2>CHAPTER II<br>Smoke</h2><p>{LAST_LINE}</p>
        <pre>*** END OF THIS PROJECT GUTENBERG EBOOK SALT ***\nGive it away.</pre></body></html>""",
        "7-h.htm",
    )
    assert story(document) == f"CHAPTER I\n\n{PARAGRAPH}\n\nCHAPTER II\nSmoke\n\n{LAST_LINE}"
    assert [chapter.title for chapter in document.chapters] == ["CHAPTER I", "CHAPTER II. Smoke"]
    assert (document.metadata["title"], document.metadata["author"]) == ("Salt", "Orla Vey")
    assert "year" not in document.metadata


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<p>They\n wed<span class='pagenum'>[12]</span> in <i>May</i>.<script>x()</script>",
            "They wed in May.",
        ),
        ("Rain.<br>Wind.<br><br>Orla left.", "Rain.\nWind.\n\nOrla left."),
        pytest.param("<font size=2>Rain.<br>" * 300, "\n".join(["Rain."] * 300), id="unclosed fonts"),
        ("<p>Rain.</p></body></html><p>Wind &amp; snow.", "Rain.\n\nWind & snow."),
        ("<meta charset='iso-8859-1'><p>Die Mühle „am Bach“.", "Die Mühle „am Bach“."),
    ],
)
def test_text(tmp_path, markup, text):
    assert read(tmp_path, markup, "novel.html", "en").text == text


WORD = """<html><head><meta http-equiv=Content-Type content="text/html; charset={charset}">
<meta name=Generator content="Microsoft Word 15"><meta name=Author content="Kim"></head><body lang=EN-US>
<p class=MsoNormal>{text}<a href="#_ftn1"><span class=MsoFootnoteReference><![if !supportFootnotes]>[1]
<![endif]></span></a><o:p></o:p></p><p class=MsoNormal><o:p>&nbsp;</o:p></p>
<p class=MsoNormal>Sie heirateten <del>nie</del><ins>bald</ins><span style='display:none'> wohl</span>.<span
class=MsoCommentReference><a class=msocomanchor>[K1]</a></span></p>
<div style='mso-element:footnote-list'><p class=MsoFootnoteText>Der Herausgeber starb.</p></div>
<div class=msocomtxt><p class=MsoCommentText>Kaum zu glauben.</p></div></body></html>"""
WRITER = """<html><head><meta name="generator" content="LibreOffice 7.4"/><meta name="author" content="Kim"/>
</head><body><p>{text}<a class="sdfootnoteanc" href="#sdfootnote1sym"><sup>1</sup></a></p>
<p>Sie heirateten bald.</p><div id="sdfootnote1"><p class="sdfootnote">Der Herausgeber starb.</p></div>"""


@pytest.mark.parametrize(
    ("markup", "charset"),
    [(WORD, "windows-1252"), (WORD, "macintosh"), (WORD, "utf-16"), (WRITER, "utf-8")],
    ids=["Word", "Word for Mac", "Word in Unicode", "Writer"],
)
def test_a_word_processors_notes_and_revisions_are_no_story(tmp_path, markup, charset):
    document = read(tmp_path, markup.format(text=ABSATZ, charset=charset).encode(charset), "novel.htm")
    assert story(document) == f"{ABSATZ}\n\nSie heirateten bald."
    assert document.metadata == {"title": "Novel", "language": "de"}


def test_a_story_sites_tags_and_notes_are_no_story(tmp_path):
    def said(what, words):
        return f'<p>{what}</p><blockquote class="userstuff"><p>{words}</p></blockquote>'

    chapters = "".join(
        f'<div class="meta group"><h2 class="heading">Chapter {n}</h2>{said("Chapter Notes", "Hello!")}</div>'
        f'<div class="userstuff"><p>Rain.</p></div><div id="endnotes{n}">{said("End Notes", "Thanks!")}</div>'
        for n in (1, 2)
    )
    source = (
        '<html><title>Salt - vey - Original</title><div id="preface"><h2 class="toc-heading">Preface</h2>'
        f'<p>Sad Ending. Published: 2019-03-04 by <a rel="author">vey</a></p></div>{chapters}'
        '<div id="afterword"><h2 class="toc-heading">Afterword</h2><p>I love you all.</p></div></html>'
    )
    document = read(tmp_path, source, "a.html", "en")
    assert story(document) == "Chapter 1\n\nRain.\n\nChapter 2\n\nRain."
    assert [document.metadata[key] for key in ("title", "author", "year")] == ["Salt", "vey", 2019]
