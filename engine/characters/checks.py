"""`project.cast.review`: the next check on a novel's cast, and what each answer does.

There are four kinds, and those come first whose answer should mend the most mentions:

- same: "Is Miss Taylor the same woman as Mrs. Weston, under another name?"
- who: "Who is “Miss Bennet” here?"
- turn: "Is “Catherine” two people, before and after here?"
- person: "Is Longbourn a person?"
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.characters.contexts import PLAIN, Numbers, Prose
from engine.characters.kinds import ANSWER
from engine.characters.model import DOUBTFUL, IN_BULK, INSPECTED, PROPOSED, Character, NovelCast, Span, tidy
from engine.characters.votes import write_hints
from engine.errors import Problem
from engine.manager import Manager, remembered
from engine.wording import counted

if TYPE_CHECKING:
    from engine.characters.cast import Cast
    from engine.characters.likely_errors import Doubts
    from engine.characters.likely_errors.forms import Doubt

MOST_PASSAGES = 8
_OWN_PASSAGES, _UNTYPICAL_PASSAGES, _MOST_WEIGHED = 5, 2, 150
# A mention that resembles a passage by so much is confirmed with it.
_ALIKE = 0.62
# A check is worth asking if it should mend this share of the names, but at least and at most so many.
_WORTH, _LEAST_WORTH, _MOST_WORTH = 1 / 4000, 0.5, 1.25
NOT_A_PERSON = ""


class Answer(NamedTuple):
    caption: str
    apply: Callable[[], object]  # one undo step
    character: str = ""  # the key of the one whom it names, if any


@dataclass(frozen=True)
class Prompt:
    key: str
    kind: str  # same, who, turn or person
    text: str
    remark: str  # what is at stake
    character: str  # the key of the one who has the mentions at stake
    stake: list[Span]
    passages: list[Span]
    own_passages: int  # so many are of that character; the others are for comparison
    answers: list[Answer]
    other: Callable[[str], object]  # the answer “somebody else”, given a name
    reject: Callable[[], object]  # the answer “not a person”
    # The answer “they differ”: for each own passage a name, NOT_A_PERSON, or None to leave it open.
    each: Callable[[Sequence[str | None]], object]


class Outlook(NamedTuple):
    wrong: int  # the estimated number of wrong mentions among the names that are marked
    names: int
    checks: int  # how many are worth asking now. Answers may bring up others


@dataclass(eq=False)
class Checks:
    """Those of one cast as it stands. Working them out is slow but reads no file, so any thread may do it."""

    review: CastReview
    cast: NovelCast
    prose: Prose
    settled: Collection[tuple[str, str]]
    joined: Collection[str]

    @cached_property
    def _doubts(self) -> Doubts:
        from engine.characters.likely_errors import Doubts

        return Doubts(self.prose, self.cast, self.settled, self.joined)

    def next(self, skipped: Collection[str] = (), exhaustive: bool = False) -> Prompt | None:
        """The check whose answer should mend the most mentions, other than those with these keys.

        There is none once no check is worth the time, unless the review is to be `exhaustive`.
        """
        doubts = self._doubts
        waiting = (doubt for doubt in _open(doubts, exhaustive) if _key(doubts, doubt) not in skipped)
        return next((self.review.prompt(doubts, doubt) for doubt in waiting), None)

    def outlook(self) -> Outlook:
        doubts = self._doubts
        wrong = 0 if self.cast.is_done else round(doubts.wrong)
        return Outlook(wrong, len(doubts.names), len(_open(doubts, False)))


class CastReview(Manager):
    def __init__(self, cast: Cast) -> None:
        super().__init__(cast.project)
        self.cast = cast

    def next(self, novel: int, skipped: Collection[str] = (), exhaustive: bool = False) -> Prompt | None:
        return self.checks(novel).next(skipped, exhaustive)

    def outlook(self, novel: int) -> Outlook:
        return self.checks(novel).outlook()

    def checks(self, novel: int) -> Checks:
        """The same object for as long as the cast and the answers stay the same."""
        return self._checks_of(self.cast.of(novel))

    @remembered(ANSWER)
    def _checks_of(self, cast: NovelCast) -> Checks:
        answers = self.project.decisions.read(ANSWER, cast.novel.id)
        settled = {made.subject.partition(":")[::2] for made in answers if made.value}
        roster = self.cast.roster(cast.novel.id)
        joined = {roster.follow(key) for key in roster.facts if roster.follow(key) != key}
        joined |= {key for key, facts in roster.facts.items() if facts.get("added")}
        return Checks(self, cast, self.cast.prose(cast.novel.id), settled, joined)

    def prompt(self, doubts: Doubts, doubt: Doubt) -> Prompt:
        cast, names = doubts.cast, doubts.names
        novel, character = cast.novel.id, cast.characters[doubt.character]
        rivals = [cast.characters[rival] for rival in doubt.rivals]
        stake, own = names.take(doubt.mentions).spans(), _passages(doubts, doubt)
        shown = names.take(own).spans()
        reject = partial(self._reject, novel, character, stake)
        settle = partial(self._settle, novel, doubt.kind, character)
        alias = cast.aliases[Counter(names.aliases[doubt.mentions].tolist()).most_common(1)[0][0]]
        other: Callable[[str], object]
        if doubt.kind == "same":
            other, compared = partial(self._merge, novel, character), doubt.rivals
            answers = [Answer(f"Yes: {one.name}", partial(other, one.name), one.key) for one in rivals]
            answers.append(Answer("A person of their own", settle))
            text = _ask_same(character, rivals)
            remark = (
                f"If so, these {counted(len(stake), 'mention')} join theirs. If not, this is asked no more."
            )
        elif doubt.kind == "turn":
            later = [span for span in shown if span in stake]
            other, compared = partial(self._give, novel, stake, later, []), []
            second = next(name for name in _later_names(character.name) if not cast.named(name))
            answers = [Answer("One person", settle, character.key)]
            answers += [
                Answer(f"Two: the later is {one.name}", partial(other, one.name), one.key) for one in rivals
            ]
            answers.append(Answer("Two people", partial(other, second)))
            text = f"Is “{alias}” two people, before and after {cast.place_of(stake[0][0])}?"
            remark = f"If so, {counted(len(stake), 'mention')} from there on are proposed for the later one."
        else:
            alike = _alike(doubts, doubt, own)
            # Where a name is known to be mixed, an answer says nothing sure about the rest.
            other, compared = partial(self._give, novel, [] if doubt.is_mixed else stake, shown, alike), []
            if doubt.kind == "person":
                answers = [Answer("Yes", partial(other, character.name), character.key), Answer("No", reject)]
                text = f"Is {character.name} a person?"
            else:
                offered = [character, *rivals]
                answers = [Answer(one.name, partial(other, one.name), one.key) for one in offered]
                wording = _with_epithet(doubts, doubt)
                if wording and not cast.named(second := wording[0].upper() + wording[1:]):
                    answers.append(Answer(f"Another: {second}", partial(other, second)))
                text, compared = f"Who is “{wording or alias}” here?", doubt.rivals
            remark = _remark(len(shown) + len(alike), len(stake))
            if character.key in cast.suspects:
                remark = f"This name was rejected in another novel. {remark}"
        comparisons = [_surest(doubts, rival) for rival in compared if len(doubts.mentions[rival])]
        passages = [*shown, *names.take(comparisons).spans()]
        each = partial(self._give_each, novel, shown, settle if doubt.kind == "same" else None)
        key = _key(doubts, doubt)
        return Prompt(
            key,
            doubt.kind,
            text,
            remark,
            character.key,
            stake,
            passages,
            len(shown),
            answers,
            other,
            reject,
            each,
        )

    def _settle(self, novel: int, kind: str, character: Character) -> None:
        """An answer that changes nothing is stored, so that it is not asked for again."""
        with self.project.edit(f"Keep {character.name} as one person of their own"):
            self.cast.characters.anchor(novel, [character.key])
            self.project.decide(ANSWER, [(novel, f"{kind}:{character.key}", True)])

    def _merge(self, novel: int, character: Character, name: str) -> None:
        if other := self.cast.of(novel).named(name):
            lesser, greater = sorted((character, other), key=lambda one: one.count)
            book, own = self.project.novels.get(novel), self.cast.of(novel).mentions_of(lesser.key)
            with self.project.edit(f"Merge {lesser.name} into {greater.name}"):
                # The answer is about this name, so nobody need ask who it is afterwards.
                write_hints(self.project, book, own.take(own.status == PROPOSED).spans(), lesser.key)
                self.cast.characters.merge(novel, [lesser.key], greater.key, take_fuller_name=True)
            return
        with self.project.edit(f"Rename {character.name} to {tidy(name)}"):
            self.cast.characters.rename(novel, character.key, name)
            self._settle(novel, "same", character)

    def _reject(self, novel: int, character: Character, spans: list[Span]) -> None:
        """What a person has confirmed is not removed by one key."""
        if len(spans) == character.count and not character.confirmed:
            self.cast.characters.reject(novel, [character.key])
            return
        mentions = self.cast.of(novel).mentions.at(spans)
        if not mentions.undecided.any():
            raise Problem(f"The mentions of {character.name} are confirmed. Reject them in the cast instead.")
        self.cast.mentions.remove(novel, mentions.take(mentions.undecided).spans(), IN_BULK)

    def _give(self, novel: int, stake: list[Span], shown: list[Span], alike: list[Span], name: str) -> None:
        """What was shown counts as inspected, and its like as accepted in bulk. The rest stay proposals."""
        mentions = self.cast.mentions
        with self.project.edit(f"Confirm {counted(len(shown) + len(alike), 'mention')} of {tidy(name)}"):
            if stake:
                cast = self.cast.of(novel)
                keys = {cast.characters[owner].key for owner in cast.mentions.at(stake).owners.tolist()}
                keys.add(mentions.propose(novel, stake, name))
                if len(keys) == 2:
                    self.project.decide(ANSWER, [(novel, "apart:" + "\t".join(sorted(keys)), True)])
            for spans, how in [(shown, INSPECTED), (alike, IN_BULK)]:
                if spans:
                    mentions.give(novel, spans, name, how)

    def _give_each(
        self, novel: int, shown: list[Span], settle: Callable[[], None] | None, names: Sequence[str | None]
    ) -> None:
        """A name that means several people is nobody's second name, which `settle` records."""
        if len(names) != len(shown):
            raise Problem(f"This check has {counted(len(shown), 'passage')}. Give one answer for each.")
        given = defaultdict(list)
        for span, name in zip(shown, names, strict=True):
            if name is not None:
                given[name].append(span)
        with self.project.edit(f"Sort out {counted(sum(map(len, given.values())), 'mention')}"):
            for name, spans in given.items():
                if name == NOT_A_PERSON:
                    self.cast.mentions.remove(novel, spans, INSPECTED)
                else:
                    self.cast.mentions.give(novel, spans, name, INSPECTED)
            if settle and len(given) > 1:
                settle()


def _open(doubts: Doubts, exhaustive: bool) -> list[Doubt]:
    if doubts.cast.is_sample or doubts.cast.is_done:
        return []
    worth = 0 if exhaustive else np.clip(_WORTH * len(doubts.names), _LEAST_WORTH, _MOST_WORTH)
    return [doubt for doubt in doubts.all if doubt.gain > worth]


def _key(doubts: Doubts, doubt: Doubt) -> str:
    key = f"{doubt.kind}:{doubts.cast.characters[doubt.character].key}"
    if doubt.kind != "who":
        return key
    title, words = doubts.prose.name_words(doubts.cast.aliases[doubts.names.aliases[doubt.mentions].min()])
    return f"{key}:{title}:{words}:{_with_epithet(doubts, doubt)}"


def _ask_same(character: Character, rivals: list[Character]) -> str:
    genders = {one.gender for one in (character, *rivals)}
    who = "woman" if genders == {"female"} else "man" if genders == {"male"} else "person"
    if not rivals:
        return f"Is {character.name} in the cast under another name too?"
    *firsts, last = (one.name for one in rivals)
    others = f"{', '.join(firsts)} or {last}" if firsts else last
    return f"Is {character.name} the same {who} as {others}, under another name?"


def _later_names(name: str) -> list[str]:
    return [f"{name} the younger", *(f"{name} ({number})" for number in range(3, 100))]


def _with_epithet(doubts: Doubts, doubt: Doubt) -> str:
    """Such as `little Arthur`, if all the mentions at stake have an epithet."""
    if (doubts.epithets[doubt.mentions] == PLAIN).any():
        return ""
    wordings = Counter(doubts.prose.with_epithet(*span) for span in doubts.names.take(doubt.mentions).spans())
    return wordings.most_common(1)[0][0]


def _remark(confirmed: int, at_stake: int) -> str:
    rest = f" The other {at_stake - confirmed:,} follow it, as proposals." if at_stake > confirmed else ""
    return f"Your answer confirms {counted(confirmed, 'mention')}.{rest}"


def _passages(doubts: Doubts, doubt: Doubt) -> Numbers:
    if doubt.kind != "turn":
        return _telling(doubts, doubt.mentions, 3 if doubt.kind == "same" else _OWN_PASSAGES)
    own = doubts.mentions[doubt.character]
    earlier = own[(own < doubt.mentions[0]) & np.isin(doubts.words[own], doubts.words[doubt.mentions])]
    sides = (earlier if len(earlier) else own[own < doubt.mentions[0]], doubt.mentions)
    # The narrator speaks of who is there, while people speak of the dead too.
    told = [
        side[~doubts.company.spoken[side]] if (~doubts.company.spoken[side]).any() else side for side in sides
    ]
    return np.unique([side[int(share * (len(side) - 1))] for side in told for share in (0.04, 0.5, 0.96)])


def _telling(doubts: Doubts, mentions: Numbers, count: int) -> Numbers:
    """Those that stand for the most others that may be wrong, and then the least typical."""
    if len(mentions) <= count:
        return mentions
    names, contexts = doubts.names, doubts.contexts(mentions)
    weights = 0.03 + names.risks[mentions] + 0.2 * (names.status[mentions] == DOUBTFUL)
    drawn = np.searchsorted(np.cumsum(weights), np.linspace(0, weights.sum(), _MOST_WEIGHED, endpoint=False))
    drawn = np.union1d(drawn, np.flatnonzero(contexts.epithets != PLAIN)[:10]).clip(max=len(mentions) - 1)
    contexts = contexts.take(drawn)
    resemblance, covered, chosen = contexts.resemblance(contexts), np.zeros(len(drawn)), list[int]()
    np.fill_diagonal(resemblance, 1)
    # A speaker may mean anybody, while the narrator keeps to one name for each.
    preference = np.where(contexts.spoken, 1.6, 1)
    for left in range(min(count, len(drawn)), 0, -1):
        merit = (resemblance - covered).clip(0) @ weights[drawn]
        if left <= _UNTYPICAL_PASSAGES < count - 1:
            merit = 1 - covered
        merit[chosen] = -1
        chosen.append(int((merit * preference).argmax()))
        covered = np.maximum(covered, resemblance[chosen[-1]])
    return mentions[np.sort(drawn[chosen])]


def _alike(doubts: Doubts, doubt: Doubt, shown: Numbers) -> list[Span]:
    if doubt.is_mixed:
        return []
    contexts, is_shown = doubts.contexts(doubt.mentions), np.isin(doubt.mentions, shown)
    is_alike = contexts.resemblance(contexts.take(is_shown)).max(1) > _ALIKE
    is_alike &= ~is_shown & (doubts.names.status[doubt.mentions] != DOUBTFUL)
    return doubts.names.take(doubt.mentions[is_alike]).spans()


def _surest(doubts: Doubts, character: int) -> int:
    """A mention to compare with: a confirmed one, or else one under the name that the cast has for them."""
    own, names = doubts.mentions[character], doubts.names
    name = doubts.cast.characters[character].name
    is_full = np.array([doubts.cast.aliases[alias] == name for alias in names.aliases[own].tolist()])
    is_usual = doubts.form_ids[own] == doubts.main_form[character]
    merit = 8 * ~names.undecided[own] + 4 * (names.status[own] != DOUBTFUL) + 2 * is_full + is_usual
    best = own[merit == merit.max()]
    return int(best[len(best) // 2])
