"""`project.cast.mentions`: decide on spans. Each call is one undo step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.characters import sections
from engine.characters.model import (
    IMPORTED,
    IN_BULK,
    LONGEST_MENTION,
    SINGLY,
    NovelCast,
    Section,
    Span,
    alias_key,
    as_rows,
    inside,
    overlapping,
    tidy,
)
from engine.characters.occurrences import all_trimmed, first_person, trimmed
from engine.characters.votes import (
    ANNOTATOR,
    END,
    KEY,
    MENTION,
    NOBODY,
    RULING,
    START,
    Dispute,
    Vote,
    read_votes,
    span_of,
    subject,
    write_hints,
    write_votes,
)
from engine.errors import Problem
from engine.library.novel import Volume
from engine.wording import counted

if TYPE_CHECKING:
    from engine.characters.cast import Cast
    from engine.readers.document import MarkedName


class MentionEdits:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.project = cast, cast.project

    def give(self, novel: int, spans: Iterable[Span], name: str, how: str = SINGLY) -> str:
        """Make the spans mentions of the character of that name, who is added if new. Returns its key.

        They replace whatever mentions they overlap.
        """
        chosen = _checked(self.cast.of(novel), spans)
        with self.project.edit(f"Mark {counted(len(chosen), 'mention')} of {tidy(name)}"):
            cast = self.cast.of(novel)  # under the lock, since another window may add the same name
            known = cast.named(name)
            key = known.key if known else self.cast.characters.add(novel, name)
            self.write(cast, chosen, [key] * len(chosen), how)
            self.cast.characters.note_roles(novel)
        return key

    def propose(self, novel: int, spans: Iterable[Span], name: str, kind: str = "") -> str:
        """Like `give`, but the mentions stay proposals, and what people have decided there stands.

        `kind` is what a character who is added by this is, if not a person.
        """
        chosen = _checked(self.cast.of(novel), spans)
        with self.project.edit(f"Propose {counted(len(chosen), 'mention')} of {tidy(name)}"):
            cast = self.cast.of(novel)
            known = cast.named(name)
            key = known.key if known else self.cast.characters.add(novel, name)
            if kind and not known:
                self.cast.characters.describe(novel, key, kind=kind)
            self.cast.characters.anchor(novel, [key])
            write_hints(self.project, cast.novel, [(start, end) for start, end in chosen.tolist()], key)
            self.cast.characters.note_roles(novel)
        return key

    def narrate(self, novel: int, start: int, end: int, name: str) -> str:
        """Make a character the narrator, and give them the `I`, `me` and `my` outside speech in a range."""
        spans = first_person(self.cast.of(novel), start, end, name)
        if not spans:
            raise Problem(
                "No “I”, “me” or “my” outside speech is left to mark there. Choose another stretch."
            )
        with self.project.edit(f"{tidy(name)} narrates: mark {counted(len(spans), 'pronoun')}"):
            key = self.give(novel, spans, name, IN_BULK)
            self.cast.characters.describe(novel, key, narrator=True)
        return key

    def accept(self, novel: int, spans: Iterable[Span], how: str = IN_BULK) -> None:
        """Confirm the proposals at these spans."""
        cast = self.cast.of(novel)
        mentions = cast.mentions.take(cast.mentions.undecided).at(spans)
        keys = [cast.characters[owner].key for owner in mentions.owners.tolist()]
        whose = f" of {cast.get(keys[0]).name}" if len(set(keys)) == 1 else ""
        with self.project.edit(f"Accept {counted(len(keys), 'mention')}{whose}"):
            self.write(cast, mentions.rows, keys, how)

    def remove(self, novel: int, spans: Iterable[Span], how: str = SINGLY) -> None:
        """Say that the mentions at these spans are none. The detector's proposals there stay away."""
        cast = self.cast.of(novel)
        chosen = cast.mentions.at(spans).rows
        with self.project.edit(f"Remove {counted(len(chosen), 'mention')}"):
            self.write(cast, chosen, [None] * len(chosen), how)

    def dismiss(self, novel: int, spans: Iterable[Span]) -> None:
        """Say of words that are not marked that they are no mentions."""
        cast = self.cast.of(novel)
        chosen = _checked(cast, spans)
        with self.project.edit(f"Dismiss {counted(len(chosen), 'unmarked word')}"):
            self.write(cast, chosen, [None] * len(chosen), IN_BULK)

    def adjust(self, novel: int, old: Span, new: Span) -> None:
        """Move a mention's edges. That confirms it."""
        cast = self.cast.of(novel)
        mention = cast.mentions.at([old])
        if len(mention) != 1:
            raise Problem("Edges are moved for one mention at a time. Select words that touch just one.")
        character, chosen = cast.characters[mention.owners[0]], _checked(cast, [new])
        with self.project.edit(f"Adjust a mention of {character.name}"):
            if not overlapping(mention.starts, mention.ends, chosen)[0]:
                self.remove(novel, mention.spans())
            self.write(cast, chosen, [character.key], SINGLY)

    def write(self, cast: NovelCast, spans: NDArray[Any], keys: Sequence[str | None], how: str) -> None:
        """Inside a step: the current annotator's decisions on spans that do not overlap. None is nobody."""
        if not len(spans):
            return
        book, me = cast.novel, self.project.people.me().id
        votes = self.cast.votes(book.id)
        ruled = self._reopen(cast, spans)
        rows = (read_votes(self.project, book, False) if ruled else votes).rows
        rows = rows[(rows[:, ANNOTATOR] == me) & overlapping(rows[:, START], rows[:, END], spans)]
        packed = spans[:, 0] << 32 | spans[:, 1]
        # What they replace becomes “no mention”, so that no proposal comes back from under it.
        replaced = rows[(rows[:, KEY] != NOBODY) & ~np.isin(rows[:, START] << 32 | rows[:, END], packed)]
        every = np.concatenate([spans, replaced[:, [START, END]]])
        keys = [*keys, *[None] * len(replaced)]
        self.cast.characters.anchor(book.id, {key for key in keys if key})
        detected = self._detected(cast, every, keys)
        for volume in book.volumes:
            write_votes(self.project, volume, me, how, zip(*every.T.tolist(), keys, detected, strict=True))

    def _detected(self, cast: NovelCast, spans: NDArray[Any], keys: Sequence[str | None]) -> list[bool]:
        """Whether each decision repeats a proposal: the same span, for the same character."""
        proposed, numbers = self.cast.proposed(cast.novel.id), dict[Any, int]()
        found, owners = proposed.found, proposed.owners(numbers)
        if not len(owners):
            return [False] * len(keys)
        at = np.searchsorted(found.starts, spans[:, 0]).clip(max=len(owners) - 1)
        same = (found.starts[at] == spans[:, 0]) & (found.ends[at] == spans[:, 1])
        return (same & (owners[at] == [numbers.get(key, -1) for key in keys])).tolist()

    def _reopen(self, cast: NovelCast, spans: NDArray[Any]) -> bool:
        """Take back the rulings that overlap the spans, and say whether there were any."""
        found = False
        for volume in cast.novel.volumes:
            rulings = self.project.decisions.latest(RULING, volume.id)
            subjects = [at for (_, at), ruling in rulings.items() if ruling]
            starts, ends = as_rows(span_of(volume, at) for at in subjects).T
            touched = np.flatnonzero(overlapping(starts, ends, spans))
            self.project.decide(RULING, [(volume.id, subjects[at], False) for at in touched])
            found |= bool(len(touched))
        return found

    def settle(self, novel: int, rulings: Iterable[tuple[Dispute, Sequence[Vote]]]) -> None:
        """For each dispute, the votes that hold: none if there is no mention. Everyone's own votes remain."""
        cast, rulings, people = self.cast.of(novel), list(rulings), self.project.people.all()
        votes = read_votes(self.project, cast.novel, False)
        with self.project.edit(f"Settle {counted(len(rulings), 'mention')} in “{cast.novel.title}”"):
            self._reopen(cast, as_rows(dispute[:2] for dispute, _ in rulings))
            for dispute, held in rulings:
                volume = cast.novel.volume_at(dispute.start)
                saw = sorted(
                    [people[vote.annotator].uuid, subject(volume, (vote.start, vote.end)), vote.character]
                    for vote in votes.touching(dispute.start, dispute.end)
                )
                spans = {(vote.start, vote.end): vote.character for vote in held} or {dispute[:2]: None}
                self.project.decide(
                    RULING,
                    [
                        (volume.id, subject(volume, span), {"character": key, "saw": saw})
                        for span, key in spans.items()
                    ],
                )

    def mark_done(
        self, novel: int, done: bool = True, parts: Sequence[Section] | None = None, accept_rest: bool = False
    ) -> None:
        """Say that every mention in these sections, or in all, is marked.

        Proposals that are still open there are put aside, unless `accept_rest` confirms them.
        Finishing the whole novel also confirms the genders and kinds that are proposed for its cast.
        """
        cast = self.cast.of(novel)
        what = f"“{cast.novel.title}”" if parts is None else counted(len(parts), "chapter")
        parts = cast.sections if parts is None else parts
        with self.project.edit(f"Mark the names in {what} as {'done' if done else 'not done'}"):
            if done and accept_rest:
                self.accept(novel, [(part.start, part.end) for part in parts])
            if done and all(part.done or part in parts for part in cast.sections) and parts:
                named = [one.key for one in self.cast.of(novel).characters if one.confirmed]
                self.cast.characters.accept_guesses(novel, named)
            people = self.project.people.all()
            for volume in cast.novel.volumes:
                edits = self.project.decisions.read(MENTION, volume.id)
                saw = sorted({people[edit.annotator].uuid for edit in edits})
                for part in parts:
                    if part.volume == volume.id:
                        mark = {"range": [part.start - volume.offset, part.end - volume.offset], "saw": saw}
                        self.project.decide(sections.DONE, [(volume.id, part.subject, done and mark)])

    def import_names(self, text: int, story: Span, names: Sequence[MarkedName]) -> None:
        """Inside a step. Names outside the story are left out, and a text with mentions keeps its own."""
        who = self.project.people.me().id
        if not names or who in [made.annotator for made in self.project.decisions.read(MENTION, text)]:
            return
        source = self.project.store.texts.read(text)
        volume = Volume(text, "", "", 0, len(source), story, 0)
        keys, marks, reached = dict[str, str](), [], volume.story[0]
        for name in sorted(names, key=lambda name: name.start):
            start, end = trimmed(source, name.start, name.end)
            if reached <= start < end <= volume.story[1] and tidy(name.character):
                key, reached = keys.setdefault(alias_key(name.character), tidy(name.character)), end
                marks.append((start, end, key, False))
        write_votes(self.project, volume, who, IMPORTED, marks)


def _checked(cast: NovelCast, spans: Iterable[Span]) -> NDArray[np.int64]:
    """The spans trimmed and sorted, as rows of start and end."""
    chosen = all_trimmed(cast.text, spans)
    starts, ends = chosen.T
    if not len(chosen) or (starts >= ends).any() or starts[0] < 0:
        raise Problem("No words are selected. Select a name or a phrase in the text first.")
    if (ends - starts).max() > LONGEST_MENTION:
        raise Problem(
            f"A mention can be {LONGEST_MENTION} characters long at most. Select a name or a phrase."
        )
    if (starts[1:] < ends[:-1]).any():
        raise Problem("Two of these mentions overlap. Mark them one at a time.")
    if any(((starts < volume.offset) & (volume.offset < ends)).any() for volume in cast.novel.volumes):
        raise Problem("A mention cannot run from one volume into the next. Select less.")
    if cast.is_sample and not inside(starts, [(part.start, part.end) for part in cast.sections]).all():
        raise Problem(
            "This copy asks for the names in some chapters only. Choose one from the list of chapters."
        )
    return chosen
