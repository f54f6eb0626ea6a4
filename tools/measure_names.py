"""Measure name detection and the review's questions against the gold data.

Usage: python -m tools.measure_names DATA [found] [grouped] [reviewed] [german] [speed]

found     precision, recall and F1 on LitBank; the person weights are refitted in ten folds of novels
grouped   B-cubed F1 on PDNC, to which nothing is fitted
reviewed  the same after 25 questions a novel, answered from the gold data
german    the share of German novels with a protagonist among their three most mentioned characters
speed     CPU seconds for 100,000 words
"""

import argparse
import csv
import re
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import numpy as np

from engine.characters.detection import find_characters, propose
from engine.characters.detection.model import model
from engine.characters.detection.words import Words
from engine.characters.proposals import Proposals
from engine.readers.novel import read_novel
from tools.names_gold import GoldNovel, gold_novels, pair_mentions
from tools.names_review import reviewed
from tools.train_names import fit_person, litbank_rows

FOLDS = 10
QUESTIONS = 25


def found(golds: list[GoldNovel]) -> None:
    samples = [gold for gold in golds if gold.sample]
    rows = [litbank_rows(gold, model("en")) for gold in samples]
    counts = np.zeros((len(samples), 3), int)
    for number, gold in enumerate(samples):
        person = fit_person([row for other, row in enumerate(rows) if (other - number) % FOLDS])
        cast = propose(Words(gold.text, [gold.story], "en"), replace(model("en"), person=person))
        paired, (start, end) = pair_mentions(gold.mentions, cast), gold.sample or (0, 0)
        inside = np.flatnonzero((cast.starts >= start) & (cast.starts < end)).tolist()
        counts[number] = len(paired), len({*inside, *paired.values()}), len(gold.mentions)
    right, proposed, wanted = counts.sum(0)
    figures = f"precision {right / proposed:.3f}, recall {right / wanted:.3f}"
    print(f"found: {figures}, F1 {2 * right / (proposed + wanted):.3f}")


def b_cubed(gold: GoldNovel, cast: Proposals) -> float:
    """A gold mention that the cast lacks counts as a character of its own."""
    paired = pair_mentions(gold.mentions, cast)
    pairs = [
        (who, cast.owners[paired[n]] if n in paired else -1 - n)
        for n, (_, _, who) in enumerate(gold.mentions)
    ]
    both, golds, ours = Counter(pairs), Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    precision = mean(both[pair] / ours[pair[1]] for pair in pairs)
    recall = mean(both[pair] / golds[pair[0]] for pair in pairs)
    return 2 * precision * recall / (precision + recall)


def grouped(golds: list[GoldNovel], questions: int) -> None:
    novels, scores = [gold for gold in golds if not gold.sample], []
    for gold in novels:
        cast = find_characters(gold.text, [gold.story], "en")
        scores.append(b_cubed(gold, reviewed(gold, cast, questions)))
    each = ", ".join(f"{gold.name} {score:.3f}" for gold, score in zip(novels, scores, strict=True))
    print(f"grouped after {questions} questions: {mean(scores):.3f} ({each})")


def german(data: Path) -> None:
    with (data / "novels" / "de.csv").open(encoding="utf-8", newline="") as table:
        rows = [row for row in csv.DictReader(table) if row["protagonists"]]
    hits = 0
    for row in rows:
        novel = read_novel(data / "novels" / "de" / row["file"], "de")
        cast = find_characters(novel.text, [novel.story], "de")
        leading = [_words(character.name) for character in cast.characters[:3]]
        for start, end, owner in zip(cast.starts, cast.ends, cast.owners, strict=True):
            if owner < 3:
                leading.append(_words(novel.text[start:end]))
        if any(_words(name) <= alias for name in row["protagonists"].split(";") for alias in leading):
            hits += 1
        else:
            print(f"  {row['file']}: {row['protagonists']}, not {[c.name for c in cast.characters[:3]]}")
    print(f"german: {hits} of {len(rows)}")


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def speed(data: Path) -> None:
    for code in ("en", "de"):
        find_characters("", [], code)
        seconds = []
        for path in sorted((data / "novels" / code).iterdir())[::8]:
            novel = read_novel(path, code)
            began = time.process_time()
            find_characters(novel.text, [novel.story], code)
            seconds.append((time.process_time() - began) * 100_000 / len(novel.text.split()))
        print(f"speed, {code}: median {median(seconds):.2f} s, most {max(seconds):.2f} s of {len(seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", default=["found", "grouped", "reviewed", "german", "speed"])
    options = parser.parse_args()
    golds = list(gold_novels(options.data)) if {*options.measures} - {"german", "speed"} else []
    if "found" in options.measures:
        found(golds)
    if "grouped" in options.measures:
        grouped(golds, 0)
    if "reviewed" in options.measures:
        grouped(golds, QUESTIONS)
    if "german" in options.measures:
        german(options.data)
    if "speed" in options.measures:
        speed(options.data)


if __name__ == "__main__":
    main()
