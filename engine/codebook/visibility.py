"""`project.visibility`: the one place that decides what a person may see, and records what they saw.

Ask it before showing a suggestion, or anything of another person's that is `hidden_while_blind`.
"""

from collections import defaultdict
from collections.abc import Container, Iterable

from engine.codebook import labels
from engine.codebook.codebook import Asked
from engine.codebook.kinds import FINISHED_BLIND, LABEL, SAW_LABELS, SAW_SUGGESTION
from engine.codebook.labels import ASSISTED, BLIND
from engine.codebook.questions import ENDING
from engine.decisions.kinds import KINDS
from engine.errors import Problem
from engine.manager import Manager
from store.decisions import WHOLE_PROJECT

# Keys of the file's state.
HANDOUT = "hand-out"  # what a hand-out and its copies are known by
BLIND_ONLY = "blind only"

MODE = "state:mode"
TOPICS = (*labels.TOPICS, SAW_LABELS, SAW_SUGGESTION, FINISHED_BLIND, MODE, f"state:{BLIND_ONLY}")


class Visibility(Manager):
    def is_hand_out(self) -> bool:
        return bool(self.store.state.get(HANDOUT))

    def is_locked(self) -> bool:
        """Is this a hand-out that must be labelled blind?"""
        return self.is_hand_out() and self.store.state.get(BLIND_ONLY) is not False

    def _check_unlocked(self) -> None:
        if self.is_locked():
            raise Problem("This hand-out is to be labelled blind. Ask for another if you need suggestions.")

    def mode(self) -> str:
        me = self.project.people.current()
        chosen = self.store.state.get("mode", {}).get(me.uuid if me else "", {}).get("mode", BLIND)
        return BLIND if self.is_locked() else chosen

    def set_mode(self, mode: str) -> None:
        if mode not in (BLIND, ASSISTED):
            raise Problem(f"There is no mode “{mode}”. Choose {BLIND} or {ASSISTED}.")
        if mode == ASSISTED:
            self._check_unlocked()
        with self.store.db.transaction():
            modes = self.store.state.get("mode", {})
            self.store.state.set("mode", modes | {self.project.people.me().uuid: {"mode": mode}})

    def has_finished(self, question: Asked = ENDING) -> bool:
        me, id = self.project.people.current(), self.project.codebook.get(question).id
        said = self.project.decisions.read(FINISHED_BLIND)
        return me is not None and any((made.annotator, made.subject) == (me.id, id) for made in said)

    def finish(self, question: Asked | None = None) -> None:
        """Say “I have finished labelling blind”, of one question or of all so far. It cannot be undone."""
        self._check_unlocked()
        codebook = self.project.codebook
        for one in codebook.questions() if question is None else [codebook.get(question)]:
            if not self.has_finished(one):
                self.project.decisions.record(FINISHED_BLIND, [(WHOLE_PROJECT, one.id, True)])

    def labels(self, question: Asked = ENDING) -> set[int]:
        """The novels of which others' labels, notes and evidence, and the gold label, may be shown."""
        if self.has_finished(question):
            return set(self.project.novels.by_id())
        return self.project.labels.of(question).mine().keys() | self.seen(SAW_LABELS, question)

    def hidden(self, question: Asked = ENDING) -> set[int]:
        """The included novels whose labels may not be shown. A summary of them is withheld whole."""
        given = self.project.labels.of(question)
        included = {novel.id for novel in self.project.novels.included()}
        return (included & (given.all().keys() | given.gold().keys())) - self.labels(question)

    def suggestions(self, question: Asked = ENDING) -> set[int]:
        """The novels whose suggestion, explanation and arc may be shown."""
        if self.mode() == ASSISTED or self.has_finished(question):
            return set(self.project.novels.by_id())
        return set(self.project.labels.of(question).mine())

    def may_see(
        self, kind: str, annotator: int, novel: int, question: Asked = ENDING, afresh: bool = False
    ) -> bool:
        """May somebody's decision of that kind be shown? `afresh`: as if one had not labelled the novel."""
        me = self.project.people.current()
        if (me and me.id == annotator) or not KINDS[kind].hidden_while_blind:
            return True
        return not afresh and novel in self.labels(question)

    def hides(self, kind: str, novel: int, afresh: bool = False) -> bool:
        """Has the novel a decision of that kind, about its ending, that may not be shown?"""
        volumes = self.project.novels.get(novel).volumes
        decisions = (made for volume in volumes for made in self.project.decisions.read(kind, volume.id))
        return any(
            made.value and not self.may_see(kind, made.annotator, novel, ENDING, afresh) for made in decisions
        )

    def earlier_volumes(self, question: Asked = ENDING, afresh: Container[int] = ()) -> dict[int, list[str]]:
        """By novel, a sentence for each label of a volume that was joined to a later one."""
        labels, people, me = (
            self.project.labels.of(question),
            self.project.people.all(),
            self.project.people.current(),
        )
        shown, found = self.labels(question), defaultdict(list)
        for novel, given in labels.of_earlier_volumes().items():
            for volume, who, label in given:
                is_shown = (me and me.id == who) or (novel in shown and novel not in afresh)
                answer = f": {labels.question.name_of(label.label)}" if is_shown else ""
                found[novel].append(f"{people[who].name} labelled the volume {volume.file} alone{answer}.")
        return dict(found)

    def seen(self, kind: str, question: Asked = ENDING) -> set[int]:
        """The novels with a recorded SAW_LABELS or SAW_SUGGESTION of the current annotator."""
        me, sights = self.project.people.current(), self.project.labels.of(question).values(kind)
        return {novel for novel in sights if me and me.id in sights[novel]}

    def has_seen(self, kind: str, novel: int, question: Asked = ENDING) -> bool:
        """With SAW_LABELS or SAW_SUGGESTION: could that sway a label which is given now?"""
        return novel in self.project.novels.by_id() and not self._unseen(kind, [novel], question)

    def _unseen(self, kind: str, novels: Iterable[int], question: Asked) -> list[int]:
        """The last volumes of those novels of which no such sight is recorded."""
        books, me = self.project.novels.by_id(), self.project.people.current()
        id, was_made = self.project.codebook.get(question).id, self.project.decisions.was_made
        texts = [] if self.has_finished(id) else [books[novel].last.id for novel in novels if novel in books]
        return [text for text in texts if not (me and was_made(kind, text, me.id, id))]

    def see_labels(self, novels: Iterable[int], question: Asked = ENDING) -> None:
        """Others' labels of these novels are shown, so no later label of them is a first blind one."""
        id, decisions = self.project.codebook.get(question).id, self.project.decisions
        if texts := self._unseen(SAW_LABELS, novels, id):
            me = self.project.people.me().id
            rows = [(text, id, {"first": not decisions.was_made(LABEL, text, me, id)}) for text in texts]
            decisions.record(SAW_LABELS, rows)

    def see_suggestions(self, novels: Iterable[int], question: Asked = ENDING) -> None:
        """The suggestions for these novels are shown, so their later labels count as assisted."""
        id = self.project.codebook.get(question).id
        if texts := self._unseen(SAW_SUGGESTION, novels, id):
            self.project.decisions.record(SAW_SUGGESTION, [(text, id, True) for text in texts])

    def independent(self, question: Asked = ENDING) -> dict[int, dict[int, str]]:
        """First blind labels, less those given after looking at other people's."""
        given = self.project.labels.of(question)
        sights = given.values(SAW_LABELS)
        return {
            novel: {
                who: label.label
                for who, label in first.items()
                if not any(sight["first"] for sight in sights.get(novel, {}).get(who, []))
            }
            for novel, first in given.first_blind().items()
        }
