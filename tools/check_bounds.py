"""Show what the story bounds cut from real novels, and how often bounds and metadata are right.

Usage: python -m tools.check_bounds DATA [--all]

DATA holds novels/en and novels/de, and beside each a table (en.csv, de.csv) with the columns file, author,
title, year, language and after_the_end.
"""

import argparse
import csv
import re
import time
import unicodedata
from collections import Counter
from pathlib import Path

from engine.readers.document import Document
from engine.readers.novel import read_novel
from engine.readers.tei import read_tei

_BACK_MATTER = re.compile("note|advertisement|appendix|transcriber|imprint")


def _words(text: object) -> set[str]:
    return set(re.findall(r"\w{3,}", unicodedata.normalize("NFKD", str(text)).casefold()))


def _body_end(path: Path, document: Document) -> int:
    """The table speaks of a TEI file's body, so its back matter does not count as cut."""
    if path.suffix != ".xml":
        return len(document.text)
    return read_tei(path.read_bytes()).story[1]


def _check_metadata(row: dict[str, str], document: Document, counts: Counter[str]) -> None:
    found = document.metadata
    title, stated_title = _words(found["title"]), _words(row["title"])
    verdicts = {
        "author": bool(_words(row["author"].split(",")[0]) & _words(found.get("author"))),
        "title": title <= stated_title or stated_title <= title,
        "year": str(found.get("year")) == row["year"],
        "language": found["language"] == row["language"],
    }
    for key, agrees in verdicts.items():
        counts[f"{key} {'missing' if key not in found else 'agrees' if agrees else 'differs'}"] += 1
        if key in found and not agrees:
            print(f"{row['file']}: {key} {found[key]!r}, table has {row[key]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--all", action="store_true", help="also show the files from which nothing is cut")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for table in sorted((arguments.data / "novels").glob("*.csv")):
        seconds = 0.0
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            path = table.with_suffix("") / row["file"]
            began = time.process_time()
            document = read_novel(path)
            seconds += time.process_time() - began
            end = document.story[1]
            cut = document.text[end : _body_end(path, document)].split()
            after = row["after_the_end"]
            kind = "clean" if after == "clean" else "back matter" if _BACK_MATTER.search(after) else "other"
            counts[f"{kind}, {'cut' if cut else 'not cut'}"] += 1
            counts["with chapters"] += len(document.chapters) > 1
            if cut or kind != "clean" or arguments.all:
                print(f"{row['file']} ({after}): {len(cut)} words cut")
                print(f"    {document.text[max(0, end - 70) : end]!r} | {' '.join(cut)[:90]!r}")
            _check_metadata(row, document, counts)
        print(f"{table.stem}: read in {seconds:.1f} s of CPU time")
    for name, count in sorted(counts.items()):
        print(f"{count:4} {name}")


if __name__ == "__main__":
    main()
