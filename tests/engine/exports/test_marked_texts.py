"""CoNLL, TEI and the text with definitive names."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as some
from lxml import etree
from nltk.corpus.reader import ConllCorpusReader

from engine.errors import Problem
from engine.project import Project
from engine.readers.novel import read_novel
from tests.casts import TEXT, add_cast_novel
from tests.engine.exports.worked import TALE, add_book, exported, marked_tale, spans

TEI = {"t": "http://www.tei-c.org/ns/1.0"}


def sentences(path):
    """NLTK opens files only in its data folders."""
    with patch.object(nltk.data, "path", [str(path.parent)]):
        reader = ConllCorpusReader(str(path.parent), [path.name], ("words", "pos", "chunk"))
        return list(filter(None, reader.iob_sents()))


def tagged(path):
    """Each mention's letters and its character."""
    mentions = []
    for sentence in sentences(path):
        assert sentence[0][2] != "I-PER"
        for token, character, tag in sentence:
            assert (character == "_") == (tag == "O")
            if tag == "B-PER":
                mentions.append([token, character])
            elif tag == "I-PER":
                mentions[-1][0] += token
    return mentions


def test_conll_has_the_storys_sentences_with_names_tagged_and_pronouns_not(project, tmp_path):
    marked_tale(project)
    project.exports.write(path := tmp_path / "names.conll")
    assert [
        " ".join(token + f"/{tag[0]}" * (tag != "O") for token, _, tag in one) for one in sentences(path)
    ] == [
        "CHAPTER I",
        "🌹 Orla/B wept .",
        '" Orla/B \'s here , " said Mr./B Tam/I Vey/I .',
        "She left < at > once & for all .",
        "CHAPTER II",
        "Tam/B met Orla/B by the mill , where the old miller kept his bees .",
        "Ned saw Tam/B .",
    ]
    assert path.read_text("utf-8").startswith("-DOCSTART- -X- O O\n\n")


def test_our_reader_reads_the_tei_back(project, tmp_path):
    novel = marked_tale(project)
    project.novels.describe({novel: {"title": "<b>Kim</b> & co", "source": "A & B", "licence": "CC0"}})
    project.exports.write(path := tmp_path / "tale.xml")
    document = read_novel(path)
    assert [(document.text[name.start : name.end], name.character) for name in document.names] == [
        *[("Orla", "Orla Quill")] * 2,
        ("Mr. Tam Vey", "Tam Vey"),
        ("She", "Orla Quill"),
        ("Tam", "Tam Vey"),
        ("Orla", "Orla Quill"),
        ("Tam", "Tam Vey"),
    ]
    assert [chapter.title for chapter in document.chapters] == ["CHAPTER I", "CHAPTER II"]
    details = {
        "title": "<b>Kim</b> & co",
        "author": "Vey, Ann",
        "year": 1850,
        "source": "A & B",
        "licence": "CC0",
    }
    assert details.items() <= document.metadata.items()
    tree = etree.parse(path)
    assert tree.xpath("//t:person[@role='protagonist'][@sex='female']/t:persName/text()", namespaces=TEI) == [
        "Orla Quill",
        "Orla",
    ]
    assert tree.xpath("//t:rs[@ref='#c1']/text()", namespaces=TEI) == ["She"]


def test_several_novels_make_a_tei_corpus_or_a_folder(project, tmp_path):
    marked_tale(project, "con.txt"), marked_tale(project, "CON.xml", TALE + " Buy more.")
    project.exports.write(tmp_path / "all.xml")
    tree = etree.parse(tmp_path / "all.xml")
    ids = tree.xpath("//@xml:id")
    assert len(set(ids)) == 4 and {ref[1:] for ref in tree.xpath("//@ref")} == set(ids)
    project.exports.write(tmp_path / "each", "tei", separate=True)
    assert sorted(path.name for path in (tmp_path / "each").iterdir()) == ["_CON (2).xml", "_con.xml"]


@pytest.mark.parametrize("name", ["names.conll", "names.xml"])
def test_only_what_is_done_is_written_and_the_rest_is_reported(project, tmp_path, name):
    novel = marked_tale(project, done=False)
    with pytest.raises(Problem, match="marked as done"):
        project.exports.write(tmp_path / name)
    add_book(project, "Nobody has read this.", "unread.txt")
    project.cast.mentions.mark_done(novel, parts=project.cast.of(novel).sections[:1])
    report = project.exports.write(tmp_path / name, include_proposed=True)
    written = (tmp_path / name).read_text("utf-8")
    assert "wept" in written and not any(word in written for word in ("miller", "Ned", "Nobody", "Advert"))
    assert report.novels == 1
    assert report.notes == [
        "Left out of CoNLL and TEI: 1 chapter not marked as done.",
        "CoNLL and TEI never hold proposals.",
        "Left out of CoNLL and TEI: 1 novel with no chapter marked as done.",
        "Left out of CoNLL and TEI: 3 mentions outside the chapters that are done.",
    ]


def test_a_mention_in_dispute_is_in_no_export_and_takes_its_chapter_out(project, tmp_path):
    novel = marked_tale(project)
    project.people.introduce("Lee")
    project.cast.mentions.give(novel, spans(TALE, "Tam")[-1:], "Orla Quill")
    notes = project.exports.write(tmp_path / "names.conll").notes
    assert "Left out of CoNLL and TEI: 1 chapter with a mention in dispute." in notes
    assert len(tagged(tmp_path / "names.conll")) == 3
    [line] = exported(project, include_proposed=True)
    assert len(line["mentions"]) == 6 and not line["names_done"]


def test_mentions_are_replaced_by_definitive_names_and_proposals_are_marked(project, tmp_path):
    marked_tale(project, done=False)
    project.exports.write(path := tmp_path / "named.txt")
    text = path.read_text("utf-8")
    assert text.startswith(
        'CHAPTER I\n\n🌹 Orla Quill wept. "Orla Quill\'s  here," said Tam Vey. Orla Quill left'
    )
    assert text.endswith("bees. Ned saw Tam Vey.\n")
    project.exports.write(path, include_proposed=True)
    assert path.read_text("utf-8").endswith("bees. Ned[?] saw Tam Vey.\n")


PIECES = [
    "Orla",
    "Tam",
    "Mr.",
    "'s",
    "🌹",
    "Süße",
    "<",
    "&",
    '"',
    "--",
    ". ",
    " ",
    " ",
    "\n",
    "\n\n",
    "\t",
    "\x0c",
]
PIECES += ["\u2028", "\x85", "\xa0", "\x02", "_", "\n\nCHAPTER X\n\n"]


@given(some.lists(some.sampled_from(PIECES), min_size=1, max_size=30), some.data())
def test_every_exported_span_equals_its_text(pieces, data):
    text = f"Once {''.join(pieces)} end"
    edges = sorted(data.draw(some.sets(some.integers(0, len(text)), min_size=2, max_size=10)))
    chosen = [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=False)]
    chosen = [span for span in chosen if any(map(str.isalpha, text[slice(*span)]))] or [(0, 4)]
    with TemporaryDirectory() as name, Project(Path(name) / "p.everafter", create=True) as project:
        folder, novel = Path(name), add_book(project, text, language="fr")
        for number, span in enumerate(chosen):
            project.cast.mentions.give(novel, [span], f"Person {number}")
        project.cast.mentions.mark_done(novel)
        stored = project.cast.of(novel).mentions.spans()
        [line] = exported(project, predictions=False)
        for file in ("names.conll", "names.xml"):
            project.exports.write(folder / file)

        def letters(words):
            return "".join(words.replace("\x02", "").split())

        wanted = [[letters(text[slice(*span)]), f"Person {number}"] for number, span in enumerate(stored)]
        assert [
            [letters(line["text"][one["start"] : one["end"]]), one["character"]] for one in line["mentions"]
        ] == wanted
        assert [[words, who.replace("_", " ")] for words, who in tagged(folder / "names.conll")] == wanted
        assert "".join(row[0] for one in sentences(folder / "names.conll") for row in one) == letters(text)
        document = read_novel(folder / "names.xml", "fr")
        assert [
            [letters(document.text[one.start : one.end]), one.character] for one in document.names
        ] == wanted
        assert letters(document.text) == letters(text)


@pytest.mark.parametrize(("name", "opening"), [("names.conll", b"-DOCSTART-"), ("names.xml", b"<TEI ")])
def test_a_worker_writes_the_same(project, tmp_path, monkeypatch, name, opening):
    for number in range(6):
        novel = add_cast_novel(project, f"{TEXT}Orla left on day {number}.", f"Tale {number}")
        project.cast.mentions.mark_done(novel, accept_rest=True)
    project.exports.write(path := tmp_path / name)
    alone = path.read_bytes()
    monkeypatch.setattr("engine.exports.corpus.FEWEST_NOVELS", 1)
    project.exports.write(path)
    assert path.read_bytes() == alone and alone.count(opening) == 6
