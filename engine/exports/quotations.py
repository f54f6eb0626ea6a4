"""Find where people's own writing, such as the guideline, quotes the novels."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from engine.library.novels import join_bodies
from engine.text.tokens import Tokens, tokenise

# So many words in a row count as a passage.
SHORTEST_PASSAGE = 6
_OMISSION = "[…]"
Passage = tuple[str, ...]
Search = Callable[[set[Passage]], set[Passage]]  # which of these stand in a story


def _words(tokens: Tokens) -> list[str]:
    return [form.casefold().replace("’", "'") for form in tokens.forms]


def without_quotations(writings: Iterable[str], search: Search) -> dict[str, str]:
    """Each writing that shares a passage with a story, and what is left of it without."""
    places: dict[Passage, list[tuple[str, int, int]]] = defaultdict(list)
    for writing in set(writings):
        tokens = tokenise(writing)
        forms = _words(tokens)
        words = [forms[word] for word in tokens.ids]
        for at in range(len(words) - SHORTEST_PASSAGE + 1):
            last = at + SHORTEST_PASSAGE - 1
            places[tuple(words[at : last + 1])].append((writing, tokens.starts[at], tokens.ends[last]))
    quoted: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for passage in search(set(places)) if places else ():
        for writing, start, end in places[passage]:
            quoted[writing].append((start, end))
    return {writing: _omit(writing, spans) for writing, spans in quoted.items()}


def passages_in(passages: set[Passage], novel: tuple[list[bytes], list[tuple[int, int]]]) -> set[Passage]:
    """Those that the story has. The novel is given as its bodies and story, for a worker."""
    bodies, story = novel
    tokens, vocabulary = tokenise(join_bodies(bodies)).within(story), set(chain(*passages))
    forms = _words(tokens)
    known = np.append(0, np.cumsum(np.array([form in vocabulary for form in forms], bool)[tokens.ids]))
    all_known = known[SHORTEST_PASSAGE:] - known[:-SHORTEST_PASSAGE] == SHORTEST_PASSAGE
    return passages.intersection(
        tuple(forms[word] for word in tokens.ids[at : at + SHORTEST_PASSAGE].tolist())
        for at in np.flatnonzero(all_known).tolist()
    )


def _omit(writing: str, spans: list[tuple[int, int]]) -> str:
    kept, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            kept += [writing[at:start], _OMISSION]
        at = end
    return "".join(kept) + writing[at:]
