"""Texts that are editions of each other, because somebody put one in another's place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from engine.decisions.kinds import KINDS
from engine.decisions.ledger import value_of
from engine.library.kinds import SUCCESSOR
from store.decisions import STANDING, Row
from store.texts import Text

if TYPE_CHECKING:
    from engine.project import Project


class Route(NamedTuple):
    old: int
    new: int
    shares_opening: bool = True
    shares_ending: bool = True


class Lineage:
    """A replacement links two texts whether or not it stands here."""

    def __init__(self, successors: Iterable[Row], texts: Mapping[int, Text]) -> None:
        ids = {text.hash: number for number, text in texts.items()}
        self._links: dict[int, dict[int, Route]] = defaultdict(dict)
        for row in successors:
            if row.kind == SUCCESSOR and not row.is_undone and (new := ids.get(row.subject)):
                parts = value_of(row)
                if parts or new not in self._links[row.text]:
                    shares = (parts["opening"], parts["ending"]) if parts else (True, True)
                    self._links[row.text][new] = Route(row.text, new, *shares)
                    self._links[new][row.text] = Route(new, row.text, *shares)

    @classmethod
    def of(cls, project: Project) -> Lineage:
        successors = project.store.decisions.rows([SUCCESSOR])
        return cls(successors, project.store.texts.all() if successors else {})

    def texts(self) -> list[int]:
        return list(self._links)

    def routes(self, text: int) -> list[Route]:
        """To every other text of its lineage."""
        found = [Route(text, text)]
        for _, reached, opening, ending in found:
            for link in self._links.get(reached, {}).values():
                if all(route.new != link.new for route in found):
                    found.append(
                        Route(text, link.new, opening and link.shares_opening, ending and link.shares_ending)
                    )
        return found[1:]


def outdated_copies(project: Project) -> list[Row]:
    """Decisions that stand on an earlier edition, but have been replaced on the one in the Library."""
    lineage, present = Lineage.of(project), project.novels.of_volumes()
    rows, replaced = project.store.decisions.rows(KINDS, lineage.texts()), defaultdict[int, set[str]](set)
    for row in rows:
        if row.text in present and not row.is_undone and not row.is_held:
            for route in lineage.routes(row.text):
                replaced[route.new].update(row.replaces.split())
    return [
        row
        for row in rows
        if row.text not in present and row.state == STANDING and row.id in replaced[row.text]
    ]
