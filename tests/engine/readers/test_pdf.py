import pytest

from engine.errors import Problem
from engine.readers import pdf as reader
from tests.engine.readers.novel_samples import LAST_LINE, PARAGRAPH, read, story
from tools.printing import LEADING, LEFT, SIZE, TOP, pdf, printed

PICTURE = b"q 400 0 0 600 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
FULL = "and she waited there with her brother until the boats came in at"


def paragraphs(chapters=("CHAPTER I", "CHAPTER II", "CHAPTER III")):
    def varied(number):
        return PARAGRAPH.replace("walked", "walked" + " slowly" * (number % 7))

    return [each for name in chapters for each in (name, *map(varied, range(9)))] + [LAST_LINE]


def lines(*texts, top=TOP, size=SIZE):
    return [(text, LEFT, top - LEADING * number, size) for number, text in enumerate(texts)]


def read_pdf(folder, pages):
    return read(folder, pdf(pages), "novel.pdf")


@pytest.mark.parametrize("page_length", [11, 17, 36])
def test_lines_flow_into_paragraphs_without_heads_and_page_numbers(tmp_path, page_length):
    document = read_pdf(tmp_path, printed(paragraphs(), page_length))
    assert story(document).split("\n\n") == paragraphs()
    assert [chapter.title for chapter in document.chapters] == ["CHAPTER I", "CHAPTER II", "CHAPTER III"]


@pytest.mark.parametrize(
    "head",
    [
        lambda number: f"{number + 40} SALT AND SMOKE" if number % 2 else f"THE HARBOUR {number + 40}",
        lambda number: ["The Harbour", "The Boats", "The Wedding"][min(number // 3, 2)],
        lambda number: f"Page {number + 1} of 9",
        lambda number: f"CHAPTER {number // 3 + 1}",
    ],
    ids=["numbered", "by chapter", "page of", "like a chapter"],
)
def test_heads_that_change(tmp_path, head):
    pages = printed(paragraphs(), 12)
    pages = [[(head(number), *page[0][1:]), *page[1:-1]] for number, page in enumerate(pages)]
    assert story(read_pdf(tmp_path, pages)).split("\n\n") == paragraphs()


def test_a_chapter_on_each_page_keeps_its_heading_and_last_line(tmp_path):
    pages = [
        [*lines(f"Chapter {number}"), *lines(FULL, FULL, "last.", top=TOP - 30), *lines("He wept.", top=400)]
        for number in range(1, 6)
    ]
    text = read_pdf(tmp_path, pages).text
    assert text.count("Chapter") == text.count("He wept.") == 5


@pytest.mark.parametrize("note_size", [8, SIZE])
def test_footnotes_and_their_marks_are_not_story(tmp_path, note_size):
    mark = [
        ("They wed in May.", LEFT, 500, SIZE),
        ("12", LEFT + 96, 504, 6),
        (" It rained.", LEFT + 104, 500, SIZE),
    ]
    note = lines("12 The editor thinks that she died of", "grief.", top=100, size=note_size)
    document = read_pdf(tmp_path, [[*lines(FULL, FULL, FULL, "last."), *mark, *note], lines(LAST_LINE)])
    assert story(document).endswith(f"They wed in May. It rained.\n\n{LAST_LINE}")
    assert "died of" in document.text[document.story[1] :]


def test_an_ending_in_small_print_is_story(tmp_path):
    verse = lines("Here lies Orla Vey,", "Who waited for the boats.", top=480, size=8)
    assert story(read_pdf(tmp_path, [lines(FULL, FULL, FULL, "last.") + verse])).endswith("for the boats.")


def test_divided_words_are_joined_and_compounds_are_not(tmp_path):
    broken = [f"{FULL[:-9]} {start}-" for start in ("har", "bro", "grey", "desti", "North")]
    starts = ["The harbour", "bour", "ther", "haired", "nation"]
    page = lines(*(f"{start} {line}" for start, line in zip(starts, broken, strict=True)), "Sea at last.")
    text = read_pdf(tmp_path, [page]).text
    assert all(
        f" {word} " in text for word in ("harbour", "brother", "grey-haired", "destination", "North-Sea")
    )


def test_an_initial_belongs_to_its_word(tmp_path):
    page = [("O", LEFT, TOP - LEADING, 28), (f"nce {FULL[8:]}", LEFT + 20, TOP, SIZE)]
    page += [(FULL[4:], LEFT + 20, TOP - LEADING, SIZE), *lines(FULL, "last.", top=TOP - 2 * LEADING)]
    text = read_pdf(tmp_path, [page]).text
    assert text.startswith("Once waited") and "\n" not in text


@pytest.mark.parametrize(
    "pages", [[PICTURE] * 3, [lines(FULL, FULL, FULL), PICTURE, PICTURE + b" BT /F 9 Tf (A stamp) Tj ET"]]
)
def test_pictures_need_ocr(tmp_path, pages):
    with pytest.raises(Problem, match="OCR"):
        read_pdf(tmp_path, pages)


def test_a_picture_among_pages_of_text_does_no_harm(tmp_path):
    assert story(read_pdf(tmp_path, [PICTURE, *printed(paragraphs())])).endswith(LAST_LINE)


def test_a_layer_without_letters_needs_ocr(tmp_path):
    with pytest.raises(Problem, match="OCR"):
        read_pdf(tmp_path, [lines("!#$% &'()* +,-./ 0123 #$%", "&'()* +,-./ !#$")])


def test_a_password_is_named(tmp_path):
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>/Root" % (b"11" * 32, b"22" * 32)
    with pytest.raises(Problem, match="password"):
        read(tmp_path, pdf(printed([PARAGRAPH])).replace(b"/Root", lock), "novel.pdf")


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(Problem, match="10,000 pages"):
        read(tmp_path, pdf([b""] * 10_001, packed=False), "novel.pdf")
    monkeypatch.setattr(reader, "LARGEST_FILE", 1_000_000)
    with pytest.raises(Problem, match="unpacks to more than the limit"):
        read_pdf(tmp_path, [b" " * 600_000] * 2)


@pytest.mark.parametrize("note_size", [8, SIZE])
def test_a_note_that_runs_on_to_the_next_page(tmp_path, note_size):
    text = [*lines(FULL, FULL, FULL, "last."), ("1", LEFT + 30, TOP - 3 * LEADING + 4, 6)]
    first = [*text, *lines("1 The editor thinks that", top=60, size=note_size)]
    second = [*lines(FULL, "last.", LAST_LINE), *lines("she died of grief.", top=60, size=note_size)]
    document = read_pdf(tmp_path, [first, second])
    assert story(document).endswith(LAST_LINE) and "editor" not in story(document)


def test_what_lies_beyond_the_page_is_not_read(tmp_path):
    assert read_pdf(tmp_path, [lines("Proof of 3 May", top=700) + lines(LAST_LINE)]).text == LAST_LINE


def test_a_page_number_that_follows_on_from_the_last_line(tmp_path):
    pages = [[*lines(FULL, "and he went home.", top=70), (str(n), 400, 40, SIZE)] for n in (1, 2, 3)]
    assert read_pdf(tmp_path, pages).text.split() == f"{FULL} and he went home.".split() * 3
