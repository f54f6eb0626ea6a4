"""A project file's decisions at one moment, held in memory so that two files can be compared."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.team.kinds import HANDOUT, LINE_OF_WORK, LINE_STEPS, SAME_PERSON
from store import merging
from store.annotators import Annotator
from store.merging import Key, Row, Trace
from store.project_file import ProjectFile
from store.texts import Text


@dataclass(frozen=True)
class Snapshot:
    people: dict[int, Annotator]
    texts: dict[int, Text]
    fingerprints: dict[int, bytes]
    rows: list[Row]
    presence: dict[int, bool]  # by text; false if it was removed
    sets: dict[int, str]  # of the texts that are joined as volumes
    same_people: list[tuple[str, str]]
    successors: dict[int, int]  # of the texts that were replaced
    lines: dict[str, str]
    line_steps: dict[str, list[int]]
    handout: str  # empty if the file is none
    step_dates: list[int]
    traces: list[Trace]
    overwritten: list[Row]  # by merges, newest first

    @classmethod
    def of(cls, file: ProjectFile) -> "Snapshot":
        """Call it inside a transaction or a snapshot."""
        latest = file.decisions.latest
        return cls(
            file.annotators.all(),
            file.texts.all(),
            file.texts.fingerprints(),
            merging.all_rows(file),
            {text: present for (text, _), present in latest("present").items()},
            {
                text: str(join.get("set"))
                for (text, _), join in latest("volume").items()
                if isinstance(join, dict)
            },
            [(one, other) for (_, one), other in latest(SAME_PERSON).items()],
            merging.successors(file),
            {line: answer for (_, line), answer in latest(LINE_OF_WORK).items()},
            {line: steps for (_, line), steps in latest(LINE_STEPS).items()},
            file.state.get(HANDOUT, ""),
            merging.step_dates(file),
            merging.traces(file),
            merging.overwritten(file),
        )

    @cached_property
    def by_key(self) -> dict[Key, Row]:
        return {row[:4]: row for row in self.rows}

    @cached_property
    def by_uuid(self) -> dict[str, Annotator]:
        return {person.uuid: person for person in self.people.values()}

    @cached_property
    def at_work(self) -> set[int]:
        """The annotators who have made any decision."""
        return {row.annotator for row in self.rows}

    def count_novels(self, texts: Iterable[int]) -> int:
        return len({self.sets.get(text, text) for text in texts})

    def texts_in(self, other: "Snapshot") -> dict[int, int]:
        """The other's id of each text that both have, and 0 for the whole project."""
        ids = {text.hash: text.id for text in other.texts.values()}
        return {0: 0} | {text.id: ids[text.hash] for text in self.texts.values() if text.hash in ids}
