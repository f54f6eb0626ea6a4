# PyInstaller's recipe. It provides Analysis, PYZ, EXE, COLLECT and workpath.

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tools.bundle import COMMAND, NAME, ROOT, contents

found = Analysis(
    [str(ROOT / "tools" / "bundle" / "start.py")],
    pathex=[str(ROOT)],
    hiddenimports=[
        *contents.own_modules(),
        *(module for name in ("chardet", "loky", "openTSNE") for module in collect_submodules(name)),
    ],
    excludes=contents.unused_modules(),
    datas=[
        *((str(ROOT / name), name) for name in ("resources", "docs")),
        *(file for name in ("chardet", "simplemma") for file in collect_data_files(name)),
        # A datasheet gives their versions.
        *(file for name in ("everafter", "numpy", "scikit-learn", "simplemma") for file in copy_metadata(name)),
    ],
)
found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
files = [entry for entry in found.binaries + found.datas if contents.is_used(entry[0])]
scripts = [entry for entry in found.scripts if entry[0] not in contents.SLOW_HOOKS]
modules = PYZ(found.pure)

if sys.platform == "win32":
    icon = str(Path(workpath, "everafter.ico"))
    drawing = QImageReader(str(ROOT / "resources" / "icons" / "everafter.svg"))
    drawing.setScaledSize(QSize(256, 256))
    drawing.read().save(icon)
    programs = [
        EXE(modules, scripts, name=NAME, exclude_binaries=True, icon=icon, console=False),
        EXE(modules, scripts, name=COMMAND, exclude_binaries=True, icon=icon),
    ]
else:
    programs = [EXE(modules, scripts, name=NAME, exclude_binaries=True)]
COLLECT(*programs, files, name=NAME)
