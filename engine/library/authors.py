"""Authors: spellings of one name count as one person, unless the user says otherwise."""

from collections.abc import Iterable

from engine.errors import Problem
from engine.library.kinds import AUTHOR
from engine.manager import Manager
from engine.text.author_spellings import group_spellings
from store.decisions import WHOLE_PROJECT


class Authors(Manager):
    def names_for(self, spellings: set[str]) -> dict[str, str]:
        decided = {spelling: name for (_, spelling), name in self.project.decisions.latest(AUTHOR).items()}
        return group_spellings(spellings) | decided

    def spellings(self) -> dict[str, list[str]]:
        """Each author's name, and the spellings of it that the novels have."""
        found: dict[str, set[str]] = {}
        for novel in self.project.novels.all():
            if novel.author:
                found.setdefault(novel.author, set()).add(novel.author_spelling)
        return {name: sorted(found[name]) for name in sorted(found, key=str.casefold)}

    def assign(self, spellings: Iterable[str], name: str) -> None:
        """Count the spellings as this author. A known name merges them; a new one splits them off."""
        if not name.strip():
            raise Problem("An author's name cannot be empty. Give a name.")
        with self.project.edit(f"Count spellings as {name.strip()}"):
            self.project.decide(AUTHOR, [(WHOLE_PROJECT, spelling, name.strip()) for spelling in spellings])
