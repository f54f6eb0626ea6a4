"""The built-in starting model of a language, and the novels that it was fitted on."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.endings.default.svm import INPUTS, LEXICON_WEIGHTS, Scale, fit_weights
from engine.statistics import Flags, Floats
from engine.text.fingerprint import Works
from engine.text.language import language

# A starting model has several versions. Those after these two each leave out one fold of the authors.
COMPLETE, LEXICON_ONLY, FIRST_FOLD = 0, 1, 2
_DECIMALS = 8


@dataclass(frozen=True)
class StartingModel:
    scale: Scale
    weights: Floats  # versions by INPUTS
    worth: int = 100  # with this many labels, a project's own SVM has half of the say

    @classmethod
    def fit(cls, features: Floats, happy: Flags, folds: Sequence[Flags] = ()) -> "StartingModel":
        """Each fold marks the novels that one further version leaves out."""
        scale = Scale.of(features)
        inputs = scale.inputs(features)
        others = [fit_weights(inputs[~fold], happy[~fold]) for fold in folds]
        return cls(scale, np.array([fit_weights(inputs, happy), LEXICON_WEIGHTS, *others]))

    def unlabelled(self) -> "StartingModel":
        """The lexicon's own verdict in place of every version."""
        return StartingModel(self.scale, np.broadcast_to(LEXICON_WEIGHTS, self.weights.shape), worth=0)

    def to_json(self) -> str:
        columns = {"mean": np.r_[0, self.scale.mean], "spread": np.r_[1, self.scale.spread]}
        rows = {
            name: {key: round(float(values[place]), _DECIMALS) for key, values in columns.items()}
            | {"weights": self.weights[:, place].round(4).tolist()}
            for place, name in enumerate(INPUTS)
        }
        lines = (f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in rows.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    @classmethod
    def from_json(cls, written: str) -> "StartingModel":
        rows = json.loads(written)
        mean, spread, weights = (
            np.array([rows[name][key] for name in INPUTS]) for key in ("mean", "spread", "weights")
        )
        return cls(Scale(mean[1:], spread[1:]), weights.T)


@dataclass(frozen=True)
class TrainingNovel:
    author: str
    title: str
    version: int  # of the starting model, which saw no novel by this author
    fingerprint: bytes

    def to_line(self) -> str:
        return f"{self.author}\t{self.title}\t{self.version}\t{base64.b64encode(self.fingerprint).decode()}\n"

    @classmethod
    def from_line(cls, line: str) -> "TrainingNovel":
        author, title, version, fingerprint = line.split("\t")
        return cls(author, title, int(version), base64.b64decode(fingerprint))


def model_file(code: str) -> Path:
    return language(code).folder / "ending-model.json"


def novels_file(code: str) -> Path:
    return language(code).folder / "ending-novels.tsv"


@cache
def starting_model(code: str) -> StartingModel:
    return StartingModel.from_json(model_file(code).read_text("utf-8"))


@cache
def training_novels(code: str) -> list[TrainingNovel]:
    lines = novels_file(code).read_text("utf-8").splitlines()
    return [TrainingNovel.from_line(line) for line in lines if not line.startswith("#")]


def version_for(fingerprint: bytes, novels: list[TrainingNovel]) -> int:
    """The version of the starting model that has not seen this story's label, in any edition."""
    found = Works({place: novel.fingerprint for place, novel in enumerate(novels)}).like(fingerprint)
    versions = {novels[place].version for place in found}
    # An anthology may hold training novels of several folds.
    return LEXICON_ONLY if len(versions) > 1 else next(iter(versions), COMPLETE)
