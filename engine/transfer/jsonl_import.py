"""Import a JSON Lines dataset: one undo step for all, one short transaction for each line."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.endings.analysis import Analyser
from engine.errors import Problem, StorageProblem
from engine.jobs import Progress, in_parallel
from engine.readers.files import readable_name
from engine.readers.limits import LARGEST_FILE, MEGABYTES
from engine.transfer.jsonl_decisions import LineMerger
from engine.transfer.jsonl_reading import Line, read_line
from engine.transfer.preparing import Prepared, prepare
from engine.wording import counted

if TYPE_CHECKING:
    from engine.transfer.importing import Importer

Place = tuple[int, int, int]  # a line's number, start and size
Ready = tuple[Line, list[Prepared | None]]
_REFUSALS_LISTED = 50


def import_dataset(importer: Importer, path: Path, revive: bool, progress: Progress) -> None:
    """A line that cannot be read is listed in the report by its number, and the rest is imported."""
    project, report, name = importer.project, importer.report, readable_name(path)
    try:
        places = list(_places(path))
    except OSError as error:
        report.refused.append(
            (name, f"The file cannot be opened ({error.strerror}). Check its name and folder.")
        )
        return
    except Problem as problem:
        report.refused.append((name, str(problem)))
        return
    arrivals, refused = _Arrivals(importer, path, revive), []
    work = partial(_prepare, project.endings.analyses.analyser(), path, set(arrivals.present))
    with closing(in_parallel(work, places, len(places), progress, "Importing the dataset")) as results:
        for (number, _, _), result in zip(places, results, strict=True):
            where = f"{name}, line {number}"
            if cause := result if isinstance(result, str) else arrivals.take(where, *result):
                refused.append((where, cause))
    report.refused += refused[:_REFUSALS_LISTED]
    if rest := refused[_REFUSALS_LISTED:]:
        numbers = ", ".join(where.rpartition(" ")[2] for where, _ in rest[:_REFUSALS_LISTED])
        more = ", …" * (len(rest) > _REFUSALS_LISTED)
        report.refused.append(
            (name, f"{counted(len(rest), 'more line')} could not be read: {numbers}{more}.")
        )


def _places(path: Path) -> Iterator[Place]:
    """Of the lines that are not blank. Only the workers hold a whole line."""
    with path.open("rb") as file:
        opening = file.read(1000)
        if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Problem("The file is in UTF-16, but JSON Lines are in UTF-8. Save it in that encoding.")
        if opening.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"[", b"{\n", b"{\r")):
            raise Problem("The file is not JSON Lines. Save it with one novel's object on each line.")
        number, is_empty = file.seek(0), True
        while line := file.readline(LARGEST_FILE + 1):
            number += 1
            if len(line) > LARGEST_FILE:
                raise Problem(
                    f"Line {number} is longer than the limit of {MEGABYTES} MB. Remove or shorten it."
                )
            if line[:1000].removeprefix(codecs.BOM_UTF8).strip() or len(line) > 1000:
                is_empty = False
                yield number, file.tell() - len(line), len(line)
        if is_empty:
            raise Problem("The file is empty. Check that it was saved or downloaded completely.")


def _prepare(analyser: Analyser, path: Path, present: set[str], place: Place) -> Ready | str:
    """Runs in a worker. Gives the line with its new texts prepared, or the reason why it is refused."""
    number, start, size = place
    try:
        with path.open("rb") as file:
            file.seek(start)
            line = read_line(file.read(size), f"{Path(readable_name(path)).stem}-{number}.txt")
        prepared = [
            prepare(source.document, source.file, analyser)
            if source.document and source.hash not in present
            else None
            for source in line.sources
        ]
    except Problem as problem:
        return str(problem)
    except Exception as error:
        # Even a fault of ours must not cost the user the other lines.
        return f"It could not be read ({type(error).__name__}: {error}). Check its fields."
    return replace(line, sources=[source._replace(document=None) for source in line.sources]), prepared


class _Arrivals:
    def __init__(self, importer: Importer, path: Path, revive: bool) -> None:
        self._importer, self._path, self._revive = importer, path, revive
        self._step: int | None = None
        self._merger = LineMerger(importer.project)
        self.present = {
            part.hash: part.id for novel in importer.project.novels.all() for part in novel.volumes
        }

    def take(self, where: str, line: Line, prepared: list[Prepared | None]) -> str | None:
        """Returns the cause if the line is refused."""
        project, report = self._importer.project, self._importer.report
        # Work on a text that was replaced or removed here is stored with it, as a merge does.
        known = [
            self.present.get(source.hash)
            or (
                self._importer.is_unwanted(source.hash, source.file, self._revive)
                and project.store.texts.with_hash(source.hash)
            )
            or 0
            for source in line.sources
        ]
        if not all(text or new for text, new in zip(known, prepared, strict=True)):
            return f"It has no text. Add your own copy of {line.sources[0].file} first, then this file again."
        before = len(report.added)
        try:
            with project.edit(f"Import {readable_name(self._path)}", self._step) as step:
                texts = [
                    self._importer.add(new, self._path) if new and not text else text
                    for text, new in zip(known, prepared, strict=True)
                ]
                remarks = self._merger.merge(line, texts, {new for new in texts if new not in known})
                project.store.state.add_origin(self._path)
        except StorageProblem:
            raise
        except Problem as problem:
            del report.added[before:]
            return str(problem)
        self._step = step
        was_present = any(source.hash in self.present for source in line.sources)
        self.present |= {source.hash: text for source, text in zip(line.sources, texts, strict=True)}
        if was_present:
            report.duplicates.append(
                (where, "Its text is in the project, so only the work that was missing is added.")
            )
        else:
            del report.added[before + 1 :]
        report.table_problems += [f"{where}: {remark}" for remark in remarks]
        return None
