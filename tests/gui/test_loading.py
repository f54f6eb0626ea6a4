"""Pages load in a thread while the window goes on working."""

import subprocess
import sys
from pathlib import Path

BOTH_AT_ONCE = """
import sys, threading
import gui
from PySide6 import QtCore, QtWidgets

def use(make):
    for name in "QSplitter QProgressBar QGraphicsView QTableView QComboBox QTabBar QSpinBox QMenu".split():
        make(getattr(QtWidgets, name))
    for name in "AlignmentFlag FocusPolicy Key PenStyle CursorShape ItemDataRole TextFlag".split():
        assert list(getattr(QtCore.Qt, name))

app = QtWidgets.QApplication([])
sys.setswitchinterval(1e-6)
loading = threading.Thread(target=use, args=[lambda base: type("Page", (base,), {})])
loading.start()
use(lambda widget: widget().metaObject())
loading.join()
"""


def test_two_threads_may_be_the_first_to_use_a_class_of_qt():
    ran = subprocess.run(
        [sys.executable, "-c", BOTH_AT_ONCE], cwd=Path(__file__).parents[2], capture_output=True
    )
    assert ran.returncode == 0 and b"Traceback" not in ran.stderr
