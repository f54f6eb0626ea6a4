"""`project.reading`: have a language model read the novels, and use what any colleague's has read."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.codebook import codebook
from engine.codebook.codebook import Asked
from engine.codebook.questions import AT_ENDING, ENDING, Question
from engine.endings.kinds import OUTCOME, SETTINGS
from engine.jobs import Progress, quietly
from engine.learning.method import Judgements
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.reading import sources
from engine.reading.judgements import Calibration, Comparison
from engine.reading.kinds import LEAST_SCORE, READING, Stored
from engine.reading.prompts import HAPPY_OR_SAD, prompt_for
from engine.reading.sources import DEFAULT_MODEL, Source, gigabytes
from engine.statistics import Floats
from engine.wording import counted
from store.cache import key_of
from store.decisions import WHOLE_PROJECT

if TYPE_CHECKING:
    from engine.reading.reader import Reader

TOPICS = (READING, SETTINGS, OUTCOME, *novels.TOPICS, *codebook.TOPICS)
_FEWEST_WORDS = 50
# Fitted on 80 novels by the development authors. The model says “sad” far too readily.
_CALIBRATIONS = {(DEFAULT_MODEL, HAPPY_OR_SAD): Calibration(toss_up=-5.4, spread=7.8)}


class Edition(NamedTuple):
    """Of a language model."""

    name: str
    revision: str

    def __str__(self) -> str:
        return f"{self.name}, revision {self.revision[:12]}"


@dataclass(frozen=True)
class Plan:
    source: Source
    novels: int  # that are left to read
    seconds: float

    @property
    def summary(self) -> str:
        source = self.source
        if not self.novels:
            return f"{source.name} has read every novel, for every question."
        reading = f"Reading {counted(self.novels, 'novel')} takes {_duration(self.seconds)}."
        if source.is_here:
            return f"{source.name} is on this computer. {reading}"
        return f"{source.name} is a download of {gigabytes(source.size)}, into {source.folder}. {reading}"


@dataclass(frozen=True)
class Sway:
    """A passage that was read, and how far it moved the language model to each answer."""

    what: str
    start: int
    end: int
    towards: Floats  # 1 is as far as a novel usually lies from the others


class CloseReading(Manager):
    def plan(self, model: str = DEFAULT_MODEL, progress: Progress = quietly) -> Plan:
        """What reading with that model or folder would take. Nothing is downloaded yet."""
        from engine.reading.reader import check_memory, seconds_a_reading

        source = sources.locate(model, progress)
        if unread := self._unread(source):
            check_memory(source)
        return Plan(source, len(unread), seconds_a_reading(source) * sum(map(len, unread.values())))

    def read(self, plan: Plan, progress: Progress = quietly, only: list[int] | None = None) -> int:
        """Returns how many novels were read. Each is stored at once. `only` also gives their order."""
        from engine.reading.reader import Reader

        def waiting() -> list[int]:
            unread = self._unread(plan.source)
            order = self._order() if only is None else only
            return [novel for novel in order if novel in unread]

        def report(*_: object) -> None:
            progress(done, done + len(left), doing)

        if not (left := waiting()):
            return 0
        # A file that cannot be written should say so before the long wait.
        self.project.decisions.record(READING, [])
        source = plan.source if plan.source.is_here else sources.download(plan.source, progress)
        done, doing = 0, "Loading the language model"
        with Reader(source, report) as reader:
            reader.load()
            began, doing = time.monotonic(), "Reading closely"
            while left := waiting():
                for questions in self._unread(source).get(left[0], {}).values():
                    self._read_part(reader, source, left[0], questions, report)
                done += 1
                to_go = (time.monotonic() - began) / done * (len(left) - 1)
                doing = f"Reading closely, {_duration(to_go)} to go"
        progress(done, done, doing)
        return done

    def _order(self) -> list[int]:
        """The queue's next novels, and then the rest, whose labels show how far to trust the model."""
        review = self.project.review
        with self.project.snapshot():
            wanted = [review.desk().novel, *review.queue(), *self.project.novels.by_id()]
        return [novel for novel in dict.fromkeys(wanted) if novel is not None]

    def _read_part(
        self, reader: Reader, source: Source, novel: int, questions: list[Question], progress: Progress
    ) -> None:
        from engine.reading.excerpts import excerpts_of

        book, asked = self.project.novels.get(novel), list(map(prompt_for, questions))
        judged, rows = reader.judge(excerpts_of(self.project, book, asked[0].part, progress), asked), []
        for place, (question, prompt) in enumerate(zip(questions, asked, strict=True)):
            passages = [
                (each.start, each.end, np.clip(each.scores[place], LEAST_SCORE, 0).round(3).tolist())
                for each in judged
            ]
            key = _key(book, prompt.key)
            stored = Stored(model=source.name, revision=source.revision, key=key, passages=passages)
            rows.append((book.last.id, question.id, stored))
        self.project.decisions.record(READING, rows)

    def _unread(self, source: Source) -> dict[int, dict[str, list[Question]]]:
        """By novel and by its part, the questions that this model has not been asked."""
        unread: dict[int, dict[str, list[Question]]] = {}
        with self.project.snapshot():
            for question in self.project.codebook.of_novels():
                read = self._stored().get(question.id, {}).get(Edition(source.name, source.revision), {})
                part = prompt_for(question).part
                for book in self.project.novels.included():
                    if book.words >= _FEWEST_WORDS and book.id not in read:
                        unread.setdefault(book.id, {}).setdefault(part, []).append(question)
        return unread

    @remembered(*novels.TOPICS, *codebook.TOPICS)
    def _wanted(self) -> dict[tuple[int, str], tuple[int, str, int]]:
        """By text and question: the novel, the key that its reading must have, and the number of answers."""
        asked = [(one.id, prompt_for(one).key, len(one.answers)) for one in self.project.codebook.of_novels()]
        return {
            (book.last.id, id): (book.id, _key(book, prompt), answers)
            for book in self.project.novels.included()
            for id, prompt, answers in asked
        }

    @remembered(READING, *novels.TOPICS, *codebook.TOPICS)
    def _stored(self) -> dict[str, dict[Edition, dict[int, Stored]]]:
        """By question, model and novel, the readings that still hold. The model that read last comes last."""
        found: dict[str, dict[Edition, dict[int, Stored]]] = defaultdict(dict)
        wanted = self._wanted()
        for made in self.project.decisions.read(READING):
            novel, key, answers = wanted.get((made.text, made.subject), (0, None, 0))
            if made.value["key"] == key and all(len(each[2]) == answers for each in made.value["passages"]):
                by_model, model = found[made.subject], Edition(made.value["model"], made.value["revision"])
                by_model[model] = by_model.pop(model, {})
                by_model[model][novel] = made.value
        return dict(found)

    def is_used(self) -> bool:
        return self.project.decisions.latest(SETTINGS).get((WHOLE_PROJECT, READING), {}).get("used", True)

    def use(self, used: bool) -> None:
        """Whether the readings shape this file's suggestions. They are kept either way."""
        if used != self.is_used():
            with self.project.edit("Use the close readings" if used else "Ignore the close readings"):
                self.project.decide(SETTINGS, [(WHOLE_PROJECT, READING, {"used": used})])

    def models(self) -> dict[Edition, int]:
        """Each language model that has read something, with its number of novels."""
        read = {(model, novel) for each in self._stored().values() for model in each for novel in each[model]}
        return dict(Counter(model for model, _ in sorted(read)))

    @remembered(*TOPICS)
    def _compared(self) -> dict[str, dict[int, Comparison]]:
        """By question and novel. Of several models that have read a novel, that with most novels counts."""
        books, found = self.project.novels.by_id(), defaultdict[str, dict[int, Comparison]](dict)
        for id, by_model in self._stored().items() if self.is_used() else ():
            prompt = prompt_for(self.project.codebook.get(id))
            for model, read in sorted(by_model.items(), key=lambda each: len(each[1])):
                calibration = _CALIBRATIONS.get((model.name, prompt))
                by_language = defaultdict[str, dict[int, Stored]](dict)
                for novel in sorted(read):
                    by_language[books[novel].language][novel] = read[novel]
                for readings in by_language.values():
                    found[id] |= dict.fromkeys(readings, Comparison(readings, calibration))
        return dict(found)

    def judgements(self, question: Question, code: str) -> Judgements | None:
        """For the question's learner."""
        return self._judgements().get((question.id, code))

    @remembered(*TOPICS)
    def _judgements(self) -> dict[tuple[str, str], Judgements]:
        books, found = self.project.novels.by_id(), {}
        for id, compared in self._compared().items():
            misleading = self._misleading(self.project.codebook.get(id))
            for code in {books[novel].language for novel in compared}:
                ids = sorted(novel for novel in compared if books[novel].language == code)
                unaided = np.array([compared[novel].features[novel] for novel in ids])
                features = unaided * ~np.isin(ids, misleading)[:, None]
                key = key_of(ids, misleading, unaided.round(6).tobytes().hex())
                found[id, code] = Judgements(key, ids, features, unaided)
        return found

    def _misleading(self, question: Question) -> list[int]:
        """The novels whose last page does not tell the outcome: a reader has marked the passage that does."""
        hints = self.project.endings.analyses.hints() if question.about == AT_ENDING else {}
        return [novel for novel, each in hints.items() if each.ending]

    def sways(self, novel: int, question: Asked = ENDING) -> tuple[Edition, list[Sway]] | None:
        """Who read the novel, and what. None if that has no say, or if the suggestion may not be shown."""
        asked = self.project.codebook.get(question)
        compared = self._compared().get(asked.id, {}).get(novel)
        if (
            not compared
            or novel in self._misleading(asked)
            or novel not in self.project.review.revealed(asked)
        ):
            return None
        reading, sways = compared.readings[novel], compared.sways(novel)
        page = "The last page" if asked.about == AT_ENDING else "The first page"
        return Edition(reading["model"], reading["revision"]), [
            Sway("A last appearance" if place else page, start, end, sways[place])
            for place, (start, end, _) in enumerate(reading["passages"])
        ]


def _key(book: Novel, prompt: str) -> str:
    return key_of(book.story_key, prompt)[:12]


def _duration(seconds: float) -> str:
    if seconds < 5400:
        return f"about {counted(max(round(seconds / 60), 1), 'minute')}"
    return f"about {counted(round(seconds / 3600), 'hour')}"
