"""One edit of any sort, at random."""

from contextlib import suppress

from engine.codebook.labels import LABELS, Remarks
from engine.endings.settings import Settings
from engine.errors import Problem


def random_edit(project, chance):
    novel, other = (each.id for each in chance.sample(project.novels.all(), 2))
    start = chance.randrange(2000)
    edits = [
        lambda: project.labels.set(novel, chance.choice(LABELS)),
        lambda: project.labels.withdraw(novel),
        lambda: project.labels.remark(novel, Remarks(note=str(start))),
        lambda: project.labels.mark_evidence(novel, start, start + 20),
        lambda: project.novels.describe({novel: {"year": start, "genre": str(start)}}),
        lambda: project.novels.move_story(novel, start=start),
        lambda: project.novels.join([novel, other], "Both"),
        lambda: project.novels.split(novel),
        lambda: project.novels.exclude([novel], chance.choice(["a fragment", None])),
        lambda: project.novels.remove([novel]),
        lambda: project.authors.assign([project.novels.get(novel).author_spelling], str(start)),
        lambda: project.guideline.revise(str(start)),
        lambda: project.endings.configure(Settings(c=start + 1)),
        lambda: project.endings.mark_ending(novel, (start, start + 500)),
    ]
    with suppress(Problem):
        chance.choice(edits)()
