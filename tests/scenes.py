"""Made-up novels whose paragraphs are each one passage, some of them on a death or a meal."""

import random

from tests.stories import add_text

_PLAIN = (
    "road house window morning letter river door field town coat bridge lane wall chair hat hill gate boat"
)
TYPICAL = {
    "plain": "paper shelf stair barn cart mill street corner roof yard box shoe",
    "death": "coffin funeral grave buried mourners burial tomb dead",
    "meal": "mutton supper pudding bread cheese plates beef soup",
}
SCENES = ["plain"] * 3 + ["meal"] + ["plain"] * 5 + ["death"]


def add_novels(project, count=4, **details):
    """The last paragraph of each is on a death."""
    chance, ids = random.Random(0), []

    def paragraph(scene):
        words = (
            chance.choices(_PLAIN.split(), k=6) + chance.choices(TYPICAL[scene].split()) for _ in range(12)
        )
        return " ".join(f"By the {' '.join(each)}." for each in words)

    for number in range(count):
        text = "\n\n".join(map(paragraph, SCENES))
        ids.append(add_text(project, text, f"scenes{number}.txt", **{"year": 1840 + 5 * number} | details))
    return ids


def scene_of(project, found):
    words = set(project.novels.text(found.novel)[found.start : found.end].replace(".", "").split())
    return next(scene for scene, typical in TYPICAL.items() if words.intersection(typical.split()))


def read_on(project, search, count, scene="death"):
    """Answer truly. Returns the passages offered."""
    offered = []
    while len(offered) < count and (found := search.next()):
        search.answer(found, scene_of(project, found) == scene)
        offered.append(found)
    return offered
