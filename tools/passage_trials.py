"""The trials that Everafter and ASReview both take. It imports neither, so that each can run it."""

import csv
import hashlib
import json
import math
import random
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

WORDS: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_name("passage_words.toml").read_text("utf-8")
)
PARTS = ("development", "aside", "all")
RECALLS = (0.8, 0.95)


class Tagged(NamedTuple):
    file: str
    text: str
    tags: list[str]


def pool(data: Path, language: str, part: str) -> list[Tagged]:
    """Half of the authors are set aside, by a hash of the name."""
    with (data / "novels" / f"{language}.csv").open(encoding="utf-8", newline="") as table:
        authors = {row["file"]: row["author"] for row in csv.DictReader(table)}
    lines = (data / "questions" / f"passages-{language}.jsonl").read_text("utf-8").split("\n")
    passages = [Tagged(**json.loads(line)) for line in lines if line]
    return [
        each
        for each in passages
        if part in ("all", PARTS[hashlib.sha256(authors[each.file].encode()).digest()[0] % 2])
    ]


def examples(truth: Sequence[bool], seed: int) -> list[int]:
    """One passage with the tag and one without."""
    chance = random.Random(seed)
    return [chance.choice([at for at, has in enumerate(truth) if has == kind]) for kind in (True, False)]


def enough(truth: Sequence[bool], recall: float = RECALLS[-1]) -> int:
    return math.ceil(round(recall * sum(truth), 6))


def reading(order: Sequence[int], truth: Sequence[bool]) -> list[float]:
    """The share of all passages read, examples included, until each of RECALLS is reached."""
    finds = [count for count, passage in enumerate(order, 1) if truth[passage]]
    return [finds[enough(truth, recall) - 1] / len(truth) for recall in RECALLS]
