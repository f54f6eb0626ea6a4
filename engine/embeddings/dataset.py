"""Which novels a map is trained on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.errors import Problem
from engine.text.language import language
from engine.text.table_words import plain
from engine.wording import counted

if TYPE_CHECKING:
    from engine.library.novel import Novel


@dataclass(frozen=True)
class Dataset:
    """The novels that meet every condition given. Without `novels`, excluded novels are left out, and of
    several editions only the first counts."""

    author: str = ""
    first_year: int | None = None
    last_year: int | None = None
    language: str = ""
    novels: tuple[int, ...] = ()

    def among(self, novels: list[Novel]) -> list[Novel]:
        if self.novels:
            selected = set(self.novels)
            return [novel for novel in self._fitting(novels) if novel.id in selected]
        editions: dict[int, Novel] = {}
        for novel in self._fitting(novels):
            if novel.exclusion is None:
                editions.setdefault(novel.work, novel)
        return list(editions.values())

    def require(self, novels: list[Novel]) -> list[Novel]:
        """The same, if they can be trained on."""
        chosen = self.among(novels)
        if not novels:
            raise Problem("The project has no novels yet. Add some first.")
        if not chosen:
            raise Problem("No novel fits this choice. Choose another author, period or language.")
        if len(codes := sorted({novel.language for novel in chosen})) > 1:
            names = " and ".join(f"{language(code).name} ({code})" for code in codes)
            raise Problem(f"These novels are in {names}, and a map takes one language. Choose a language.")
        return chosen

    def name(self, chosen: list[Novel]) -> str:
        """What a scholar would call it: `Austen`, `1840–1870`, `Emma` or `12 novels`."""
        authors = {novel.author for novel in chosen}
        who = chosen[0].author.partition(",")[0] if len(authors) == 1 else self.author
        period = f"{self.first_year or ''}–{self.last_year or ''}".removeprefix("–" * (not self.last_year))
        if len(chosen) == 1:
            return chosen[0].title
        if self.novels or not (who or period):
            return f"{who} {counted(len(chosen), 'novel')}".strip()
        return f"{who} {period}".strip()

    def _fitting(self, novels: list[Novel]) -> list[Novel]:
        named = [novel for novel in novels if self.author and novel.author == self.author]
        wanted = plain(self.author).split()
        return [
            novel
            for novel in named or novels
            if all(word in plain(f"{novel.author} {novel.author_spelling}") for word in wanted)
            and self.language in ("", novel.language)
            and (self.first_year is None or (novel.year is not None and novel.year >= self.first_year))
            and (self.last_year is None or (novel.year is not None and novel.year <= self.last_year))
        ]
