"""The sample project: model-written stories, some of them model-labelled."""

from engine.embeddings.settings import MapSettings
from engine.jobs import Progress, quietly
from engine.project import Project
from engine.resources import RESOURCES

_FOLDER = RESOURCES / "sample"
_ANNOTATOR = "Sample reader"
# How each tagged paragraph begins. Other deaths are left for the search to find.
_DEATHS = {
    "A Prudent Delay": "It was the only unkind thing",
    "Letters from Manitoba": "She died on the twenty-ninth",
    "The Second-Best Telescope": "In November Mr. Vey",
    "The Water-Meadow": "They found her in the morning",
}
TOUR = (
    "These sixteen stories and their labels are model-written. Five wait for you in Review. Then see how "
    "they end under Results, find more deaths under Passages, and settle a disagreement under Team."
)


def fill_with_sample(project: Project, progress: Progress = quietly) -> None:
    project.people.introduce(_ANNOTATOR)
    project.results.keep_choices(fields=["genre"])
    project.novels.add([_FOLDER / "stories"], metadata=_FOLDER / "stories.csv", progress=progress)
    project.labels.import_table(_FOLDER / "stories.csv")
    project.codebook.add_ready_made("marriage")
    project.labels.of("marriage").import_table(_FOLDER / "marriage.csv")
    # So that the Team page has an agreement to measure and an ending to settle.
    project.labels.import_table(_FOLDER / "second-reader.csv", "Second sample reader")
    _tag_some_deaths(project)
    project.cast.find(progress=progress)
    # So few words need many more rounds than whole novels do.
    project.maps.train(settings=MapSettings(dimensions=50, epochs=60, min_count=3), progress=progress)


def _tag_some_deaths(project: Project) -> None:
    tag = project.tags.create("death scene", "died, dying, dead, buried")
    for title, opening in _DEATHS.items():
        novel = project.novels.find(title).id
        text = project.novels.text(novel)
        start = text.index(opening)
        project.tags.add(tag, novel, start, text.index("\n", start))
