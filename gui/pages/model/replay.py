"""Learning curves: the project's labels, replayed under each queue order."""

from engine.insights import experiments
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import ExperimentView, View
from gui.session import Session
from gui.widgets import card, column, label, panel, row, say, scrolling

_INVITATION = (
    "This labels your novels again in each order of the queue, with your own labels as the answers, and "
    "measures how fast the model learns. It changes no label, and you can go on working."
)
_ABOUT_F1 = "F1 on authors who were kept out of the queue. Higher is better."
_ABOUT_WRONG = (
    "The share of the queue's novels that have no label yet and a wrong suggestion. Lower is better."
)
_SYMBOLS = ("o", "s", "t1", "t")  # so that the curves can be told apart in grey print
_NARROWEST = 0.1


class ReplayView(ExperimentView):
    topics = (*View.topics, f"cache:{experiments.REPLAY}")
    lacking = "Nothing to replay yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session, experiments.REPLAY, "Replay the labels", _INVITATION)
        self.learning = Chart(session, "Learning curves", "Labels", "Score (F1)", key_columns=2)
        self.correcting = Chart(
            session, "Wrong suggestions left", "Labels", "Wrong in 100 novels", key_columns=2
        )
        for chart in (self.learning, self.correcting):
            chart.setMinimumHeight(240)
        self.findings = label("", wrap=True)
        charts = row(
            ChartCard("How fast the model learns", self.learning, _ABOUT_F1),
            ChartCard("How many mistakes are left in your dataset", self.correcting, _ABOUT_WRONG),
        )
        self.arrange_result(
            "Which order saves labels?",
            scrolling(panel(column(card(self.findings), charts, grow=charts)), "Results"),
        )

    def run(self) -> None:
        code, question = self.code, self.question
        self.launch(
            lambda project, progress: project.insights.replay(code, progress=progress, question=question)
        )

    def draw(self) -> None:
        replay = self.insights.experiments.last_replay(self.code, self.question)
        self.show_status(replay is not None)
        if replay is None:
            return
        self.summarise(f"On {replay.novels:,} labelled novels, replayed {counted(replay.repeats, 'time')}.")
        say(self.findings, *replay.findings(), between="\n")
        for chart in (self.learning, self.correcting):
            chart.wipe()
            chart.table = replay.table()
        for place, curve in enumerate(replay.curves):
            colour, symbol = theme.CATEGORIES[place % len(theme.CATEGORIES)], _SYMBOLS[place % len(_SYMBOLS)]
            self.learning.line(replay.labels, curve.f1, colour, curve.title, symbol=symbol)
            wrong = [100 * share for share in curve.wrong]
            self.correcting.line(replay.labels, wrong, colour, curve.title, symbol=symbol)
        scores = [f1 for curve in replay.curves for f1 in curve.f1]
        # On too fine a scale, chance differences would look large.
        margin = max(_NARROWEST - max(scores) + min(scores), 0) / 2
        self.learning.setYRange(min(scores) - margin, min(max(scores) + margin, 1))
        self.correcting.setYRange(0, 100 * max(0.01, *(max(curve.wrong) for curve in replay.curves)))
