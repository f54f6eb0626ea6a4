"""Build a folder that runs without Python, for the system that this runs on: `python -m tools.bundle DIR`."""

import os
import pkgutil
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import PyInstaller.__main__

ROOT = Path(__file__).parents[2]
NAME = "Everafter"
_METADATA = ("everafter", "numpy", "scikit-learn", "simplemma")  # whose versions a datasheet gives
_WITH_DATA = ("simplemma", "chardet", "loky", "openTSNE")
_OPTIONAL = ("torch", "transformers", "huggingface_hub")
_UNUSED = ("tkinter", "pandas", "matplotlib", "pytest", "hypothesis", "mypy", "IPython", *_OPTIONAL)
# Linux desktops start no bare program by a double click, but they do start this, and drop files on it.
_LAUNCHER = f"""[Desktop Entry]
Type=Application
Name={NAME}
Exec=sh -c "exec \\\\"\\\\$(dirname \\\\"\\\\$0\\\\")/{NAME}\\\\" \\\\"\\\\$@\\\\"" %k %f
Terminal=false
"""


def _own_modules() -> list[str]:
    """Pages and commands are loaded by name, so PyInstaller cannot find them."""
    packages = ("engine", "gui", "store")
    return [
        found.name for name in packages for found in pkgutil.walk_packages([str(ROOT / name)], f"{name}.")
    ]


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def build(folder: Path) -> None:
    """Write FOLDER/Everafter, and an archive of it to hand on."""
    with TemporaryDirectory() as scratch:
        PyInstaller.__main__.run(
            [
                str(Path(__file__).with_name("start.py")),
                *("--name", NAME, "--windowed", "--noconfirm", "--log-level", "WARN"),
                *(
                    "--paths",
                    str(ROOT),
                    "--distpath",
                    str(folder),
                    "--workpath",
                    scratch,
                    "--specpath",
                    scratch,
                ),
                *(f"--add-data={ROOT / name}{os.pathsep}{name}" for name in ("resources", "docs")),
                f"--add-data={ROOT / 'LICENSE'}{os.pathsep}.",
                *(f"--hidden-import={name}" for name in _own_modules()),
                *(f"--copy-metadata={name}" for name in _METADATA),
                *(f"--collect-all={name}" for name in _WITH_DATA),
                *(f"--exclude-module={name}" for name in _UNUSED),
            ]
        )
    if sys.platform == "linux":
        launcher = folder / NAME / f"{NAME}.desktop"
        launcher.write_text(_LAUNCHER, "utf-8")
        launcher.chmod(0o755)
    kind, inside = (
        "zip" if sys.platform == "win32" else "gztar",
        f"{NAME}.app" if sys.platform == "darwin" else NAME,
    )
    click.echo(shutil.make_archive(str(folder / f"{NAME}-{sys.platform}"), kind, folder, inside))


if __name__ == "__main__":
    build()
