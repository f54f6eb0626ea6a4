"""Read and check one line of a JSON Lines dataset. Runs in workers."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from engine.errors import Problem
from engine.library.novel import LABEL_FIELDS, VOLUME_BREAK
from engine.readers.document import Chapter, Document, Metadata
from engine.readers.label_columns import read_label
from engine.readers.languages import detect_language, language_code
from engine.transfer.jsonl_fields import LineText, Span, as_stored, field, objects
from engine.transfer.jsonl_passages import GivenPassage, read_passages
from engine.transfer.jsonl_record import TOO_NEW, Record, read_record
from store.cache import key_of
from store.packing import text_hash

FORMAT = 1


class GivenLabel(NamedTuple):
    annotator: str  # empty for whoever imports it
    label: str
    note: str


class GivenAnswers(NamedTuple):
    question: str
    gold: str | None
    labels: list[GivenLabel]


class GivenMention(NamedTuple):
    start: int
    end: int
    character: str
    annotator: str


class GivenCharacter(NamedTuple):
    name: str
    aliases: list[str]
    details: dict[str, Any]


class Source(NamedTuple):
    file: str
    hash: str
    document: Document | None  # None if the dataset leaves the texts out


@dataclass(frozen=True)
class Work:
    """People's decisions as a line's open fields show them. Predictions and proposals are not among them."""

    gold: str | None
    labels: list[GivenLabel]
    answers: list[GivenAnswers]
    exclusion: str
    cast: list[GivenCharacter]
    mentions: list[GivenMention]
    done: list[Span] | None  # None for the whole novel
    passages: list[GivenPassage]


@dataclass(frozen=True)
class Line:
    sources: list[Source]
    work: Work
    record: Record | None  # which holds more than `work`, and stands in for it
    was_edited: bool  # so that its record no longer holds
    uuids: dict[str, str]  # of the annotators that even such a record names


def seal(line: dict[str, Any]) -> str:
    """Differs once somebody edits what is imported, but not if pandas merely saves the line again."""

    def picked(within: dict[str, Any], name: str, *keys: str) -> list[list[Any]]:
        items = [item for item in within.get(name) or [] if item.get("status") != "proposed"]
        return [[item.get(key) for item in items] for key in keys]

    plain = ("record", "file", "title", "author", "language", "exclusion", "label")
    return key_of(
        [str(line.get(name) or "") for name in plain],
        [line.get(name) for name in ("metadata", "story", "excluded", "volumes", "names_done", "done")],
        int(line.get("year") or 0),
        picked(line, "labels", "annotator", "label", "note"),
        picked(line, "cast", "name", "aliases", "gender", "protagonist", "narrator", "figure", "note"),
        picked(line, "mentions", "start", "end", "character", "annotator"),
        # Lines from before there were passages, answers, and characters' kinds and fields keep their seal.
        *(
            [one.get("name"), own]
            for one in line.get("cast") or []
            if one.get("status") != "proposed" and (own := _own_details(one))
        ),
        *filter(None, picked(line, "passages", "question", "start", "end", "label", "annotator", "comment")),
        *(
            [one.get("question"), one.get("label"), picked(one, "labels", "annotator", "label", "note")]
            for one in line.get("answers") or []
        ),
    )


def read_line(data: bytes, unnamed: str) -> Line:
    """Raises a Problem that says what is wrong with the line. `unnamed` serves if it gives no file name."""
    try:
        fields = json.loads(data.decode("utf-8-sig"), parse_constant=lambda _: None)
        json.dumps(fields, ensure_ascii=False).encode()
    except UnicodeError as error:
        raise Problem("It is not text in UTF-8. Save the file in that encoding.") from error
    except (ValueError, RecursionError) as error:
        raise Problem("It is not one whole JSON object. Repair it, or export the dataset again.") from error
    if not isinstance(fields, dict):
        raise Problem("It is not a JSON object. Give each novel an object on a line of its own.")
    if field(fields, "format", int, FORMAT) > FORMAT:
        raise Problem(TOO_NEW)
    fields["year"] = field(fields, "year", int, None)
    given, volumes = field(fields, "text", str, ""), objects(fields, "volumes")
    if not given.strip() and (given or not volumes):
        raise Problem("It has no “text”. Put the novel's text in that field.")
    text = LineText(given, len(given) or field(volumes[-1], "end", int, 0))
    work = _work(fields, text)
    record = field(fields, "record", str, "")
    if record and fields.get("seal") == seal(fields) and (not text.stored or _holds(text.stored, volumes)):
        parsed = json.loads(record)
        sources = [_recorded(text.stored, *pair) for pair in zip(volumes, parsed["volumes"], strict=True)]
        return Line(sources, work, read_record(parsed), False, {})
    for labels in (work.labels, *(answers.labels for answers in work.answers)):
        if len({given.annotator.casefold() for given in labels}) < len(labels):
            raise Problem("It has two labels by one annotator. Keep one.")
    if not text.stored:
        sources = [
            Source(field(one, "file", str, unnamed), field(one, "sha256", str, ""), None) for one in volumes
        ]
    else:
        sources = _plain_sources(fields, text, unnamed)
    return Line(sources, work, None, bool(record), _annotators(record))


def _annotators(record: str) -> dict[str, str]:
    with suppress(ValueError, TypeError, KeyError):
        return {str(name): str(uuid) for uuid, name in json.loads(record)["annotators"]}
    return {}


def _holds(text: str, volumes: list[dict[str, Any]]) -> bool:
    is_whole = len(text) == volumes[-1]["end"]
    return is_whole and all(text_hash(text[one["start"] : one["end"]]) == one["sha256"] for one in volumes)


def _recorded(text: str, volume: dict[str, Any], recorded: dict[str, Any]) -> Source:
    chapters = tuple(Chapter(*chapter) for chapter in recorded["chapters"])
    own = text[volume["start"] : volume["end"]]
    document = Document(own, tuple(recorded["story"]), chapters, recorded["metadata"])
    return Source(volume["file"], volume["sha256"], document if text else None)


def _label(value: Any) -> str:
    if (label := read_label(str(value).strip())) is None:
        raise Problem(f"“{str(value)[:40]}” is not a label. Write happy, not happy or unsure.")
    return label


def _gold(value: Any) -> str | None:
    """Some labelling tools write a list."""
    given = [one for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]
    if len(labels := set(map(_label, given))) > 1:
        raise Problem("Its “label” lists several labels. Keep one.")
    return min(labels, default=None)


def _status(fields: dict[str, Any]) -> str:
    return field(fields, "status", str, "").strip().lower()


def _labels(fields: dict[str, Any], read: Callable[[Any], str]) -> list[GivenLabel]:
    return [
        GivenLabel(
            field(one, "annotator", str, "").strip(), read(one.get("label")), field(one, "note", str, "")
        )
        for one in objects(fields, "labels")
    ]


def _answers(fields: dict[str, Any]) -> GivenAnswers:
    gold = fields.get("label")
    return GivenAnswers(
        field(fields, "question", str, ""), None if gold in (None, "") else str(gold), _labels(fields, str)
    )


def _work(fields: dict[str, Any], text: LineText) -> Work:
    mentions, proposed = [], set()
    for one in objects(fields, "mentions"):
        start, end = text.span("mentions", [one.get("start"), one.get("end")])
        name, status = field(one, "character", str, "").strip(), _status(one) or "confirmed"
        if not name or status not in ("confirmed", "proposed"):
            raise Problem(
                "A mention needs a “character”, and the “status” confirmed or proposed. Correct it."
            )
        if status == "proposed":
            proposed |= {name, " ".join(text.stored[start:end].split())}
        else:
            mentions.append(GivenMention(start, end, name, field(one, "annotator", str, "").strip()))
    mentions.sort()
    for earlier, later in pairwise(mentions):
        if later.start < earlier.end and (later[:2] != earlier[:2] or later.annotator == earlier.annotator):
            raise Problem(f"Two of its mentions overlap at offset {later.start}. Keep one.")
    done = [text.span("done", span) for span in field(fields, "done", list, [])]
    return Work(
        gold=_gold(fields.get("label")),
        labels=_labels(fields, _label),
        answers=list(map(_answers, objects(fields, "answers"))),
        exclusion=field(fields, "exclusion", str, "").strip(),
        cast=_cast(fields, proposed - {mention.character for mention in mentions}),
        mentions=mentions,
        done=None if field(fields, "names_done", bool, False) else done,
        passages=read_passages(fields, text),
    )


def _own_details(member: dict[str, Any]) -> dict[str, Any]:
    """A character's kind unless it is a person, and the fields that the project has added."""
    kind = field(member, "kind", str, "person")
    own = {field(one, "name", str, ""): field(one, "value", str, "") for one in objects(member, "fields")}
    return ({} if kind == "person" else {"kind": kind}) | ({"fields": own} if own else {})


def _cast(fields: dict[str, Any], proposed: set[str]) -> list[GivenCharacter]:
    """Where an entry gives no status, names and aliases that only proposals bear are taken for proposals."""
    cast = []
    for one in objects(fields, "cast"):
        name, status = field(one, "name", str, "").strip(), _status(one)
        aliases = [field({"aliases": alias}, "aliases", str, "") for alias in field(one, "aliases", list, [])]
        kinds = {"gender": str, "protagonist": bool, "narrator": bool, "figure": str, "note": str}
        details = {key: value for key, kind in kinds.items() if (value := field(one, key, kind, None))}
        details |= _own_details(one)
        if not name:
            raise Problem("A member of its “cast” has no name. Give one.")
        if status == "confirmed":
            cast.append(GivenCharacter(name, aliases, details))
        elif status != "proposed" and name not in proposed:
            cast.append(GivenCharacter(name, [alias for alias in aliases if alias not in proposed], details))
    return cast


def _plain_sources(fields: dict[str, Any], text: LineText, unnamed: str) -> list[Source]:
    """A range that is excluded from the story lies between two volumes."""
    whole, volumes = text.stored, objects(fields, "volumes")
    story = text.span("story", field(fields, "story", list, [0, len(text.given)]))
    excluded = sorted(text.span("excluded", span) for span in field(fields, "excluded", list, []))
    edges = [story[0], *(edge for span in excluded for edge in span), story[1]]
    stated = [text.offset(field(volume, "end", int, 0)) for volume in volumes]
    breaks = [
        next((at for at in stated if start <= at < end and whole.startswith(VOLUME_BREAK, at)), None)
        or whole.find(VOLUME_BREAK, start, end)
        for start, end in excluded
    ]
    if -1 in breaks or any(earlier >= later for earlier, later in pairwise(edges)):
        raise Problem("Each “excluded” range must lie inside the story and hold a blank line. Correct them.")
    chapters = sorted(
        (text.span("chapters", [one.get("start")] * 2, may_be_empty=True)[0], field(one, "title", str, ""))
        for one in objects(fields, "chapters")
    )
    file = field(fields, "file", str, unnamed)
    files = [field(one, "file", str, file) for one in volumes] if len(volumes) > len(breaks) else []
    metadata, sources = _metadata(fields, whole, story), []
    starts, ends = [0, *(at + len(VOLUME_BREAK) for at in breaks)], [*breaks, len(whole)]
    for number, (start, end) in enumerate(zip(starts, ends, strict=True)):
        own = tuple(Chapter(title, at - start) for at, title in chapters if start <= at < end)
        bounds = (edges[2 * number] - start, edges[2 * number + 1] - start)
        document = Document(whole[start:end], bounds, own, metadata)
        sources.append(
            Source(files[number] if number and files else file, text_hash(document.text), document)
        )
    if len({source.hash for source in sources}) < len(sources):
        raise Problem("Two of its volumes have the same text. Remove one.")
    return sources


def _metadata(fields: dict[str, Any], text: str, story: Span) -> Metadata:
    own = field(fields, "metadata", dict, {})
    metadata = {
        name: str(value) for name, value in own.items() if value and name.casefold() not in LABEL_FIELDS
    }
    metadata |= {
        name: " ".join(as_stored(field(fields, name, str, "")).split()) for name in ("title", "author")
    }
    language = language_code(field(fields, "language", str, "")) or detect_language(text, *story)
    return {name: value for name, value in (metadata | {"year": fields["year"]}).items() if value} | {
        "language": language
    }
