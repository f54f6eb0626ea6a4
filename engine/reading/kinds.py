"""What a language model made of a novel. It is stored like a decision, so that it travels like one."""

from typing import Annotated, TypedDict

from msgspec import Meta

from engine.decisions.kinds import Holder, Kind, Scope, declare
from engine.learning.method import JUDGED

LEAST_SCORE = -100
_Offset = Annotated[int, Meta(ge=0, le=2**31 - 1)]
_Scores = Annotated[list[Annotated[float, Meta(ge=LEAST_SCORE, le=0)]], Meta(min_length=2)]


class Stored(TypedDict):
    model: str
    revision: str
    key: str  # of the story and the prompt. With any other, the reading no longer counts
    # In the order of reading: start, end, and the logarithm of each answer's probability after it.
    passages: Annotated[list[tuple[_Offset, _Offset, _Scores]], Meta(min_length=1)]


# The subject is a question's id.
READING = declare(
    JUDGED,
    Kind(
        Scope.PERSONAL,
        Holder.LAST_VOLUME,
        Stored,
        (
            "",
            {"model": "a/b", "revision": "31b70e2", "key": "5f0c2a", "passages": [[200, 400, [-0.5, -1.5]]]},
        ),
        is_suggestion=True,
        question=str,
    ),
)
