"""How likely each place near the edge of a book is to be the story's bound.

A logistic regression says how much each paragraph is like front or back matter. A small network then scores
each place by the paragraphs on either side of it. `tools/bounds/train.py` fits both.
"""

import json
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.readers.edges import COLUMNS, Edge, Numbers, Side
from engine.resources import RESOURCES

MODEL_FILE = RESOURCES / "bounds-model.json"
# The networks have met few books, so a place that would cut plain story is all but ruled out.
_VETO, _TINY = 1e-4, 1e-12
_PLAIN_STORY, _PLAIN_HEADING = -2, 3.5  # log odds
_SURE_STORY, _SURE_HEADING = -4.5, 4
# The imitations put more headings such as `NOTES` inside a story than real books do.
_ABOVE_HEADING = 5
_PAGE = 250  # words
_NEARBY = [COLUMNS.index(name) for name in ("words", "capitals", "chapter", "closing", "end_mark", "spaced")]
_POOLED = [COLUMNS.index(name) for name in ("words", "digits", "speech", "names", "strange", "strange_names")]
_COUNTED = [
    COLUMNS.index(name)
    for name in ("chapter", "first_chapter", "second_chapter", "opening", "closing", "end_mark")
]


@dataclass(frozen=True)
class ParagraphModel:
    # Each word's row in `word_weights`: its weight in prose and in a title. Row 0 is for all others.
    rows: dict[str, int]
    word_weights: Numbers
    weights: Numbers
    bias: float

    def judge(self, edge: Edge) -> tuple[Numbers, Numbers]:
        """For each paragraph, the log odds that it is not story, and the part of them that its words give."""
        rows = np.fromiter(map(self.rows.get, edge.vocabulary, repeat(0)), np.intp, len(edge.vocabulary))
        weights = self.word_weights[rows[edge.words], edge.column("title").astype(np.intp)[edge.owners]]
        wording = np.bincount(edge.owners, weights * word_shares(edge))
        return (wording + edge.table @ self.weights + self.bias).astype(np.float32), wording.astype(
            np.float32
        )


@dataclass(frozen=True)
class Network:
    hidden: Numbers
    biases: Numbers
    output: Numbers

    def chances(self, places: Numbers) -> Numbers:
        scores = np.maximum(places @ self.hidden + self.biases, 0) @ self.output
        raised = np.exp(scores - scores.max())
        return raised / raised.sum()


@dataclass(frozen=True)
class BoundsModel:
    paragraphs: ParagraphModel
    networks: dict[Side, Network]

    def chances(self, edge: Edge) -> Numbers:
        """For each paragraph, the chance that it is the story's first or last."""
        odds, wording = self.paragraphs.judge(edge)
        chances = self.networks[edge.side].chances(places(edge, odds, wording))
        if edge.side == "end":
            chances[:-1] *= np.where((_titling(edge, wording)[1:] > 2.5) & (odds[1:] > 3), _ABOVE_HEADING, 1)
        chances = np.where(_cuts_story(edge, odds, wording), chances * _VETO, chances + _TINY)
        return chances / chances.sum()


@cache
def shipped_model() -> BoundsModel:
    data = json.loads(MODEL_FILE.read_text("utf-8"))

    def numbers(values: Any) -> Numbers:
        return np.array(values, np.float32)

    rows = {word: row for row, word in enumerate(data["words"], 1)}
    word_weights = numbers([[0, 0], *data["words"].values()])
    networks = {side: Network(*map(numbers, layers)) for side, layers in data["networks"].items()}
    return BoundsModel(ParagraphModel(rows, word_weights, numbers(data["weights"]), data["bias"]), networks)


def word_shares(edge: Edge) -> NDArray[np.float64]:
    """How much each word counts: a long paragraph is surer than a short one, but not in proportion."""
    lengths = np.bincount(edge.owners)
    return ((1 + 2 * edge.column("title")) * np.sqrt(np.minimum(lengths, 60)) / lengths)[edge.owners]


def _titling(edge: Edge, wording: Numbers) -> Numbers:
    """What a heading's own words say, unless it is the name of a chapter."""
    is_name = np.roll(edge.column("chapter") + edge.column("closing") + edge.column("opening"), 1) > 0
    return np.clip(wording, -6, 8) * edge.column("title") * ~is_name


def _cuts_story(edge: Edge, odds: Numbers, wording: Numbers) -> NDArray[np.bool_]:
    """The places that part a sentence, or cut a chapter or a page of story that no heading disowns."""
    lengths, rows = np.bincount(edge.owners), np.arange(len(odds))
    is_plain_heading = (_titling(edge, wording) > _PLAIN_HEADING) & (lengths <= 4)
    is_chapter = (
        edge.column("chapter") + edge.column("closing") + edge.column("opening") > 0
    ) & ~is_plain_heading
    last_heading, last_chapter = (
        np.maximum.accumulate(np.where(each, rows, -1)) for each in (is_plain_heading, is_chapter)
    )
    story = lengths * (odds < _PLAIN_STORY) * edge.column("has_name") * (last_heading <= last_chapter)
    # Of story that is beyond doubt, one paragraph counts as much as a page.
    is_disowned = (
        np.maximum.accumulate(np.where(_titling(edge, wording) > _SURE_HEADING, rows, -1)) >= last_heading
    )
    story = story + (_PAGE + 1) * (odds < _SURE_STORY) * (lengths > 10) * ~(
        is_disowned & (last_heading > last_chapter)
    )
    goes_on = (edge.column("opens_lower") > 0) & (lengths > 10) & (odds < 2)
    # A word such as `Notes` that wrapping has left alone on a paragraph's first line is no heading.
    is_marked = edge.column("opens_digit") + edge.column("opens_bracket") > 0
    runs_on = (edge.column("close_up") > 0) & (lengths > 8) & (odds < 0) & ~is_marked
    is_bare = (edge.column("closes_comma") + edge.column("closes_stop") == 0) & (
        edge.column("capitals") < 0.5
    )
    goes_on[:-1] |= (is_bare & (lengths <= 3))[:-1] & runs_on[1:]
    if edge.side == "start":
        # Front matter has at least one paragraph that looks like it.
        is_all_story = np.maximum.accumulate(np.append([-np.inf], odds[:-1])) < 0
        return (np.cumsum(story) - story > _PAGE) | (is_all_story & (np.cumsum(story) > story))
    is_later_chapter = is_chapter & (edge.column("first_chapter") == 0)
    opens_story = is_later_chapter & np.isin(rows, last_chapter[(story > 0) & (rows - last_chapter < 4)])
    has_chapter_below = rows < np.max(rows[opens_story], initial=0)
    return (story.sum() - np.cumsum(story) > _PAGE) | has_chapter_below | np.append(goes_on[1:], False)


def places(edge: Edge, odds: Numbers, wording: Numbers) -> Numbers:
    """For each paragraph, what speaks for and against its being the outermost of the story."""
    outwards = slice(None, None, 1 if edge.side == "end" else -1)
    table, odds = edge.table[outwards], np.clip(odds[outwards], -8, 8)
    lengths = np.bincount(edge.owners)[outwards]
    matter = 1 / (1 + np.exp(-odds))
    count = len(odds)
    after = np.arange(1, count + 1)

    def shifted(values: Numbers, by: int) -> Numbers:
        return np.pad(values, ((3, 3), (0, 0)))[3 + by : 3 + by + count]

    def totals(values: NDArray[Any]) -> NDArray[np.float64]:
        return np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0)])

    titling = _titling(edge, wording)[outwards]
    whole = np.column_stack([table, odds, matter, titling])
    brief = np.column_stack([table[:, _NEARBY], odds, matter, titling])
    parts = [whole, shifted(whole, 1), *(shifted(brief, by) for by in (-2, -1, 2, 3)), after == count]

    words = totals(lengths)
    pooled = totals(np.column_stack([table[:, _POOLED], odds, matter]) * lengths[:, None])
    for reach in (-400, -60, 60, 400, words[-1]):
        far = np.clip(np.searchsorted(words, words[after] + reach) - (reach < 0), 0, count)
        parts.append((pooled[far] - pooled[after]) / (words[far] - words[after] + np.sign(reach))[:, None])

    # What a bound here would leave out: words of story and of matter, and headings.
    sure_story = lengths * (odds < -3)
    sums = totals(np.column_stack([lengths * (1 - matter), lengths * matter, sure_story, table[:, _COUNTED]]))
    parts.append(np.log1p(np.maximum(sums[-1] - sums[after], 0)))
    parts.append(np.log1p(np.minimum(words[after], 500)))
    # How well it would part the two kinds, against the best place.
    parting = totals(-odds * np.sqrt(np.minimum(lengths, 60) / 60))[after]
    parts.append(np.log1p(parting.max() - parting))
    # How far it lies from the nearest heading of each kind, inwards and outwards.
    is_title = table[:, COLUMNS.index("title")] > 0
    for marked in (*(table[:, _COUNTED].T > 0), is_title & (odds > 2), titling > 3):
        since = words[after] - np.maximum.accumulate(np.where(marked, words[after], -np.inf))
        until = np.minimum.accumulate(np.where(marked, words[:-1], np.inf)[::-1])[::-1] - words[:-1]
        parts += [1 / (1 + since / 20), 1 / (1 + since / 1000), 1 / (1 + until / 50)]
    return np.column_stack(parts).astype(np.float32)[outwards]
