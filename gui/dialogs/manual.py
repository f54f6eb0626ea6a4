"""The manual, open beside the work."""

import re

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from engine.resources import RESOURCES
from gui.dialogs.common import Dialog
from gui.widgets import STRETCH, button, choice, named, row

FOLDER = RESOURCES.parent / "docs"
# In the order of reading, each with the page of the window that it explains.
CHAPTERS = {
    "guide.md": "Library",
    "questions.md": None,
    "suggestions.md": "Model",
    "passages.md": "Passages",
    "characters.md": "Characters",
    "word-map.md": "Word map",
    "teams.md": "Team",
    "results.md": "Results",
    "safety.md": None,
    "formats.md": None,
    "figures.md": None,
    "scripting.md": None,
    "architecture.md": None,
}
_PICTURE_WIDTH, _ABOVE_HEADING = 720, 20


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(str(FOLDER / "pictures" / QUrl(name).fileName()))
        density = self.devicePixelRatio()
        picture = picture.scaledToWidth(
            round(_PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(density)
        return picture


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent, "Manual")
        self.browser = named(_Browser(), "Manual")
        self.browser.document().setDocumentMargin(16)
        self.contents = choice("Chapter", {name: _title_of(name) for name in CHAPTERS}, self._open)
        back = button("Back", self.browser.backward)
        self.browser.backwardAvailable.connect(back.setEnabled)
        self.browser.sourceChanged.connect(self._on_source)
        self.arrange(row(back, self.contents, STRETCH), self.browser, width=840, height=640)
        self._open(next((name for name in CHAPTERS if CHAPTERS[name] == page), "guide.md"))
        self.browser.setFocus()

    def _open(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(FOLDER / name))

    def _on_source(self, source: QUrl) -> None:
        self.contents.setCurrentIndex(self.contents.findData(source.fileName()))
        self._finish_headings()
        self.browser.scrollToAnchor(source.fragment())

    def _finish_headings(self) -> None:
        """Qt gives Markdown's headings no room above them, and no anchors for links to lead to."""
        block = self.browser.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                cursor, anchor = QTextCursor(block), QTextCharFormat()
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                anchor.setAnchor(True)
                anchor.setAnchorNames([anchor_of(block.text())])
                cursor.mergeCharFormat(anchor)
                spaced = block.blockFormat()
                spaced.setTopMargin(_ABOVE_HEADING)
                cursor.setBlockFormat(spaced)
            block = block.next()


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _title_of(name: str) -> str:
    return (FOLDER / name).read_text("utf-8").partition("\n")[0].lstrip("# ")
