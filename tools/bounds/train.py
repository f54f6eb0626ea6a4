"""Fit resources/bounds-model.json, and score the method by cross-validation over authors.

Usage: python -m tools.bounds.train DATA [--without TABLE] [--no-scores]

DATA holds bounds/texts with bounds/bounds.csv, and novels/en and novels/de with a table each.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

from engine.readers.bounds import other_place, place_of
from engine.readers.bounds_model import MODEL_FILE, BoundsModel
from engine.readers.document import Document
from engine.readers.edges import SIDES, Side, edge_of, numbered
from engine.readers.story import Book, with_story
from tools.bounds.books import FOLDS, Labelled, labelled_books
from tools.bounds.fitting import Example, Paragraphs, contest, fit_network
from tools.bounds.imitations import Imitator, Parts

_IMITATIONS = {"start": 9, "end": 13}  # of each book
_WEIGHT_OF_REAL = 3


def example_of(book: Book, side: Side, bound: int, source: Labelled, is_real: bool) -> Example | None:
    """None where the bound lies beyond what the model looks at."""
    chapters = numbered(book.chapters, book.start, book.end)
    if (edge := edge_of(book.text, book.start, book.end, chapters, side)) is None:
        return None
    row = int(
        np.searchsorted(edge.ends, bound, "right")
        if side == "start"
        else np.searchsorted(edge.starts, bound) - 1
    )
    if not 0 <= row < len(edge.starts):
        return None
    near = range(max(row - 20, 0), min(row + 21, len(edge.starts)))
    found = np.full(len(edge.starts), -1)
    found[near] = [place_of(book.text, edge, each, chapters) for each in near]
    is_right = found == found[row]
    if side == "start" and not any(at == found[row] for at, _ in chapters):
        # Without a chapter's number, it is open which short lines are the story's heading.
        titles = np.logical_and.accumulate(edge.column("title")[row:] > 0).sum()
        is_right |= (
            (found >= found[row] - 60)
            & (found <= edge.starts[min(row + titles, len(found) - 1)])
            & (found >= 0)
        )
    is_matter = edge.ends <= found[row] if side == "start" else edge.starts >= found[row]
    return Example(edge, is_matter, is_right, source.file, source.fold, is_real)


def examples_of(books: list[Labelled]) -> list[Example]:
    parts, examples = [Parts.of(book) for book in books], []
    for number, own in enumerate(parts):
        book = own.book
        others = [
            each for each in parts if (each.book.fold, each.book.language) == (book.fold, book.language)
        ]
        # Without its markup's bounds, a TEI file is a plain text whose front and back matter are known.
        text = book.document.text
        whole = Book.of(
            Document(text, (0, len(text)), book.document.chapters) if book.is_tei else book.document
        )
        for side in SIDES:
            if (bound := getattr(book, side)) is None:
                continue
            examples.append(example_of(whole, side, bound, book, is_real=True))
            for turn in range(_IMITATIONS[side]):
                text, bound = Imitator(
                    own, others, side, seed=number * 100 + turn * 2 + (side == "end")
                ).book()
                examples.append(
                    example_of(Book.of(Document(text, (0, len(text)))), side, bound, book, is_real=False)
                )
    return [example for example in examples if example]


def models_of(examples: list[Example], folds: list[int | None]) -> dict[int | None, BoundsModel]:
    """For each fold, a model fitted without it. The networks learn from odds as unsure as a new book's."""
    paragraphs, chance = Paragraphs.of(examples), np.random.default_rng(0)
    regressions = {fold: paragraphs.fit(fold) for fold in [*range(FOLDS), None]}
    models = {fold: BoundsModel(regressions[fold], {}) for fold in folds}
    for side in SIDES:
        own = [example for example in examples if example.edge.side == side]
        contests = [contest(example, regressions[example.fold], chance) for example in own]
        features, marks = (np.stack(column) for column in zip(*contests, strict=True))
        weights = np.array([_WEIGHT_OF_REAL if example.is_real else 1 for example in own], np.float32)
        for fold, model in models.items():
            used = np.array([example.fold != fold for example in own])
            model.networks[side] = fit_network(features[used], marks[used], weights[used], members=3)
    return models


def print_scores(books: list[Labelled], models: dict[int | None, BoundsModel]) -> None:
    counts: Counter[str] = Counter()
    for book in books:
        found = with_story(book.document, book.is_tei, models[book.fold])
        for side, at in zip(SIDES, found.story, strict=True):
            if verdict := book.verdict(side, at):
                is_doubted = other_place(found.places[side], at, side) is not None
                counts[f"{book.collection}, {side}: {verdict}{', in doubt' * is_doubted}"] += 1
                if verdict != "right":
                    before, after = found.text[max(at - 60, 0) : at], found.text[at : at + 60]
                    print(f"{book.file}, {side}: {verdict}. {before!r} | {after!r}")
    for name, count in sorted(counts.items()):
        print(f"{count:4} {name}")


def save(model: BoundsModel) -> None:
    def plain(numbers: np.ndarray, digits: int = 3) -> list[object]:
        return numbers.astype(float).round(digits).tolist()

    paragraphs = model.paragraphs
    data = {
        "words": dict(zip(paragraphs.rows, plain(paragraphs.word_weights[1:], 2), strict=True)),
        "weights": plain(paragraphs.weights),
        "bias": round(paragraphs.bias, 3),
        "networks": {
            side: [plain(net.hidden), plain(net.biases), plain(net.output)]
            for side, net in model.networks.items()
        },
    }
    MODEL_FILE.write_text(json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--without", type=Path, help="a table that names files to leave out")
    parser.add_argument("--no-scores", action="store_true", help="skip the cross-validation")
    arguments = parser.parse_args()
    left_out = arguments.without.read_text("utf-8") if arguments.without else ""
    books = [book for book in labelled_books(arguments.data) if f"\n{book.file}," not in left_out]
    models = models_of(examples_of(books), [None] if arguments.no_scores else [None, *range(FOLDS)])
    save(models[None])
    if not arguments.no_scores:
        print_scores(books, models)


if __name__ == "__main__":
    main()
