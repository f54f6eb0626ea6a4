"""JSON Lines: everything about a novel on one line, with the same fields on every line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from engine.characters.model import CONFIRMED, DOUBTFUL, WAYS
from engine.codebook.questions import Question
from engine.endings.endings import verdict
from engine.exports import passages
from engine.exports.answers import Judgement
from engine.exports.column_types import Written, show_types_first, types_in
from engine.exports.corpus import STANDARD_FIELDS, Add, Corpus, Entry
from engine.exports.names import Names
from engine.exports.record import Recorder
from engine.library.novel import Novel
from engine.transfer.jsonl_reading import FORMAT, seal

# JSON allows these as they are, but many programs take them for the end of a line.
_LINE_ENDS = "\x85\u2028\u2029"


@contextmanager
def write(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    recorder, written, every_types = Recorder(corpus), list[Written](), dict[Any, Any]()

    def add(entry: Entry) -> None:
        line = _line(corpus, entry)
        # It would show a reader of the preview what is hidden from them.
        line["record"] = msgspec.json.encode(
            {} if corpus.is_preview else recorder.record(entry.novel)
        ).decode()
        line["seal"] = seal(line)
        start, types = file.tell(), frozenset(types_in(line))
        file.write(_encoded(line))
        written.append(Written(start, file.tell() - start, every_types.setdefault(types, types)))
        corpus.line_types |= types
        corpus.line_fields = list(line)

    with path.open("wb") as file:
        yield add
    show_types_first(path, written)


def _encoded(line: dict[str, Any]) -> bytes:
    encoded = msgspec.json.encode(line)
    for end in _LINE_ENDS:
        if end.encode()[-1] in encoded:  # one byte is found far faster than three
            encoded = encoded.replace(end.encode(), b"\\u%04x" % ord(end))
    return encoded + b"\n"


def _line(corpus: Corpus, entry: Entry) -> dict[str, Any]:
    novel, names, with_text = entry.novel, entry.names, corpus.has_text(entry.novel)
    chance, ending = corpus.predictions.get(novel.id), corpus.ending
    return {
        "format": FORMAT,
        "file": novel.file,
        "title": novel.title,
        "author": novel.author,
        "year": novel.year,
        "language": novel.language,
        "metadata": {name: novel.fields.get(name, "") for name in (*STANDARD_FIELDS, *corpus.fields)},
        "exclusion": novel.exclusion or "",
        **({"split": corpus.splits[novel.id]} if corpus.splits else {}),
        "label": ending.question.counts_as(ending.gold[novel.id]) if novel.id in ending.gold else None,
        "labels": [
            vars(_as_happy_or_not(judgement, ending.question)) for judgement in ending.judgements(novel)
        ],
        "prediction": None
        if chance is None
        else {"label": verdict(chance), "probability": chance, "model": corpus.model},
        "answers": [
            {
                "question": answers.question.name,
                "label": answers.gold_name(novel),
                "labels": list(map(vars, answers.judgements(novel))),
                "prediction": answers.prediction(novel),
            }
            for answers in sorted(corpus.questions, key=lambda answers: answers is ending)
            if not answers.is_happy_or_not
        ],
        "text": names.cast.text if with_text else None,
        "story": [novel.story[0][0], novel.story[-1][1]],
        "excluded": [[end, start] for (_, end), (start, _) in pairwise(novel.story)],
        "volumes": [
            {"file": part.file, "sha256": part.hash, "start": part.offset, "end": part.offset + part.length}
            for part in novel.volumes
        ],
        "chapters": [
            {"title": chapter.title if with_text else "", "start": chapter.start}
            for chapter in entry.chapters
        ],
        "names_done": names.cast.is_done,
        "done": [[part.start, part.end] for part in names.cast.finished()],
        "cast": [vars(member) for member in names.members.values()],
        "mentions": _mentions(corpus, names),
        "passages": passages.field(corpus, novel),
    }


def _as_happy_or_not(judgement: Judgement, ending: Question) -> Judgement:
    label, first = (
        name and ending.counts_as(ending.find(name) or name)
        for name in (judgement.label, judgement.first_label)
    )
    return replace(judgement, label=label, first_label=first)


def _mentions(corpus: Corpus, names: Names) -> list[dict[str, Any]]:
    mentions = names.mentions
    people = {who: corpus.privacy.person(who) for who in set(mentions.annotators.tolist()) - {0}}
    columns = (mentions.starts, mentions.ends, mentions.owners, mentions.status, mentions.annotators)
    rows = zip(
        *(part.tolist() for part in (*columns, mentions.ways, names.cast.pronouns(mentions))), strict=True
    )
    return [
        {
            "start": start,
            "end": end,
            "character": names.members[owner].name,
            "status": "confirmed" if status == CONFIRMED else "proposed",
            "annotator": people[who].name if status == CONFIRMED else "",
            "how": WAYS[way] if status == CONFIRMED else "doubtful" if status == DOUBTFUL else "detected",
            "pronoun": is_pronoun,
        }
        for start, end, owner, status, who, way, is_pronoun in rows
    ]
