"""Time the reading of the novels and of a 400-page PDF, and compare their details with the table's."""

import argparse
import csv
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from engine.readers.document import Document
from engine.readers.novel import read_novel
from engine.text.paragraphs import flow
from engine.text.table_words import plain
from tools.printing import pdf, printed

_PAGES = 400


def _words(text: object) -> set[str]:
    return set(re.findall(r"\w{3,}", plain(str(text))))


def _verdicts(row: dict[str, str], document: Document) -> list[str]:
    found = document.metadata
    title, stated_title = _words(found["title"]), _words(row["title"])
    agreeing = {
        "author": bool(_words(row["author"].split(",")[0]) & _words(found.get("author"))),
        "title": title <= stated_title or stated_title <= title,
        "year": str(found.get("year")) == row["year"],
        "language": found["language"] == row["language"],
    }
    return [
        f"{key} {'missing' if key not in found else 'agrees' if agrees else 'differs'}"
        for key, agrees in agreeing.items()
    ]


def _timed(path: Path) -> tuple[Document, float]:
    began = time.process_time()
    return read_novel(path), time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    counts: Counter[str] = Counter()
    longest = ""
    for table in sorted((parser.parse_args().data / "novels").glob("*.csv")):
        total = 0.0
        for row in csv.DictReader(table.read_text("utf-8").splitlines()):
            document, seconds = _timed(table.with_suffix("") / row["file"])
            total, longest = total + seconds, max(longest, document.text, key=len)
            counts.update(_verdicts(row, document))
        print(f"{table.stem}: read in {total:.1f} s of CPU time")
    for name, count in sorted(counts.items()):
        print(f"{count:4} {name}")
    pages = printed(flow(longest).split("\n"), lines=42)[:_PAGES]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "novel.pdf").write_bytes(pdf(pages))
        document, seconds = _timed(path)
    print(
        f"A PDF of {len(pages)} pages and {len(document.text.split()):,} words: {seconds:.1f} s of CPU time"
    )


if __name__ == "__main__":
    main()
