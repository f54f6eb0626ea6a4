"""The `passages` of a JSON line that has no record of how they were decided."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.codebook.questions import PASSAGE
from engine.decisions.editions import span_subject
from engine.errors import Problem
from engine.library.novel import Novel
from engine.passages.kinds import TAG
from engine.passages.labels import BY_HAND, NO, SKIPPED, YES, Span
from engine.transfer.jsonl_fields import LineText, field, objects
from store.annotators import Annotator

if TYPE_CHECKING:
    from engine.project import Project


class GivenPassage(NamedTuple):
    tag: str
    span: Span
    label: str
    annotator: str
    comment: str


def read_passages(fields: dict[str, Any], text: LineText) -> list[GivenPassage]:
    found = []
    for one in objects(fields, "passages"):
        tag, label, name, comment = (
            field(one, key, str, "").strip() for key in ("question", "label", "annotator", "comment")
        )
        if not tag or (label := label.lower() or YES) not in (YES, NO, SKIPPED):
            raise Problem("A passage needs a “question”, and the “label” yes, no or unsure. Correct it.")
        found.append(
            GivenPassage(tag, text.span("passages", [one.get("start"), one.get("end")]), label, name, comment)
        )
    return found


def take_passages(
    project: Project, novel: Novel, given: list[GivenPassage], person: Callable[[str], Annotator]
) -> None:
    """Inside a step. A tag that the codebook lacks is added, and no answer in the project is replaced."""
    tags = {
        name: project.tags.get(project.codebook.find(name) or project.codebook.ask(name, PASSAGE))
        for name in dict.fromkeys(each.tag for each in given)
    }
    for tag, (start, end), label, name, comment in given:
        volume, who = novel.volume_at(start), person(name).id
        subject = span_subject(start - volume.offset, min(end - volume.offset, volume.length), tags[tag].id)
        if start < volume.offset + volume.length and not project.decisions.was_made(
            TAG, volume.id, who, subject
        ):
            value = {"label": label, "how": BY_HAND, "blind": label} | (
                {"comment": comment} if comment else {}
            )
            project.decisions.write(TAG, who, [(volume.id, subject, value)])
