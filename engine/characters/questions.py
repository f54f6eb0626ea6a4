"""The questions of the keyboard review, those first whose answer should mend the most mentions.

`Reviewer(text, language)` is made once for a novel. Its `questions(cast, confirmed, answered)` is a pure
function of the cast as it stands, so call it again after every answer. There are four kinds:

- same: "Are Lizzy and Elizabeth one person?" Yes merges the question's character into the choice's.
- who: "Who is “Miss Bennet” here?" A choice gives the question's mentions to a character.
- person: "Is Longbourn a person?" It confirms or rejects all the character's open mentions.
- confirm: "Do these all name Emma?", for a character about whom there is no particular doubt.

Characters and mentions are indices into the cast given. A key depends on neither those nor on the
characters' names, so that it stays the same while the cast changes.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.likely_errors import Doubts, Reading
from engine.characters.proposals import Proposals

MOST_PASSAGES = 5
# The chance of a fault that nothing points to.
_UNSUSPECTED = 0.002


@dataclass(frozen=True)
class Choice:
    """What an answer does to the question's mentions.

    confirm: they are right as they are. give: they are `character`'s, or a new character's if that is None.
    merge: the question's character is `character`. reject: they name nobody. keep: nothing changes.
    """

    caption: str
    effect: Literal["confirm", "give", "merge", "reject", "keep"]
    character: int | None = None


@dataclass(frozen=True, eq=False)
class Question:
    """`mentions` are those at stake, all `character`'s. `passages` are the mentions to show, theirs first."""

    key: str
    kind: Literal["same", "who", "person", "confirm"]
    text: str
    character: int
    mentions: NDArray[np.intp]
    passages: list[int]
    choices: list[Choice]
    expected_gain: float


class Reviewer:
    def __init__(self, text: str, language: str) -> None:
        self._reading = Reading(text, language)

    def questions(
        self, cast: Proposals, confirmed: NDArray[np.bool_], answered: Collection[str], most: int = 10
    ) -> list[Question]:
        """The next questions, best first. A language without names data gets the last two kinds."""
        doubts = Doubts(self._reading, cast, confirmed)
        asked = [*_same(doubts, answered), *_who(doubts, answered), *_person(doubts)]
        waiting = [question for question in asked if question.key not in answered]
        waiting.sort(key=lambda question: -question.expected_gain)
        return [_illustrated(question, doubts) for question in waiting[:most]]


def _same(doubts: Doubts, answered: Collection[str]) -> Iterator[Question]:
    names = [character.name for character in doubts.cast.characters]
    for character, twins in doubts.twins().items():
        prefix = f"same {doubts.anchors[character]} "
        denied = {anchor for key in answered if key.startswith(prefix) for anchor in key.split()[2:]}
        twins = [twin for twin in twins if str(doubts.anchors[twin.character]) not in denied][:3]
        others = [twin.character for twin in twins if twin.gain >= twins[0].gain / 10]
        if not others:
            continue
        if len(others) == 1:
            text = f"Are {names[character]} and {names[others[0]]} one person?"
            choices = [Choice("Yes", "merge", others[0]), Choice("No", "keep")]
        else:
            *firsts, last = (names[other] for other in others)
            text = f"Is {names[character]} the same person as {', '.join(firsts)} or {last}?"
            choices = [*(Choice(names[other], "merge", other) for other in others), Choice("No", "keep")]
        key = prefix + " ".join(str(doubts.anchors[other]) for other in others)
        # Each no makes it likelier that this is simply somebody else.
        gain = sum(twin.gain for twin in twins) / (1 + len(denied))
        yield Question(key, "same", text, character, doubts.mentions[character], [], choices, gain)


def _who(doubts: Doubts, answered: Collection[str]) -> Iterator[Question]:
    cast = doubts.cast
    settled = {key.split()[1] for key in answered if key.startswith("same ")}
    for doubt in doubts.aliases():
        owner, first, last = int(cast.owners[doubt.mentions[0]]), doubt.mentions[0], doubt.mentions[-1]
        if str(cast.starts[first]) in settled and not cast.doubtful[doubt.mentions].all():
            continue
        choices = [
            Choice(cast.characters[owner].name, "confirm", owner),
            *(Choice(cast.characters[rival].name, "give", rival) for rival in doubt.rivals),
            Choice("Somebody else", "give"),
            Choice("Not a person", "reject"),
        ]
        key, text = f"who {cast.starts[first]} {cast.starts[last]}", f"Who is “{doubt.spelling}” here?"
        yield Question(key, "who", text, owner, doubt.mentions, [], choices, doubt.gain)


def _person(doubts: Doubts) -> Iterator[Question]:
    for character, mentions in enumerate(doubts.mentions):
        undecided = mentions[~doubts.confirmed[mentions]]
        if not len(undecided):
            continue
        name, key = doubts.cast.characters[character].name, f"person {doubts.anchors[character]}"
        yes = Choice("Yes", "confirm", character)
        if len(undecided) == len(mentions) and doubts.cast.doubtful[mentions].all():
            text, gain = f"Is {name} a person?", 0.3 * len(mentions)
            yield Question(key, "person", text, character, undecided, [], [yes, Choice("No", "reject")], gain)
        else:
            text, gain = f"Do these all name {name}?", _UNSUSPECTED * len(undecided)
            choices = [yes, Choice("Not a person", "reject")]
            yield Question(key, "confirm", text, character, undecided, [], choices, gain)


def _illustrated(question: Question, doubts: Doubts) -> Question:
    """With passages of the mentions at stake, and one each of the first two characters on offer."""
    offered = [choice.character for choice in question.choices if choice.character is not None]
    elsewhere = [np.setdiff1d(doubts.mentions[character], question.mentions) for character in offered]
    compared = [doubts.telling(mentions, 1)[0] for mentions in elsewhere if len(mentions)][:2]
    if question.kind in ("person", "confirm"):
        compared = []
    return replace(
        question, passages=doubts.telling(question.mentions, MOST_PASSAGES - len(compared)) + compared
    )
