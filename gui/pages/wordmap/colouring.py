"""Sort the points of one or two maps into the groups of a legend."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.characters.traits import trait_name
from engine.embeddings.classes import CHARACTER, main_classes
from engine.embeddings.model import WordMap
from engine.text.tagging import tag_names
from gui import theme

_COLOURINGS = {
    "class": "Part of speech",
    "author": "Author",
    "novel": "Novel",
    "gender": "Gender",
    "protagonist": "Protagonist",
}
# Once the colours run out, they come round again with another shape.
_SHAPES = ["o", "t1", "s", "d", "t", "p", "star", "+"]
_CHARACTER_COLOUR = "#d55e00"
_CHARACTERS, _OTHER, _SHARED, _WORDS, _UNKNOWN = "Characters", "Other words", "Shared", "Words", "Unknown"


@dataclass(frozen=True)
class Group:
    name: str
    colour: str
    shape: str = "o"
    # Drawn faintly, behind the others.
    background: bool = False


@dataclass(frozen=True, eq=False)
class Colouring:
    groups: list[Group]
    # For each map, each term's position in `groups`.
    members: list[NDArray[np.intp]]


def colourings(maps: list[WordMap]) -> dict[str, str]:
    own = sorted({trait for word_map in maps for trait in word_map.traits})
    return _COLOURINGS | {trait: capitalised(trait_name(trait)) for trait in own}


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def colour(maps: list[WordMap], by: str, own_shapes: bool = False) -> Colouring:
    """A group has the same look on all the maps. With `own_shapes` it can be told apart in grey too."""
    names = _by_class(maps) if by == "class" else [_by_detail(word_map, by) for word_map in maps]
    sizes = Counter(chain(*names))
    background = [name for name in (_OTHER, _SHARED, _WORDS) if name in sizes]
    ordered = [name for name, _ in sizes.most_common()] if by == "class" else sorted(sizes, key=str.casefold)
    palette = [each for each in theme.CATEGORIES if by != "class" or each != _CHARACTER_COLOUR]
    groups = [Group(_CHARACTERS, _CHARACTER_COLOUR)] if _CHARACTERS in sizes else []
    for at, name in enumerate(name for name in ordered if name not in (*background, _CHARACTERS, _UNKNOWN)):
        turn, place = divmod(at, len(palette))
        groups.append(Group(name, palette[place], _SHAPES[(turn + place * own_shapes) % len(_SHAPES)]))
    groups += [Group(_UNKNOWN, theme.colours().muted, "x")] if _UNKNOWN in sizes else []
    groups += [Group(name, theme.colours().muted, background=True) for name in background]
    positions = {group.name: at for at, group in enumerate(groups)}
    return Colouring(groups, [np.array([positions[name] for name in of_map]) for of_map in names])


def class_name(word_map: WordMap, tag: str) -> str:
    return capitalised(tag_names(word_map.language).get(tag, "word"))


def _by_class(maps: list[WordMap]) -> list[list[str]]:
    main = main_classes([*chain(*(each.classes for each in maps))])
    names = [{tag: class_name(each, tag) for tag in main} | {CHARACTER: _CHARACTERS} for each in maps]
    return [[known.get(tag, _OTHER) for tag in each.classes] for each, known in zip(maps, names, strict=True)]


def _by_detail(word_map: WordMap, by: str) -> list[str]:
    if by in ("author", "novel"):
        titles = [novel.title for novel in word_map.novels]
        authors = [author or _UNKNOWN for author in word_map.authors]
        owners, typical = (
            (titles, word_map.typical_novels) if by == "novel" else (authors, word_map.typical_authors)
        )
        terms = [owners[at] if at >= 0 else _SHARED for at in typical.tolist()]
        for term in word_map.characters:
            homes = {novel.title if by == "novel" else novel.author for novel in word_map.novels_of(term)}
            terms[term] = (homes.pop() or _UNKNOWN) if len(homes) == 1 else _SHARED
        return terms
    terms = [_WORDS] * len(word_map)
    for term, character in word_map.characters.items():
        role = "Protagonists" if character.protagonist else "Other characters"
        details = character.traits | {"protagonist": role, "gender": character.gender}
        terms[term] = capitalised(details.get(by, "")) or _UNKNOWN
    return terms
