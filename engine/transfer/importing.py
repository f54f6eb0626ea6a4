"""Add files to a project: one undo step for all, one short transaction for each."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import Problem
from engine.jobs import Progress, in_parallel
from engine.library.kinds import PRESENT
from engine.library.lineage import Lineage
from engine.readers.files import novel_files, readable_name, sources
from engine.readers.novel_tables import read_metadata
from engine.text.fingerprint import Works
from engine.transfer.jsonl_import import import_dataset
from engine.transfer.preparing import Prepared, prepare_source
from engine.transfer.table_import import import_details
from engine.wording import counted

if TYPE_CHECKING:
    from engine.project import Project


@dataclass
class ImportReport:
    added: list[int] = field(default_factory=list)
    # Each of these pairs a file's name with a sentence about it.
    refused: list[tuple[str, str]] = field(default_factory=list)
    duplicates: list[tuple[str, str]] = field(default_factory=list)
    editions: list[tuple[str, str]] = field(default_factory=list)
    removed: list[tuple[str, str]] = field(default_factory=list)  # earlier, and so not added again
    left_out: list[str] = field(default_factory=list)  # the table's values for details that were set by hand
    mended: list[str] = field(default_factory=list)  # files whose stored text was damaged
    described: int = 0  # novels that the metadata table matched
    table_problems: list[str] = field(default_factory=list)
    label_table: Path | None = None  # the metadata table, if it also holds labels, which were left out

    @property
    def summary(self) -> str:
        parts = {
            f"Added {counted(len(self.added), 'novel')}.": self.added or not self.described,
            f"{counted(len(self.duplicates), 'was', 'were')} in the project already.": self.duplicates,
            f"Left out {counted(len(self.removed), 'novel')} that you had removed.": self.removed,
            f"Kept {counted(len(self.left_out), 'detail')} that you had set by hand.": self.left_out,
            f"Mended {counted(len(self.mended), 'damaged text')}.": self.mended,
            f"Refused {counted(len(self.refused), 'file')}.": self.refused,
            f"Took the details of {counted(self.described, 'novel')} from the table.": self.described,
        }
        return " ".join(part for part, applies in parts.items() if applies)


class Importer:
    def __init__(self, project: Project) -> None:
        self.project, self.store = project, project.store
        self.report = ImportReport()
        self._step: int | None = None
        self._works = Works(self.store.texts.fingerprints())
        self._files = {volume.id: volume.file for novel in project.novels.all() for volume in novel.volumes}

    def add(self, prepared: Prepared, origin: Path) -> int:
        """Returns the text's id, whether it is new or not."""
        new, report = prepared.text, self.report
        if self.store.texts.mend(new):
            report.mended.append(new.file)
        text = self.store.texts.with_hash(new.hash)
        if text in self._files:
            twin = "" if self._files[text] == new.file else f", as {self._files[text]}"
            report.duplicates.append((new.file, f"The same text is in the project already{twin}."))
            return text
        editions = [other for other in self._works.like(new.fingerprint) if other != text]
        with self.project.edit(f"Add {counted(len(report.added) + 1, 'novel')}", self._step) as self._step:
            text = self.store.texts.with_hash(new.hash) or self.store.texts.add(new, editions)
            self.project.decide(PRESENT, [(text, "", True)])
            if prepared.names:
                self.project.cast.import_names(text, new.story, prepared.names)
            self.project.endings.analyses.keep(text, prepared.analysis)
            self.project.novels.inspections.keep(text, prepared.inspection)
            if prepared.profile:
                self.project.models.profiles.keep(text, prepared.profile)
            self.store.state.add_origin(origin)
        if twins := [self._files[other] for other in editions if other in self._files]:
            report.editions.append((new.file, f"Added; it is another edition or a part of {twins[0]}."))
        self._files[text] = new.file
        self._works.add({text: new.fingerprint})
        report.added.append(text)
        return text

    def is_unwanted(self, digest: str, file: str, revive: bool) -> bool:
        """A text that was replaced or removed does not come back just because its folder is added again."""
        text = self.store.texts.with_hash(digest)
        if text is None or self.project.decisions.latest(PRESENT, text).get((text, "")) is not False:
            return False
        lineage = Lineage.of(self.project)
        if twins := [self._files[route.new] for route in lineage.routes(text) if route.new in self._files]:
            self.report.duplicates.append(
                (file, f"It was replaced by {twins[0]}. To go back, use Replace the text.")
            )
        elif not revive:
            self.report.removed.append((file, "It was removed. To bring it back, add this file by itself."))
        return bool(twins) or not revive

    def describe(self, table: Path, overwrite: bool) -> None:
        read = read_metadata(table, self.project.novels.known(), self.project.codebook.scheme())
        added = f"Add {counted(len(self.report.added), 'novel')} with" if self.report.added else "Import"
        with self.project.edit(f"{added} details from {table.name}", self._step):
            self.report.left_out = import_details(self.project, read.fields, overwrite)
            self.store.state.add_origin(table)
        self.report.described, self.report.table_problems = len(read.fields), read.problems
        self.report.label_table = table if read.has_labels else None


def import_novels(
    project: Project,
    paths: list[Path],
    language: str | None,
    table: Path | None,
    overwrite: bool,
    revive: bool,
    progress: Progress,
) -> ImportReport:
    files = [file for file in novel_files(paths) if not table or file.resolve() != table.resolve()]
    if not files and not table:
        raise Problem(
            f"There are no files in {', '.join(path.name for path in paths)}. Choose another folder."
        )
    datasets = [file for file in files if file.suffix.lower() == ".jsonl"]
    novels = sources(file for file in files if file not in datasets)
    importer = Importer(project)
    if table:
        try:
            # An unreadable table is better refused before the long part.
            read_metadata(table, [], project.codebook.scheme())
        except Problem as problem:
            # One that was only dropped along with the novels must not stop them.
            if table not in paths:
                raise
            importer.report.refused.append((readable_name(table), str(problem)))
            table = None
    work = partial(prepare_source, project.endings.analyses.analyser(), language)
    with closing(in_parallel(work, novels, len(novels), progress, "Adding novels")) as results:
        for source, prepared in zip(novels, results, strict=True):
            is_wanted = revive or (paths == [source.path] and len(novels) == len(prepared) == 1)
            for name, result in prepared:
                if isinstance(result, str):
                    importer.report.refused.append((name, result))
                elif not importer.is_unwanted(result.text.hash, name, is_wanted):
                    importer.add(result, source.path)
    # After the novels, since a dataset without texts attaches to them.
    for dataset in datasets:
        import_dataset(importer, dataset, revive, progress)
    if table:
        importer.describe(table, overwrite)
    project.endings.analyses.complete(progress)
    return importer.report
