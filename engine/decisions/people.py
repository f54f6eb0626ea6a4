"""Who is labelling."""

from __future__ import annotations

import getpass
import platform
from typing import TYPE_CHECKING, Any

from engine.errors import Problem
from engine.manager import Manager, remembered
from engine.readers.files import readable
from store.annotators import Annotator
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

# Remembered per computer account, so that a colleague who opens a copy is asked for their own name.
_SEAT = f"seat {key_of(getpass.getuser(), platform.node())}"
INVITED = "invited"  # in a hand-out's state: the annotator whom it was made for
TOPICS = ("annotators", f"state:{_SEAT}", f"state:{INVITED}")


def checked_name(name: str) -> str:
    if not (tidied := _tidy(name)):
        raise Problem("An annotator's name cannot be empty. Give a name or initials.")
    return tidied


def _tidy(name: str) -> str:
    return " ".join(readable(name).split())


class People(Manager):
    def __init__(self, project: Project, name: str | None) -> None:
        super().__init__(project)
        self._given_name = name

    @remembered("annotators")
    def all(self) -> dict[int, Annotator]:
        return self.store.annotators.all()

    def find(self, name: str) -> Annotator | None:
        wanted = _tidy(name).casefold()
        return next(
            (person for person in self.all().values() if _tidy(person.name).casefold() == wanted), None
        )

    def named(self, name: str) -> Annotator:
        """The annotator of that name, added if new."""
        return self.find(checked_name(name)) or self.store.annotators.add(_tidy(name))

    @remembered(*TOPICS)
    def current(self) -> Annotator | None:
        """Who is labelling, or None before their first edit."""
        if self._given_name is not None:
            return self.find(self._given_name)
        return self.all().get(self._seat().get("annotator", 0))

    def _seat(self) -> dict[str, Any]:
        """A hand-out knows whom it was made for, until the first account to edit it takes that seat."""
        invited = self.store.state.get(INVITED)
        return self.store.state.get(_SEAT, {"annotator": invited, "introduced": True} if invited else {})

    def _take_seat(self, person: Annotator, introduced: bool) -> None:
        with self.store.db.transaction():
            self.store.state.set(_SEAT, {"annotator": person.id, "introduced": introduced})
            self.store.state.set(INVITED, None)

    def me(self) -> Annotator:
        """Who is labelling. Until they introduce themselves, they go by their account's name."""
        if person := self.current():
            if self._given_name is None and self.store.state.get(INVITED) == person.id:
                self._take_seat(person, introduced=True)
            return person
        if self._given_name is not None:
            return self.named(self._given_name)
        name = getpass.getuser()
        person = self.named(f"{name} {len(self.all()) + 1}" if self.find(name) else name)
        self._take_seat(person, introduced=False)
        return person

    def is_introduced(self) -> bool:
        return self._given_name is not None or self._seat().get("introduced", False)

    def introduce(self, name: str) -> Annotator:
        """From now on, this computer account labels under that name, whether known or new."""
        with self.store.db.transaction():
            unnamed = None if self.is_introduced() else self.current()
            if unnamed and name.strip() and not self.find(name):
                self.store.annotators.rename(unnamed.id, _tidy(name))
            person = self.named(name)
            self._take_seat(person, introduced=True)
        self._given_name = None
        return person
