"""`project.cast.audit`: judge random mentions and passages, to say how right and how complete a cast is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from hashlib import sha1
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from engine.characters.kinds import AUDIT
from engine.characters.model import Mentions, NovelCast, Span, as_rows
from engine.characters.votes import subject
from engine.errors import Problem
from engine.statistics import Share, share, wilson
from engine.wording import counted

if TYPE_CHECKING:
    from engine.characters.cast import Cast

MENTIONS, PASSAGES = 40, 25
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 500, 1200  # characters
_PARAGRAPH_END, _SENTENCE_END = re.compile(r"\n"), re.compile(r"[.!?]\S*(?<!\b[A-Z]\w\.)(?<!Mrs\.) ")


class Item(NamedTuple):
    novel: int
    of: Literal["mention", "passage"]
    span: Span
    marked: Mentions  # the names in it
    number: int  # counted from 1, through the mentions and then the passages
    total: int


class Audit(NamedTuple):
    precision: Share | None  # of mentions: that they name a character, and the right one
    recall: Share | None  # of the names in passages: that they are marked
    passages: int
    novels: int

    def in_words(self) -> str:
        def figure(one: Share) -> str:
            return f"{one.value:.2f} (95% interval {one.low:.2f} to {one.high:.2f})"

        sentences = [f"A random sample of the names in {counted(self.novels, 'novel')} was audited."]
        if right := self.precision:
            sentences.append(
                f"Of {counted(right.total, 'mention')}, {right.hits:.0f} named the right character: "
                f"a precision of {figure(right)}."
            )
        if found := self.recall:
            sentences.append(
                f"Of {counted(found.total, 'name')} in {counted(self.passages, 'passage')}, "
                f"{found.hits:.0f} were marked: a recall of {figure(found)}."
            )
        return " ".join(
            [
                *sentences,
                "This describes the names at the time of the audit. Proposals count, and pronouns do not.",
            ]
        )


class CastAudit:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.project = cast, cast.project

    def next(self, novel: int) -> Item | None:
        """The order is random, and does not depend on whom the mentions are given to."""
        cast, me = self.cast.of(novel), self.project.people.current()
        names, verdicts = cast.mentions.take(~cast.pronouns(cast.mentions)), self._verdicts([novel])
        populations = {"mention": names.rows, "passage": as_rows(self._passages(cast))}
        sizes = {"mention": min(MENTIONS, len(names)), "passage": min(PASSAGES, len(populations["passage"]))}
        done = {
            of: min(size, sum(one["of"] == of for one in verdicts.values())) for of, size in sizes.items()
        }
        of: Literal["mention", "passage"]
        for of in ("mention", "passage"):
            for span in _shuffled(cast, populations[of]) if done[of] < sizes[of] else []:
                volume = cast.novel.volume_at(span[0])
                place = volume.id, subject(volume, span)
                # What was judged before a new start may have been corrected, and would flatter the cast.
                if place not in verdicts and not (
                    me and self.project.decisions.was_made(AUDIT, place[0], me.id, place[1])
                ):
                    return Item(
                        novel, of, span, names.at([span]), sum(done.values()) + 1, sum(sizes.values())
                    )
        return None

    def judge(self, item: Item, wrong: int) -> None:
        """Of a mention: 1 if it is wrong, else 0. Of a passage: how many of its names are not marked."""
        if wrong < 0 or (item.of == "mention" and wrong > 1):
            raise Problem("Give 0 or 1 for a mention, and for a passage the number of names without a mark.")
        volume = self.project.novels.get(item.novel).volume_at(item.span[0])
        right = 1 - wrong if item.of == "mention" else len(item.marked)
        with self.project.edit(f"Audit a {item.of}"):
            verdict = {"of": item.of, "right": right, "wrong": wrong}
            self.project.decide(AUDIT, [(volume.id, subject(volume, item.span), verdict)])

    def restart(self, novel: int) -> None:
        """Withdraw one's own verdicts, so that a cast that has been corrected is judged by a new sample."""
        with self.project.edit("Start the audit again"):
            self.project.decide(AUDIT, [(*place, None) for place in self._verdicts([novel])])

    def result(self, novels: Iterable[int]) -> Audit | None:
        """The samples of these novels, pooled. None if there are none."""
        each = [verdicts for novel in novels if (verdicts := self._verdicts([novel]))]
        if not each:
            return None
        mentions, passages = (
            as_rows((one["right"], one["wrong"]) for own in each for one in own.values() if one["of"] == of)
            for of in ("mention", "passage")
        )
        return Audit(
            share(int(mentions[:, 0].sum()), len(mentions)), _recall(passages), len(passages), len(each)
        )

    def _verdicts(self, novels: Iterable[int]) -> dict[tuple[int, str], Any]:
        volumes = (volume for novel in novels for volume in self.project.novels.get(novel).volumes)
        made = (one for volume in volumes for one in self.project.decisions.read(AUDIT, volume.id))
        return {(one.text, one.subject): one.value for one in made}

    def _passages(self, cast: NovelCast) -> Iterator[Span]:
        """The story in whole paragraphs, with short ones joined and long ones cut between sentences."""
        text = self.cast.prose(cast.novel.id).flowed
        for part in cast.sections:
            start = part.start
            while start < part.end:
                earliest, latest = start + _SHORTEST_PASSAGE, min(start + _LONGEST_PASSAGE, part.end)
                found = _PARAGRAPH_END.search(text, earliest, latest) or _SENTENCE_END.search(
                    text, earliest, latest
                )
                end = found.end() if found else text.find(" ", latest, part.end) + 1 or part.end
                if text[start:end].strip():
                    yield start, end
                start = end


def _shuffled(cast: NovelCast, rows: np.ndarray) -> list[Span]:
    seed = cast.novel.volumes[0].hash
    spans = [(start, end) for start, end in rows.tolist()]
    return sorted(spans, key=lambda span: sha1(f"{seed} {span[0]}".encode()).digest())


def _recall(passages: np.ndarray) -> Share | None:
    """Missed names come in clusters, so the interval is widened by how much the passages differ."""
    marked, totals = passages[:, 0], passages.sum(1)
    if (plain := share(int(marked.sum()), int(totals.sum()))) is None or plain.value in (0, 1):
        return plain
    clustered = ((marked - plain.value * totals) ** 2).sum() / (plain.total * plain.value * (1 - plain.value))
    low, high = wilson(plain.value * (size := max(round(plain.total / max(clustered, 1)), 1)), size)
    return Share(plain.value, low, high, plain.hits, plain.total)
