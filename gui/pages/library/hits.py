"""The results of a search across all texts, each in its context."""

import time
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.codebook.questions import AT_ENDING, AT_OPENING, Question
from engine.library.novel import Novel
from engine.library.search import Hit
from engine.wording import counted
from gui.concordance import hit_table
from gui.dialogs.tags import ask_new_tag, fill_tag_menu
from gui.saving import save_table
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, button, choice, column, label, menu_button, row

_MOST_HITS = 5000
_PART = 0.1  # of a story: its opening or its ending
_SLICE = 0.025  # seconds


def _is_at(place: str, novel: Novel, hit: Hit) -> bool:
    start, end = novel.story[0][0], novel.story[-1][1]
    distance = end - hit.end if place == AT_ENDING else hit.start - start
    return 0 <= distance <= _PART * (end - start)


class Hits(QWidget):
    """Searches in slices between the window's other work, so that the first hits show at once."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._hits: list[Hit] = []
        self._titles: dict[int, str] = {}
        self._search: Iterator[list[Hit]] = iter([])
        self.summary = label("", "muted")
        self.table = hit_table("Search results", Column("Novel", lambda hit: self._titles[hit.novel], 220))
        self.table.opened.connect(self._open)
        self._phrase = ""
        places = {"": "Anywhere", AT_ENDING: "In the last tenth", AT_OPENING: "In the first tenth"}
        self.place = choice("Where in the story", places, lambda _: self.search(self._phrase))
        self.tag = menu_button("Tag", [])
        self.tag.menu().aboutToShow.connect(self._offer_tags)
        self.save = button("Save…", self._save, "link", "As a CSV table")
        self.setLayout(
            column(row(self.summary, STRETCH, self.place, self.tag, self.save), self.table, spacing=4)
        )
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.hide()

    def search(self, phrase: str) -> None:
        novels = self._session.project.novels
        self._phrase, self._hits, self._search = phrase, [], novels.search(phrase)
        if place := self.place.currentData():
            books = novels.by_id()
            self._search = (
                [hit for hit in hits if _is_at(place, books[hit.novel], hit)] for hits in self._search
            )
        self._titles = {novel.id: novel.title for novel in novels.all()}
        self.table.set_rows([])
        self.summary.setText("Searching…")
        self.setVisible(bool(phrase.strip()))
        self._timer.start()

    def _advance(self) -> None:
        self._timer.stop()
        known, deadline = len(self._hits), time.monotonic() + _SLICE
        while (hits := next(self._search, None)) is not None:
            self._hits += hits[: _MOST_HITS - len(self._hits)]
            if time.monotonic() > deadline:
                break
        if len(self._hits) > known:
            self.table.set_rows(self._hits)
        found = (
            f"{counted(len(self._hits), 'hit')} in {counted(len({hit.novel for hit in self._hits}), 'novel')}"
        )
        if len(self._hits) >= _MOST_HITS:
            self.summary.setText(f"The first {found}. Add a word to narrow the search.")
        elif hits is not None:
            self.summary.setText(f"{found} so far…")
            self._timer.start()
        elif self._hits:
            self.summary.setText(f"{found}. Double-click one to read it.")
        else:
            self.summary.setText(
                "Nothing found. Whole words are matched; end one in * to match its beginning."
            )

    def _open(self, hit: Hit) -> None:
        self._session.passage_wanted.emit(hit.novel, hit.start, hit.end)

    def _save(self) -> None:
        books = self._session.project.novels.by_id()
        rows: list[tuple[object, ...]] = [
            ("file", "title", "author", "year", "start", "before", "hit", "after")
        ]
        for hit in self.table.rows:
            if book := books.get(hit.novel):
                rows.append(
                    (
                        book.file,
                        book.title,
                        book.author,
                        book.year,
                        hit.start,
                        hit.before,
                        hit.match,
                        hit.after,
                    )
                )
        save_table(self._session, "Search results", lambda: rows)

    def _offer_tags(self) -> None:
        menu, chosen = self.tag.menu(), self.table.selected_rows()
        give = partial(self._give_tag, chosen or list(self._hits))
        menu.clear()
        which = counted(len(chosen), "selected hit") if chosen else f"all {counted(len(self._hits), 'hit')}"
        menu.addAction(f"Tag {which} as").setEnabled(False)
        if self._hits:
            fill_tag_menu(menu, self._session.project.codebook.of_passages(), give)
            menu.addAction("New tag…", lambda: ask_new_tag(self._session, give))

    def _give_tag(self, hits: list[Hit], tag: Question) -> None:
        def announce(new: int) -> None:
            self._session.announced.emit(
                f"Tagged as “{tag.name}”: {counted(new, 'more hit')}. See the Passages page."
            )

        self._session.run("Tagging", lambda project, _: project.tags.add_all(tag, hits), announce)
