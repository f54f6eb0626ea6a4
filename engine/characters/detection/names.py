"""Take a written name apart into its title and its words."""

import re
from functools import lru_cache
from typing import NamedTuple

from engine.characters.detection.lexicon import FEMALE, MALE, Lexicon, Title
from engine.text.tokens import lower_case

_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*")


class Name(NamedTuple):
    """`words` are in lower case, with initials but without particles. An estate is `of york`."""

    title: Title | None
    words: tuple[str, ...]
    is_family: bool = False

    @property
    def kind(self) -> str:
        return self.title.kind if self.title else ""

    @property
    def is_exalted(self) -> bool:
        return self.kind in ("knight", "noble")

    @property
    def title_word(self) -> str:
        return self.title.word if self.title else ""


def parse_name(spelling: str, lexicon: Lexicon) -> Name:
    words = _WORD.findall(lower_case(spelling))
    if len(words) > 1 and words[0] in lexicon.articles:
        del words[0]
    titles: list[Title] = []
    while words and (title := lexicon.title(words[0])):
        if len(words) == 1 and titles and titles[-1].is_address and words[0] in lexicon.title_surnames:
            break
        titles.append(title)
        del words[0]
    if len(words) > 1 and words[0] in lexicon.estate_particles:
        words = [" ".join(words)]
    own = [word for word in words[:-1] if word not in lexicon.particles or word in lexicon.given_names]
    return Name(_main_title(titles), (*own, *words[-1:]))


def _main_title(titles: list[Title]) -> Title | None:
    """`Herr Graf` is a Graf and `Frau Gräfin` a Gräfin, but `Frau Doktor` is a doctor's wife."""
    if not titles:
        return None
    fitting = [title for title in titles if title.gender == titles[0].gender]
    return fitting[-1] if titles[0].gender else titles[-1]


def is_wifes_name(name: Name, lexicon: Lexicon) -> bool:
    """Whether a woman goes by her husband's given name, as `Mrs. John Dashwood` does."""
    return (
        name.title is not None
        and name.title.gender == FEMALE
        and name.kind in ("married", "noble")
        and len(name.words) > 1
        and lexicon.given_names.get(name.words[0]) == MALE
    )


@lru_cache(20_000)
def likeness(one: str, other: str, lexicon: Lexicon) -> float:
    """From 0 to 1: how strongly the spelling suggests that two given names are one person's."""
    if one == other or lexicon.is_nickname(one, other):
        return 1.0
    if lexicon.respelt(one) == lexicon.respelt(other):
        return 0.9
    short, long = sorted((one, other), key=len)
    for pet, formal in ((short, long), (long, short)):
        stems = [pet.removesuffix(ending) for ending in lexicon.diminutives if pet.endswith(ending)]
        if any(len(stem) > 2 and formal.startswith(stem) for stem in stems):
            return 0.9
    if len(short) < 2 or (short in lexicon.given_names and long in lexicon.given_names):
        return 0.0
    if any(long in (short + ending, short + short[-1] + ending) for ending in lexicon.pet_endings):
        return 0.8
    for pet, formal in ((short, long), (long, short)):
        for stem in {pet, *(pet.removesuffix(ending) for ending in lexicon.pet_endings)}:
            root = stem[:-1] if stem[-2:-1] == stem[-1:] else stem
            if len(root) >= 3 and (formal.startswith(root) or formal.endswith(pet)):
                return 0.6
    return 0.0
