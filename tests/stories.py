"""Little made-up novels, and a quick way to put one in a project."""

import csv
import re
from pathlib import Path

from engine.readers.document import Document
from engine.transfer.importing import Importer
from engine.transfer.preparing import prepare

_PLAIN = re.findall(
    r"\w+",
    "road house window table morning letter river door field town coat bridge lane wall chair hat hill "
    "gate boat paper shelf stair barn cart mill street corner kitchen roof yard box cup shoe",
)
_GLAD = ["joy", "happiness", "love", "laughter", "delight", "peace", "comfort", "hope"]
_GRIM = ["grief", "death", "sorrow", "despair", "tears", "misery", "anguish", "loss"]


def make_story(chance, happy):
    def paragraph(moods):
        return " ".join(
            f"Then Orla Vey told Tam of {chance.choice(moods)} and {chance.choice(moods)}, "
            f"by the {' '.join(chance.choices(_PLAIN, k=10))}."
            for _ in range(5)
        )

    middle = "\n\n".join(paragraph(_GLAD + _GRIM) for _ in range(6))
    last = "They were married, and lived happily." if happy else "She died alone, and was buried."
    ending = "\n\n".join(paragraph(_GLAD if happy else _GRIM) for _ in range(3))
    return f"CHAPTER I\n\n{middle}\n\nCHAPTER II\n\n{ending} {last}\n"


def write_corpus(folder, chance):
    """Even-numbered novels end happily."""
    (folder / "novels").mkdir()
    rows = [["file", "title", "author", "year", "genre", "label"]]
    for number in range(24):
        file, happy = f"novel{number:02}.txt", number % 2 == 0
        (folder / "novels" / file).write_text(make_story(chance, happy), "utf-8")
        author = f"Writer{'abcdefgh'[number // 3]}, Sample"
        genre, label = ["romance", "sea tale"][number // 12], "happy" if happy else "not happy"
        rows.append([file, f"Novel {number:02}", author, 1800 + 4 * number, genre, label])
    with (folder / "novels.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows(rows)
    return folder


def add_text(project, text, file="story.txt", story=None, **metadata):
    """Import without starting workers. Returns the novel's id."""
    details = {"title": Path(file).stem, "language": "en"} | metadata
    document = Document(text, story or (0, len(text)), (), details)
    prepared = prepare(document, file, project.endings.analyses.analyser())
    return Importer(project).add(prepared, project.path.with_name(file))
