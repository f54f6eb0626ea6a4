"""`project.tags`: who gave which passage which tag. A tag is a question of the codebook about passages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.codebook.codebook import Asked
from engine.codebook.kinds import FINISHED_BLIND, GOLD_RULE, QUESTION, SAW_LABELS
from engine.codebook.questions import PASSAGE, Question
from engine.decisions import people
from engine.decisions.editions import read_span, span_subject
from engine.errors import Problem
from engine.library import novels
from engine.library.novel import Novel
from engine.manager import Manager
from engine.passages.kinds import TAG, TAG_RULING
from engine.passages.labels import (
    BY_HAND,
    CHECK,
    HIT,
    NO,
    SKIPPED,
    YES,
    Dispute,
    PassageLabel,
    Span,
    disputes,
    finder,
    with_standings,
)
from engine.readers.files import readable
from engine.wording import counted
from store.decisions import Decision

TOPICS = (TAG, TAG_RULING, QUESTION, GOLD_RULE, SAW_LABELS, FINISHED_BLIND, *novels.TOPICS, *people.TOPICS)


@dataclass(frozen=True)
class Tagging:
    """One tag in one novel."""

    labels: list[PassageLabel]  # everybody's, earlier ones first
    disputes: list[Dispute]
    visible: list[PassageLabel]  # those that the current annotator may see

    @cached_property
    def count(self) -> int:
        return sum(each.label == YES for each in self.visible)


class Tags(Manager):
    _known: tuple[list[int | None], dict[str, dict[int, Tagging]]] = ([], {})

    def get(self, tag: Asked) -> Question:
        question = self.project.codebook.get(tag)
        if question.about != PASSAGE:
            raise Problem(f"“{question.name}” is a question about whole novels. Choose one about passages.")
        return question

    def create(self, name: str, words: str = "") -> Question:
        """`words` are typical of it, with commas or spaces between."""
        if name.strip() and self.project.codebook.find(name):
            raise Problem(f"“{name}” is or was the name of another tag or question. Choose another.")
        return self.project.codebook.ask(name, PASSAGE, answers={YES: _listed(words)})

    def set_words(self, tag: Asked, words: str) -> None:
        question = self.get(tag)
        self.project.codebook.ask(question.name, answers={question.names[0]: _listed(words)})

    def by_novel(self, tag: Asked) -> dict[int, Tagging]:
        """After an answer, each other novel's value is the same object as before."""
        return self._all().get(self.get(tag).id, {})

    def given(self, tag: Asked, label: str = YES) -> list[PassageLabel]:
        """Those that the current annotator may see, novel by novel."""
        visible = (each for tagging in self.by_novel(tag).values() for each in tagging.visible)
        return sorted(each for each in visible if each.label == label)

    def count(self, tag: Asked) -> int:
        """The length of `given`, without making it."""
        return sum(tagging.count for tagging in self.by_novel(tag).values())

    def hidden(self, tag: Asked) -> int:
        """How many of other people's labels the current annotator may not see yet."""
        return sum(len(each.labels) - len(each.visible) for each in self.by_novel(tag).values())

    def in_novel(self, novel: int, everybody: bool = False) -> list[PassageLabel]:
        """The labels of all tags, in the order of the text. `everybody` includes the hidden ones."""
        taggings = (by_novel[novel] for by_novel in self._all().values() if novel in by_novel)
        return sorted(each for one in taggings for each in (one.labels if everybody else one.visible))

    def _stamps(self) -> list[int | None]:
        return list(map(self.project.stamps().get, TOPICS))

    def _all(self) -> dict[str, dict[int, Tagging]]:
        with self.project.snapshot():
            if self._known[0] != (stamps := self._stamps()):
                read = self.project.decisions.read
                self._known = stamps, self._gather(self.project.novels.all(), read(TAG), read(TAG_RULING))
        return self._known[1]

    def _gather(
        self, books: Iterable[Novel], given: Iterable[Decision], ruled: Iterable[Decision]
    ) -> dict[str, dict[int, Tagging]]:
        project, volumes = self.project, {part.id: (book.id, part) for book in books for part in book.volumes}
        labels: dict[str, dict[int, list[PassageLabel]]] = defaultdict(lambda: defaultdict(list))
        rulings: dict[tuple[str, int], dict[Span, Any]] = defaultdict(dict)

        def place(text: int, subject: str) -> tuple[int, int, int, str]:
            (novel, volume), ((start, end), tag) = volumes[text], read_span(subject)
            return novel, volume.offset + start, volume.offset + end, tag

        for text, subject, annotator, rank, value in given:
            if text in volumes:
                novel, start, end, tag = place(text, subject)
                said = value["label"], value["how"], rank, value.get("comment", ""), value.get("blind")
                label = PassageLabel(novel, start, end, tag, annotator, *said)
                labels[tag][novel].append(label)
        for made in ruled:
            if made.text in volumes:
                novel, start, end, tag = place(made.text, made.subject)
                rulings[tag, novel][start, end] = made.value

        me, needed = project.people.current(), project.labels.needed_for_gold()
        uuids = {person.id: person.uuid for person in project.people.all().values()}
        found: dict[str, dict[int, Tagging]] = {}
        for tag in (question.id for question in project.codebook.of_passages()):
            found[tag], shown = {}, project.visibility.labels(tag) if tag in labels else set()
            for novel, plain in labels[tag].items():
                contested = disputes(plain, rulings[tag, novel], uuids)
                weighed = with_standings(plain, contested, needed)
                visible = weighed if novel in shown else _answered_by(me.id if me else 0, weighed)
                found[tag][novel] = Tagging(weighed, contested, visible)
        return found

    def add(self, tag: Asked, novel: int, start: int, end: int, comment: str | None = None) -> None:
        """Tag a passage. Tags may overlap."""
        question, book = self.get(tag), self.project.novels.get(novel)
        given = [(novel, (start, end), YES, BY_HAND)]
        self.write(f"Tag a passage of “{book.title}” as “{question.name}”", question, given, comment=comment)

    def add_all(self, tag: Asked, places: Iterable[Sequence[Any]]) -> int:
        """Tag search hits, or other rows that begin with novel, start and end. Returns how many were new."""
        question, me = self.get(tag), self.project.people.me().id
        mine = defaultdict(list)
        for each in self.given(question):
            if each.annotator == me:
                mine[each.novel].append(each)
        find = {novel: finder(labels) for novel, labels in mine.items()}
        given = [
            (novel, (start, end), YES, HIT)
            for novel, start, end in dict.fromkeys(tuple(place[:3]) for place in places)
            if not (novel in find and find[novel]((start, end)))
        ]
        if given:
            self.write(f"Tag {counted(len(given), 'hit')} as “{question.name}”", question, given)
        return len(given)

    def comment(self, given: PassageLabel, comment: str) -> None:
        question, title = self._own([given]), self.project.novels.get(given.novel).title
        same = [(given.novel, given.span, given.label, given.how)]
        self.write(f"Comment on a passage of “{title}”", question, same, comment=comment)

    def remove(self, labels: Sequence[PassageLabel]) -> None:
        """Take back labels of one tag. A search may offer their passages again."""
        question = self._own(labels)
        self.write(f"Take “{question.name}” from {counted(len(labels), 'passage')}", question, [], labels)

    def _own(self, labels: Sequence[PassageLabel]) -> Question:
        if not labels:
            raise Problem("No passage is selected. Select one first.")
        if any(each.annotator != self.project.people.me().id for each in labels):
            raise Problem("Only the person who tagged a passage can change that. Select your own.")
        return self.get(labels[0].tag)

    def write(
        self,
        caption: str,
        question: Question,
        given: Sequence[tuple[int, Span, str, str]],
        withdrawn: Sequence[PassageLabel] = (),
        comment: str | None = None,
    ) -> None:
        """Store rows of novel, span, label and how, each in place of one's own contrary labels."""
        with self.project.edit(caption):
            me, before = self.project.people.me().id, self.by_novel(question)
            rows = {self._place(question, each.novel, each.span): None for each in withdrawn}
            values: dict[tuple[int, str], Any] = {}
            changed = {row[0] for row in given} | {each.novel for each in withdrawn}
            find = {novel: finder(before[novel].visible if novel in before else []) for novel in changed}
            for novel, span, label, how in given:
                seen = find[novel](span)
                replaced = [
                    each
                    for each in seen
                    if each.annotator == me
                    and (each.label != label or each.span == span or each in withdrawn)
                ]
                rows |= {self._place(question, novel, each.span): None for each in replaced}
                place = self._place(question, novel, span)
                saw_others = any(each.annotator != me for each in seen)
                saw_others = saw_others or self._saw_before(before.get(novel), span, place)
                values[place] = _value(label, how, comment, replaced, saw_others)
            self.project.decide(TAG, [(*place, value) for place, value in (rows | values).items()])
            # With thousands of answers, reading them all again would hold up the next passage.
            books, read = list(map(self.project.novels.get, changed)), self.project.decisions.read
            texts = [volume.id for book in books for volume in book.volumes]
            again = [[made for text in texts for made in read(kind, text)] for kind in (TAG, TAG_RULING)]
            kept = {novel: tagging for novel, tagging in before.items() if novel not in changed}
            fresh = kept | self._gather(books, *again)[question.id]
            self._known = self._stamps(), self._known[1] | {question.id: fresh}

    def _saw_before(self, tagging: Tagging | None, span: Span, place: tuple[int, str]) -> bool:
        """An answer that was undone or taken back has shown the other people's, though they hide again."""
        if tagging is None or len(tagging.visible) == len(tagging.labels):
            return False
        me, key = self.project.people.me().id, (TAG, *place)
        if all(each.annotator == me for each in finder(tagging.labels)(span)):
            return False
        return any(row.annotator == me for row in self.store.decisions.at([key]).get(key, ()))

    def _place(self, question: Question, novel: int, span: Span) -> tuple[int, str]:
        volume = self.project.novels.get(novel).volume_at(span[0])
        start, end = span[0] - volume.offset, min(span[1] - volume.offset, volume.length)
        if not 0 <= start < end:
            raise Problem("No passage is selected. Select some of the text first.")
        return volume.id, span_subject(start, end, question.id)

    def rule(self, tag: Asked, novel: int, span: Span, answer: str | None, reason: str = "") -> None:
        """Settle a dispute with yes, no or unsure. None opens it again."""
        question, everyone = self.get(tag), self.project.people.all()
        tagging = self.by_novel(question).get(novel)
        dispute = next((each for each in tagging.disputes if each.span == span), None) if tagging else None
        if dispute is None:
            raise Problem("Nobody differs on that passage any more.")
        label = answer and dict(zip(question.ids, (YES, NO), strict=True)).get(
            question.id_of(answer), SKIPPED
        )
        saw = sorted({everyone[each.annotator].uuid for each in dispute.labels if each.label != label})
        title = self.project.novels.get(novel).title
        with self.project.edit(f"{'Settle' if label else 'Reopen'} “{question.name}” in “{title}”"):
            value = {"label": label, "saw": saw, "reason": readable(reason).strip()} if label else False
            self.project.decide(TAG_RULING, [(*self._place(question, novel, span), value)])


def _listed(words: str) -> list[str]:
    return re.findall(r"[^\s,;，、]+", words)


def _answered_by(annotator: int, labels: list[PassageLabel]) -> list[PassageLabel]:
    """Their own labels, and other people's of the passages on which they have said yes or no."""
    if all(each.annotator == annotator for each in labels):
        return labels
    find = finder([each for each in labels if each.annotator == annotator and each.label != SKIPPED])
    return [each for each in labels if each.annotator == annotator or find(each.span)]


def _value(
    label: str, how: str, comment: str | None, replaced: list[PassageLabel], saw_others: bool
) -> dict[str, str]:
    """A label that replaces one's own keeps its comment and what was said blind, and stays a check."""
    how = CHECK if any(each.how == CHECK for each in replaced) else how
    comments = dict.fromkeys(each.comment for each in replaced if each.comment)
    blind = next((each.blind for each in replaced if each.blind), None) if saw_others else label
    words = readable("\n".join(comments) if comment is None else comment).strip()
    value = {"label": label, "how": how, "blind": blind, "comment": words}
    return {key: text for key, text in value.items() if text}
