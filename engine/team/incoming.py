"""The slow parts of a merge, made ready before the project is locked. Texts never change meanwhile."""

from collections.abc import Collection
from dataclasses import replace

from zstandard import ZstdError

from engine.errors import Problem
from engine.jobs import Progress
from engine.text.alignment import Alignment
from engine.text.fingerprint import same_work
from engine.text.language import language
from store import copying, merging
from store.packing import decompress, text_hash
from store.project_file import ProjectFile


def damaged(name: str) -> Problem:
    return Problem(f"{name} is damaged, so nothing was taken from it. Use a backup or a new copy of it.")


class Incoming:
    def __init__(self, source: ProjectFile, target: ProjectFile, progress: Progress) -> None:
        self._source, self._target, self._progress = source, target, progress
        self._vocabularies: dict[int, str] = {}
        self._alignments: dict[tuple[int, int], Alignment] = {}

    def alignment(self, old: int, new: int) -> Alignment:
        """Of two editions in the target."""
        if (old, new) not in self._alignments:
            self._progress(0, 1, "Comparing editions")
            texts = self._target.texts
            tongue = language(str(texts.all()[new].metadata.get("language", "")))
            self._alignments[old, new] = Alignment(texts.read(old), texts.read(new), tongue)
        return self._alignments[old, new]

    def check(self, texts: Collection[int]) -> None:
        """Of the source."""
        unchecked = [text for text in texts if text not in self._vocabularies]
        known = self._source.texts.all()
        for done, text in enumerate(unchecked):
            self._progress(done, len(unchecked), "Checking novels")
            if not _is_intact(self._source.texts.body(text), known[text].hash):
                raise damaged(self._source.db.path.name)
        self._vocabularies |= dict.fromkeys(unchecked, "") | copying.vocabularies(self._source.db, unchecked)

    def add(self, texts: Collection[int]) -> dict[int, int]:
        """Returns each text's id in the target."""
        self.check(texts)
        added: dict[int, int] = {}
        fingerprints = self._target.texts.fingerprints()
        for text, new in zip(texts, merging.unindexed_texts(self._source, texts), strict=True):
            self._progress(len(added), len(texts), "Copying novels")
            editions = same_work(new.fingerprint, fingerprints)
            added[text] = self._target.texts.add(replace(new, vocabulary=self._vocabularies[text]), editions)
            fingerprints[added[text]] = new.fingerprint
        return added


def _is_intact(body: bytes, digest: str) -> bool:
    try:
        return text_hash(decompress(body)) == digest
    except (ZstdError, UnicodeError):
        return False
