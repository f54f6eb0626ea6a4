"""Recognise what publishers and printers add at the end of a book."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from engine.readers.layout import ORNAMENTS, SPEECH, cue, plain_words, words

# All in characters.
_LONGEST_CATALOGUE = 20_000
_LONGEST_BLURB = 2500
_LONGEST_ENTRY = 700
_LONGEST_IMPRINT = 250
_LONGEST_SENTENCE = 300
# Keeps the work small on a file that is all cues.
_MOST_OPENINGS = 30

_SENTENCE_END = re.compile(r"[^\W\d]{2}[.!?…]+[ –—-]*[\"'”’“«»]*|\n")
_CLOSING_QUOTES = tuple('"”“«')


def publisher_cuts(text: str, start: int, end: int) -> Iterator[int]:
    """Where an advertisement or imprint that lasts until `end` begins, even inside a paragraph."""
    catalogue = max(start, end - _LONGEST_CATALOGUE)
    yield from _run_in_advertisements(text, catalogue, end)
    yield from _price_lists(text, catalogue, end)
    yield from _imprints(text, max(start, end - _LONGEST_IMPRINT), end)


def opens_advertisement(line: str) -> bool:
    title = line.lstrip(ORNAMENTS)
    opens = cue("back.advertisement").match(title) and plain_words(line) < 4
    return bool(opens or cue("back.run_in_advertisement", match_case=True).match(title))


def starts_like_publisher(text: str) -> bool:
    """A weaker test than `is_advertising`, for what follows an end mark."""
    is_imprint = any(True for _ in _imprints(text, 0, min(len(text), _LONGEST_IMPRINT)))
    opening = text[:_LONGEST_ENTRY]
    is_list_of_titles = len(words(opening)) > 25 and plain_words(opening) < len(words(opening)) / 10
    return is_imprint or is_list_of_titles or len(cue("back.trade").findall(text, 0, _LONGEST_BLURB)) > 1


def is_advertising(text: str) -> bool:
    """Whether booksellers' words run through all of it, or it is a short list of titles."""
    marks = [mark.start() for mark in cue("back.trade").finditer(text)]
    if len(marks) < 2:
        titles = cue("back.advertisement").sub(
            "", cue("back.run_in_advertisement", match_case=True).sub("", text)
        )
        is_list = not plain_words(titles) and not text.endswith(_CLOSING_QUOTES)
        return is_list and len(text) < (_LONGEST_BLURB if "\n" in text else _LONGEST_IMPRINT / 4)
    return marks[0] < _LONGEST_ENTRY and all(b - a < _LONGEST_BLURB for a, b in pairwise([*marks, len(text)]))


def _run_in_advertisements(text: str, start: int, end: int) -> Iterator[int]:
    openings = cue("back.run_in_advertisement", match_case=True).finditer(text, start, end)
    for match in islice(openings, _MOST_OPENINGS):
        sentence = _sentence_start(text, match.start())
        before = text[sentence : match.start()]
        in_sentence = plain_words(before) or re.search(r"\b[a-z]{2,} $", before) or SPEECH.match(before)
        if not in_sentence and is_advertising(text[match.start() : end]):
            yield sentence


def _price_lists(text: str, start: int, end: int) -> Iterator[int]:
    """Advertisements without a known opening: prices and editions in close order, up to the very end."""
    if not cue("back.trade").search(text, max(start, end - _LONGEST_ENTRY), end):
        return
    listed: list[re.Match[str]] = []
    for mark in reversed(list(cue("back.trade").finditer(text, start, end))):
        if (listed[-1].start() if listed else end) - mark.end() > _LONGEST_ENTRY:
            break
        listed.append(mark)
    # A story may speak of publishers, but hardly of their prices and sizes.
    figures = [mark.start() for mark in listed if re.search(r"\d", mark[0])]
    if len(listed) > 4 and len(figures) > 1:
        opening = _sentence_start(text, figures[-1])
        if plain_words(text[opening : figures[-1]]) < 3 and not SPEECH.match(text[opening:end]):
            yield opening


def _imprints(text: str, start: int, end: int) -> Iterator[int]:
    """A printer's name and town, which hold none of the lower-case words of a sentence."""
    for match in cue("back.imprint", match_case=True).finditer(text, start, end):
        line = text.rfind("\n", 0, match.start()) + 1
        is_own_line = not plain_words(text[line : match.start()])
        opening = line if is_own_line else _sentence_start(text, match.start())
        before, after = text[opening : match.start()], text[match.end() : end]
        in_speech = SPEECH.match(before) or after.endswith(_CLOSING_QUOTES)
        if not (plain_words(before) or plain_words(after[:40]) or plain_words(after) > 2 or in_speech):
            yield opening


def _sentence_start(text: str, position: int) -> int:
    earliest = max(0, position - _LONGEST_SENTENCE)
    return max((match.end() for match in _SENTENCE_END.finditer(text, earliest, position)), default=earliest)
