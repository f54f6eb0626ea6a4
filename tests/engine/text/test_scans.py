import random
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.text.cleanliness import cleanliness
from engine.text.paragraphs import flow
from engine.text.scans import page_furniture, whole_words
from engine.text.tokens import LINE_END, tokenise
from tests.engine.readers.novel_samples import PARAGRAPH, prose, read

SENTENCE = "and then Lady Margaret walked to the harbour, where the fishermen were mending their nets"


def words(text):
    tokens = tokenise(flow(text))
    return [tokens.forms[each] for each in tokens.ids]


def scanned(heads, chance):
    """Pages that end anywhere, also inside a word. Returns the scan and the text that was printed."""
    printed = f"It was morning, {', '.join([SENTENCE] * 12 * len(heads))}."
    lines = textwrap.wrap(printed, 44)
    for at in range(len(lines) - 1):
        first, _, rest = lines[at + 1].partition(" ")
        if len(first) > 6 and chance.random() < 0.7:
            lines[at], lines[at + 1] = f"{lines[at]} {first[:3]}-", f"{first[3:]} {rest}"
    pages = [" \n".join(lines[at : at + 24]) for at in range(0, len(lines), 24)]
    return "".join(
        f"{page} \n\n\n\n{head} \n\n" for page, head in zip(pages, [*heads, "", "", ""], strict=False)
    ), printed


HEADS = {
    "title": [f"{page} THE MILL." if page % 2 == 0 else f"THE MILL. {page}" for page in range(2, 14)],
    "two halves": [f"{page} SALT; OR," if page % 2 == 0 else f"THE SMOKE. {page}" for page in range(2, 14)],
    "misread": ["2 THE MILL.", "THE MILL. 3", "4 THE MILL.", "TIIE MILL. S", "6 THE MILL.", "THE MILT,. 7"]
    * 2,
    "no numbers": ["The Salt Mill."] * 12,
    "numbers alone": [str(page) for page in range(2, 14)],
    "signatures": [f"VOL. II. {letter}" for letter in "BCDEFGHIKLMN"],
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", HEADS)
def test_a_scan_gives_the_words_that_were_printed(kind, seed):
    scan, printed = scanned(HEADS[kind], random.Random(seed))
    assert words(scan) == re.findall(r"\w+", printed)
    assert LINE_END not in tokenise(flow(scan)).pauses[:-1]


@pytest.mark.parametrize("kind", HEADS)
def test_running_heads_are_no_chapters(tmp_path, kind):
    scan, _ = scanned(HEADS[kind], random.Random(1))
    assert read(tmp_path, scan).chapters == ()
    chapters = read(tmp_path, f"CHAPTER I. \n\n{scan}\n\nCHAPTER H. \n\n{scan}").chapters
    assert [chapter.title for chapter in chapters] == ["CHAPTER I.", "CHAPTER H."]


def test_heads_between_paragraphs_are_no_chapters(tmp_path):
    text = "".join(f"{prose(4)}\n\n\n{head}\n\n" for head in HEADS["title"]) + prose(2)
    assert read(tmp_path, text).chapters == ()
    assert "MILL" not in words(text)


def test_a_page_marker_is_no_name_of_a_chapter(tmp_path):
    text = "".join(f"CHAPTER {number}.\n\n[Pg {number}7]\n{prose(3)}\n\n\n" for number in (1, 2))
    assert [chapter.title for chapter in read(tmp_path, text).chapters] == ["CHAPTER 1.", "CHAPTER 2."]
    assert "Pg" not in words(text)


@pytest.mark.parametrize(
    "lines",
    [
        ["ORLA.", "TAM."] * 6,
        [f"MAY {day}" for day in range(1, 13)],
        [f"Letter {number}" for number in range(1, 13)],
        list("123456789"),
    ],
    ids=["speakers", "dates", "letters", "scenes"],
)
def test_lines_of_the_story_that_repeat_are_kept(lines):
    assert page_furniture("".join(f"{line}\n\n{prose(3)}\n\n" for line in lines)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("most unhap-\npy", "most unhappy"),
        ("die Müh¬\nle", "die Mühle"),
        ("MAR- \nGARET", "MARGARET"),
        ("the Anglo-\nIrish", "the Anglo Irish"),
        ("Haus-\nund Hoftür", "Haus und Hoftür"),
        ("well-known and well-\nknown", "well known and well known"),
        ("she--\nnever", "she never"),
    ],
)
def test_which_hyphens_join(text, expected):
    assert words(text) == expected.split()


def test_an_edited_text_keeps_its_compounds():
    assert words(f"{prose(60)} A good-\nnatured man left the har-\nbour.")[-6:] == [
        "good",
        "natured",
        "man",
        "left",
        "the",
        "harbour",
    ]


def test_a_broken_word_spans_both_halves():
    text = "said Lady Mar- \ngaret, and"
    tokens = tokenise(flow(text))
    assert text[tokens.starts[2] : tokens.ends[2]] == "Mar- \ngaret"
    assert whole_words(text) == whole_words(flow(text)) == "said Lady Margaret, and"


def test_a_broken_name_is_one_name(tmp_path, project):
    lines = "Lady Margaret came to the mill, and she was glad. \n"
    lines += '"Sit down by the fire with me," said Lady Mar- \ngaret, and he sat down. \n\n'
    (tmp_path / "scan.txt").write_text(lines * 8)
    (novel,) = project.novels.add([tmp_path / "scan.txt"], "en").added
    project.cast.find([novel])
    cast = project.cast.of(novel)
    assert [character.name for character in cast.characters] == ["Lady Margaret"]
    assert len(cast.mentions.starts) == 16


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["", "12 THE MILL.", "VOL. I. B", "[Pg 7]", "and so un-", "til 🌹", "\xad", PARAGRAPH]
        ),
        max_size=60,
    ).map("\n".join)
)
def test_no_offset_moves(text):
    assert len(flow(text)) == len(text)
    assert all(new == old or new in " \xad" for new, old in zip(flow(text), text, strict=True))
    tokens = tokenise(flow(text))
    assert len(tokens.ids) == len(tokens.starts)


def test_cleanliness_falls_with_misreadings():
    def share(text, code="en"):
        return cleanliness(tokenise(text), code)

    junk = ["tbe", "wqs", "hrrbovr", "gu1ls", "cOld", "rnornlng", "vvxth", "sxhe"]
    assert share(f"{PARAGRAPH} Zbygniew came in 1897, didn’t he?") == 1
    assert 1 > share(f"{PARAGRAPH} {' '.join(junk[:3])}") > share(f"{PARAGRAPH} {' '.join(junk)}")
    assert share("Elle descendit au bac.", "fr") is None
