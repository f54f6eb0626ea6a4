"""The main window: it opens and closes projects, and takes dropped files."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow
from shiboken6 import delete

from engine.backups import Backups
from engine.errors import Problem, StorageProblem
from engine.files import SUFFIX
from engine.project import is_project
from engine.sample import TOUR, fill_with_sample
from gui import importing, misreadings, preferences, theme, upkeep
from gui.dialogs.common import PROJECTS, ask, file_to_open, file_to_save
from gui.held_keys import HeldKeys
from gui.jobs import Job, JobBar
from gui.menus import Menus
from gui.notice import Notice
from gui.pages.welcome import WelcomePage
from gui.session import Session
from gui.trainer import Trainer
from gui.workspace import Workspace

_MESSAGE_TIME, _AFTER_DIALOG = 8000, 500  # milliseconds


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session: Session | None = None
        self.trainer: Trainer | None = None
        self.workspace: Workspace | None = None
        self.menus, self._held_keys = Menus(self), HeldKeys(self)
        # As high as with a job in it, so that the page does not jump.
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 14)
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self.restoreGeometry(preferences.get("geometry", QByteArray()))
        self._show_content()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._held_keys)

    def new_project(self) -> bool:
        path = file_to_save(self, "Start a new project", f"My novels{SUFFIX}", PROJECTS)
        if path and path.exists():
            question = f"{path.name} exists already, and Everafter never replaces a project."
            return ask(self, question, "Open it") and self.open_project(path)
        return path is not None and self.open_project(path, create=True)

    def choose_project(self) -> None:
        if path := file_to_open(self, "Open a project", f"{PROJECTS};;All files (*)"):
            self.open_project(path)

    def open_named(self, path: Path) -> None:
        """A name from the command line may be a slip of the finger, so nothing is created unasked."""
        if not path.exists() and Backups(path).all():
            self.open_project(path)  # which offers them
        elif path.exists() or ask(self, f"{path.name} does not exist.", "Start it as a new project"):
            self.open_project(path, create=not path.exists())

    def open_sample(self) -> None:
        folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))
        folder.mkdir(parents=True, exist_ok=True)
        is_open = self.open_project(folder / f"Sample{SUFFIX}", create=True)
        if is_open and self.session and not self.session.project.labels.all():
            self.session.noticed.emit(Notice(TOUR))
            self.session.run("Preparing the sample", fill_with_sample)

    def open_project(self, path: Path, create: bool = False) -> bool:
        try:
            session = Session(path, self, create)
        except StorageProblem as problem:
            return ask(self, str(problem), "Retry") and self.open_project(path, create)
        except Problem as problem:
            upkeep.offer_backup(self, path, str(problem))
            return False
        if not self._release():
            session.close()
            return False
        self.session, self.trainer = session, Trainer(session)
        session.announced.connect(self._announce)
        session.job_started.connect(self._show_job)
        session.changed.connect(self.menus.update_history)
        session.damaged.connect(self._offer_backup)
        session.rescued.connect(self._take_back, Qt.ConnectionType.QueuedConnection)
        preferences.add_recent_project(session.project.path)
        self._show_content()
        misreadings.point_out(session)
        return True

    def close_project(self, back_up: bool = True) -> bool:
        if is_closed := self._release(back_up):
            self._show_content()
        return is_closed

    def _offer_backup(self, trouble: str) -> None:
        # Each page that reads the damaged part reports it.
        if self.session and not self.findChild(upkeep.RestoreDialog):
            upkeep.offer_backup(self, self.session.project.path, trouble)

    def _take_back(self) -> None:
        if QApplication.activeModalWidget() or QApplication.activePopupWidget():
            # An open dialog would go with its page.
            QTimer.singleShot(_AFTER_DIALOG, self, self._take_back)
        elif self.session and self.session.displaced_from:
            upkeep.take_back(self, self.session.displaced_from)

    def restyle(self) -> None:
        """Pages take their colours when they are built, so they are built again."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if app.activeModalWidget() or app.activePopupWidget():
            # The system may turn dark at any moment, and an open dialog would go with its page.
            QTimer.singleShot(_AFTER_DIALOG, self, self.restyle)
        elif self.session is None or self.session.flush():
            title = self.workspace.title if self.workspace else None
            # Otherwise every widget of the old pages would be restyled first.
            self._drop_pages()
            theme.apply(app)
            self._show_content(title)

    def _drop_pages(self) -> None:
        if pages := self.centralWidget():
            delete(pages)

    def _show_content(self, page: str | None = None) -> None:
        self.workspace = Workspace(self.session) if self.session else None
        self.setCentralWidget(self.workspace or WelcomePage(self))
        if self.workspace:
            self.workspace.show()
            self.workspace.begin_on(page or self.workspace.first_page())
        self.setWindowTitle(f"{self.session.project.path.stem} – Everafter" if self.session else "Everafter")
        self.menus.update_all()

    def _announce(self, message: str) -> None:
        self.statusBar().showMessage(message, _MESSAGE_TIME)

    def _show_job(self, job: Job) -> None:
        self.statusBar().addPermanentWidget(JobBar(job))

    def _release(self, back_up: bool = True) -> bool:
        if self.session is None or self.trainer is None:
            return True
        if not self.session.flush() and not ask(self, "Your last note could not be saved.", "Close anyway"):
            return False
        if not self._rescue_before_closing(self.session):
            return False
        self._drop_pages()  # their timers must not find the project closed
        self.statusBar().clearMessage()  # it may name a label, which the next reader must not see
        self.trainer.close()
        self.session.close(back_up)
        self.session.deleteLater()
        self.session = self.trainer = None
        return True

    def _rescue_before_closing(self, session: Session) -> bool:
        """If the work has to be put back first, the project stays open for that."""
        if not session.project.is_displaced():
            return True
        try:
            session.rescue()
        except Problem as problem:
            return ask(self, str(problem), "Close anyway")
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences.put("geometry", self.saveGeometry())
        event.setAccepted(self._release())
        if event.isAccepted():
            self._show_content()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # A dialog during the drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.take(paths))

    def take(self, paths: list[Path]) -> None:
        if len(paths) == 1 and is_project(paths[0]):
            self.open_project(paths[0])
        elif (self.session or self.new_project()) and self.session:
            importing.add_paths(self.session, paths)
