"""What characters can be grouped by: their own details, and those of their novel."""

from __future__ import annotations

from collections.abc import Mapping

from engine.library.novel import Novel

# Before its name, these mark a field of the project's own.
OF_CHARACTER, OF_NOVEL = "character:", "novel:"
_NO_GROUPS = ("source", "licence")


def own_traits(fields: Mapping[str, str], novel: Novel) -> dict[str, str]:
    """A character's own fields with those of the novel, each under a name that says whose it is."""
    return {OF_CHARACTER + name: value for name, value in fields.items()} | novel_traits(novel)


def novel_traits(novel: Novel) -> dict[str, str]:
    return {
        OF_NOVEL + name: value for name, value in novel.fields.items() if value and name not in _NO_GROUPS
    }


def trait_name(trait: str) -> str:
    """`fate` for `character:fate`, and `the novel's genre` for `novel:genre`."""
    if trait == f"{OF_NOVEL}gender":
        return "the author's gender"
    return f"the novel's {trait[len(OF_NOVEL) :]}" if trait.startswith(OF_NOVEL) else trait.split(":")[-1]
