"""What a reader makes of a file. Offsets are code points in `text`, end exclusive."""

from dataclasses import dataclass, field

Metadata = dict[str, str | int]
# Offsets at which a bound may lie, each with its chance.
Places = list[tuple[int, float]]


@dataclass(frozen=True)
class Chapter:
    title: str
    start: int

    @classmethod
    def titled(cls, headings: list[str], start: int) -> "Chapter":
        """A chapter whose title has several lines, such as its number and its name."""
        lines = [line for heading in headings for line in heading.split("\n") if line]
        stopped = [f"{line}." if line[-1].isalnum() else line for line in lines[:-1]]
        return cls(" ".join(stopped + lines[-1:]), start)


@dataclass(frozen=True)
class MarkedName:
    """A name that the file itself marks, as TEI's persName does."""

    start: int
    end: int
    character: str


@dataclass(frozen=True)
class Document:
    text: str
    story: tuple[int, int]
    chapters: tuple[Chapter, ...] = ()
    # Whichever of title, author, year, language, gender, source and licence the file gives.
    metadata: Metadata = field(default_factory=dict)
    names: tuple[MarkedName, ...] = ()
    # For the story's `start` and `end`, where they had to be found.
    places: dict[str, Places] = field(default_factory=dict)
