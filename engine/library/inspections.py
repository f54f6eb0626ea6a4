"""What a scholar should look at in a text: story bounds that are in doubt, and a poor scan."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from engine.errors import DamagedPart, StorageProblem
from engine.jobs import Progress, in_parallel, quietly
from engine.library import novels
from engine.library.kinds import BOUND_KEPT
from engine.manager import Manager, remembered
from engine.readers.bounds import other_place
from engine.readers.document import Document, Places
from engine.readers.edges import SIDES, Side
from engine.text.cleanliness import cleanliness
from engine.text.paragraphs import flow
from engine.text.tokens import Tokens, tokenise
from store.packing import decompress

if TYPE_CHECKING:
    from engine.project import Project
    from store.texts import Text

_CACHE, _VERSION = "inspection", "1"
TOPICS = (f"cache:{_CACHE}", BOUND_KEPT, *novels.TOPICS)


class Inspection(NamedTuple):
    """Of one source text, as it was stored."""

    story: tuple[int, int]
    places: dict[str, Places]
    cleanliness: float | None

    @classmethod
    def of(cls, document: Document, story: Tokens) -> Inspection:
        """Bounds that came with a text, as in JSON Lines, are not doubted."""
        places = document.places or {
            side: [(at, 1.0)] for side, at in zip(SIDES, document.story, strict=True)
        }
        return cls(document.story, places, cleanliness(story, str(document.metadata.get("language", ""))))


@dataclass(frozen=True)
class Doubt:
    """Offsets are in the novel."""

    novel: int
    volume: int
    side: Side
    at: int
    other: int  # where the bound may lie instead

    @property
    def span(self) -> tuple[int, int]:
        return min(self.at, self.other), max(self.at, self.other)

    @property
    def would_add(self) -> bool:
        return (self.other > self.at) == (self.side == "end")


def _inspect(work: tuple[Text, bytes]) -> Inspection | None:
    """For a text that came without one: from an older project or a colleague."""
    from engine.readers.story import with_story

    try:
        stored, text = work[0], decompress(work[1])
    except DamagedPart:  # That is for `check` to report.
        return None
    suffix = PurePath(stored.file).suffix.lower()
    # The markup is gone, but its bounds still hold.
    is_tei = suffix in (".xml", ".tei")
    limits = stored.story if is_tei or suffix == ".epub" else (0, len(text))
    found = with_story(Document(text, limits, metadata=stored.metadata), is_tei)
    return Inspection.of(replace(found, story=stored.story), tokenise(flow(text)).within([stored.story]))


class Inspections(Manager):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._loaded: dict[int, Inspection] = {}

    @remembered(*TOPICS)
    def _current(self) -> dict[int, Inspection]:
        """By source text."""
        texts = self.project.novels.of_volumes().keys()
        lacking = dict.fromkeys(map(str, texts - self._loaded.keys()), _VERSION)
        for owner, (info, _) in self.store.cache.get_many(_CACHE, lacking).items():
            self._loaded[int(owner)] = Inspection(*info)
        return self._loaded

    @remembered(*TOPICS)
    def missing(self) -> list[int]:
        """The source texts that `complete` has yet to inspect."""
        # In this order, or a text that an import adds between the two reads would seem to lack one.
        texts, current = self.project.novels.of_volumes(), self._current()
        return [text for text in texts if text not in current]

    def keep(self, text: int, inspection: Inspection) -> None:
        self.store.cache.put(_CACHE, str(text), _VERSION, list(inspection), {})

    def complete(self, progress: Progress = quietly) -> None:
        if not (missing := self.missing()):
            return
        stored = self.store.texts.all()
        work = ((stored[text], self.store.texts.body(text)) for text in missing)
        inspections = in_parallel(_inspect, work, len(missing), progress, "Checking bounds and scans")
        for text, inspection in zip(missing, inspections, strict=True):
            if inspection:
                self._loaded[text] = inspection
                with suppress(StorageProblem):  # a read-only project
                    self.keep(text, inspection)
        self.memory.clear()

    @remembered(*TOPICS)
    def cleanliness(self) -> dict[int, float]:
        """By novel, the share of well-formed words in its worst volume, where that can be told."""
        current, found = self._current(), {}
        for novel in self.project.novels.all():
            shares = [current[each.id].cleanliness for each in novel.volumes if each.id in current]
            if known := [share for share in shares if share is not None]:
                found[novel.id] = min(known)
        return found

    @remembered(*TOPICS)
    def doubts(self) -> dict[int, list[Doubt]]:
        """By novel, in the order of its text. A bound that somebody has moved or kept is not in doubt."""
        current, kept = self._current(), self.project.decisions.latest(BOUND_KEPT)
        found: dict[int, list[Doubt]] = {}
        for novel in self.project.novels.all():
            for volume in (each for each in novel.volumes if each.id in current):
                for side, at, stored in zip(SIDES, volume.story, current[volume.id].story, strict=True):
                    other = other_place(current[volume.id].places[side], at, side)
                    if other is None or at != stored or kept.get((volume.id, side)):
                        continue
                    if (other < volume.story[1]) if side == "start" else (other > volume.story[0]):
                        doubt = Doubt(novel.id, volume.id, side, volume.offset + at, volume.offset + other)
                        found.setdefault(novel.id, []).append(doubt)
        return found

    def move_bound(self, doubt: Doubt) -> None:
        """To the other place."""
        self.project.novels.move_story(doubt.novel, **{doubt.side: doubt.other})

    def keep_bound(self, doubt: Doubt) -> None:
        with self.project.edit(f"Keep the {doubt.side} of “{self.project.novels.get(doubt.novel).title}”"):
            self.project.decide(BOUND_KEPT, [(doubt.volume, doubt.side, True)])
