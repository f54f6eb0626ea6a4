import json
from dataclasses import replace

import pytest

from engine.codebook.labels import Remarks
from engine.codebook.questions import Answer
from engine.errors import Problem
from engine.project import Project
from tests.stories import add_text


@pytest.fixture
def two(project):
    return add_text(project, "Orla wept.", title="Salt"), add_text(project, "Tam sang.", title="Mill")


def test_each_question_has_its_own_labels_notes_evidence_and_guideline(project, two):
    project.codebook.ask("Big Wedding", "ending")
    wedding, (salt, _) = project.labels.of("big wedding"), two
    project.labels.set(salt, "happy")
    project.guideline.of("Big Wedding").revise("A feast counts.")
    wedding.set(salt, "No")
    wedding.remark(salt, Remarks("None."))
    wedding.mark_evidence(salt, 0, 4)
    assert (project.labels.gold(), wedding.gold()) == ({salt: "happy"}, {salt: "no"})
    assert (project.labels.remarks(), project.labels.evidence(salt)) == ({}, {})
    assert (wedding.my_remarks(salt).note, wedding.evidence(salt)) == ("None.", {1: [(0, 4)]})
    assert wedding.mine()[salt].guideline == project.guideline.of("big wedding").current().id
    assert len(project.guideline.versions()) == 1
    with pytest.raises(Problem, match="Use yes, no or unsure"):
        wedding.set(salt, "happy")


def test_answers_are_renamed_merged_and_separated_without_loss(project, two, everafter):
    codebook, (salt, mill) = project.codebook, two
    codebook.ask("fate", "ending", answers={"wed": ["bride"], "engaged": ["ring"], "alone": []})
    fate = project.labels.of("fate")
    fate.set(salt, "wed")
    fate.set(mill, "engaged")
    codebook.change_answer("fate", "wed", name="United")
    merged = codebook.merge_answers("fate", "engaged", "united")
    assert merged.names == ["United", "alone"] and merged.answers[0].words == ("bride", "ring")
    assert [merged.name_of(label) for label in fate.gold().values()] == ["United"] * 2
    assert everafter("question", project.path, "fate", "--separate", "engaged").exit_code == 0
    assert fate.gold() == {salt: "wed", mill: "engaged"}
    with pytest.raises(Problem, match="Merge it"):
        codebook.save(replace(fate.question, answers=fate.question.answers[1:]))
    with pytest.raises(Problem, match="was the name of another answer"):
        codebook.change_answer("fate", "alone", name="wed")


def test_a_removed_question_returns_with_its_labels(project, two):
    project.codebook.ask("marriage", "ending")
    project.labels.of("marriage").set(two[0], "yes")
    project.codebook.remove("marriage")
    with pytest.raises(Problem, match="no question “marriage”"):
        project.labels.of("marriage")
    project.codebook.ask("Marriage", "ending")
    assert project.labels.of("marriage").gold() == {two[0]: "yes"}


def test_a_third_ending_counts_as_one_chooses(project, two):
    project.codebook.ask("ending", answers=["bittersweet"])
    project.labels.set(two[0], "bittersweet")
    assert [answer.key for answer in project.labels.question.answers] == ["H", "N", "3"]
    assert project.labels.happy_or_not() == {two[0]: "unsure"}
    project.codebook.change_answer("ending", "bittersweet", counts_as="happy")
    assert project.labels.happy_or_not() == {two[0]: "happy"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": " "}, "needs a name"),
        ({"name": "Title"}, "another column"),
        ({"name": "Ending"}, "another question"),
        ({"about": "cover"}, "cannot be about"),
        ({"about": "passage"}, "cannot become"),
        ({"answers": (Answer.named("yes"),)}, "between 2 and"),
        ({"answers": (Answer.named("yes"), Answer.named("YES"))}, "another answer"),
        ({"answers": (Answer.named("yes"), Answer.named("Cannot tell"))}, "always offered"),
        ({"answers": (Answer("yes", "yes", "S"), Answer.named("no"))}, "key S"),
    ],
)
def test_a_faulty_question_is_refused(project, change, cause):
    question = project.codebook.ask("marriage", "ending")
    with pytest.raises(Problem, match=cause):
        project.codebook.save(replace(question, **change))
    assert project.codebook.get("marriage") == question


def test_a_word_is_typical_or_struck_out_but_never_both(project):
    codebook = project.codebook
    codebook.ask("marriage", "ending", answers={"yes": ["wife", "bells"]})
    codebook.strike_word("marriage", "bells")
    codebook.keep_word("marriage", "grave", "no")
    question = codebook.ask("marriage", wording="Do they marry?")
    assert ([one.words for one in question.answers], question.struck) == ([("wife",), ("grave",)], ("bells",))
    assert "wife" not in json.dumps(question.definition())


def test_a_codebook_is_saved_and_used_again(project, tmp_path, everafter):
    path, saved = project.path, tmp_path / "scheme.json"
    for arguments in (
        ["marriage", "--ready-made", "--rename", "yes", "wed"],
        [
            "ending",
            "--answer",
            "mixed=tears,smile",
            "--count",
            "mixed",
            "not happy",
            "--guideline",
            "Be kind.",
        ],
        ["gloom", "--about", "opening", "--scale", "--answer", "1", "--answer", "2", "--answer", "3=Grab"],
    ):
        assert everafter("question", path, *arguments).exit_code == 0
    assert (
        "M  mixed (counts as not happy): smile, tears" in everafter("question", path, "--save", saved).output
    )
    with Project(tmp_path / "next.everafter", create=True) as other:
        assert len(other.codebook.load(saved)) == 3 and other.codebook.load(saved) == []
        assert other.codebook.questions() == project.codebook.questions()
        assert other.guideline.current().text == "Be kind."
        other.history.undo()
        assert len(other.codebook.questions()) == 1


@pytest.mark.parametrize(
    "content",
    [
        b"title,label",
        b"[]",
        b"\xff\xfe\x00",
        b'{"questions": [{"name": 3}]}',
        b'{"questions": [{"name": "a"}]}',
    ],
)
def test_a_file_that_is_no_codebook_is_neither_read_nor_replaced(project, tmp_path, content):
    (path := tmp_path / "other.json").write_bytes(content)
    with pytest.raises(Problem, match="is no codebook"):
        project.codebook.load(path)
    with pytest.raises(Problem, match="other"):
        project.codebook.write(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(("word", "encoding"), [("nai\u0308ve", "utf-8"), ("naïve", "cp1252")])
def test_a_codebook_is_read_as_any_editor_saves_it(project, tmp_path, word, encoding):
    question = {"name": "voice", "about": "novel", "answers": [{"name": word}, {"name": "wise"}]}
    (path := tmp_path / "own.json").write_text(
        json.dumps({"questions": [question]}, ensure_ascii=False), encoding
    )
    assert project.codebook.load(path)[0].answers[0].name == "naïve"


def test_a_table_gives_each_question_its_own_column(project, two, tmp_path, everafter):
    (salt, mill), table = two, tmp_path / "coding.csv"
    table.write_text(
        "title;label;note;Marriage;gloom: Ann;gloom: Bo;gloom: note: Bo\n"
        "Salt;happy;Bells.;ja;1,0;3;Fog.\nMill;sad;;happy;?;2;\n"
    )
    project.codebook.ask("marriage", "ending")
    project.codebook.ask("gloom", "opening", answers=["1", "2", "3"], scale=True)
    result = everafter("labels", project.path, table, "--question", "marriage")
    assert "“happy” under “Marriage” is not a label. Write yes, no or unsure." in result.output
    marriage, gloom = project.labels.of("marriage"), project.labels.of("gloom")
    assert (marriage.gold(), marriage.remarks()) == ({salt: "yes"}, {})
    gloom.import_table(table)
    ann, bo = (project.people.find(name).id for name in ("Ann", "Bo"))
    assert [(by[ann].label, by[bo].label) for by in gloom.all().values()] == [("1", "3"), ("unsure", "2")]
    assert gloom.remarks() == {salt: {bo: Remarks("Fog.")}}
    assert project.labels.import_table(table).problems == []
    assert project.labels.gold() == {salt: "happy", mill: "not happy"}
    project.novels.add([], metadata=table)
    assert project.novels.get(salt).fields == {}


def test_a_table_without_the_questions_column_says_so(project, two, tmp_path):
    (table := tmp_path / "coding.csv").write_text("title,death\nSalt,yes\n")
    with pytest.raises(Problem, match="no column “marriage” or “label”"):
        project.labels.of(project.codebook.ask("marriage", "ending")).import_table(table)


def test_a_label_of_an_earlier_volume_is_kept_apart(project, two):
    project.labels.set(two[0], "happy")
    project.novels.join(list(two))
    [(volume, _, given)] = project.labels.of_earlier_volumes()[two[0]]
    assert (volume.id, given.label, project.labels.gold()) == (two[0], "happy", {})


def test_all_questions_are_asked_of_one_novel_before_the_next(project, two):
    review, places = project.review, []
    project.codebook.ask("marriage", "ending")
    project.codebook.ask("deathbed", "passage")
    while (desk := review.desk()).novel:
        places.append((desk.novel, desk.question))
        review.label("no" if desk.question else "happy")
    first, second = places[0][0], places[2][0]
    assert places == [(first, ""), (first, "marriage"), (second, ""), (second, "marriage")]
    review.back()
    assert (review.desk().novel, review.desk().question) == places[-1]
    project.codebook.remove("marriage")
    assert review.desk().question == ""


def test_one_question_can_be_asked_alone(project, two):
    project.codebook.ask("marriage", "ending")
    project.review.start("random", question="marriage")
    project.review.label("yes")
    project.review.label("unsure")
    assert project.review.desk().novel is None and project.labels.all() == {}
    project.review.start("unsure")
    assert len(project.review.queue()) == 1


def test_one_table_answers_several_questions_in_one_step(project, two, tmp_path):
    (table := tmp_path / "coding.csv").write_text("title,marriage,death\nSalt,yes,no\nLost,no,no\n")
    questions = [project.codebook.add_ready_made(name) for name in ("marriage", "death")]
    report = project.codebook.import_table(table)
    assert (report.labelled, len(report.problems), project.labels.all()) == (2, 1, {})
    assert [project.labels.of(one).gold()[two[0]] for one in questions] == ["yes", "no"]
    project.history.undo()
    assert not any(project.labels.of(one).all() for one in questions)


def test_a_chosen_novel_is_asked_only_what_is_open(project, two):
    project.labels.set(two[0], "happy")
    project.codebook.ask("marriage", "ending")
    project.review.start("selection", [two[0]])
    project.review.label("yes")
    assert project.review.desk().novel is None


def test_an_answer_that_looks_like_an_empty_cell_is_read(project, two, tmp_path):
    (table := tmp_path / "coding.csv").write_text("title,mood\nSalt,-\nMill,NA\n")
    mood = project.labels.of(project.codebook.ask("mood", "novel", answers=["-", "0", "+"], scale=True))
    assert mood.import_table(table).problems == [] and mood.gold() == {two[0]: "-"}
