import random
import re

import pytest

from engine.characters.audit import MENTIONS, PASSAGES
from engine.characters.model import DOUBTFUL
from engine.characters.occurrences import Phrases
from engine.errors import Problem
from engine.project import Project
from tests.casts import FAMILY, TEXT, add_cast_novel, add_family_novel, counts, span

TURN = FAMILY.index("With his hoop")
LITTLE = [match.span(1) for match in re.finditer("little (Arthur)", FAMILY)]
KISSED = [match.span(1) for match in re.finditer("kissed (Arthur)", FAMILY)]


def test_one_correction_moves_those_with_its_epithet_and_none_that_is_confirmed(project):
    novel = add_family_novel(project)
    before = project.cast.of(novel)
    project.cast.mentions.give(novel, LITTLE[:1], "Artie")
    lesson = project.cast.lesson(before, project.cast.of(novel))
    assert (lesson.character, lesson.moved) == ("Artie", LITTLE[1:])
    project.cast.mentions.give(novel, LITTLE[-1:], "Arthur Vey")
    project.cast.mentions.give(novel, LITTLE[-3:-1], "Artie")
    assert LITTLE[-1] in project.cast.of(novel).mentions_of("Arthur Vey").spans()


def test_a_correction_moves_its_scene_and_offers_more_and_several_move_their_part_of_the_book(project):
    novel = add_family_novel(project)
    before = project.cast.of(novel)
    project.cast.mentions.give(novel, KISSED[10:11], "Artie")
    lesson = project.cast.lesson(before, project.cast.of(novel))
    assert 0 < len(lesson.moved) < 15 and lesson.alike and min(lesson.moved + lesson.alike)[0] > TURN
    project.cast.mentions.give(novel, KISSED[3::11], "Artie")
    son = project.cast.of(novel).mentions_of("Artie")
    assert set(KISSED) <= set(son.spans()) and (son.starts < TURN).sum() <= 2
    for _ in range(2):
        project.history.undo()
    assert project.cast.of(novel).mentions.owners.tolist() == before.mentions.owners.tolist()


def test_removing_mentions_makes_their_like_doubtful_but_removes_no_others(project):
    novel = add_family_novel(project)
    project.cast.mentions.remove(novel, LITTLE[:2])
    assert project.cast.of(novel).mentions.at(LITTLE).status.tolist() == [DOUBTFUL] * 28


def test_a_name_that_is_marked_once_is_proposed_everywhere_also_inflected(project):
    text = "Da kam Stein. Steins Hut fiel, und Orla hob den Stein. Mit Steinen sprach Tam Stein nie."
    novel = add_cast_novel(project, text, language="de")
    project.cast.mentions.give(novel, [span("Stein", 0, text)], "Herr Stein")
    mentions = project.cast.of(novel).mentions_of("Herr Stein")
    assert [text[a:b] for a, b in mentions.spans()] == ["Stein", "Steins", "Stein", "Steinen", "Stein"]
    assert mentions.undecided.sum() == 4 and mentions.status[2] == DOUBTFUL
    assert not len(project.cast.by(novel, project.people.me().id).mentions.undecided.nonzero()[0])


def test_a_whole_name_that_is_marked_once_replaces_its_halves_and_a_description_does_not_spread(project):
    text = "Then Orla Tam came, and the old man saw Orla Tam. So the old man left with Tam."
    novel = add_cast_novel(project, text)
    project.cast.mentions.give(novel, [span("Orla Tam", 0, text)], "Orla Quill")
    project.cast.mentions.give(novel, [span("the old man", 0, text)], "Tam Vey")
    assert counts(project, novel) == {"Orla Quill": (2, 1), "Tam Vey": (2, 1)}


def test_what_is_added_or_rejected_informs_other_novels_of_that_language(project, novel):
    text = "Then Orla met Zebulon at Dover, and Zebulon left Dover."
    sequel = add_cast_novel(project, text, "Sequel")
    german = add_cast_novel(project, text + " Ende.", "Folge", language="de")
    revision = project.cast.revision(sequel)
    project.cast.characters.add(novel, "Zebulon")
    project.cast.characters.reject(novel, ["Dover"])
    assert counts(project, sequel)["Zebulon"] == (2, 0) and "Zebulon" not in counts(project, german)
    assert project.cast.revision(sequel) != revision
    prompt = project.cast.review.next(sequel)
    assert prompt.text == "Is Dover a person?" and "rejected in another novel" in prompt.remark
    project.history.undo()
    project.history.undo()
    assert set(counts(project, sequel)) == {"Dover", "Orla Quill"} and not project.cast.of(sequel).suspects


def test_splitting_moves_what_an_answer_proposed(project, novel):
    project.cast.mentions.propose(novel, [span("Lolly"), span("Lolly", 1)], "Tam Vey")
    project.cast.characters.split(novel, "Tam Vey", ["Lolly"], "Lol")
    assert counts(project, novel)["Lol"] == (2, 0)


def test_random_edits_never_move_a_confirmed_mention_and_leave_the_cast_as_a_fresh_one_reads_it(project):
    novel, chance, decided = add_family_novel(project), random.Random(3), {}
    for _ in range(12):
        spans = chance.sample(project.cast.of(novel).mentions.spans(), 3)
        name, edit = (
            chance.choice(["Artie", "Tam", "Arthur Vey"]),
            chance.choice(["give", "propose", "remove"]),
        )
        getattr(project.cast.mentions, edit)(novel, spans, *[name] * (edit != "remove"))
        if edit != "propose":
            decided |= dict.fromkeys(spans, name if edit == "give" else None)
        cast = project.cast.of(novel)
        owners = [cast.characters[owner].name for owner in cast.confirmed.owners]
        assert dict(zip(cast.confirmed.spans(), owners, strict=True)) == {
            a: b for a, b in decided.items() if b
        }
        assert (cast.mentions.starts[1:] >= cast.mentions.ends[:-1]).all()
    with Project(project.path) as fresh:
        assert fresh.cast.of(novel).characters == cast.characters


def test_a_narrator_gets_the_first_person_outside_speech_and_a_later_one_takes_over(project, novel):
    project.cast.mentions.narrate(novel, 0, len(TEXT), "Lolly")
    project.cast.mentions.narrate(novel, TEXT.index("CHAPTER II"), len(TEXT), "Nell")
    cast = project.cast.of(novel)
    assert [(one.name, one.pronouns) for one in cast.characters if one.narrator] == [
        ("Lolly", 1),
        ("Nell", 1),
    ]
    assert cast.share_confirmed == 0
    with pytest.raises(Problem, match="Choose another stretch"):
        project.cast.mentions.narrate(novel, 0, 12, "Nell")


@pytest.mark.parametrize(
    ("language", "text", "found"),
    [
        (
            "en",
            "Then my aunt and the Captain's dog saw Baker Street. "
            "“Go, my aunt,” said Mr. Orla to the captain of it. ",
            [("Baker Street", False), ("my aunt", True), ("the Captain", True)],
        ),
        (
            "de",
            "Da sprach der Hauptmann im Garten. Des Hauptmanns Hund bellte. »Nein«, sagte Wunibald. ",
            [("der Hauptmann", True), ("Wunibald", False)],
        ),
        ("fr", "Puis il vit Zoé à la porte. ", [("Zoé", False)]),
    ],
)
def test_unmarked_words_and_roles(project, language, text, found):
    novel = add_cast_novel(project, text * 3, language=language)
    assert [(one.wording, one.is_role) for one in project.cast.unmarked(novel)] == found


def test_the_index_finds_what_a_search_finds():
    chance, words = (
        random.Random(1),
        ["Tam", "TAM", "Tam's", "Vey", "O’Vey", "Mr.", "the", "The", "Tamar", "\n"],
    )
    text = " ".join(chance.choices(words, k=600))
    for phrase in ["Tam", "Tam Vey", "Mr. O'Vey", "the Tam", "Vey", "Nobody", "Tam's Tam"]:
        searched, indexed = (Phrases(text, "en").find(phrase, by_index=way).tolist() for way in (False, True))
        assert searched == indexed and bool(searched) == (phrase != "Nobody")


def test_an_audit_gives_precision_and_recall_and_a_second_one_draws_anew(project):
    novel, audit, seen = add_family_novel(project), project.cast.audit, []
    assert audit.result([novel]) is None
    while item := audit.next(novel):
        seen.append(item)
        is_son = FAMILY[slice(*item.span)] == "Arthur" and item.span[0] > TURN
        audit.judge(item, int(is_son if item.of == "mention" else "hoop" in FAMILY[slice(*item.span)]))
    result = audit.result([novel])
    assert len({item.span for item in seen}) == MENTIONS + PASSAGES
    assert result.precision.low < 210 / 270 < result.precision.high < 1
    assert result.recall.low < 270 / 300 < result.recall.high and "40 mentions" in result.in_words()
    audit.restart(novel)
    assert audit.result([novel]) is None and audit.next(novel).span not in {item.span for item in seen}


def test_the_datasheet_gives_the_audit(project, novel, tmp_path):
    project.cast.mentions.mark_done(novel, accept_rest=True)
    project.cast.audit.judge(project.cast.audit.next(novel), 0)
    project.exports.write(tmp_path / "dataset", "dataset")
    datasheet = "".join(path.read_text("utf-8") for path in (tmp_path / "dataset").glob("*.md"))
    assert "Of 1 mention, 1 named the right character: a precision of 1.00 (95% interval 0.21" in datasheet
