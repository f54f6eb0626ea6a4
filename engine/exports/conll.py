"""CoNLL: a token a line with its character and BIO tag, and a blank line after each sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.characters.model import Mentions
from engine.exports.corpus import Add, Corpus, Entry
from engine.exports.marked import MarkedText
from engine.library.novel import Novel
from engine.text.language import Language, language
from engine.text.tokens import STOP, Tokens, code_points, word_edges

_NEW_DOCUMENT = b"-DOCSTART- -X- O O\n\n"  # spaCy knows it by exactly these letters
_WIDE_SPACES = [code for code in range(0x80, 0x3001) if chr(code).isspace()]
# What follows a token until its columns are filled in. The text has no control characters.
_PLAIN, _LAST_IN_SENTENCE, _IN_MENTION = b"\x01", b"\x02", b"\x03"


@contextmanager
def write(corpus: Corpus, path: Path, novels: Sequence[Novel]) -> Iterator[Add]:
    def add(entry: Entry) -> None:
        characters = {owner: _column(member.name) for owner, member in entry.names.members.items()}
        corpus.append(path, _document, entry.marked, characters)

    yield add


def _document(marked: MarkedText, characters: dict[int, str]) -> bytes:
    text, names, tongue = marked.text, marked.mentions.take(~marked.pronouns), language(marked.novel.language)
    # Where one chapter ends and the next begins, the edge occurs twice.
    edges = Counter(edge for part in marked.parts if part.is_finished for edge in (part.start, part.end))
    outer = sorted(edge for edge, count in edges.items() if count % 2)
    rows = (
        _rows(text[start:end], start, names.within([(start, end)]), characters, tongue)
        for start, end in zip(outer[::2], outer[1::2], strict=True)
    )
    return b"".join([_NEW_DOCUMENT, *rows])


def _column(text: str) -> str:
    return "_".join(text.split())


def _rows(text: str, offset: int, mentions: Mentions, characters: dict[int, str], tongue: Language) -> bytes:
    """A novel has some 200,000 tokens, so they are cut as arrays and never become strings of their own."""
    codes = code_points(f"{text}  ").copy()
    wide = np.flatnonzero(codes >= 0x80)
    codes[wide[np.isin(codes[wide], _WIDE_SPACES)]] = ord(" ")
    starts, ends = mentions.starts - offset, mentions.ends - offset
    edges, stops = _token_edges(text, codes, tongue)
    edges[starts], edges[ends] = True, True
    lasts = np.flatnonzero(edges[1:] & (codes[:-1] > ord(" ")))
    if not len(lasts):
        return b""

    firsts, counts = (
        np.searchsorted(lasts, starts),
        np.searchsorted(lasts, ends) - np.searchsorted(lasts, starts),
    )
    which = np.repeat(np.arange(len(mentions)), counts)
    places = np.arange(len(which)) - (np.cumsum(counts) - counts)[which]
    named = firsts[which] + places
    closes = np.zeros(len(lasts), bool)
    closes[np.searchsorted(lasts, stops) - 1] = True
    closes[named] &= lasts[named] + 1 == ends[which]
    closes[-1] = True
    marks = np.where(closes, ord(_LAST_IN_SENTENCE), ord(_PLAIN))
    marks[named] = ord(_IN_MENTION)
    marked = _with_marks(codes, lasts, marks)
    pieces = marked.replace(_PLAIN, b"\t_\tO\n").replace(_LAST_IN_SENTENCE, b"\t_\tO\n\n").split(_IN_MENTION)

    tails = zip(mentions.owners[which].tolist(), places.tolist(), closes[named].tolist(), strict=True)
    rows = [
        piece + f"\t{characters[owner]}\t{'I' if place else 'B'}-PER\n".encode() + b"\n" * is_last
        for piece, (owner, place, is_last) in zip(pieces, tails, strict=False)
    ]
    return b"".join([*rows, pieces[-1]])


def _with_marks(codes: NDArray[np.uint32], lasts: NDArray[np.intp], marks: NDArray[np.intp]) -> bytes:
    """The text in UTF-8 without its spaces, and with a mark after each of the last characters."""
    encoded = np.frombuffer(str(codes.data, "utf-32-le").encode(), np.uint8)
    wide = np.flatnonzero(codes >= 0x80)
    extra_bytes = np.append(0, np.cumsum(1 + (codes[wide] >= 0x800) + (codes[wide] >= 0x10000)))
    # Each byte gets an empty one after it, which is faster than inserting.
    spread = encoded.astype("<u2").view(np.uint8)
    spread[2 * (lasts + extra_bytes[np.searchsorted(wide, lasts, "right")]) + 1] = marks
    return spread.tobytes().translate(None, b"\0 \t\n\r")


def _words(text: str, tongue: Language) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.uint8]]:
    """Starts, ends and pauses. Only the words on either side of a stop need to be looked at."""
    starts, ends, pauses = word_edges(text)
    is_near = (pauses == STOP) | np.roll(pauses == STOP, 1)
    is_near[-1:] = True
    near = np.flatnonzero(is_near)
    numbers: dict[str, int] = {}
    spans = zip(starts[near].tolist(), ends[near].tolist(), strict=True)
    ids = np.array([numbers.setdefault(text[start:end], len(numbers)) for start, end in spans], np.int32)
    pauses[near] = tongue.pauses(Tokens(list(numbers), ids, starts[near], ends[near], pauses[near]))
    return starts, ends, pauses


def _token_edges(
    text: str, codes: NDArray[np.uint32], tongue: Language
) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """At which offsets a token may begin or end, and the offsets of the spaces that end a sentence."""
    starts, ends, pauses = _words(text, tongue)
    # An abbreviation keeps its full stop.
    ends = ends + ((pauses == 0) & (codes[ends] == ord(".")))
    turns = np.zeros(len(codes), bool)
    turns[starts] = True
    turns[ends] ^= True
    in_word = np.logical_xor.accumulate(turns)
    # Outside words, a run of one sign is one token: `--`, `...`.
    edges = np.ones(len(codes), bool)
    edges[1:] = (in_word[1:] != in_word[:-1]) | (~in_word[1:] & (codes[1:] != codes[:-1]))
    # A mention ends before 's. Unless every word does, the cut would give the tag away.
    signs = np.flatnonzero((codes == ord("'")) | (codes == ord("’")))
    edges[signs[(codes[signs + 1] | 32 == ord("s")) & ~in_word[signs + 2]]] = True

    # A sentence ends at the last space before the next word, so that each keeps its quotation marks.
    spaces, closing = np.append(-1, np.flatnonzero(codes <= ord(" "))), np.flatnonzero(pauses[:-1] == STOP)
    stops = spaces[np.searchsorted(spaces, starts[closing + 1]) - 1]
    return edges, np.append(stops[stops >= ends[closing]], np.flatnonzero(codes == ord("\n")))
