"""Tables of labels, features and casts, as CSV or XLSX."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path
from typing import Any

from engine import spreadsheets
from engine.codebook.labels import Remarks
from engine.endings.lexicon import load
from engine.endings.method import method_for
from engine.exports.answers import Answers, Judgement
from engine.exports.corpus import Add, Corpus, Entry
from engine.library.novel import Novel
from engine.text.table_words import plain

_WHICH_NOVEL = ["file", "title", "author", "year", "language"]
_TOO_LONG = f"Cut short at a spreadsheet's limit of {spreadsheets.LONGEST_CELL:,} characters: {{}}."
Cell = Callable[[Novel], Any]
Rows = Callable[[Entry], Iterable[Sequence[Any]]]


@contextmanager
def table(corpus: Corpus, path: Path, title: str, header: list[str], rows: Rows) -> Iterator[Add]:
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
    """The layout that `Labels.import_table` reads: each question's gold label, then each annotator's."""
    columns = [column for answers in corpus.questions for column in _label_columns(corpus, answers, novels)]
    columns.append(("exclusion", lambda novel: novel.exclusion))
    header = [name for name, _ in columns]
    header += _distinct(corpus.fields, header)

    def rows(entry: Entry) -> Iterator[list[Any]]:
        yield [*(cell(entry.novel) for _, cell in columns), *map(entry.novel.fields.get, corpus.fields)]

    with table(corpus, path, "Labels", header, rows) as add:
        yield add


def _distinct(fields: Iterable[str], header: Iterable[str]) -> list[str]:
    """A field of one's own may be named like another column."""
    taken, names = {plain(name) for name in [*_WHICH_NOVEL, "split", *header]}, []
    for name in fields:
        while plain(name) in taken:
            name += " (field)"
        taken.add(plain(name))
        names.append(name)
    return names


def _label_columns(corpus: Corpus, answers: Answers, novels: Sequence[Novel]) -> Iterator[tuple[str, Cell]]:
    def note(annotator: int, novel: Novel) -> str:
        return answers.remarks.get(novel.id, {}).get(annotator, Remarks()).note

    def happy_chance(novel: Novel) -> float | None:
        chance = corpus.predictions.get(novel.id)
        return None if chance is None else spreadsheets.Chance(round(chance, 4))

    def predicted(novel: Novel) -> tuple[str | None, float | None]:
        found = answers.prediction(novel)
        return (found["label"], round(max(found["probabilities"]), 4)) if found else (None, None)

    given: list[dict[int, Any]] = (
        [answers.labels, answers.remarks] if corpus.options.notes else [answers.labels]
    )
    names = {
        who: corpus.privacy.person(who).name
        for made in given
        for one in novels
        for who in made.get(one.id, {})
    }
    annotators, is_ending = sorted(names, key=lambda who: names[who].casefold()), answers is corpus.ending
    heading = "label" if is_ending else answers.question.name
    prefix = "" if is_ending else f"{heading}: "
    yield heading, answers.gold_name
    yield from ((f"{heading}: {names[who]}", partial(answers.said_by, who)) for who in annotators)
    if corpus.options.predictions:
        yield f"{prefix}prediction", lambda novel: predicted(novel)[0]
        yield f"{prefix}probability", happy_chance if is_ending else lambda novel: predicted(novel)[1]
    if corpus.options.notes:
        yield from ((f"{prefix}note: {names[who]}", partial(note, who)) for who in annotators)


@contextmanager
def single_labels(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    has_others = len(corpus.questions) > 1

    def rows(entry: Entry) -> Iterator[list[Any]]:
        novel = entry.novel
        made = [(each.question.name, one) for each in corpus.questions for one in each.judgements(novel)]
        is_quoted = corpus.has_text(novel) and any(judgement.evidence for _, judgement in made)
        text = corpus.project.novels.text(novel.id) if is_quoted else ""
        for question, judgement in made:
            quotes = (f"“{' '.join(text[start:end].split())}”" for start, end in judgement.evidence)
            yield [
                *[question] * has_others,
                *astuple(judgement)[:-1],
                "; ".join(f"{start} to {end}" for start, end in judgement.evidence),
                " ".join(quotes) if is_quoted else "",
            ]

    header = [*["question"] * has_others, *(field.name for field in fields(Judgement)), "quoted_evidence"]
    with table(corpus, path, "Single labels", header, rows) as add:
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
        if novel.id not in corpus.ending.unsuggested:
            # By way of their shortest spelling, 32-bit numbers gain no made-up digits.
            numbers = map(float, map(str, analysed[novel.id].arrays[corpus.model]))
            values = dict(zip(names[novel.language], numbers, strict=False))
        yield [corpus.ending.gold_name(novel), *map(values.get, columns)]

    with table(corpus, path, "Features", ["label", *columns], rows) as add:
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
                member.kind,
                *map({field["name"]: field["value"] for field in member.fields}.get, own),
            ]

    own = list(map(corpus.privacy.detail, corpus.project.cast.fields()))
    header = ["character", *columns, "names_done", "kind"]
    with table(corpus, path, "Cast", [*header, *_distinct(own, header)], rows) as add:
        yield add
