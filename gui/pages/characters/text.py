"""The novel with its mentions in colour, and all that can be done to one of them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QColor, QHelpEvent, QPalette, QTextCharFormat
from PySide6.QtWidgets import QMenu, QToolTip

from engine.characters.model import (
    DISPUTED,
    DOUBTFUL,
    INSPECTED,
    PROPOSED,
    STATUS_NAMES,
    Mentions,
    Span,
    tidy,
)
from engine.characters.occurrences import moved_edge, trimmed, word_at
from gui import theme
from gui.focus import pass_focus
from gui.pages.characters.cast_state import CastState
from gui.pages.characters.give import GiveDialog
from gui.pages.characters.view import View
from gui.reading.pane import ReadingPane
from gui.reading.reader import Mark
from gui.widgets import Elided, action, button, column, literal, named, row, tooltip

_LINE = QTextCharFormat.UnderlineStyle
# By status. Proposals differ from decisions in more than their colour.
_UNDERLINES = (_LINE.DotLine, _LINE.WaveUnderline, _LINE.NoUnderline, _LINE.DashDotLine)
_OPACITIES = (0.16, 0.16, 0.38, 0.38)
_ADVICE = "Select any words to give them to a character. Dotted names are proposals, wavy ones doubtful."


class TextView(View):
    def __init__(self, casting: CastState) -> None:
        super().__init__(casting)
        self.pane, self.status = ReadingPane(casting.session), named(Elided(), "Selected mention")
        self.reader, self._edits = self.pane.reader, self.project.cast.mentions
        self._accept = button("Accept (A)", self._focused(self.accept), tip="Confirm this and go to the next")
        self._give = button("Give to… (G)", self._focused(self.give), tip="Or press a character's digit")
        self._remove = button("Remove (X)", self._focused(self.remove), tip="This is no mention")
        steps = [
            named(button(arrow, self._focused(partial(self._step, by)), tip=f"{name} ({key})"), name)
            for arrow, by, name, key in [("‹", -1, "Previous mention", "P"), ("›", 1, "Next mention", "N")]
        ]
        bar = row(*steps, self.status, self._accept, self._give, self._remove, grow=self.status, spacing=6)
        self.setLayout(column(self.pane, bar, grow=self.pane))
        pass_focus(self, self.pane)
        # The usual selection is as pale as a mention, and would be lost among them.
        palette = self.reader.palette()
        palette.setColor(QPalette.ColorRole.Highlight, QColor(theme.colours().accent))
        palette.setColor(QPalette.ColorRole.HighlightedText, QColor(theme.colours().on_accent))
        self.reader.setPalette(palette)
        self._add_keys()
        self.reader.clicked.connect(self._on_click)
        self.reader.selectionChanged.connect(self._describe)
        self.reader.menu_opening.connect(self._fill_menu)
        self.reader.viewport().installEventFilter(self)

    def _add_keys(self) -> None:
        add = partial(action, self.reader)
        add("Next mention", partial(self._step, 1), "N").setAutoRepeat(True)
        add("Previous mention", partial(self._step, -1), "P").setAutoRepeat(True)
        add("Next mention of the selected character", partial(self.step_chosen, 1), "Shift+N")
        add("Previous mention of the selected character", partial(self.step_chosen, -1), "Shift+P")
        add("Next doubtful or disputed mention", self._next_doubtful, "D")
        add("Accept the mention", self.accept, "A")
        add("Give the selection to a character", self.give, "G", "Return", "Enter")
        add("Give it everywhere", partial(self.give, True), "Shift+G")
        add("Remove the mention", self.remove, "X", "Delete", "Backspace")
        add("Fit the mention's edges to the selection", self._fit, "E")
        add("Start the mention a word earlier", partial(self._nudge, 0, -1), "Alt+Left")
        add("Start the mention a word later", partial(self._nudge, 0, 1), "Alt+Right")
        add("End the mention a word earlier", partial(self._nudge, 1, -1), "Alt+Shift+Left")
        add("End the mention a word later", partial(self._nudge, 1, 1), "Alt+Shift+Right")
        for digit in range(1, 10):
            add(f"Give the selection to character {digit}", partial(self._give_by_digit, digit), str(digit))

    def _focused(self, run: Callable[[], object]) -> Callable[[], object]:
        """After a click, the keys must go on working."""
        return lambda: (self.reader.setFocus(), run())

    def show_cast(self) -> None:
        cast = self.casting.cast
        is_new = self.pane.show_novel(self.project, cast.novel)
        self.reader.set_marks("mentions", self._marks)
        if is_new:
            self.go_to_unfinished()
        self.show_choice()
        self._describe()

    def go_to_unfinished(self, after: int = 0) -> None:
        """The next chapter that is not done or, failing that, the first."""
        parts = self.casting.cast.sections
        first = min(parts, key=lambda part: (part.done, part.start < after), default=None)
        self.reader.go_to(first.start if first else 0, 0.08)

    def show_choice(self) -> None:
        chosen = self.casting.chosen
        starts = self.casting.cast.mentions_of(chosen).starts.tolist()
        self.pane.map.set_ticks("mentions", starts, self.casting.colour(chosen[0] if chosen else ""))

    def _marks(self, start: int, end: int) -> list[Mark]:
        cast = self.casting.cast
        shown = cast.mentions.take(cast.mentions.touching(start, end))
        colours = [self.casting.colour(cast.characters[owner].key) for owner in shown.owners]
        return [
            Mark(*span, theme.translucent(colour, _OPACITIES[status]), _UNDERLINES[status])
            for span, colour, status in zip(shown.spans(), colours, shown.status, strict=True)
        ]

    def _selection(self) -> Span | None:
        selection = self.reader.selection()
        start, end = trimmed(self.casting.cast.text, *selection) if selection else (0, 0)
        return (start, end) if start < end else None

    def _selected(self) -> Mentions:
        """The mentions that the selection touches."""
        selection = self._selection()
        return self.casting.cast.mentions.at([selection] if selection else [])

    def _about(self, position: int) -> str:
        cast = self.casting.cast
        mentions = cast.mentions
        status = STATUS_NAMES[mentions.status[position]]
        by = f" by {self.casting.annotators[mentions.annotators[position]]}" if status == "confirmed" else ""
        return f"{cast.characters[mentions.owners[position]].name} · {status}{by}"

    def _describe(self) -> None:
        if not self.casting.novel:
            return
        cast, selection, selected = self.casting.cast, self._selection(), self._selected()
        if selection and selected.spans() == [selection]:
            self.status.set_text(self._about(cast.mentions.touching(*selection).start))
        elif selection and len(selected) == 1:
            self.status.set_text(f"E makes this the mention of {cast.characters[selected.owners[0]].name}")
        else:
            self.status.set_text(
                f"“{tidy(cast.text[slice(*selection)])}”"
                if selection
                else "Click a name, or select any words. Dotted: proposed. Wavy: doubtful."
            )
        self.status.setToolTip(tooltip(_ADVICE))
        self._accept.setEnabled(bool(np.isin(selected.status, [PROPOSED, DOUBTFUL, DISPUTED]).any()))
        self._give.setEnabled(selection is not None)
        self._remove.setEnabled(len(selected) > 0)

    def select(self, start: int, end: int) -> None:
        first, last = self.reader.in_view()
        # The words after a name often tell whose it is, so it must not stand in the last line.
        if not first <= start <= end <= last - (last - first) // 8:
            self.reader.go_to(start)
        self.reader.select(start, end)

    def _on_click(self, offset: int) -> None:
        cast = self.casting.cast
        if len(mention := cast.mentions.at([(offset - 1, offset + 1)])):
            self.reader.select(*mention.spans()[0])
            self.casting.choose([cast.characters[mention.owners[0]].key])

    def _step(self, by: int, among: Mentions | None = None, what: str = "mention") -> None:
        """From the selection if it is in view, else from the view's edge."""
        mentions = self.casting.cast.mentions if among is None else among
        first, last = self.reader.in_view()
        start, end = self._selection() or (self.reader.caret(),) * 2
        if not first <= start <= last:
            start, end = (first, first) if by > 0 else (last, last)
        at = np.searchsorted(mentions.starts, end) if by > 0 else np.searchsorted(mentions.starts, start) - 1
        if 0 <= at < len(mentions):
            self.select(int(mentions.starts[at]), int(mentions.ends[at]))
        else:
            self.casting.session.announced.emit(f"There is no {'later' if by > 0 else 'earlier'} {what}.")

    def step_chosen(self, by: int) -> None:
        cast, chosen = self.casting.cast, self.casting.chosen
        keys = chosen or [cast.characters[owner].key for owner in self._selected().owners]
        self._step(by, cast.mentions_of(keys), "mention of this character")

    def _next_doubtful(self) -> None:
        mentions = self.casting.cast.mentions
        self._step(1, mentions.take(np.isin(mentions.status, [DOUBTFUL, DISPUTED])), "doubtful mention")

    def accept(self) -> None:
        selected, novel = self._selected(), self.casting.novel
        if len(selected) == 1 and selected.status[0] == DISPUTED:
            self.reader.menu_opening.emit(menu := QMenu(self), int(selected.starts[0]))
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(self.reader.viewport().mapToGlobal(self.reader.point_at(int(selected.ends[0]))))
        elif self.casting.edit(lambda: self._edits.accept(novel, selected.spans(), INSPECTED)):
            mentions = self.casting.cast.mentions
            self._step(1, mentions.take(mentions.undecided), "proposal")

    def _target(self) -> Span | None:
        """The selection, brought back into view, so that no key marks what the user cannot see."""
        if span := self._selection():
            self.reader.select(*span)
        else:
            self.casting.session.announced.emit("Select a name or a phrase in the text first.")
        return span

    def give(self, everywhere: bool = False) -> None:
        if span := self._target():
            GiveDialog(self, self.casting, span, everywhere).open()

    def _give_by_digit(self, digit: int) -> None:
        character = self.casting.with_digit(digit)
        if character is None:
            self.casting.session.announced.emit(f"No character has the key {digit}. Press G to choose one.")
        elif span := self._target():
            self.casting.edit(lambda: self._edits.give(self.casting.novel, [span], character.name))

    def remove(self) -> None:
        if span := self._target():
            self.casting.edit(lambda: self._edits.remove(self.casting.novel, [span]))

    def _fit(self) -> None:
        if selection := self._selection():
            self._adjust(selection, selection)

    def _nudge(self, edge: int, by: int) -> None:
        for span in self._selected().spans()[:1]:
            self._adjust(span, moved_edge(self.casting.cast.text, span, edge, by))

    def _adjust(self, old: Span, new: Span) -> None:
        if self.casting.edit(lambda: self._edits.adjust(self.casting.novel, old, new)):
            self.reader.select(*new)

    def _fill_menu(self, menu: QMenu, offset: int) -> None:
        cast, selection = self.casting.cast, self._selection()
        if not selection or not selection[0] <= offset <= selection[1]:
            selection = next(
                iter(cast.mentions.at([(offset - 1, offset + 1)]).spans()), word_at(cast.text, offset)
            )
            if selection is None:
                return
            self.reader.select(*selection)
        selected = self._selected()
        menu.addSeparator()
        if DISPUTED in selected.status:
            _offer_rulings(self.casting, menu, selection)
        elif selected.undecided.any():
            menu.addAction("Accept\tA", self.accept)
        for key, digit in sorted(self.casting.digits.items(), key=lambda pair: pair[1]):
            menu.addAction(f"{literal(cast.get(key).name)}\t{digit}", partial(self._give_by_digit, digit))
        menu.addSeparator()
        menu.addAction("Give to…\tG", self.give)
        menu.addAction("Give everywhere…\tShift+G", partial(self.give, True))
        menu.addAction(
            "Who narrates from here…", partial(self.casting.narration_wanted.emit, "", selection[0])
        )
        if len(selected) == 1 and selected.spans() != [selection]:
            menu.addAction("Fit the mention's edges to the selection\tE", self._fit)
        if len(selected):
            menu.addAction("Remove\tX", self.remove)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.casting.novel:
            offset = self.reader.offset_at(event.pos())
            under = self.casting.cast.mentions.touching(offset, offset + 1)
            about = self._about(under.start) if under.start < under.stop else ""
            QToolTip.showText(event.globalPos(), tooltip(about), self.reader)
            return True
        return False


def _offer_rulings(casting: CastState, menu: QMenu, span: Span) -> None:
    """Settle a disputed mention where it stands."""
    cast, novel = casting.cast, casting.novel
    disputes = [
        one for one in casting.project.cast.disputes(novel) if one.start < span[1] and span[0] < one.end
    ]
    for dispute in disputes[:1]:
        for annotator in dict.fromkeys(vote.annotator for vote in dispute.votes):
            held = [vote for vote in dispute.votes if vote.annotator == annotator and vote.character]
            names = [
                f"“{tidy(cast.text[vote.start : vote.end])}” is {cast.get(vote.character or '').name}"
                for vote in held
            ]
            caption = f"Settle as {casting.annotators[annotator]} says: {', '.join(names) or 'no mention'}"
            settle = partial(casting.project.cast.mentions.settle, novel, [(dispute, held)])
            menu.addAction(literal(caption), partial(casting.edit, settle))
    menu.addSeparator()
