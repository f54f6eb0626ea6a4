"""What a bundle holds, where PyInstaller would take too little or too much."""

import pkgutil
from fnmatch import fnmatch
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement

from tools.bundle import ROOT

# Every Linux desktop has the others, in versions that suit its own fonts and graphics drivers.
_FOR_PYTHON = ("bz2", "crypto", "ffi", "sqlite3", "ssl")
_FOR_X11 = ("cursor", "icccm", "image", "keysyms", "render", "render-util", "shape", "util", "xkb")
SYSTEM_LIBRARIES = [
    *(f"lib{name}.so*" for name in _FOR_PYTHON),
    *(f"libxcb-{name}.so*" for name in _FOR_X11),
    "libxkbcommon*",
]
# These would load NLTK and Qt at the start of every command and worker, which takes seconds.
SLOW_HOOKS = ("pyi_rth_nltk", "pyi_rth_pyside6", "pyi_rth_pyqtgraph_multiprocess")
# readline is under the GPL.
_UNUSED_MODULES = ("readline", "tkinter", "zstandard.backend_cffi", "zstandard._cffi", "PySide6.QtNetwork")
_UNUSED_FILES = (
    "nltk_data/*",
    "sklearn/datasets/*",
    "*/direct_url.json",  # names the builder's folder
    "*/translations/*",
    "*/opengl32sw.dll",
    "*Qt6EglF*",
    "*Qt6Network*",
    *(f"*/plugins/{kind}/*" for kind in ("egl*", "generic", "wayland-graphics*", "xcbgl*")),
    *(f"*/platforms/*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc")),
)


def is_used(file: str) -> bool:
    return not any(fnmatch(Path(file).as_posix(), pattern) for pattern in _UNUSED_FILES)


def own_modules() -> list[str]:
    """Pages and commands are loaded by name, so PyInstaller cannot find them."""
    packages = ("engine", "gui", "store")
    return [
        found.name for name in packages for found in pkgutil.walk_packages([str(ROOT / name)], f"{name}.")
    ]


def libraries(name: str = "everafter") -> dict[str, Distribution]:
    """A package and all that it needs, without extras."""
    package = distribution(name)
    found = {package.name: package}
    for needed in map(Requirement, package.requires or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            found |= libraries(needed.name)
    return found


def unused_modules() -> list[str]:
    """Whatever else is installed beside Everafter, such as its tests' tools and PyTorch."""
    used = libraries().keys()
    others = [module for module, owners in packages_distributions().items() if used.isdisjoint(owners)]
    return [*_UNUSED_MODULES, *filter(str.isidentifier, others)]
