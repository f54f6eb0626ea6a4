"""Whether the suggestions for unlabelled novels can be trusted, and how the model grew with the labels."""

from engine.endings.settings import DEFAULT
from engine.learning.queues import ORDERS, RANDOM, RANDOM_EVERY, UNCERTAIN
from engine.results import insights
from engine.results.earlier import EarlierModel, curve
from engine.results.outlook import FEWEST_LABELS, FEWEST_PICKS, Outlook
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.earlier import EarlierDialog, describe_score
from gui.pages.model.view import View, say
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, button, card, column, label, panel, row, scrolling, shared

_WHY_RANDOM = (
    "Novels chosen for being hard are no fair sample. So this counts only novels picked at random and "
    f"labelled blind: one in {RANDOM_EVERY} of “{ORDERS[UNCERTAIN].title}”, and all of "
    f"“{ORDERS[RANDOM].title}”."
)
_ABOUT_HISTORY = (
    "F1 on the novels labelled by then, with its 95% range. It can fall while the model improves, because "
    "the queue brings hard novels first."
)
_FEW_POINTS = 40


class ProgressView(View):
    topics = (*View.topics, insights.HISTORY)
    lacking = "No model yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.estimate, self.basis = label("", "figure", wrap=True), label("", wrap=True)
        self.helping, self.drift = label("", "figure", wrap=True), label("", wrap=True)
        fair = card(
            label("The suggestions for unlabelled novels", "heading"),
            self.estimate,
            self.basis,
            label(_WHY_RANDOM, "muted", wrap=True),
        )
        more = card(label("Do more labels help the model?", "heading"), self.helping, self.drift)
        side = scrolling(panel(column(fair, more, STRETCH)), "Outlook")

        self.chart = Chart(session, "Score by labels", "Labels", "Score (F1)", key_columns=0)
        self.chart.ticks("left", {step / 4: f"{step / 4:g}" for step in range(5)}, grid=True)
        self.history = ChartCard("The score as labels came in", self.chart, "")
        columns = [
            Column("Trained", lambda model: model.id, 140, lambda model: f"{model.made_at:%Y-%m-%d %H:%M}"),
            Column("Labels", lambda model: model.labels, 70, right=True),
            Column("F1", lambda model: model.score and model.score.f1, 140, describe_score),
            Column("Model", lambda model: "own" if model.settings.model == DEFAULT else "published", 90),
            Column("Lexicon", lambda model: model.lexicon),
        ]
        self.table = Table("Earlier models", columns, key=lambda model: model.id)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.opened.connect(self._look_up)
        self.look_up = button(
            "Labels and settings…",
            lambda: self._look_up((self.table.selected_rows() or self.table.rows)[0]),
            "link",
        )
        earlier = card(row(label("Earlier models", "heading"), STRETCH, self.look_up), self.table)
        self.arrange(shared(row(side, shared(column(self.history, earlier), 3, 2)), 3, 7))

    def _look_up(self, model: EarlierModel) -> None:
        EarlierDialog(self.session, model).open()

    def draw(self) -> None:
        outlook, models = self.insights.outlook(self.code), self.insights.history(self.code)
        self._show_estimate(outlook)
        self._show_drift(outlook)
        self.table.set_rows(models[::-1])
        self.look_up.setEnabled(bool(models))
        self._show_history(models)

    def _show_estimate(self, outlook: Outlook) -> None:
        accuracy, swayed = outlook.accuracy, None
        if outlook.swayed:
            swayed = f"Not counted, as the suggestion was on show: {counted(outlook.swayed, 'random pick')}."
        if not outlook.unlabelled:
            headline, basis = "Every novel has a label", "Add novels to get suggestions for them."
        elif accuracy:
            headline = f"About {accuracy.value:.0%} are right"
            basis = (
                f"Probably {accuracy.low:.0%} to {accuracy.high:.0%} of the {outlook.unlabelled:,} that are "
                f"left. The model had foretold {accuracy.hits:,} of {accuracy.total:,} random picks before "
                "they were labelled."
            )
        else:
            headline = "No fair estimate yet"
            basis = (
                f"Label on the Review page in blind mode. It takes {FEWEST_PICKS} random picks, and there "
                f"are {outlook.picks} so far."
            )
        self.estimate.setText(headline)
        say(self.basis, basis, swayed)

    def _show_drift(self, outlook: Outlook) -> None:
        if drift := outlook.drift:
            self.helping.setText("Hardly any more" if drift.has_stopped else "It is still learning")
            say(
                self.drift,
                drift.effect,
                "Each label still replaces a guess with a judgement in your dataset.",
            )
        else:
            self.helping.setText("Cannot tell yet" if outlook.unlabelled else "Nothing is left to suggest")
            self.drift.setText(
                f"From {FEWEST_LABELS} labels on, and while enough novels are unlabelled, this tells "
                "whether the latest labels still change the suggestions."
            )

    def _show_history(self, models: list[EarlierModel]) -> None:
        rows = [
            (model.labels, model.score.f1, *model.score.interval) for model in curve(models) if model.score
        ]
        self.chart.wipe()
        self.chart.table = [("labels", "F1", "low", "high"), *rows]
        self.chart.setRange(xRange=(0, rows[-1][0] if rows else 10), yRange=(-0.05, 1.07), padding=0.03)
        if rows:
            labels, f1, low, high = zip(*rows, strict=True)
            self.chart.band(labels, low, high, theme.colours().accent)
            self.chart.line(labels, f1, theme.colours().accent, symbol="o" if len(rows) < _FEW_POINTS else "")
        advice = {
            0: "The first point appears once there are enough labels for a score.",
            1: "Each further label adds a point. For labels that came in at once, see Queue orders.",
        }
        say(self.history.about, advice.get(len(rows), _ABOUT_HISTORY))
