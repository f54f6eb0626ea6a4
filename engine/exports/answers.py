"""What an export knows of one question: gold labels, each annotator's own, and the model's predictions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.codebook.labels import Remarks
from engine.codebook.questions import ENDING, FIRST_QUESTION, Question
from engine.library.novel import Novel

if TYPE_CHECKING:
    from engine.exports.corpus import Corpus


@dataclass(frozen=True)
class Judgement:
    """One annotator's label of one novel, and how it was made."""

    annotator: str
    label: str
    first_label: str  # the first one made blind, if any
    mode: str
    order: str
    random_pick: bool
    revised: bool
    guideline: int  # the version's number; 0 if it is not known
    basis: str
    reason: str
    note: str
    evidence: list[tuple[int, int]]


class Answers:
    """A preview hides what the current annotator may not see yet."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self._corpus, self.question, project = corpus, question, corpus.project
        self._given, ids = project.labels.of(question), {novel.id for novel in corpus.novels}
        self.hidden = ids - project.visibility.labels(question) if corpus.is_preview else set()
        self.unsuggested = ids - project.visibility.suggestions(question) if corpus.is_preview else set()
        shown = ids - self.hidden
        self.gold = {novel: label for novel, label in self._given.gold().items() if novel in shown}
        self.labels = {novel: given for novel, given in self._given.standing().items() if novel in shown}
        self.remarks = {novel: given for novel, given in self._given.remarks().items() if novel in shown}

    @property
    def is_happy_or_not(self) -> bool:
        """Is this the ending, with just the two answers that it starts with?"""
        return self.question.id == ENDING and self.question.names == FIRST_QUESTION.names

    def gold_name(self, novel: Novel) -> str | None:
        return self.question.name_of(self.gold[novel.id]) if novel.id in self.gold else None

    def said_by(self, annotator: int, novel: Novel) -> str:
        """Different labels from two copies of the project are both given."""
        labels = self.labels.get(novel.id, {}).get(annotator, [])
        return " / ".join(dict.fromkeys(self.question.name_of(given.label) for given in labels))

    @cached_property
    def _predictions(self) -> dict[int, Any]:
        options, models = self._corpus.options, self._corpus.project.models.of(self.question)
        found = (
            models.predictions(options.model if self.question.id == ENDING else None)
            if options.predictions
            else {}
        )
        return {novel: chances for novel, chances in found.items() if novel not in self.unsuggested}

    def prediction(self, novel: Novel) -> dict[str, Any] | None:
        """The probabilities are in the order of the question's answers."""
        if novel.id not in self._predictions:
            return None
        chances = list(map(float, self._predictions[novel.id]))
        return {"label": self.question.names[chances.index(max(chances))], "probabilities": chances}

    def judgements(self, novel: Novel) -> list[Judgement]:
        if novel.id not in self.labels:
            return []
        privacy, name_of, found = self._corpus.privacy, self.question.name_of, []
        numbers = {one.id: one.number for one in self._corpus.project.guideline.of(self.question).versions()}
        firsts, evidence = self._given.first_blind().get(novel.id, {}), self._given.evidence(novel.id)
        for who, labels in self.labels[novel.id].items():
            remarks = self.remarks.get(novel.id, {}).get(who, Remarks())
            found += [
                Judgement(
                    annotator=privacy.person(who).name,
                    label=name_of(given.label),
                    first_label=name_of(firsts[who].label) if who in firsts else "",
                    mode=given.mode,
                    order=given.order or "",
                    random_pick=given.random_pick,
                    revised=given.revised,
                    guideline=numbers.get(given.guideline or "", 0),
                    basis=remarks.basis,
                    reason=privacy.note(remarks.reason),
                    note=privacy.note(remarks.note),
                    evidence=evidence.get(who, []),
                )
                for given in {given.label: given for given in labels}.values()
            ]
        return sorted(found, key=lambda judgement: judgement.annotator.casefold())
