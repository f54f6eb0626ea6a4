"""The review: which novel is on the desk, what comes next, and what a blind reader may see."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace

from engine.codebook.labels import ASSISTED, BLIND, Label
from engine.decisions import people
from engine.errors import Problem
from engine.learning.queues import DEFAULT_ORDER, ORDERS, RANDOM, Facts, is_random_pick
from engine.library import novels
from engine.manager import Manager, remembered
from engine.statistics import Floats

DESK, MODE = "state:desk", "state:mode"
SUGGESTIONS, OTHERS_LABELS = "seen", "seen labels"  # keys of the state
_LONGEST_TRAIL = 200


@dataclass(frozen=True)
class ReviewState:
    order: str = DEFAULT_ORDER
    novel: int | None = None
    random_pick: bool = False
    trail: list[int] = field(default_factory=list)  # the way back
    ahead: list[int] = field(default_factory=list)  # the way forward again
    skipped: list[int] = field(default_factory=list)
    done: list[int] = field(default_factory=list)  # in this pass of an order that revisits labels
    selection: list[int] = field(default_factory=list)


class Review(Manager):
    """The desk and the mode are kept for each annotator, so that a review resumes where it stopped."""

    def _recall(self, key: str) -> dict:
        me = self.project.people.current()
        return self.store.state.get(key, {}).get(me.uuid if me else "", {})

    def _remember(self, key: str, value: dict) -> None:
        with self.store.db.transaction():
            self.store.state.set(key, self.store.state.get(key, {}) | {self.project.people.me().uuid: value})

    def mode(self) -> str:
        return self._recall("mode").get("mode", BLIND)

    def set_mode(self, mode: str) -> None:
        if mode not in (BLIND, ASSISTED):
            raise Problem(f"There is no mode “{mode}”. Choose {BLIND} or {ASSISTED}.")
        with self.store.db.transaction():
            if self.mode() == ASSISTED and (novel := self.desk().novel) is not None:
                self.note_seen([novel])
            self._remember("mode", {"mode": mode})
            if mode == BLIND and ORDERS[self.desk().order].assisted_only:
                self.start(DEFAULT_ORDER)

    def note_seen(self, novels: Iterable[int], what: str = SUGGESTIONS) -> None:
        """That was on show, so their next label is no first blind one, even after an undo."""
        seen = self._seen(what)
        if unseen := set(novels) - seen:
            self._remember(what, {"novels": sorted(seen | unseen)})

    def _seen(self, what: str) -> set[int]:
        return set(self._recall(what).get("novels", []))

    def revealed(self) -> set[int]:
        """The novels whose suggestion and arc may be shown."""
        if self.mode() == ASSISTED:
            return set(self.project.novels.by_id())
        desk = ReviewState(**self._recall("desk"))
        # A novel that the queue brings up for a second judgement is judged blind again.
        is_rejudged = ORDERS[desk.order].rejudges and desk.novel not in desk.done
        return self.project.labels.mine().keys() - {desk.novel if is_rejudged else None}

    def suggestions(self) -> dict[int, float]:
        """The predictions that may be shown."""
        revealed = self.revealed()
        return {
            novel: value for novel, value in self.project.endings.predictions().items() if novel in revealed
        }

    def arcs(self) -> dict[int, Floats]:
        """The emotion arcs that may be shown."""
        analysed = self.project.endings.analyses.current()
        return {
            novel: analysed[novel].arrays["arc"]
            for novel in self.revealed() & analysed.keys()
            if "arc" in analysed[novel].arrays
        }

    def desk(self) -> ReviewState:
        """Its novel is None when the queue is empty."""
        desk = ReviewState(**self._recall("desk"))
        return desk if desk.novel in self.project.novels.by_id() else self._next(replace(desk, novel=None))

    def queue(self) -> list[int]:
        """The novels that are still to come in the desk's order, the current one included."""
        desk = self.desk()
        return self._waiting(desk, desk.order, self._facts(desk))

    def start(self, order: str, selection: Sequence[int] = ()) -> None:
        if order not in ORDERS:
            raise Problem(f"There is no queue order “{order}”. Choose one of: {', '.join(ORDERS)}.")
        if ORDERS[order].assisted_only and self.mode() == BLIND:
            raise Problem("That order would give the suggestions away. Switch to assisted mode first.")
        self._save(self._next(ReviewState(order, trail=self.desk().trail, selection=list(selection))))

    def open(self, novel: int) -> None:
        desk = self.desk()
        if self.project.novels.get(novel).id != desk.novel:
            trail = _after(desk.trail, desk.novel)
            self._save(replace(desk, novel=novel, random_pick=False, trail=trail, ahead=[]))

    def reopen(self, novel: int, random_pick: bool) -> None:
        """Return to a novel whose label was undone. If it was the last one left, this is a step back."""
        if self.desk().trail[-1:] == [novel]:
            self.back()
        self.open(novel)
        self._save(replace(self.desk(), random_pick=random_pick))

    def label(self, label: str, novel: int | None = None) -> None:
        """Label the novel on the desk, and go on to the next.

        Name the novel that was on show, if another window may have moved the desk since.
        """
        with self.store.db.transaction():
            if novel is not None:
                self.open(novel)
            desk = self.desk()
            if desk.novel is None:
                raise Problem("There is no novel to label. Choose another order, or add novels.")
            revisits = desk.novel in self.project.labels.mine() or desk.novel in desk.selection
            mode = ASSISTED if desk.novel in self._seen(SUGGESTIONS) else self.mode()
            prediction = self.project.endings.predictions().get(desk.novel)
            given = Label(label, mode, desk.order, desk.random_pick, prediction)
            self.project.labels.set(
                desk.novel, replace(given, revised=desk.novel in self._seen(OTHERS_LABELS))
            )
            self._save(self._next(replace(desk, done=[*desk.done, desk.novel] if revisits else desk.done)))

    def skip(self) -> None:
        """The novel comes up again after all the others."""
        desk = self.desk()
        if desk.novel is not None:
            skipped = [novel for novel in desk.skipped if novel != desk.novel] + [desk.novel]
            self._save(self._next(replace(desk, skipped=skipped)))

    def back(self) -> None:
        desk, present = self.desk(), self.project.novels.by_id()
        if trail := [novel for novel in desk.trail if novel in present]:
            ahead = _after(desk.ahead, desk.novel)
            self._save(replace(desk, novel=trail[-1], random_pick=False, trail=trail[:-1], ahead=ahead))

    def _save(self, desk: ReviewState) -> None:
        with self.store.db.transaction():
            left = self.desk().novel if self.mode() == ASSISTED else None
            self._remember("desk", asdict(desk))
            # A labelled novel counts too: its label may yet be undone and given anew.
            self.note_seen(self.revealed() & {left, desk.novel})

    @remembered(*novels.TOPICS, *people.TOPICS)
    def _shuffled(self) -> list[int]:
        me = self.project.people.current()
        seed = me.uuid if me else ""
        books = sorted(
            self.project.novels.included(),
            key=lambda novel: hashlib.sha256((novel.last.hash + seed).encode()).digest(),
        )
        return [novel.id for novel in books]

    def _facts(self, desk: ReviewState) -> Facts:
        project = self.project
        return Facts(
            self._shuffled(),
            project.labels.mine(),
            project.endings.predictions(),
            project.guideline.current().id,
            desk.selection,
        )

    def _waiting(self, desk: ReviewState, order: str, facts: Facts) -> list[int]:
        done = set(desk.done) & facts.mine.keys()
        skipped = {novel: place for place, novel in enumerate(desk.skipped, 1)}
        waiting = [novel for novel in ORDERS[order].arrange(facts) if novel not in done]
        return sorted(waiting, key=lambda novel: skipped.get(novel, 0)) if skipped else waiting

    def _next(self, desk: ReviewState) -> ReviewState:
        facts, trail = self._facts(desk), _after(desk.trail, desk.novel)
        if ahead := [novel for novel in desk.ahead if novel in facts.novels]:
            return replace(desk, novel=ahead[-1], random_pick=False, trail=trail, ahead=ahead[:-1])
        by_chance = is_random_pick(desk.order, len(facts.mine))
        waiting = self._waiting(desk, RANDOM if by_chance else desk.order, facts)
        novel = waiting[0] if waiting else None
        return replace(desk, novel=novel, random_pick=by_chance and novel not in desk.skipped, trail=trail)


def _after(trail: list[int], novel: int | None) -> list[int]:
    return trail if novel is None or trail[-1:] == [novel] else [*trail[-_LONGEST_TRAIL:], novel]
