"""What can be done with stored maps: train, check, rename, delete and export them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QInputDialog, QWidget

from engine.embeddings import exports
from engine.embeddings.dataset import Dataset
from engine.embeddings.settings import AUTOMATIC, MOST_SEEDS, MapSettings
from engine.wording import counted
from gui.dialogs.common import ask, tell
from gui.pages.wordmap.new_map import NewMapDialog
from gui.pages.wordmap.opening import OpenMap
from gui.pages.wordmap.study import StudyDialog
from gui.saving import save_file, save_table
from gui.session import Session
from gui.widgets import action

TRAINING = "Training a word map"
_VECTORS = "word2vec text (*.txt);;word2vec binary (*.bin)"
_MORE_SEEDS = 5
_HOW_MANY = (
    "Training starts from random numbers, so some neighbours are chance.\n"
    "Training again from other numbers shows which of them recur.\n\nHow many other trainings in all?"
)


class Manager:
    def __init__(
        self, page: QWidget, session: Session, shown: Callable[[], OpenMap], trained: Callable[[int], object]
    ) -> None:
        self._page, self._session, self._shown, self._trained = page, session, shown, trained
        self.edits = [
            action(page, "How it was made…", self._describe),
            action(page, "Rename…", self._rename),
            action(page, "Train again", lambda: self.train_again(shown())),
            action(page, "Check for chance…", self.check_seeds),
            action(page, "Delete…", self._delete),
        ]
        self.exports = [
            action(page, "Vectors (word2vec format)…", self._save_vectors),
            action(page, "Words and their places (CSV)…", self._save_terms),
            action(page, "Nearest neighbours (CSV)…", self._save_neighbours),
        ]

    def new_map(self) -> None:
        dialog = NewMapDialog(self._page, self._session)
        dialog.chosen.connect(self._train)
        dialog.study_wanted.connect(lambda: StudyDialog(self._page, self._session).show())
        dialog.open()

    def train_again(self, shown: OpenMap) -> None:
        saved = shown.saved
        epochs = AUTOMATIC if shown.map.is_undertrained else saved.settings.epochs
        self._train(saved.dataset, replace(saved.settings, epochs=epochs), saved.name)

    def check_seeds(self) -> None:
        saved, usual = self._shown().saved.id, len(self._shown().seeds) + _MORE_SEEDS
        seeds, agreed = QInputDialog.getInt(self._page, "Check for chance", _HOW_MANY, usual, 2, MOST_SEEDS)
        if agreed:
            self._session.run(
                "Checking the map", lambda project, progress: project.maps.check_seeds(saved, seeds, progress)
            )

    def _train(self, dataset: Dataset, settings: MapSettings, name: str) -> None:
        def done(saved: int) -> None:
            self._trained(saved)
            self._session.announced.emit("The word map is ready.")

        self._session.run(
            TRAINING,
            lambda project, progress: project.maps.train(dataset, settings, name, progress),
            done,
            self._page,
        )

    def _describe(self) -> None:
        shown = self._shown()
        word_map, settings = shown.map, shown.map.settings
        paragraphs = [
            f"“{shown.saved.name}” holds {word_map.contents}: those that occur at least "
            f"{counted(settings.min_count, 'time')}. Two of them lie close if they keep the same company, "
            f"within {counted(settings.window, 'word')} on either side.",
            f"To cite it, with its technical settings: {word_map.description}.",
        ]
        if word_map.unreviewed:
            paragraphs[1:1] = [
                f"In {counted(len(word_map.unreviewed), 'novel')}, the characters rest on proposed names "
                "that nobody had reviewed. Review them on the Characters page, then train the map again."
            ]
        novels = [", ".join(filter(None, [novel.title, novel.author])) for novel in word_map.novels]
        tell(self._page, "\n\n".join(paragraphs), "\n".join([shown.caption, "", *novels]))

    def _rename(self) -> None:
        saved = self._shown().saved
        name, agreed = QInputDialog.getText(self._page, "Rename the map", "Name", text=saved.name)
        if agreed:
            self._session.perform(lambda: self._session.project.maps.rename(saved.id, name))

    def _delete(self) -> None:
        saved = self._shown().saved
        if ask(self._page, f"Delete the map “{saved.name}”? Undo does not bring it back.", "Delete"):
            self._session.run("Deleting the map", lambda project, _: project.maps.delete(saved.id))

    def _save_vectors(self) -> None:
        shown = self._shown()
        write = partial(exports.write_vectors, shown.map)
        save_file(self._session, f"{shown.saved.name}.txt", _VECTORS, lambda _: write)

    def _save_terms(self) -> None:
        shown = self._shown()
        save_table(self._session, f"{shown.saved.name} words", partial(exports.term_table, shown.map))

    def _save_neighbours(self) -> None:
        shown = self._shown()
        rows = partial(exports.neighbour_table, shown.map, shown.stability)
        save_table(self._session, f"{shown.saved.name} neighbours", rows)
