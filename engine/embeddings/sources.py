"""What training needs to know of a project, as plain values that can be sent to a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class MapNovel:
    id: int
    title: str
    author: str = ""
    # Whether its character tokens rest on proposed names that nobody has reviewed.
    proposed: bool = False
    # Its volumes' hashes, which tell whether offsets into it still hold.
    texts: str = ""


@dataclass(frozen=True)
class MapCharacter:
    # The same in every model, and shared by the appearances of a linked figure.
    key: str
    name: str
    novels: tuple[int, ...]
    gender: str = ""
    protagonist: bool = False
    aliases: tuple[str, ...] = ()
    # The project's own fields, of the character and of its novel, as `engine.characters.traits` names them.
    traits: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Source:
    novel: MapNovel
    # Gives the text, which travels and waits compressed.
    read: Callable[[], str]
    story: list[tuple[int, int]]
    cast: list[MapCharacter] = field(default_factory=list)
    # Rows of start, end, and the character's position in `cast`.
    mentions: ArrayLike = ()
    # Titles and starts, so that the headings can be left out.
    chapters: Sequence[tuple[str, int]] = ()
