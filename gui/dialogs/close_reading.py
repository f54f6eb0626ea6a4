"""Choose a language model, hear what it will take, and let it read in the background."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from engine.errors import Problem
from engine.reading import sources
from engine.reading.close_reading import Plan
from engine.wording import counted
from gui import preferences
from gui.dialogs.common import Dialog, ask, folder_to_open, tell
from gui.session import Session
from gui.widgets import Part, button, label, named, row

_READING, _PREFERENCE = "Reading closely", "language model"
_ABOUT = (
    "A language model on this computer can read each novel's last page and its main characters' last "
    "appearances, and answer the codebook's questions. That makes the suggestions better. You can go on "
    "labelling meanwhile, stop it at any time, and resume here."
)
_PRIVACY = (
    "A model that is not here yet comes from the Hugging Face hub, once. You will first be told how large it "
    "is and how long the reading takes. No text leaves this computer."
)


class CloseReadingDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.front, "Read closely")
        self._session, reading = session, session.project.reading
        self.model = named(QLineEdit(preferences.get(_PREFERENCE, "")), "Language model")
        self.model.setPlaceholderText(sources.DEFAULT_MODEL)
        done = (f"{counted(count, 'novel')} read by {model}." for model, count in reading.models().items())
        self.read = label("\n".join(done), wrap=True)
        self.used = QCheckBox("Let these readings shape the suggestions")
        self.used.setChecked(reading.is_used())
        self.used.clicked.connect(self._use)
        self.obstacle = label(_obstacle(session), wrap=True)
        self.obstacle.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if self.obstacle.text():
            rest: list[Part] = [self.obstacle]
        else:
            self.confirm_with("Continue", self._plan)
            choosing = row(
                label("Language model"), self.model, button("Folder…", self._choose_folder), grow=self.model
            )
            rest = [choosing, label(_PRIVACY, "muted", wrap=True)]
        so_far = [self.read, self.used] if self.read.text() else []
        self.arrange(label(_ABOUT, wrap=True), *so_far, *rest, width=540)

    def _use(self, used: bool) -> None:
        reading = self._session.project.reading
        self._session.perform(lambda: reading.use(used))
        self.used.setChecked(reading.is_used())

    def _choose_folder(self) -> None:
        if folder := folder_to_open(self, "Choose the model's folder"):
            self.model.setText(str(folder))

    def _plan(self) -> bool:
        preferences.put(_PREFERENCE, typed := self.model.text().strip())
        self._session.run(
            _READING,
            lambda project, progress: project.reading.plan(typed or sources.DEFAULT_MODEL, progress),
            partial(_offer, self._session),
        )
        return True


def _obstacle(session: Session) -> str:
    if session.project.visibility.is_locked():
        return "This hand-out is to be labelled blind, so it shows no suggestions to make better."
    if any(job.title == _READING for job in session.jobs):
        return "It is reading now. The foot of the window shows how far it has come."
    try:
        sources.check_libraries()
    except Problem as problem:
        return str(problem)
    return ""


def _offer(session: Session, plan: Plan) -> None:
    if not plan.novels:
        tell(session.front, plan.summary)
    elif ask(session.front, plan.summary, "Read" if plan.source.is_here else "Download and read"):
        session.run(
            _READING,
            lambda project, progress: project.reading.read(plan, progress),
            lambda count: session.announced.emit(f"{counted(count, 'novel')} read closely."),
        )
