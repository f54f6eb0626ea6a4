"""Little made-up novels for questions of one's own: set at sea, on a farm or in a town."""

import random

from tests.stories import add_text

SETTINGS = {
    "sea": ["ship", "sail", "deck", "harbour", "anchor", "sailor", "mast", "voyage", "wave", "crew"],
    "farm": ["plough", "barn", "harvest", "cattle", "meadow", "wheat", "farmer", "hay", "sheep", "orchard"],
    "town": ["street", "cab", "shop", "pavement", "clerk", "office", "omnibus", "lodging", "bank", "theatre"],
}
_PLAIN = [
    "house",
    "window",
    "table",
    "morning",
    "letter",
    "door",
    "coat",
    "wall",
    "chair",
    "hat",
    "cup",
    "shoe",
]


def passage(chance, words, sentences=12):
    """With no fixed phrase, by which two novels would pass for editions of one."""
    return " ".join(
        " ".join(chance.sample([*chance.choices(words, k=2), *chance.choices(_PLAIN, k=12)], 14)) + "."
        for _ in range(sentences)
    )


def add_settings(project, count=30, places=SETTINGS, spell=str, **details):
    """Novel id to its setting. An author has two novels."""
    chance, found = random.Random(0), {}
    for number in range(count):
        setting = list(places)[number % len(places)]
        text = spell(passage(chance, places[setting], 30))
        author = chr(97 + number // 2) * 6
        found[add_text(project, text, f"{number}.txt", author=author, **details)] = setting
    return found


def share_right(project, question, truth):
    ids, found = project.codebook.get(question).ids, project.models.predictions(question)
    return sum(ids[found[novel].index(max(found[novel]))] == truth[novel] for novel in truth) / len(truth)
