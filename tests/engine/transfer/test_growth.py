"""Four times the novels take about four times the work. It is counted in SQLite's steps, and not timed."""

import itertools
import random

from engine.project import Project
from tests.asking import SETTINGS, passage

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>
<p><persName ref="#orla">Orla</persName> met <persName ref="#tam">Tam</persName>. {}</p>
</body></text></TEI>"""


def steps_to_add(project, source, count):
    steps = itertools.count()
    project.store.db.connection.set_progress_handler(lambda: next(steps) < 0, 100)
    assert len(project.novels.add([source], "en").added) == count
    return next(steps)


def test_importing_files_with_names_and_their_dataset_is_linear(tmp_path):
    chance, steps = random.Random(0), {}
    for count in (30, 120):
        (folder := tmp_path / str(count)).mkdir()
        for number in range(count):
            (folder / f"{number}.xml").write_text(TEI.format(passage(chance, SETTINGS["sea"])), "utf-8")
        with Project(folder.with_suffix(".everafter"), create=True) as project:
            steps["files", count] = steps_to_add(project, folder, count)
            assert len(project.team.names.markers()) == count
            project.exports.write(dataset := folder.with_suffix(".jsonl"), predictions=False)
        with Project(tmp_path / f"from {count}.everafter", create=True) as project:
            steps["dataset", count] = steps_to_add(project, dataset, count)
    for way in ("files", "dataset"):
        assert steps[way, 120] < 5 * steps[way, 30], steps
