"""The manual, open beside the work."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from engine.resources import RESOURCES
from gui.dialogs.common import Dialog
from gui.widgets import STRETCH, button, choice, named, row

FOLDER = RESOURCES.parent / "docs"
# By the window's page that each explains.
CHAPTERS = {
    "Library": "guide.md",
    "Characters": "characters.md",
    "Word map": "word-map.md",
    "Model": "model-page.md",
    "Passages": "passages.md",
    "Results": "results.md",
    "Team": "teams.md",
}
_PICTURE_WIDTH = 720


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
        titles = {path.name: _title_of(path.name) for path in sorted(FOLDER.glob("*.md"))}
        in_order = {name: titles[name] for name in CHAPTERS.values()} | titles
        self.contents = choice("Chapter", in_order, self._open)
        back = button("Back", self.browser.backward)
        self.browser.backwardAvailable.connect(back.setEnabled)
        self.browser.sourceChanged.connect(self._on_source)
        self.arrange(row(back, self.contents, STRETCH), self.browser, width=840, height=640)
        self._open(CHAPTERS.get(page, "guide.md"))
        self.browser.setFocus()

    def _open(self, name: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(FOLDER / name))

    def _on_source(self, source: QUrl) -> None:
        self.contents.setCurrentIndex(self.contents.findData(source.fileName()))


def _title_of(name: str) -> str:
    return (FOLDER / name).read_text("utf-8").partition("\n")[0].lstrip("# ")
