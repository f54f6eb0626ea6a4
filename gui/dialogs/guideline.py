"""Revise the labelling guideline, with its earlier versions at hand."""

from PySide6.QtWidgets import QPlainTextEdit

from engine.codebook.questions import ENDING
from gui.dialogs.common import Dialog, ask
from gui.session import Session
from gui.widgets import STRETCH, choice, label, named, row


class GuidelineDialog(Dialog):
    def __init__(self, session: Session, question: str = ENDING) -> None:
        super().__init__(session.front, "Labelling guideline")
        guideline = session.project.guideline.of(question)
        self.editor = named(QPlainTextEdit(guideline.current().text, tabChangesFocus=True), "Guideline")
        versions = {
            version.text: f"Version {version.number}"
            for version in reversed(guideline.versions())
            if version.text
        }
        advice = (
            "Each label records the version it was given under. The Review page can queue the older ones."
        )
        self.confirm_with(
            "Save as a new version",
            lambda: session.perform(lambda: guideline.revise(self.editor.toPlainText())),
        )
        start = row(label("Start from"), choice("Start from", versions, self.editor.setPlainText), STRETCH)
        self.arrange(start, self.editor, label(advice, "muted", wrap=True), width=560, height=400)
        self.editor.setFocus()

    def reject(self) -> None:
        if not self.editor.document().isModified() or ask(
            self, "Your changes are not saved.", "Discard them"
        ):
            super().reject()
