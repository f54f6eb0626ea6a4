"""What a finished job has to say. It stays above the page until dismissed, and never takes the keyboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QFrame

from gui.dialogs.common import Dialog
from gui.table import Column, Table
from gui.widgets import button, label, row


@dataclass(frozen=True)
class Notice:
    summary: str
    lines: Sequence[tuple[str, str]] = ()  # each a kind of remark, and the remark
    offer: tuple[str, Callable[[], object]] | None = None  # a button's caption, and what it does


class NoticeBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.notice = Notice("")
        self.summary = label(wrap=True)
        self.details, self.offer = button("Details…", self._list), button("", self._take_offer, "primary")
        dismiss = button("Dismiss", self.hide)
        self.setLayout(row(self.summary, self.details, self.offer, dismiss, margin=8, grow=self.summary))
        self.hide()

    def post(self, notice: Notice) -> None:
        self.notice = notice
        self.summary.setText(notice.summary)
        self.details.setVisible(bool(notice.lines))
        self.offer.setText(notice.offer[0] if notice.offer else "")
        self.offer.setVisible(notice.offer is not None)
        self.show()

    def _take_offer(self) -> None:
        self.offer.hide()
        self.setVisible(bool(self.notice.lines))
        if self.notice.offer:
            self.notice.offer[1]()

    def _list(self) -> None:
        dialog = Dialog(self, "Details")
        columns = [Column("Kind", lambda line: line[0], 150), Column("Remark", lambda line: line[1])]
        table = Table("Details", columns)
        table.set_rows(self.notice.lines)
        table.wrap_text()
        dialog.arrange(
            label(self.notice.summary, "heading", wrap=True), table, grow=table, width=800, height=400
        )
        dialog.open()
