"""What stands around each candidate, and how a whole novel uses each phrase."""

import math
from collections import Counter, defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.characters.detection.candidates import Candidate
from engine.characters.detection.lexicon import Lexicon
from engine.characters.detection.model import Model
from engine.characters.detection.words import NameWords, Words

_MARKS = str.maketrans("“”„»«‘’‚›‹—–!?;:", "\"\"\"\"\"'''''--..,,", " \t_*")


@lru_cache(1000)
def _marks(gap: str) -> str:
    return gap.translate(_MARKS)


def is_speaking(cues: list[str], lexicon: Lexicon) -> bool:
    return cues[0][:-2] in lexicon.speech_verbs or cues[1][2:] in lexicon.speech_verbs


def neighbours(candidate: Candidate, words: Words) -> tuple[list[str], bool]:
    """The cues around a candidate, and whether it has an article. The cues look past the article."""
    first, last = candidate.first, candidate.last
    key, before, after = words.key, ["\n", "\n"], ["\n", "\n"]
    has_article = words.follows_on.item(first) and key(first - 1) in words.lexicon.articles
    first -= has_article
    if first >= 2:
        gap = _marks(words.gap(first - 1))[-1:]
        before = [gap, key(first - 1)] if gap else [key(first - 1), key(first - 2)]
    if last + 2 < len(words.ids):
        gap = _marks(words.gap(last))[:2]
        gap = gap if gap == "'s" else gap[:1]
        after = [gap, key(last + 1)] if gap else [key(last + 1), key(last + 2)]
    return [
        f"{before[0]} _",
        f"_ {after[0]}",
        f"{before[0]} _ {after[0]}",
        f"{before[1]} {before[0]} _",
        f"_ {after[0]} {after[1]}",
    ], has_article


def spelling_cues(word: str) -> list[str]:
    return [f"-{word[-length:]}" for length in (1, 2, 3, 4) if len(word) > length]


class Usage:
    """How the whole novel uses each phrase and each word in it."""

    def __init__(self, candidates: list[Candidate], words: Words, model: Model) -> None:
        self.counts: Counter[tuple[str, ...]] = Counter()
        self.untitled: Counter[tuple[str, ...]] = Counter()
        self.articles: Counter[tuple[str, ...]] = Counter()
        self.speaking: Counter[tuple[str, ...]] = Counter()
        self.cue_sums: defaultdict[tuple[str, ...], float] = defaultdict(float)
        self.addressed: Counter[str] = Counter()
        self.titled: Counter[str] = Counter()
        self.in_full_name: Counter[str] = Counter()
        self.in_thing: Counter[str] = Counter()
        self.own_cues: list[float] = []
        self.has_article: list[bool] = []
        lexicon, weight = words.lexicon, model.cues.get
        listed = {candidate.name.words[0] for candidate in candidates} & lexicon.given_names.keys()
        self.given_names = listed | lexicon.nicknames(listed | lexicon.nicknames(listed))
        for candidate in candidates:
            title, own, _ = candidate.name
            cues, has_article = neighbours(candidate, words)
            self.own_cues.append(sum([weight(cue, 0.0) for cue in cues]))
            self.has_article.append(has_article)
            self.counts[own] += 1
            self.speaking[own] += is_speaking(cues, lexicon)
            if title:
                (self.addressed if title.is_address or title.kind == "knight" else self.titled).update(own)
                continue
            self.untitled[own] += 1
            self.articles[own] += has_article
            self.cue_sums[own] += self.own_cues[-1]
            if len(own) > 1 and own[-1] in lexicon.thing_words:
                self.in_thing.update(own[:-1])
            elif len(own) > 1 and own[0] in lexicon.given_names:
                self.in_full_name.update(own)

    def speaks(self, own: tuple[str, ...]) -> bool:
        return self.speaking[own] >= max(2, self.counts[own] / 30)

    def mean_cue(self, own: tuple[str, ...]) -> float:
        return self.cue_sums[own] / (self.untitled[own] + 1)


def person_features(
    candidates: list[Candidate], words: Words, parts: NameWords, usage: Usage, model: Model
) -> NDArray[np.float64]:
    """One row for each candidate with words of its own. Any change here needs `tools/train_names.py`."""
    phrases: dict[tuple[str, ...], int] = {}
    numbers = [phrases.setdefault(candidate.name.words, len(phrases)) for candidate in candidates]
    of_phrase = np.array([_phrase_features(own, words, usage, model) for own in phrases], float)
    first = np.array([candidate.first for candidate in candidates], np.intp)
    last = np.array([candidate.last for candidate in candidates], np.intp)
    titled = np.array([candidate.name.title is not None for candidate in candidates])
    family = np.array([candidate.name.is_family for candidate in candidates])
    ids = words.ids[last]
    unmarked_share = words.unmarked_counts[ids] / (words.unmarked_counts[ids] + words.marked_counts[ids] + 1)
    unexplained = words.opening[first] & (first == last)
    of_mention = [
        titled,
        family,
        np.array(usage.has_article) & ~family & ~titled,
        np.array(usage.own_cues) / 2,
        unexplained * unmarked_share,
        unexplained & parts.everyday[ids],
        words.marked_counts[ids] == 0,
        words.shouted[last],
        ~titled * unmarked_share,
        ~titled & parts.everyday[ids],
    ]
    return np.column_stack([of_phrase[numbers], *of_mention])


def _phrase_features(own: tuple[str, ...], words: Words, usage: Usage, model: Model) -> list[float]:
    lexicon, head, last = words.lexicon, own[0], own[-1]
    count, is_long = usage.counts[own], len(own) > 1
    alone = usage.untitled[(last,)]
    reputations = [model.reputations.get(word, 0.0) for word in own]
    return [
        head in usage.given_names,
        is_long and head in usage.given_names,
        is_long,
        all(word in lexicon.not_people for word in own),
        is_long and any(word in lexicon.not_people for word in own),
        last in lexicon.thing_words and not usage.addressed[last],
        is_long and head in lexicon.thing_words,
        is_long and last in lexicon.thing_words and head not in lexicon.given_names,
        min(usage.addressed[last], 3) / 3,
        min(usage.titled[last], 3) / 3,
        (usage.addressed[last] + usage.titled[last])
        / (alone + usage.addressed[last] + usage.titled[last] + 1),
        min(usage.in_full_name[last], 3) / 3,
        min(usage.in_thing[last], 3) / 3,
        usage.mean_cue(own),
        usage.mean_cue(own) * min(math.log(count), 3) / 3,
        is_long * max(usage.mean_cue((word,)) for word in own),
        min(usage.speaking[own], 4) / 4,
        usage.articles[own] / (usage.untitled[own] + 1),
        min(math.log(count), 4) / 4,
        reputations[-1],
        sum(reputations) / len(own),
        sum(model.cues.get(cue, 0.0) for cue in spelling_cues(last)) / 2,
        all(word in model.everyday for word in own),
    ]
