"""`project.exports`: write the project's work to files that other tools can load."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.errors import Problem
from engine.exports.corpus import Corpus, train
from engine.exports.folders import separately
from engine.exports.formats import Format, format_for, format_named
from engine.exports.options import Options, Report
from engine.exports.preview import Preview, preview
from engine.exports.selecting import named
from engine.jobs import Progress, quietly
from engine.library.novel import Novel
from engine.manager import Manager
from store.copying import freeze

if TYPE_CHECKING:
    from engine.project import Project


class Exports(Manager):
    """`options` are the fields of `Options`."""

    def write(
        self,
        target: str | Path,
        format: str | None = None,
        *,
        force: bool = False,
        progress: Progress = quietly,
        **options: Any,
    ) -> Report:
        """The format follows the extension unless it is named. The export appears whole or not at all."""
        target = Path(target).resolve()
        chosen = format_for(target, format)
        settings = self._settings(chosen, options)
        if settings.separate and not chosen.heeds("separate"):
            raise Problem(
                f"The format {chosen.name} has no file for each novel. Export it without that option."
            )
        write = separately(chosen.write, chosen.suffixes[0]) if settings.separate else chosen.write
        is_folder = settings.separate or not chosen.suffixes
        with self.project.writing(target, force or is_folder) as scratch:
            _check_free(target, is_folder)
            # Here rather than in the frozen project, where the results would be thrown away.
            if chosen.heeds("predictions") and settings.predictions:
                train(self.project, settings, progress)
            elif chosen.name in ("features", "dataset"):
                self.project.endings.analyses.complete(progress)
            with self._frozen() as project:
                corpus = Corpus(project, settings, progress)
                novels = _select(corpus, chosen)
                corpus.write(write, scratch, novels)
            if is_folder and target.exists():
                target.rmdir()  # Which fails unless it is still empty.
        return Report(chosen.name, len(novels), corpus.notes(), corpus.without_gold)

    def preview(self, format: str, *, progress: Progress = quietly, **options: Any) -> Preview:
        """The export's beginning, without what the current annotator may not see before labelling."""
        chosen = format_named(format)
        settings = self._settings(chosen, options)
        endings = self.project.endings
        if chosen.name == "features":
            endings.analyses.complete(progress)
        # The window keeps the model up to date, and a preview need not wait for the very last label.
        is_ready = chosen.heeds("predictions") and settings.predictions and not endings.analyses.missing()
        if is_ready and not endings.predictions(settings.model):
            endings.train(settings.model, progress)
        with self._frozen() as project:
            corpus = Corpus(project, settings, progress, is_preview=True)
            return preview(corpus, chosen, _select(corpus, chosen))

    def _settings(self, format: Format, options: dict[str, Any]) -> Options:
        """A hand-out that is to be labelled blind gives no predictions away."""
        blind: dict[str, Any] = {"predictions": False} if self.project.visibility.is_locked() else {}
        return Options(**options | blind).settled(format.is_published)

    @contextmanager
    def _frozen(self) -> Iterator["Project"]:
        """The project as it is now, however long the export takes and whatever is edited meanwhile."""
        me = self.project.people.current()
        with type(self.project)(
            self.project.path, read_only=True, annotator=me.name if me else None
        ) as project:
            freeze(project.store.db)
            yield project


def _check_free(target: Path, is_folder: bool) -> None:
    if not is_folder and target.is_dir():
        raise Problem(f"{target.name} is a folder. Give the name of a file.")
    if is_folder and target.exists() and (target.is_file() or target == Path.cwd() or any(target.iterdir())):
        raise Problem(f"{target.name} exists already, and is never replaced. Give the name of a new folder.")


def _select(corpus: Corpus, format: Format) -> list[Novel]:
    options = corpus.options
    if format.is_text and not options.texts:
        raise Problem(f"The format {format.name} is the text itself. Choose another to leave the texts out.")
    quotations = "chapter titles, and any passage that a detail or guideline quotes"
    if not options.texts:
        corpus.note(f"Left out: the texts, {quotations}.")
    elif reserved := [novel for novel in corpus.novels if not corpus.has_text(novel)]:
        corpus.note(f"Left out, since all rights are reserved: the text of {named(reserved)}, {quotations}.")
        if format.is_text:
            corpus.novels = list(filter(corpus.has_text, corpus.novels))
    if options.anonymous:
        corpus.note("Left out: the annotators' names, and when they worked.")
    if not options.notes:
        corpus.note("Left out: the annotators' notes.")
    if not (novels := format.select(corpus)):
        raise Problem(format.if_empty)
    return novels
