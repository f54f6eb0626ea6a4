"""A word's class is its usual part of speech. Characters are a class of their own."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from engine.embeddings.corpus import Corpus
from engine.jobs import Progress, quietly
from engine.text.tagging import Occurrence, tagger_for, usual_tag

CHARACTER = "character"
# The class of every word in a language that has no tagger.
UNTAGGED = "word"
_MAIN_CLASSES = 6
_SAMPLE = 15
_REACH = 3


def word_classes(corpus: Corpus, size: int, progress: Progress = quietly) -> list[str]:
    """The classes of the first `size` terms."""
    tagger = tagger_for(corpus.language)
    classes = []
    for term, tokens in enumerate(corpus.spread_tokens(size, _SAMPLE)):
        if term % 500 == 0:
            progress(term, size, "Finding parts of speech")
        if term in corpus.characters:
            classes.append(CHARACTER)
        elif tagger is None:
            classes.append(UNTAGGED)
        else:
            # Striding makes the first few votes come from different parts of the corpus.
            in_turn = [token for offset in range(4) for token in tokens[offset::4].tolist()]
            classes.append(usual_tag(tagger, (_occurrence(corpus, token) for token in in_turn)))
    return classes


def main_classes(classes: list[str]) -> list[str]:
    """The six parts of speech that have the most words."""
    words = Counter(classes)
    del words[CHARACTER]
    return [name for name, _ in words.most_common(_MAIN_CLASSES)]


def clusters(classes: list[str]) -> NDArray[np.intp]:
    """Each term's number among the main classes and the characters, or -1 if it is in neither."""
    numbers = {name: number for number, name in enumerate([*main_classes(classes), CHARACTER])}
    return np.array([numbers.get(name, -1) for name in classes], np.intp)


def _occurrence(corpus: Corpus, token: int) -> Occurrence:
    around = slice(max(token - _REACH, 0), token + _REACH)
    words = [corpus.forms[form] for form in corpus.written[around].tolist()]
    return words, corpus.pauses[around].tolist(), token - around.start
