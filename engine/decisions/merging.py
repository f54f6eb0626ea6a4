"""The one merge. A colleague's file, a dataset and another edition of a text all come in through it.

It is a union: a decision stands until one that names it arrives, so the order of merges cannot matter.
A colleague's change to a shared fact is held back, to be offered.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from engine.decisions.kinds import KINDS, Kind, Scope
from engine.decisions.ledger import value_of
from store.decisions import OFFERED, PAST, STANDING, Place, Row, by_place, with_states
from store.texts import Text


@dataclass
class Changes:
    added: list[Row] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)  # earlier copies of added ones
    before: dict[Place, list[Row]] = field(default_factory=dict)  # of each place that changes
    after: dict[Place, list[Row]] = field(default_factory=dict)


def travelling(rows: Iterable[Row]) -> list[Row]:
    """What another file needs: what stands or is offered, and the bare news of each undo."""
    return [
        row if row.state != PAST else row._replace(value=None, is_partial=True)
        for row in rows
        if (row.state != PAST or row.is_undone) and KINDS[row.kind].scope != Scope.LOCAL
    ]


def standing(rows: Iterable[Row]) -> list[Row]:
    """Of one place, without withdrawals. Of a shared fact the last one shows."""
    return sorted(
        (row for row in rows if row.state == STANDING and row.value), key=lambda row: (row.rank, row.id)
    )


def reading(kind: Kind, rows: list[Row], text: Text | None, subject: str) -> object:
    """What a shared fact is, in a form that can be compared."""
    shown = standing(rows)
    value = value_of(shown[-1]) if shown else kind.original and kind.original(text, subject)
    return None if value in (False, "") else value


def merged(
    ours: Iterable[Row], theirs: Iterable[Row], texts: Mapping[int, Text], is_seen: Callable[[Row], bool]
) -> Changes:
    """Give both with this file's ids. `is_seen` picks the decisions that need not be offered."""
    here, known, changes = by_place(ours), dict[tuple[int, str], list[Row]](), Changes()
    for rows in here.values():
        for row in rows:
            known.setdefault((row.text, row.id), []).append(row)
    news = dict[tuple[Place, str], Row]()
    for row in theirs:
        # Its subject may be another here, after a journey through a second edition.
        for copy in known.get((row.text, row.id), [None]):
            if new := row._replace(number=None) if copy is None else _updated(copy, row):
                news[new.place, new.id] = new
    for place, rows in by_place(news.values()).items():
        kind, before = KINDS[place[0]], here.get(place, [])
        if kind.scope != Scope.PERSONAL:
            rows = _held_back(kind, before, rows, texts.get(place[1]), is_seen)
        after = _together(before, rows)
        turns = {row.id: row.turns for row in before}
        # Wording that is replaced or purged here is not stored again.
        added = [
            row
            for row in after
            if row.number is None
            and (row.state != PAST or row.turns > turns.get(row.id, row.turns - row.is_undone))
        ]
        if added:
            ids = {row.id for row in added}
            changes.added += added
            changes.removed += [row for row in before if row.id in ids]
            changes.before[place], changes.after[place] = before, after
    return changes


def _updated(ours: Row, theirs: Row) -> Row | None:
    is_fuller = ours.is_partial and not theirs.is_partial
    if theirs.turns <= ours.turns and not is_fuller:
        return None
    wording = theirs if is_fuller else ours
    turns = max(ours.turns, theirs.turns)
    return ours._replace(value=wording.value, is_partial=wording.is_partial, turns=turns, number=None)


def _together(before: list[Row], news: list[Row]) -> list[Row]:
    ids = {row.id for row in news}
    return with_states([*(row for row in before if row.id not in ids), *news])


def _held_back(
    kind: Kind, before: list[Row], news: list[Row], text: Text | None, is_seen: Callable[[Row], bool]
) -> list[Row]:
    subject, known = news[0].subject, {row.id for row in before if not row.is_partial}
    makers, shown = {row.annotator for row in standing(before)}, reading(kind, before, text, subject)
    taken = list[Row]()
    # The latest first, since it may replace the others.
    for row in sorted(news, key=lambda row: (not row.is_undone, -row.rank, row.id)):
        after = _together(before, [*taken, row])
        # Where nothing holds beforehand, a colleague may fill the gap and mend their own work.
        may_change = is_seen(row) or (kind.original is None and makers <= {row.annotator})
        is_one = len({row.value for row in standing(after)}) <= max(
            len({r.value for r in standing(before)}), 1
        )
        if is_one and (may_change or reading(kind, after, text, subject) == shown):
            taken.append(row)
            shown = reading(kind, after, text, subject)
        elif row.id not in known and not row.is_undone:
            taken.append(row._replace(is_held=True, state=OFFERED))
    return taken


def is_personal(row: Row) -> bool:
    return KINDS[row.kind].scope == Scope.PERSONAL


def clashes(ours: Iterable[Row], news: Iterable[Row]) -> int:
    """In how many places one annotator's new decisions would stand beside different ones of theirs."""
    here, count = by_place(ours), 0
    for place, rows in by_place(filter(is_personal, news)).items():
        if place in here and KINDS[place[0]].reported_as:
            sides = standing(_together(here[place], rows))
            count += len({KINDS[row.kind].in_words(value_of(row)) for row in sides}) > 1
    return count
