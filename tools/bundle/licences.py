"""The licences of all that a bundle holds, which must go wherever it goes."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution
from pathlib import Path

from tools.bundle import contents

_PREFACE = """\
Everafter is under the MIT licence. This folder also holds the work of others, each under its own licence.

Qt, PySide6, Shiboken6 and gensim are under the GNU Lesser General Public License. They are unchanged.
Their source is at https://download.qt.io and https://github.com/piskvorky/gensim. To use other versions,
replace their files in _internal, or build this folder again from Everafter's source. The licence's text is
at https://www.gnu.org/licenses/lgpl-3.0.txt, and those of Qt's parts at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

simplemma's dictionaries come from several sources, some under the Open Database License or Creative
Commons licences: https://github.com/adbar/simplemma/tree/main/licenses.
"""
_LICENCE_FILE = re.compile(r"licen[sc]e|copying|notice", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")


def text(bundle: Path) -> str:
    parts = [*map(_of_library, contents.libraries().values()), _of_python(), *_of_system(bundle)]
    return _PREFACE + "".join(f"\n\n{'=' * 100}\n{title}\n\n{terms}" for title, terms in parts)


def _of_library(library: Distribution) -> tuple[str, str]:
    files = [
        Path(file.locate())
        for file in library.files or []
        if _LICENCE_FILE.search(str(file)) and file.suffix not in (".py", ".pyc")
    ]
    named = library.metadata.json.get("license_expression") or library.metadata.json.get("license", "")
    return f"{library.name} {library.version}", _read(*files) or str(named)


def _of_python() -> tuple[str, str]:
    folders = (sys.base_prefix, sysconfig.get_path("stdlib"))
    files = [file for folder in folders for file in Path(folder).glob("LICENSE*.txt")]
    return f"Python {sys.version.split()[0]}", _read(*files) or "https://docs.python.org/3/license.html"


def _of_system(bundle: Path) -> Iterator[tuple[str, str]]:
    """Only Debian and its kin say in one way where a library's licence is."""
    if not shutil.which("dpkg-query"):
        return
    names = [file.name for each in contents.SYSTEM_LIBRARIES for file in bundle.glob(f"_internal/{each}")]
    search = ["dpkg-query", "--search", *(f"*/{name}" for name in names)]
    owners = subprocess.run(search, capture_output=True, text=True).stdout
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))
    for name in ("Apache-2.0", "LGPL-3", "GPL-3"):
        yield name, _read(_COMMON / name)


def _read(*files: Path) -> str:
    return "\n\n".join(file.read_text("utf-8", "replace") for file in files if file.is_file())
