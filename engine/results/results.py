"""`project.results`: what the answers to a question show, in groups of novels."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.codebook import visibility
from engine.codebook.codebook import Asked
from engine.codebook.kinds import FIRST_LABEL, SAW_SUGGESTION
from engine.codebook.questions import ENDING, UNSURE, Question
from engine.errors import Problem
from engine.jobs import Progress, quietly
from engine.learning import models
from engine.learning.queues import SAMPLE
from engine.learning.scores import author_groups
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager, remembered
from engine.results.estimation import Basis, Sample, bases, kinship
from engine.results.grouping import AUTHOR, DECADE, STANDARD_FIELDS, Grouping, Key, name_of
from engine.results.measures import Measure, measure_named
from engine.results.shares import COUNTED, GUESSED, SAMPLED, Group, Shares
from engine.statistics import Estimate, Floats, Share, can_hide, share

TOPICS = (*visibility.TOPICS, FIRST_LABEL, models.RESULTS)


@dataclass(frozen=True)
class _Part:
    """One group's novels, in the order in which they would be drawn."""

    key: Key
    novels: list[int]
    sample: Sample
    unread: list[int]  # that nobody has labelled
    withheld: int


class Results(Manager):
    """Figures use the latest predictions: outside the window, call `train` first."""

    def fields(self) -> list[str]:
        """What novels can be grouped by."""
        return list(dict.fromkeys([*STANDARD_FIELDS, *self.project.novels.field_names()]))

    def train(self, question: Asked = ENDING, progress: Progress = quietly) -> None:
        self.project.models.train(question, progress)

    def shares(
        self,
        by: str | Sequence[str] = DECADE,
        code: str | None = None,
        reveal: bool = False,
        *,
        question: Asked = ENDING,
        answer: str | None = None,
        periods: str = "",
        at_random: bool | Collection[int] = False,
        corpus_only: bool = False,
        within: float | None = None,
    ) -> Shares:
        """An answer's share, or a scale's mean, by up to two fields, in one language or in all.

        `reveal` uses every label and suggestion, and records that you have seen them. `at_random` vouches
        that the labelled novels, or these, are a random draw. `within` is a wanted precision, such as 0.1.
        """
        asked = self.project.codebook.about_novels(question)
        if within is not None and not 0 < within <= 0.5:
            raise Problem("A precision lies above 0 and at most at 50 percentage points. Choose one between.")
        measure = measure_named(asked, answer)
        grouping = Grouping.of([by] if isinstance(by, str) else by, periods, self.fields())
        given = self.project.labels.of(asked)
        gold, books = given.gold(), self._one_a_work(asked, code)
        placed = grouping.split(books)
        groups = {key: [book for book in each if gold.get(book.id) != UNSURE] for key, each in placed.items()}
        groups = {key: each for key, each in groups.items() if each}
        counted, placed_count = (
            [b.id for each in groups.values() for b in each],
            sum(map(len, placed.values())),
        )
        if reveal:
            self._reveal(asked, counted)
        authors = self._authors()
        found = Shares(
            ", ".join(grouping.fields),
            [],
            len(books) - placed_count,
            asked.name,
            asked.wording,
            asked.names,
            measure,
            grouping.captions,
            grouping.lacking(),
            len({authors[novel] for novel in counted}),
            corpus_only,
            placed_count - len(counted),
            len((given.all().keys() - gold.keys()).intersection(counted)),
            within=within,
        )
        hidden = (gold.keys() - self.project.visibility.labels(asked)).intersection(counted)
        if not all(can_hide(gold[b.id] for b in each if b.id in hidden) for each in groups.values()):
            empty = [self._withheld(key, each) for key, each in groups.items()]
            return replace(found, groups=empty, hidden=len(hidden), unsure=0, unsettled=0)
        vouched = set(gold if at_random is True else at_random or ())
        found = _estimated(found, asked, self._parts(asked, groups, vouched), AUTHOR in grouping.fields)
        return replace(found, differences=found.usual_differences())

    def _one_a_work(self, question: Question, code: str | None) -> list[Novel]:
        """Of several editions, one with gold speaks for the work, and one's own before a colleague's."""
        given = self.project.labels.of(question)
        gold, mine = given.gold(), given.mine()
        books = [novel for novel in self.project.novels.included() if code in (None, novel.language)]
        books.sort(key=lambda book: (gold.get(book.id, UNSURE) != UNSURE, book.id in gold, book.id in mine))
        return list({book.work: book for book in books}.values())

    @remembered(*novels.TOPICS)
    def _authors(self) -> dict[int, int]:
        books = self.project.novels.included()
        return dict(zip((book.id for book in books), author_groups(books).tolist(), strict=True))

    def _withheld(self, key: Key, books: list[Novel]) -> Group:
        ids, authors = [book.id for book in books], self._authors()
        return Group(name_of(key), key, ids, len({authors[novel] for novel in ids}), withheld=len(ids))

    def _predictions(self, question: Question) -> Mapping[int, Sequence[float]]:
        return (
            {}
            if self.project.visibility.is_locked()
            else self.project.models.predictions(question, unaided=True)
        )

    def _reveal(self, question: Question, novels: list[int]) -> None:
        given, sights = self.project.labels.of(question), self.project.visibility
        sights.see_labels(sights.hidden(question).intersection(novels), question)
        suggested = self._predictions(question).keys() - given.gold().keys() - given.mine().keys()
        sights.see_suggestions(suggested.intersection(novels), question)

    def _ways(self, question: Question) -> tuple[set[int], set[int]]:
        """The novels that came to all their readers by chance: in any queue, and only in that of Results."""
        given = self.project.labels.of(question)
        first, picked, drawn = given.first_blind(), set(), set()
        for novel, by in given.all().items():
            ways = [first.get(novel, {}).get(who, label) for who, label in by.items()]
            if all(way.random_pick for way in ways):
                picked.add(novel)
            elif all(way.random_pick or way.order == SAMPLE for way in ways):
                drawn.add(novel)
        return picked, drawn

    def _parts(self, question: Question, groups: dict[Key, list[Novel]], vouched: set[int]) -> list[_Part]:
        given, sights = self.project.labels.of(question), self.project.visibility
        gold, read, predictions = given.gold(), given.all(), self._predictions(question)
        me, seen = self.project.people.current(), given.values(SAW_SUGGESTION)
        allowed = sights.suggestions(question) | {novel for novel in seen if me and me.id in seen[novel]}
        (picked, drawn), authors = self._ways(question), self._authors()
        rows = {id: tuple(float(id == other) for other in question.ids) for id in question.ids}
        unknown, parts = (np.nan,) * len(rows), []
        for key, books in groups.items():
            ids = [book.id for book in sorted(books, key=_lot)]
            unread = [novel for novel in ids if novel not in read and novel not in gold]
            in_turn = drawn.intersection(ids[: ids.index(unread[0])] if unread else ids)
            hidden = [predictions[n] for n in ids if n in predictions and n not in gold and n not in allowed]
            usable = predictions if can_hide(each.index(max(each)) for each in hidden) else {}
            sample = Sample(
                np.array([rows[gold[novel]] if novel in gold else unknown for novel in ids]),
                np.array([usable.get(novel, unknown) for novel in ids]),
                np.array([n in gold and (n in vouched or n in picked or n in in_turn) for n in ids]),
                np.array([authors[novel] for novel in ids]),
            )
            parts.append(_Part(key, ids, sample, unread, 0 if usable else len(hidden)))
        return parts

    def start_queue(self, *results: Shares) -> None:
        """Put the novels that a question's wanted precision takes on the Review page."""
        wanted = {novel for shares in results for novel in shares.to_label()}
        if not (books := [book for book in self.project.novels.included() if book.id in wanted]):
            raise Problem("No novel needs a label for that precision. Choose a finer one.")
        self.project.review.start(SAMPLE, [book.id for book in sorted(books, key=_lot)], results[0].question)

    def choices(self) -> dict[str, Any]:
        """What the Results page was last set to."""
        return self.store.state.get("results", {})

    def keep_choices(self, **choices: Any) -> None:
        self.store.state.set("results", self.choices() | choices)


def _lot(novel: Novel) -> str:
    """A random order that is the same in every copy of the project.

    However the novels are grouped, those drawn in it before a group's first gap are a random sample of it.
    """
    return novel.last.hash


def _estimated(found: Shares, question: Question, parts: list[_Part], by_author: bool) -> Shares:
    def bases_of(samples: list[Sample]) -> list[list[Basis]]:
        # An author's own share says nothing of other authors.
        alike = None if found.corpus_only else kinship(Sample.joined(samples)) * (not by_author)
        return bases(samples, alike)

    if not parts:
        return found
    measure, samples = found.measure, [part.sample for part in parts]
    for_answers = bases_of(samples)
    if measure.name in question.names:
        chosen = [each[question.names.index(measure.name)] for each in for_answers]
    else:
        chosen = [each[0] for each in bases_of([sample.weighted(measure.weights) for sample in samples])]
    groups = [
        _group(part, basis, dict(zip(question.names, every, strict=True)), measure, found.within)
        for part, basis, every in zip(parts, chosen, for_answers, strict=True)
    ]
    return replace(found, groups=groups, labels_saved=max(round(sum(map(Basis.labels_saved, chosen))), 0))


def _group(
    part: _Part, basis: Basis, every: dict[str, Basis], measure: Measure, within: float | None
) -> Group:
    def scaled(estimate: Estimate | None, total: int) -> Share | None:
        if estimate is None:
            return None
        found = measure.on_its_scale(estimate)
        hits = round(found.value * total, 6)
        return Share(found.value, found.low, found.high, int(hits) if hits.is_integer() else hits, total)

    sample = part.sample
    guesses: Floats = sample.predictions[sample.is_predicted & ~sample.is_labelled] @ measure.weights
    is_known = bool(basis.labelled or len(guesses))
    to_label = None if within is None else part.unread[: basis.labels_for(within)]
    return Group(
        name_of(part.key),
        part.key,
        part.novels,
        len(set(sample.authors.tolist())),
        scaled(basis.of_the_labelled(), basis.labelled),
        scaled(share(float(guesses.sum()), len(guesses)), len(guesses)),
        scaled(basis.estimate() if is_known else None, basis.novels),
        {name: each.estimate() for name, each in every.items()} if is_known else None,
        COUNTED if basis.labelled == basis.novels else GUESSED if basis.is_guessed else SAMPLED,
        basis.picks,
        part.withheld,
        to_label,
        None if to_label is None else basis.reach_with(len(to_label)),
        measure.on_its_scale(basis.unchecked()),
    )
