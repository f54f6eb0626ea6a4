"""Gather a novel and its characters from the project."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.characters.model import OWN_FIELD, Character, own_fields
from engine.characters.roster import Roster
from engine.characters.traits import own_traits
from engine.embeddings.settings import MapSettings
from engine.embeddings.sources import MapCharacter, MapNovel, Source
from engine.library.novel import Novel
from engine.library.novels import join_bodies
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_FIGURE = "figure:"
# Facts about a character that change no token.
_DESCRIPTIVE = ("gender", "protagonist", "narrator", "note", "kind", "anchor")


def texts_key(novel: Novel) -> str:
    return key_of([volume.hash for volume in novel.volumes])


def source_of(project: Project, novel_id: int, settings: MapSettings) -> Source:
    """People's decisions count, and the proposals that are still open."""
    project.cast.of(novel_id)  # It is remembered, so the snapshot keeps no edit waiting for long.
    with project.snapshot():
        novel, cast = project.novels.get(novel_id), project.cast.of(novel_id)
        bodies, chapters = project.novels.bodies(novel_id), project.novels.chapters(novel_id)
    mentions = cast.mentions if settings.pronouns else cast.mentions.take(~cast.pronouns(cast.mentions))
    return Source(
        MapNovel(novel.id, novel.title, novel.author, bool(mentions.undecided.any()), texts_key(novel)),
        partial(join_bodies, bodies),
        novel.story,
        [_token(character, novel, settings) for character in cast.characters],
        np.column_stack([mentions.starts, mentions.ends, mentions.owners]),
        [(chapter.title, chapter.start) for chapter in chapters],
    )


def _token(character: Character, novel: Novel, settings: MapSettings) -> MapCharacter:
    figure = character.figure if settings.link_figures else ""
    key = _FIGURE + figure if figure else f"{novel.id}:{character.key}"
    name, aliases = figure or character.name, tuple(character.aliases)
    return MapCharacter(key, name, (novel.id,), character.gender, character.protagonist, aliases)


def mentions_key(project: Project, novels: list[Novel], link_figures: bool) -> str:
    """It differs when the characters' tokens may have changed, but not when they were only described."""
    rosters = project.cast.rosters()
    ignored = _DESCRIPTIVE if link_figures else (*_DESCRIPTIVE, "figure")

    def of(novel: Novel) -> object:
        facts = {
            f"{field}:{key}": value
            for key, own in rosters.get(novel.id, Roster([])).facts.items()
            for field, value in own.items()
            if field not in ignored and not field.startswith(OWN_FIELD)
        }
        return project.cast.revision(novel.id, facts=False), sorted(facts.items())

    return key_of({novel.id: of(novel) for novel in novels})


def described(project: Project, characters: dict[int, MapCharacter]) -> dict[int, MapCharacter]:
    """With the genders, protagonists and own fields that they and their novels have now. It reads no text."""
    novels, rosters, figures = project.novels.by_id(), project.cast.rosters(), project.cast.figures()

    def now(character: MapCharacter) -> MapCharacter:
        if character.key.startswith(_FIGURE):
            appearances = figures.get(character.key.removeprefix(_FIGURE), [])
        else:
            appearances = [(character.novels[0], character.key.partition(":")[2])]
        present = [
            (novels[novel], roster.facts.get(roster.follow(key), {}))
            for novel, key in appearances
            if novel in character.novels and novel in novels
            for roster in [rosters.get(novel, Roster([]))]
        ]
        if not present:
            return character
        first, *others = (own_traits(own_fields(facts), novel) for novel, facts in present)
        return replace(
            character,
            gender=next(
                (facts["gender"] or "" for _, facts in present if "gender" in facts), character.gender
            ),
            protagonist=any(facts.get("protagonist") for _, facts in present),
            traits={
                name: value for name, value in first.items() if all(value == one.get(name) for one in others)
            },
        )

    return {term: now(character) for term, character in characters.items()}
