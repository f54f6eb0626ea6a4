"""What a language's resources offer the cast: name detection, and the word lists in `cast.toml`."""

from functools import cache

from engine.resources import RESOURCES, by_language


@cache
def can_find(language: str) -> bool:
    return language.isalpha() and (RESOURCES / language / "names.toml").exists()


@cache
def listed(name: str, language: str) -> frozenset[str]:
    entries = by_language("cast.toml").get(language, {}).get(name, "").split(",")
    return frozenset(filter(None, map(str.strip, entries)))


def is_pronoun(alias: str, language: str) -> bool:
    return alias.casefold() in listed("pronouns", language)


def opens_description(word: str, language: str) -> bool:
    """As in `the old man` and `my father`."""
    return is_pronoun(word, language) or word.casefold() in listed("articles", language)


def in_any_language(section: str, meaning: str) -> list[str]:
    lists = [file[section][meaning] for file in by_language("cast.toml").values() if meaning in file[section]]
    return [word.strip() for words in lists for word in words.split(",")]
