"""A colleague's file as a merge reads it. The slow parts are made ready before the project is locked."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec

from engine.codebook.visibility import HANDOUT
from engine.decisions.kinds import KINDS
from engine.decisions.ledger import is_sound, value_of
from engine.errors import Problem
from engine.jobs import Progress
from engine.library.kinds import PRESENT, SUCCESSOR, VOLUME
from engine.team.kinds import SENT_BACK
from engine.text.fingerprint import Works
from store import copying, other_files
from store.decisions import STANDING, WHOLE_PROJECT, Row
from store.project_file import ProjectFile


def damaged(name: str) -> Problem:
    return Problem(f"{name} is damaged, so nothing was taken from it. Use a backup or a new copy of it.")


class Incoming:
    def __init__(self, source: ProjectFile, progress: Progress) -> None:
        self._source, self._progress, self.name = source, progress, source.db.path.name
        self._vocabularies: dict[int, str] = {}
        with source.db.snapshot():
            if not source.decisions.kinds() <= KINDS.keys():
                raise Problem(
                    f"{self.name} comes from a newer version of Everafter. Update Everafter to merge it."
                )
            self.people, self.texts = source.annotators.all(), source.texts.all()
            self.fingerprints, self.residents = source.texts.fingerprints(), source.journal.residents()
            self.handout, senders = source.state.get(HANDOUT, ""), source.state.get(SENT_BACK)
            self.residents |= {who.id for who in self.people.values() if who.uuid in (senders or ())}
            try:
                self.rows = msgspec.convert(source.decisions.rows(KINDS), list[Row], strict=False)
            except (msgspec.ValidationError, TypeError) as error:
                raise damaged(self.name) from error
        texts = {WHOLE_PROJECT, *(self.fingerprints if senders is None else self.texts)}
        shelving = [row for row in self.rows if row.kind in (PRESENT, VOLUME, SUCCESSOR)]
        if not all(map(is_sound, shelving)) or any(
            row.annotator not in self.people or row.text not in texts for row in self.rows
        ):
            raise damaged(self.name)
        shown = [row for row in shelving if row.state == STANDING and row.value]
        self.presence = {row.text: value_of(row) for row in shown if row.kind == PRESENT}
        self.sets = {row[1:3]: value_of(row) for row in shown if row.kind == VOLUME}

    def check(self, texts: Collection[int]) -> None:
        unchecked = [text for text in texts if text not in self._vocabularies]
        for done, text in enumerate(unchecked):
            self._progress(done, len(unchecked), "Checking novels")
            if not self._source.texts.body(text).is_intact():
                raise damaged(self.name)
        self._vocabularies |= dict.fromkeys(unchecked, "") | copying.vocabularies(self._source.db, unchecked)

    def copy_texts(self, texts: Sequence[int], target: ProjectFile) -> dict[int, int]:
        """Returns each text's id in the target."""
        self.check(texts)
        added: dict[int, int] = {}
        works = Works(target.texts.fingerprints() if texts else {})
        for text, new in zip(texts, other_files.unindexed_texts(self._source, texts), strict=True):
            self._progress(len(added), len(texts), "Copying novels")
            editions = works.like(new.fingerprint)
            added[text] = target.texts.add(replace(new, vocabulary=self._vocabularies[text]), editions)
            works.add({added[text]: new.fingerprint})
        return added
