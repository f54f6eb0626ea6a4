"""The choices of characters that the page's tabs offer."""

from engine.embeddings.model import WordMap

MAIN, EVERYBODY = "most", "all"
_MOST_NAMED = 30


def cast_choices(maps: list[WordMap]) -> dict[str | int, str]:
    choices: dict[str | int, str] = {
        MAIN: "Main characters",
        "protagonists": "Protagonists",
        EVERYBODY: "All characters",
    }
    return choices | {novel.id: novel.title for word_map in maps for novel in word_map.novels}


def chosen_cast(word_map: WordMap, which: str | int) -> list[int]:
    """The most often named first."""
    terms = [
        term
        for term, character in sorted(word_map.characters.items())
        if which in (MAIN, EVERYBODY, *character.novels)
        or (which == "protagonists" and character.protagonist)
    ]
    return terms[: _MOST_NAMED if which == MAIN else None]
