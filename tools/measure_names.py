"""Measure name detection and the checks against the gold data.

Usage: python -m tools.measure_names DATA [found] [reviewed] [german] [speed] [--only held-out|development]

found     precision, recall and F1 on LitBank; the person weights are refitted in ten folds of novels
reviewed  B-cubed F1 on PDNC, as proposed and after 25 checks a novel, answered from the gold data
german    precision, recall, F1 and B-cubed F1 on DROC
speed     CPU seconds for 100,000 words

Nothing is fitted to PDNC or DROC.
"""

import argparse
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean, median

import numpy as np

from engine.characters.detection import find_characters, propose
from engine.characters.detection.model import model
from engine.characters.detection.words import Words
from engine.characters.model import Mentions, Proposals
from engine.project import Project
from engine.readers.novel import read_novel
from tools.names_gold import HELD_OUT, GoldNovel, gold_novels, pair_mentions
from tools.names_review import Answerer
from tools.train_names import fit_person, litbank_rows

FOLDS = 10
CHECKS = 25


def found(golds: list[GoldNovel]) -> None:
    samples = [gold for gold in golds if gold.sample]
    rows = [litbank_rows(gold, model("en")) for gold in samples]
    casts = []
    for number, gold in enumerate(samples):
        person = fit_person([row for other, row in enumerate(rows) if (other - number) % FOLDS])
        casts.append(
            (gold, propose(Words(gold.text, [gold.story], "en"), replace(model("en"), person=person)))
        )
    print(f"English, {len(samples)} samples, {_found(casts)}")


def _found(casts: list[tuple[GoldNovel, Proposals]]) -> str:
    counts = []
    for gold, cast in casts:
        paired, (start, end) = pair_mentions(gold.mentions, cast), gold.sample or (0, 0)
        inside = np.flatnonzero((cast.starts >= start) & (cast.starts < end)).tolist()
        counts.append((len(paired), len({*inside, *paired.values()}), len(gold.mentions)))
    right, proposed, wanted = np.sum(counts, axis=0)
    figures = f"precision {right / proposed:.3f}, recall {right / wanted:.3f}"
    return f"found: {figures}, F1 {2 * right / (proposed + wanted):.3f}"


def b_cubed(gold: GoldNovel, cast: Proposals | Mentions) -> float:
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


def reviewed(golds: list[GoldNovel]) -> None:
    """The estimate is set beside the share of the gold mentions that are with the wrong character."""
    scores = []
    for gold in (gold for gold in golds if not gold.sample):
        with (
            tempfile.TemporaryDirectory() as scratch,
            Project(Path(scratch) / "p.everafter", create=True) as project,
        ):
            project.people.introduce("Answerer")
            [novel] = project.novels.add([gold.path]).added
            project.cast.find()
            before = _standing(project, novel, gold)
            asked = len(list(islice(Answerer(project, novel, gold).answers(), CHECKS)))
            scores.append([before, _standing(project, novel, gold)])
        print(f"  {gold.name}: {before[0]:.3f}, after {asked} checks {scores[-1][1][0]:.3f}")
    for when, (grouped, estimated, wrong) in zip(
        ("as proposed", "reviewed"), np.mean(scores, axis=0), strict=True
    ):
        print(f"grouped {when}: {grouped:.3f}; wrong mentions {wrong:.1%}, estimated at {estimated:.1%}")


def _standing(project: Project, novel: int, gold: GoldNovel) -> tuple[float, float, float]:
    mentions, outlook = project.cast.of(novel).mentions, project.cast.review.outlook(novel)
    paired = pair_mentions(gold.mentions, mentions)
    both = Counter((gold.mentions[theirs][2], int(mentions.owners[ours])) for theirs, ours in paired.items())
    right, taken = 0, set[object]()
    for pair, count in both.most_common():
        if taken.isdisjoint(pair):
            right += count
            taken.update(pair)
    return b_cubed(gold, mentions), outlook.wrong / outlook.names, 1 - right / len(paired)


def german(golds: list[GoldNovel]) -> None:
    samples = [(gold, find_characters(gold.text, [gold.story], "de")) for gold in golds if gold.sample]
    grouped = mean(b_cubed(gold, cast) for gold, cast in samples if gold.mentions)
    print(f"German, {len(samples)} fragments, {_found(samples)}; grouped {grouped:.3f}")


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
    parser.add_argument("measures", nargs="*", default=["found", "reviewed", "german", "speed"])
    parser.add_argument("--only", choices=["held-out", "development"])
    options = parser.parse_args()

    def chosen(language: str) -> list[GoldNovel]:
        parts = {"held-out": [True], "development": [False], None: [True, False]}[options.only]
        return [
            gold for gold in gold_novels(options.data, language) if gold.name.startswith(HELD_OUT) in parts
        ]

    if "found" in options.measures:
        found(list(gold_novels(options.data)))
    if "reviewed" in options.measures:
        reviewed(chosen("en"))
    if "german" in options.measures:
        german(chosen("de"))
    if "speed" in options.measures:
        speed(options.data)


if __name__ == "__main__":
    main()
