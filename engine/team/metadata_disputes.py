"""Disagreements on story bounds and on details. Until one is settled, the latest edit applies."""

from typing import Any

from engine.errors import Problem
from engine.library.novel import Novel, Volume
from engine.library.novels import TOPICS
from engine.manager import Manager, remembered
from engine.team.disagreement import BOUNDS, DETAILS, Disagreement, Side
from engine.team.kinds import RULING
from store import merging
from store.decisions import Decision


class Facts(Manager):
    @remembered(*TOPICS)
    def _edits(self) -> dict[tuple[int, str], list[Decision]]:
        """By text and subject of a ruling, wherever several people have made one."""
        edits = {}
        for kind in ("bounds", "metadata"):
            for text, subject in merging.shared_subjects(self.store, kind):
                # A novel has the details of its first volume.
                if kind == "bounds" or text in self.project.novels.by_id():
                    made = [
                        each for each in self.project.decisions.read(kind, text) if each.subject == subject
                    ]
                    edits[text, f"{kind}:{subject}" if subject else kind] = made
        return dict(sorted(edits.items()))

    @remembered(RULING, "annotators", *TOPICS)
    def disagreements(self) -> list[Disagreement]:
        volumes = {each.id: (novel, each) for novel in self.project.novels.all() for each in novel.volumes}
        rulings = {(made.text, made.subject): made for made in self.project.decisions.read(RULING)}
        found = (
            self._disagreement(*volumes[text], subject, made, rulings.get((text, subject)))
            for (text, subject), made in self._edits().items()
            if text in volumes
        )
        return [each for each in found if each]

    def _disagreement(
        self, novel: Novel, volume: Volume, subject: str, edits: list[Decision], ruling: Decision | None
    ) -> Disagreement | None:
        people = self.project.people.all()
        votes = {people[made.annotator].uuid: made.value for made in edits}
        is_settled = ruling is not None and self._settles(ruling, edits)
        if ruling and is_settled:
            votes = ruling.value["saw"]
        elif all(made.value == edits[0].value for made in edits):
            return None
        sides = [
            Side(
                who.id,
                who.name,
                _in_words(votes[who.uuid]),
                votes[who.uuid],
                "",
                _edges(volume, votes[who.uuid]),
            )
            for who in sorted(people.values(), key=lambda who: who.name)
            if who.uuid in votes
        ]
        field = subject.removeprefix("metadata:")
        return Disagreement(
            BOUNDS if subject == "bounds" else DETAILS,
            novel.id,
            volume.id,
            subject,
            "story bounds" if subject == "bounds" else field,
            "Where does the story start and end?" if subject == "bounds" else f"Which {field} is right?",
            tuple(sides),
            _in_words(edits[-1].value) if is_settled else None,
            votes=votes,
        )

    def _settles(self, ruling: Decision, edits: list[Decision]) -> bool:
        """Another person's later edit against it opens the question again."""
        value, saw, people = ruling.value["value"], ruling.value["saw"], self.project.people.all()
        others = [made for made in edits if made.annotator != ruling.annotator and made.value != value]
        return edits[-1] not in others and all(
            made.value == saw.get(people[made.annotator].uuid) for made in others
        )

    def settle(self, disagreement: Disagreement, value: Any) -> None:
        novel, text, subject = (
            self.project.novels.get(disagreement.novel),
            disagreement.text,
            disagreement.subject,
        )
        field = subject.removeprefix("metadata:")
        with self.project.edit(f"Settle the {field} of “{novel.title}”"):
            if disagreement.topic == DETAILS:
                self.project.novels.describe({novel.id: {field: value}})
                value = self.project.novels.get(novel.id).detail(field)
                self.project.decide("metadata", [(text, field, value)])
            elif value in [side.value for side in disagreement.sides]:
                self.project.decide("bounds", [(text, "", value)])
            else:
                raise Problem("Story bounds are settled by taking one annotator's. Choose a side.")
            self.project.decide(RULING, [(text, subject, {"value": value, "saw": disagreement.votes})])


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return f"A story of {value['words']:,} words"
    return str(value) or "(empty)"


def _edges(volume: Volume, value: Any) -> tuple[tuple[int, int], ...]:
    return (
        ((volume.offset + value["start"], volume.offset + value["end"]),) if isinstance(value, dict) else ()
    )
