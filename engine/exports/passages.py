"""Tagged passages: as a field of JSON Lines, as a table with the quoted words, and as TEI."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from engine.exports import tables
from engine.exports.corpus import Add, Corpus, Entry
from engine.library.novel import Novel
from engine.passages.labels import GOLD, NO, OVERRULED, YES, PassageLabel
from engine.passages.quoting import Quoter

_FIELDS = ["question", "start", "end", "label", "annotator", "how", "standing", "comment"]


def _labels(corpus: Corpus, novel: Novel) -> list[PassageLabel]:
    return corpus.project.tags.in_novel(novel.id, everybody=not corpus.is_preview)


def _tagged(corpus: Corpus, novel: Novel) -> list[PassageLabel]:
    return [each for each in _labels(corpus, novel) if each.label == YES and each.standing != OVERRULED]


def with_tags(corpus: Corpus) -> list[Novel]:
    return [novel for novel in corpus.novels if _tagged(corpus, novel)]


def _described(corpus: Corpus, labels: list[PassageLabel]) -> list[dict[str, Any]]:
    names, privacy = {tag.id: tag.name for tag in corpus.project.codebook.of_passages()}, corpus.privacy
    rows = (
        (
            names[one.tag],
            *one.span,
            one.label,
            privacy.person(one.annotator).name,
            one.how,
            one.standing,
            privacy.note(one.comment),
        )
        for one in labels
    )
    return [dict(zip(_FIELDS, row, strict=True)) for row in rows]


def field(corpus: Corpus, novel: Novel) -> list[dict[str, Any]]:
    """Every answer, since a model needs the passages that were turned down too."""
    return _described(corpus, _labels(corpus, novel))


@contextmanager
def table(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    quoter = Quoter(corpus.project)

    def rows(entry: Entry) -> Iterator[list[Any]]:
        tagged = _tagged(corpus, entry.novel)
        for given, fields in zip(tagged, _described(corpus, tagged), strict=True):
            del fields["label"]
            quoted = (
                [quoter.chapter(given), quoter.words(given)] if corpus.has_text(entry.novel) else [None, None]
            )
            yield [*fields.values(), round(quoter.position(given), 3), *quoted]

    header = [name for name in _FIELDS if name != "label"] + ["position", "chapter", "text"]
    with tables.table(corpus, path, "Passages", header, rows) as add:
        yield add


class Excerpt(NamedTuple):
    start: int
    end: int
    tag: tuple[str, str]  # its name and wording
    notes: dict[str, str]  # by type


def excerpts(corpus: Corpus, novel: Novel) -> list[Excerpt]:
    """For TEI."""
    quoter, privacy, get = Quoter(corpus.project), corpus.privacy, corpus.project.codebook.get
    return [
        Excerpt(
            *given.span,
            (get(given.tag).name, privacy.guideline(get(given.tag).wording)),
            {
                "chapter": quoter.chapter(given),
                "annotator": privacy.person(given.annotator).name,
                "standing": given.standing,
                "comment": privacy.note(given.comment),
            },
        )
        for given in _tagged(corpus, novel)
    ]


def by_annotator(corpus: Corpus) -> Counter[int]:
    return Counter(each.annotator for novel in corpus.novels for each in _labels(corpus, novel))


def counts(corpus: Corpus) -> list[list[Any]]:
    """For the datasheet: each tag with its gold, other and turned-down passages."""
    found = Counter(
        (each.tag, each.label, each.standing == GOLD)
        for novel in corpus.novels
        for each in _labels(corpus, novel)
    )
    return [
        [
            tag.name,
            found[tag.id, YES, True],
            found[tag.id, YES, False],
            found[tag.id, NO, True] + found[tag.id, NO, False],
        ]
        for tag in corpus.project.codebook.of_passages()
    ]
