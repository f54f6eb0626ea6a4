"""The models that a project has had, as the labels came in."""

from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

import numpy as np

from engine.codebook.questions import ENDING, FIRST_QUESTION
from engine.endings.settings import Settings
from engine.learning.method import NO_ANSWER
from engine.learning.scores import Score
from engine.library.novel import Novel
from store.models import StoredModel
from store.packing import Arrays


@dataclass(frozen=True)
class EarlierModel:
    id: int
    made_at: datetime
    question: str
    answers: list[str]  # their ids at the time
    language: str
    settings: Settings | None  # only the ending has any
    lexicon: str | None
    labels: int
    score: Score | None

    @classmethod
    def of(cls, stored: StoredModel) -> "EarlierModel":
        info = stored.info
        return cls(
            stored.id,
            datetime.fromtimestamp(stored.made_at / 1e6),
            info.get("question", ENDING),
            info.get("answers", FIRST_QUESTION.ids),
            info["language"],
            Settings(**info["settings"]) if "settings" in info else None,
            info.get("lexicon"),
            info["labels"],
            Score(*(info["score"][field.name] for field in fields(Score))) if info["score"] else None,
        )

    @property
    def setup(self) -> Any:
        """Equal for models that differ in their labels alone."""
        return self.answers, self.settings, self.lexicon


@dataclass(frozen=True)
class EarlierLabel:
    novel: Novel
    then: str
    now: str | None


def kept_arrays(stored: Arrays) -> Arrays:
    """The novels, their answers, and each novel's suggestion by its id. Format 1 knew the ending alone."""
    if "answers" in stored:
        return stored
    suggested = np.array([NO_ANSWER, 0, 1], np.int8)[stored["verdicts"]]
    return {"novels": stored["novels"], "answers": np.where(stored["happy"], 0, 1), "suggested": suggested}


def curve(models: list[EarlierModel]) -> list[EarlierModel]:
    """The way to the latest model: its own setup, and ever more labels. What was undone is left out."""
    way: list[EarlierModel] = []
    for model in reversed(models):
        if model.setup == models[-1].setup and (not way or model.labels < way[-1].labels):
            way.append(model)
    return way[::-1]
