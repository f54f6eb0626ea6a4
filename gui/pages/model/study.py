"""The published study, repeated on the project's labels."""

from pathlib import Path

import numpy as np
import pyqtgraph
from PySide6.QtWidgets import QGraphicsRectItem

from engine.insights import experiments
from engine.insights.caveats import authorless_note
from engine.insights.study import ALL_FEATURES, FEW_NOVELS, TOO_FEW, Result, Study
from engine.insights.trials import MAIN_SHARES, SEGMENT_COUNTS, STUDY, main_segments
from engine.wording import counted
from gui import theme
from gui.dialogs.common import files_to_open, tell
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import ExperimentView, View
from gui.saving import save_table
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, button, card, choice, label, row, shared

_INVITATION = (
    "Zehe and colleagues (2016) predicted happy endings from the emotion words in a novel's last sections. "
    "This runs their experiments on your labels: baselines, other classifiers, the size of the sections, and "
    "lexicon against lexicon. It takes some minutes, and you can go on working."
)
_ABOUT_TABLE = (
    "All figures are F1, where 1 is perfect. Ten-fold is the study's test: each tenth of the novels is "
    "judged by a model of the rest. Author-wise is stricter, and keeps all of an author's novels on one "
    "side."
)
_ABOUT_SWEEP = (
    "F1 when a novel is cut into n segments, and that share of them comes before its ending. The frame marks "
    "what did best in the study. Differences of a few hundredths are chance."
)
_TILE, _FRAME = 0.94, np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) - 0.5


def _ink(result: Result) -> str | None:
    return theme.colours().accent if result.name == ALL_FEATURES else None


class StudyView(ExperimentView):
    topics = (*View.topics, f"cache:{experiments.STUDY}")
    lacking = "The study cannot run yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session, experiments.STUDY, "Run the study", _INVITATION)
        self.study: Study | None = None
        self._lexicons: dict[str, list[list[Path]]] = {}  # by language, those added for comparison
        columns = [
            Column("Setting", lambda result: result.name, colour=_ink),
            Column("Ten-fold", lambda result: result.f1, 80, lambda result: f"{result.f1:.2f}", _ink),
            Column(
                "Author-wise",
                lambda result: result.by_authors and result.by_authors.value,
                135,
                lambda result: result.by_authors.text(".2f") if result.by_authors else "too few authors",
                _ink,
            ),
            Column("In the study", lambda result: result.reported, 120),
        ]
        self.table = Table("The study's experiments", columns)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.save = button("Save…", self._save, "link", "With precision and recall for each kind of ending")
        self.departures = button("Where this departs from the study…", self._tell_departures, "link")
        comparisons = card(
            row(label("Experiments", "heading"), STRETCH, self.departures, self.save),
            self.table,
            label(_ABOUT_TABLE, "muted", wrap=True),
        )
        self.chart = Chart(session, "Sweep", "Share of the main section", "Segments (n)", key_columns=0)
        self.chart.ticks("bottom", {place: f"{share:.0%}" for place, share in enumerate(MAIN_SHARES)})
        self.chart.ticks("left", {place: str(count) for place, count in enumerate(SEGMENT_COUNTS)})
        self.chart.setRange(
            xRange=(-0.5, len(MAIN_SHARES) - 0.5), yRange=(-0.5, len(SEGMENT_COUNTS) - 0.5), padding=0.01
        )
        self.folds = choice("Folds", {False: "Ten-fold", True: "Author-wise"}, lambda _: self.mark_stale())
        sweep = ChartCard("How long is an ending?", self.chart, _ABOUT_SWEEP, self.folds)
        self.compare = button(
            "Compare another lexicon…", self._compare, tip="Without switching the project to it"
        )
        results = shared(row(comparisons, sweep), 13, 7)
        self.arrange_result("Repeat the published study", results, tools=[self.compare])

    def run(self) -> None:
        self._run_with(self._lexicons.get(self.code, []))

    def _compare(self) -> None:
        if files := files_to_open(self, "Compare a lexicon", "All files (*)"):
            self._run_with([*self._lexicons.get(self.code, []), files])

    def _run_with(self, lexicons: list[list[Path]]) -> None:
        # A file that cannot be read is forgotten, or it would stop every later run.
        code = self.code
        self._lexicons.pop(code, None)
        self.launch(
            lambda project, progress: project.insights.study(code, lexicons, progress=progress),
            lambda _: self._lexicons.update({code: lexicons}),
        )

    def set_running(self, is_running: bool) -> None:
        super().set_running(is_running)
        self.compare.setEnabled(not is_running)

    def _save(self) -> None:
        if self.study:
            save_table(self.session, "Published study", self.study.table)

    def _tell_departures(self) -> None:
        if self.study:
            tell(self, "\n\n".join(self.study.departures))

    def draw(self) -> None:
        self.study = study = self.insights.experiments.last_study(self.code)
        self.show_status(study is not None)
        if study:
            self.summarise(
                f"On {study.novels:,} novels, with {study.folds} folds run {counted(study.repeats, 'time')}.",
                TOO_FEW if study.novels < FEW_NOVELS else None,
                *authorless_note(study.without_author),
            )
            self.table.set_rows(study.comparisons)
            self._show_sweep(study)

    def _show_sweep(self, study: Study) -> None:
        cells = {
            (across, up): (count, share, study.swept(count, share))
            for up, count in enumerate(SEGMENT_COUNTS)
            for across, share in enumerate(MAIN_SHARES)
        }
        self.chart.table = [("n", "main share", "m", "ten-fold F1", "author-wise F1")] + [
            (
                count,
                share,
                main_segments(count, share),
                result.f1,
                result.by_authors and result.by_authors.value,
            )
            for count, share, result in cells.values()
        ]
        has_authors = all(result.by_authors for _, _, result in cells.values())
        self.folds.setVisible(has_authors)
        by_authors, colours = has_authors and self.folds.currentData(), theme.colours()
        scores = [
            result.by_authors.value if by_authors and result.by_authors else result.f1
            for _, _, result in cells.values()
        ]
        # A scale of at least 0.1 keeps chance differences from looking large.
        depths = (np.array(scores) - min(scores)) / max(np.ptp(scores), 0.1)
        self.chart.wipe()
        for ((across, up), (count, share, _)), score, depth in zip(
            cells.items(), scores, depths, strict=True
        ):
            tile = QGraphicsRectItem(across - _TILE / 2, up - _TILE / 2, _TILE, _TILE)
            tile.setBrush(theme.translucent(colours.accent, 0.05 + 0.5 * depth))
            tile.setPen(pyqtgraph.mkPen(None))
            figure = pyqtgraph.TextItem(f"{score:.2f}", colours.ink, anchor=(0.5, 0.5))
            figure.setPos(across, up)
            self.chart.addItem(tile)
            self.chart.addItem(figure)
            if (count, main_segments(count, share)) == (STUDY.segments, STUDY.main_segments):
                x, y = ((across, up) + _TILE * _FRAME).T
                self.chart.line(x, y, colours.ink)
