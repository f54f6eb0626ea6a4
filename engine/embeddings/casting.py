"""Gather a novel and its characters' mentions from the project."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.characters.model import Character
from engine.embeddings.settings import MapSettings
from engine.embeddings.sources import MapCharacter, MapNovel, Source
from engine.library.novel import Novel
from engine.library.novels import join_bodies
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project


def texts_key(novel: Novel) -> str:
    return key_of([volume.hash for volume in novel.volumes])


def source_of(project: Project, novel_id: int, settings: MapSettings) -> Source:
    """People's decisions count, and the proposals that are still open."""
    project.cast.of(novel_id)  # It is remembered, so the snapshot keeps no edit waiting for long.
    with project.snapshot():
        novel, cast = project.novels.get(novel_id), project.cast.of(novel_id)
        bodies = project.novels.bodies(novel_id)
    mentions = cast.mentions if settings.pronouns else cast.mentions.take(~cast.pronouns(cast.mentions))
    return Source(
        MapNovel(novel.id, novel.title, novel.author, bool(mentions.undecided.any()), texts_key(novel)),
        partial(join_bodies, bodies),
        novel.story,
        [_token(character, novel, settings) for character in cast.characters],
        np.column_stack([mentions.starts, mentions.ends, mentions.owners]),
    )


def _token(character: Character, novel: Novel, settings: MapSettings) -> MapCharacter:
    figure = character.figure if settings.link_figures else ""
    key = f"figure:{figure}" if figure else f"{novel.id}:{character.key}"
    name, aliases = figure or character.name, tuple(character.aliases)
    return MapCharacter(key, name, (novel.id,), character.gender, character.protagonist, aliases)
