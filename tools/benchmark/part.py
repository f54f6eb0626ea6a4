"""Run one part of the benchmark, at one size, on the code of one checkout. Prints a JSON line a figure."""

import json
import sys
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory


def main(checkout: str, function: str, size: str, data: str, kept: str, processor: str) -> None:
    # `tools` is loaded already, from here. All else is the checkout's.
    sys.path.insert(0, checkout)
    import gui  # noqa: F401 (it sets Qt up)
    from tools.benchmark import measuring
    from tools.benchmark.bench import Bench

    measuring.counts_processor_time = processor == "True"
    with TemporaryDirectory() as scratch:
        bench = Bench(Path(checkout), size, Path(data), Path(kept), Path(scratch))
        for figure in resolve_name(f"tools.benchmark.{function}")(bench):
            print(json.dumps(figure), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
