"""Every export, with a preview of what will be written."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QTextBrowser

from engine.errors import Cancelled, Problem
from engine.exports.formats import FORMATS, Format
from engine.exports.options import Report
from engine.exports.preview import Preview
from engine.jobs import Progress
from engine.project import Project
from engine.wording import counted
from gui import preferences
from gui.dialogs.common import Dialog, file_to_save, folder_to_make
from gui.dialogs.export_options import ExportOptions
from gui.dialogs.exported import ExportedDialog, run_whole
from gui.fitted_table import FittedTable
from gui.jobs import Job
from gui.session import Session
from gui.table import Column, Table
from gui.widgets import EmptyState, column, label, listing, named, row, scrolling

_KINDS = {".csv": "CSV table", ".xlsx": "Excel workbook"}
_LARGEST = QSize(1100, 640)
_NARROWEST, _WIDEST = 60, 150


class ExportDialog(Dialog):
    def __init__(self, session: Session, novel: int | None = None) -> None:
        """`novel` is the one whose characters are in view."""
        super().__init__(session.front, "Export")
        self._session = session
        self._job: Job | None = None
        self.formats = listing("Format")
        self.formats.addItems([format.caption for format in FORMATS.values()])
        self.formats.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance(one.caption) for one in FORMATS.values()) + 30
        )
        self._about, self.notes = label(wrap=True), label("", "muted", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._notes_area = scrolling(self.notes, "What is left out")
        self._notes_area.setFixedHeight(self.fontMetrics().lineSpacing() * 3)
        self._heading = label("Preview", "heading")
        self.options, self.preview = ExportOptions(session, novel), PreviewPane()
        self.confirm_with("Export…", self._export)
        right = column(
            self._about, self.options, self._heading, self.preview, self._notes_area, grow=self.preview
        )
        body = row(self.formats, right, spacing=16, grow=right)

        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._start_preview)
        self.options.changed.connect(self._outdate)
        self.formats.currentRowChanged.connect(self._choose_format)
        self.finished.connect(self._stop_preview)
        last = preferences.get("export format", "")
        if novel is not None and not (last in FORMATS and FORMATS[last].is_about_names):
            last = "cast"
        self.formats.setCurrentRow(list(FORMATS).index(last) if last in FORMATS else 0)
        size = _LARGEST.boundedTo(session.window.size())
        self.arrange(body, grow=body, width=size.width(), height=size.height())

    @property
    def format(self) -> Format:
        return list(FORMATS.values())[self.formats.currentRow()]

    @property
    def is_up_to_date(self) -> bool:
        return self._job is None and not self._pause.isActive()

    def _choose_format(self) -> None:
        self._about.setText(self.format.about)
        self.options.show_for(self.format)
        self.preview.say("", "Preparing the preview…")
        self.notes.clear()
        self._outdate()

    def _outdate(self) -> None:
        self._stop_preview()
        self._heading.setText("Preview")
        self.confirm.setEnabled(True)
        self._pause.start()

    def _stop_preview(self) -> None:
        self._pause.stop()
        if self._job:
            self._job.cancel()
        self._job = None

    def _start_preview(self) -> None:
        name, options = self.format.name, self.options.chosen()

        def work(project: Project, progress: Progress) -> Preview | str:
            try:
                return project.exports.preview(name, progress=progress, **options)
            except Problem as problem:
                return str(problem)
            except Cancelled:
                return "The preview was stopped."

        def done(result: Preview | str) -> None:
            if job is self._job:
                self._job = None
                self._show(result)

        job = self._job = self._session.run("Preparing a preview", work, done, owner=self)

    def _show(self, result: Preview | str) -> None:
        self.confirm.setEnabled(isinstance(result, Preview))
        if isinstance(result, str):
            self.preview.say("Nothing to export", result)
            self.notes.clear()
        else:
            self._heading.setText(f"Preview of the export of {counted(result.novels, 'novel')}")
            self.preview.display(result)
            self.notes.setText("\n".join(result.notes))

    def _export(self) -> bool:
        session, format, options = self._session, self.format, self.options.chosen()
        if not (target := self._target(format, options)) or not session.flush():
            return False
        preferences.put("export format", format.name)
        self.options.remember()

        run_whole(
            session,
            "Exporting",
            lambda project, progress: project.exports.write(
                target, format.name, force=True, progress=progress, **options
            ),
            lambda report: show_report(session, report, target),
        )
        return True

    def _target(self, format: Format, options: dict[str, Any]) -> Path | None:
        name = (
            f"{self._session.project.path.stem} {'labels' if format.name in ('csv', 'xlsx') else format.name}"
        )
        if format.suffixes and not options.get("separate"):
            kinds = [f"{_KINDS.get(suffix, format.caption)} (*{suffix})" for suffix in format.suffixes]
            return file_to_save(self, "Export", name + format.suffixes[0], ";;".join(kinds))
        # A project is often called after its owner.
        return folder_to_make(self, "Name the new folder", format.name if options.get("anonymous") else name)


class PreviewPane(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message, self.table = EmptyState("", ""), Table("Preview", [])
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Preview")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setTabStopDistance(20 * self.text.fontMetrics().horizontalAdvance("x"))
        self.page = named(QTextBrowser(openLinks=False), "Preview")
        for widget in (self.message, self.table, self.text, self.page):
            self.addWidget(widget)

    def say(self, title: str, advice: str) -> None:
        self.message.say(title, advice)
        self.setCurrentWidget(self.message)

    def display(self, preview: Preview) -> None:
        if preview.rows:
            self._tabulate(preview.rows)
        elif preview.is_markdown:
            self.page.setMarkdown(preview.text)
            self.setCurrentWidget(self.page)
        else:
            self.text.setPlainText(preview.text)
            self.setCurrentWidget(self.text)

    def _tabulate(self, rows: list[list[str]]) -> None:
        def shown(place: int) -> Column:
            widths = [self.fontMetrics().horizontalAdvance(cells[place][:60]) for cells in rows]
            width = max(min(max(widths) + 20, _WIDEST), widths[0] + 44, _NARROWEST)
            return Column(rows[0][place], lambda cells: cells[place], width)

        self.table.set_rows([])
        self.table.set_columns([shown(place) for place in range(len(rows[0]))])
        self.table.set_rows(rows[1:])
        self.setCurrentWidget(self.table)


def show_report(session: Session, report: Report, target: Path) -> None:
    table = None
    if report.without_gold:
        columns = [
            Column("Without a gold label", lambda each: each.title),
            Column("File", lambda each: each.file, 170),
            Column("Because", lambda each: each.reason, 250),
        ]
        table = FittedTable("Novels without a gold label", columns)
        table.set_rows(report.without_gold)
    ExportedDialog(session, report.summary, target, report.notes, table).open()
