"""Answer the checks from the gold data, through the calls that the window makes."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from engine.characters.checks import Prompt
from engine.characters.model import Mentions, NovelCast, Span
from engine.project import Project
from tools.names_gold import GoldNovel, pair_mentions


class Answerer:
    """A reader who knows who is who in the cast, and who is meant in the passages that a check shows.

    The gold data marks only some mentions. Of a passage without a mark it knows nothing, and it never
    learns that a name is nobody's. A check that it cannot answer is skipped, and counts all the same.
    """

    def __init__(self, project: Project, novel: int, gold: GoldNovel) -> None:
        self.project, self.novel, self.gold = project, novel, gold
        self.skipped: set[str] = set()

    def answers(self) -> Iterator[Prompt]:
        while prompt := self.project.cast.review.next(self.novel, self.skipped):
            if not self._answer(prompt):
                self.skipped.add(prompt.key)
            yield prompt

    def _answer(self, prompt: Prompt) -> bool:
        cast = self.project.cast.of(self.novel)
        truth = self._truth(cast.mentions)
        meant = [truth.get(span) for span in prompt.passages[: prompt.own_passages]]
        known, entries = [who for who in meant if who], self._entries(cast, truth)
        if prompt.kind in ("same", "turn") and prompt.character in entries:
            # Whether two entries are one person is a matter of the cast, not of any passage.
            known = known if prompt.kind == "turn" and known else [entries[prompt.character]]
        if not known:
            return False
        without = prompt.character if prompt.kind == "same" else ""
        names = {who: self._name(cast, entries, who, without) for who in known}
        if prompt.kind == "same":
            name = names[known[0]]
            # A reader knows the larger parts, but would not think of a smaller one that is not offered.
            offered, other = [answer.character for answer in prompt.answers], cast.named(name or "")
            if other and other.key not in offered and other.count < cast.get(prompt.character).count:
                name = None
            (prompt.answers[-1].apply if name is None else lambda: prompt.other(name))()
        elif prompt.kind == "turn" and len(names) == 1:
            prompt.answers[0].apply()
        elif len(names) == 1 and (len(known) > 1 or entries.get(prompt.character) == known[0]):
            prompt.other(names[known[0]] or _new(known[0]))
        else:
            prompt.each([who and (names[who] or _new(who)) for who in meant])
        return True

    def _truth(self, mentions: Mentions) -> dict[Span, str]:
        spans, gold = mentions.spans(), self.gold.mentions
        return {spans[ours]: gold[theirs][2] for theirs, ours in pair_mentions(gold, mentions).items()}

    def _entries(self, cast: NovelCast, truth: dict[Span, str]) -> dict[str, str]:
        """Whom each entry's name stands for: the one who has most of its marked mentions under that name."""
        votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        mentions = cast.mentions
        for at in np.flatnonzero([span in truth for span in mentions.spans()]).tolist():
            owner = cast.characters[mentions.owners[at]]
            is_own_name = cast.aliases[mentions.aliases[at]] == owner.name
            span = int(mentions.starts[at]), int(mentions.ends[at])
            votes[owner.key][truth[span]] += 1000 if is_own_name else 1
        return {key: counts.most_common(1)[0][0] for key, counts in votes.items()}

    def _name(self, cast: NovelCast, entries: dict[str, str], who: str, without: str) -> str | None:
        """The most mentioned entry that stands for somebody."""
        return next(
            (one.name for one in cast.characters if entries.get(one.key) == who and one.key != without), None
        )


def _new(who: str) -> str:
    return f"{who} (added)"
