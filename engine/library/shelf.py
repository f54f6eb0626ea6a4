"""Put novels together from source texts and the decisions about them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from engine.library.kinds import BOUNDS, EXCLUSION, METADATA, PRESENT, VOLUME
from engine.library.novel import VOLUME_BREAK, Novel, Volume
from engine.manager import Manager, remembered
from store.texts import Text

Member = TypeVar("Member", bound=Hashable)


def linked_groups(pairs: Iterable[tuple[Member, Member]]) -> dict[Member, Member]:
    """For each member of a pair, one representative of all that it is linked to, however indirectly."""
    groups: dict[Member, list[Member]] = {}
    for one, other in pairs:
        larger, smaller = groups.setdefault(one, [one]), groups.setdefault(other, [other])
        if larger is not smaller:
            larger.extend(smaller)
            groups.update(dict.fromkeys(smaller, larger))
    return {member: group[0] for member, group in groups.items()}


class Shelf(Manager):
    """The parts are remembered apart, since an edit must show at once among thousands of novels."""

    def assemble(self) -> list[Novel]:
        sets, works, corrections = self._sets(), self._works(), self._corrections()
        bounds, exclusions = (
            self.project.decisions.latest(BOUNDS),
            self.project.decisions.latest(EXCLUSION),
        )
        details: list[dict[str, Any]] = [
            texts[0].metadata | corrections.get(texts[0].id, {}) for texts in sets
        ]
        authors = self.project.authors.names_for({str(fields.get("author", "")) for fields in details})
        novels = []
        for texts, fields in zip(sets, details, strict=True):
            first, spelling = texts[0], str(fields.pop("author", ""))
            novels.append(
                Novel(
                    volumes=_volumes(texts, bounds),
                    title=str(fields.pop("title", "") or first.file),
                    author=authors[spelling],
                    author_spelling=spelling,
                    year=fields.pop("year", None) or None,
                    language=fields.pop("language", ""),
                    fields={name: str(value) for name, value in fields.items() if value != ""},
                    exclusion=exclusions.get((first.id, "")) or None,
                    work=works.get(first.id, first.id),
                )
            )
        return novels

    @remembered(PRESENT, VOLUME)
    def _sets(self) -> list[list[Text]]:
        """The volumes of each novel."""
        decided = {made.text: made for made in self.project.decisions.read(PRESENT)}
        stored, joins = self.store.texts.all(), self.project.decisions.latest(VOLUME)
        sets: dict[str, dict[int, Text]] = defaultdict(dict)
        for made in (made for made in decided.values() if made.value):
            text, join = stored[made.text], joins.get((made.text, ""))
            # Two editions of a volume may claim one place. The one that came later stands alone.
            if join and join["position"] not in sets[join["set"]]:
                sets[join["set"]][join["position"]] = text
            else:
                sets[text.hash][0] = text
        ordered = [[members[position] for position in sorted(members)] for members in sets.values()]
        return sorted(ordered, key=lambda texts: texts[0].id)

    def _works(self) -> dict[int, int]:
        novel_of = {text.id: texts[0].id for texts in self._sets() for text in texts}
        pairs = self.store.texts.editions()
        return linked_groups(
            (novel_of[one], novel_of[other]) for one, other in pairs if one in novel_of and other in novel_of
        )

    @remembered(METADATA)
    def _corrections(self) -> dict[int, dict[str, Any]]:
        corrections: dict[int, dict[str, Any]] = defaultdict(dict)
        for (text, field), value in self.project.decisions.latest(METADATA).items():
            corrections[text][field] = value
        return corrections


def _volumes(texts: list[Text], bounds: dict[tuple[int, str], Any]) -> tuple[Volume, ...]:
    volumes, offset = [], 0
    for text in texts:
        moved = bounds.get((text.id, ""))
        story, words = ((moved["start"], moved["end"]), moved["words"]) if moved else (text.story, text.words)
        volumes.append(Volume(text.id, text.hash, text.file, offset, text.length, story, words))
        offset += text.length + len(VOLUME_BREAK)
    return tuple(volumes)
