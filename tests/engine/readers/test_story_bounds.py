import random
import textwrap

import pytest

from engine.readers.bounds import safest
from engine.resources import RESOURCES
from tests.engine.readers.novel_samples import ABSATZ, LAST_LINE, PARAGRAPH, novel, prose, read, story

CONTENTS = "CONTENTS\n\nCHAPTER I\nCHAPTER II\nCHAPTER III"
PRICES = "SALT. A Novel. Crown 8vo, cloth, 6s. net.\n\nSMOKE. Third Edition. Crown 8vo, 3s. 6d."
BACK_MATTER = [
    "FOOTNOTES:\n\n[1] A kind of boat.\n\n[2] A kind of gull.",
    "Fußnoten\n    1 Ein Boot.\n    2 Eine Möwe.\n    3 Ein Netz.",
    "[Footnote 1: A kind of\nboat.]\n\n[Footnote 2: A kind of gull.]",
    "Transcriber's Notes:\n\nSpelling has been kept as printed.",
    "[Transcriber’s note: one page was missing.]",
    "+----------------------+\n| Transcriber's Note:  |\n| Spelling was kept.   |\n+----------------------+",
    "Anmerkungen zur Transkription:\n\nDie Schreibweise wurde beibehalten.",
    f"APPENDIX.\n\nLETTER I.\n\n{prose(2)}\n\nLETTER II.\n\n{prose(2)}",
    "NOTES\n\nThe harbour was rebuilt in later years.",
    CONTENTS,
    f"BY THE SAME AUTHOR\n\n{PRICES}",
    "BY THE SAME AUTHOR\n\nSalt\nThe Smoke of the Town",
    "Im gleichen Verlag erschien:\n\nSalz. Roman. 3. Auflage. Geheftet 4 Mark.",
    "Printed by Kamm and Sons, Leith.",
    "Druck von Anton Kamm in Leipzig.",
    "[End of Salt, by Orla Vey]",
    "NOTES ON THE HISTORY.\n\nI.\n\nTHE PIER.\n\nThe pier was swept away in 1799, when nine men perished.",
    "*   *   *\n\nMore to Come!\n\nReaders who liked this book will find a list of others on the cover.\n\n"
    "SEA TALES BY A. KAMM\n\nTHE WRECK\n\nTHE LOST OAR",
    "A. Kamm, Salt Court, Holborn.",
    "ABOUT THE AUTHOR\n\nAnn Kamm was born in Leith in 1850. She wrote eleven novels, and died in 1921.",
    f"*   *   *\n\nNOTES\n\n1. A boat.\n\nNEW NOVELS\n\n{PRICES}\n\nTranscriber's note: none.",
]
STORY = [
    f"EPILOGUE\n\n{prose(2)}",
    f"THE END\n\nPOSTSCRIPT\n\n{prose(2)}",
    f"THE END\n\n{prose(4)}",
    f"CHAPTER IV\n\nTHE END\n\n{prose(2)}",
    f"CHAPTER IV\n\nAPPENDIX\n\n{prose(2)}",
    f"FOOTNOTES:\n\n[1] A boat.\n\nCHAPTER IV\n\n{prose(2)}",
    f"[Footnote 1: A boat.]\n\n{prose(1)}",
    f"[Transcriber's note: a line is missing here.]\n\n{prose(2)}",
    f"ADVERTISEMENT.\n\nLost, a grey cat.\n\n{prose(2)}",
    "Books of hers lay on the table,\nand nobody ever read them.",
    "Printed in gold, her name stood over the door at last.",
    "Notes\nof the old song came over the water, and Orla stood still to hear them.",
    "Notes\nTam had written her lay on the table, and she burnt them one by one.",
    "The tide is out, the boats are in,\nThe gulls have gone to sea;\n"
    "And all that was, and might have been,\nIs all the same to me.",
    "Your loving sister,\n\nORLA.",
    "She went to the printers, and Tam went with her.",
    "Leith, 1897",
]


@pytest.mark.parametrize("end_mark", ["", "\n\nTHE END."])
@pytest.mark.parametrize("back", BACK_MATTER, ids=lambda text: text[:20])
def test_back_matter_is_left_out(tmp_path, back, end_mark):
    document = read(tmp_path, f"{novel()}{end_mark}\n\n\n{back}\n")
    assert story(document) == novel() + end_mark
    assert len(document.chapters) == 3


def test_a_list_of_titles_after_the_end_mark_is_left_out(tmp_path):
    titles = "The Salt Girls at the Harbour\n" * 6
    assert story(read(tmp_path, f"{novel()}\n\nTHE END\n\n{titles}")).endswith("THE END")


@pytest.mark.parametrize("ending", STORY, ids=lambda text: text[:20])
def test_story_is_never_cut(tmp_path, ending):
    text = f"{novel()}\n\n\n{ending}"
    assert story(read(tmp_path, text)) == text


@pytest.mark.parametrize(
    "ending", ["Er spürte den Druck von Orlas Hand.", "Werke von Goethe standen noch lange auf ihrem Tisch."]
)
def test_a_german_story_is_never_cut(tmp_path, ending):
    text = f"{novel(paragraph=ABSATZ).removesuffix(LAST_LINE)}{ending}"
    assert story(read(tmp_path, text)) == text


@pytest.mark.parametrize(
    "file", sorted((RESOURCES / "sample" / "stories").iterdir()), ids=lambda file: file.stem
)
def test_a_story_keeps_its_end_wherever_it_stops_and_however_it_is_set(tmp_path, file):
    chance, paragraphs = random.Random(file.name), file.read_text("utf-8").strip().split("\n\n")
    for stop in chance.sample(range(len(paragraphs) // 2, len(paragraphs) - 6), 2):  # some end in back matter
        width, gap = chance.choice([(60, "\n\n"), (72, "\n\n"), (9999, "\n\n"), (9999, "\n")])
        kept = [each for each in paragraphs[:stop] if each is not paragraphs[stop - 1] or each[-1] in '.!?"”']
        text = gap.join(textwrap.fill(each, width, break_on_hyphens=False) for each in kept)
        assert read(tmp_path, text).story[1] == len(text)
        assert read(tmp_path, f"{text}{gap}THE END{gap}{PRICES}").story[1] == len(f"{text}{gap}THE END")


@pytest.mark.parametrize(
    "names",
    [("", ""), ("***This file should be named salt10.txt***", "*This file should be named salt.zip*")],
)
def test_small_print_at_the_end_is_never_story(tmp_path, names):
    small_print = f"***START**THE SMALL PRINT!**START***\n{prose(60)}\n\n*END THE SMALL PRINT! Ver.1*END*"
    text = f"The Project Gutenberg Etext of Salt\n\n{names[0]}\n\n{novel()}\n\n{names[1]}\n\n{small_print}\n"
    assert story(read(tmp_path, text)) == novel()


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            "*** START OF THE PROJECT GUTENBERG EBOOK SALT ***",
            "*** END OF THE PROJECT GUTENBERG EBOOK SALT ***",
        ),
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK SALT\nAND SMOKE***\n\nProduced by volunteers",
            "End of Project Gutenberg's Salt\n\n***END OF THIS PROJECT GUTENBERG EBOOK SALT***",
        ),
        (
            "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*",
            "End of the Project Gutenberg Etext",
        ),
        ("*SMALL PRINT! Ver.04.29.93 FOR COPYRIGHT PROTECTED ETEXTS*END*", "End of Project Gutenberg Etext"),
        (
            "To contact Project Gutenberg of Australia go to its site",
            "This site is full of FREE ebooks - Project Gutenberg Australia",
        ),
    ],
)
@pytest.mark.parametrize("body", [novel(), PARAGRAPH], ids=["chapters", "short"])
def test_gutenberg_markers(tmp_path, header, footer, body):
    banner = "The Project Gutenberg Etext of Salt, by Orla Vey\n\nRelease Date: May, 1995"
    document = read(tmp_path, f"{banner}\n\n{header}\n\n{body}\n\n{footer}\n\n{prose(3)}")
    assert story(document) == body
    assert (document.metadata["title"], document.metadata["author"]) == ("Salt", "Orla Vey")
    assert "year" not in document.metadata


def test_the_newest_gutenberg_headers(tmp_path):
    marker = "*** START OF THE PROJECT GUTENBERG EBOOK 7 ***"
    bare = read(tmp_path, f"{marker}\n\nSALT\n\nby Orla Vey\n\n{novel()}", "7-0.txt").metadata
    assert (bare["title"], bare["author"], bare["source"]) == ("Salt", "Orla Vey", "Project Gutenberg #7")
    dated = f"Release date: May 1, 2008\n\nOriginal publication: Leith: Kamm, 1897\n\n{marker}\n\n{novel()}"
    assert read(tmp_path, dated).metadata["year"] == 1897
    assert read(tmp_path, dated, "Vey_Salt_1880.txt").metadata["year"] == 1880


FRONT_MATTER = [
    "SALT\n\nby Orla Vey",
    CONTENTS,
    f"{CONTENTS}\nEpilogue",
    "CONTENTS\n\nSALT\nSMOKE\nASHES",
    f"{CONTENTS}\n\nPREFACE\n\nI wrote this tale for my nieces, and never hoped for other readers.",
    "A Sketch of the Writer's Life\n\nShe was the daughter of a curate, and died before her book was out.",
    "Note: This book can also be had with its pictures, as a web page.\n\nSALT\n\nby\n\nANN KAMM",
    "SALT.\n\nIN TWO VOLUMES.\n\nVOL. I.\n\nLEITH:\nPRINTED FOR A. KAMM.\n\n1816.",
]


@pytest.mark.parametrize("front", FRONT_MATTER, ids=lambda text: text[-20:])
def test_front_matter_is_left_out(tmp_path, front):
    assert story(read(tmp_path, f"{front}\n\n\n{novel()}")) == novel()


@pytest.mark.parametrize("opening", [prose(2), f"PROLOGUE\n\n{prose(2)}"], ids=["untitled", "prologue"])
def test_story_before_the_first_chapter_is_kept(tmp_path, opening):
    assert story(read(tmp_path, f"{opening}\n\n{novel()}")).startswith(opening)


def test_a_note_before_a_short_story_does_not_swallow_it(tmp_path):
    document = read(tmp_path, f"SALT\n\nTranscriber's note: spelling was kept.\n\n{prose(3)}\n\n{LAST_LINE}")
    assert story(document).endswith(LAST_LINE)


def test_most_is_kept_where_no_place_stands_out():
    places = [(0, 0.1), (2000, 0.2), (4000, 0.25), (6000, 0.25), (8000, 0.2)]
    assert (safest(places, "start"), safest(places, "end")) == (0, 8000)


def test_a_script_without_capitals_is_never_cut(tmp_path):
    chance, signs = random.Random(0), [chr(0x4E00 + number) for number in range(3000)]

    def paragraph():
        clauses = ("".join(chance.choices(signs, k=9)) for _ in range(chance.choice([1, 1, 2, 9, 20])))
        return f"{'，'.join(clauses)}。"

    for _ in range(8):
        text = "\n\n".join(paragraph() for _ in range(300))
        assert story(read(tmp_path, text)) == text
