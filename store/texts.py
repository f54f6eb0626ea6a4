"""Source texts as they were imported. They never change; corrections are decisions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from store.database import Database
from store.errors import DamagedPart
from store.packing import StoredBody, damaged_text, decompress, parse_all, stored_body, to_json


class Text(NamedTuple):
    id: int
    hash: str
    file: str
    length: int
    words: int
    story: tuple[int, int]
    metadata: dict[str, str | int]


@dataclass(frozen=True)
class NewText:
    hash: str
    file: str
    length: int
    words: int
    story: tuple[int, int]
    metadata: dict[str, str | int]
    chapters: list[tuple[str, int]]
    fingerprint: bytes
    body: bytes
    vocabulary: str


class Texts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, new: NewText, editions: Iterable[int]) -> int:
        with self._db.transaction():
            text = self._db.value(
                "INSERT INTO texts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                [new.hash, new.file, new.length, new.words, *new.story, to_json(new.metadata)],
            )
            self._db.run(
                "INSERT INTO bodies VALUES (?, ?, ?, ?)",
                [text, new.fingerprint, to_json(new.chapters), new.body],
            )
            self.index(text, new.vocabulary)
            self._db.run_many("INSERT INTO editions VALUES (?, ?)", [(text, other) for other in editions])
            self._db.touch("texts")
        return text

    def index(self, text: int, vocabulary: str) -> None:
        self._db.run("INSERT INTO search (rowid, words) VALUES (?, ?)", [text, vocabulary])

    def mend(self, new: NewText) -> bool:
        """If this text is stored already and damaged, store it again. Returns whether it was."""
        text = self.with_hash(new.hash)
        if text is None:
            return False
        has_chapters, is_intact = self.has_chapters(text), self.body(text).is_intact()
        if not has_chapters:
            self._rewrite(text, "chapters", to_json(new.chapters))
        if not is_intact:
            self.put_body(text, new.body)
        return not (has_chapters and is_intact)

    def put_body(self, text: int, body: bytes) -> None:
        self._rewrite(text, "body", body)

    def _rewrite(self, text: int, column: str, value: str | bytes) -> None:
        with self._db.transaction():
            self._db.run(f"UPDATE bodies SET {column} = ? WHERE text = ?", [value, text])
            self._db.touch("texts")

    def all(self) -> dict[int, Text]:
        rows = self._db.rows("SELECT * FROM texts")
        metadata = parse_all(row[7] for row in rows)
        return {
            row[0]: Text._make((*row[:5], row[5:7], each)) for row, each in zip(rows, metadata, strict=True)
        }

    def with_hash(self, digest: str) -> int | None:
        return self._db.value("SELECT id FROM texts WHERE hash = ?", [digest])

    def body(self, text: int) -> StoredBody:
        """Compressed, as it is best sent to a worker. `decompress` checks it."""
        query = """SELECT CAST(coalesce(body, '') AS BLOB), hash, file
                   FROM texts LEFT JOIN bodies ON text = id WHERE id = ?"""
        return stored_body(*self._db.rows(query, [text])[0])

    def read(self, text: int) -> str:
        return decompress(self.body(text))

    def chapters(self, text: int) -> list[tuple[str, int]]:
        stored = self._db.value("SELECT CAST(chapters AS BLOB) FROM bodies WHERE text = ?", [text])
        try:
            return json.loads(stored or "")
        except ValueError as error:
            raise damaged_text(self.body(text).file) from error

    def has_chapters(self, text: int) -> bool:
        """Can its list of chapters be read?"""
        try:
            self.chapters(text)
        except DamagedPart:
            return False
        return True

    def fingerprints(self) -> dict[int, bytes]:
        return dict(self._db.rows("SELECT text, fingerprint FROM bodies"))

    def editions(self) -> list[tuple[int, int]]:
        """Pairs of texts that are the same work."""
        return self._db.rows("SELECT text, other FROM editions")

    def containing(self, words: Iterable[str]) -> set[int]:
        """The texts that have all the words, in any case. A final `*` stands for any ending."""
        query = " ".join(
            '"{}"{}'.format(word.rstrip("*").replace('"', '""'), "*" * word.endswith("*")) for word in words
        )
        return {text for (text,) in self._db.rows("SELECT rowid FROM search WHERE search MATCH ?", [query])}
