import json
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.characters.cast import KINDS
from engine.characters.model import DOUBTFUL, IMPORTED, IN_BULK, SINGLY, WAYS
from engine.characters.sections import SAMPLE
from engine.errors import Problem
from engine.project import Project
from engine.readers.document import MarkedName
from tests.casts import TEXT, add_cast_novel, counts, propose, span
from tests.stories import add_text

PROPOSED = {"Orla Quill": (5, 0), "Tam Vey": (2, 0), "Lolly": (2, 0), "Dover": (2, 0)}


def test_proposals_are_no_decisions(project, novel):
    cast = project.cast.of(novel)
    assert counts(project, novel) == PROPOSED
    assert cast.get("Tam Vey").aliases == {"Tam Vey": 1, "Tam": 1}
    assert cast.mentions.at([span("Quill", 1)]).status.tolist() == [DOUBTFUL]
    assert cast.get("Orla Quill").gender_is_proposed
    assert project.cast.annotators(novel) == []


def test_accepting_takes_few_rows_and_keeps_the_gender_until_it_is_changed(project, novel):
    project.cast.characters.accept(novel, list(PROPOSED))
    assert sum(len(project.store.decisions.read(kind)) for kind in KINDS) == 3
    propose(project, novel, {"Dover": ["Dover"]})
    orla = project.cast.of(novel).get("Orla Quill")
    assert (orla.gender, orla.gender_is_proposed) == ("female", False)
    project.cast.characters.describe(novel, "Orla Quill", gender="")
    assert project.cast.of(novel).get("Orla Quill").gender == ""


def test_a_removed_mention_stays_removed_after_reopening(project):
    novel = add_cast_novel(project, aliases=None)
    project.cast.mentions.give(novel, [span("Orla", nth) for nth in range(3)], "Orla")
    with Project(project.path) as again:
        assert counts(again, novel) == {"Orla": (3, 3)}
        again.cast.mentions.remove(novel, [span("Orla", 1)])
    with Project(project.path) as again:
        assert again.cast.of(novel).mentions.spans() == [span("Orla", 0), span("Orla", 2)]


@pytest.mark.parametrize("confirmed", [False, True])
@pytest.mark.parametrize("by_undo", [False, True])
def test_a_merge_is_taken_back_by_undo_or_by_a_split(project, confirmed, by_undo):
    novel = add_cast_novel(project, aliases={"Orla": ["Orla"], "Tam": ["Tam"]})
    if confirmed:
        project.cast.characters.accept(novel, ["Orla", "Tam"])
    project.cast.characters.merge(novel, ["Tam"], "Orla")
    with Project(project.path) as again:
        assert counts(again, novel) == {"Orla": (5, 5 * confirmed)}
        again.history.undo() if by_undo else again.cast.characters.split(novel, "Orla", ["Tam"])
        assert counts(again, novel) == {"Orla": (3, 3 * confirmed), "Tam": (2, 2 * confirmed)}


def test_a_selection_is_trimmed_and_records_how_it_was_marked(project, novel):
    start, end = span("Tam\nVey")
    project.cast.mentions.give(novel, [(start - 1, end)], "tam  vey")
    project.cast.mentions.give(novel, [span("Lolly")], "Orla Quill")
    project.cast.mentions.accept(novel, [span("Dover")])
    confirmed = project.cast.of(novel).confirmed
    assert confirmed.spans() == [(start, end), span("Dover"), span("Lolly")]
    assert [WAYS[way] for way in confirmed.ways] == [SINGLY, IN_BULK, SINGLY]
    assert confirmed.detected.tolist() == [True, True, False]


def test_another_detection_keeps_every_decision_though_it_names_the_characters_otherwise(project, novel):
    edits = project.cast.characters
    edits.reject(novel, ["Dover"])
    edits.merge(novel, ["Lolly"], "Orla Quill")
    edits.rename(novel, "Tam Vey", "Thomas Vey")
    project.cast.mentions.remove(novel, [span("Quill", 1)])
    project.cast.mentions.accept(novel, [span("Orla")])
    before = counts(project, novel)
    assert before == {"Orla Quill": (6, 1), "Thomas Vey": (2, 0)}
    renamed = {
        "Orla": ["Orla", "Miss Quill", "Quill"],
        "Vey": [r"Tam\sVey", "Tam"],
        "Miss L": ["Lolly"],
        "Mr. D": ["Dover"],
    }
    propose(project, novel, renamed)
    assert counts(project, novel) == before
    edits.restore(novel, list(project.cast.of(novel).rejected))
    assert counts(project, novel)["Dover"] == (2, 0)


def test_a_rejection_does_not_spread_to_whoever_gets_its_alias_later(project, novel):
    project.cast.characters.reject(novel, ["Dover"])
    propose(project, novel, {"Orla Quill": ["Orla", "Miss Quill", "Quill", "Lolly", "Dover"]})
    assert "Orla Quill" in counts(project, novel)


def test_a_character_named_before_detection_takes_the_proposals_of_that_name(project):
    novel = add_cast_novel(project, aliases=None)
    project.cast.characters.rename(
        novel, project.cast.mentions.give(novel, [span("Tam", 1)], "Tam"), "Tam Vey"
    )
    propose(project, novel)
    assert counts(project, novel) == PROPOSED | {"Tam Vey": (2, 1)}


def test_adjusted_edges_replace_the_mention(project, novel):
    project.cast.mentions.adjust(novel, span("Miss Quill"), span("Quill"))
    project.cast.mentions.adjust(novel, span("Quill"), span("said Miss Quill"))
    assert project.cast.of(novel).confirmed.spans() == [span("said Miss Quill")]
    assert counts(project, novel)["Orla Quill"] == (5, 1)
    assert project.cast.disputes(novel) == []


def test_a_split_leaves_other_characters_with_that_alias_alone(project):
    text = "Jane Bell met Ann Bell. Miss Bell sang. Then Miss Bell wept."
    aliases = {"Jane": ["Jane Bell", "Miss Bell(?= sang)"], "Ann": ["Ann Bell", "Miss Bell"]}
    novel = add_cast_novel(project, text, aliases=aliases)
    project.cast.characters.split(novel, "Ann", ["Miss Bell"], "Aunt Bell")
    assert counts(project, novel) == {"Jane": (2, 0), "Ann": (1, 0), "Aunt Bell": (1, 0)}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda cast, novel: cast.characters.rename(novel, "Lolly", "tam vey"), "already"),
        (lambda cast, novel: cast.characters.rename(novel, "Lolly", " "), "needs a name"),
        (lambda cast, novel: cast.characters.merge(novel, ["Lolly"], "Lolly"), "at least two"),
        (lambda cast, novel: cast.characters.accept(novel, ["Nobody"]), "not in the cast"),
        (lambda cast, novel: cast.characters.split(novel, "Lolly", ["Tam"]), "aliases"),
        (lambda cast, novel: cast.characters.describe(novel, "Lolly", gender="x"), "not one of"),
        (lambda cast, novel: cast.mentions.give(novel, [span("  ")], "New"), "No words"),
        (lambda cast, novel: cast.mentions.give(novel, [(9000, 9004)], "New"), "No words"),
        (
            lambda cast, novel: cast.mentions.give(novel, [span("Miss Quill"), span("Quill")], "New"),
            "overlap",
        ),
        (lambda cast, novel: cast.mentions.adjust(novel, span("coin"), span("a coin")), "one mention"),
    ],
)
def test_a_refused_edit_changes_nothing(project, novel, edit, cause):
    steps = project.history.steps()
    with pytest.raises(Problem, match=cause):
        edit(project.cast, novel)
    assert (project.history.steps(), counts(project, novel)) == (steps, PROPOSED)


def test_protagonists_follow_merges_and_leave_out_pronouns(project, novel):
    assert project.cast.protagonists() == {}
    project.cast.characters.describe(novel, "Lolly", protagonist=True, note="The heroine")
    project.cast.characters.merge(novel, ["Lolly"], "Tam Vey")
    project.cast.mentions.give(novel, [span("The old man"), span("her", 1)], "Tam Vey")
    assert project.cast.protagonists() == {novel: ("Lolly", "Tam", "Tam Vey", "The old man")}
    assert project.cast.of(novel).get("Tam Vey").note == "The heroine"
    assert (cast := project.cast.of(novel)).pronouns(cast.mentions).sum() == 1
    project.cast.characters.describe(novel, "Tam Vey", protagonist=False)
    assert project.cast.protagonists() == {}


def test_figures_link_characters_across_novels(project, novel):
    sequel = add_cast_novel(project, "Tam came back from the sea at last.", "Sequel")
    project.cast.characters.describe(novel, "Tam Vey", figure="Tam Vey")
    project.cast.characters.describe(sequel, "Tam Vey", figure="tam  vey")
    assert project.cast.figures() == {"Tam Vey": [(novel, "Tam Vey"), (sequel, "Tam Vey")]}


def test_joining_and_separating_volumes_and_moving_bounds_lose_nothing(project, novel):
    second = add_cast_novel(project, "Tam came back to Orla from the sea.", "Volume two")
    for volume in (novel, second):
        project.cast.characters.accept(volume, ["Tam Vey"])
    project.cast.mentions.mark_done(second)
    project.novels.join([novel, second])
    assert counts(project, novel) == {"Tam Vey": (3, 3)}
    assert [part.done for part in project.cast.of(novel).sections] == [False, False, False, True]
    project.cast.characters.rename(novel, "Tam Vey", "Thomas")
    project.cast.mentions.give(novel, [span("sea", text=project.novels.text(novel))], "The Sea")
    project.novels.split(novel)
    assert counts(project, second) == {"Thomas": (1, 1), "The Sea": (1, 1)}
    project.novels.move_story(novel, start=span("CHAPTER III")[0])
    assert project.cast.of(novel).get("Tam Vey").confirmed == 2
    assert project.cast.of(novel).get("Orla Quill").count == 1
    assert project.cast.unsearched([novel]) == [novel]


def test_done_chapters_hold_no_proposals(project, novel):
    first, second, _ = project.cast.of(novel).sections
    project.cast.mentions.mark_done(novel, parts=[first], accept_rest=True)
    project.cast.mentions.mark_done(novel, parts=[second])
    cast = project.cast.of(novel)
    assert [part.title for part in cast.finished()] == ["CHAPTER I", "CHAPTER II"]
    assert (len(cast.confirmed), len(cast.mentions), cast.is_done) == (4, 8, False)
    project.cast.mentions.mark_done(novel, accept_rest=True)
    assert project.cast.of(novel).is_done
    project.cast.mentions.mark_done(novel, False)
    assert len(project.cast.of(novel).mentions) == 11


def test_text_that_joins_the_story_later_is_not_done(project, novel):
    project.novels.move_story(novel, end=span("and Lolly")[0])
    project.cast.mentions.mark_done(novel)
    project.novels.move_story(novel, end=len(TEXT))
    assert [part.done for part in project.cast.of(novel).sections] == [True, True, False]


def test_a_sample_has_some_chapters_and_no_proposals(project, novel):
    project.store.state.set(SAMPLE, {project.novels.get(novel).last.hash: [span("CHAPTER III")]})
    cast = project.cast.of(novel)
    assert ([part.title for part in cast.sections], cast.characters) == (["CHAPTER III"], [])
    with pytest.raises(Problem, match="some chapters only"):
        project.cast.mentions.give(novel, [span("Tam")], "Tam")
    project.cast.mentions.mark_done(novel)
    assert not project.cast.of(novel).is_done


def test_names_marked_in_the_file_become_mentions(project):
    names = [MarkedName(*span("Orla"), "Orla Quill"), MarkedName(*span(" Miss Quill"), "Orla Quill")]
    novel = add_cast_novel(project, names=names)
    confirmed = project.cast.of(novel).confirmed
    assert confirmed.spans() == [span("Orla"), span("Miss Quill")]
    assert {WAYS[way] for way in confirmed.ways} == {IMPORTED}
    assert counts(project, novel)["Orla Quill"] == (5, 2)


def test_the_revision_follows_this_novel_only(project, novel):
    other = add_cast_novel(project, "Tam came back from the sea at last.", "Sequel")
    before = project.cast.revision(novel)
    project.cast.characters.accept(other, ["Tam Vey"])
    assert project.cast.revision(novel) == before
    project.cast.characters.accept(novel, ["Tam Vey"])
    assert project.cast.revision(novel) != before


def test_the_command_searches_each_novel_once_and_skips_other_languages(project, everafter):
    story = "It was late when Mr. Vey came in. “Sit down,” said Mr. Vey, and he smiled at Miss Quill. " * 20
    novel = add_text(project, story)
    add_text(project, "Il était une fois un roi et une reine.", "conte.txt", language="fr")
    result = everafter("characters", project.path, "--json")
    assert json.loads(result.stdout) == {"searched": 1, "unchanged": 0, "skipped": ["conte.txt"]}
    assert project.cast.of(novel).characters[0].aliases == {"Mr. Vey": 40}
    assert project.cast.find() == []


_NUMBERS = st.integers(0, 99)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 5), _NUMBERS, _NUMBERS), max_size=8))
def test_any_edits_keep_mentions_apart_and_are_one_undo_step_each(project, novel, edits):
    def state():
        cast = project.cast.of(novel)
        return cast.characters, cast.mentions.spans(), cast.mentions.status.tolist()

    states = [state()]
    for kind, a, b in edits:
        cast, characters, mentions = project.cast.of(novel), project.cast.characters, project.cast.mentions
        if not cast.characters:
            break
        one, other = (cast.characters[at % len(cast.characters)] for at in (a, b))
        place, last = (2 * a, 2 * a + 1 + b % 20), project.history.next_undo()
        with suppress(Problem):
            [
                partial(mentions.give, novel, [place], other.name),
                partial(mentions.remove, novel, [place]),
                partial(characters.accept, novel, [one.key]),
                partial(characters.reject, novel, [one.key]),
                partial(characters.merge, novel, [one.key], other.key),
                partial(characters.split, novel, one.key, list(one.aliases)[-1:], f"New {b}"),
            ][kind]()
        if project.history.next_undo() != last:
            states.append(state())
        after = project.cast.of(novel).mentions
        assert (after.starts[1:] >= after.ends[:-1]).all()
        assert project.cast.disputes(novel) == []
    for expected in reversed(states[:-1]):
        project.history.undo()
        assert state() == expected


def test_an_entry_has_a_kind_and_the_projects_own_fields(project, novel):
    edits = project.cast.characters
    edits.describe(novel, "Lolly", kind="animal", fields={"Fate": "Sold", "role": "helper"})
    edits.describe(novel, "Tam Vey", fields={"fate": "sold"})
    assert project.cast.fields() == {"Fate": ["Sold"], "role": ["helper"]}
    assert project.cast.of(novel).get("Lolly").kind == "animal"
    edits.merge(novel, ["Lolly"], "Tam Vey")
    assert project.cast.of(novel).get("Tam Vey").fields == {"Fate": "Sold", "role": "helper"}
    edits.describe(novel, "Tam Vey", fields={"role": ""})
    assert project.cast.fields() == {"Fate": ["Sold"]}
    for wrong in ({"kind": "ship"}, {"fields": {"a: b": "c"}}, {"fields": {"Gender": "f"}}):
        with pytest.raises(Problem):
            edits.describe(novel, "Tam Vey", **wrong)


def test_finishing_a_novel_confirms_the_genders_on_the_screen(project, novel):
    project.cast.mentions.mark_done(novel, parts=project.cast.of(novel).sections[:1], accept_rest=True)
    assert project.cast.of(novel).get("Orla Quill").gender_is_proposed
    project.cast.mentions.mark_done(novel, accept_rest=True)
    heroine = project.cast.of(novel).get("Orla Quill")
    assert (heroine.gender, heroine.gender_is_proposed) == ("female", False)


def test_chapters_whose_numbers_start_again_are_shown_with_their_volume(project):
    titles = ["VOLUME I", "CHAPTER I", "CHAPTER II", "VOLUME II", "CHAPTER I"]
    text = "".join(f"{title}\n\nOrla came.\n\n" for title in titles)
    novel = add_cast_novel(project, text)
    captions = ["VOLUME I", "Vol. 1, CHAPTER I", "Vol. 1, CHAPTER II", "VOLUME II", "Vol. 2, CHAPTER I"]
    assert [part.caption for part in project.cast.of(novel).sections] == captions
