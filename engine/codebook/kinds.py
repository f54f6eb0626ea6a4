"""The kinds of decision that answer a question.

A subject holds the question's id. That of the ending, which every project starts with, is empty.
"""

from typing import NotRequired, TypedDict

from engine.decisions.editions import move_passage
from engine.decisions.kinds import Holder, Kind, Scope, Wording, always, declare


class _Label(TypedDict):
    label: str
    mode: NotRequired[str]
    order: NotRequired[str | None]
    random_pick: NotRequired[bool]
    prediction: NotRequired[float | None]
    guideline: NotRequired[str | None]
    revised: NotRequired[bool]


class _Remarks(TypedDict, total=False):
    note: str
    reason: str
    basis: str


class _Ruling(TypedDict):
    label: str
    saw: dict[str, str]
    reason: NotRequired[str]


class _Sight(TypedDict):
    first: bool


_LAST = Holder.LAST_VOLUME

LABEL = declare(
    "label", Kind(Scope.PERSONAL, _LAST, _Label, ("", {"label": "happy"}), "labels", hidden_while_blind=True)
)
FIRST_LABEL = declare(
    "first label", Kind(Scope.PERSONAL, _LAST, _Label, ("", {"label": "happy"}), hidden_while_blind=True)
)
REMARKS = declare(
    "remarks",
    Kind(
        Scope.PERSONAL,
        _LAST,
        _Remarks,
        ("", {"note": "They marry.", "reason": "", "basis": "read it"}),
        "notes",
        hidden_while_blind=True,
        private=("note", "reason"),
    ),
)
EVIDENCE = declare(
    "evidence",
    Kind(
        Scope.PERSONAL,
        Holder.ITS_VOLUME,
        bool,
        ("200-400", True),
        "evidence",
        move=move_passage,
        hidden_while_blind=True,
    ),
)
SAW_LABELS = declare("saw labels", Kind(Scope.PERSONAL, _LAST, _Sight, ("", {"first": True})))
RULING = declare(
    "ruling",
    Kind(
        Scope.SHARED,
        _LAST,
        _Ruling | bool,
        ("", {"label": "happy", "saw": {}}),
        "rulings",
        hidden_while_blind=True,
        private=("reason",),
        caption=lambda _: "ruling",
        in_words=lambda ruling: ruling["label"] if ruling else "No ruling",
    ),
)
GUIDELINE = declare(
    "guideline",
    Kind(
        Scope.SHARED,
        Holder.PROJECT,
        str,
        ("5f0c2a", "A wedding is not enough."),
        handed_out=always,
        wording=Wording.PROSE,
        original=lambda *_: "",
        caption=lambda _: "new version of the guideline",
    ),
)
GOLD_RULE = declare("gold rule", Kind(Scope.LOCAL, Holder.PROJECT, int, ("", 2)))
