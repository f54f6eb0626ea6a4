"""From a novel's text to its arc and features. Runs in workers, on plain inputs."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from engine.endings.default.method import DefaultMethod
from engine.endings.lexicon import LexiconSource, built_in, load
from engine.endings.method import method_for
from engine.endings.settings import MODELS, Settings
from engine.endings.story import Hints, Story
from engine.errors import Problem
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import Tokens, tokenise
from store.cache import key_of
from store.packing import Arrays

FEWEST_WORDS = 200
# Raise it when tokens, lemmas or the arc change, so that stored analyses are made again.
_VERSION = 2
UNAIDED = "unaided "
# Any edit of one novel asks for the keys of all.
_key_of = lru_cache(maxsize=50_000)(key_of)


@dataclass(frozen=True)
class Analysis:
    key: str
    reasons: dict[str, str]  # model to why it has no features
    arrays: (
        Arrays  # the arc, and each model's features under its name; after UNAIDED, those without the hints
    )
    by_word: Arrays = field(default_factory=dict)  # the default model's features, word by word; stored apart


@dataclass(frozen=True)
class Analyser:
    settings: Settings
    imported: dict[str, LexiconSource]

    def lexicon(self, code: str) -> LexiconSource | None:
        return self.imported.get(code) or built_in(code)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {}

    def key(self, story_key: Hashable, code: str, hints: Hints) -> str:
        if code not in self._keys:
            source = self.lexicon(code)
            methods = [method_for(model, self.settings, code).key for model in MODELS]
            self._keys[code] = key_of(_VERSION, code, source and source.hash, methods)
        return _key_of(self._keys[code], story_key, hints.protagonists, hints.ending)

    def story(self, text: str, ranges: list[tuple[int, int]], code: str, hints: Hints) -> Story:
        flowed = flow(text)
        return self.story_of(flowed, tokenise(flowed).within(ranges), code, hints)

    def story_of(self, flowed: str, tokens: Tokens, code: str, hints: Hints) -> Story:
        """Raises a Problem that says why, if no model can judge the story."""
        if len(tokens) < FEWEST_WORDS:
            raise Problem(f"The story is too short to judge: the model needs {FEWEST_WORDS} words.")
        if code in ("", "und"):
            raise Problem("The novel's language is not known. Set it in the novel's details.")
        if (source := self.lexicon(code)) is None:
            raise Problem(
                f"There is no emotion lexicon for the language “{code}”. Import one to get suggestions."
            )
        story = Story(flowed, tokens, language(code), load(source), hints)
        if not len(story.covered[0]):
            raise Problem("The lexicon knows none of the story's words. Check the novel's language.")
        return story

    def analyse(
        self, key: str, flowed: str, tokens: Tokens, code: str, hints: Hints, fingerprint: bytes | None = None
    ) -> Analysis:
        try:
            story = replace(self.story_of(flowed, tokens, code, hints), known_fingerprint=fingerprint)
        except Problem as problem:
            return Analysis(key, dict.fromkeys(MODELS, str(problem)), {})
        arrays, by_word, reasons = {"arc": story.arc()}, dict[str, np.ndarray](), {}
        readings = {"": story} | ({UNAIDED: replace(story, hints=Hints())} if hints != Hints() else {})
        for model, (prefix, read) in product(MODELS, readings.items()):
            method = method_for(model, self.settings, code)
            try:
                features, words = (
                    method.read(read) if isinstance(method, DefaultMethod) else (method.features(read), {})
                )
            except Problem as problem:
                reasons[model] = str(problem)
                continue
            arrays[prefix + model] = features.astype(np.float32)
            by_word |= {prefix + name: array for name, array in words.items()}
        return Analysis(key, reasons, arrays, by_word)
