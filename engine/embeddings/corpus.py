"""Turn novels into one stream of terms: words, and one token for each mention of a character."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.sources import MapCharacter, MapNovel, Source
from engine.jobs import Progress, quietly
from engine.text.headings import in_headings
from engine.text.language import language
from engine.text.paragraphs import flow
from engine.text.tokens import STOP, Tokens, lower_case, tokenise

# gensim ignores whatever follows a sentence's 10,000th token.
LONGEST_SENTENCE = 10_000
# Starts a character's key, and no word's.
_CHARACTER = "@"


@dataclass(frozen=True)
class Corpus:
    """Terms are numbered from the most frequent down, so a minimum count keeps the first so many.

    Token i is the term `terms[i]`, written `forms[written[i]]` at `starts[i]:ends[i]` of its novel.
    """

    language: str
    novels: list[MapNovel]
    keys: list[str]
    names: list[str]
    counts: NDArray[np.intp]
    characters: dict[int, MapCharacter]
    forms: list[str]
    terms: NDArray[np.int32]
    written: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    pauses: NDArray[np.uint8]
    novel_ends: NDArray[np.intp]

    def size(self, min_count: int) -> int:
        return int((self.counts >= min_count).sum())

    def sentence_ends(self) -> NDArray[np.intp]:
        ends = np.flatnonzero(self.pauses >= STOP) + 1
        starts = np.r_[0, ends[:-1]]
        long = ends - starts > LONGEST_SENTENCE
        cuts = [
            np.arange(start + LONGEST_SENTENCE, end, LONGEST_SENTENCE)
            for start, end in zip(starts[long], ends[long], strict=True)
        ]
        return np.sort(np.concatenate([ends, *cuts]))

    def spread_tokens(self, size: int, most: int) -> Iterator[NDArray[np.intp]]:
        """For each of the first `size` terms, up to `most` of its tokens, spread evenly over the corpus."""
        order = np.argsort(self.terms, kind="stable")
        first = 0
        for count in self.counts[:size].tolist():
            taken = min(count, most)
            yield order[first + np.arange(taken) * count // taken]
            first += count


def word_key(code: str, spelling: str) -> Callable[[str], str]:
    """The function that gives all the forms of a word the same key."""
    if spelling == "written":
        return lower_case
    return language(code).lemma if spelling == "lemmas" else language(code).fold


def build_corpus(sources: list[Source], code: str, spelling: str, progress: Progress = quietly) -> Corpus:
    numbers: dict[str, int] = {}
    cast: dict[str, MapCharacter] = {}
    columns = []
    for done, source in enumerate(sources):
        progress(done, len(sources), "Reading the novels")
        tokens = _story_tokens(source, code)
        renumbered = np.array([numbers.setdefault(form, len(numbers)) for form in tokens.forms], np.int32)
        offsets = tokens.starts.astype(np.int32), tokens.ends.astype(np.int32)
        columns.append((renumbered[tokens.ids], *offsets, tokens.pauses))
        for character in source.cast:
            key = _CHARACTER + character.key
            cast[key] = _joined(cast[key], character) if key in cast else character
    written, starts, ends, pauses = map(np.concatenate, zip(*columns, strict=True))

    forms, form_counts = list(numbers), np.bincount(written, minlength=len(numbers))
    key_of = word_key(code, spelling)
    form_keys = [form if form in cast else key_of(form) for form in forms]
    totals: Counter[str] = Counter()
    names: dict[str, str] = {}
    for form in np.argsort(-form_counts, kind="stable")[: np.count_nonzero(form_counts)].tolist():
        key = form_keys[form]
        totals[key] += int(form_counts[form])
        # A word is shown in its most frequent spelling, or as its lemma if that is written anywhere.
        if key not in names or (spelling == "lemmas" and _is_lemma(code, forms[form], names[key], key)):
            names[key] = cast[key].name if key in cast else forms[form].replace("’", "'")
    keys = [key for key, _ in totals.most_common()]
    rank = {key: term for term, key in enumerate(keys)}
    return Corpus(
        language=code,
        novels=[source.novel for source in sources],
        keys=keys,
        names=[names[key] for key in keys],
        counts=np.array([totals[key] for key in keys], np.intp),
        characters={rank[key]: cast[key] for key in keys if key in cast},
        # The tagger reads a mention as a name.
        forms=[cast[form].name.rpartition(" ")[2] if form in cast else form for form in forms],
        terms=np.array([rank.get(key, -1) for key in form_keys], np.int32)[written],
        written=written,
        starts=starts,
        ends=ends,
        pauses=pauses,
        novel_ends=np.cumsum([len(column[0]) for column in columns]),
    )


def _is_lemma(code: str, form: str, rival: str, lemma: str) -> bool:
    fold = language(code).fold
    return fold(form) == lemma != fold(rival)


def _joined(one: MapCharacter, other: MapCharacter) -> MapCharacter:
    return replace(
        one,
        novels=tuple(dict.fromkeys(one.novels + other.novels)),
        aliases=tuple(dict.fromkeys(one.aliases + other.aliases)),
        gender=one.gender or other.gender,
        protagonist=one.protagonist or other.protagonist,
    )


def _story_tokens(source: Source, code: str) -> Tokens:
    """The story's words, with the words of each mention drawn together into its character's token."""
    words = tokenise(flow(source.read())).within(source.story)
    words = replace(words, pauses=language(code).pauses(words)).take(~in_headings(words, source.chapters))
    ids, ends, pauses = words.ids.copy(), words.ends.copy(), words.pauses
    start, end, who = np.array(source.mentions, np.intp).reshape(-1, 3).T
    # A mention takes in every word that it touches, so `Orla` takes `Orla's`.
    first, last = np.searchsorted(words.ends, start, "right"), np.searchsorted(words.starts, end) - 1
    # Of mentions that overlap, the earliest and longest counts.
    order = np.lexsort((-last, first))
    order = order[first[order] <= last[order]]
    order = order[first[order] > np.r_[-1, np.maximum.accumulate(last[order])[:-1]]]
    first, last, who = first[order], last[order], who[order]

    ids[first], ends[first], pauses[first] = len(words.forms) + who, ends[last], pauses[last]
    inside = np.zeros(len(ids) + 1, np.int8)
    inside[first + 1] += 1
    inside[last + 1] -= 1
    forms = words.forms + [_CHARACTER + character.key for character in source.cast]
    return Tokens(forms, ids, words.starts, ends, pauses).take(np.cumsum(inside[:-1]) == 0)
