"""The review: which novel and question are on the desk, and what comes next."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from engine.codebook import visibility
from engine.codebook.codebook import Asked
from engine.codebook.kinds import FIRST_LABEL, LABEL, SAW_LABELS, SAW_SUGGESTION
from engine.codebook.labels import ASSISTED, BLIND, Label
from engine.codebook.questions import ENDING, Question
from engine.decisions import people
from engine.errors import Problem
from engine.learning.method import Probabilities
from engine.learning.models import suggested
from engine.learning.queues import (
    DEFAULT_ORDER,
    RANDOM,
    Facts,
    Order,
    is_random_pick,
    orders_for,
)
from engine.library import novels
from engine.manager import Manager, remembered
from engine.statistics import Floats

if TYPE_CHECKING:
    from engine.project import Project

DESK, MODE = "state:desk", visibility.MODE
ALL_QUESTIONS = "\tall"  # no question has this id
_LONGEST_TRAIL = 200

Place = tuple[int, str]  # a novel and a question's id


@dataclass(frozen=True)
class ReviewState:
    order: str = DEFAULT_ORDER
    novel: int | None = None
    question: str = ENDING
    asked: str = ALL_QUESTIONS  # of each novel, or else one question's id
    random_pick: bool = False
    opened: bool = False  # asked for by name, and not brought up by the queue or by going back
    trail: list[Place] = field(default_factory=list)  # the way back
    ahead: list[Place] = field(default_factory=list)  # the way forward again
    skipped: list[int] = field(default_factory=list)
    done: list[Place] = field(default_factory=list)  # in this pass of an order that revisits labels
    selection: list[int] = field(default_factory=list)

    def moved_to(self, novel: int | None, question: str, **changes: Any) -> ReviewState:
        """The place that is left joins the trail."""
        arrival: dict[str, Any] = {"trail": self.after(self.trail), "opened": False, "random_pick": False}
        return replace(self, novel=novel, question=question, **arrival | changes)

    def after(self, way: list[Place]) -> list[Place]:
        if self.novel is None or way[-1:] == [(self.novel, self.question)]:
            return way
        return [*way[-_LONGEST_TRAIL:], (self.novel, self.question)]


class Review(Manager):
    """The desk is kept for each annotator, so that a review resumes where it stopped."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._correctable: set[tuple[int, Place]] = set()  # by annotator: first labels of this sitting

    def mode(self) -> str:
        return self.project.visibility.mode()

    def set_mode(self, mode: str) -> None:
        with self.store.db.transaction():
            self._record_sight(self.desk())
            self.project.visibility.set_mode(mode)
            if mode == BLIND and self.orders()[self.desk().order].assisted_only:
                self.start(DEFAULT_ORDER)

    def revealed(self, question: Asked = ENDING) -> set[int]:
        """The novels whose suggestion and arc may be shown. What comes to a blind desk is judged blind."""
        desk, seeing = self._stored(), self.project.visibility
        is_open = desk.opened or self.mode() == ASSISTED or seeing.has_finished(question)
        return seeing.suggestions(question) - {None if is_open else desk.novel}

    def predictions(self, question: Asked = ENDING) -> Mapping[int, Probabilities]:
        """Whether or not they may be shown."""
        return self.project.models.predictions(question)

    def suggested(self, question: Asked = ENDING) -> dict[int, Probabilities]:
        """The predictions that may be shown, in the order of the question's answers."""
        revealed = self.revealed(question)
        return {novel: row for novel, row in self.predictions(question).items() if novel in revealed}

    def suggestions(self) -> dict[int, float]:
        """The probabilities of a happy ending that may be shown."""
        revealed = self.revealed()
        return {novel: p for novel, p in self.project.endings.predictions().items() if novel in revealed}

    def arcs(self) -> dict[int, Floats]:
        """The emotion arcs that may be shown."""
        analysed = self.project.endings.analyses.current()
        return {
            novel: analysed[novel].arrays["arc"]
            for novel in self.revealed() & analysed.keys()
            if "arc" in analysed[novel].arrays
        }

    def caveats(self, novel: int, question: Asked = ENDING) -> list[str]:
        """What somebody who is about to label the novel should know, in sentences."""
        labels, seeing, me = (
            self.project.labels.of(question),
            self.project.visibility,
            self.project.people.current(),
        )
        name_of, found = labels.question.name_of, []
        own = {name_of(one.label) for one in labels.standing().get(novel, {}).get(me.id if me else 0, [])}
        if len(own) > 1:
            found.append(f"In different copies you answered {' and '.join(sorted(own))}. Answer again.")
        elif self.mode() == BLIND and not own:
            if seeing.has_finished(question):
                found.append("You have finished labelling blind, so this label will not count as blind.")
            elif seeing.has_seen(SAW_SUGGESTION, novel, question):
                found.append("You have seen this novel's suggestion, so your label will count as assisted.")
            elif seeing.has_seen(SAW_LABELS, novel, question):
                found.append("You have seen others' labels of this novel, so yours will not count as blind.")
        return found + seeing.earlier_volumes(
            question, afresh=set() if novel in self.revealed(question) else {novel}
        ).get(novel, [])

    def _stored(self) -> ReviewState:
        """Less the questions that have been removed since."""
        me, present = self.project.people.current(), {one.id for one in self.project.codebook.of_novels()}
        stored = self.store.state.get("desk", {}).get(me.uuid if me else "", {})
        for way in ("trail", "ahead", "done"):
            # Format 1 has novels in place of places.
            places = ((one, ENDING) if isinstance(one, int) else tuple(one) for one in stored.get(way, []))
            stored[way] = [place for place in places if place[1] in present]
        desk = ReviewState(**stored)
        return replace(
            desk,
            question=desk.question if desk.question in present else ENDING,
            asked=desk.asked if desk.asked in present else ALL_QUESTIONS,
        )

    def desk(self) -> ReviewState:
        """Its novel is None when the queue is empty."""
        desk = self._stored()
        if desk.order not in orders_for(self._asked(desk)[0]):
            desk = replace(desk, order=DEFAULT_ORDER)
        return desk if desk.novel in self.project.novels.by_id() else self._next(replace(desk, novel=None))

    def _asked(self, desk: ReviewState) -> list[Question]:
        return [one for one in self.project.codebook.of_novels() if desk.asked in (one.id, ALL_QUESTIONS)]

    def orders(self) -> dict[str, Order]:
        """Those of the question being asked. If all are, the ending leads."""
        return orders_for(self._asked(self._stored())[0])

    def queue(self) -> list[int]:
        """The novels that are still to come in the desk's order, the current one included."""
        desk = self.desk()
        waiting = (novel for one in self._asked(desk) for novel in self._waiting(desk, desk.order, one))
        return _skipped_last(dict.fromkeys(waiting), desk)

    def progress(self) -> tuple[int, int]:
        """How many novels one has labelled for every question being asked, and how many there are."""
        return self.project.labels.progress(self._asked(self._stored()))

    def start(self, order: str, selection: Sequence[int] = (), question: Asked | None = None) -> None:
        """Name a question to be asked that alone, or ALL_QUESTIONS. Otherwise it stays as it is."""
        old = self.desk()
        asked = old.asked if question is None else question
        asked = ALL_QUESTIONS if asked == ALL_QUESTIONS else self._of_novels(asked)
        desk = ReviewState(order, asked=asked, trail=old.trail, selection=list(selection))
        orders = orders_for(self._asked(desk)[0])
        if order not in orders:
            raise Problem(f"There is no queue order “{order}”. Choose one of: {', '.join(orders)}.")
        if orders[order].assisted_only and self.mode() == BLIND:
            raise Problem("That order would give the suggestions away. Switch to assisted mode first.")
        self.pause()
        # Of a chosen novel, only the open questions are asked. If it has none, all are asked again.
        mine = {one.id: self.project.labels.of(one).mine() for one in self._asked(desk)}
        unfinished = [novel for novel in selection if any(novel not in given for given in mine.values())]
        done = [(novel, id) for novel in unfinished for id in mine if novel in mine[id]]
        self.put(self._next(replace(desk, done=done)))

    def _of_novels(self, question: Asked) -> str:
        return self.project.codebook.about_novels(question).id

    def open(self, novel: int, question: Asked | None = None) -> None:
        """Bring a novel to the desk. In blind mode its suggestion shows if it is labelled already."""
        self.pause()
        self.put(replace(self._at(novel, question), opened=True))

    def turn_to(self, question: Asked) -> None:
        """Another question about the novel on the desk."""
        if (desk := self.desk()).novel is not None:
            self.put(replace(desk, question=self._of_novels(question), ahead=[]))

    def _at(self, novel: int, question: Asked | None) -> ReviewState:
        desk, novel = self.desk(), self.project.novels.get(novel).id
        id = desk.question if question is None else self._of_novels(question)
        return replace(desk, question=id) if novel == desk.novel else desk.moved_to(novel, id, ahead=[])

    def after_undo(self, decisions: Iterable[Any]) -> None:
        """Return to the novel and question whose label was undone, if the step was nothing else."""
        undone = list(decisions)
        if len({(made.text, made.subject) for made in undone}) != 1:
            return
        made, novel_of = undone[0], {novel.last.id: novel.id for novel in self.project.novels.all()}
        is_label = {each.kind for each in undone} <= {LABEL, FIRST_LABEL}
        if is_label and made.text in novel_of and self.project.codebook.find(made.subject):
            if self.desk().trail[-1:] == [(novel_of[made.text], made.subject)]:
                self.back()
            random_pick = any(each.value and each.value.get("random_pick") for each in undone)
            desk = self._at(novel_of[made.text], made.subject)
            self.put(replace(desk, random_pick=random_pick, opened=False))

    def label(self, label: str, novel: int | None = None, question: Asked | None = None) -> None:
        """Answer the question on the desk, and go on to the next question or novel.

        Name the novel and question that were on show, if another window may have moved the desk since.
        """
        with self.store.db.transaction():
            if (novel := self.desk().novel if novel is None else novel) is None:
                raise Problem("There is no novel to label. Choose another order, or add novels.")
            desk = self._at(novel, question)
            labels, place = self.project.labels.of(desk.question), (novel, desk.question)
            self._record_sight(desk)
            earlier, mark = labels.mine().get(novel), (self.project.people.me().id, place)
            has_seen = partial(self.project.visibility.has_seen, novel=novel, question=desk.question)
            # A slip that is mended before anything was shown is no change of mind.
            if earlier and mark in self._correctable and not any(map(has_seen, (SAW_SUGGESTION, SAW_LABELS))):
                labels.correct(novel, label)
            else:
                given = Label(label, self.mode(), desk.order, desk.random_pick)
                # A score rests on it later, so it has no help from what the reader marked in the novel.
                if chances := self.project.models.predictions(desk.question, unaided=True).get(novel):
                    given = replace(
                        given, prediction=chances[0], suggestion=suggested(labels.question, chances)
                    )
                labels.set(novel, given)
            done = [*desk.done, place] if earlier or novel in desk.selection else desk.done
            self.put(self._next(replace(desk, done=done), stays=True))
        if earlier is None:
            self._correctable.add(mark)

    def pause(self) -> None:
        """The reader looks elsewhere, so to change any label given so far is to revise it."""
        self._correctable.clear()

    def skip(self) -> None:
        """The novel comes up again after all the others."""
        desk = self.desk()
        if desk.novel is not None:
            skipped = [novel for novel in desk.skipped if novel != desk.novel] + [desk.novel]
            ahead = [place for place in desk.ahead if place[0] != desk.novel]
            self.put(self._next(replace(desk, skipped=skipped, ahead=ahead)))

    def back(self) -> None:
        desk, present = self.desk(), self.project.novels.by_id()
        if trail := [place for place in desk.trail if place[0] in present]:
            self.put(desk.moved_to(*trail[-1], trail=trail[:-1], ahead=desk.after(desk.ahead)))

    def put(self, desk: ReviewState) -> None:
        """Make this the desk."""
        with self.store.db.transaction():
            if self.mode() == ASSISTED:
                self._record_sight(self.desk())
            desks = self.store.state.get("desk", {})
            self.store.state.set("desk", desks | {self.project.people.me().uuid: vars(desk)})
            self._record_sight(desk)

    def _record_sight(self, desk: ReviewState) -> None:
        # A labelled novel counts too: its label may yet be undone and given anew.
        if desk.novel is not None and (desk.opened or self.mode() == ASSISTED):
            # The arc stays in view whatever the question, and it is the ending's suggestion.
            for question in {desk.question, ENDING}:
                shown = self.project.visibility.suggestions(question) & {desk.novel}
                self.project.visibility.see_suggestions(shown, question)

    @remembered(*novels.TOPICS, *people.TOPICS)
    def _shuffled(self) -> list[int]:
        me = self.project.people.current()
        seed = me.uuid if me else ""
        books = sorted(
            self.project.novels.included(),
            key=lambda novel: hashlib.sha256((novel.last.hash + seed).encode()).digest(),
        )
        return [novel.id for novel in books]

    def _waiting(self, desk: ReviewState, order: str, question: Question) -> list[int]:
        if (chosen := orders_for(question).get(order)) is None:
            return []
        mine, guideline = self.project.labels.of(question).mine(), self.project.guideline.of(question)
        facts = Facts(
            self._shuffled(), mine, self.predictions(question), guideline.current().id, desk.selection
        )
        done = {novel for novel, id in desk.done if id == question.id and novel in mine}
        return _skipped_last((novel for novel in chosen.arrange(facts) if novel not in done), desk)

    def _open_question(self, desk: ReviewState) -> str | None:
        """The next one about the novel on the desk."""
        revisits = orders_for(self._asked(desk)[0])[desk.order].revisits
        asked = self._asked(desk)
        place = next((place for place, one in enumerate(asked, 1) if one.id == desk.question), 0)
        for question in asked[place:] + asked[:place]:
            if (
                desk.novel in self._waiting(desk, desk.order, question)
                if revisits
                else desk.novel not in self.project.labels.of(question).mine()
            ):
                return question.id
        return None

    def _drawn(self, desk: ReviewState) -> Place:
        """From the novels that lack any answer, so that it is a fair pick for each question that it lacks."""
        mine = {one.id: self.project.labels.of(one).mine() for one in self._asked(desk)}
        novels = (novel for novel in self._shuffled() if novel not in desk.skipped)
        return next((novel, id) for novel in novels for id in mine if novel not in mine[id])

    def _next(self, desk: ReviewState, stays: bool = False) -> ReviewState:
        """With `stays`, the novel's other questions come first."""
        included = set(self._shuffled())
        if ahead := [place for place in desk.ahead if place[0] in included]:
            return desk.moved_to(*ahead[-1], ahead=ahead[:-1])
        if stays and (id := self._open_question(desk)) is not None:
            return desk.moved_to(desk.novel, id, random_pick=desk.random_pick)
        skipped: dict[int, str] = {}
        for question in self._asked(desk):
            by_chance = is_random_pick(desk.order, len(self.project.labels.of(question).mine()))
            for novel in self._waiting(desk, RANDOM if by_chance else desk.order, question)[:1]:
                if novel not in desk.skipped:
                    place = self._drawn(desk) if by_chance else (novel, question.id)
                    return desk.moved_to(*place, random_pick=by_chance)
                skipped.setdefault(novel, question.id)
        first = next(iter(_skipped_last(skipped, desk)), None)
        return desk.moved_to(first, self._asked(desk)[0].id if first is None else skipped[first])


def _skipped_last(novels: Iterable[int], desk: ReviewState) -> list[int]:
    places = {novel: place for place, novel in enumerate(desk.skipped, 1)}
    return sorted(novels, key=lambda novel: places.get(novel, 0))
