"""`project.codebook`: the questions that a project asks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.codebook import sharing
from engine.codebook.kinds import QUESTION, WORD
from engine.codebook.labels import LabelImport
from engine.codebook.questions import (
    ABOUT,
    AT_ENDING,
    ENDING,
    FIRST_QUESTION,
    PASSAGE,
    UNSURE,
    Answer,
    Question,
    completed,
    id_of,
    tidy,
)
from engine.decisions.kinds import KINDS
from engine.errors import Problem
from engine.manager import Manager, remembered
from engine.readers.label_columns import Scheme
from engine.readers.novel_tables import headed_in
from store.decisions import WHOLE_PROJECT, Row

TOPICS = (QUESTION, WORD)
Asked = Question | str  # a question, its id or its name


class Codebook(Manager):
    @remembered(*TOPICS)
    def _by_id(self) -> dict[str, Question]:
        stored = {ENDING: FIRST_QUESTION.definition()}
        stored |= {id: value for (_, id), value in self.project.decisions.latest(QUESTION).items() if value}
        # This order is the same in every copy, and spares the reader from turning to and fro.
        order = sorted(stored, key=lambda id: (ABOUT.index(stored[id]["about"]), id))
        return {id: self._with_words(Question.defined(id, stored[id])) for id in order}

    def _words(self, question: str) -> dict[str, list[str]]:
        """Each word with the answers that it is typical of: none, if it is struck out."""
        prefix = f"{question}\t"
        return {
            subject.removeprefix(prefix): answers
            for (_, subject), answers in self.project.decisions.latest(WORD).items()
            if subject.startswith(prefix) and answers is not False
        }

    def _with_words(self, question: Question) -> Question:
        words = {
            word: {*map(question.current, ids)}
            for word, ids in sorted(self._words(question.id).items(), key=lambda one: one[0].swapcase())
        }
        answers = tuple(
            replace(answer, words=tuple(word for word in words if answer.id in words[word]))
            for answer in question.answers
        )
        return replace(question, answers=answers, struck=tuple(word for word in words if not words[word]))

    def questions(self) -> list[Question]:
        """The ending comes first."""
        return list(self._by_id().values())

    def of_novels(self) -> list[Question]:
        """The questions that are answered once for each novel."""
        return [question for question in self.questions() if question.about != PASSAGE]

    def of_passages(self) -> list[Question]:
        return [question for question in self.questions() if question.about == PASSAGE]

    def find(self, question: Asked) -> Question | None:
        """As it stands now. No name is another question's id, so either will do."""
        by_id, wanted = self._by_id(), question.id if isinstance(question, Question) else id_of(question)
        return by_id.get(wanted) or next((one for one in by_id.values() if id_of(one.name) == wanted), None)

    def get(self, question: Asked = ENDING) -> Question:
        if found := self.find(question):
            return found
        name = question.name if isinstance(question, Question) else question
        names = ", ".join(one.name for one in self.questions())
        raise Problem(f"The codebook has no question “{name}”. It has: {names}.")

    def about_novels(self, question: Asked) -> Question:
        """Like `get`, but it refuses a tag."""
        if (found := self.get(question)).about == PASSAGE:
            raise Problem(f"“{found.name}” is asked of passages, not of whole novels.")
        return found

    def is_about_ending(self, question: str) -> bool:
        """Do answers to the question with this id rest on the last pages?"""
        found = self._by_id().get(question)
        return found is None or found.about == AT_ENDING

    def covers(self, row: Row) -> bool:
        """False for a decision whose question was removed, or is only offered. It does not leave the file."""
        question = KINDS[row.kind].question
        return question is None or question(row.subject) in self._by_id()

    def scheme(self, question: Asked = ENDING) -> Scheme:
        """What a reader of tables needs to know of a question."""
        found = self.get(question)
        headers = {one.id: {one.id, id_of(one.name)} - {ENDING} for one in self.of_novels()}
        others = {name for id in headers if id != found.id for name in headers[id]}
        return Scheme(
            found.id == ENDING, found.name, headers.get(found.id, set()), others, found.find, found.choices()
        )

    def import_table(self, path: str | Path, overwrite: bool | None = None) -> LabelImport:
        """Like `labels.import_table`, for every question that has a column in the table."""
        headed = headed_in(Path(path), [self.scheme(one) for one in self.of_novels()])
        labels = [self.project.labels.of(scheme.name) for scheme in headed] or [self.project.labels]
        with self.project.edit(f"Import labels from {Path(path).name}"):
            reports = {one.question.name: one.import_table(path, overwrite=overwrite) for one in labels}

        def gathered(lines: Callable[[LabelImport], list[str]]) -> list[str]:
            return [
                f"{line} ({name})" if len(reports) > 1 else line
                for name in reports
                for line in lines(reports[name])
            ]

        return LabelImport(
            sum(report.labelled for report in reports.values()),
            list(dict.fromkeys(problem for report in reports.values() for problem in report.problems)),
            gathered(lambda report: report.differences),
            gathered(lambda report: report.left_out),
        )

    def ask(
        self,
        name: str,
        about: str | None = None,
        wording: str | None = None,
        answers: Mapping[str, Iterable[str] | None] | Sequence[str] = (),
        scale: bool | None = None,
    ) -> Question:
        """Add a question, or change what is given of it. A new one without answers gets yes and no.

        `answers` are names, or names with their typical words. Answers that are not named stay; naming
        all of them sets their order.
        """
        old = self.find(name) if name.strip() else None
        if old is None and about is None:
            raise Problem(f"Say what “{name}” is about: the ending, the opening, the novel or a passage.")
        question = old or Question(id_of(name) or "?", name, "", "", ())
        given = dict(answers) if isinstance(answers, Mapping) else dict.fromkeys(answers)
        known, named = {answer.id: answer for answer in question.answers}, []
        for spelling, words in given.items():
            answer = known.get(question.find(spelling) or "") or Answer.named(spelling)
            named.append(answer if words is None else replace(answer, words=tuple(words)))
        if not old and {answer.id for answer in named} <= {"yes", "no"}:
            known = {id: Answer.named(id) for id in ("yes", "no")}
        is_order_fixed = old.about == PASSAGE if old else bool(known)
        if is_order_fixed or not known.keys() <= {answer.id for answer in named}:
            named = list((known | {answer.id: answer for answer in named}).values())
        changed = replace(
            question,
            about=about or question.about,
            wording=wording or question.wording,
            answers=tuple(named),
            scale=question.scale if scale is None else scale,
        )
        return self.save(changed)

    def save(self, question: Question) -> Question:
        """Store a new or changed question, with its words."""
        question, old = self._checked(question), self._by_id().get(question.id)
        with self.project.edit(f"{'Edit' if old else 'Add'} the question “{question.name}”"):
            if old is None or old.definition() != question.definition():
                self.project.decide(QUESTION, [(WHOLE_PROJECT, question.id, question.definition())])
            self._save_words(question)
        return self.get(question)

    def acceptable(self, id: str, offered: dict[str, Any]) -> dict[str, Any]:
        """A colleague's definition of a question, with those answers added that are in use here."""
        new, old = Question.defined(id, offered), self._by_id().get(id)
        if old and PASSAGE not in (old.about, new.about):
            used, keys = self.project.labels.of(old).answers_in_use(), {one.key for one in new.answers}
            kept = (
                replace(one, key="" if one.key in keys else one.key)
                for one in old.answers
                if one.id in used and new.current(one.id) not in new.ids
            )
            new = replace(new, answers=(*new.answers, *kept))
        try:
            return self._checked(new).definition()
        except Problem as problem:
            raise Problem(
                f"The question “{new.name}” does not fit this codebook. Decline that change, or first change "
                f"your own question. The cause: {problem}"
            ) from problem

    def _checked(self, question: Question) -> Question:
        question = completed(question)
        for other in filter(None, map(self.find, (question.name, question.id))):
            if other.id != question.id:
                raise Problem(f"“{question.name}” is or was another question's name. Choose another.")
        if old := self._by_id().get(question.id):
            self._check_nothing_is_lost(old, question)
        return question

    def _check_nothing_is_lost(self, old: Question, new: Question) -> None:
        if (old.about == PASSAGE) != (new.about == PASSAGE):
            raise Problem("A question about passages cannot become one about novels, nor the reverse.")
        dropped = {id for id in old.ids if new.current(id) not in new.ids}
        if old.about == PASSAGE:
            if old.ids != new.ids:
                raise Problem("The answers to a question about passages can only be renamed.")
        elif given := dropped & self.project.labels.of(old).answers_in_use():
            name = old.name_of(min(given))
            raise Problem(f"Some novels are labelled “{name}”. Merge it into another answer instead.")

    def _save_words(self, question: Question) -> None:
        wanted: dict[str, list[str]] = {word: [] for word in map(tidy, question.struck)}
        for answer in question.answers:
            for word in dict.fromkeys(map(tidy, answer.words)):
                wanted.setdefault(word, []).append(answer.id)
        stored = self._words(question.id)
        changed = {word: wanted.get(word, False) for word in stored | wanted if word}
        self.project.decide(
            WORD,
            [
                (WHOLE_PROJECT, f"{question.id}\t{word}", answers)
                for word, answers in changed.items()
                if answers != stored.get(word)
            ],
        )

    def remove(self, question: Asked) -> None:
        """Its labels stay in the file, and return if it is added again under its first name."""
        found = self.get(question)
        if found.id == ENDING:
            raise Problem("The ending question cannot be removed. You need not answer it.")
        with self.project.edit(f"Remove the question “{found.name}”"):
            self.project.decide(QUESTION, [(WHOLE_PROJECT, found.id, False)])

    def add_ready_made(self, name: str) -> Question:
        offered = {entry.question.name: entry for entry in sharing.ready_made()}
        if id_of(name) not in offered:
            raise Problem(f"There is no ready-made question “{name}”. Choose one of: {', '.join(offered)}.")
        sharing.adopt(self.project, [offered[id_of(name)]], f"Add the question “{id_of(name)}”")
        return self.get(name)

    def load(self, path: str | Path) -> list[Question]:
        """Add the questions of a saved codebook that this one lacks, and return them."""
        path = Path(path)
        return sharing.adopt(self.project, sharing.read_codebook(path), f"Load the codebook {path.name}")

    def write(self, path: str | Path, force: bool = False) -> None:
        """All questions, with their words and current guidelines."""
        sharing.write_codebook(self.project, Path(path), force)

    def change_answer(self, question: Asked, answer: str, **changes: str) -> Question:
        """Give an answer another `name`, `key` or `counts_as`."""
        found = self.get(question)
        old = _answer(found, answer)
        new = replace(old, **changes)  # type: ignore[arg-type]
        return self.save(replace(found, answers=tuple(new if one is old else one for one in found.answers)))

    def merge_answers(self, question: Asked, answer: str, into: str) -> Question:
        """Labels keep what was answered, so `separate_answer` takes this back at any time."""
        return self.save(merged(self.get(question), answer, into))

    def separate_answer(self, question: Asked, answer: str) -> Question:
        return self.save(separated(self.get(question), answer))

    def keep_word(self, question: Asked, word: str, answer: str) -> None:
        found = self.get(question)
        self._decide_word(found, word, [_answer(found, answer).id], "Keep")

    def strike_word(self, question: Asked, word: str) -> None:
        self._decide_word(self.get(question), word, [], "Strike out")

    def forget_word(self, question: Asked, word: str) -> None:
        """It is neither typical nor struck out any more."""
        self._decide_word(self.get(question), word, False, "Forget")

    def _decide_word(self, question: Question, word: str, answers: list[str] | bool, verb: str) -> None:
        if not tidy(word):
            raise Problem("No word is given. Type one first.")
        with self.project.edit(f"{verb} the word “{tidy(word)}”"):
            self.project.decide(WORD, [(WHOLE_PROJECT, f"{question.id}\t{tidy(word)}", answers)])


def _answer(question: Question, name: str) -> Answer:
    if (id := question.id_of(name)) == UNSURE:
        raise Problem(f"“{name}” stays apart from the answers. Choose one of: {', '.join(question.names)}.")
    return question.answers[question.ids.index(id)]


def merged(question: Question, answer: str, into: str) -> Question:
    gone, kept = _answer(question, answer), _answer(question, into)
    if gone is kept:
        raise Problem("An answer cannot be merged into itself. Choose another.")
    both = replace(kept, words=(*kept.words, *gone.words), merged=(*kept.merged, gone.id, *gone.merged))
    answers = (both if one is kept else one for one in question.answers if one is not gone)
    return replace(question, answers=tuple(answers))


def separated(question: Question, answer: str) -> Question:
    host, id = _answer(question, answer), id_of(answer)
    if id not in host.merged:
        raise Problem(f"“{answer}” has not been merged into another answer.")
    place = question.answers.index(host)
    both = (
        replace(host, merged=tuple(other for other in host.merged if other != id)),
        Answer.named(answer, counts_as=host.counts_as),
    )
    return replace(question, answers=(*question.answers[:place], *both, *question.answers[place + 1 :]))
