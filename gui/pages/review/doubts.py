"""Says where a story's bound is in doubt, and offers the other place."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from engine.library.inspections import Doubt
from engine.library.novel import Novel
from engine.wording import counted
from gui import theme
from gui.reading.pane import ReadingPane, marks_of
from gui.session import Session
from gui.widgets import action, button, label, row

_QUOTED = 6  # words


class DoubtBar(QFrame):
    """It speaks of the doubt nearest to the view. A key changes nothing out of sight: it goes there first."""

    def __init__(self, page: QWidget, session: Session, pane: ReadingPane) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self._session, self._pane, self._reader = session, pane, pane.reader
        self._doubts: list[Doubt] = []
        self.sentence = label(wrap=True)
        self.go = button("Show  (/)", self._go)
        self.other, self.keep = button("", self._move), button("Keep  (=)", self._keep)
        self.setLayout(row(self.sentence, self.go, self.other, self.keep, margin=6, grow=self.sentence))
        action(page, "Move a doubtful story bound to the other place", self._move, "/")
        action(page, "Keep a doubtful story bound", self._keep, "=")
        self._reader.moved.connect(self._say)
        self.hide()

    def show_for(self, novel: Novel | None) -> None:
        self._doubts = self._session.project.novels.inspections.doubts().get(novel.id, []) if novel else []
        spans, colour = [doubt.span for doubt in self._doubts], theme.colours().muted
        self._reader.set_marks("doubts", marks_of(spans, theme.translucent(colour, 0.18)))
        self._pane.map.set_ticks("doubts", [doubt.other for doubt in self._doubts], colour)
        self.setVisible(bool(self._doubts))
        self._say()

    def _nearest(self) -> tuple[Doubt, bool]:
        """And whether any of what is in doubt is in view."""
        first, last = self._reader.in_view()

        def distance(doubt: Doubt) -> int:
            return max(doubt.span[0] - last, first - doubt.span[1], 0)

        doubt = min(self._doubts, key=distance)
        return doubt, not distance(doubt)

    def _say(self) -> None:
        if not self._doubts:
            return
        (doubt, is_in_view), text = self._nearest(), self._reader.text
        if is_in_view:
            way = "later" if doubt.other > doubt.at else "earlier"
            words = counted(len(text[slice(*doubt.span)].split()), "word")
            before, after = (
                text[max(doubt.other - 200, 0) : doubt.other],
                text[doubt.other : doubt.other + 200],
            )
            opening, closing = " ".join(after.split()[:_QUOTED]), " ".join(before.split()[-_QUOTED:])
            place = f"at “{opening} …”" if doubt.side == "start" else f"after “… {closing}”"
            self.sentence.setText(
                f"The shaded text may {'' if doubt.would_add else 'not '}be story. "
                f"The story would then {doubt.side} {words} {way}, {place}"
            )
        else:
            self.sentence.setText(f"It is not sure where this story {doubt.side}s.")
        self.other.setText(f"{doubt.side.capitalize()} there  (/)")
        self.go.setVisible(not is_in_view)
        self.other.setVisible(is_in_view)
        self.keep.setVisible(is_in_view)

    def _show(self, doubt: Doubt, at: int) -> None:
        self._reader.go_to(at, 0.3 if doubt.side == "start" else 0.6)
        self._reader.setFocus()

    def _go(self) -> None:
        doubt = self._nearest()[0]
        self._show(doubt, doubt.at)

    def _settle(self, decide: Callable[[Doubt], None], moves: bool) -> None:
        if not self._doubts:
            return
        doubt, is_in_view = self._nearest()
        if not is_in_view:
            self._go()
        elif self._session.perform(lambda: decide(doubt)):
            if moves:
                self._show(doubt, doubt.other)
            self._reader.setFocus()
            done = f"now {doubt.side}s at the other place" if moves else f"{doubt.side}s where it did"
            self._session.announced.emit(f"The story {done}. Undo takes that back.")

    def _move(self) -> None:
        self._settle(self._session.project.novels.inspections.move_bound, moves=True)

    def _keep(self) -> None:
        self._settle(self._session.project.novels.inspections.keep_bound, moves=False)
