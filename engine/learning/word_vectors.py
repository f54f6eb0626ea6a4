"""`project.vectors`: each language's word vectors, shipped or else trained on the project's own novels."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.codebook.questions import Question
from engine.errors import StorageProblem
from engine.jobs import Progress, in_parallel, quietly
from engine.learning.vectors import Corpus, Vectors, is_shipped, shipped
from engine.library import novels
from engine.manager import Manager, remembered
from engine.text.language import is_known
from engine.text.tokens import Tokens, tokenise
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_CACHE = "vectors"
TOPICS = (f"cache:{_CACHE}", *novels.TOPICS)
FEWEST_WORDS = 2000
# Training reads this many words, all rounds together, which takes about a minute.
_READ, _MOST_WORDS, _MOST_EPOCHS = 20_000_000, 4_000_000, 30
_MOST_NOVELS = 400

Story = tuple[list[bytes], list[tuple[int, int]]]


class Advice(NamedTuple):
    """On one answer's typical words."""

    related: list[str]
    unknown: list[str]


def _train(work: tuple[str, list[Story], float]) -> bytes:
    code, stories, share = work

    def sample(story: Story) -> Tokens:
        tokens = tokenise(novels.join_bodies(story[0])).within(story[1])
        # Pages from all over the story, and the last among them.
        pages = np.arange(len(tokens))[::-1] // 500
        return tokens.take(pages * share % 1 < share)

    corpus = Corpus(code, map(sample, stories))
    if len(corpus.vocabulary) < 2:
        return b""
    return corpus.packed(corpus.fit(min(_MOST_EPOCHS, max(1, _READ // corpus.counts.total()))))


class WordVectors(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._own: dict[str, tuple[str, Vectors | None]] = {}

    @remembered(*novels.TOPICS)
    def _wanted(self) -> dict[str, str]:
        """By language without shipped vectors: a key that changes each time its novels' words double."""
        words: Counter[str] = Counter()
        for novel in self.project.novels.included():
            words[novel.language] += novel.words
        return {
            code: key_of(code, min(count, 4 * _MOST_WORDS).bit_length())
            for code, count in words.items()
            if is_known(code) and count >= FEWEST_WORDS and not is_shipped(code)
        }

    def can_have(self, code: str) -> bool:
        return is_shipped(code) or code in self._wanted()

    def key(self, code: str) -> str | None:
        """It differs whenever the language's vectors do. None until they are there."""
        vectors = self.of(code)
        return vectors.key if vectors else None

    def of(self, code: str) -> Vectors | None:
        """None until `complete` has trained them, and for a language with too few words."""
        if is_shipped(code):
            return shipped(code)
        self._load(code)
        key, vectors = self._own.get(code, ("", None))
        return vectors if key == self._wanted().get(code) else None

    def _load(self, code: str) -> bool:
        key = self._wanted().get(code)
        if (
            key
            and self._own.get(code, ("",))[0] != key
            and (stored := self.store.cache.get(_CACHE, code, key))
        ):
            self._take(code, key, stored[1]["packed"].tobytes())
        return self._own.get(code, ("",))[0] == key

    def _take(self, code: str, key: str, packed: bytes) -> None:
        self._own[code] = key, Vectors(packed) if packed else None

    def missing(self) -> list[str]:
        """The languages that `complete` would train."""
        return [code for code in self._wanted() if not self._load(code)]

    def complete(self, progress: Progress = quietly) -> None:
        with self.project.snapshot():
            missing, keys = self.missing(), self._wanted()
        work = map(self._work, missing)
        for code, packed in zip(
            missing, in_parallel(_train, work, len(missing), progress, "Learning the words"), strict=True
        ):
            self._take(code, keys[code], packed)
            # A read-only project can still be evaluated and exported.
            with suppress(StorageProblem):
                self.store.cache.put(
                    _CACHE, code, keys[code], None, {"packed": np.frombuffer(packed, np.uint8)}
                )

    def advice(self, question: Question, code: str, progress: Progress = quietly) -> dict[str, Advice]:
        """By answer. No word is offered that the question has already."""
        if code in self.missing():
            self.complete(progress)
        if (vectors := self.of(code)) is None:
            return {}
        typical = [word for answer in question.answers for word in answer.words]
        native = vectors.native(typical)
        return {
            answer.id: Advice(
                vectors.related(
                    [word for word in answer.words if word in native], but=[*question.struck, *typical]
                ),
                [word for word in answer.words if word not in native],
            )
            for answer in question.answers
        }

    def _work(self, code: str) -> tuple[str, list[Story], float]:
        with self.project.snapshot():
            books = [novel for novel in self.project.novels.included() if novel.language == code]
            books = sorted(books, key=lambda novel: novel.last.hash)[:_MOST_NOVELS]
            stories = [(self.project.novels.bodies(book.id), book.story) for book in books]
        return code, stories, min(1, _MOST_WORDS / max(1, sum(book.words for book in books)))
