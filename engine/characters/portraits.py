"""`project.portraits`: what is said near a character or a group, against another or the rest."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from engine.characters.model import ALLUSION, Character, NovelCast, alias_key
from engine.characters.portrait import DEFAULT_WINDOW, NEITHER, KeyWord, Portrait, Sitting
from engine.characters.traits import own_traits, trait_name
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.library.novel import Novel
from engine.library.search import Hit, in_context
from engine.manager import Manager
from engine.text.language import language

_USUAL_NAMES = {
    ("gender", "female"): "women",
    ("gender", "male"): "men",
    ("protagonist", "yes"): "protagonists",
}


@dataclass(frozen=True)
class Who:
    """The characters who meet every condition given. Allusions count only if they are asked for."""

    names: Sequence[str] = ()  # any of these; an alias will do
    novels: Sequence[int] = ()  # without any: those of the other side, or else all
    # Of `gender`, `protagonist` (yes or no), `kind`, `figure`, `author`, `character:FIELD` and `novel:FIELD`.
    having: Mapping[str, str] = field(default_factory=dict)
    title: str = ""  # in place of the one that is made from the conditions

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", (self.names,) if isinstance(self.names, str) else tuple(self.names))

    @property
    def name(self) -> str:
        traits = (_USUAL_NAMES.get(each, f"{trait_name(each[0])}: {each[1]}") for each in self.having.items())
        return self.title or ", ".join([*self.names, *traits]) or "the others"

    def among(self, cast: NovelCast) -> list[int]:
        """Positions in the cast."""
        named = {_called(cast, name) for name in self.names}
        return [
            at
            for at, one in enumerate(cast.characters)
            if (at in named if self.names else one.kind != ALLUSION or "kind" in self.having)
            and self._fits(one, cast.novel)
        ]

    def _fits(self, one: Character, novel: Novel) -> bool:
        traits = own_traits(one.fields, novel) | {
            "gender": one.gender,
            "protagonist": "yes" if one.protagonist else "no",
            "kind": one.kind,
            "figure": one.figure,
            "author": novel.author,
        }
        return all(traits.get(name, "").casefold() == value.casefold() for name, value in self.having.items())


def _called(cast: NovelCast, name: str) -> int | None:
    """Whoever has that name, or else is most often called so."""
    if found := cast.named(name):
        return cast.positions[found.key]
    uses = {
        at: count
        for at, one in enumerate(cast.characters)
        for alias, count in one.aliases.items()
        if alias_key(alias) == alias_key(name)
    }
    return max(uses, key=uses.__getitem__, default=None)


THE_REST = Who()


class Portraits(Manager):
    def of(
        self,
        who: Who,
        against: Who = THE_REST,
        window: int = DEFAULT_WINDOW,
        lemmas: bool = False,
        pronouns: bool = False,
        progress: Progress = quietly,
    ) -> Portrait:
        """A character who fits both sides is on the first. Names are proposed first where need be.

        `lemmas` counts a word's inflected forms as one, and `pronouns` takes marked pronouns for names.
        """
        own = set(who.novels or against.novels or self.all_novels())
        scopes = own, set(against.novels) or own
        books = [self.project.novels.get(novel) for novel in sorted(own | scopes[1])]
        sitting = Sitting(_one_language(books), window, lemmas, len(books))
        self.project.cast.find([book.id for book in books], progress, renew=False)
        # The passages of a frequent word are those of the first novels read.
        random.Random(0).shuffle(books)
        for done, book in enumerate(books):
            progress(done, len(books), "Reading the words near the names")
            cast = self.project.cast.of(book.id)
            sides = np.full(len(cast.characters), NEITHER)
            for side, chosen in ((1, against), (0, who)):
                sides[chosen.among(cast) if book.id in scopes[side] else []] = side
            if (sides != NEITHER).any():
                mentions = cast.undisputed(include_proposed=True)
                mentions = mentions if pronouns else mentions.take(~cast.pronouns(mentions))
                sitting.add(cast, mentions, sides[mentions.owners])
        return sitting.portrait((who.name, against.name))

    def all_novels(self) -> list[int]:
        """Those that are not excluded, and of several editions the first."""
        return sorted({novel.work: novel.id for novel in reversed(self.project.novels.included())}.values())

    def passages(self, portrait: Portrait, word: KeyWord, side: int = 0) -> list[Hit]:
        hits, present = [], self.project.novels.by_id()
        for novel, places in groupby(portrait.places(word, side), lambda place: place[0]):
            if novel in present:
                text = self.project.novels.text(novel)
                hits += [in_context(novel, text, start, end) for _, start, end in places]
        return hits


def _one_language(books: list[Novel]) -> str:
    if not books:
        raise Problem("The project has no novels yet. Add some first.")
    if len(codes := sorted({book.language for book in books})) > 1:
        names = " and ".join(language(code).name for code in codes)
        raise Problem(f"These novels are in {names}, and a portrait takes one language. Choose other novels.")
    return codes[0]
