"""Run ASReview's default model on the tagged passages, for `tools.measure_passages` to compare with.

ASReview is no dependency of Everafter. Give it an environment of its own:

    uv run --no-project --with asreview==3.0.8 python -m tools.run_asreview DATA asreview.json
"""

import argparse
import json
from pathlib import Path
from typing import Any

import asreview
import pandas as pd
from asreview.models.models import get_ai_config

from tools.passage_trials import PARTS, WORDS, enough, examples, pool, reading


class Found:
    def __init__(self, count: int) -> None:
        self.count = count

    def stop(self, results: Any, labels: Any) -> bool:
        return bool(results["label"].sum() >= self.count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path, help="trials that it already holds are not run again")
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--starts", type=int, default=3)
    given = parser.parse_args()
    results = json.loads(given.results.read_text("utf-8")) if given.results.exists() else {}
    for language, tags in WORDS.items():
        passages = pool(given.data, language, given.part)
        cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
        features = cycle.transform(pd.DataFrame({"title": "", "abstract": [each.text for each in passages]}))
        for tag in tags:
            truth = [tag in each.tags for each in passages]
            done = results.setdefault(f"{given.part} {language} {tag}", [])
            for seed in range(len(done), given.starts):
                simulation = asreview.Simulate(
                    features,
                    pd.Series(truth, dtype=int),
                    [cycle],
                    stopper=Found(enough(truth)),
                    skip_transform=True,
                    print_progress=False,
                )
                simulation.label(examples(truth, seed))
                simulation.review()
                done.append(reading(simulation._results["record_id"].tolist(), truth))
                given.results.write_text(json.dumps(results), "utf-8")
            print(language, tag, done, flush=True)


if __name__ == "__main__":
    main()
