"""How much must be read to find a tag's passages, through the real search on real project files.

python -m tools.measure_passages DATA [--asreview asreview.json] [--part aside] [--checks]
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from engine.passages.search import Found
from engine.project import Project
from tools.passage_trials import PARTS, RECALLS, WORDS, Tagged, enough, examples, pool, reading

_LOOK_EVERY = 25  # answers


def stock(project: Project, folder: Path, passages: list[Tagged], code: str) -> list[Found]:
    """Each novel's passages become one text, a paragraph each. Returns where each passage is."""
    by_file = defaultdict(list)
    for each in passages:
        by_file[each.file].append(each.text)
    folder.mkdir()
    for file, texts in by_file.items():
        (folder / f"{file}.txt").write_text("\n\n".join(texts) + "\n", "utf-8")
    project.novels.add([folder], code)
    books = {book.file: book for book in project.novels.all()}
    for book in books.values():
        project.novels.move_story(book.id, 0, book.last.length)
    index = project.passages.index()
    cut = {
        book.file: iter(
            [Found(book.id, int(start), int(end)) for start, end in zip(part.starts, part.ends, strict=True)]
        )
        for book, part, _ in index
    }
    assert len(index) == len(passages), f"{len(passages)} passages were cut into {len(index)}"
    return [next(cut[f"{each.file}.txt"]) for each in passages]


def trial(
    project: Project, places: list[Found], truth: list[bool], words: str, given: list[int]
) -> list[float]:
    number = {place[:2]: at for at, place in enumerate(places)}
    search, order = project.passages.search(new_tag(project, words)), list(given)
    for at in given:
        search.answer(places[at], truth[at])
    missing = enough(truth) - sum(truth[at] for at in given)
    while missing and (found := search.next()):
        order.append(at := number[found[:2]])
        search.answer(found, truth[at])
        missing -= truth[at]
    return reading(order, truth)


def checked(project: Project, places: list[Found], truth: list[bool], words: str) -> list[bool]:
    """Search with random checks through a quarter of the passages. Does each estimate hold the truth?"""
    has_tag = {place[:2]: has for place, has in zip(places, truth, strict=True)}
    search, held = project.passages.search(new_tag(project, words), check_every=5), []
    for count in range(1, len(places) // 4):
        if found := search.next():
            search.answer(found, has_tag[found[:2]])
        if count % _LOOK_EVERY == 0 and (left := (done := search.tally()).remaining):
            held.append(left.low <= sum(truth) - done.found <= left.high)
    return held


def new_tag(project: Project, words: str) -> str:
    return project.tags.create(f"trial {len(project.codebook.questions())}", words).id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--asreview", type=Path, help="what tools.run_asreview wrote")
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--starts", type=int, default=3, help="how many pairs of examples to start from")
    parser.add_argument("--checks", action="store_true", help="also test the estimate of what remains")
    given = parser.parse_args()
    theirs = json.loads(given.asreview.read_text("utf-8")) if given.asreview else {}
    results: dict[str, dict[str, list[list[float]]]] = defaultdict(lambda: defaultdict(list))
    held = []
    for code, tags in WORDS.items():
        passages = pool(given.data, code, given.part)
        with (
            tempfile.TemporaryDirectory() as folder,
            Project(Path(folder, "trial.everafter"), create=True) as project,
        ):
            places = stock(project, Path(folder, "texts"), passages, code)
            for tag, words in tags.items():
                truth = [tag in each.tags for each in passages]
                runs = {
                    "four words": [trial(project, places, truth, " ".join(words), [])],
                    "two examples": [
                        trial(project, places, truth, "", examples(truth, seed))
                        for seed in range(given.starts)
                    ],
                    "ASReview": theirs.get(f"{given.part} {code} {tag}", []),
                }
                means = {name: np.mean(each, axis=0).tolist() for name, each in runs.items() if each}
                for name, mean in means.items():
                    results[name][code].append(mean)
                print(
                    f"{code} {tag} ({sum(truth)}):",
                    *(f"{name} {_shown(mean)};" for name, mean in means.items()),
                    flush=True,
                )
                held += checked(project, places, truth, " ".join(words)) if given.checks else []
    print("Read to find", " / ".join(f"{recall:.0%}" for recall in RECALLS))
    for name, by_language in results.items():
        means = {code: np.mean(each, axis=0).tolist() for code, each in by_language.items()}
        means["mean"] = np.mean(list(means.values()), axis=0).tolist()
        print(f"{name}:", *(f"{code} {_shown(mean)};" for code, mean in means.items()))
    if held:
        print(f"The estimate held the truth {sum(held)} times in {len(held)}")


def _shown(shares: list[float]) -> str:
    return " / ".join(f"{share:.1%}" for share in shares)


if __name__ == "__main__":
    main()
