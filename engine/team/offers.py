"""`project.team.offers`: colleagues' changes to shared facts, which apply only once they are accepted."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from engine.codebook import visibility
from engine.codebook.kinds import QUESTION
from engine.codebook.questions import ENDING
from engine.decisions.kinds import KINDS, Scope
from engine.decisions.ledger import value_of
from engine.decisions.merging import Changes, reading, standing
from engine.errors import Problem
from engine.library.kinds import BOUNDS, METADATA
from engine.manager import Manager, remembered
from engine.team import disagreement
from engine.team.disagreement import Disagreement, Side
from engine.wording import counted
from store.decisions import OFFERED, STANDING, WHOLE_PROJECT, Place, Row
from store.texts import Text

SHARED = tuple(name for name, kind in KINDS.items() if kind.scope == Scope.SHARED)
TOPICS = (*SHARED, *visibility.TOPICS)
_TOPIC_OF = {BOUNDS: disagreement.BOUNDS, METADATA: disagreement.DETAILS}
_LONGEST_VALUE, _LEAD_IN = 80, 30  # characters, in a sentence


@dataclass(frozen=True)
class Offer:
    rows: tuple[Row, ...]  # several if the change is on several texts
    annotator: str
    title: str  # empty if it is about the whole project
    caption: str
    present: Any  # the value that holds now
    before: str  # in words
    after: str

    @property
    def place(self) -> Place:
        return self.rows[0].place

    @property
    def what(self) -> str:
        return f"the {self.caption}" + (f" of “{self.title}”" if self.title else "")

    @property
    def sentence(self) -> str:
        change = " → ".join(_shortened(self.before, self.after))
        return f"{self.annotator} offers to change {self.what}: {change}"


def _edit(row: Row) -> tuple[object, ...]:
    """The same for all that one edit decided on one subject."""
    return row.kind, row.subject, row.annotator, row.rank, row.made_at


def _shortened(before: str, after: str) -> list[str]:
    """Long values are cut to the stretch in which they begin to differ."""
    lines = [" ".join(value.split()) for value in (before, after)]
    alike = next((at for at, (one, other) in enumerate(zip_longest(*lines)) if one != other), 0)
    start = max(alike - _LEAD_IN, 0) if max(map(len, lines)) > _LONGEST_VALUE else 0
    end = start + _LONGEST_VALUE
    return [f"{'…' * bool(start)}{line[start:end]}{'…' * (len(line) > end)}" for line in lines]


class Offers(Manager):
    @remembered(*TOPICS)
    def all(self) -> list[Offer]:
        """The open ones, on the project and on the novels in its Library."""
        if not (rows := self.store.decisions.rows(SHARED, None, [OFFERED])):
            return []
        books, people = self.project.novels.of_volumes(), self.project.people.all()
        rows = [row for row in rows if row.text == WHOLE_PROJECT or row.text in books]
        places = self.store.decisions.at({row.place for row in rows})
        return self._offers(rows, places, self.store.texts.all(), lambda who: people[who].name)

    def among(
        self, changes: Changes, texts: Mapping[int, Text], name_of: Callable[[int], str]
    ) -> list[Offer]:
        """Those that a merge would bring."""
        rows = [row for row in changes.added if row.state == OFFERED]
        return self._offers(rows, changes.after, texts, name_of)

    def _offers(
        self,
        rows: list[Row],
        places: Mapping[Place, list[Row]],
        texts: Mapping[int, Text],
        name_of: Callable[[int], str],
    ) -> list[Offer]:
        books, groups, found = self.project.novels.of_volumes(), defaultdict(list), []
        for row in sorted(rows, key=lambda row: (row.text, row.kind, row.rank, row.subject)):
            kind, text = KINDS[row.kind], texts.get(row.text)
            if reading(kind, [row._replace(state=STANDING)], text, row.subject) != reading(
                kind, places[row.place], text, row.subject
            ):
                groups[_edit(row) if kind.is_joint else (row.place, row.id)].append(row)
        for group in groups.values():
            row = group[0]
            kind, text, shown = KINDS[row.kind], texts.get(row.text), standing(places[row.place])
            original = kind.original(text, row.subject) if kind.original else None
            present, value = value_of(shown[-1]) if shown else original, value_of(row)
            words = [
                kind.in_words(each) or "(none)" for each in (present, original if value is None else value)
            ]
            if kind.hidden_while_blind and not self._may_see(row):
                words = ["Hidden until you have labelled it"] * 2
            title = books[row.text].title if row.text in books else text.file if text else ""
            found.append(
                Offer(tuple(group), name_of(row.annotator), title, kind.caption(row.subject), present, *words)
            )
        return found

    def _may_see(self, row: Row) -> bool:
        book, asked = self.project.novels.of_volumes().get(row.text), KINDS[row.kind].question
        question = self.project.codebook.find(asked(row.subject) if asked else ENDING)
        return bool(book and question and book.id in self.project.visibility.labels(question))

    def accept(self, offers: Sequence[Offer] | None = None) -> int:
        """These, or all that no other offer contradicts. Returns how many."""
        if offers is None:
            readings = defaultdict(set)
            for offer in self.all():
                readings[offer.place].add(offer.rows[0].value)
            offers = [offer for offer in self.all() if len(readings[offer.place]) == 1]
        with self.project.edit(f"Accept {counted(len(offers), 'change')}"):
            self._decide(offers, [row for offer in offers for row in offer.rows])
        return len(offers)

    def decline(self, offers: Sequence[Offer]) -> None:
        with self.project.edit(f"Decline {counted(len(offers), 'change')}"):
            self._decide(offers, [])

    def _decide(self, offers: Sequence[Offer], taken: Sequence[Row]) -> None:
        """A decision of one's own replaces the offers, so that they do not return with the next merge."""
        seen = [row for offer in offers for row in offer.rows]
        if len({row.place for row in taken}) < len({(row.place, row.value) for row in taken}):
            raise Problem("Two of these changes contradict each other. Accept one of them.")
        places = self.store.decisions.at({row.place for row in seen})
        values = {
            place: value_of(shown[-1]) if (shown := standing(rows)) else None
            for place, rows in places.items()
        }
        for row in taken:
            value = values[row.place] = value_of(row)
            if row.kind == QUESTION and value:
                values[row.place] = self.project.codebook.acceptable(row.subject, value)
        # One write for each of theirs, since the order of some kinds matters.
        writes: dict[tuple[int, str], dict[Place, Any]] = defaultdict(dict)
        for row in sorted(seen, key=lambda row: row.rank):
            writes[row.rank, row.kind][row.place] = values[row.place]
        me, ids = self.project.people.me().id, {row.id for row in seen}
        for (_, kind), decided in writes.items():
            self.project.decisions.write(
                kind, me, [(*place[1:], value) for place, value in decided.items()], ids
            )
        self.project.transfer.follow_replacements()

    def disagreements(self) -> list[Disagreement]:
        """Of the offers on novels. The first side of each is what holds now."""
        by_place = defaultdict(list)
        for offer in self.all():
            if offer.title and not KINDS[offer.place[0]].hidden_while_blind:
                by_place[offer.place].append(offer)
        rows = self.store.decisions.at(by_place)
        return [self._disagreement(offers, standing(rows[place])) for place, offers in by_place.items()]

    def _disagreement(self, offers: list[Offer], shown: list[Row]) -> Disagreement:
        first, (kind, text, subject) = offers[0], offers[0].place
        book, people = self.project.novels.of_volumes()[text], self.project.people.all()

        def side(who: int, words: str, value: Any, note: str = "") -> Side:
            offset, spans = book.volume(text).offset, KINDS[kind].passages(value) if value else ()
            passages = tuple((offset + start, offset + end) for start, end in spans)
            return Side(who, people[who].name if who else "The project", words, value, note, passages)

        sides = (
            side(shown[-1].annotator if shown else 0, first.before, first.present, "This holds now."),
            *(side(each.rows[0].annotator, each.after, value_of(each.rows[0])) for each in offers),
        )
        topic, question = _TOPIC_OF.get(kind, disagreement.CHANGES), f"What is right for the {first.caption}?"
        return Disagreement(
            topic, book.id, text, f"{kind}:{subject}", first.caption, question, sides, votes=offers
        )

    def settle(self, dispute: Disagreement, ruling: Any) -> None:
        """Take one side's value or, for a detail, another."""
        offers: list[Offer] = dispute.votes
        chosen = [each for each in offers if value_of(each.rows[0]) == ruling]
        if not chosen and ruling != offers[0].present and dispute.topic != disagreement.DETAILS:
            raise Problem("This is settled by taking one of the sides. Choose one.")
        with self.project.edit(f"Settle the {dispute.about}"):
            self._decide(offers, chosen[0].rows if chosen else [])
            if not chosen and ruling != offers[0].present:
                self.project.novels.describe({dispute.novel: {offers[0].place[2]: ruling}})
