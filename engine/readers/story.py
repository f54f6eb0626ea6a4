"""Find the story and its chapters in what a reader has made of a file."""

from dataclasses import dataclass, replace

from engine.readers import gutenberg
from engine.readers.bounds import likely_places, safest
from engine.readers.bounds_model import BoundsModel
from engine.readers.chapters import numbered_chapters, titled_chapters
from engine.readers.document import Chapter, Document, Places
from engine.readers.edges import numbered
from engine.readers.headings import heading
from engine.readers.layout import is_end_mark, trim
from engine.text.paragraphs import without_furniture


@dataclass(frozen=True)
class Book:
    """What lies within a file's markup and licence, where the story is looked for."""

    text: str  # the whole file's, without running heads
    start: int
    end: int
    chapters: list[Chapter]

    @classmethod
    def of(cls, document: Document) -> "Book":
        start, end = trim(document.text, *gutenberg.book_bounds(document.text, *document.story))
        if start == end:
            start, end = trim(document.text, 0, len(document.text))
        text, chapters = without_furniture(document.text), list(document.chapters)
        if len(chapters) < 2:
            chapters = numbered_chapters(text, start, end) or chapters
        return cls(text, start, end, chapters)


def with_story(document: Document, start_is_marked: bool, model: BoundsModel | None = None) -> Document:
    """The markup's bounds are never widened. Even a marked body may end in a scanned advertisement."""
    book = Book.of(document)
    places: dict[str, Places] = {"start": [(book.start, 1.0)]}
    if not start_is_marked:
        chapters = numbered(book.chapters, book.start, book.end)
        places["start"] = likely_places(book.text, book.start, book.end, chapters, "start", model)
    start = safest(places["start"], "start")
    places["end"] = likely_places(
        book.text, start, book.end, numbered(book.chapters, start, book.end), "end", model
    )
    end = safest(places["end"], "end")
    return replace(document, story=(start, end), chapters=tuple(_chapters(book, start, end)), places=places)


def _chapters(book: Book, start: int, end: int) -> list[Chapter]:
    chapters = [each for each in book.chapters if start <= each.start < end and not is_end_mark(each.title)]
    # The book's title and its author's name may be set as headings, with no text below them.
    while len(chapters) > 1 and not heading(chapters[0].title):
        if chapters[1].start - chapters[0].start > len(chapters[0].title) + 10:
            break
        del chapters[0]
    return chapters if len(chapters) > 1 else titled_chapters(book.text, start, end) or chapters
