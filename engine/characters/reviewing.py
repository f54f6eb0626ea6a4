"""`project.cast.review`: the next question about a novel's cast, and what each answer does."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from engine.characters.kinds import ANSWER
from engine.characters.model import DOUBTFUL, IN_BULK, INSPECTED, Character, Mentions, NovelCast, Span
from engine.characters.proposals import Proposals, ProposedCharacter
from engine.errors import Problem
from engine.wording import counted

if TYPE_CHECKING:
    from engine.characters.cast import Cast
    from engine.characters.questions import Question, Reviewer

# An answer that changes nothing is stored, so that its question is not asked again.


class Answer(NamedTuple):
    caption: str
    apply: Callable[[], object]  # one undo step


@dataclass(frozen=True)
class Prompt:
    key: str
    kind: str  # same, who, person or confirm
    text: str
    remark: str  # what is at stake
    character: str  # the key of the one who has the mentions at stake
    alias: str  # theirs, if they share one
    passages: list[Span]
    own_passages: int  # so many are of the mentions at stake; the others are for comparison
    answers: list[Answer]
    other: Callable[[str], object]  # the answer “somebody else”, given a name
    reject: Callable[[], object]  # the answer “not a person”


@lru_cache(1)
def _reviewer(text: str, language: str) -> Reviewer:
    from engine.characters.questions import Reviewer

    return Reviewer(text, language)


class CastReview:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.project = cast, cast.project

    def next(self, novel: int, skipped: Collection[str] = ()) -> Prompt | None:
        """The question whose answer should mend the most mentions, other than those with these keys."""
        cast = self.cast.of(novel)
        names = cast.mentions.take(~cast.pronouns(cast.mentions))
        if cast.is_sample or cast.is_done or not len(names):
            return None
        characters = [ProposedCharacter(one.name, one.gender) for one in cast.characters]
        standing = Proposals(characters, names.starts, names.ends, names.owners, names.status == DOUBTFUL)
        answered = {*skipped, *(key for _, key in self.project.decisions.latest(ANSWER, novel))}
        asked = _reviewer(cast.text, cast.novel.language).questions(standing, ~names.undecided, answered, 1)
        return self._prompt(cast, names, asked[0]) if asked else None

    def _prompt(self, cast: NovelCast, names: Mentions, question: Question) -> Prompt:
        novel, character = cast.novel.id, cast.characters[question.character]
        at_stake, shown = names.take(question.mentions), names.take(question.passages).spans()
        spans = at_stake.spans()
        # Doubtful mentions are not confirmed along with sure ones. They are asked about afterwards.
        sure = at_stake.take(at_stake.status != DOUBTFUL).spans() if question.kind == "confirm" else []
        if sure and len(sure) < len(spans):
            shown = sure[:: math.ceil(len(sure) / len(shown))]
        reject = partial(self._reject, novel, character, spans)
        merge = partial(self._merge, novel, character)
        give = merge if question.kind == "same" else partial(self._give, novel, sure or spans, shown)
        answers, offered = [], []
        for choice in question.choices:
            if choice.character is not None:
                offered.append(cast.characters[choice.character])
                answers.append(Answer(choice.caption, partial(give, offered[-1].name)))
            elif choice.effect == "keep":
                answers.append(Answer(choice.caption, partial(self._keep, novel, character, question.key)))
            elif question.kind == "person":  # To “Do these all name Emma?”, No must not reject her.
                answers.append(Answer(choice.caption, reject))
        aliases = [cast.aliases[alias] for alias, _ in Counter(at_stake.aliases.tolist()).most_common()]
        if question.kind == "same":
            whom = offered[0].name if len(offered) == 1 else "the one you choose"
            remark = f"If so, the {counted(character.count, 'mention')} of {character.name} go to {whom}."
        else:
            remark = f"Your answer decides {counted(len(sure or spans), 'mention')}: {', '.join(aliases)}"
        alias = aliases[0] if len(aliases) == 1 else ""
        own = len(set(shown) & set(spans))
        return Prompt(
            question.key,
            question.kind,
            question.text,
            remark,
            character.key,
            alias,
            shown,
            own,
            answers,
            give,
            reject,
        )

    def _keep(self, novel: int, character: Character, question: str) -> None:
        with self.project.edit(f"Keep {character.name} apart"):
            self.project.decide(ANSWER, [(novel, question, True)])

    def _merge(self, novel: int, character: Character, name: str) -> None:
        if other := self.cast.of(novel).named(name):
            self.cast.characters.merge(novel, [character.key], other.key)
        else:
            self.cast.characters.rename(novel, character.key, name)

    def _reject(self, novel: int, character: Character, spans: list[Span]) -> None:
        """What a person has confirmed is not removed by one key."""
        if len(spans) == character.count and not character.confirmed:
            self.cast.characters.reject(novel, [character.key])
            return
        mentions = self.cast.of(novel).mentions.at(spans)
        if not mentions.undecided.any():
            raise Problem(f"The mentions of {character.name} are confirmed. Reject them in the cast instead.")
        self.cast.mentions.remove(novel, mentions.take(mentions.undecided).spans(), IN_BULK)

    def _give(self, novel: int, spans: list[Span], shown: list[Span], name: str) -> None:
        """Only the passages that were shown count as inspected."""
        seen = set(spans) & set(shown)
        with self.project.edit(f"Confirm {counted(len(spans), 'mention')} of {name}"):
            for how, part in [(IN_BULK, set(spans) - seen), (INSPECTED, seen)]:
                if part:
                    self.cast.mentions.give(novel, part, name, how)
