"""The three sizes: the sample's stories, the real novels, and thousands of texts mixed from those."""

import csv
import itertools
import random
import string
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
SIZES = ("small", "real", "large")
_LARGE, _NOVELS_AN_AUTHOR = 3000, 5
_STRETCHES, _STRETCH, _ENDING = 24, 26_000, 20_000  # about 117,000 words in all
Rows = list[dict[str, str]]


class Corpus(NamedTuple):
    texts: list[Path]
    table: Path  # their details, and labels for some
    author: str  # of a few novels, for the word map


def corpus_of(size: str, data: Path, kept: Path) -> Corpus:
    """What has to be made is made once, in `kept`."""
    sample, novels, table = ROOT / "resources" / "sample", data / "novels", kept / size / "novels.csv"
    if size == "small":
        return Corpus([sample / "stories"], sample / "stories.csv", "Model-written")
    if size == "real":
        if not table.exists():
            rows = _read(novels / "en.csv") + _read(novels / "de.csv")
            _write(table, [row if number % 4 else row | {"label": ""} for number, row in enumerate(rows)])
        return Corpus([novels / "en", novels / "de"], table, "Austen")
    if not table.exists():
        _write(table, _mix(novels / "en", _read(novels / "en.csv"), table.with_name("texts")))
    return Corpus([table.with_name("texts")], table, "MixAaa")


def _mix(novels: Path, sources: Rows, target: Path) -> Rows:
    """Each text is stretches of many novels, then the ending of one. Every third has that ending's label."""
    from engine.readers.novel import read_novel
    from engine.text.paragraphs import flow

    documents = (read_novel(novels / source["file"]) for source in sources)
    stories = [flow(document.text)[slice(*document.story)] for document in documents]
    names = ["".join(letters).capitalize() for letters in itertools.product(string.ascii_lowercase, repeat=3)]
    chance, rows = random.Random(0), []
    target.mkdir(parents=True, exist_ok=True)
    for number in range(_LARGE):
        source, parts = chance.randrange(len(sources)), []
        for story in chance.sample(stories, _STRETCHES):
            start = story.find("\n", chance.randrange(len(story) - _STRETCH))
            parts.append(story[start : start + _STRETCH])
        (target / f"{number}.txt").write_text("\n\n".join([*parts, stories[source][-_ENDING:]]), "utf-8")
        rows.append(
            {
                "file": f"{number}.txt",
                "title": f"{sources[source]['title']} {number}",
                "author": f"Mix{names[number // _NOVELS_AN_AUTHOR]}, Made",
                "year": sources[source]["year"],
                "label": "" if number % 3 else sources[source]["label"],
            }
        )
    return rows


def _read(table: Path) -> Rows:
    with table.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _write(table: Path, rows: Rows) -> None:
    table.parent.mkdir(exist_ok=True)
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
