"""Tables of labels, features and casts, as CSV or XLSX."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

from engine import spreadsheets
from engine.codebook.labels import Remarks
from engine.endings.endings import verdict
from engine.endings.lexicon import load
from engine.endings.method import method_for
from engine.exports.corpus import Add, Corpus, Entry, Judgement
from engine.library.novel import Novel
from engine.text.table_words import plain

_WHICH_NOVEL = ["file", "title", "author", "year", "language"]
_TOO_LONG = f"Cut short at a spreadsheet's limit of {spreadsheets.LONGEST_CELL:,} characters: {{}}."
Rows = Callable[[Entry], Iterable[Sequence[Any]]]


@contextmanager
def _table(corpus: Corpus, path: Path, title: str, header: list[str], rows: Rows) -> Iterator[Add]:
    """Every row begins with the columns that say which novel it is about."""

    def add(entry: Entry) -> None:
        novel = entry.novel
        split = [corpus.splits[novel.id]] if corpus.splits else []
        for row in rows(entry):
            add_row([novel.file, novel.title, novel.author, novel.year, novel.language, *split, *row])

    header = [*_WHICH_NOVEL, *(["split"] if corpus.splits else []), *header]
    with spreadsheets.table(path, title, header, lambda: corpus.note(_TOO_LONG, "cell", object())) as add_row:
        yield add


@contextmanager
def labels(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    """The layout that `Labels.import_table` reads: the gold label, then a column for each annotator."""
    person, with_notes = corpus.privacy.person, not corpus.privacy.restricts
    given: list[dict[int, Any]] = [corpus.labels, corpus.remarks] if with_notes else [corpus.labels]
    active = {who for made in given for novel in novels for who in made.get(novel.id, {})}
    annotators = sorted(active, key=lambda who: person(who).name.casefold())
    header = ["label", *(f"label: {person(who).name}" for who in annotators)]
    header += ["prediction", "probability"] if corpus.options.predictions else []
    header += [f"note: {person(who).name}" for who in annotators if with_notes]
    header += ["exclusion"]
    taken = {plain(name) for name in [*_WHICH_NOVEL, "split", *header]}
    for name in corpus.fields:
        while plain(name) in taken:
            name += " (field)"
        taken.add(plain(name))
        header.append(name)

    def rows(entry: Entry) -> Iterator[list[Any]]:
        novel = entry.novel
        labels, remarks = corpus.labels.get(novel.id, {}), corpus.remarks.get(novel.id, {})
        row: list[Any] = [corpus.gold.get(novel.id)]
        row += [labels[who].label if who in labels else None for who in annotators]
        if corpus.options.predictions:
            chance = corpus.predictions.get(novel.id)
            row += (
                [None, None] if chance is None else [verdict(chance), spreadsheets.Chance(round(chance, 4))]
            )
        row += [remarks.get(who, Remarks()).note for who in annotators if with_notes]
        yield [*row, novel.exclusion, *map(novel.fields.get, corpus.fields)]

    with _table(corpus, path, "Labels", header, rows) as add:
        yield add


@contextmanager
def single_labels(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    def rows(entry: Entry) -> Iterator[list[Any]]:
        judgements = corpus.judgements(entry.novel)
        is_quoted = corpus.options.texts and any(judgement.evidence for judgement in judgements)
        text = corpus.project.novels.text(entry.novel.id) if is_quoted else ""
        for judgement in judgements:
            quotes = (f"“{' '.join(text[start:end].split())}”" for start, end in judgement.evidence)
            yield [
                *astuple(judgement)[:-1],
                "; ".join(f"{start} to {end}" for start, end in judgement.evidence),
                " ".join(quotes) if is_quoted else "",
            ]

    header = [*(field.name for field in fields(Judgement)), "quoted_evidence"]
    with _table(corpus, path, "Single labels", header, rows) as add:
        yield add


@contextmanager
def features(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    """Languages whose lexicons differ fill different columns."""
    project, names = corpus.project, {}
    for code in sorted({novel.language for novel in novels}):
        if source := project.lexicons.source(code):
            method = method_for(corpus.model, project.endings.settings(), code)
            names[code] = method.feature_names(load(source).dimensions)
    columns = list(dict.fromkeys(name for named in names.values() for name in named))
    analysed = project.endings.analyses.current()

    def rows(entry: Entry) -> Iterator[list[Any]]:
        novel, values = entry.novel, {}
        if novel.id not in corpus.hidden_suggestions:
            # By way of their shortest spelling, 32-bit numbers gain no made-up digits.
            numbers = map(float, map(str, analysed[novel.id].arrays[corpus.model]))
            values = dict(zip(names[novel.language], numbers, strict=False))
        yield [corpus.gold.get(novel.id), *map(values.get, columns)]

    with _table(corpus, path, "Features", ["label", *columns], rows) as add:
        yield add


@contextmanager
def cast(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    columns = ["aliases", "mentions", "gender", "protagonist", "narrator", "figure", "note"]
    if corpus.options.include_proposed:
        columns += ["status", "proposed_mentions", "proposed_aliases"]

    def rows(entry: Entry) -> Iterator[list[Any]]:
        is_done = entry.names.cast.is_done
        for member in entry.names.members.values():
            values = [getattr(member, column) for column in columns]
            yield [
                member.name,
                *("; ".join(one) if isinstance(one, list) else one for one in values),
                is_done,
            ]

    with _table(corpus, path, "Cast", ["character", *columns, "names_done"], rows) as add:
        yield add
