"""A window for reading a passage in its novel, without leaving the page that pointed to it."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from gui import theme
from gui.dialogs.common import Dialog
from gui.reading.pane import ReadingPane, marks_of
from gui.session import Session
from gui.widgets import button


class PassageWindow(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "")
        self.finished.disconnect(self.deleteLater)
        self._session, self.pane = session, ReadingPane(session)
        self.buttons.addButton(button("Open in Review", self._review), QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self.arrange(self.pane, grow=self.pane, width=800, height=620)

    def show_passage(self, novel: int, start: int, end: int) -> None:
        project = self._session.project
        book = project.novels.get(novel)
        self.setWindowTitle(book.title)
        self.pane.show_novel(project, book)
        self.pane.map.set_arc(project.review.arcs().get(novel))
        self.pane.reader.set_marks("passage", marks_of([(start, end)], QColor(theme.colours().marker)))
        self.pane.reader.go_to(start)
        self.show()
        self.raise_()
        self.activateWindow()
        self.pane.setFocus()

    def _review(self) -> None:
        self.close()
        if self.pane.novel:
            self._session.review(self.pane.novel.id)
