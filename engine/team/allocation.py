"""Who gets which novels, and which chapters are sampled for names."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from engine.characters import sections
from engine.errors import Problem
from engine.library.novel import Novel
from engine.wording import counted
from store.cache import key_of

if TYPE_CHECKING:
    from engine.project import Project

_USUAL_CHAPTER = range(3_000, 40_000)  # characters


class SampledChapter(NamedTuple):
    novel: int
    start: int
    end: int


@dataclass(frozen=True)
class Allocation:
    colleagues: dict[str, list[int]]  # name to novels; the name is empty if the colleague is to be asked
    own: list[int]
    common: list[int]  # the novels in every share
    chapters: list[SampledChapter]  # in which everybody marks the names without proposals

    @property
    def summary(self) -> str:
        shares = [
            f"{name or 'your colleague'} gets {len(novels):,}" for name, novels in self.colleagues.items()
        ]
        shares += [f"you keep {len(self.own):,}"] if self.own else []
        common = f" Everybody reads {counted(len(self.common), 'novel')}." if shares[1:] else ""
        novels = len({chapter.novel for chapter in self.chapters})
        sample = (
            f" Names are marked in {counted(len(self.chapters), 'chapter')} of {counted(novels, 'novel')}."
        )
        return f"Novels: {', '.join(shares)}.{common}{sample if novels else ''}"


def share_out(
    project: Project,
    colleagues: Sequence[str],
    novels: Sequence[Novel],
    overlap: float,
    keep_share: bool,
    name_chapters: int,
    seed: int,
) -> Allocation:
    names = _checked_names(colleagues)
    if not novels:
        raise Problem("There are no novels to hand out. Add some, or choose others.")
    if not 0 <= overlap <= 1:
        raise Problem("The overlap is a share of the novels, from none to all. Choose one such as 20%.")
    # Taking every nth of this order gives each share its part of each language.
    order = sorted(novels, key=lambda novel: (novel.language, key_of(novel.last.hash, seed)))
    count = max(round(overlap * len(order)), overlap > 0) if names[1:] or keep_share else len(order)
    common = [order[place * len(order) // count] for place in range(count)]
    everybody = {novel.id for novel in common}
    rest = [novel.id for novel in order if novel.id not in everybody]
    answered = {novel for one in project.codebook.of_novels() for novel in project.labels.of(one).mine()}
    labelled = answered.intersection(rest) if keep_share else set()
    rest, hands = [novel for novel in rest if novel not in labelled], len(names) + keep_share
    shares = [sorted(everybody.union(rest[hand::hands])) for hand in range(hands)]
    if not all(shares[: len(names)]):
        raise Problem("There are too few novels for everybody to get one. Raise the overlap, or add novels.")
    return Allocation(
        dict(zip(names, shares, strict=False)),
        sorted(labelled.union(shares[-1])) if keep_share else [],
        sorted(everybody),
        _sample_chapters(project, common, name_chapters, seed) if name_chapters else [],
    )


def _checked_names(colleagues: Sequence[str]) -> list[str]:
    names = [" ".join(name.split()) for name in colleagues]
    if not all(names):
        raise Problem("A colleague's name cannot be empty. Give a name or initials.")
    if len({name.casefold() for name in names}) < len(names):
        raise Problem("Two colleagues have the same name. Add an initial, so that their work stays apart.")
    return names or [""]


def _sample_chapters(project: Project, novels: list[Novel], count: int, seed: int) -> list[SampledChapter]:
    """Spread over as many novels as possible, and of a usual length where there is a choice."""
    ranked = []
    for novel in novels:
        chance, chapters = random.Random(key_of(novel.last.hash, seed)), sections.sections(project, novel)
        chance.shuffle(chapters)
        is_odd = {chapter: chapter.end - chapter.start not in _USUAL_CHAPTER for chapter in chapters}
        ranked += [
            (is_odd[chapter], turn, chance.random(), SampledChapter(novel.id, chapter.start, chapter.end))
            for turn, chapter in enumerate(sorted(chapters, key=is_odd.__getitem__))
        ]
    if not 0 < count <= len(ranked):
        raise Problem(
            f"The novels that everybody gets have {counted(len(ranked), 'chapter')}. "
            "Sample fewer, or raise the overlap."
        )
    return sorted(chapter for *_, chapter in sorted(ranked)[:count])
