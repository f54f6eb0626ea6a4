"""Keeps every question's models up to date while the user labels."""

from concurrent.futures import Future

from PySide6.QtCore import QObject, QTimer

from engine.endings.endings import INPUTS
from engine.errors import Problem, StorageProblem
from engine.jobs import result_of
from engine.learning.training import Task, train
from gui.session import Session
from gui.worker import Worker

_AFTER_PAINTING, _AFTER_START, _AFTER_FAILURE = 5, 300, 3000  # milliseconds
_READING = "Analysing novels"


class Trainer(QObject):
    """The slow folds of a score give way to each prediction."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._project = session, session.project
        self._predictor, self._scorer = Worker(self, session), Worker(self, session, patient=True)
        self._question_of: dict[Worker, str] = {}
        self._attempted: set[str] = set()
        self._is_paused = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._predictor.finished.connect(lambda future: self._keep(self._predictor, future))
        self._scorer.finished.connect(lambda future: self._keep(self._scorer, future))
        session.changed.connect(self._on_change)
        session.job_ended.connect(self._resume)
        self._timer.start(_AFTER_START)

    def is_idle(self) -> bool:
        return not (
            self._predictor.is_busy or self._scorer.is_busy or self._timer.isActive() or self._session.jobs
        )

    def _on_change(self, topics: set[str]) -> None:
        # While novels pour in, every model would be out of date before it is fitted.
        self._is_paused |= "texts" in topics and any(job.title != _READING for job in self._session.jobs)
        if not topics.isdisjoint(INPUTS):
            self._timer.start(_AFTER_PAINTING)

    def _resume(self) -> None:
        self._is_paused = False
        self._timer.start(_AFTER_PAINTING)

    def _advance(self) -> None:
        if self._is_paused:
            return
        try:
            with self._project.snapshot():
                self._train()
                self._read({key for models in self._project.models.all() for key in models.missing()})
        except StorageProblem:
            self._timer.start(_AFTER_FAILURE)

    def _train(self) -> None:
        if self._predictor.is_busy:
            return
        unscored = []
        for models in self._project.models.all():
            for task in models.tasks():
                if not models.is_trained(task, scored=False):
                    self._start(self._predictor, task, scored=False)
                    return
                self._warm_up()
                if not models.is_trained(task, scored=True) and models.is_whole():
                    unscored.append(task)
        if unscored and not self._scorer.is_busy:
            self._start(self._scorer, unscored[0], scored=True)

    def _start(self, worker: Worker, task: Task, scored: bool) -> None:
        self._question_of[worker] = task.question.id
        self._warm_up()
        worker.run(train, task, scored)

    def _warm_up(self) -> None:
        """Load the libraries before the first label waits for them."""
        if not self._session.process.is_started:
            self._session.process.load("engine.learning.training", "sklearn.svm")

    def _read(self, missing: set[str]) -> None:
        is_reading = any(job.title == _READING for job in self._session.jobs)
        # What the user has just cancelled is not started again.
        if not is_reading and not missing <= self._attempted:
            self._attempted = missing
            self._session.run(_READING, lambda project, progress: project.models.complete(progress))
        elif not missing:
            self._attempted = set()

    def _keep(self, worker: Worker, future: Future) -> None:
        try:
            outcome = result_of(future)
            with self._project.snapshot():
                asked = [one for one in self._project.models.all() if one.id == self._question_of[worker]]
                tasks = [(models, task) for models in asked for task in models.tasks()]
            # An outcome that labels have overtaken matches no task, and is dropped.
            for models, task in tasks:
                if task.key == outcome.key and not models.is_trained(task, outcome.info["scored"]):
                    models.keep(task, outcome)
        except Problem as problem:
            self._session.announced.emit(str(problem))
            self._timer.start(_AFTER_FAILURE)
            return
        self._session.look_for_changes()
        self._timer.start(_AFTER_PAINTING)

    def close(self) -> None:
        self._timer.stop()
