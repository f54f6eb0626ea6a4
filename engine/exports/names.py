"""A novel's cast as exports show it: what people decided, and the proposals apart if they are wanted."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from engine.characters.model import Mentions, NovelCast
from engine.characters.words import is_pronoun
from engine.exports.marked import Part
from engine.exports.privacy import Privacy


@dataclass(frozen=True)
class Member:
    """All of a member whose status is `proposed` is the detector's."""

    name: str
    aliases: list[str]
    status: str
    gender: str
    protagonist: bool
    narrator: bool
    figure: str
    note: str
    kind: str
    fields: list[dict[str, str]]  # the project's own, each with its `name` and `value`
    mentions: int
    proposed_mentions: int
    proposed_aliases: list[str]  # that the detector adds to a confirmed member's


@dataclass(frozen=True)
class Names:
    cast: NovelCast
    members: dict[int, Member]  # by the position that `mentions.owners` gives
    mentions: Mentions  # without those in dispute

    @classmethod
    def of(cls, cast: NovelCast, include_proposed: bool, privacy: Privacy) -> "Names":
        mentions = cast.undisputed(include_proposed)
        decided = _aliases(cast, mentions.take(~mentions.undecided))
        open_ones = mentions.take(mentions.undecided)
        proposed, counts = (
            _aliases(cast, open_ones),
            np.bincount(open_ones.owners, minlength=len(cast.characters)),
        )
        members = {}
        for owner, character in enumerate(cast.characters):
            if character.is_proposed and not counts[owner]:
                continue
            typed = [alias for alias, uses in character.aliases.items() if not uses]
            aliases = proposed[owner] if character.is_proposed else decided[owner] + typed
            members[owner] = Member(
                name=privacy.name(character.name),
                aliases=list(map(privacy.name, aliases)),
                status="proposed" if character.is_proposed else "confirmed",
                gender="" if character.gender_is_proposed and not character.is_proposed else character.gender,
                protagonist=character.protagonist,
                narrator=character.narrator,
                figure=privacy.name(character.figure),
                note=privacy.note(character.note),
                kind="person" if character.kind_is_proposed and not character.is_proposed else character.kind,
                fields=[
                    {"name": privacy.detail(name), "value": privacy.detail(value)}
                    for name, value in sorted(character.fields.items())
                ],
                mentions=character.confirmed,
                proposed_mentions=int(counts[owner]),
                proposed_aliases=[privacy.name(alias) for alias in proposed[owner] if alias not in aliases],
            )
        ranked = sorted(members.items(), key=lambda pair: _rank(pair[1]))
        return cls(cast, dict(ranked), mentions)

    def parts(self, chapters: Collection[int]) -> list[Part]:
        """The story, cut at these offsets of chapters. No edge cuts through a mention."""
        mentions, finished = self.cast.confirmed, set(self.cast.finished())

        def moved(edge: int) -> int:
            across = mentions.ends[mentions.touching(edge, edge)]
            return int(across[0]) if len(across) else edge

        return [
            Part(
                one.title if one.start in chapters else None,
                moved(one.start),
                moved(one.end),
                one in finished,
            )
            for one in self.cast.sections
        ]


def _rank(member: Member) -> tuple[int, int, str]:
    """Proposals have no say in the order of what people decided."""
    return -member.mentions, -member.proposed_mentions, member.name


def _aliases(cast: NovelCast, mentions: Mentions) -> dict[int, list[str]]:
    """Each owner's aliases among the mentions, the commonest first. A pronoun is none."""
    pairs, uses = np.unique(mentions.owners << 32 | mentions.aliases, return_counts=True)
    found = defaultdict(list)
    aliases = [cast.aliases[alias] for alias in (pairs & 0xFFFFFFFF).tolist()]
    for _, alias, owner in sorted(zip((-uses).tolist(), aliases, (pairs >> 32).tolist(), strict=True)):
        if not is_pronoun(alias, cast.novel.language):
            found[owner].append(alias)
    return found
