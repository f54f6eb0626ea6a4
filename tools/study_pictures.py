"""The pictures of docs/figures.md, drawn by the window's own plots."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from engine.embeddings.dataset import Dataset
from gui import theme
from gui.pages.wordmap.colouring import colour
from gui.pages.wordmap.layers import Scenery
from gui.pages.wordmap.picture import SIZE, paint_picture
from gui.pages.wordmap.study import draw_study
from gui.plots import Plot
from gui.saving import paint_on
from gui.session import Session


def draw_pictures(path: Path, datasets: dict[str, Dataset], maps: list[int], folder: Path) -> None:
    """The silhouettes of each dataset, the first map by word class, and the second's characters by author."""
    app = QApplication(["pictures", "-platform", "offscreen"])
    theme.apply(app)
    sheet = QWidget()
    session, grid = Session(path, sheet), QGridLayout(sheet)
    for at, (name, dataset) in enumerate(datasets.items()):
        plot = Plot(session, name, "Minimum count")
        draw_study(plot, session.project.maps.study(dataset), "cosine")
        plot.setTitle(name, color=theme.colours().ink)
        grid.addWidget(plot, *divmod(at, 2))
    sheet.resize(1000, 700)
    sheet.show()
    app.processEvents()
    _save_small(sheet.grab().toImage(), folder / "study-silhouettes.png")

    for saved, by in zip(maps, ("class", "author"), strict=True):
        word_map = session.project.maps.open(saved)
        colouring = colour([word_map], by)
        shown = np.flatnonzero(word_map.is_character | (by != "author"))
        scenery = Scenery(word_map, "tsne", colouring.groups, colouring.members[0], shown)
        picture = QImage(SIZE, QImage.Format.Format_RGB32)
        paint_on(picture, SIZE, partial(paint_picture, scenery, None, word_map.description))
        _save_small(picture, folder / f"study-by-{by}.png")
    session.close()


def _save_small(picture: QImage, file: Path) -> None:
    indexed = picture.convertToFormat(QImage.Format.Format_Indexed8, Qt.ImageConversionFlag.ThresholdDither)
    indexed.save(str(file))
