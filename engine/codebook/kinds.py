"""The kinds of decision that answer a question.

A subject holds the question's id. That of the ending, which every project starts with, is empty.
"""

from typing import Literal, NotRequired, TypedDict

from engine.codebook.questions import ENDING, FIRST_QUESTION, Question
from engine.decisions.editions import move_passage, question_of_span
from engine.decisions.kinds import Holder, Kind, Scope, Wording, always, declare


class _Answer(TypedDict):
    id: str
    name: str
    key: str
    counts_as: str
    merged: list[str]


class _Question(TypedDict):
    name: str
    wording: str
    about: Literal["ending", "opening", "novel", "passage"]
    scale: bool
    answers: list[_Answer]


class _Label(TypedDict):
    label: str
    mode: NotRequired[str]
    order: NotRequired[str | None]
    random_pick: NotRequired[bool]
    prediction: NotRequired[float | None]
    guideline: NotRequired[str | None]
    revised: NotRequired[bool]
    suggestion: NotRequired[str | None]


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


def _question_and_word(subject: str) -> tuple[str, str]:
    question, _, word = subject.partition("\t")
    return question or FIRST_QUESTION.name, word


_LAST = Holder.LAST_VOLUME

QUESTION = declare(
    "question",
    Kind(
        Scope.SHARED,
        Holder.PROJECT,
        _Question | bool,
        ("", FIRST_QUESTION.definition() | {"wording": "Does it end well?"}),
        handed_out=always,
        prose=("wording",),
        question=str,
        original=lambda _, id: FIRST_QUESTION.definition() if id == ENDING else False,
        caption=lambda id: f"question “{id or FIRST_QUESTION.name}”",
        in_words=lambda value: Question.defined("", value).in_words() if value else "No such question",
    ),
)
# The subject is a question and a word, with a tab between. The value lists the answers that the word is
# typical of, and is empty if it is struck out.
WORD = declare(
    "word",
    Kind(
        Scope.SHARED,
        Holder.PROJECT,
        list[str] | bool,
        ("\twedding", ["happy"]),
        question=lambda subject: subject.partition("\t")[0],
        in_dataset=lambda subject, cited: subject in cited,
        original=lambda *_: False,
        caption=lambda subject: "word “{1}” for “{0}”".format(*_question_and_word(subject)),
        in_words=lambda ids: "Not listed" if ids is False else ", ".join(ids) or "Struck out",
    ),
)
LABEL = declare(
    "label",
    Kind(
        Scope.PERSONAL,
        _LAST,
        _Label,
        ("", {"label": "happy"}),
        "labels",
        hidden_while_blind=True,
        question=str,
        is_itemised=True,
        in_words=lambda given: given["label"],
    ),
)
FIRST_LABEL = declare(
    "first label",
    Kind(Scope.PERSONAL, _LAST, _Label, ("", {"label": "happy"}), hidden_while_blind=True, question=str),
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
        question=str,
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
        question=question_of_span,
    ),
)
SAW_LABELS = declare("saw labels", Kind(Scope.PERSONAL, _LAST, _Sight, ("", {"first": True}), question=str))
SAW_SUGGESTION = declare("saw suggestion", Kind(Scope.PERSONAL, _LAST, bool, ("", True), question=str))
FINISHED_BLIND = declare(
    "finished blind", Kind(Scope.PERSONAL, Holder.PROJECT, bool, ("", True), question=str)
)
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
        question=str,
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
        question=lambda subject: subject.partition(" ")[2],
        in_dataset=lambda subject, cited: subject.partition(" ")[0] in cited,
        original=lambda *_: "",
        caption=lambda _: "guideline",
    ),
)
GOLD_RULE = declare("gold rule", Kind(Scope.LOCAL, Holder.PROJECT, int, ("", 2), in_dataset=lambda *_: True))
