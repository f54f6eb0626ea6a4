"""Merge colleagues' files, each after a preview."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QSizePolicy

from engine.transfer.merge_report import MergeReport
from gui.dialogs.common import PROJECTS, Dialog, files_to_open
from gui.dialogs.exported import run_whole
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import STRETCH, Part, card, choice, label, row

_ASSURANCE = "Nothing of yours changes unless you accept it. Undo takes the merge back."


def merge_files(session: Session, paths: list[Path] | None = None) -> None:
    if paths is None:
        paths = files_to_open(session.front, "Merge a colleague's file", f"{PROJECTS};;All files (*)")
    if not paths or not session.flush():
        return
    path, *waiting = paths

    def offer(report: MergeReport) -> None:
        if report.changed:
            MergeDialog(session, path, report, waiting).open()
        else:
            nothing = Dialog(session.front, "Merge a colleague's file")
            nothing.arrange(label(report.summary, wrap=True))
            nothing.finished.connect(lambda: merge_files(session, waiting))
            nothing.open()

    session.run(
        f"Reading {path.name}", lambda project, progress: project.team.preview(path, progress=progress), offer
    )


class MergeDialog(Dialog):
    def __init__(self, session: Session, path: Path, report: MergeReport, waiting: list[Path]) -> None:
        super().__init__(session.front, "Merge a colleague's file")
        self._session, self._path, self._waiting = session, path, waiting
        self.summary, self.remarks = label("", "heading", wrap=True), label("", wrap=True)
        columns = [
            Column("From", lambda work: work.annotator, 160),
            Column("Brings", lambda work: work.summary),
        ]
        self.table = Table("What the merge brings", columns)
        self.table.setSelectionMode(Table.SelectionMode.NoSelection)
        self.table.wrap_text()
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setMinimumHeight(110)
        self.offers = Table("Changes offered", [Column("Changes that they offer", str)])
        self.offers.setSelectionMode(Table.SelectionMode.NoSelection)
        self.offers.wrap_text()
        self.offers.setMinimumHeight(120)
        self.take_offers = QCheckBox("Accept all these changes now. Otherwise they wait on the Team page.")
        self.answers: dict[str, QComboBox] = {}
        self._assumed = {doubt.name: doubt.same for doubt in report.doubts}
        questions: list[Part] = []
        for doubt in report.doubts:
            options = {
                False: "Two people: keep their work apart",
                True: "One person: what differs is a disagreement",
            }
            self.answers[doubt.name] = box = choice(
                f"Who is {doubt.name}?", options, lambda _: self._update()
            )
            box.setCurrentIndex(int(doubt.same))
            questions.append(card(label(doubt.reason, wrap=True), row(box, STRETCH)))
        self.confirm_with("Merge", self._merge)
        self.finished.connect(self._skip)
        parts = (
            self.summary,
            self.table,
            self.remarks,
            self.offers,
            self.take_offers,
            *questions,
            label(_ASSURANCE, "muted", wrap=True),
        )
        self.arrange(
            *parts, grow=self.table, width=680, height=260 + 80 * len(questions) + 200 * bool(report.offers)
        )
        self._show(report)
        self.confirm.setFocus()

    def _show(self, report: MergeReport) -> None:
        self.summary.setText(report.summary)
        self.table.set_rows(report.contributions)
        self.table.setVisible(bool(report.contributions))
        self.offers.set_rows(report.offers)
        for part in (self.offers, self.take_offers):
            part.setVisible(bool(report.offers))
        self.remarks.setText("\n".join(report.remarks))
        self.remarks.setVisible(bool(report.remarks))

    def _same(self) -> dict[str, bool]:
        """An answer holds for later merges too, so a box that was left as it was gives none."""
        chosen = {name: box.currentData() for name, box in self.answers.items()}
        return {name: same for name, same in chosen.items() if same != self._assumed[name]}

    def _update(self) -> None:
        path, same = self._path, self._same()
        self._session.run(
            f"Reading {path.name}", lambda project, _: project.team.preview(path, same), self._show, self
        )

    def _merge(self) -> bool:
        path, same, accept = self._path, self._same(), self.take_offers.isChecked()
        run_whole(
            self._session,
            f"Merging {path.name}",
            lambda project, progress: project.team.merge(path, same, progress, accept=accept),
            partial(_merged, self._session, self._waiting),
        )
        return True

    def _skip(self, result: int) -> None:
        if result == QDialog.DialogCode.Rejected:
            merge_files(self._session, self._waiting)


def _merged(session: Session, waiting: list[Path], report: MergeReport) -> None:
    session.announced.emit(f"Merged {report.file}.")
    session.page_wanted.emit("Team")
    merge_files(session, waiting)
