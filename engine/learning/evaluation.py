"""How one question's models score, language by language and as a whole."""

from collections import Counter
from dataclasses import asdict, dataclass
from statistics import mean
from typing import Any

from engine.learning.scores import Score
from engine.learning.training import Outcome, Task
from engine.library.novel import Novel
from engine.wording import counted


@dataclass(frozen=True)
class ModelStatus:
    """How one language's model is doing."""

    score: Score | None
    no_score: str | None  # why
    without_author: int  # labelled novels, each of which counts as an author of its own
    # How many labelled novels the starting model was fitted on, and the score without its labels.
    overlap: dict[str, Any] | None = None

    @classmethod
    def of(cls, task: Task, outcome: Outcome | None, books: dict[int, Novel]) -> "ModelStatus":
        info = outcome.info if outcome else {}
        score = Score(**info["score"]) if "score" in info else None
        return cls(
            score,
            None if score else info.get("no score", "The score is being worked out."),
            sum(not books[novel].author for novel in task.novels[task.labelled].tolist()),
            info.get("overlap"),
        )


def report(tasks: list[Task], statuses: dict[str, ModelStatus]) -> dict[str, Any]:
    """Each language's score and their mean. Without a score, the figures are None."""
    scores = [status.score for status in statuses.values() if status.score]
    means = {
        figure: mean(getattr(score, figure) for score in scores) if scores else None
        for figure in ("f1", "auc", "baseline")
    }
    languages = {}
    for task in tasks:
        counts, score = Counter(task.answers.tolist()), statuses[task.language].score
        given = {name: counts[place] for place, name in enumerate(task.question.names)}
        languages[task.language] = score and asdict(score) | {"answers": given}
    return {
        **means,
        "novels": sum(int(task.labelled.sum()) for task in tasks),
        "languages": languages,
        "overlap": {code: status.overlap for code, status in statuses.items() if status.overlap},
        "notes": _notes(statuses),
    }


def _notes(statuses: dict[str, ModelStatus]) -> list[str]:
    if not statuses:
        return ["There is no novel that the model can judge."]
    notes = [f"{code}: {status.no_score}" for code, status in statuses.items() if status.no_score]
    if nameless := sum(status.without_author for status in statuses.values()):
        notes.append(
            f"No author is known for {counted(nameless, 'labelled novel')}. Each counts as an author of "
            "its own, which may flatter the score."
        )
    return notes
