"""Read the gold character mentions of DATA/names (LitBank and PDNC) and DATA/names-de (DROC)."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.characters.model import Mentions, Proposals
from engine.readers.novel import read_novel
from engine.text.tokens import code_points

Mention = tuple[int, int, str]
# The texts that stayed unread while the German rules and the checks were made, by the start of their names.
_GERMAN = (
    "alex",
    "bahr",
    "blei",
    "chri",
    "ehrm",
    "fran",
    "jani",
    "lewa",
    "mein",
    "otto",
    "scho",
    "vern",
    "zola",
)
HELD_OUT = ("HardTimes", "OliverTwist", "AnneOf", "TheManWho", *(f"droc_{author}" for author in _GERMAN))


@dataclass(frozen=True)
class GoldNovel:
    """`sample` is the range in which every name is marked. A mention that is not found is at -1."""

    name: str
    path: Path
    text: str
    story: tuple[int, int]
    mentions: list[Mention]
    sample: tuple[int, int] | None


def gold_novels(data: Path, language: str = "en") -> Iterator[GoldNovel]:
    folder = data / ("names" if language == "en" else f"names-{language}")
    for line in (folder / "gold.jsonl").read_text("utf-8").splitlines():
        gold = json.loads(line)
        path = folder / "texts" / f"{gold['novel']}.txt"
        novel = read_novel(path, language)
        edges = _locate(novel.text, gold.get("sample", []))
        sample = (edges[0][0], edges[1][1]) if edges else None
        mentions = _locate(novel.text, gold["mentions"])
        yield GoldNovel(gold["novel"], path, novel.text, novel.story, mentions, sample)


def _locate(text: str, gold: list[dict[str, str]]) -> list[Mention]:
    """The gold data gives each mention by its ASCII letters and those before it."""
    lower = code_points(text) | 32
    places = np.flatnonzero((lower >= ord("a")) & (lower <= ord("z")))
    letters = lower[places].astype(np.uint8).tobytes().decode("ascii")
    mentions, cursor = [], 0
    for mention in gold:
        at = letters.find(mention["before"] + mention["name"], cursor)
        if at < 0:
            mentions.append((-1, -1, mention["character"]))
            continue
        cursor, first = at, at + len(mention["before"])
        last = first + len(mention["name"]) - 1
        mentions.append((int(places[first]), int(places[last]) + 1, mention["character"]))
    return mentions


def pair_mentions(gold: list[Mention], cast: Proposals | Mentions) -> dict[int, int]:
    """Pairs gold mentions, shortest first, with overlapping proposed ones, one to one, by index."""
    pairs: dict[int, int] = {}
    taken = set()
    for number, (start, end, _) in sorted(enumerate(gold), key=lambda item: item[1][1] - item[1][0]):
        overlapping = range(np.searchsorted(cast.ends, start, "right"), np.searchsorted(cast.starts, end))
        if free := [mention for mention in overlapping if mention not in taken]:
            pairs[number] = free[-1]
            taken.add(free[-1])
    return pairs
