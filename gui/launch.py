"""Start the window."""

import ctypes
import gc
import os
import re
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from engine.errors import Problem

# Qt's wheels leave these to the system. Each with its package on Debian and Ubuntu.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def missing_libraries(platform: str) -> str | None:
    """What to install for that platform of Qt's, if anything."""
    if sys.platform != "linux":
        return None
    missing = []
    for library, package in (_ALWAYS | (_FOR_X11 if platform == "xcb" else {})).items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    advice = "The window needs system libraries that are missing. On Debian or Ubuntu, run:"
    return f"{advice}\n    sudo apt install {' '.join(missing)}" if missing else None


def _why_no_window() -> str | None:
    """Qt itself would abort, with a message about plugins."""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if sys.platform == "linux" and platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no screen to open the window on. Start it from a desktop, or see `everafter --help`."
    return missing_libraries(platform)


def report_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Every edit is a transaction, so a fault of ours leaves no half of one, and work can go on."""
    from PySide6.QtWidgets import QApplication, QMessageBox

    from gui.dialogs.common import tell
    from gui.window import Window

    details = "".join(traceback.format_exception(kind, error, trace))
    if not isinstance(error, Problem) and sys.stderr:
        sys.stderr.write(details)
    if isinstance(QApplication.activeModalWidget(), QMessageBox):
        return  # An error that repeats must not bury the window in dialogs.
    if isinstance(error, Problem):
        # Qt's bindings put this before the message of an error in an event handler.
        error.args = (re.sub(r"^(Error calling Python override of \S+ )+", "", str(error)),)
    sessions = [
        each.session for each in QApplication.topLevelWidgets() if isinstance(each, Window) and each.session
    ]
    if isinstance(error, Problem) and sessions:
        sessions[0].report(error)
    elif isinstance(error, Problem):
        tell(QApplication.activeWindow(), str(error))
    else:
        advice = (
            "What was saved stays saved. If it happens again, choose File > Check for damage. "
            "To report the fault, copy the details."
        )
        tell(QApplication.activeWindow(), f"Something unexpected went wrong. {advice}", details)


def favour_the_window() -> None:
    """Keep Python from making the window wait, for the collector or for a job's thread."""
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.001)


def launch(*names: str) -> int | str:
    """Returns an exit code, or the reason why there can be no window."""
    if reason := _why_no_window():
        return reason
    favour_the_window()
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from engine.resources import RESOURCES
    from gui import theme
    from gui.window import Window

    if sys.platform == "win32":
        # Otherwise the taskbar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Everafter")
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Everafter")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "everafter.svg")))
    sys.excepthook = report_error
    theme.apply(app)
    window = Window()
    app.styleHints().colorSchemeChanged.connect(window.restyle)
    window.show()
    if paths := [Path(name) for name in names if name]:
        QTimer.singleShot(0, lambda: window.take(paths) if paths[1:] else window.open_named(paths[0]))
    # Closing the window stops its jobs, which remove what they have half written.
    signal.signal(signal.SIGTERM, lambda *_: app.exit(1))
    # Python heeds a signal only while it runs.
    pulse = QTimer(app)
    pulse.timeout.connect(lambda: None)
    pulse.start(500)
    code = app.exec()
    window.close()
    return code
