"""`project.endings`: the ending question's own methods, and its models in terms of happy or not."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.codebook.questions import ENDING, HAPPY, NOT_HAPPY, Question
from engine.endings import analyses
from engine.endings.analysis import UNAIDED
from engine.endings.default.features import as_clues, struck_share, word_codes
from engine.endings.default.method import DefaultMethod, has_default, seen_by_start
from engine.endings.method import Counted, method_for
from engine.endings.settings import DEFAULT, PUBLISHED, Settings
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning import models
from engine.learning.evaluation import ModelStatus
from engine.learning.method import Clues, OwnFeatures
from engine.learning.training import Task
from engine.manager import Manager, remembered
from engine.statistics import Floats
from engine.text.language import language
from store.cache import key_of
from store.decisions import WHOLE_PROJECT

if TYPE_CHECKING:
    from engine.project import Project

# All that any question's models are made from, and the stamp of what they say.
INPUTS = (*analyses.TOPICS, *models.INPUTS)
RESULTS = models.RESULTS


def verdict(probability: float) -> str:
    return HAPPY if probability >= 0.5 else NOT_HAPPY


class Endings(Manager):
    """Where a method takes `model`, None means the one chosen in the settings."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.analyses = analyses.Analyses(project)

    @remembered("settings")
    def settings(self) -> Settings:
        return Settings(**self.project.decisions.latest("settings").get((WHOLE_PROJECT, "endings"), {}))

    def configure(self, settings: Settings) -> None:
        if settings != self.settings():
            with self.project.edit("Change the model's settings"):
                self.project.decide("settings", [(WHOLE_PROJECT, "endings", asdict(settings))])

    def mark_ending(self, novel: int, passage: tuple[int, int] | None) -> None:
        """Say which passage tells the outcome, as in a story told out of order. None means the last."""
        book = self.project.novels.get(novel)
        marks: dict[int, Any] = {volume.id: False for volume in book.volumes}
        if passage:
            volume = book.volume_at(passage[0])
            start, end = (
                max(passage[0] - volume.offset, volume.story[0]),
                min(passage[1] - volume.offset, volume.story[1]),
            )
            if start >= end:
                raise Problem("The ending must lie within the story. Move the story's bounds first.")
            marks[volume.id] = [start, end]
        with self.project.edit(f"Set the ending of “{book.title}”"):
            self.project.decide("ending", [(text, "", mark) for text, mark in marks.items()])

    # What the learning package asks of a question's own methods: see Specialist.

    def variant(self) -> str:
        return self.settings().model

    def setup(self, code: str, variant: str) -> dict[str, Any]:
        lexicon = self.project.lexicons.source(code)
        return {
            "settings": asdict(replace(self.settings(), model=variant)),
            "lexicon": lexicon and lexicon.name,
        }

    def missing(self) -> dict[int, str]:
        keys = self.analyses.keys()
        return {novel: keys[novel] for novel in self.analyses.missing()}

    def complete(self, progress: Progress = quietly) -> None:
        self.analyses.complete(progress)

    def covers(self, code: str, variant: str) -> bool:
        return variant == PUBLISHED or self.project.lexicons.source(code) is not None

    def why_not(self, novel: int) -> str | None:
        analysis = self.analyses.current().get(novel)
        return analysis.reasons.get(self.variant()) if analysis else None

    def own_features(self, question: Question, variant: str) -> dict[str, OwnFeatures]:
        return self._own_features(variant, sides(question), question.struck)

    def clues(self, question: Question, code: str) -> Clues | None:
        """The themes of the ending, and their balance."""
        own = self._own_features(DEFAULT, (1, -1), question.struck).get(code) if has_default(code) else None
        return Clues(own.key, own.novels, as_clues(own.unaided[:, :-1])) if own else None

    @remembered(*analyses.TOPICS)
    def _read(self) -> dict[Any, dict[str, OwnFeatures]]:
        return {}

    def _own_features(
        self, model: str, sides: tuple[int, ...], struck: tuple[str, ...]
    ) -> dict[str, OwnFeatures]:
        if (model, sides, struck) not in (read := self._read()):
            analysed, novels = self.analyses.current(), defaultdict(list)
            for novel in sorted(self.project.novels.included(), key=lambda novel: novel.last.hash):
                if novel.id in analysed and model in analysed[novel.id].arrays:
                    novels[novel.language].append(novel.id)
            found = {
                code: self._of_language(code, novels[code], model, sides, struck) for code in sorted(novels)
            }
            read[model, sides, struck] = found
        return read[model, sides, struck]

    def _of_language(
        self, code: str, novels: list[int], model: str, sides: tuple[int, ...], struck: tuple[str, ...]
    ) -> OwnFeatures:
        analysed, settings = self.analyses.current(), replace(self.settings(), model=model)
        method = method_for(model, settings, code)
        is_default = isinstance(method, DefaultMethod)
        struck = struck if is_default else ()

        def rows(prefix: str) -> Floats:
            prefixes = [prefix * (prefix + model in analysed[novel].arrays) for novel in novels]
            found = np.array(
                [analysed[novel].arrays[own + model] for novel, own in zip(novels, prefixes, strict=True)]
            )
            if struck:
                codes = word_codes(struck, language(code))
                for row, words, own in zip(found, self.analyses.by_word(novels), prefixes, strict=True):
                    row[:-1] -= struck_share(words, own, codes)
            return found

        features = rows("")
        return OwnFeatures(
            key_of(asdict(settings), sides, struck, novels, [analysed[novel].key for novel in novels]),
            Counted(method, sides),
            novels,
            features,
            rows(UNAIDED),
            seen_by_start(features) if is_default else np.zeros(len(novels), bool),
            Counted(DefaultMethod(code, starting_labels=False), sides) if is_default else None,
            is_fixed=model == PUBLISHED,
        )

    # The models of the ending question, in terms of happy or not.

    def tasks(self, model: str | None = None) -> list[Task]:
        return self.project.models.of(ENDING).tasks(model)

    def train(self, model: str | None = None, progress: Progress = quietly) -> None:
        """Bring the models, their predictions and their scores up to date."""
        self.project.models.of(ENDING).train(model, progress)

    def predictions(self, model: str | None = None, unaided: bool = False) -> dict[int, float]:
        """The latest probabilities of a happy ending. None comes from a model that saw the novel's label."""
        found, side = (
            self.project.models.of(ENDING).predictions(model, unaided),
            np.array(sides(self._question())),
        )
        rows = np.array(list(found.values())).reshape(len(found), len(side))
        happy = rows[:, side > 0].sum(axis=1) / rows[:, side != 0].sum(axis=1)
        return dict(zip(found, happy.tolist(), strict=True))

    def why_no_prediction(self, novel: int) -> str:
        return self.project.models.why_no_prediction(ENDING, novel)

    def standings(self, model: str | None = None) -> dict[str, ModelStatus]:
        """The latest score of each language that has a model."""
        return self.project.models.of(ENDING).standings(model)

    def evaluate(self, model: str | None = None, progress: Progress = quietly) -> dict[str, Any]:
        """Train, and report each language's score and their mean. Without a score, the figures are None."""
        result = self.project.models.of(ENDING).evaluate(model, progress)
        names = [answer.name for answer in self._question().answers if answer.counts_as == HAPPY]
        for score in filter(None, result["languages"].values()):
            score["happy"] = sum(score["answers"][name] for name in names)
        return result

    def _question(self) -> Question:
        return self.project.codebook.get(ENDING)


def sides(question: Question) -> tuple[int, ...]:
    """For each answer: 1 if it counts as happy, -1 if as not happy, else 0."""
    return tuple((answer.counts_as == HAPPY) - (answer.counts_as == NOT_HAPPY) for answer in question.answers)
