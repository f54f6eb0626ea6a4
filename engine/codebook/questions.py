"""A question of the codebook, and its answers.

Ids are made from the first name, so that colleagues who add the same question agree. They never change.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from engine.errors import Problem
from engine.readers.files import readable

ENDING = ""  # the id of the question that every project starts with
HAPPY, NOT_HAPPY, UNSURE = "happy", "not happy", "unsure"
AT_ENDING, AT_OPENING, WHOLE_NOVEL, PASSAGE = ABOUT = ("ending", "opening", "novel", "passage")

UNSURE_KEY = "U"
# Review keeps the other letters for itself.
ANSWER_KEYS = "123456789ACDFGHIJKLMNOPRVXYZ0"
MOST_ANSWERS, LONGEST_NAME = 20, 60
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")
_UNSURE_NAMES = (UNSURE, "cannot tell", "?")
_COLUMNS = ("label", "file", "title", "author", "year", "language", "annotator", "note")


def tidy(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", readable(text))).split())


def capitalised(name: str) -> str:
    """Unlike `str.capitalize`, it keeps the capitals of somebody's own spelling."""
    return name[:1].upper() + name[1:]


def id_of(name: str) -> str:
    return tidy(tidy(name).casefold())


@dataclass(frozen=True)
class Answer:
    id: str
    name: str
    key: str = ""
    words: tuple[str, ...] = ()  # typical of it
    counts_as: str = ""  # for the ending: HAPPY, NOT_HAPPY, or UNSURE for neither
    merged: tuple[str, ...] = ()  # the ids of former answers that now mean this one

    @classmethod
    def named(cls, name: str, words: Iterable[str] = (), counts_as: str = "") -> Answer:
        return cls(id_of(name), tidy(name), words=tuple(words), counts_as=counts_as)

    def in_words(self) -> str:
        counting = [f"counts as {self.counts_as}"] * (self.counts_as not in ("", self.name))
        details = [f"key {self.key}", *counting, *(f"with “{id}”" for id in self.merged)]
        return f"{self.name} ({', '.join(details)})"


@dataclass(frozen=True)
class Question:
    id: str
    name: str
    wording: str
    about: str
    answers: tuple[Answer, ...]  # UNSURE is never among them
    scale: bool = False  # the answers are in order, from low to high
    struck: tuple[str, ...] = ()  # words that its model must not lean on

    @property
    def ids(self) -> list[str]:
        return [answer.id for answer in self.answers]

    @property
    def names(self) -> list[str]:
        return [answer.name for answer in self.answers]

    @cached_property
    def _by_id(self) -> dict[str, Answer]:
        return {id: answer for answer in self.answers for id in (answer.id, *answer.merged)}

    def current(self, id: str) -> str:
        """The id of the answer that a stored id means now."""
        return self._by_id[id].id if id in self._by_id else id

    def name_of(self, id: str) -> str:
        """Also for UNSURE, and for an answer that only a colleague's codebook has."""
        return self._by_id[id].name if id in self._by_id else id

    def counts_as(self, id: str) -> str:
        """For the ending: HAPPY, NOT_HAPPY or UNSURE."""
        return self._by_id[id].counts_as if id in self._by_id else UNSURE

    def find(self, name: str) -> str | None:
        """The id of the answer that has or had that name, or UNSURE."""
        wanted = id_of(name)
        if wanted in self._by_id:
            return self._by_id[wanted].id
        named = (answer.id for answer in self.answers if id_of(answer.name) == wanted)
        return next(named, UNSURE if wanted in _UNSURE_NAMES else None)

    def id_of(self, name: str) -> str:
        if (found := self.find(name)) is None:
            raise Problem(f"“{name}” is no label of “{self.name}”. Use {self.choices()}.")
        return found

    def choices(self) -> str:
        return f"{', '.join(self.names)} or {UNSURE}"

    def definition(self) -> dict[str, Any]:
        """What is stored and handed out. Words are kept apart: they may sway a blind reader."""
        answers = [
            {"id": a.id, "name": a.name, "key": a.key, "counts_as": a.counts_as, "merged": list(a.merged)}
            for a in self.answers
        ]
        plain = {"name": self.name, "wording": self.wording, "about": self.about, "scale": self.scale}
        return plain | {"answers": answers}

    @classmethod
    def defined(cls, id: str, definition: dict[str, Any]) -> Question:
        answers = tuple(Answer(**one | {"merged": tuple(one["merged"])}) for one in definition["answers"])
        name, wording, about, scale = (definition[key] for key in ("name", "wording", "about", "scale"))
        return cls(id, name, wording, about, answers, scale)

    def in_words(self) -> str:
        """All of its `definition`, so that a colleague's change to any part can be seen."""
        about = "a passage" if self.about == PASSAGE else f"the {self.about}"
        answers = ", ".join(answer.in_words() for answer in self.answers)
        return f"{self.name}: {self.wording} Asked of {about}{', as a scale' * self.scale}: {answers}"


FIRST_QUESTION = Question(
    ENDING,
    "ending",
    "Is the ending happy?",
    AT_ENDING,
    (Answer(HAPPY, HAPPY, "H", counts_as=HAPPY), Answer(NOT_HAPPY, NOT_HAPPY, "N", counts_as=NOT_HAPPY)),
)


def completed(question: Question) -> Question:
    """Tidied, checked, and with a key for each answer."""
    name = _checked_name(question.name, "A question")
    if id_of(name) in _COLUMNS:
        raise Problem(f"“{name}” heads another column in tables of novels. Give the question another name.")
    if question.about not in ABOUT:
        raise Problem(f"A question cannot be about “{question.about}”. Choose one of: {', '.join(ABOUT)}.")
    if question.id == ENDING and (name, question.about) != (FIRST_QUESTION.name, AT_ENDING):
        raise Problem("The first question keeps its name, and is about the ending. Add another question.")
    if not 2 <= len(question.answers) <= MOST_ANSWERS:
        raise Problem(f"“{name}” needs between 2 and {MOST_ANSWERS} answers, not {len(question.answers)}.")
    if question.about == PASSAGE and len(question.answers) != 2:
        raise Problem("A passage has a tag or lacks it. Give two answers, with yes first.")
    answers = [_completed_answer(answer, question.id == ENDING) for answer in question.answers]
    meaning: dict[str, int] = {}
    for place, answer in enumerate(answers):
        for spelling in (answer.id, id_of(answer.name), *answer.merged):
            if meaning.setdefault(spelling, place) != place:
                raise Problem(f"“{spelling}” is or was the name of another answer. Choose another name.")
    if question.id == ENDING and not {HAPPY, NOT_HAPPY} <= {answer.counts_as for answer in answers}:
        raise Problem("One answer must count as happy, and one as not happy.")
    wording = tidy(question.wording) or f"{capitalised(name)}?"
    return replace(question, name=name, wording=wording, answers=_with_keys(answers, question.scale))


def _checked_name(name: str, what: str) -> str:
    if not 0 < len(tidy(name)) <= LONGEST_NAME:
        raise Problem(f"{what} needs a name of 1 to {LONGEST_NAME} characters.")
    return tidy(name)


def _completed_answer(answer: Answer, is_ending: bool) -> Answer:
    name = _checked_name(answer.name, "An answer")
    if id_of(name) in _UNSURE_NAMES:
        raise Problem(f"“{name}” is always offered, apart from the answers. Leave it out.")
    counts_as = (answer.counts_as or UNSURE) if is_ending else ""
    if counts_as not in ("", HAPPY, NOT_HAPPY, UNSURE):
        raise Problem(f"“{name}” can count as happy, as not happy, or as neither.")
    return replace(answer, name=name, key=answer.key.strip().upper(), counts_as=counts_as)


def _with_keys(answers: list[Answer], scale: bool) -> tuple[Answer, ...]:
    """Answers without a key get their initials if all of those are free, or else their numbers."""
    free = list(ANSWER_KEYS)
    for answer in answers:
        if answer.key in free:
            free.remove(answer.key)
        elif answer.key:
            raise Problem(f"The key {answer.key} is taken. Choose one of {''.join(free)}.")
    initials = [answer.name[0].upper() for answer in answers if not answer.key]
    by_initial = len({*initials} & {*free}) == len(initials) and (not scale or "".join(initials).isdigit())
    keyed = []
    for number, answer in enumerate(answers, 1):
        wanted = answer.name[0].upper() if by_initial else str(number)
        keyed.append(replace(answer, key=answer.key or (wanted if wanted in free else free[0])))
        free = [key for key in free if key != keyed[-1].key]
    return tuple(keyed)
