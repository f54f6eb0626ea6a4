"""Save a view's picture or figures: ask where, then write the file in the background."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPaintDevice, QPainter, QPen
from PySide6.QtSvg import QSvgGenerator

from engine.errors import Problem
from engine.files import safe_name
from engine.jobs import Progress
from engine.project import Project
from engine.spreadsheets import write_csv
from gui import theme
from gui.dialogs.common import file_to_save
from gui.session import Session

PICTURES, TABLE = "PNG picture (*.png);;SVG drawing (*.svg)", "CSV table (*.csv)"
_PRINT_SCALE = 3
Write = Callable[[Path], object]  # runs in a job, so it must not touch any widget
Paint = Callable[[QPainter], object]


def save_file(session: Session, name: str, kinds: str, writer: Callable[[Path], Write]) -> None:
    """`name` is the one to suggest. `writer` is given the chosen path, and may still look at widgets."""
    path = file_to_save(session.front, "Save as", safe_name(name), kinds)
    if not path:
        return
    write = writer(path)

    def work(project: Project, _: Progress) -> None:
        # The chooser has asked before taking the name of a file that exists.
        with project.writing(path, force=True) as scratch:
            write(scratch)

    session.run(f"Saving {path.name}", work, lambda _: session.announced.emit(f"Saved {path.name}."))


def save_table(session: Session, name: str, rows: Callable[[], Iterable[Sequence[Any]]]) -> None:
    """`rows` runs in the background, and must not touch any widget."""
    save_file(session, f"{name}.csv", TABLE, lambda _: lambda path: write_csv(path, rows()))


def painted(path: Path, title: str, size: QSize, paint: Paint) -> Write:
    """Paint an SVG drawing, or a PNG picture at the scale for print, as the path's ending asks."""
    if path.suffix.lower() == ".svg":
        drawing, buffer = QSvgGenerator(), QBuffer()
        drawing.setOutputDevice(buffer)
        drawing.setTitle(title)
        drawing.setSize(size)
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        drawing.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInch()))
        paint_on(drawing, size, paint)
        content = bytes(buffer.data().data())
        return lambda target: target.write_bytes(content)

    picture = QImage(size * _PRINT_SCALE, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(_PRINT_SCALE)
    paint_on(picture, size, paint)

    def write(target: Path) -> None:
        if not picture.save(str(target)):
            raise Problem(f"{target.name} could not be written. Choose another name or place.")

    return write


def paint_on(device: QPaintDevice, size: QSize, paint: Paint) -> None:
    with _Painter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, size.width(), size.height(), QColor(theme.colours().paper))
        paint(painter)


class _Painter(QPainter):
    """Plots measure their lines in the device's own pixels, which in a picture for print are very small."""

    def setPen(self, pen: Any) -> None:
        if isinstance(pen, QPen) and pen.isCosmetic():
            pen = QPen(pen)
            pen.setWidthF(self.device().devicePixelRatio() * (pen.widthF() or 1))
        super().setPen(pen)
