"""The silhouette study: the grid of 24 models on a dataset."""

import math

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from engine.characters import cast
from engine.embeddings import exports
from engine.embeddings.maps import STUDIES
from engine.embeddings.settings import PRESETS
from engine.embeddings.silhouette import DISTANCES, MIN_COUNTS, MODELS, Study
from gui import theme
from gui.dialogs.common import Dialog
from gui.jobs import Job
from gui.pages.page import Page
from gui.pages.wordmap.dataset import DatasetChooser
from gui.plots import Plot
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, EmptyState, button, choice, column, label, panel, row, scrolling

_EXPLANATION = (
    "The silhouette says how well the characters and the six main parts of speech keep apart in a model, "
    "from −1 to 1. Window sensitivity is how much it changes between windows of 2 and 5 words. "
    "SG (skip-gram) and CBOW are two ways of training, and the number after them is the window: how many "
    "words on either side count. The minimum count is how often a word must occur to be kept."
)
_INVITATION = (
    "Which settings sort words best by their grammar? Choose the novels and run the study. It trains "
    f"{MODELS} models, as Grayson and colleagues (2016) did, which takes some minutes for a few novels. You "
    "can go on working, or stop and resume."
)


def draw_study(plot: Plot, study: Study, distance: str) -> None:
    plot.clear()
    plot.addLegend(offset=(10, 4), labelTextColor=theme.colours().ink, colCount=len(PRESETS))
    plot.setLabel("left", f"Mean silhouette, {DISTANCES[distance]} distance")
    plot.getAxis("bottom").setTicks([[(math.log(count), str(count)) for count in MIN_COUNTS]])
    plot.setXRange(0, math.log(MIN_COUNTS[-1]))
    for name, preset in PRESETS.items():
        curve, shade = study.curve(name, distance), theme.CATEGORIES[preset.architecture == "cbow"]
        line = Qt.PenStyle.SolidLine if preset.window == 2 else Qt.PenStyle.DashLine
        plot.plot(
            [math.log(count) for count in curve],
            list(curve.values()),
            name=name,
            pen=pyqtgraph.mkPen(shade, width=2, style=line),
            symbol="o" if preset.window == 2 else "s",
            symbolBrush=shade,
            symbolPen=None,
            symbolSize=8,
        )
    scores = [score for name in PRESETS for score in study.curve(name, distance).values()] or [0]
    # The legend needs room above the curves.
    plot.setYRange(min(scores), max(scores) + 0.2 * (max(scores) - min(scores)))
    plot.table = exports.study_table(study)


class StudyView(Page):
    topics = (*cast.TOPICS, f"cache:{STUDIES}")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.study = Study([])
        self._job: Job | None = None
        self.plot = Plot(session, "Silhouette study", "Minimum count")
        self.distance = choice(
            "Distance", {key: f"{name} distance" for key, name in DISTANCES.items()}, lambda _: self._show()
        )
        self.run = button("", self._run, "primary")
        self.table, self.sensitivity = Table("Silhouettes", []), label(wrap=True)
        self._save = button("Save…", self.plot.save_as, tip="As a PNG picture, an SVG drawing or a CSV table")
        self.dataset = DatasetChooser(session)
        self.dataset.changed.connect(self._show)
        row_height = self.fontMetrics().height() + 8
        self.table.verticalHeader().setDefaultSectionSize(row_height)
        self.table.setFixedHeight((len(MIN_COUNTS) + 1) * row_height + 16)
        about = label(_EXPLANATION, "muted", wrap=True)
        self._figures = panel(
            column(row(self.distance, STRETCH, self._save), self.table, self.sensitivity, about)
        )
        side = scrolling(panel(column(self.dataset, row(self.run, STRETCH), self._figures, STRETCH)))
        side.setFixedWidth(400)
        self.empty, self._stack = EmptyState("No study of these novels yet", _INVITATION), QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.plot)
        self.setLayout(row(side, self._stack, spacing=14, grow=self._stack))
        session.job_ended.connect(self._offer)

    def refresh(self, changed: set[str]) -> None:
        self.dataset.refresh()

    def _show(self) -> None:
        self.study, distance = self.project.maps.study(self.dataset.dataset()), self.distance.currentData()
        if self.study.rows:
            draw_study(self.plot, self.study, distance)
        self._stack.setCurrentWidget(self.plot if self.study.rows else self.empty)
        self._figures.setVisible(bool(self.study.rows))

        def scores(name: str) -> Column:
            curve = self.study.curve(name, distance)
            return Column(
                name, curve.get, 0, lambda count: f"{curve[count]:.3f}" if count in curve else "", right=True
            )

        self.table.set_columns([Column("Min.", int, 56, right=True), *map(scores, PRESETS)])
        self.table.set_rows(MIN_COUNTS)
        gaps = ", ".join(f"{name} {gap:.3f}" for name, gap in self.study.sensitivity(distance).items())
        so_far = "" if self.study.complete else " so far"
        stale = "\nOut of date: the novels or their characters have changed." * self.study.out_of_date
        self.sensitivity.setText((f"Window sensitivity{so_far}: {gaps}." if gaps else "") + stale)
        self._offer()

    def _offer(self) -> None:
        done, running = 0 if self.study.out_of_date else len(self.study.rows), self._job in self.session.jobs
        idle = f"Resume ({done} of {MODELS} done)" if 0 < done < MODELS else "Run the study"
        self.run.setText("Running…" if running else idle)
        self.run.setEnabled(not running and done < MODELS)

    def _run(self) -> None:
        self.dataset.setFocus()  # A button that is disabled would hand the focus out of the page.
        dataset = self.dataset.dataset()
        self._job = self.session.run(
            "Silhouette study", lambda project, progress: project.maps.run_study(dataset, progress=progress)
        )
        self._offer()


class StudyDialog(Dialog):
    """Closing it leaves a study running."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Silhouette study")
        self.view = StudyView(session)
        self.arrange(self.view, grow=self.view, width=940, height=520)
