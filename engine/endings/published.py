"""The method of Zehe and colleagues (2016): emotions by section, and an SVM."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.endings.settings import Settings
from engine.endings.story import Story
from engine.errors import Problem
from engine.statistics import Floats

FEATURES = ("final", "last segment", "main − final", "late − final")
FEWEST_OF_EACH = 2
_CALIBRATION_FOLDS = 5


def section_features(segments: Floats, main_segments: int) -> Floats:
    """FEATURES for one dimension after another."""
    main, final = segments[:main_segments], segments[main_segments:]
    late, ending = main[-len(final) :], final.mean(axis=0)
    return np.column_stack(
        [ending, segments[-1], main.mean(axis=0) - ending, late.mean(axis=0) - ending]
    ).ravel()


def classifier(settings: Settings) -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    # The study's classes were of equal size. Weighting them restores that for any project.
    return make_pipeline(StandardScaler(), SVC(C=settings.c, gamma=settings.gamma, class_weight="balanced"))


@dataclass(frozen=True)
class PublishedModel:
    pipeline: Any
    slope: float

    def probabilities(self, features: Floats) -> Floats:
        from scipy.special import expit

        return expit(self.slope * self.pipeline.decision_function(features))


@dataclass(frozen=True)
class PublishedMethod:
    settings: Settings

    @property
    def key(self) -> Any:
        return self.settings.segments, self.settings.main_segments, self.settings.negation

    def feature_names(self, dimensions: Sequence[str]) -> list[str]:
        return [f"{dimension}: {feature}" for dimension in dimensions for feature in FEATURES]

    def features(self, story: Story) -> Floats:
        segments = story.segments(self.settings.segments, self.settings.negation)
        return section_features(segments, self.settings.main_segments)

    def fit(self, features: Floats, happy: NDArray[np.bool_]) -> PublishedModel:
        if min(happy.sum(), (~happy).sum()) < FEWEST_OF_EACH:
            raise Problem(
                f"The published method needs {FEWEST_OF_EACH} happy and {FEWEST_OF_EACH} other labels."
            )
        return PublishedModel(classifier(self.settings).fit(features, happy), self._slope(features, happy))

    def _slope(self, features: Floats, happy: NDArray[np.bool_]) -> float:
        """Turns margins into probabilities. It has no intercept, so the verdict stays the SVM's own."""
        from scipy.optimize import minimize_scalar
        from sklearn.model_selection import cross_val_predict

        folds = int(min(_CALIBRATION_FOLDS, happy.sum(), (~happy).sum()))
        margins = cross_val_predict(
            classifier(self.settings), features, happy, cv=folds, method="decision_function"
        )
        right = np.where(happy, margins, -margins)
        # The penalty keeps a handful of lucky labels from claiming certainty.
        best = minimize_scalar(
            lambda slope: np.logaddexp(0, -slope * right).sum() + slope**2 / 8,
            bounds=(0.1, 10),
            method="bounded",
        )
        return float(best.x)
