"""The earlier models, and the labels and settings of each."""

from PySide6.QtWidgets import QDialogButtonBox

from engine.endings.settings import DEFAULT, Settings
from engine.errors import Problem
from engine.insights import insights
from engine.insights.earlier import EarlierLabel, EarlierModel
from engine.statistics import Estimate
from engine.wording import counted
from gui import theme
from gui.dialogs.common import Dialog
from gui.pages.model.view import View
from gui.saving import save_table
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import button, column, label, row


def _describe_score(model: EarlierModel) -> str:
    return Estimate(model.score.f1, *model.score.interval).text(".2f") if model.score else "too few labels"


def _describe(settings: Settings | None) -> str:
    if settings is None or settings.model == DEFAULT:
        return "Everafter's own model"
    return (
        f"The published method with n = {settings.segments}, m = {settings.main_segments}, C = "
        f"{settings.c:g}, γ = {settings.gamma:g} and negation {'on' if settings.negation else 'off'}"
    )


def _since(each: EarlierLabel) -> str:
    return "" if each.now == each.then else f"now {each.now or 'without a label'}"


class EarlierView(View):
    topics = (*View.topics, insights.HISTORY)
    lacking = "No earlier models yet"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        columns = [
            Column("Trained", lambda model: model.id, 140, lambda model: f"{model.made_at:%Y-%m-%d %H:%M}"),
            Column("Labels", lambda model: model.labels, 70, right=True),
            Column("Score (F1)", lambda model: model.score and model.score.f1, 150, _describe_score),
            Column("Model", lambda model: _describe(model.settings)),
            Column("Lexicon", lambda model: model.lexicon),
        ]
        self.table = Table("Earlier models", columns, key=lambda model: model.id)
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.opened.connect(self._look_up)
        self.look_up = button(
            "Labels and settings…", lambda: self._look_up((self.table.selected_rows() or self.table.rows)[0])
        )
        about = label("Each model that was scored is kept, so that a figure can be traced.", wrap=True)
        self.arrange(column(row(about, self.look_up, grow=about), self.table))

    def _look_up(self, model: EarlierModel) -> None:
        EarlierDialog(self.session, model).open()

    def draw(self) -> None:
        if not (models := self.insights.history(self.code, self.question)):
            raise Problem("A model is kept whenever new labels have been scored.")
        self.table.set_rows(models[::-1])


class EarlierDialog(Dialog):
    def __init__(self, session: Session, model: EarlierModel) -> None:
        super().__init__(session.front, f"The model of {model.made_at:%Y-%m-%d %H:%M}")
        self._session, endings = session, session.project.endings
        self._question = model.question
        rows = session.project.insights.labels_of(model)
        lines = [
            f"{_describe(model.settings)}." + f" Lexicon: {model.lexicon}." * bool(model.lexicon),
            f"Trained on {counted(model.labels, 'label')}. F1: {_describe_score(model)}.",
        ]
        if unlisted := model.labels - len(rows):
            lines.append(
                f"Not listed: {counted(unlisted, 'novel')}, removed since or without a label of yours."
            )
        self.summary = label("\n".join(lines), wrap=True)
        columns = [
            Column("Title", lambda each: each.novel.title),
            Column("Author", lambda each: each.novel.author, 180),
            Column(
                "Label then", lambda each: each.then, 100, colour=lambda each: theme.label_colour(each.then)
            ),
            Column("Changed", _since, 140),
        ]
        self.table = Table("The model's labels", columns)
        self.table.set_rows(sorted(rows, key=lambda each: (not _since(each), each.novel.title.casefold())))
        self.table.opened.connect(self._read)
        self.restore = button(
            "Use these settings", lambda: self._restore(model.settings or endings.settings())
        )
        self.restore.setEnabled(model.settings not in (None, endings.settings()))
        table = [("file", "title", "author", "label")]
        table += [(each.novel.file, each.novel.title, each.novel.author, each.then) for each in rows]
        self.save = button("Save the labels…", lambda: save_table(session, "Earlier labels", lambda: table))
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        for each in (self.save, self.restore):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ResetRole)
        self.arrange(self.summary, self.table, grow=self.table, width=760, height=500)

    def _read(self, each: EarlierLabel) -> None:
        self.accept()
        self._session.review(each.novel.id, self._question)

    def _restore(self, settings: Settings) -> None:
        if self._session.perform(lambda: self._session.project.endings.configure(settings)):
            self.accept()
