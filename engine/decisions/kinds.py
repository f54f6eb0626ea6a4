"""A kind of decision is declared once, for merging, JSON Lines, Replace and hand-outs to read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.decisions.editions import Editions
    from store.texts import Text


class Scope(Enum):
    PERSONAL = auto()  # each annotator has a value of their own
    SHARED = auto()  # the project has one value, and a colleague's change to it is offered
    LOCAL = auto()  # like SHARED, but it never leaves the file


class Holder(Enum):
    """Which source text a decision is stored with."""

    PROJECT = auto()  # none
    FIRST_VOLUME = auto()
    LAST_VOLUME = auto()
    ITS_VOLUME = auto()


class Wording(Enum):
    """What its strings may give away, and so how an export without names or texts cleans them."""

    NONE = auto()
    DETAIL = auto()  # a short field
    PROSE = auto()
    NAMES = auto()  # of characters
    NOTE = auto()  # private: all of it is withheld


Move = Callable[[str, Any, "Editions"], list[tuple[str, Any]]]  # the value is None for a withdrawal


def _never(subject: str) -> bool:
    return False


def always(subject: str) -> bool:
    return True


@dataclass(frozen=True)
class Kind:
    scope: Scope
    holder: Holder
    value: Any  # its type, which every stored value is checked against
    example: tuple[str, Any]  # a subject and a value; the tests take every kind through everything with it
    reported_as: str = ""  # what a merge's report counts it as; nothing if empty
    move: Move | None = None  # gives its subjects and values in another edition, if it holds offsets
    handed_out: Callable[[str], bool] = _never  # by subject: must a colleague have it in order to work?
    is_suggestion: bool = False  # a model made it: it is handed out unless the work is to be blind
    hidden_while_blind: bool = False  # other people's, until one has answered
    wording: Wording = Wording.NONE
    private: tuple[str, ...] = ()  # the keys of its value that are notes
    prose: tuple[str, ...] = ()  # those that are cleaned like Wording.PROSE
    question: Callable[[str], str] | None = None  # by subject: the id of the question that it belongs to
    is_itemised: bool = False  # the report counts the new, the changed and the withdrawn apart
    # By subject and the strings that a novel cites: does it go into that novel's line of a dataset?
    in_dataset: Callable[[str, set[str]], bool] | None = None  # by default, unless it is local
    # For a shared kind. If an `original` holds before anybody decides, even a first value is offered.
    original: Callable[[Text | None, str], Any] | None = None
    caption: Callable[[str], str] = str  # a subject in words
    in_words: Callable[[Any], str] = str  # two values that read alike do not disagree
    passages: Callable[[Any], list[tuple[int, int]]] = lambda _: []  # to show with a value that is offered
    is_joint: bool = False  # what one edit decided on several texts is accepted together


KINDS: dict[str, Kind] = {}


def declared(name: str) -> Kind:
    if name not in KINDS:
        raise ValueError(f"No kind of decision is declared as “{name}”")
    return KINDS[name]


def declare(name: str, kind: Kind) -> str:
    """Returns the name, which is also the stamp that changes with decisions of that kind."""
    if KINDS.setdefault(name, kind) is not kind:
        raise ValueError(f"The kind “{name}” is declared twice")
    return name
