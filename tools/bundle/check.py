"""Try a bundle on the sample's stories: `python -m tools.bundle.check DIR/Everafter`.

What PyInstaller has left out shows only when it is first needed, often in a worker.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tools.bundle import COMMAND, NAME, ROOT

_SAMPLE = ROOT / "resources" / "sample"
_PROJECT = "Märchen.everafter"
_STEPS = (
    ("add", _PROJECT, _SAMPLE / "stories", "--metadata", _SAMPLE / "stories.csv"),
    ("labels", _PROJECT, _SAMPLE / "stories.csv"),
    ("evaluate", _PROJECT),
    ("characters", _PROJECT),
    ("embed", _PROJECT, "--epochs", "1"),
    ("export", _PROJECT, "labels.xlsx"),
    ("export", _PROJECT, "dataset", "--format", "dataset", "--include-proposed"),
    ("check", _PROJECT),
)
_WINDOW_SECONDS = 15


def try_out(bundle: Path) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        own_folders = dict.fromkeys(("EVERAFTER_DATA", "XDG_CONFIG_HOME", "APPDATA"), scratch)
        environment = os.environ | own_folders | {"PATH": "", "QT_QPA_PLATFORM": "offscreen"}

        def run(program: str, *arguments: str | Path, seconds: int | None = None) -> None:
            command = [bundle / program, *arguments]
            done = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, timeout=seconds)
            _refuse_if(done.returncode != 0, done.stderr)

        for step in _STEPS:
            click.echo(f"Trying {step[0]}")
            # On Windows, the window's own program has workers without a terminal.
            run(NAME if step[0] == "characters" else COMMAND, *step)
        click.echo("Trying the window")
        try:
            run(NAME, _PROJECT, seconds=_WINDOW_SECONDS)
        except subprocess.TimeoutExpired as still_open:
            _refuse_if(False, still_open.stderr or b"")
        else:
            _refuse_if(True, b"The window closed by itself.")


def _refuse_if(has_failed: bool, messages: bytes) -> None:
    if has_failed or b"Traceback" in messages:
        sys.exit(f"The bundle does not work.\n{messages.decode(errors='replace')}")


if __name__ == "__main__":
    try_out(Path(sys.argv[1]).resolve())
    click.echo("The bundle works.")
