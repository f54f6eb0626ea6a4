"""A novel as it stands now: its source texts with everyone's corrections applied."""

from dataclasses import dataclass
from typing import NamedTuple

# Stands between the volumes in a novel's text.
VOLUME_BREAK = "\n\n"
# No detail may be called so, since details are shown to those who label blind.
LABEL_FIELDS = ("label", "ending", "prediction", "suggestion")


class Volume(NamedTuple):
    id: int  # of the source text
    hash: str
    file: str
    offset: int  # where it starts in the novel's text
    length: int
    story: tuple[int, int]  # within the volume
    words: int


@dataclass(frozen=True)
class Novel:
    volumes: tuple[Volume, ...]
    title: str
    author: str  # the one name for all spellings; empty if unknown
    author_spelling: str
    year: int | None
    language: str
    fields: dict[str, str]  # gender, source, licence and the user's own
    exclusion: str | None  # why it is left out of labelling and training
    work: int  # shared by all editions of a novel

    @property
    def id(self) -> int:
        return self.volumes[0].id

    @property
    def file(self) -> str:
        return self.volumes[0].file

    @property
    def last(self) -> Volume:
        return self.volumes[-1]

    @property
    def words(self) -> int:
        return sum(volume.words for volume in self.volumes)

    @property
    def story(self) -> list[tuple[int, int]]:
        """The ranges of the novel's text that are story, one for each volume."""
        return [(volume.offset + volume.story[0], volume.offset + volume.story[1]) for volume in self.volumes]

    @property
    def story_key(self) -> tuple[tuple[str, tuple[int, int]], ...]:
        """For cache keys: it differs whenever the story does."""
        return tuple((volume.hash, volume.story) for volume in self.volumes)

    def detail(self, field: str) -> str | int:
        """A field of metadata as it was entered, or an empty string."""
        standard = {"title": self.title, "author": self.author_spelling, "language": self.language}
        return (self.year or "") if field == "year" else (self.fields | standard).get(field, "")

    def volume(self, text: int) -> Volume:
        return next(volume for volume in self.volumes if volume.id == text)

    def volume_at(self, offset: int) -> Volume:
        return next((volume for volume in reversed(self.volumes) if volume.offset <= offset), self.volumes[0])
