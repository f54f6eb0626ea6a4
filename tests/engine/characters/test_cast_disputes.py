import shutil

import pytest

from engine.characters.model import DISPUTED
from engine.project import Project
from tests.casts import TEXT, counts, span


@pytest.fixture
def bo(project, novel):
    """A colleague in the same file."""
    with Project(project.path, annotator="Bo") as opened:
        yield opened


@pytest.fixture
def copy(project, novel, tmp_path):
    """A colleague in a copy of the file."""
    with Project(shutil.copy(project.path, tmp_path / "bo.everafter"), annotator="Bo") as opened:
        yield opened


def test_agreement_is_one_mention_and_each_keeps_their_own(project, bo, novel):
    project.cast.characters.accept(novel, ["Tam Vey"])
    bo.cast.mentions.give(novel, [span("Tam", 1)], "Tam Vey")
    assert counts(project, novel)["Tam Vey"] == (2, 2)
    assert [len(project.cast.by(novel, who).mentions) for who in project.cast.annotators(novel)] == [2, 1]


@pytest.mark.parametrize(
    "contradict",
    [
        lambda edits, novel: edits.give(novel, [span("Miss Quill")], "Lolly"),
        lambda edits, novel: edits.give(novel, [span("Quill")], "Orla Quill"),
        lambda edits, novel: edits.remove(novel, [span("Miss Quill")]),
    ],
)
def test_a_disputed_mention_is_not_confirmed_until_settled(project, bo, novel, contradict):
    project.cast.mentions.accept(novel, [span("Miss Quill")])
    project.cast.mentions.mark_done(novel)
    contradict(bo.cast.mentions, novel)
    cast, [dispute] = project.cast.of(novel), project.cast.disputes(novel)
    assert (cast.mentions.status.tolist(), cast.is_done, len(cast.finished())) == ([DISPUTED], False, 2)

    kim = project.people.me().id
    bo.cast.mentions.settle(novel, [(dispute, [vote for vote in dispute.votes if vote.annotator == kim])])
    assert project.cast.of(novel).confirmed.spans() == [span("Miss Quill")]
    assert project.cast.of(novel).is_done
    assert len(project.cast.annotators(novel)) == 2
    bo.cast.mentions.give(novel, [span("Miss Quill")], "Dover")
    assert len(project.cast.disputes(novel)) == 1


def test_a_ruling_can_say_that_there_is_no_mention(project, bo, novel):
    project.cast.mentions.accept(novel, [span("Dover")])
    bo.cast.characters.reject(novel, ["Dover"])
    project.cast.mentions.settle(novel, [(dispute, []) for dispute in project.cast.disputes(novel)])
    assert "Dover" not in counts(project, novel)


def test_colleagues_who_accept_the_same_proposals_in_their_copies_agree(project, copy, novel):
    for each in (project, copy):
        each.cast.characters.accept(novel, ["Orla Quill"])
        each.cast.mentions.give(novel, [span("The old man")], "The Beggar")
    copy.cast.characters.rename(novel, "Orla Quill", "Orla")
    project.cast.characters.merge(novel, ["Lolly"], "Dover")
    copy.cast.characters.merge(novel, ["Dover"], "Lolly")
    project.team.merge(copy.path, accept=True)
    assert counts(project, novel) == {
        "Orla": (5, 5),
        "Dover": (4, 0),
        "Tam Vey": (2, 0),
        "The Beggar": (1, 1),
    }


def test_a_chapter_done_without_a_colleagues_mention_disputes_it(project, copy, novel):
    project.cast.mentions.give(novel, [span("The old man"), span("the old man")], "The Beggar")
    copy.cast.mentions.mark_done(novel, parts=copy.cast.of(novel).sections[:1])
    project.team.merge(copy.path)
    [dispute] = project.cast.disputes(novel)
    assert (dispute[:2], [vote.character for vote in dispute.votes]) == (
        span("The old man"),
        ["The Beggar", None],
    )
    project.cast.mentions.settle(novel, [(dispute, dispute.votes[:1])])
    assert counts(project, novel)["The Beggar"] == (2, 2)


def test_marking_as_done_what_a_colleague_marked_disputes_nothing(project, bo, novel):
    project.cast.characters.accept(novel, ["Tam Vey"])
    bo.cast.mentions.mark_done(novel)
    assert project.cast.of(novel).is_done


@pytest.fixture
def replaced(project, novel, tmp_path):
    """Puts a corrected text in the novel's place, and returns its id."""
    (better := tmp_path / "better.txt").write_text(TEXT.replace("  ", " "), "utf-8")
    return lambda: project.novels.replace_text(novel, better).novel


def test_a_better_edition_keeps_who_finished_a_chapter_and_what_they_passed_over(
    project, bo, novel, replaced
):
    project.cast.mentions.mark_done(novel)
    bo.cast.mentions.give(novel, [span("Miss Quill")], "Orla Quill")
    bo.cast.mentions.mark_done(novel)
    assert len(project.cast.disputes(novel)) == 1
    new = replaced()
    assert len(project.cast.disputes(new)) == 1
    assert project.cast.by(new, bo.people.me().id).is_done


def test_a_better_edition_keeps_a_reopened_chapter_open(project, bo, novel, replaced):
    project.cast.mentions.mark_done(novel)
    bo.cast.mentions.mark_done(novel, False, bo.cast.of(novel).sections[:1])
    assert [part.done for part in project.cast.of(replaced()).sections] == [False, True, True]


def test_a_better_edition_revives_no_ruling_that_was_taken_back(project, bo, novel, replaced):
    place = [span("Miss Quill")]
    project.cast.mentions.give(novel, place, "Orla Quill")
    bo.cast.mentions.give(novel, place, "Lolly")
    project.cast.mentions.settle(novel, [(project.cast.disputes(novel)[0], [])])
    bo.cast.mentions.give(novel, place, "Lolly")
    assert len(project.cast.disputes(novel)) == len(project.cast.disputes(replaced())) == 1
