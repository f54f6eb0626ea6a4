"""`project.team`: hand out work, merge it back, measure agreement and settle differences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from engine.characters import cast
from engine.codebook.codebook import Asked
from engine.codebook.kinds import GOLD_RULE
from engine.codebook.questions import ENDING as FIRST
from engine.codebook.questions import PASSAGE
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning.queues import SELECTION
from engine.manager import Manager
from engine.passages import tags
from engine.team import handout, label_disputes, offers, register, tag_disputes
from engine.team.agreement import Agreement
from engine.team.allocation import Allocation, share_out
from engine.team.assignment import Assignment, assignment_in
from engine.team.disagreement import NAMES, PASSAGES, Disagreement, Side
from engine.team.kinds import OWN_SHARE
from engine.team.members import Members
from engine.team.names import Names
from engine.team.send_back import send_back
from engine.wording import counted
from store.decisions import WHOLE_PROJECT

if TYPE_CHECKING:
    from engine.project import Project
    from engine.transfer.merge_report import MergeReport

TOPICS = (
    *label_disputes.TOPICS,
    *tags.TOPICS,
    *cast.KINDS,
    *offers.TOPICS,
    *register.TOPICS,
    f"state:{OWN_SHARE}",
)
MOST_FOR_GOLD = 20


class Team(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.members = Members(project)
        self.label_disputes = label_disputes.LabelDisputes(project)
        self.names = Names(project)
        self.offers = offers.Offers(project)

    def share_out(
        self,
        colleagues: Sequence[str] = (),
        novels: Iterable[int] | None = None,
        *,
        overlap: float = 1,
        keep_share: bool = False,
        name_chapters: int = 0,
        seed: int = 0,
    ) -> Allocation:
        """Plan a hand-out; nothing is written. Without names, it is for one colleague, who will be asked.

        Everybody gets the share `overlap` of the novels, and the rest is dealt out, to you as well with
        `keep_share`. `name_chapters` are sampled from the novels that everybody gets.
        """
        shelf = self.project.novels
        with self.project.snapshot():
            books = shelf.included() if novels is None else list(map(shelf.get, set(novels)))
        return share_out(self.project, colleagues, books, overlap, keep_share, name_chapters, seed)

    def hand_out(
        self,
        target: str | Path,
        shares: Allocation | None = None,
        *,
        with_work: bool = False,
        assisted: bool = False,
        message: str = "",
        progress: Progress = quietly,
    ) -> list[Path]:
        """Write a fresh project for each colleague into a folder, or for one to a `.everafter` file."""
        return handout.hand_out(
            self.project, Path(target), shares or self.share_out(), with_work, assisted, message, progress
        )

    def handed_out(self) -> list[register.HandedOut]:
        """The hand-outs made from this file, oldest first, and what has come back."""
        return register.entries(self.project)

    def forget_handout(self, handout: str) -> None:
        """Strike it from that list, by its id. Its file can still be merged."""
        register.forget(self.project, handout)

    def assignment(self) -> Assignment | None:
        """In a hand-out: what is left to do."""
        return assignment_in(self.project)

    def own_share(self) -> list[int]:
        """The novels that the last hand-out dealt to you, and that you have not labelled yet."""
        given = [self.project.labels.of(one).mine() for one in self.project.codebook.of_novels()]
        waiting = {novel for novel in self._included() if any(novel not in mine for mine in given)}
        return [novel for novel in self.store.state.get(OWN_SHARE, []) if novel in waiting]

    def review_own_share(self) -> None:
        self.project.review.start(SELECTION, self.own_share())

    def preview(
        self, other: str | Path, same: Mapping[str, bool] | None = None, progress: Progress = quietly
    ) -> MergeReport:
        """What `merge` would do."""
        return self.project.transfer.merge(Path(other), same or {}, progress, accept=False, is_preview=True)

    def merge(
        self,
        other: str | Path,
        same: Mapping[str, bool] | None = None,
        progress: Progress = quietly,
        *,
        accept: bool = False,
    ) -> MergeReport:
        """One undo step. `same` answers the report's doubts: is that name's bearer the one known here?

        Changes to shared facts wait in `offers`, unless `accept` takes all that the report lists.
        """
        return self.project.transfer.merge(Path(other), same or {}, progress, accept, is_preview=False)

    def send_back(self, target: str | Path) -> None:
        """Write a small file with the standing work that was done in this one, which the leader merges."""
        send_back(self.project, Path(target))

    def agreement(
        self, novels: Iterable[int] | None = None, with_names: bool = True, question: Asked = FIRST
    ) -> Agreement:
        """On these novels, or on all that are not excluded. Comparing names takes most of the time."""
        asked = self.project.codebook.get(question)
        if asked.about == PASSAGE:
            raise Problem(f"“{asked.name}” is asked of passages. Use `tag_agreement`.")
        chosen = self._included() if novels is None else set(novels)
        if with_names:
            self.names.compare(chosen)
        return Agreement.of(self.project, asked, chosen, self.names.scores(chosen) if with_names else {})

    def tag_agreement(self, tag: Asked) -> tag_disputes.TagAgreement:
        return tag_disputes.agreement(self.project, self.project.tags.get(tag), self._included())

    def disagreements(self, settled: bool = False, compare_names: bool = True) -> list[Disagreement]:
        """The open ones, or those that a ruling has settled. Settled mentions are not listed."""
        if compare_names and not settled:
            self.names.compare(self.names.markers())
        asked = map(self.label_disputes.of, self.project.codebook.of_novels())
        found = [each for disputes in asked for each in disputes.disagreements()]
        for tag in self.project.codebook.of_passages():
            found += tag_disputes.disagreements(self.project, tag)
        found += [*self.offers.disagreements(), *self.names.disagreements()]
        return [each for each in found if (each.ruling is not None) == settled]

    def _included(self) -> set[int]:
        return {novel.id for novel in self.project.novels.included()}

    def reveal(self, novels: Iterable[int], question: Asked = FIRST) -> None:
        """See others' labels without giving yours. One that you give later will not count as blind."""
        self.project.visibility.see_labels(set(novels), question)

    def settle(
        self,
        disagreement: Disagreement,
        ruling: Side | str | int | None,
        only: int | None = None,
        reason: str = "",
    ) -> None:
        """Rule for a side, or give a label or a detail of your own. Everybody's own labels remain.

        A ruling on a label keeps its `reason`. For names, None means “no mention”, and `only` picks one of
        the disagreement's `places`.
        """
        if disagreement.topic == NAMES:
            if ruling is not None and not isinstance(ruling, Side):
                raise Problem("A mention is settled by taking one annotator's reading. Choose a side.")
            self.names.settle(disagreement, ruling, only)
            return
        value = ruling.value if isinstance(ruling, Side) else ruling
        if disagreement.asked and disagreement.topic == PASSAGES:
            self.project.tags.rule(
                disagreement.asked, disagreement.novel, disagreement.places[0], str(value), reason
            )
        elif disagreement.asked:
            self.label_disputes.of(disagreement.asked).rule(disagreement, str(value), reason)
        else:
            self.offers.settle(disagreement, value)

    def reopen(self, disagreement: Disagreement) -> None:
        """Take back the ruling on a label."""
        if not disagreement.asked:
            raise Problem("Only the ruling on a label can be taken back. Settle this one anew instead.")
        if disagreement.topic == PASSAGES:
            self.project.tags.rule(disagreement.asked, disagreement.novel, disagreement.places[0], None)
        else:
            self.project.labels.of(disagreement.asked).rule(disagreement.novel, None)

    def require_for_gold(self, labels: int) -> None:
        """How many agreeing labels make gold."""
        if not 1 <= labels <= MOST_FOR_GOLD:
            raise Problem(f"Gold takes from 1 to {MOST_FOR_GOLD} agreeing labels. Choose a number between.")
        if labels != self.project.labels.needed_for_gold():
            with self.project.edit(f"Require {counted(labels, 'agreeing label')} for gold"):
                self.project.decide(GOLD_RULE, [(WHOLE_PROJECT, "", labels)])

    def standing(self, question: Asked = FIRST) -> dict[str, int]:
        """How many of the novels that are not excluded are in each state."""
        counts = Counter(self.label_disputes.of(question).states().values())
        return {state: counts[state] for state in label_disputes.STATES}
