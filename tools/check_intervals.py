"""How often the 95% intervals of agreement hold the true value, for simulated annotators.

    python -m tools.check_intervals

Novels end happily with probability 0.6, and each annotator errs independently. Three annotators each
skip a fifth of the novels; kappa is that of the first two. The true kappa and alpha are then equal.
On a scale of five, two annotators each round a novel's true place plus an error of their own.
"""

import numpy as np

from engine.team.coefficients import Estimate, cohens_kappa, krippendorffs_alpha, raw_agreement

HAPPY_SHARE, SKIPPED, RUNS = 0.6, 0.2, 1000


def coverage(novels: int, error: float, chance: np.random.Generator) -> tuple[float, list[float]]:
    raw = error**2 + (1 - error) ** 2
    says_happy = HAPPY_SHARE * (1 - error) + (1 - HAPPY_SHARE) * error
    by_chance = says_happy**2 + (1 - says_happy) ** 2
    kappa = (raw - by_chance) / (1 - by_chance)
    found: list[list[Estimate | None]] = []
    for _ in range(RUNS):
        given = np.where(
            (chance.random((novels, 1)) < HAPPY_SHARE) ^ (chance.random((novels, 3)) < error), "y", "n"
        )
        given[chance.random(given.shape) < SKIPPED] = ""
        units, pairs = ["".join(row) for row in given], ["".join(row[:2]) for row in given]
        found.append(
            [raw_agreement(units, "yn"), cohens_kappa(pairs, "yn"), krippendorffs_alpha(units, "yn")]
        )
    return kappa, [
        float(np.mean([each.low <= true <= each.high for each in estimates if each]))
        for true, estimates in zip((raw, kappa, kappa), zip(*found, strict=True), strict=True)
    ]


def on_a_scale(novels: int, error: float, chance: np.random.Generator) -> tuple[float, list[float]]:
    def figures(count: int) -> list[Estimate | None]:
        places = chance.normal(3, 1.2, (count, 1)) + chance.normal(0, error, (count, 2))
        pairs = places.round().clip(1, 5).astype(int).astype(str).tolist()
        return [measure(pairs, "12345", ordered=True) for measure in (cohens_kappa, krippendorffs_alpha)]

    truths = [each.value for each in figures(200_000) if each]
    found = zip(*(figures(novels) for _ in range(RUNS // 2)), strict=True)
    return truths[0], [
        float(np.mean([each.low <= true <= each.high for each in estimates if each]))
        for true, estimates in zip(truths, found, strict=True)
    ]


def main() -> None:
    chance = np.random.default_rng(1)
    print("novels  true kappa    raw  kappa  alpha")
    for novels in (15, 40, 150):
        for error in (0.03, 0.1, 0.2):
            kappa, shares = coverage(novels, error, chance)
            print(f"{novels:6}  {kappa:10.2f}", *(f"{share:6.1%}" for share in shares), flush=True)
    print("On a scale:\nnovels  true kappa  kappa  alpha")
    for novels in (15, 40, 150):
        for error in (0.3, 0.6, 1.0):
            kappa, shares = on_a_scale(novels, error, chance)
            print(f"{novels:6}  {kappa:10.2f}", *(f"{share:6.1%}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
