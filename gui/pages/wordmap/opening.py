"""Read stored maps for the page. A large one takes too long for the window, so a job does it."""

from dataclasses import dataclass

from engine.embeddings.maps import SavedMap
from engine.embeddings.model import WordMap
from engine.embeddings.stability import Stability
from engine.project import Project


@dataclass(frozen=True, eq=False)
class OpenMap:
    saved: SavedMap
    map: WordMap
    stability: Stability | None

    @property
    def seeds(self) -> list[int]:
        return self.stability.seeds if self.stability else []

    @property
    def contents(self) -> str:
        return self.map.contents + (", with unreviewed names" if self.map.unreviewed else "")

    @property
    def caption(self) -> str:
        unreviewed = " · includes unreviewed names" if self.map.unreviewed else ""
        return f"{self.saved.name}: {self.map.description}{unreviewed}"


def open_maps(project: Project, wanted: list[int], already: list[OpenMap]) -> dict[OpenMap, str]:
    """Those that still exist, each with what has put it out of date. What is open is not read again."""
    stored, known = {each.id: each for each in project.maps.all()}, {each.saved.id: each for each in already}
    opened = [_open(project, stored[saved], known.get(saved)) for saved in wanted if saved in stored]
    return {each: project.maps.change(each.saved.id) for each in opened}


def _open(project: Project, saved: SavedMap, known: OpenMap | None) -> OpenMap:
    word_map = project.maps.brought_up_to_date(known.map) if known else project.maps.open(saved.id)
    seeds = project.maps.checked_seeds(saved.id)
    if known and known.map is word_map and known.saved == saved and known.seeds == seeds:
        return known
    word_map.prepare()
    return OpenMap(saved, word_map, project.maps.stability(saved.id))
