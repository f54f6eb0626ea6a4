"""Simulate searches with random checks: does the estimate of what remains hold the truth?

python -m tools.check_remainder [--runs 100]
"""

import argparse
from collections.abc import Iterator
from itertools import product

import numpy as np

from engine.passages.remainder import ENOUGH, Tally, tally
from engine.passages.states import HAS, LACKS, UNREAD, States

# Passages, the share of them with the tag, and how many are read.
CORPORA = [(2000, 0.02, 1500), (20_000, 0.002, 2000), (20_000, 0.03, 8000), (200_000, 0.02, 8000)]
_LOOKS = 8


def simulate(
    passages: int, share: float, answers: int, skill: float, check_every: int, seed: int
) -> Iterator[tuple[Tally, int]]:
    """The tally and the true remainder, several times along a search.

    `skill` is how many standard deviations higher the search scores a passage that has the tag.
    """
    chance = np.random.default_rng(seed)
    truth = chance.random(passages) < share
    lots = chance.integers(0, 2**32, passages, np.uint32)
    reading = States(
        np.zeros(passages, np.int8), np.zeros(passages, np.int64), np.zeros(passages, bool), lots
    )
    ranked = np.argsort(-skill * truth - chance.normal(size=passages))
    queues = [iter(order[:answers].tolist()) for order in (ranked, np.argsort(lots))]
    for turn in range(1, answers + 1):
        is_check = turn % check_every == 0
        at = next(at for at in queues[is_check] if reading.state[at] == UNREAD)
        reading.state[at], reading.turn[at], reading.was_check[at] = (
            HAS if truth[at] else LACKS,
            turn,
            is_check,
        )
        if turn % (answers // _LOOKS) == 0:
            yield (done := tally(reading)), int(truth.sum()) - done.found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs, every, stops = parser.parse_args().runs, [], []
    for number, (corpus, skill, check_every) in enumerate(product(CORPORA, (1, 3), (5, 2))):
        held = []
        for run in range(runs):
            looks = [
                (done.found, done.remaining, left, done.can_stop)
                for done, left in simulate(*corpus, skill, check_every, number * runs + run)
                if done.remaining
            ]
            held += [estimate.low <= left <= estimate.high for _, estimate, left, _ in looks]
            stops += [found / (found + left) >= ENOUGH for found, _, left, can_stop in looks if can_stop][:1]
        print(f"{corpus}, skill {skill}, a check in {check_every}: held {np.mean(held):.1%}", flush=True)
        every += held
    print(f"In all: {np.mean(every):.1%} of {len(every):,} estimates")
    print(f"The first “You can stop” was right in {sum(stops)} of {len(stops)} searches that got one")


if __name__ == "__main__":
    main()
