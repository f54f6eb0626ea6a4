"""Which passages of a novel the language model reads."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.characters.who_is_who import who_is_who
from engine.codebook.questions import AT_ENDING
from engine.jobs import Progress
from engine.library.novel import Novel
from engine.reading import prompts
from engine.reading.prompts import Prompt

if TYPE_CHECKING:
    from engine.project import Project
    from engine.reading.runtime import LanguageModel

_MAIN_CHARACTERS = 2
_LONGEST_TOKEN = 8  # in letters, on average
_BEFORE_NAME = 120  # letters


@dataclass(frozen=True)
class Excerpt:
    """More than will be read: only the model's tokens tell where to cut it."""

    start: int
    text: str
    character: str = ""  # whose last appearance it is
    named_at: int = 0


def excerpts_of(project: Project, book: Novel, part: str, progress: Progress) -> list[Excerpt]:
    """The first page, or else the last page and the main characters' last appearances."""
    text, letters = project.novels.text(book.id), _LONGEST_TOKEN * prompts.PAGE_TOKENS
    if part != AT_ENDING:
        start, end = book.story[0]
        return [Excerpt(start, text[start : min(end, start + letters)])]
    start, end = book.story[-1]
    start = max(start, end - letters)
    found = [Excerpt(start, text[start:end])]
    for one in who_is_who(project, book.id, _MAIN_CHARACTERS, progress).characters:
        named_at = int(one.mentions[-1, 0])
        start, end = book.story[book.volumes.index(book.volume_at(named_at))]
        start = max(start, named_at - _BEFORE_NAME)
        end = min(end, start + _LONGEST_TOKEN * prompts.APPEARANCE_TOKENS)
        found.append(Excerpt(start, text[start:end], one.name, named_at))
    return found


@dataclass(frozen=True)
class Judged:
    """A passage, and for each prompt what the model made of the answers once it had read so far."""

    start: int
    end: int
    scores: list[list[float]]


def judge(model: LanguageModel, excerpts: list[Excerpt], asked: list[Prompt]) -> list[Judged]:
    """The page comes first. Then comes the last appearance of each main character who is not named on it."""
    page, *appearances = excerpts
    part, found = asked[0].part, list[Judged]()

    def read(excerpt: Excerpt, introduction: str, tokens: int, at_end: bool) -> None:
        letters = model.fitting(_plain(excerpt.text), tokens, at_end)
        start, end = _whole_words(excerpt.text, letters, at_end, is_cut=bool(excerpt.character))
        model.read(introduction + _plain(excerpt.text[start:end]))
        scores = list(map(model.ask, asked))
        found.append(Judged(excerpt.start + start, excerpt.start + end, scores))

    model.begin()
    names = [each.character for each in appearances]
    read(page, prompts.before_page(part, names), prompts.PAGE_TOKENS, part == AT_ENDING)
    for each in appearances:
        if not any(done.start <= each.named_at < done.end for done in found):
            read(each, prompts.before_appearance(each.character), prompts.APPEARANCE_TOKENS, False)
    return found


def _plain(text: str) -> str:
    """A line for each paragraph, without the underscores that mark italics."""
    paragraphs = re.split(r"\n\s*\n", text.replace("_", ""))
    return "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs).strip()


def _whole_words(text: str, letters: int, at_end: bool, is_cut: bool) -> tuple[int, int]:
    """The range of whole words at one end that has about so many letters once it is plain."""
    # Scripts without spaces have no words to keep whole.
    words = [found.span() for found in re.finditer(r"\S{1,30}", text)]
    words = words[is_cut:] or words or [(0, 0)]
    kept = list[tuple[int, int]]()
    for start, end in reversed(words) if at_end else words:
        letters -= end - start + 1
        if kept and letters < -1:
            break
        kept.append((start, end))
    return min(kept)[0], max(kept)[1]
