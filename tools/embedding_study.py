"""Repeat Novel2Vec's study on its twelve novels, and print the figures for its seven findings.

    python -m tools.embedding_study DATA PROJECT PICTURES

DATA holds twelve/. PROJECT is created, and keeps every finished model, so a stopped run resumes.
"""

from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import click
import numpy as np

from engine.embeddings.casting import source_of
from engine.embeddings.classes import clusters
from engine.embeddings.corpus import build_corpus
from engine.embeddings.dataset import Dataset
from engine.embeddings.grouping import grouping_test, grouping_tests, similarities, well_attested
from engine.embeddings.model import WordMap
from engine.embeddings.settings import PRESETS, STUDY_EPOCHS
from engine.embeddings.silhouette import DISTANCES, MIN_COUNTS, cosine_silhouettes
from engine.embeddings.stability import Stability, seed_run, train_seed
from engine.embeddings.vectors import Sentences, Vectors, nearest
from engine.jobs import in_parallel, quietly
from engine.project import Project
from tools.study_pictures import draw_pictures

DATASETS = {"All": Dataset(), **{name: Dataset(author=name) for name in ("Austen", "Dickens", "Doyle")}}
OTHER_SEEDS = 2
LONG_EPOCHS = 40
# Model-written, from knowledge of the plots: a word of each title, and an alias of each character.
SUITORS = {
    "Sense": ["Edward", "Willoughby", "Colonel Brandon"],
    "Pride": ["Mr. Darcy", "Mr. Bingley", "Wickham", "Mr. Collins"],
    "Mansfield": ["Edmund", "Mr. Crawford"],
    "Emma": ["Mr. Knightley", "Frank Churchill", "Mr. Elton"],
    "Northanger": ["Henry", "Thorpe"],
    "Persuasion": ["Captain Wentworth", "Mr Elliot"],
}
RELATIVES = {
    "Sense": ["Mrs. Dashwood", "Margaret", "John Dashwood"],
    "Pride": ["Mr. Bennet", "Mrs. Bennet", "Jane", "Lydia", "Kitty", "Mrs. Gardiner"],
    "Mansfield": ["Sir Thomas", "Lady Bertram", "Mrs. Norris", "William", "Susan"],
    "Emma": ["Mr. Woodhouse", "Isabella"],
    "Northanger": ["Mrs. Morland", "James"],
    "Persuasion": ["Sir Walter", "Elizabeth", "Mary"],
}
KINSHIP = ["father", "mother", "sister", "brother", "aunt", "uncle", "daughter", "son", "niece", "cousin"]
DOYLE = ["Scarlet", "Sign", "Hound"]


class Replication:
    def __init__(self, project: Project) -> None:
        self.project = project

    def saved(self, dataset: str, model: str, min_count: int = 5, epochs: int = STUDY_EPOCHS) -> int:
        settings = replace(PRESETS[model], min_count=min_count, epochs=epochs)
        for each in self.project.maps.all():
            if (each.dataset, each.settings) == (DATASETS[dataset], settings):
                return each.id
        return self.project.maps.train(DATASETS[dataset], settings)

    def checked(
        self, dataset: str, model: str, epochs: int = STUDY_EPOCHS
    ) -> tuple[WordMap, Stability | None]:
        saved = self.saved(dataset, model, epochs=epochs)
        self.project.maps.check_seeds(saved, OTHER_SEEDS)
        return self.project.maps.open(saved), self.project.maps.stability(saved)

    def key(self, title: str, alias: str) -> str:
        """The token of the character who most often goes by the alias."""
        novel = next(novel for novel in self.project.novels.all() if title in novel.title)
        character = max(
            self.project.cast.of(novel.id).characters, key=lambda each: each.aliases.get(alias, 0)
        )
        if alias not in character.aliases:
            raise click.ClickException(f"Nobody in {novel.title} is called {alias}.")
        return f"@{novel.id}:{character.key}"

    def terms(self, word_map: WordMap, aliases: dict[str, list[str]]) -> list[int]:
        return [
            word_map.terms_by_key[self.key(title, alias)] for title in aliases for alias in aliases[title]
        ]

    def grids(self) -> None:
        """Findings 1, 2 and 4."""
        for name, dataset in DATASETS.items():
            study = self.project.maps.run_study(dataset)
            for distance in DISTANCES:
                print(f"\n{name}, {distance} silhouette at minimum counts {MIN_COUNTS}")
                for model in PRESETS:
                    print(
                        f"  {model:7}", *(f"{score:7.3f}" for score in study.curve(model, distance).values())
                    )
                print(
                    "  sensitivity",
                    {model: round(gap, 3) for model, gap in study.sensitivity(distance).items()},
                )

    def characters_apart(self) -> None:
        """Findings 3 and 4."""
        print("\nAll twelve at minimum count 50")
        for model in PRESETS:
            word_map = self.project.maps.open(self.saved("All", model, 50))
            groups, cast = clusters(word_map.classes), word_map.is_character
            scores = cosine_silhouettes(word_map.vectors[groups >= 0], groups[groups >= 0])
            assert scores is not None
            print(
                f"  {model}: {cast.sum()} characters of {len(cast)} terms, their silhouette "
                f"{scores[cast[groups >= 0]].mean():.3f}, characters among their ten nearest "
                f"{cast[nearest(word_map.units, 10)[0][cast]].mean():.0%}, {_split_by_author(word_map)}"
            )
            print("   ", grouping_tests(word_map))

    def austen(self) -> None:
        """Finding 5."""
        word_map, stability = self.checked("Austen", "SG-5")
        suitors, relatives = self.terms(word_map, SUITORS), self.terms(word_map, RELATIVES)
        print("\nAusten, SG-5\n  suitors:", [word_map.names[term] for term in suitors])
        print("  relatives:", [word_map.names[term] for term in relatives])
        # The test of roles, with the suitors in the protagonists' place and only men to compare them with.
        cast = {
            term: replace(each, protagonist=term in suitors) for term, each in word_map.characters.items()
        }
        is_man = np.array([term in cast and cast[term].gender == "male" for term in range(len(word_map))])
        men = replace(word_map, characters=cast, counts=word_map.counts * is_man)
        print("  suitors against other men:", grouping_test(men, "role", stability))

        kinship = [word_map.term(word) for word in KINSHIP]
        others = [term for term in well_attested(word_map) if term not in relatives]
        runs = [seed_run(word_map.units, word_map.is_character), *(stability.runs if stability else [])]
        for name, terms in [("relatives", relatives), ("other characters", others)]:
            shares = [f"{np.isin(run.words[terms], kinship).any(1).mean():.0%}" for run in runs]
            cosine = (word_map.units[terms] @ word_map.units[kinship].T).mean()
            print(f"  {len(terms)} {name}: cosine to kinship {cosine:.3f}, one in ten nearest {shares}")

    def dickens(self) -> None:
        """Finding 6."""
        for model in ("SG-2", "SG-5"):
            word_map, stability = self.checked("Dickens", model)
            leads = self.terms(word_map, {"Bleak": ["Esther"], "Great": ["Pip"], "Oliver": ["Oliver"]})
            print(f"\nDickens, {model}")
            _print_pairs(word_map, stability, list(combinations(leads, 2)))
            for term in leads:
                near = word_map.neighbours(term, characters=True)
                own = sum(word_map.novels_of(each.term) == word_map.novels_of(term) for each in near)
                print(f"  {word_map.names[term]}: {own} of the ten nearest characters are of the same novel")

    def doyle(self) -> None:
        """Finding 7."""
        for model, epochs in [("SG-2", STUDY_EPOCHS), ("SG-5", STUDY_EPOCHS), ("SG-2", LONG_EPOCHS)]:
            word_map, stability = self.checked("Doyle", model, epochs)
            holmes, watson = (
                self.terms(word_map, {title: [name] for title in DOYLE}) for name in ("Holmes", "Watson")
            )
            (mary,) = self.terms(word_map, {"Sign": ["Miss Morstan"]})
            print(f"\nDoyle, {model}, {epochs} epochs")
            _print_pairs(
                word_map, stability, [*combinations(holmes, 2), *combinations(watson, 2), (holmes[0], mary)]
            )
            self.thinned_watson(word_map, watson)

    def thinned_watson(self, word_map: WordMap, watsons: list[int]) -> None:
        """Train again with the second novel's Watson named only as often as the first novel's."""
        keys, sources = [word_map.keys[term] for term in watsons], []
        for novel in word_map.novels:
            source = source_of(self.project, novel.id, word_map.settings)
            mentions = np.asarray(source.mentions)
            his = np.flatnonzero([f"@{source.cast[who].key}" == keys[1] for who in mentions[:, 2]])
            dropped = np.random.default_rng(1).permutation(his)[word_map.counts[watsons[0]] :]
            sources.append(replace(source, mentions=np.delete(mentions, dropped, 0)))
        corpus = build_corpus(sources, word_map.language, word_map.settings.spelling)
        cast = [term for term in sorted(corpus.characters) if term < corpus.size(5)]
        work = partial(train_seed, Sentences.of(corpus), np.isin(np.arange(corpus.size(5)), cast))
        seeds = [replace(word_map.settings, seed=seed + 1) for seed in range(OTHER_SEEDS + 1)]
        rows = [cast.index(corpus.keys.index(key)) for key in keys]
        units: list[Vectors] = [
            run.cast_units[rows] for run in in_parallel(work, seeds, len(seeds), quietly, "")
        ]
        cosines = np.mean([each @ each.T for each in units], axis=0)
        print(f"  second Watson thinned: to the first {cosines[1, 0]:.3f}, to the third {cosines[1, 2]:.3f}")


def _split_by_author(word_map: WordMap) -> str:
    from sklearn.cluster import KMeans

    terms = sorted(word_map.characters)
    halves = KMeans(2, n_init=20, random_state=1).fit_predict(word_map.units[terms])
    agrees = np.mean(halves == ["Austen" in word_map.novels_of(term)[0].author for term in terms])
    return f"two-means agrees with Austen against the rest for {max(agrees, 1 - agrees):.0%}"


def _print_pairs(word_map: WordMap, stability: Stability | None, pairs: list[tuple[int, int]]) -> None:
    terms = sorted(word_map.characters)
    table = similarities(word_map, terms, stability)
    assert table.spread is not None
    for pair in pairs:
        one, other = map(terms.index, pair)
        mean, spread = table.mean[one, other], table.spread[one, other]
        ranks = [int((table.mean[row] > mean).sum()) for row in (one, other)]
        names = " and ".join(f"{word_map.labels[term]} ({word_map.counts[term]})" for term in pair)
        print(f"  {names}: {mean:.3f} ± {spread:.3f}, ranks {ranks} of {len(terms) - 1}")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("path", metavar="PROJECT", type=click.Path(path_type=Path))
@click.argument("pictures", type=click.Path(exists=True, path_type=Path))
def main(data: Path, path: Path, pictures: Path) -> None:
    with Project(path, create=True) as project:
        if not project.novels.all():
            project.novels.add([data / "twelve" / "texts"], metadata=data / "twelve" / "novels.csv")
        replication = Replication(project)
        replication.grids()
        replication.characters_apart()
        replication.austen()
        replication.dickens()
        replication.doyle()
        draw_pictures(
            path, DATASETS, [replication.saved("All", model, 50) for model in ("CBOW-2", "SG-5")], pictures
        )


if __name__ == "__main__":
    main()
