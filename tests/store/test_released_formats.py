"""Files written by released versions. They are never written again, and must always open whole."""

import shutil
from pathlib import Path

from engine.codebook.labels import Label, Remarks
from engine.endings.lexicon import load
from engine.endings.settings import Settings
from engine.project import Project


def test_format_1_opens_whole(tmp_path):
    path = shutil.copy(Path(__file__).parent / "fixtures" / "format-1.everafter", tmp_path)
    with Project(path, annotator="Kim") as project:
        ballast, fragment, letters, tales = project.novels.all()
        kim, lee = (project.people.find(name).id for name in ("Kim", "Lee"))
        assert (ballast.author, ballast.year, ballast.story[0][0]) == ("Model-written, Second", 1866, 100)
        assert (fragment.exclusion, letters.fields["genre"]) == ("a fragment", "courtship")
        assert [volume.file for volume in tales.volumes] == ["the-tenor-bell.txt", "the-grafted-pear.txt"]
        assert project.novels.text(letters.id).endswith("into the mist.\n")
        assert len(project.novels.chapters(tales.id)) == 6
        assert [hits[0].novel for hits in project.novels.search("Madame Roussel")] == [letters.id]

        labels, guideline = project.labels, project.guideline.current()
        assert (guideline.number, guideline.text) == (2, "Only the protagonists count.")
        assert labels.mine()[ballast.id] == Label("happy", "assisted", "uncertain", True, 0.9, guideline.id)
        assert labels.my_remarks(ballast.id) == Remarks("A note.", "", "read it")
        assert labels.evidence(ballast.id) == {kim: [(100, 140)]}
        assert {who: given.label for who, given in labels.first_blind()[letters.id].items()} == {
            kim: "happy",
            lee: "not happy",
        }
        assert labels.gold() == {ballast.id: "happy", letters.id: "not happy"}
        assert tales.id in labels.contested()  # one is unsure, and one is not

        cast = project.cast.of(letters.id)
        heroine = cast.characters[0]
        assert (heroine.name, heroine.protagonist, heroine.note) == ("Cecily Harbord", True, "The heroine.")
        assert [each.confirmed for each in cast.characters] == [11, 10, 2, 2, 1] and cast.is_done

        assert project.endings.settings() == Settings("published", 50, 47)
        assert project.endings.analyses.hints()[letters.id].ending == (3000, 4000)
        assert load(project.lexicons.source("en")).rows(["and", "not", "joy"]).tolist() == [0, 1, -1]
        assert [model.labels for model in project.insights.history("en")] == [2]
        [saved] = project.maps.all()
        assert (saved.name, project.maps.open(saved.id).neighbours("the")[0].name) == ("A small map", "not")

        assert len(project.history.steps()) == 19
        project.history.undo()
        assert labels.gold()[tales.id] == "unsure"
