"""A novel's main characters: where they come in, where they are last named, and who is missing at the end."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.characters import finding
from engine.characters.model import ALLUSION, DOUBTFUL, GROUP, NovelCast, Span, overlapping, tidy
from engine.characters.words import can_find
from engine.jobs import Progress, Workers, quietly
from engine.library.novel import Novel
from engine.readers.document import Chapter
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import STOP, lower_case, tokenise, word_starts

if TYPE_CHECKING:
    from engine.project import Project

MAIN_CHARACTERS, LAST_APPEARANCES = 6, 3
# The last pages: this many words, or this share of a shorter story.
_LAST_WORDS, _LAST_SHARE = 2000, 0.2
# Somebody is missed who is named at least this often, against the most named.
_LEADING = 1 / 3
_BEFORE, _AFTER = 110, 170  # letters around a name
_FEWEST_CAPITALS = 3


@dataclass(frozen=True)
class Appearance:
    """The name is `text[start:end]`. The words around it keep to its paragraph."""

    start: int
    end: int
    chapter: str
    before: str
    match: str
    after: str


@dataclass(frozen=True, eq=False)
class MainCharacter:
    name: str
    mentions: NDArray[np.int64]  # rows of start and end
    introduction: Appearance
    last: list[Appearance]  # in the order of the text
    words_left: int  # of the story, after the last mention
    is_missing: bool  # from the last pages, though a leading character


@dataclass(frozen=True, eq=False)
class WhoIsWho:
    characters: list[MainCharacter]  # marked protagonists and narrators first, then the most named
    # The language has no name detection, so some are mere words with capitals, and may be places.
    by_capitals: bool

    @property
    def missing(self) -> list[MainCharacter]:
        return [one for one in self.characters if one.is_missing]


class _Named(NamedTuple):
    name: str
    mentions: NDArray[np.int64]
    kind: str = ""
    protagonist: bool = False
    narrator: bool = False
    first: int = 0  # the first mention that is not in doubt


def who_is_who(
    project: Project, novel: int, most: int = MAIN_CHARACTERS, progress: Progress = quietly
) -> WhoIsWho:
    """It needs no step beforehand: names are found first where need be, so call it from a job."""
    project.cast.find([novel], progress, renew=False)
    cast = project.cast.of(novel)
    book, by_capitals = cast.novel, False
    if cast.is_sample and can_find(book.language):
        named = _detected(project, book, progress)
    elif can_find(book.language) or cast.is_done:
        named = _in_cast(cast)
    else:
        marked = [] if cast.is_sample else _in_cast(cast)
        taken = np.concatenate([cast.rejected_spans, *(one.mentions for one in marked)])
        others = [one for one in _capitalised(cast.text, book) if _share_among(one.mentions, taken) < 0.5]
        named, by_capitals = marked + others, bool(others)
    named = [one for one in named if len(one.mentions) and one.kind not in (ALLUSION, GROUP)]
    named.sort(key=lambda one: (not (one.protagonist or one.narrator), -len(one.mentions)))

    chapters, words = project.novels.chapters(novel), word_starts(cast.text)
    last_word = np.searchsorted(words, book.story[-1][1])
    often = _LEADING * max((len(one.mentions) for one in named), default=0)
    characters = []
    for one in named[:most]:
        left = int(last_word - np.searchsorted(words, one.mentions[-1, 1]))
        is_leading = (one.protagonist or len(one.mentions) >= often) and not one.narrator
        is_missing = is_leading and left > min(_LAST_WORDS, _LAST_SHARE * book.words)
        first = _appearance(cast.text, chapters, one.mentions[one.first].tolist())
        last = [_appearance(cast.text, chapters, span) for span in _last_apart(one.mentions)]
        characters.append(MainCharacter(one.name, one.mentions, first, last, left, is_missing))
    return WhoIsWho(characters, by_capitals)


def _in_cast(cast: NovelCast) -> list[_Named]:
    mentions = cast.mentions.within(cast.novel.story)
    rows, is_sure = mentions.rows, mentions.status != DOUBTFUL
    return [
        _Named(one.name, rows[own], one.kind, one.protagonist, one.narrator, int(is_sure[own].argmax()))
        for at, one in enumerate(cast.characters)
        if (own := mentions.owners == at).any()
    ]


def _share_among(spans: NDArray[np.int64], others: NDArray[np.int64]) -> float:
    return float(overlapping(spans[:, 0], spans[:, 1], others).mean())


def _detected(project: Project, book: Novel, progress: Progress) -> list[_Named]:
    """Chapters that were sampled to measure agreement on names must get no proposals, so none is stored."""
    with Workers(progress) as worker:
        work = project.novels.bodies(book.id), book.story, book.language
        found = worker.finish(worker.submit(finding.detect, work))
    rows = np.column_stack([found.starts, found.ends])
    return [_Named(one.name, rows[found.owners == at], one.kind) for at, one in enumerate(found.characters)]


def _capitalised(text: str, book: Novel) -> list[_Named]:
    """The words that have a capital inside a sentence, and hardly ever lack it."""
    words, tongue = tokenise(flow(text)).within(book.story), language(book.language)
    counts = np.bincount(words.ids, minlength=len(words.forms))
    inner = np.bincount(words.ids[1:][tongue.pauses(words)[:-1] == 0], minlength=len(words.forms))
    small: Counter[str] = Counter()
    for form, count in zip(words.forms, counts.tolist(), strict=True):
        small[lower_case(form)] += count * form[0].islower()
    rows, named = np.column_stack([words.starts, words.ends]), []
    for number in np.flatnonzero(inner >= _FEWEST_CAPITALS).tolist():
        form = words.forms[number]
        if len(form) > 2 and form.istitle() and 10 * small[lower_case(form)] < inner[number]:
            places = np.flatnonzero(words.ids == number)
            # A title, such as `Mme` or `Sig.`, hardly stands without a name after it.
            following = words.ids[np.minimum(places + 1, len(words) - 1)].tolist()
            has_capital = np.array([words.forms[each][0].isupper() for each in following])
            if np.mean(has_capital & (words.pauses[places] <= STOP)) < 0.8:
                named.append(_Named(form, rows[places]))
    return named


def _last_apart(mentions: NDArray[np.int64]) -> list[Span]:
    """The last mentions whose passages do not overlap."""
    chosen: list[Span] = []
    for start, end in reversed(mentions.tolist()):
        if not chosen or end + _AFTER + _BEFORE < chosen[0][0]:
            chosen.insert(0, (start, end))
            if len(chosen) == LAST_APPEARANCES:
                break
    return chosen


def _appearance(text: str, chapters: list[Chapter], span: Span) -> Appearance:
    start, end = span
    before, after = text[max(start - _BEFORE, 0) : start], text[end : end + _AFTER]
    if "\n\n" in before:
        before = before.rpartition("\n\n")[2]
    elif start > _BEFORE:
        before = re.sub(r"^\S*\s", "… ", before)
    if "\n\n" in after:
        after = after.partition("\n\n")[0]
    elif end + _AFTER < len(text):
        after = re.sub(r"\s\S*$", " …", after)
    passed = bisect_right(chapters, start, key=lambda chapter: chapter.start)
    before, after = (re.sub(r"\s+", " ", part.replace("_", "")) for part in (before, after))
    return Appearance(
        start, end, chapters[passed - 1].title if passed else "", before, tidy(text[start:end]), after
    )
