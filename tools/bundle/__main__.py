"""Build a folder that runs without Python, for the system that this runs on: `python -m tools.bundle DIR`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import PyInstaller.__main__

from gui.launch import missing_libraries
from tools.bundle import NAME, check, licences


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
def build(folder: Path) -> None:
    """Write FOLDER/Everafter, try it, and pack it to be handed on."""
    bundle = folder / NAME
    if bundle.exists():
        # PyInstaller would empty it, and somebody may keep a project there.
        raise click.ClickException(f"{bundle} exists already. Remove it, or choose another folder.")
    if advice := missing_libraries("xcb"):
        raise click.ClickException(advice)  # the bundle takes some of them from here
    with TemporaryDirectory() as scratch:
        recipe = Path(__file__).with_name("everafter.spec")
        options = ["--log-level=WARN", f"--distpath={folder}", f"--workpath={scratch}"]
        PyInstaller.__main__.run([str(recipe), *options])
    (bundle / "Licences.txt").write_text(licences.text(bundle), "utf-8")
    check.try_out(bundle)
    kind = "zip" if sys.platform == "win32" else "gztar"
    click.echo(shutil.make_archive(str(folder / f"{NAME}-{sys.platform}"), kind, folder, NAME))


if __name__ == "__main__":
    build()
