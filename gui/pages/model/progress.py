"""Whether the suggestions for unlabelled novels can be trusted, and how the model grew with the labels."""

from concurrent.futures import Future

from engine.errors import Problem
from engine.insights.outlook import FEWEST_LABELS, FEWEST_PICKS, Outlook
from engine.jobs import result_of
from engine.learning.learner import ANSWERS, EVIDENCE, OWN, READING, WORDS
from engine.learning.queues import ORDERS, RANDOM, RANDOM_EVERY, UNCERTAIN
from engine.learning.training import LearningCurve, Task, learning_curve
from engine.wording import counted
from gui import theme
from gui.pages.model.charts import Chart, ChartCard
from gui.pages.model.view import View
from gui.session import Session
from gui.widgets import STRETCH, card, column, label, panel, row, say, scrolling, shared
from gui.worker import Worker

_WHY_RANDOM = (
    "Novels chosen for being hard are no fair sample. So this counts only novels picked at random and "
    f"labelled blind: one in {RANDOM_EVERY} of “{ORDERS[UNCERTAIN].title}”, and all of "
    f"“{ORDERS[RANDOM].title}”."
)
_ABOUT_CURVE = (
    "The same {} each time, judged by models that learnt from ever more labels of other authors' "
    "novels. The gap between the lines is what the labels have taught."
)
_SOURCES = {
    OWN: "what it knows of endings in general",
    READING: "the close reading",
    WORDS: "the typical words",
    EVIDENCE: "the marked evidence",
    ANSWERS: "the words of the labelled novels",
}
_ABOUT_SOURCES = "The labels show which of these can be trusted, and each is weighted accordingly."
_CURVE_HEADER: tuple[object, ...] = ("labels", "share right", "share right without the labels", "AUC")
_NARROWEST = 20  # points of the scale, so that chance differences do not look large


class ProgressView(View):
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
        self.sources = label("", wrap=True)
        self._say = card(
            label("What the suggestions rest on", "heading"),
            self.sources,
            label(_ABOUT_SOURCES, "muted", wrap=True),
        )
        side = scrolling(panel(column(fair, more, self._say, STRETCH)), "Outlook")

        self.chart = Chart(session, "Learning curve", "Labels learnt from", "Right in 100 novels")
        self.curve = ChartCard("What the labels have taught the model", self.chart, "")
        self.worker = Worker(self, session, patient=True)
        self.worker.finished.connect(self._receive)
        self._wanted: Task | None = None
        self._running: str | None = None  # these two are keys of tasks
        self._drawn: str | None = None
        self.arrange(shared(row(side, self.curve), 3, 7))

    def draw(self) -> None:
        outlook = self.insights.outlook(self.code, self.question)
        self._show_estimate(outlook)
        self._show_drift(outlook)
        self._ask_for_curve()
        sources = self.project.models.of(self.question).sources(self.code)
        say(
            self.sources,
            *(
                f"{share:.0%} {_SOURCES[name]}"
                for name, share in sorted(sources.items(), key=lambda source: -source[1])
            ),
            between="\n",
        )
        self._say.setVisible(len(sources) > 1)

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

    def _ask_for_curve(self) -> None:
        try:
            task = self.insights.curve_task(self.code, self.question)
        except Problem as problem:
            self._wanted = self._drawn = None
            self._show_curve(None, str(problem))
            return
        if self._wanted is None or (self._wanted.question.id, self._wanted.language) != (
            task.question.id,
            task.language,
        ):
            self._drawn = None
            self._show_curve(None, "The curve is being worked out.")
        self._wanted = task
        self._work()

    def _work(self) -> None:
        if self._wanted and self._wanted.key != self._drawn and not self.worker.is_busy:
            self._running = self._wanted.key
            self.worker.run(learning_curve, self._wanted)

    def _receive(self, future: Future) -> None:
        if self._wanted and self._wanted.key == self._running:
            self._drawn = self._running
            try:
                found = result_of(future)
                self._show_curve(found, _ABOUT_CURVE.format(counted(found.novels, "labelled novel")))
            except Problem as problem:
                self._show_curve(None, str(problem))
        self._work()

    def _show_curve(self, curve: LearningCurve | None, about: str) -> None:
        self.chart.wipe()
        self.chart.table = [_CURVE_HEADER]
        say(self.curve.about, about)
        if curve is None:
            self.chart.setRange(xRange=(0, 10), yRange=(0, 100))
            return
        self.chart.table = [_CURVE_HEADER] + [
            (count, right, curve.right[0], auc)
            for count, right, auc in zip(curve.answers, curve.right, curve.auc, strict=True)
        ]
        right, colours = [100 * share for share in curve.right], theme.colours()
        self.chart.line(curve.answers, right, colours.accent, "With the labels", symbol="o")
        self.chart.line([0, curve.answers[-1]], right[:1] * 2, colours.ink, "Without them", dashed=True)
        margin = max(_NARROWEST - max(right) + min(right), 0) / 2
        scale = (max(min(right) - margin, 0), min(max(right) + margin, 100))
        self.chart.setRange(xRange=(0, curve.answers[-1]), yRange=scale, padding=0.06)
