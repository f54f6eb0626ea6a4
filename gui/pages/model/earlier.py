"""An earlier model's labels and settings."""

from PySide6.QtWidgets import QDialogButtonBox

from engine.endings.settings import DEFAULT, Settings
from engine.insights.earlier import EarlierLabel, EarlierModel
from engine.statistics import Estimate
from engine.wording import counted
from gui import theme
from gui.dialogs.common import Dialog
from gui.saving import save_table
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import button, label


def describe_score(model: EarlierModel) -> str:
    return Estimate(model.score.f1, *model.score.interval).text(".2f") if model.score else "too few labels"


def _describe(settings: Settings | None) -> str:
    if settings is None or settings.model == DEFAULT:
        return "Everafter's own model"
    return (
        f"The published method with n = {settings.segments}, m = {settings.main_segments}, C = "
        f"{settings.c:g}, γ = {settings.gamma:g} and negation {'on' if settings.negation else 'off'}"
    )


def _since(row: EarlierLabel) -> str:
    return "" if row.now == row.then else f"now {row.now or 'without a label'}"


class EarlierDialog(Dialog):
    def __init__(self, session: Session, model: EarlierModel) -> None:
        super().__init__(session.front, f"The model of {model.made_at:%Y-%m-%d %H:%M}")
        self._session, endings = session, session.project.endings
        self._question = model.question
        rows = session.project.insights.labels_of(model)
        lines = [
            f"{_describe(model.settings)}." + f" Lexicon: {model.lexicon}." * bool(model.lexicon),
            f"Trained on {counted(model.labels, 'label')}. F1: {describe_score(model)}.",
        ]
        if unlisted := model.labels - len(rows):
            lines.append(
                f"Not listed: {counted(unlisted, 'novel')}, removed since or without a label of yours."
            )
        self.summary = label("\n".join(lines), wrap=True)
        columns = [
            Column("Title", lambda row: row.novel.title),
            Column("Author", lambda row: row.novel.author, 180),
            Column("Label then", lambda row: row.then, 100, colour=lambda row: theme.label_colour(row.then)),
            Column("Changed", _since, 140),
        ]
        self.table = Table("The model's labels", columns)
        self.table.set_rows(sorted(rows, key=lambda row: (not _since(row), row.novel.title.casefold())))
        self.table.opened.connect(self._read)
        self.restore = button(
            "Use these settings", lambda: self._restore(model.settings or endings.settings())
        )
        self.restore.setEnabled(model.settings not in (None, endings.settings()))
        table = [("file", "title", "author", "label")]
        table += [(row.novel.file, row.novel.title, row.novel.author, row.then) for row in rows]
        self.save = button("Save the labels…", lambda: save_table(session, "Earlier labels", lambda: table))
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        for each in (self.save, self.restore):
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ResetRole)
        self.arrange(self.summary, self.table, grow=self.table, width=760, height=500)

    def _read(self, row: EarlierLabel) -> None:
        self.accept()
        self._session.review(row.novel.id, self._question)

    def _restore(self, settings: Settings) -> None:
        if self._session.perform(lambda: self._session.project.endings.configure(settings)):
            self.accept()
