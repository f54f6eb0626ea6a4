"""What each annotator said of each span, and where they disagree.

An edit is one decision with all its spans, so marking thousands is quick. It overrules its maker's earlier
votes on those spans, but not one that they gave in another copy of the project: then both stand.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from secrets import token_hex
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters.kinds import HINT, MENTION, RULING
from engine.characters.model import IN_BULK, SETTLED, WAYS, Span, inside, overlapping
from engine.characters.sections import done_ranges
from engine.library.novel import Novel, Volume
from store.decisions import Decision

if TYPE_CHECKING:
    from engine.project import Project

# The columns of `Votes.rows`.
START, END, ANNOTATOR, KEY, WAY, DETECTED = range(6)
NOBODY = -1


class Vote(NamedTuple):
    annotator: int
    start: int
    end: int
    character: str | None  # a key, or None for “no mention”


class Dispute(NamedTuple):
    start: int
    end: int
    votes: tuple[Vote, ...]


@dataclass(frozen=True, eq=False)
class Votes:
    """One row for each decision. Its KEY is a position in `keys`, or NOBODY."""

    rows: NDArray[np.int64]
    keys: list[str]

    def followed(self, follow: Callable[[str], str]) -> Votes:
        """With each key replaced by that of the character it was merged into."""
        numbers: dict[str, int] = {}
        renumbered = np.array([*(numbers.setdefault(follow(key), len(numbers)) for key in self.keys), NOBODY])
        rows = self.rows.copy()
        rows[:, KEY] = renumbered[rows[:, KEY]]
        return Votes(rows, list(numbers))

    def listed(self, rows: NDArray[np.int64]) -> tuple[Vote, ...]:
        return tuple(
            Vote(who, start, end, None if key == NOBODY else self.keys[key])
            for start, end, who, key, *_ in rows.tolist()
        )

    def touching(self, start: int, end: int) -> tuple[Vote, ...]:
        return self.listed(self.rows[(self.rows[:, START] < end) & (self.rows[:, END] > start)])


def subject(volume: Volume, span: Span) -> str:
    return f"{span[0] - volume.offset}-{span[1] - volume.offset}"


def span_of(volume: Volume, subject: str) -> Span:
    start, end = subject.split("-")
    return volume.offset + int(start), volume.offset + int(end)


def own_votes(project: Project, novel: Novel, annotator: int) -> Votes:
    keys = _Keys()
    rows = np.concatenate([_standing(project, volume, keys.number) for volume in novel.volumes])
    return Votes(rows[rows[:, ANNOTATOR] == annotator], list(keys))


def read_votes(project: Project, novel: Novel, with_rulings: bool = True) -> Votes:
    """A ruling counts as a vote, and puts aside the votes that its maker saw."""
    keys, parts = _Keys(), []
    for volume in novel.volumes:
        rows = _standing(project, volume, keys.number)
        rows = np.concatenate([rows, *_passed_over(project, volume, rows)])
        parts.append(_ruled(project, volume, rows, keys.number) if with_rulings else rows)
    return Votes(np.concatenate(parts), list(keys))


class _Keys(dict[str, int]):
    def number(self, key: str | None) -> int:
        return NOBODY if key is None else self.setdefault(key, len(self))


def _passed_over(project: Project, volume: Volume, rows: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    """Who marks a chapter as done says “no mention” of whatever others marked there, unless they saw it."""
    for (annotator, saw), done in done_ranges(project, volume.id).items():
        unseen = [who.id for who in project.people.all().values() if who.uuid not in saw]
        others = rows[np.isin(rows[:, ANNOTATOR], unseen) & (rows[:, KEY] != NOBODY)]
        others = others[inside(others[:, START] - volume.offset, done)]
        others = others[~overlapping(others[:, START], others[:, END], rows[rows[:, ANNOTATOR] == annotator])]
        others[:, ANNOTATOR:] = (annotator, NOBODY, WAYS.index(IN_BULK), False)
        yield np.unique(others, axis=0)


def _standing(project: Project, volume: Volume, number: Callable[[str | None], int]) -> NDArray[np.int64]:
    edits, places, details, counts = project.decisions.read(MENTION, volume.id), [], [], []
    for order, edit in enumerate(edits):
        for key, detected, spans in edit.value["marks"]:
            places += spans
            details.append((edit.annotator, number(key), WAYS.index(edit.value["how"]), detected, order))
            counts.append(len(spans) // 2)
    starts, lengths = np.array(places, np.int64).reshape(-1, 2).T
    columns = np.repeat(np.array(details, np.int64).reshape(-1, 5), counts, axis=0)
    rows = np.column_stack([volume.offset + starts, volume.offset + starts + lengths, columns])
    rows = rows[np.lexsort([rows[:, ANNOTATOR], _packed(rows)])]
    overruled, seen = np.zeros(len(rows), bool), _seen(edits)
    # Each vote is compared with the later ones by its annotator on its span, which follow it.
    earlier, distance = np.arange(len(rows)), 1
    while len(earlier := earlier[earlier + distance < len(rows)]):
        earlier = earlier[(rows[earlier, :KEY] == rows[earlier + distance, :KEY]).all(axis=1)]
        pairs, inverse = np.unique(
            rows[earlier, -1] << 32 | rows[earlier + distance, -1], return_inverse=True
        )
        saw = np.array([seen[pair & 0xFFFFFFFF] >> (pair >> 32) & 1 for pair in pairs.tolist()], bool)[
            inverse
        ]
        saw |= rows[earlier, KEY] == rows[earlier + distance, KEY]
        overruled[earlier[saw]] = True
        earlier, distance = earlier[~saw], distance + 1
    return rows[~overruled, :-1]


def _seen(edits: list[Decision]) -> list[int]:
    """For each edit, a bit for itself and for each that its maker had made in the same copy before."""
    order, seen = {edit.subject: place for place, edit in enumerate(edits)}, list[int]()
    for place, edit in enumerate(edits):
        over = [order.get(subject, place) for subject in edit.value.get("over", ())]
        bits = reduce(or_, (seen[at] for at in over if at < place), 1 << place)
        seen.append(bits if "over" in edit.value else (2 << place) - 1)
    return seen


def write_votes(
    project: Project,
    volume: Volume,
    annotator: int,
    how: str,
    marks: Iterable[tuple[int, int, str | None, bool]],
) -> None:
    """Inside a step: store those (start, end, key or None, detected) that lie in the volume."""
    grouped: dict[tuple[str | None, bool], list[int]] = defaultdict(list)
    for start, end, key, detected in marks:
        if volume.offset <= start < volume.offset + volume.length:
            grouped[key, detected] += (start - volume.offset, end - start)
    if grouped:
        own = [edit for edit in project.decisions.read(MENTION, volume.id) if edit.annotator == annotator]
        covered = reduce(or_, (bits ^ 1 << place for place, bits in enumerate(_seen(own))), 0)
        value = {
            "how": how,
            "marks": [[*group, spans] for group, spans in grouped.items()],
            "over": [edit.subject for place, edit in enumerate(own) if not covered >> place & 1],
        }
        project.decisions.write(MENTION, annotator, [(volume.id, token_hex(6), value)])


def read_hints(project: Project, novel: Novel) -> Votes:
    """Everyone's, sorted, with only the columns up to KEY filled. Of those that overlap, the last holds."""
    keys, rows = _Keys(), np.zeros((0, KEY + 1), np.int64)
    for volume in novel.volumes:
        for made in project.decisions.read(HINT, volume.id):
            for key, _, places in made.value["marks"]:
                new = np.zeros((len(places) // 2, KEY + 1), np.int64)
                new[:, START] = np.add(places[::2], volume.offset)
                new[:, END], new[:, KEY] = new[:, START] + places[1::2], keys.number(key)
                rows = np.concatenate([rows[~overlapping(rows[:, START], rows[:, END], new)], new])
    return Votes(rows[np.argsort(rows[:, START])], list(keys))


def write_hints(project: Project, novel: Novel, spans: Collection[Span], key: str) -> None:
    """Inside a step: propose these spans, which do not overlap, for a character."""
    for volume in novel.volumes:
        own = [(a - volume.offset, b - a) for a, b in spans if 0 <= a - volume.offset < volume.length]
        if own:
            marks = [[key, False, [number for place in own for number in place]]]
            project.decide(HINT, [(volume.id, token_hex(6), {"marks": marks})])


def _ruled(
    project: Project, volume: Volume, rows: NDArray[np.int64], number: Callable[[str | None], int]
) -> NDArray[np.int64]:
    latest = {made.subject: made for made in project.decisions.read(RULING, volume.id)}
    rulings = [made for made in latest.values() if made.value]
    if not rulings:
        return rows
    ids = {person.uuid: person.id for person in project.people.all().values()}
    seen = {
        (*span_of(volume, span), ids.get(uuid, 0), number(key))
        for made in rulings
        for uuid, span, key in made.value["saw"]
    }
    kept = np.ones(len(rows), bool)
    near = np.flatnonzero(np.isin(rows[:, START], [vote[START] for vote in seen]))
    kept[near] = [tuple(row) not in seen for row in rows[near, : KEY + 1].tolist()]
    added = [
        (
            *span_of(volume, made.subject),
            made.annotator,
            number(made.value["character"]),
            WAYS.index(SETTLED),
            0,
        )
        for made in rulings
    ]
    return np.concatenate([rows[kept], np.array(added, np.int64)])


class Tally:
    """Votes for characters, in groups that overlap. A group is agreed if all say the same."""

    def __init__(self, votes: Votes, preferred: int) -> None:
        """Of each group, the `preferred` annotator's vote is the one shown."""
        self._votes = votes
        rows = votes.rows
        self.objections = rows[rows[:, KEY] == NOBODY]
        rows = rows[rows[:, KEY] != NOBODY]
        self._rows = rows = rows[np.argsort(rows[:, START], kind="stable")]
        opens = np.ones(len(rows), bool)
        opens[1:] = rows[1:, START] >= np.maximum.accumulate(rows[:, END])[:-1]
        self._firsts, groups = np.flatnonzero(opens), np.cumsum(opens) - 1
        compared = rows[:, [START, END, KEY]]
        differs = (compared != compared[self._firsts[groups]]).any(axis=1)
        differs |= np.isin(_packed(rows), _packed(self.objections))
        self.disputed = np.zeros(len(self._firsts), bool)
        self.disputed[groups[differs]] = True
        self.contested = {votes.keys[key] for key in np.unique(rows[self.disputed[groups], KEY])}
        shown, own = self._firsts.copy(), np.flatnonzero(rows[:, ANNOTATOR] == preferred)
        shown[groups[own]] = own
        self.shown = rows[shown]

    def disputes(self) -> list[Dispute]:
        found, edges, objected = [], [*self._firsts, len(self._rows)], _packed(self.objections)
        for group in np.flatnonzero(self.disputed):
            rows = self._rows[edges[group] : edges[group + 1]]
            rows = np.concatenate([rows, self.objections[np.isin(objected, _packed(rows))]])
            found.append(Dispute(int(rows[0, START]), int(rows[:, END].max()), self._votes.listed(rows)))
        return found


def _packed(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:, START] << 32 | rows[:, END]
