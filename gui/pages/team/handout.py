"""Hand out work: who gets which novels."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QSizePolicy, QSpinBox

from engine.errors import Problem
from engine.files import SUFFIX
from engine.jobs import Progress
from engine.project import Project
from engine.team.allocation import Allocation
from engine.team.handout import file_name
from gui.dialogs.common import PROJECTS, Dialog, file_to_save, folder_to_open
from gui.dialogs.exported import ExportedDialog, run_whole
from gui.fitted_table import FittedTable
from gui.session import Session
from gui.table import Column
from gui.widgets import STRETCH, card, choice, column, label, named, row

_Terms = tuple[list[str], set[int], float, bool]  # colleagues, novels, overlap, keeping a share
_ABOUT = (
    "Each colleague gets a hand-out: a fresh project with the novels, your questions and their guidelines. "
    "When they send their work back, merge it into this project."
)


class HandOutDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.front, "Hand out work")
        self._session = session
        self._shares: Allocation | None = None
        project = session.project
        included = {novel.id for novel in project.novels.included()}
        self._sets = {"All novels": included}
        if (chosen := included & set(session.library_selection())) and chosen != included:
            self._sets["Those selected or shown in the Library"] = chosen
        if (waiting := included - project.labels.all().keys()) and waiting != included:
            self._sets["Those that nobody has labelled"] = waiting

        hint = "One name on each line. Without a name, your colleague will be asked for theirs."
        self.colleagues = named(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), "Colleagues")
        self.colleagues.setFixedHeight(self.fontMetrics().height() * 4 + 16)
        self.colleagues.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.novels = choice("Novels", {name: f"{name} ({len(ids):,})" for name, ids in self._sets.items()})
        self.keep_share = QCheckBox("I take a share myself")
        self.overlap = named(QSpinBox(minimum=0, maximum=100, singleStep=5, suffix="%"), "Overlap")
        self.overlap.setValue(100)
        self.chapters = named(QSpinBox(minimum=0, maximum=999), "Chapters for names")
        self.with_work = QCheckBox("Include everybody's labels, notes, evidence and characters")
        self.assisted = QCheckBox("Let them see the model's suggestions")
        self.message = named(
            QLineEdit(placeholderText="Optional. They read it when they open the file."), "Message"
        )
        self.outcome = label("", wrap=True)

        form = QFormLayout(verticalSpacing=10)
        form.addRow("Colleagues", column(self.colleagues, self.keep_share))
        form.addRow("Message", self.message)
        form.addRow("Novels", self.novels)
        for title, box, remark in [
            ("Overlap", self.overlap, "go to everybody, to measure agreement. The rest is dealt out."),
            ("Chapters for names", self.chapters, "in which everybody marks the characters' names by hand."),
        ]:
            box.setFixedWidth(84)
            form.addRow(title, row(box, label(remark, "muted"), STRETCH))
        form.addRow("", column(self.with_work, self.assisted))
        self.confirm_with("Save…", self._save)
        self.arrange(label(_ABOUT, wrap=True), form, STRETCH, card(self.outcome), width=660)

        self.colleagues.textChanged.connect(self._plan)
        for signal in (
            self.novels.activated,
            self.keep_share.toggled,
            self.overlap.valueChanged,
        ):
            signal.connect(self._plan)
        self._plan()

    def _plan(self) -> None:
        names = [line for line in self.colleagues.toPlainText().splitlines() if line.strip()]
        self.overlap.setEnabled(len(names) > 1 or self.keep_share.isChecked())
        self._terms = (
            names,
            self._sets[self.novels.currentData()],
            self.overlap.value() / 100,
            self.keep_share.isChecked(),
        )
        try:
            self._shares = _share_out(self._session.project, self._terms, chapters=0)
        except Problem as problem:
            self._shares = None
            self.outcome.setText(str(problem))
        else:
            self.outcome.setText(self._shares.summary)
        self.confirm.setEnabled(self._shares is not None)

    def _save(self) -> bool:
        session, shares, with_work = self._session, self._shares, self.with_work.isChecked()
        if shares is None or not session.flush():
            return False
        first, *others = shares.colleagues
        if others:
            target = folder_to_open(self, "Choose a folder for the colleagues' files")
        else:
            target = file_to_save(self, "Hand out work", file_name(session.project, first), PROJECTS)
        if target is None:
            return False
        terms, chapters, assisted = self._terms, self.chapters.value(), self.assisted.isChecked()
        message = self.message.text()

        def hand_out(project: Project, progress: Progress) -> list[Path]:
            # Sampling chapters reads every novel's, which would hold the dialog.
            sampled = _share_out(project, terms, chapters)
            return project.team.hand_out(
                target, sampled, with_work=with_work, assisted=assisted, message=message, progress=progress
            )

        run_whole(session, "Handing out work", hand_out, lambda files: _report(session, files, shares))
        return True


def _share_out(project: Project, terms: _Terms, chapters: int) -> Allocation:
    names, novels, overlap, keep_share = terms
    return project.team.share_out(
        names, novels, overlap=overlap, keep_share=keep_share, name_chapters=chapters
    )


def _report(session: Session, files: list[Path], shares: Allocation) -> None:
    columns = [
        Column("File", lambda row: row[0].name),
        Column("Novels", lambda row: len(row[1]), 80, right=True),
    ]
    table = FittedTable("The files", columns)
    table.set_rows(list(zip(files, shares.colleagues.values(), strict=True)))
    own = " Your own share is waiting on the Review page." if shares.own else ""
    advice = f"Send each colleague their file, and merge it when it comes back.{own}"
    ExportedDialog(session, "The work is ready to send.", files[0].parent, [advice], table).open()


def send_back(session: Session) -> None:
    suggested = f"{session.project.path.stem}, sent back{SUFFIX}"
    if not session.flush() or not (target := file_to_save(session.front, "Send back", suggested, PROJECTS)):
        return
    advice = f"Send {target.name} to whoever handed out the work. Keep this project in case you go on."
    session.run(
        "Writing the file",
        lambda project, _: project.team.send_back(target),
        lambda _: ExportedDialog(session, "Your work is ready to send.", target.parent, [advice]).open(),
    )
