import random
import textwrap
import zlib

from engine.text.fingerprint import Works, fingerprint
from engine.text.tokens import tokenise


def same_work(given, others):
    works = Works({})
    for text, other in others.items():
        works.add({text: other})
    assert works.like(given) == Works(others).like(given)
    return works.like(given)


def novel(seed, length=9000):
    """Words of one vocabulary, some far commoner than others."""
    spelling = random.Random(0)
    words = ["".join(spelling.choices("bdfglmnprstaeiou", k=2 + rank % 7)) for rank in range(2000)]
    return random.Random(seed).choices(words, [1 / rank for rank in range(1, 2001)], k=length)


def mark(words):
    return fingerprint(tokenise(" ".join(words)))


SHELF = {seed: mark(novel(seed)) for seed in range(1, 21)} | {0: b""}


def test_another_edition_is_recognised():
    words = [word if place % 40 else "misprint" for place, word in enumerate(novel(7))]
    text = textwrap.fill(", ".join(novel(99, 500) + words).replace("t", "th").replace("i", "y").upper())
    assert same_work(fingerprint(tokenise(text)), SHELF) == [7]


def test_a_volume_matches_the_whole_but_not_the_next_volume():
    first, second = mark(novel(3)[:3000]), mark(novel(3)[3000:6000])
    assert same_work(first, SHELF | {99: second}) == [3]
    assert same_work(SHELF[3], {1: first, 2: second}) == [1, 2]


def test_other_novels_excerpts_and_shared_prefaces_do_not_match():
    assert same_work(mark(novel(50)), SHELF) == []
    assert same_work(mark(novel(3)[:300]), SHELF) == []
    assert same_work(mark(novel(3)[:1500] + novel(50)), SHELF) == []


def test_very_short_or_repetitive_texts_match_nothing():
    for words in [], novel(1, 40), ["orla", "wept"] * 500:
        assert same_work(mark(words), {1: mark(words)}) == []


def test_only_the_story_counts():
    story = " ".join(novel(5))
    assert fingerprint(tokenise(f"{story} Printed in Leeds").within([(0, len(story))])) == SHELF[5]


def test_stored_fingerprints_stay_valid():
    stored = mark(f"w{number}rd" for number in range(1000))
    assert (len(stored), zlib.crc32(stored)) == (1024, 1893788124)
