"""Name detection as a worker runs it, and its result as the cache holds it."""

from __future__ import annotations

import numpy as np

from engine.characters.model import Proposals, ProposedCharacter, Span
from engine.library.novel import Novel
from engine.library.novels import join_bodies
from store.cache import Cache, key_of

CACHE = "proposals"
_NONE = np.zeros(0, np.intp)
NO_PROPOSALS = Proposals([], _NONE, _NONE, _NONE, np.zeros(0, bool))
_COLUMNS = ("starts", "ends", "owners", "doubtful")


def proposals_key(novel: Novel) -> str:
    from engine.characters.detection import VERSION

    return key_of(VERSION, novel.story_key, novel.language)


def detect(work: tuple[list[bytes], list[Span], str]) -> Proposals:
    from engine.characters.detection import find_characters

    bodies, story, language = work
    return find_characters(join_bodies(bodies), story, language)


def keep(cache: Cache, novel: Novel, found: Proposals) -> None:
    info = {"texts": _texts(novel), "characters": [vars(character) for character in found.characters]}
    arrays = {column: getattr(found, column) for column in _COLUMNS}
    cache.put(CACHE, str(novel.id), proposals_key(novel), info, arrays)


def load(cache: Cache, novel: Novel) -> Proposals:
    """Proposals from before the story's bounds moved still serve. Those for other volumes do not."""
    stored = cache.get(CACHE, str(novel.id), None)
    if stored is None or stored[0]["texts"] != _texts(novel):
        return NO_PROPOSALS
    info, arrays = stored
    characters = [ProposedCharacter(**character) for character in info["characters"]]
    return Proposals(characters, *(arrays[column] for column in _COLUMNS))


def _texts(novel: Novel) -> list[str]:
    return [volume.hash for volume in novel.volumes]
