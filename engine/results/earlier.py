"""The models that a project has had, as the labels came in."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from engine.endings.settings import Settings
from engine.learning.scores import Score
from engine.library.novel import Novel
from store.models import StoredModel


@dataclass(frozen=True)
class EarlierModel:
    id: int
    made_at: datetime
    language: str
    settings: Settings
    lexicon: str | None
    labels: int
    score: Score | None

    @classmethod
    def of(cls, stored: StoredModel) -> "EarlierModel":
        info = stored.info
        return cls(
            stored.id,
            datetime.fromtimestamp(stored.made_at / 1e6),
            info["language"],
            Settings(**info["settings"]),
            info["lexicon"],
            info["labels"],
            Score(**info["score"]) if info["score"] else None,
        )

    @property
    def setup(self) -> Any:
        """Equal for models that differ in their labels alone."""
        return self.settings, self.lexicon


@dataclass(frozen=True)
class EarlierLabel:
    novel: Novel
    then: str
    now: str | None


def curve(models: list[EarlierModel]) -> list[EarlierModel]:
    """The way to the latest model: its own setup, and ever more labels. What was undone is left out."""
    way: list[EarlierModel] = []
    for model in reversed(models):
        if model.setup == models[-1].setup and (not way or model.labels < way[-1].labels):
            way.append(model)
    return way[::-1]
