"""Which emotion lexicon each language uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.endings.lexicon import LexiconSource, built_in, load, read_source
from engine.manager import Manager, remembered
from engine.readers.files import readable
from engine.text.language import checked_code, language
from engine.text.tokens import tokenise
from engine.wording import counted
from store.decisions import WHOLE_PROJECT

_HARDLY_ANY = 0.005
_SAMPLED_NOVELS, _SAMPLED_CHARACTERS = 10, 100_000


@dataclass(frozen=True)
class LexiconImport:
    words: int
    dimensions: tuple[str, ...]
    coverage: float | None  # the share of the novels' words that it knows; None without novels
    warning: str | None

    @property
    def summary(self) -> str:
        covers = "" if self.coverage is None else f" It knows {self.coverage:.1%} of the novels' words."
        return (
            f"Imported {counted(self.words, 'word')} in {counted(len(self.dimensions), 'dimension')}.{covers}"
        )


class Lexicons(Manager):
    @remembered("lexicon")
    def imported(self) -> dict[str, LexiconSource]:
        return {
            code: LexiconSource(
                chosen["name"], code, chosen["hash"], self.store.lexicons.body(chosen["hash"])
            )
            for (_, code), chosen in self.project.decisions.latest("lexicon").items()
            if chosen
        }

    def source(self, code: str) -> LexiconSource | None:
        return self.imported().get(code) or built_in(code)

    def add(self, paths: Sequence[str | Path], code: str) -> LexiconImport:
        """Import one lexicon, which may come in several files, and use it for that language."""
        code, files = checked_code(code), [Path(path) for path in paths]
        source = read_source(files, code)
        name = readable(source.name)
        with self.project.edit(f"Use the lexicon {name} for {language(code).name}"):
            self.store.lexicons.add(source.hash, source.body)
            self.project.decide("lexicon", [(WHOLE_PROJECT, code, {"name": name, "hash": source.hash})])
            for file in files:
                self.store.state.add_origin(file)
        coverage, warning = self.coverage(code), None
        if coverage is not None and coverage < _HARDLY_ANY:
            warning = (
                f"The lexicon knows hardly any words of the novels. Is it really for {language(code).name}?"
            )
        return LexiconImport(len(load(source).values), tuple(load(source).dimensions), coverage, warning)

    def use_built_in(self, code: str) -> None:
        with self.project.edit(f"Stop using the imported lexicon for {language(code).name}"):
            self.project.decide("lexicon", [(WHOLE_PROJECT, code, False)])

    def coverage(self, code: str) -> float | None:
        """The share of words that the language's lexicon knows, in a sample of its novels."""
        source = self.source(code)
        novels = [novel for novel in self.project.novels.included() if novel.language == code]
        if source is None or not novels:
            return None
        known = words = 0
        for novel in novels[:: len(novels) // _SAMPLED_NOVELS + 1]:
            start, end = novel.story[0]
            tokens = tokenise(self.project.novels.text(novel.id)[start:end][:_SAMPLED_CHARACTERS])
            known += int((load(source).rows(tokens.forms)[tokens.ids] >= 0).sum())
            words += len(tokens)
        return known / max(words, 1)
