"""Where a language model comes from: a folder, or the Hugging Face hub. This is the only use of the network.

The functions that need the hub's library run in a worker, which Cancel can end.
"""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from engine.errors import Problem
from engine.files import data_folder
from engine.jobs import Progress, Workers
from engine.readers.files import readable

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
_LIBRARIES = ("torch", "transformers", "huggingface_hub")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
# Weights, settings and vocabularies. No program, and no pickle.
_DATA = ["model*.safetensors", "*.json", "*.jinja", "merges.txt", "tokenizer.model"]
_ORIGIN = "everafter-origin.json"  # written once a download is whole
_MEGABYTE = 10**6


@dataclass(frozen=True)
class Source:
    name: str
    revision: str
    folder: Path
    size: int  # in bytes
    is_here: bool = True


def check_libraries() -> None:
    if hasattr(sys, "_MEIPASS"):  # PyInstaller's mark
        raise Problem(
            "This copy of Everafter cannot do close reading, which needs very large libraries. "
            "Somebody who has installed Everafter with Python can do it in a copy of your project. "
            "Merge that copy, and the readings shape your suggestions too."
        )
    if not all(map(find_spec, _LIBRARIES)):
        raise Problem(
            "Close reading needs further libraries. In the folder of Everafter's source, run one of these, "
            'and start it from there again:\n\nuv sync --extra reading\npip install ".[reading]"'
        )


def locate(model: str, progress: Progress) -> Source:
    """By folder or name. Only for a model that is not on this computer is the hub asked, for its size."""
    check_libraries()
    if model and os.path.isdir(folder := os.path.expanduser(model)):  # noqa: PTH111, PTH112 (Path's may raise)
        return _in_folder(Path(folder).resolve())
    if not _HUB_NAME.fullmatch(model):
        raise Problem(f"“{readable(model)}” is neither a folder nor a model's name, such as {DEFAULT_MODEL}.")
    if os.path.isfile(_home(model) / _ORIGIN):  # noqa: PTH113
        return _in_folder(_home(model))
    with Workers(lambda *_: progress(0, 0, "Asking for the model's size"), shared=False) as worker:
        return worker.finish(worker.submit(_look_up, model))


def _home(name: str) -> Path:
    return data_folder() / "models" / name.replace("/", "--")


def _in_folder(folder: Path) -> Source:
    """A folder that Everafter did not fill has no revision, so a digest stands for it."""
    name, weights = readable(folder.name), sorted(folder.glob("*.safetensors"))
    if not weights or not (folder / "config.json").is_file():
        raise Problem(
            f"The folder {name} holds no language model: it needs config.json and .safetensors files."
        )
    try:
        size, digest = sum(file.stat().st_size for file in weights), hashlib.sha256()
        if (folder / _ORIGIN).is_file():
            origin = json.loads((folder / _ORIGIN).read_bytes())
            return Source(str(origin["name"]), str(origin["revision"]), folder, size)
        for path in weights:
            with path.open("rb") as file:
                for place in range(0, path.stat().st_size, 10 * _MEGABYTE):
                    file.seek(place)
                    digest.update(file.read(4096))
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise Problem(
            f"The model in {folder} cannot be read ({error}). Delete it, or choose another."
        ) from error
    return Source(name, digest.hexdigest()[:40], folder, size)


def download(source: Source, progress: Progress) -> Source:
    def report(*_: object) -> None:
        progress(
            min(_held(source.folder), source.size) // _MEGABYTE,
            source.size // _MEGABYTE,
            "Megabytes downloaded",
        )

    with _explained(source.name):
        source.folder.mkdir(parents=True, exist_ok=True)
        # The hub's library keeps whole files, but begins a broken one again under another name.
        for part in source.folder.rglob("*.incomplete"):
            part.unlink()
        if shutil.disk_usage(source.folder).free < source.size - _held(source.folder):
            raise Problem(
                f"The disk has no room for the model's {gigabytes(source.size)} in {source.folder}."
            )
    with Workers(report, shared=False) as worker:
        worker.finish(worker.submit(_fetch, source))
    return replace(source, is_here=True)


def gigabytes(size: float) -> str:
    return f"{max(size / 1e9, 0.1):.1f} GB"


def _held(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with suppress(OSError):
            total += file.stat().st_size
    return total


def _quieten_hub() -> None:
    os.environ.update(
        HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1", HF_HUB_VERBOSITY="error"
    )


def _look_up(name: str) -> Source:
    _quieten_hub()
    from huggingface_hub import snapshot_download

    with _explained(name):
        files = snapshot_download(name, allow_patterns=_DATA, ignore_patterns="*/*", dry_run=True)
    if not any(file.filename.endswith(".safetensors") for file in files):
        raise Problem(f"{name} has no weights as .safetensors, the one form that cannot hold a program.")
    size = sum(file.file_size or 0 for file in files)
    return Source(name, files[0].commit_hash, _home(name), size, is_here=False)


def _fetch(source: Source) -> None:
    _quieten_hub()
    from huggingface_hub import snapshot_download

    with _explained(source.name):
        snapshot_download(
            source.name,
            revision=source.revision,
            local_dir=source.folder,
            allow_patterns=_DATA,
            ignore_patterns="*/*",
        )
        # Without a connection, the library hands back whatever the folder holds.
        if _held(source.folder) < source.size or any(source.folder.rglob("*.incomplete")):
            raise ConnectionError("some files are missing")
        origin = {"name": source.name, "revision": source.revision}
        (source.folder / _ORIGIN).write_text(json.dumps(origin), "utf-8")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except Problem:
        raise
    except Exception as error:  # the hub's library has many kinds, and passes on those of others
        answers = (getattr(each, "response", None) for each in (error, error.__cause__))
        if any(getattr(answer, "status_code", 0) in (401, 403, 404) for answer in answers):
            raise Problem(f"The hub has no model {name}, or does not give it out. Check the name.") from None
        raise Problem(
            f"{name} could not be downloaded ({first_line(error.__cause__ or error)}). Check the connection "
            "and try again, or choose a folder that holds the model."
        ) from None


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
