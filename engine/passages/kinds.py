"""The kinds of decision on passages. A subject is a span of a volume and the id of a tag."""

from typing import Literal, NotRequired, TypedDict

from engine.decisions.editions import move_passage, question_of_span
from engine.decisions.kinds import Holder, Kind, Scope, declare

_Label = Literal["yes", "no", "unsure"]


class _Tag(TypedDict):
    label: _Label
    how: Literal["hand", "hit", "search", "check"]
    blind: NotRequired[_Label]  # the first label, if it was given without sight of anybody else's
    comment: NotRequired[str]


class _Ruling(TypedDict):
    label: _Label
    saw: list[str]  # the UUIDs of the annotators whom it overrules
    reason: NotRequired[str]


TAG = declare(
    "tag",
    Kind(
        Scope.PERSONAL,
        Holder.ITS_VOLUME,
        _Tag,
        ("200-400 deathbed", {"label": "yes", "how": "hand", "blind": "yes", "comment": "Her last words."}),
        "passages",
        move=move_passage,
        hidden_while_blind=True,
        private=("comment",),
        question=question_of_span,
    ),
)
TAG_RULING = declare(
    "tag ruling",
    Kind(
        Scope.SHARED,
        Holder.ITS_VOLUME,
        _Ruling | bool,
        ("200-400 deathbed", {"label": "yes", "saw": []}),
        "rulings",
        move=move_passage,
        hidden_while_blind=True,
        private=("reason",),
        question=question_of_span,
        caption=lambda subject: f"ruling on a passage for “{question_of_span(subject)}”",
        in_words=lambda ruling: ruling["label"] if ruling else "No ruling",
    ),
)
