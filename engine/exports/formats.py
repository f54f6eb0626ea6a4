"""The formats: what each is called, which novels it holds, and which options bear on it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.errors import Problem
from engine.exports import conll, dataset, graphml, jsonl, named_text, passages, selecting, tables, tei
from engine.exports.corpus import Corpus, Writer
from engine.library.novel import Novel

_TABLE = (".csv", ".xlsx")
_UNLESS_DONE = (
    "No chapter's names are marked as done. Mark some on the Characters page, or export JSON Lines."
)
_UNLESS_NAMED = "No names are confirmed yet. Confirm some on the Characters page, or include the proposals."


@dataclass(frozen=True)
class Format:
    name: str
    caption: str
    about: str
    suffixes: tuple[str, ...]  # none for a folder
    write: Writer
    select: Callable[[Corpus], list[Novel]]
    options: str  # the names of the Options that are worth offering
    if_empty: str = ""

    def heeds(self, option: str) -> bool:
        return option in self.options.split()

    @property
    def is_published(self) -> bool:
        return self.name == "dataset"

    @property
    def is_about_names(self) -> bool:
        return self.is_text or self.heeds("include_proposed")

    @property
    def is_table(self) -> bool:
        return bool({*self.suffixes} & {*_TABLE})

    @property
    def is_text(self) -> bool:
        """It is the novels' text itself, so it cannot do without."""
        return self.name in ("conll", "tei", "text")


def _labels(name: str, caption: str, about: str) -> Format:
    options = "predictions model anonymous"
    about += " “probability” is the chance that the model gives to a happy ending."
    return Format(name, caption, about, (f".{name}",), tables.labels, selecting.every_novel, options)


FORMATS = {
    format.name: format
    for format in [
        _labels(
            "xlsx",
            "Labels for Excel",
            "A row for each novel, with each question's gold label and each annotator's own.",
        ),
        _labels("csv", "Labels as CSV", "The same table as plain text, for R, Python or any spreadsheet."),
        Format(
            "dataset",
            "Dataset to publish",
            "A folder for an archive or a journal: the texts, files for each kind of work that was done, and "
            "a datasheet that tells how they were made.",
            (),
            dataset.write,
            dataset.select,
            "predictions model include_proposed names notes texts reserved_texts seed shares "
            "title creators licence citation",
            "All of these novels are excluded. Include some first.",
        ),
        Format(
            "passages",
            "Tagged passages as a table",
            "A row for each tagged passage, with its novel, chapter, annotator, comment and words.",
            _TABLE,
            passages.table,
            passages.with_tags,
            "anonymous texts",
            "No passage is tagged yet. Tag some on the Passages page.",
        ),
        Format(
            "single-labels",
            "How labels were made",
            "A row for each annotator's label: blind or assisted, its guideline, note and evidence.",
            _TABLE,
            tables.single_labels,
            selecting.labelled,
            "anonymous texts",
            "No novel has a label yet. Give some on the Review page.",
        ),
        Format(
            "cast",
            "Cast as a table",
            "A row for each character, with aliases, number of mentions and role.",
            _TABLE,
            tables.cast,
            selecting.with_cast,
            "include_proposed anonymous",
            _UNLESS_NAMED,
        ),
        Format(
            "graphml",
            "Network as GraphML",
            "Who is named near whom, for Gephi, Cytoscape or NetworkX.",
            (".graphml",),
            graphml.write,
            selecting.with_mentions,
            "include_proposed separate window",
            _UNLESS_NAMED,
        ),
        Format(
            "tei",
            "Names and passages as TEI",
            "The chapters that are marked as done, with a persName for each mention and a listPerson, "
            "and the tagged passages.",
            (".xml", ".tei"),
            tei.write,
            tei.select,
            "separate anonymous",
            f"No passage is tagged. {_UNLESS_DONE}",
        ),
        Format(
            "conll",
            "Names as CoNLL",
            "The chapters that are marked as done, a word a line in the form used to train a name "
            "recogniser.",
            (".conll", ".bio"),
            conll.write,
            selecting.done,
            "separate",
            _UNLESS_DONE,
        ),
        Format(
            "text",
            "Text with definitive names",
            "The story as plain text, with each mention replaced by its character's definitive name.",
            (".txt",),
            named_text.write,
            selecting.with_mentions,
            "include_proposed separate",
            _UNLESS_NAMED,
        ),
        Format(
            "jsonl",
            "Everything as JSON Lines",
            "A line for each novel, with its text, labels, cast and mentions. pandas and Hugging Face "
            "load it as it is, and Everafter imports it again.",
            (".jsonl",),
            jsonl.write,
            selecting.with_everything,
            "predictions model include_proposed anonymous texts",
        ),
        Format(
            "features",
            "Feature matrix",
            "The numbers by which the model judges each ending, beside the gold label.",
            _TABLE,
            tables.features,
            selecting.with_features,
            "model",
            "The model can judge none of these novels. Check their language and length.",
        ),
    ]
}
_CHOICES = f"Choose one of: {', '.join(FORMATS)}."


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise Problem(f"There is no format “{name}”. {_CHOICES}")
    return FORMATS[name.lower()]


def format_for(path: Path, name: str | None) -> Format:
    """The one named, or else the first to which the path's extension belongs."""
    suffix = path.suffix.lower()
    if name is None:
        if found := [format for format in FORMATS.values() if suffix in format.suffixes]:
            return found[0]
        raise Problem(
            f"The extension of {path.name} does not tell the format, so name it with --format. {_CHOICES}"
        )
    format = format_named(name)
    # A workbook is told by its extension, here and by every other program.
    if (suffix == ".xlsx") != (format.name == "xlsx") and format.suffixes not in (_TABLE, ()):
        raise Problem(f"{path.name} would not be what its name says. End it in {format.suffixes[0]}.")
    return format
